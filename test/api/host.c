// A host program that uses two generated models through stencilc.h alone.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "stencilc.h"

// As the generated headers declare them.
stn_model *counter_create(void);
stn_model *wave_create(void);

#define OK(model, call) expect_success(model, call, __LINE__)

#define WRITE(model, name, ...)                                                                              \
  OK(model, stn_write(model, name, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})))

#define EXPECT(model, name, ...)                                                                             \
  do {                                                                                                       \
    const float wanted[] = {__VA_ARGS__};                                                                    \
    float got[sizeof wanted / sizeof *wanted];                                                               \
    OK(model, stn_read(model, name, got, sizeof got));                                                       \
    for (size_t i = 0; i < sizeof got / sizeof *got; i++)                                                    \
      if (got[i] != wanted[i]) fail_msg("entry %zu of %s is %g, not %g", i, name, got[i], wanted[i]);        \
  } while (0)

static void expect_success(stn_model *model, int status, int line) {
  if (status != STN_OK) fail_msg("line %d: %s", line, stn_error(model));
}

static void expect_error(stn_model *model, int status, int code, const char *words) {
  const char *message = stn_error(model);
  if (!strstr(message, words)) fail_msg("\"%s\" lacks \"%s\"", message, words);
  assert_int_equal(status, code);
}

static int create_counter(void **state) {
  *state = counter_create();
  return !*state || stn_set(*state, "nk", 2);
}

static int destroy(void **state) {
  stn_destroy(*state);
  return 0;
}

static void shapes_and_types_are_the_models(void **state) {
  stn_model *m = *state;
  int rank = 0;
  int64_t shape[STN_RANK];
  stn_type type = STN_F32;
  uint8_t labels[7];
  OK(m, stn_shape(m, "seen", &rank, shape));
  assert_true(rank == 2 && shape[0] == 3 && shape[1] == 4);
  OK(m, stn_shape(m, "probe", &rank, shape));
  assert_true(rank == 2 && shape[0] == 1 && shape[1] == 1);
  OK(m, stn_shape(m, "total", &rank, shape));
  assert_int_equal(rank, 0);
  OK(m, stn_element(m, "label", &type));
  assert_int_equal(type, STN_U8);
  OK(m, stn_set(m, "nk", 7));
  OK(m, stn_read(m, "label", labels, sizeof labels));
  assert_memory_equal(labels, ((uint8_t[]){250, 251, 252, 253, 254, 255, 0}), sizeof labels);
}

static void a_missing_size_is_named(void **state) {
  stn_model *m = *state = counter_create();
  WRITE(m, "a", 1, 2, 3, 4);
  expect_error(m, stn_run(m, "bump"), STN_ERROR_VALUE, "'nk' has no value");
  OK(m, stn_set(m, "nk", 1));
  OK(m, stn_run(m, "bump"));
  EXPECT(m, "a", 2, 3, 4, 5);
}

static void initial_values_follow_the_host_until_assigned(void **state) {
  stn_model *m = *state;
  EXPECT(m, "b", 20, 30, 40, 50);
  OK(m, stn_set(m, "c", 1));
  OK(m, stn_set(m, "dx", 2));
  EXPECT(m, "b", 10, 30, 50, 70);
  WRITE(m, "a", 4, 3, 2, 1);
  OK(m, stn_run(m, "bump"));
  EXPECT(m, "b", 40, 30, 20, 10);
  OK(m, stn_run(m, "clear"));
  WRITE(m, "a", 1, 1, 1, 1);
  EXPECT(m, "b", 0, 0, 0, 0);
  OK(m, stn_reset(m, "b"));
  EXPECT(m, "b", 10, 10, 10, 10);
}

static void samples_follow_points_and_the_grid(void **state) {
  stn_model *m = *state;
  WRITE(m, "a", 0, 8, 16, 32);
  EXPECT(m, "near", 12);
  OK(m, stn_write(m, "probe", &(double){2.25}, sizeof(double)));
  EXPECT(m, "near", 20);
  OK(m, stn_set(m, "ox", 2));
  EXPECT(m, "near", 2);
  OK(m, stn_set(m, "ox", 4));
  expect_error(m, stn_run(m, "bump"), STN_ERROR_VALUE, "point 0 of 'probe'");
}

static void levels_are_written_read_and_reset(void **state) {
  stn_model *m = *state;
  EXPECT(m, "u[t-1]", -100, -100, -100, -100);
  WRITE(m, "u[t-1]", 0, 0, 0, 0);
  OK(m, stn_run(m, "forward"));
  EXPECT(m, "u", 12, 18, 24, 30);
  EXPECT(m, "u[t-1]", 6, 9, 12, 15);
  WRITE(m, "u", 1, 2, 3, 4);
  EXPECT(m, "u[t-1]", 1, 2, 3, 4);
  OK(m, stn_reset(m, "u"));
  OK(m, stn_run(m, "forward"));
  EXPECT(m, "u", 312, 318, 324, 330);
}

static void hoisted_values_follow_their_inputs(void **state) {
  stn_model *m = *state;
  OK(m, stn_run(m, "forward"));
  OK(m, stn_run(m, "bump"));
  OK(m, stn_reset(m, "u"));
  OK(m, stn_run(m, "forward"));
  EXPECT(m, "u", 318, 324, 330, 336);
  WRITE(m, "a", 0, 0, 0, 1);
  OK(m, stn_reset(m, "u"));
  OK(m, stn_run(m, "forward"));
  EXPECT(m, "u", 300, 300, 300, 306);
}

static void more_steps_keep_the_written_slots(void **state) {
  stn_model *m = *state;
  OK(m, stn_set(m, "nt", 2));
  OK(m, stn_run(m, "forward"));
  OK(m, stn_set(m, "nt", 3));
  EXPECT(m, "seen", 0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1, -1);
  OK(m, stn_steps(m, 2, 2));
  OK(m, stn_run(m, "forward"));
  EXPECT(m, "seen", 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2);
  EXPECT(m, "u", 312, 318, 324, 330);
}

static void a_new_size_resets_only_its_fields(void **state) {
  stn_model *m = *state;
  WRITE(m, "left", 1, 2, 3, 4);
  WRITE(m, "total", 7);
  OK(m, stn_run(m, "bump"));
  OK(m, stn_set(m, "nk", 5));
  EXPECT(m, "a", 3, 4, 5, 6);
  OK(m, stn_set(m, "nx", 3));
  expect_error(m, stn_run(m, "shift"), STN_ERROR_VALUE, "'left'");
  WRITE(m, "left", 1, 2, 3);
  OK(m, stn_run(m, "shift"));
  EXPECT(m, "left", 0, 2, 3);
  EXPECT(m, "total", 7);
}

static void boundaries_and_regions_follow_parameters(void **state) {
  stn_model *m = *state;
  WRITE(m, "a", 1, 2, 3, 4);
  WRITE(m, "strip", 1, 2, 3, 4);
  OK(m, stn_run(m, "shift"));
  EXPECT(m, "strip", 1, 2, 0, 0);
  OK(m, stn_set(m, "wall", 9));
  OK(m, stn_set(m, "edge", 0));
  OK(m, stn_run(m, "shift"));
  EXPECT(m, "left", 9, 1, 2, 3);
  EXPECT(m, "strip", 1, 0, 0, 0);
}

static void an_error_blocks_runs_until_fetched(void **state) {
  stn_model *m = *state;
  assert_int_equal(stn_write(m, "a", &(float){0}, sizeof(float)), STN_ERROR_VALUE);
  assert_int_equal(stn_run(m, "bump"), STN_ERROR_VALUE);
  EXPECT(m, "a", 2, 3, 4, 5);
  expect_error(m, stn_set(m, "limits", 0), STN_ERROR_NAME, "'a' has shape (4,)");
  assert_string_equal(stn_error(m), "");
  OK(m, stn_set(m, "limit", 0));
  expect_error(m, stn_run(m, "guard"), STN_ERROR_RUN, ": error: the limit is too low");
  EXPECT(m, "total", 14);
  OK(m, stn_set(m, "limit", 1));
  OK(m, stn_run(m, "guard"));
  EXPECT(m, "total", 0);
}

static bool keeps_denormals(void) {
  volatile float least = FLT_MIN;
  volatile float half = least / 2;
  return half * 2 == least;
}

static void the_floating_point_mode_is_the_callers(void **state) {
  stn_model *m = *state;
  assert_int_equal(fesetround(FE_TOWARDZERO), 0);
  OK(m, stn_run(m, "underflow"));
  OK(m, stn_run(m, "forward"));
  OK(m, stn_set(m, "limit", 0));
  expect_error(m, stn_run(m, "guard"), STN_ERROR_RUN, "too low");
  const int rounding = fegetround();
  fesetround(FE_TONEAREST);
  assert_int_equal(rounding, FE_TOWARDZERO);
  assert_true(keeps_denormals());
}

typedef struct {
  double frequency;
  int64_t split; // the first step of a second run
  int status;
  float traces[60][5];
} Shot;

static void *shoot(void *argument) {
  Shot *shot = argument;
  stn_model *m = wave_create();
  shot->status = !m || stn_set(m, "f0", shot->frequency) || stn_steps(m, 0, shot->split - 1) ||
                 stn_run(m, "forward") || stn_steps(m, shot->split, INT64_MAX) || stn_run(m, "forward") ||
                 stn_read(m, "traces", shot->traces, sizeof shot->traces);
  stn_destroy(m);
  return NULL;
}

static void instances_on_two_threads_are_independent(void **state) {
  (void)state;
  Shot alone[] = {{.frequency = 0.02}, {.frequency = 0.04}};
  Shot together[] = {{.frequency = 0.02, .split = 17}, {.frequency = 0.04, .split = 40}};
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) assert_int_equal(pthread_create(&threads[i], NULL, shoot, &together[i]), 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < 2; i++) {
    shoot(&alone[i]);
    assert_int_equal(alone[i].status || together[i].status, 0);
    assert_memory_equal(alone[i].traces, together[i].traces, sizeof alone[i].traces);
  }
  assert_memory_not_equal(alone[0].traces, alone[1].traces, sizeof alone[0].traces);
}

#define ON_COUNTER(test) cmocka_unit_test_setup_teardown(test, create_counter, destroy)

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(instances_on_two_threads_are_independent), // first, so that they also race to start up
      cmocka_unit_test_teardown(a_missing_size_is_named, destroy),
      ON_COUNTER(shapes_and_types_are_the_models),
      ON_COUNTER(initial_values_follow_the_host_until_assigned),
      ON_COUNTER(samples_follow_points_and_the_grid),
      ON_COUNTER(levels_are_written_read_and_reset),
      ON_COUNTER(hoisted_values_follow_their_inputs),
      ON_COUNTER(more_steps_keep_the_written_slots),
      ON_COUNTER(a_new_size_resets_only_its_fields),
      ON_COUNTER(boundaries_and_regions_follow_parameters),
      ON_COUNTER(an_error_blocks_runs_until_fetched),
      ON_COUNTER(the_floating_point_mode_is_the_callers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
