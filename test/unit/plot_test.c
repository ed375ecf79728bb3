// The pixels of plots.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "io/colour_scale.h"
#include "io/plot.h"

static const bool all_space[STN_RANK] = {true, true, true}, no_space[STN_RANK] = {false};

// Hands the entries over in small pieces, as a model does with large arrays.
static stn_section section_of(stn_extents shape, const bool is_space[STN_RANK], const float *entries) {
  size_t count = 1;
  for (int axis = 0; axis < shape.rank; axis++) count *= (size_t)shape.size[axis];
  stn_section cut;
  assert_true(stn_start_section(&cut, &shape, is_space));
  for (size_t done = 0; done < count; done += 5)
    stn_gather_section(&cut, STN_F32, entries + done, count - done < 5 ? count - done : 5);
  return cut;
}

static stn_plot plot_of(stn_extents shape, const bool is_space[STN_RANK], const float *entries) {
  stn_section cut = section_of(shape, is_space, entries);
  stn_plot plot;
  assert_true(stn_draw(&plot, &cut));
  free(cut.values);
  return plot;
}

static stn_colour pixel(const stn_plot *plot, double across, double down) {
  int x = plot->data.left + (int)(across * plot->data.width),
      y = plot->data.top + (int)(down * plot->data.height);
  return plot->canvas.pixels[y * plot->canvas.width + x];
}

static bool is_white(stn_colour c) { return c.red == 255 && c.green == 255 && c.blue == 255; }
static bool is_red(stn_colour c) { return c.red > c.blue + 50; }
static bool is_blue(stn_colour c) { return c.blue > c.red + 50; }

static void depth_and_time_run_down(void **state) {
  (void)state;
  const float entries[] = {0, 1, -1, 0};
  stn_plot map = plot_of((stn_extents){.rank = 2, .size = {2, 2}}, all_space, entries);
  assert_true(is_red(pixel(&map, 0.25, 0.75)) && is_blue(pixel(&map, 0.75, 0.25)));
  assert_true(is_white(pixel(&map, 0.25, 0.25)));
  stn_plot traces = plot_of((stn_extents){.rank = 2, .size = {2, 2}}, no_space, entries);
  assert_true(is_red(pixel(&traces, 0.75, 0.25)) && is_blue(pixel(&traces, 0.25, 0.75)));
  free(map.canvas.pixels);
  free(traces.canvas.pixels);
}

static void other_axes_are_cut_at_their_middle(void **state) {
  (void)state;
  float entries[3 * 4 * 5];
  for (int i = 0; i < 3 * 4 * 5; i++) entries[i] = (float)i;
  stn_extents shape = {.rank = 3, .size = {3, 4, 5}};
  stn_section volume = section_of(shape, all_space, entries);
  assert_true(volume.across.size == 3 && volume.down.size == 5);
  assert_int_equal(stn_section_value(&volume, 2, 4), 2 * 20 + 2 * 5 + 4);
  stn_section snapshots = section_of(shape, (bool[STN_RANK]){false, true, true}, entries);
  assert_true(snapshots.across.size == 4 && snapshots.down.size == 5);
  assert_int_equal(stn_section_value(&snapshots, 3, 1), 1 * 20 + 3 * 5 + 1);
  free(volume.values);
  free(snapshots.values);
}

static void a_strong_source_does_not_hide_weak_arrivals(void **state) {
  (void)state;
  double values[2000] = {1000};
  for (int i = 1; i < 500; i++) values[i] = i % 2 ? 1 : -1;
  stn_colour_scale scale = stn_choose_scale(values, 2000);
  assert_true(scale.diverging && scale.low == -1 && scale.high == 1);
}

static void one_signed_data_spans_its_range(void **state) {
  (void)state;
  stn_colour_scale scale = stn_choose_scale((double[]){1.5, NAN, 2.5, INFINITY}, 4);
  assert_true(!scale.diverging && scale.low == 1.5 && scale.high == 2.5);
  assert_false(stn_choose_scale((double[]){-1e-9, 1}, 2).diverging);
  assert_true(stn_place_on_scale(&(stn_colour_scale){.low = -1e308, .high = 1e308}, 0) == 0.5);
}

static void a_long_thin_array_keeps_its_one_nan(void **state) {
  (void)state;
  enum { LONG = 100000 };
  float *entries = calloc(LONG, 2 * sizeof *entries);
  entries[LONG + 2] = NAN;
  stn_plot plot = plot_of((stn_extents){.rank = 2, .size = {LONG, 2}}, all_space, entries);
  assert_true(plot.data.width == 1600 && plot.data.height == 400);
  assert_memory_equal(&(stn_colour[]){pixel(&plot, 0.5, 0.25)}, "\xff\x00\xff", 3);
  free(plot.canvas.pixels);
  free(entries);
}

static void one_long_axis_is_a_line(void **state) {
  (void)state;
  stn_plot plot = plot_of((stn_extents){.rank = 2, .size = {3, 1}}, no_space, (float[]){1, 2, 3});
  assert_true(is_blue(pixel(&plot, 0.5, 0.5)) && is_blue(pixel(&plot, 0.25, 0.74)));
  assert_true(is_white(pixel(&plot, 0.25, 0.25)));
  free(plot.canvas.pixels);
}

static void scalars_and_empty_arrays_are_drawn(void **state) {
  (void)state;
  stn_plot scalar = plot_of((stn_extents){.rank = 0}, no_space, (float[]){7});
  stn_plot empty = plot_of((stn_extents){.rank = 2, .size = {0, 4}}, no_space, NULL);
  assert_true(is_blue(pixel(&scalar, 0.5, 0.5)) && is_white(pixel(&empty, 0.5, 0.5)));
  free(scalar.canvas.pixels);
  free(empty.canvas.pixels);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(depth_and_time_run_down),
      cmocka_unit_test(other_axes_are_cut_at_their_middle),
      cmocka_unit_test(a_strong_source_does_not_hide_weak_arrivals),
      cmocka_unit_test(one_signed_data_spans_its_range),
      cmocka_unit_test(a_long_thin_array_keeps_its_one_nan),
      cmocka_unit_test(one_long_axis_is_a_line),
      cmocka_unit_test(scalars_and_empty_arrays_are_drawn),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
