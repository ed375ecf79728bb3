// Parameters, initial values, launches and errors, on tables written by hand for this model:
//
//   axis x; time t: steps 3; param c = 2; param every: i32 = nx / 2; param edge: i32 = 1;
//   field a(x) = c;  field b(x) = a + 1;  field u(t, x) = 10 * t + c;
//   history h(t, x): every every = -1;  field r(x): on [x = 0..edge];
//   and the derived field  d = b + 1
#include "core_fixture.h"

enum { NX, NT, C, EVERY, EDGE, ZERO };
enum { A, B, U, H, R, D };

static stn_value evaluate(const stn_value *params, int param) {
  return (stn_value){.f64 = param == EVERY ? (double)params[NX].i64 / 2
                                           : (const double[]){0, 3, 2, 0, 1, 0}[param]};
}

// ---- Nests over (slot, x)

static double *cell(const stn_view *view, stn_index slot, stn_index x) {
  return (double *)view->data + slot * view->slot_stride + x;
}

static void run_fill(const stn_call *call, const stn_box *box) {
  for (stn_index slot = box->first[0]; slot <= box->last[0]; slot++)
    for (stn_index x = box->first[1]; x <= box->last[1]; x++)
      *cell(call->views, slot, x) = call->scalars[0].f64;
}

static void run_add(const stn_call *call, const stn_box *box) {
  for (stn_index slot = box->first[0]; slot <= box->last[0]; slot++)
    for (stn_index x = box->first[1]; x <= box->last[1]; x++)
      *cell(call->views, slot, x) = *cell(call->views + 1, slot, x) + call->scalars[0].f64;
}

static void fill(stn_model *model, int field, stn_index first_slot, stn_index last_slot, double value) {
  const stn_access access = {.field = field, .written = true};
  const stn_nest nest = {.rank = 2, .access_count = 1, .accesses = &access, .run = run_fill};
  stn_launch(model, &nest, &(stn_value){.f64 = value}, 1,
             (stn_index[]){first_slot, last_slot, 0, stn_params(model)[NX].i64 - 1});
}

static void add_one_on(stn_model *model, int target, int buffer, int source, int boxes,
                       const stn_index *bounds) {
  const stn_access accesses[] = {{.field = target, .buffer = buffer, .written = true},
                                 {.field = source, .read = true}};
  const stn_nest nest = {.rank = 2, .access_count = 2, .accesses = accesses, .run = run_add};
  stn_launch(model, &nest, &(stn_value){.f64 = 1}, boxes, bounds);
}

static void add_one(stn_model *model, int target, int buffer, int source) {
  add_one_on(model, target, buffer, source, 1, (stn_index[]){0, 0, 0, stn_params(model)[NX].i64 - 1});
}

static void start_a(stn_model *model, stn_index step) {
  fill(model, A, step, step, stn_params(model)[C].f64);
}
static void start_b(stn_model *model, stn_index step) { add_one(model, B, (int)step, A); }
static void start_u(stn_model *model, stn_index step) {
  fill(model, U, 0, 0, 10 * (double)step + stn_params(model)[C].f64);
}
static void start_h(stn_model *model, stn_index step) {
  fill(model, H, step, model->fields[H].slots - 1, -1);
}
static void start_d(stn_model *model, stn_index step) { add_one(model, D, (int)step, B); }

// for t { u[t+1] = u + 1; h = t; }
static void forward(stn_model *model) {
  const stn_value *params = stn_params(model);
  stn_index first = 0, last = params[NT].i64 - 1;
  stn_begin_steps(model, &first, &last);
  for (stn_index t = first; t <= last && stn_running(model); t++) {
    add_one(model, U, 2, U);
    if (t % params[EVERY].i64 == 0) fill(model, H, t / params[EVERY].i64, t / params[EVERY].i64, (double)t);
    stn_advance(model, U);
    stn_end_step(model);
  }
}

static void raise_a(stn_model *model) { add_one(model, A, 0, A); }
static void raise_b(stn_model *model) { add_one(model, B, 0, B); }
static void derive(stn_model *model) { stn_derive(model, D); }

static void stop(stn_model *model) {
  stn_stop(model, "m.stn:9:3", "{} is not in 0..{} {}", "fi", (stn_value[]){{.f64 = 0.1}, {.i64 = -3}});
  raise_a(model);
}

static void check(stn_model *model) {
  if (stn_params(model)[C].f64 == 13) stn_stop(model, "m.stn:2:1", "unlucky {}", NULL, NULL);
}

#define DEFAULT .has_default = true, .default_type = STN_F64

static const stn_param_info params[] = {
    {"nx", "m.stn:1:6", STN_I64, .role = STN_SIZE},
    {"nt", "m.stn:1:14", STN_I64, STN_COUNT, DEFAULT},
    {"c", "m.stn:1:32", STN_F64, STN_ANY, DEFAULT},
    {"every", "m.stn:1:45", STN_I32, STN_SIZE, DEFAULT, IDS(NX)},
    {"edge", "m.stn:1:72", STN_I32, STN_ANY, DEFAULT},
    {"the first index", "m.stn:3:56", STN_I64, STN_WHOLE, true, DEFAULT},
};
static const stn_axis_info axes[] = {{"x", STN_PLAIN, .size = NX}, {"t", STN_TIME, .size = NT}};
static const stn_layout_info layout = {.rank = 1, .type = STN_F64, .fold = {1}};
static const stn_field_info fields[] = {
    {"a", "alias", .buffers = 1, .initialise = start_a, .reads_params = IDS(C)},
    {"b", .buffers = 1, .initialise = start_b, .reads_fields = IDS(A)},
    {"u", .kind = STN_LEVELS, .direction = 1, .depth = 1, .buffers = 3, .initialise = start_u,
     .reads_params = IDS(C)},
    {"h", .kind = STN_HISTORY, .buffers = 1, .every = EVERY, .initialise = start_h},
    {"r", .buffers = 1, .region_boxes = 1, .region = (const int[]){ZERO, EDGE}},
    {"d", .origin = STN_DERIVED, .buffers = 1, .initialise = start_d, .reads_fields = IDS(B)},
};
static const stn_kernel_info kernels[] = {
    {"forward", forward}, {"raise_a", raise_a}, {"raise_b", raise_b}, {"derive", derive}, {"stop", stop}};
static const stn_program program = {.time = 1,
                                    .param_count = LENGTH(params),
                                    .axis_count = LENGTH(axes),
                                    .layout_count = 1,
                                    .field_count = LENGTH(fields),
                                    .kernel_count = LENGTH(kernels),
                                    .params = params,
                                    .axes = axes,
                                    .layouts = &layout,
                                    .fields = fields,
                                    .kernels = kernels,
                                    .evaluate = evaluate,
                                    .check = check};

// ---- Tests. Each starts with nx = 2, and runs on the host and as on a device.

static int start(void **state, bool as_device) {
  *state = start_rig(malloc(sizeof(Rig)), &program, as_device);
  return stn_set(*state, "nx", 2);
}

static int start_on_host(void **state) { return start(state, false); }
static int start_on_device(void **state) { return start(state, true); }

static int finish(void **state) {
  Rig *rig = rig_of(*state);
  stop_rig(*state);
  free(rig);
  return 0;
}

#define WRITE(model, name, ...)                                                                              \
  OK(stn_write(model, name, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__})))

#define EXPECT(model, name, ...)                                                                             \
  do {                                                                                                       \
    const double wanted[] = {__VA_ARGS__};                                                                   \
    double got[LENGTH(wanted)];                                                                              \
    OK(stn_read(model, name, got, sizeof got));                                                              \
    assert_memory_equal(got, wanted, sizeof got);                                                            \
  } while (0)

static double get(stn_model *model, const char *name) {
  double value = NAN;
  OK(stn_get(model, name, &value));
  return value;
}

static void defaults_follow_until_set(void **state) {
  stn_model *m = *state;
  OK(stn_set(m, "nx", 8));
  assert_true(get(m, "every") == 4);
  OK(stn_set(m, "nx", 5));
  expect_error(m, stn_run(m, "forward"), STN_ERROR_VALUE,
               "m.stn:1:45: error: every is 2.5; it must be an integer");
  OK(stn_set(m, "every", 3));
  OK(stn_set(m, "nx", 10));
  assert_true(get(m, "every") == 3);
  stn_unset_param(m, EVERY);
  assert_true(get(m, "every") == 5);
}

static void bad_values_change_nothing(void **state) {
  stn_model *m = *state;
  expect_error(m, stn_set(m, "nx", 0), STN_ERROR_VALUE, "nx is 0; it must be at least 1");
  expect_error(m, stn_set(m, "nt", -1), STN_ERROR_VALUE, "nt is -1; it must be at least 0");
  expect_error(m, stn_set(m, "nx", 2.5), STN_ERROR_VALUE, "2.5 does not fit the integer parameter 'nx'");
  expect_error(m, stn_set(m, "nx", NAN), STN_ERROR_VALUE, "nan does not fit");
  expect_error(m, stn_set(m, "edge", 3e9), STN_ERROR_VALUE, "3e+09 does not fit");
  expect_error(m, stn_write(m, "a", "", 1), STN_ERROR_VALUE,
               "'a' has shape (2,) and type f64, which is 16 bytes, not 1");
  EXPECT(m, "a", 2, 2);
  OK(stn_set(m, "c", 13));
  expect_error(m, stn_run(m, "forward"), STN_ERROR_VALUE, "m.stn:2:1: error: unlucky {}");
}

static void sizes_may_stay_unknown_until_needed(void **state) {
  stn_model *m = *state;
  stn_unset_param(m, NX);
  const stn_extents extents = stn_extents_of(m, H);
  assert_true(extents.rank == 2 && extents.size[0] == STN_UNKNOWN && extents.size[1] == STN_UNKNOWN);
  assert_true(get(m, "c") == 2);
  expect_error(m, stn_get(m, "every", &(double){0}), STN_ERROR_VALUE, "m.stn:1:6: error: 'nx' has no value");
  expect_error(m, stn_run(m, "forward"), STN_ERROR_VALUE, "'nx' has no value");
  OK(stn_set(m, "nx", 1)); // which leaves `every` with no valid default
  WRITE(m, "a", 5);
  EXPECT(m, "a", 5);
}

static void names_are_found_or_the_nearest_offered(void **state) {
  stn_model *m = *state;
  stn_item item;
  EXPECT(m, "alias", 2, 2);
  EXPECT(m, "u [ t - 1 ]", -8, -8);
  EXPECT(m, "u[t]", 2, 2);
  expect_error(m, stn_set(m, "evry", 1), STN_ERROR_NAME, "no parameter 'evry'; did you mean 'every'?");
  expect_error(m, stn_set(m, "the first index", 1), STN_ERROR_NAME, "no parameter");
  expect_error(m, stn_run(m, "Forwards"), STN_ERROR_NAME, "did you mean 'forward'?");
  expect_error(m, stn_find_item(m, "d", &item), STN_ERROR_NAME, "named 'd'");
  expect_error(m, stn_find_item(m, "a[t]", &item), STN_ERROR_NAME, "'a' has none");
  expect_error(m, stn_find_item(m, NULL, &item), STN_ERROR_NAME, "null pointer");
  static const char *const unreachable[] = {"u[t+1]", "u[t-2]", "u[x]",
                                            "u[t-]",  "u[t]x",  "u[t-99999999999999999999]"};
  for (int i = 0; i < LENGTH(unreachable); i++)
    expect_error(m, stn_find_item(m, unreachable[i], &item), STN_ERROR_NAME, "keeps u[t] to u[t-1]");
}

static void initial_values_follow_the_host_only(void **state) {
  stn_model *m = *state;
  EXPECT(m, "b", 3, 3);
  OK(stn_set(m, "c", 5));
  EXPECT(m, "b", 6, 6);
  WRITE(m, "a", 7, 8);
  OK(stn_set(m, "c", 6));
  OK(stn_run(m, "raise_a"));
  EXPECT(m, "a", 8, 9);
  EXPECT(m, "b", 8, 9);
  OK(stn_run(m, "raise_b"));
  WRITE(m, "a", 0, 0);
  EXPECT(m, "b", 9, 10);
  OK(stn_reset(m, "b"));
  OK(stn_reset(m, "a"));
  EXPECT(m, "b", 7, 7);
}

static void levels_are_given_one_by_one_or_together(void **state) {
  stn_model *m = *state;
  EXPECT(m, "u", 2, 2);
  WRITE(m, "u[t-1]", 4, 5);
  OK(stn_set(m, "c", 1));
  EXPECT(m, "u", 1, 1);
  EXPECT(m, "u[t-1]", 4, 5);
  WRITE(m, "u", 20, 30);
  EXPECT(m, "u[t-1]", 20, 30);
  OK(stn_run(m, "forward"));
  EXPECT(m, "u", 23, 33);
  EXPECT(m, "u[t-1]", 22, 32);
  OK(stn_reset(m, "u"));
  EXPECT(m, "u[t-1]", -9, -9);
}

static void more_steps_keep_written_slots(void **state) {
  stn_model *m = *state;
  OK(stn_set(m, "every", 2));
  OK(stn_run(m, "forward"));
  OK(stn_set(m, "nt", 5));
  EXPECT(m, "h", 0, 0, 2, 2, -1, -1);
  OK(stn_steps(m, 3, 100));
  OK(stn_run(m, "forward"));
  EXPECT(m, "h", 0, 0, 2, 2, 4, 4);
  EXPECT(m, "u", 7, 7);
  assert_int_equal(m->steps_done, 5);
  OK(stn_set(m, "nt", 2));
  EXPECT(m, "h", -1, -1);
}

static void a_resized_input_must_be_written_again(void **state) {
  stn_model *m = *state;
  WRITE(m, "a", 7, 8);
  OK(stn_run(m, "forward"));
  OK(stn_set(m, "nx", 4));
  expect_error(m, stn_run(m, "forward"), STN_ERROR_VALUE, "'a' was an input and its size has changed");
  EXPECT(m, "u", 2, 2, 2, 2);
  OK(stn_set(m, "nx", 2));
  EXPECT(m, "b", 8, 9);
  OK(stn_set(m, "nx", 4));
  WRITE(m, "a", 1, 2, 3, 4);
  OK(stn_run(m, "forward"));
  EXPECT(m, "b", 2, 3, 4, 5);
}

static void a_changed_region_keeps_what_is_still_inside(void **state) {
  stn_model *m = *state;
  OK(stn_set(m, "nx", 4));
  WRITE(m, "r", 1, 2, 3, 4);
  EXPECT(m, "r", 1, 2, 0, 0);
  OK(stn_set(m, "edge", 0));
  EXPECT(m, "r", 1, 0, 0, 0);
  OK(stn_set(m, "edge", 9));
  EXPECT(m, "r", 1, 0, 0, 0);
  assert_true(m->fields[R].written);
}

static void restored_flags_decide_what_is_stale(void **state) {
  stn_model *m = *state;
  WRITE(m, "a", 7, 8);
  WRITE(m, "b", 0, 1);
  WRITE(m, "h", 1, 2, 3, 4, 5, 6);
  stn_restore_flags(m, A, false, false);
  stn_restore_flags(m, B, false, false);
  stn_restore_flags(m, H, true, false);
  EXPECT(m, "b", 0, 1);
  OK(stn_set(m, "c", 4));
  OK(stn_set(m, "nt", 4));
  EXPECT(m, "b", 5, 5);
  EXPECT(m, "h", 1, 2, 3, 4, 5, 6, -1, -1);
}

static void expect_derived(stn_model *model, int launches, double value) {
  OK(stn_prepare(model));
  stn_nest_profile profile = {0};
  model->profile = &profile;
  OK(stn_run(model, "derive"));
  model->profile = NULL;
  assert_int_equal(profile.launches, launches);
  assert_true(stn_peek(model, D, 0).f64 == value);
}

static void derived_fields_follow_kernels_too(void **state) {
  stn_model *m = *state;
  OK(stn_run(m, "forward"));
  assert_null(m->fields[D].buffers[0]);
  expect_derived(m, 1, 4);
  expect_derived(m, 0, 4);
  OK(stn_set(m, "c", 3));
  expect_derived(m, 1, 5);
  OK(stn_run(m, "raise_b"));
  expect_derived(m, 1, 6);
  OK(stn_run(m, "raise_a"));
  expect_derived(m, 0, 6);
  OK(stn_set(m, "nx", 4));
  expect_derived(m, 1, 5);
}

static void an_error_blocks_runs_until_fetched(void **state) {
  stn_model *m = *state;
  assert_int_equal(stn_run(m, "stop"), STN_ERROR_RUN);
  assert_int_equal(stn_set(m, "nothing", 1), STN_ERROR_NAME);
  assert_int_equal(stn_run(m, "raise_a"), STN_ERROR_RUN);
  EXPECT(m, "a", 2, 2);
  assert_string_equal(stn_error(m), "m.stn:9:3: error: 0.1 is not in 0..-3 {}");
  OK(stn_run(m, "raise_a"));
  EXPECT(m, "a", 3, 3);
}

static void overlaps_count_once(void **state) {
  enum { SIDE = 8, BOXES = 4 };
  stn_model *m = *state;
  uint64_t seed = 1;
  OK(stn_set(m, "nx", SIDE));
  OK(stn_set(m, "nt", SIDE));
  OK(stn_set(m, "every", 1));
  for (int trial = 0; trial < 300; trial++) {
    stn_index bounds[BOXES * 4];
    double got[SIDE][SIDE] = {0}, wanted[SIDE][SIDE] = {0};
    for (int i = 0; i < LENGTH(bounds); i++) bounds[i] = i % 2 ? draw(&seed, 2, SIDE - 1) : draw(&seed, 0, 5);
    for (const stn_index *box = bounds; box < bounds + LENGTH(bounds); box += 4)
      for (stn_index slot = box[0]; slot <= box[1]; slot++)
        for (stn_index x = box[2]; x <= box[3]; x++) wanted[slot][x] = 1;
    OK(stn_write(m, "h", got, sizeof got));
    add_one_on(m, H, 0, H, BOXES, bounds);
    OK(stn_read(m, "h", got, sizeof got));
    assert_memory_equal(got, wanted, sizeof got);
  }
}

static void note_progress(void *reports, stn_index done, stn_index steps) {
  stn_index *latest = reports;
  assert_true(steps == 100 && done > *latest);
  *latest = done;
}

static void progress_reaches_the_last_step(void **state) {
  stn_model *m = *state;
  stn_index latest = -1;
  m->on_progress = note_progress;
  m->progress_context = &latest;
  OK(stn_set(m, "nt", 100));
  OK(stn_run(m, "forward"));
  assert_int_equal(latest, 100);
}

static void a_failed_allocation_loses_nothing(void **state) {
  stn_model *m = *state;
  Rig *rig = rig_of(m);
  WRITE(m, "r", 5, 6);
  OK(stn_run(m, "forward"));
  OK(stn_set(m, "nt", 4));
  OK(stn_set(m, "edge", 0));
  OK(stn_set(m, "c", 3));
  int failures = 0;
  for (int status = STN_ERROR_MEMORY; status != STN_OK; failures += status != STN_OK) {
    rig->failing_allocation = rig->allocations + 1 + failures % 2;
    status = stn_prepare(m);
    if (status != STN_OK) expect_error(m, status, STN_ERROR_MEMORY, "out of memory, for '");
  }
  assert_true(failures >= 4);
  rig->failing_allocation = 0;
  EXPECT(m, "h", 0, 0, 1, 1, 2, 2, -1, -1);
  EXPECT(m, "r", 5, 0);
  EXPECT(m, "b", 4, 4);
}

static void another_version_is_refused(void **state) {
  (void)state;
  stn_model *m = stn_create(&(stn_program){.version = STN_PROGRAM_VERSION + 1, .field_count = 5});
  expect_error(m, stn_set(m, "nx", 2), STN_ERROR_VALUE, "another version");
  expect_error(m, stn_run(m, "forward"), STN_ERROR_VALUE, "another version");
  stn_destroy(m);
}

#define ON_BOTH(test)                                                                                        \
  cmocka_unit_test_setup_teardown(test, start_on_host, finish),                                              \
      cmocka_unit_test_setup_teardown(test, start_on_device, finish)

int main(void) {
  const struct CMUnitTest tests[] = {
      ON_BOTH(defaults_follow_until_set),
      ON_BOTH(bad_values_change_nothing),
      ON_BOTH(sizes_may_stay_unknown_until_needed),
      ON_BOTH(names_are_found_or_the_nearest_offered),
      ON_BOTH(initial_values_follow_the_host_only),
      ON_BOTH(levels_are_given_one_by_one_or_together),
      ON_BOTH(more_steps_keep_written_slots),
      ON_BOTH(a_resized_input_must_be_written_again),
      ON_BOTH(a_changed_region_keeps_what_is_still_inside),
      ON_BOTH(restored_flags_decide_what_is_stale),
      ON_BOTH(derived_fields_follow_kernels_too),
      ON_BOTH(an_error_blocks_runs_until_fetched),
      ON_BOTH(overlaps_count_once),
      ON_BOTH(progress_reaches_the_last_step),
      ON_BOTH(a_failed_allocation_loses_nothing),
      cmocka_unit_test(another_version_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
