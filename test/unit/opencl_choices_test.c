// What the OpenCL runtime decides without a driver: which device, and which range of work-items.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "opencl/range.h"

static const stn_cl_device big_gpu = {.name = "NVIDIA H100",
                                      .platform_name = "NVIDIA CUDA",
                                      .vendor = STN_CL_NVIDIA,
                                      .type = STN_CL_GPU,
                                      .width = 32,
                                      .units = 132,
                                      .megahertz = 1980,
                                      .filling_groups = 1056,
                                      .most_items = 1024,
                                      .most_items_along = {1024, 1024, 64},
                                      .usable = true};

static const stn_cl_device cpu = {.name = "EPYC",
                                  .platform_name = "Portable Computing Language",
                                  .platform_version = "OpenCL 3.0 PoCL 3.1",
                                  .vendor = STN_CL_AMD,
                                  .type = STN_CL_CPU,
                                  .width = 16,
                                  .units = 4096,
                                  .megahertz = 4000,
                                  .filling_groups = 4096,
                                  .most_items = 4096,
                                  .most_items_along = {4096, 4096, 4096},
                                  .usable = true,
                                  .shares_memory = true};

static void the_best_device_that_matches_is_chosen(void **state) {
  (void)state;
  stn_cl_device items[] = {cpu, big_gpu, big_gpu, big_gpu, big_gpu};
  items[1].shares_memory = true;
  items[1].filling_groups *= 2;
  items[1].vendor = STN_CL_INTEL;
  items[2].filling_groups /= 2;
  items[4].usable = false;
  items[4].filling_groups *= 4;
  const stn_cl_devices devices = {5, items};
  assert_int_equal(stn_cl_choose_device(&devices, NULL), 3);
  assert_int_equal(stn_cl_choose_device(&devices, "h100"), 3);
  assert_int_equal(stn_cl_choose_device(&devices, "intel"), 1);
  assert_int_equal(stn_cl_choose_device(&devices, "cpu"), 0);
  assert_int_equal(stn_cl_choose_device(&devices, "pocl"), 0);
  assert_int_equal(stn_cl_choose_device(&devices, "2"), 2);
  assert_int_equal(stn_cl_choose_device(&devices, "5"), -1);
  assert_int_equal(stn_cl_choose_device(&devices, "99999999999999999999999"), -1);
  assert_int_equal(stn_cl_choose_device(&devices, "radeon"), -1);
  assert_int_equal(stn_cl_choose_device(&(stn_cl_devices){1, items}, NULL), 0);
  assert_int_equal(stn_cl_choose_device(&(stn_cl_devices){0, NULL}, NULL), -1);
}

static stn_cl_range cover(const stn_cl_device *device, size_t inner, size_t middle, size_t outer) {
  return stn_cl_cover(device, 1024, &(stn_cl_work){{inner, middle, outer}, 3, 80, 0});
}

static void assert_sizes(const size_t sizes[3], size_t first, size_t second, size_t third) {
  assert_int_equal(sizes[0], first);
  assert_int_equal(sizes[1], second);
  assert_int_equal(sizes[2], third);
}

static void groups_follow_the_box_on_a_gpu(void **state) {
  (void)state;
  assert_sizes(cover(&big_gpu, 128, 512, 512).local, 32, 4, 2);
  assert_sizes(cover(&big_gpu, 4096, 16384, 1).local, 64, 4, 1);
  assert_sizes(cover(&big_gpu, 1 << 20, 1, 1).local, 256, 1, 1);
  assert_sizes(cover(&big_gpu, 1, 512, 512).local, 1, 32, 8);
  assert_sizes(cover(&big_gpu, 1000, 1, 1).local, 32, 1, 1);
  assert_sizes(cover(&big_gpu, 1, 1, 1).global, 1, 1, 1);
}

static void groups_ignore_the_box_on_a_cpu(void **state) {
  (void)state;
  assert_sizes(cover(&cpu, 128, 512, 512).local, 16, 8, 1);
  assert_sizes(cover(&cpu, 1, 1, 3).local, 16, 8, 1);
}

static void only_large_boxes_have_panels(void **state) {
  (void)state;
  assert_sizes(cover(&big_gpu, 64, 256, 256).global, 64, 256, 256);
  assert_sizes(cover(&big_gpu, 128, 512, 512).global, 128, 256, 1024);
  assert_sizes(cover(&big_gpu, 256, 1024, 1024).global, 256, 128, 8192);
  assert_sizes(cover(&big_gpu, 4096, 16384, 1).global, 4096, 16384, 1);
}

static void check_range(const stn_cl_device *device, size_t most_items, const stn_cl_work *work) {
  const stn_cl_range range = stn_cl_cover(device, most_items, work);
  size_t sheets = 1;
  for (int d = 0; d < 3; d++) {
    assert_in_range(range.local[d], 1, device->most_items_along[d]);
    assert_int_equal(range.global[d] % range.local[d], 0);
    if (d < 2) sheets *= (work->count[d] + range.global[d] - 1) / range.global[d];
  }
  assert_in_range(range.local[0] * range.local[1] * range.local[2], 1, most_items);
  assert_in_range(range.global[0], work->count[0] <= INT32_MAX ? work->count[0] : 1, UINT32_MAX);
  assert_in_range(range.global[1] / range.local[1], 1, STN_CL_MOST_GROUPS);
  assert_in_range(range.global[2], sheets * work->count[2], sheets * work->count[2] + range.local[2] - 1);
}

static void every_range_keeps_the_limits(void **state) {
  (void)state;
  static const size_t counts[] = {1, 3, 33, 451, 65537, 4 * 65535 + 1, INT32_MAX, (1ULL << 33) + 5};
  enum { COUNTS = sizeof counts / sizeof *counts };
  stn_cl_device narrow = big_gpu;
  narrow.most_items_along[1] = narrow.most_items_along[2] = 1;
  for (int i = 0; i < COUNTS * COUNTS * COUNTS; i++) {
    const stn_cl_work work = {
        {counts[i % COUNTS], counts[i / COUNTS % COUNTS], counts[i / COUNTS / COUNTS]}, 3, 80, i % 2 * 16};
    if ((double)work.count[0] * (double)work.count[1] * (double)work.count[2] > 1e15) continue;
    check_range(&big_gpu, 256, &work);
    check_range(&big_gpu, 96, &work);
    check_range(&narrow, 256, &work);
    check_range(&cpu, 1, &work);
    check_range(&cpu, 4096, &work);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_best_device_that_matches_is_chosen),
      cmocka_unit_test(groups_follow_the_box_on_a_gpu), cmocka_unit_test(groups_ignore_the_box_on_a_cpu),
      cmocka_unit_test(only_large_boxes_have_panels), cmocka_unit_test(every_range_keeps_the_limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
