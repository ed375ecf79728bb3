#include "opencl/range.h"

// The traffic of one plane of a panel. The planes that a stencil spans must fit the cache together.
enum { GPU_PANEL_BYTES = 2816 << 10, CPU_PANEL_BYTES = 256 << 10, LEAST_PANEL_ROWS = 32 };

enum { MANY_PLANES = 10 }; // a stencil that spans more needs squarer groups, and shorter panels

enum { STRIP_ITEMS = 1 << 30 }; // some drivers count work-items along a dimension in 32 bits

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }
static size_t round_up(size_t a, size_t b) { return divide_up(a, b) * b; }

// Doubles each side of a group, innermost first, until it reaches `goal` or a limit.
static void grow(size_t local[3], const size_t goal[3], const stn_cl_device *device, size_t most_items) {
  for (int d = 0; d < 3; d++)
    while (local[d] < goal[d] && 2 * local[d] <= device->most_items_along[d] &&
           2 * local[0] * local[1] * local[2] <= most_items)
      local[d] *= 2;
}

// CPU drivers compile a kernel again for each shape of group, so the box has no say.
static void shape_for_cpu(size_t local[3], const stn_cl_device *device, size_t most_items, int rank) {
  static const size_t shapes[4][3] = {{1, 1, 1}, {32, 1, 1}, {16, 8, 1}, {16, 8, 1}};
  grow(local, shapes[rank], device, most_items);
}

// What a thin box cannot use along one side goes to the others. A small box gets small groups, so that it
// reaches more compute units.
static void shape_for_gpu(size_t local[3], const stn_cl_device *device, size_t most_items,
                          const stn_cl_work *work) {
  static const size_t stages[4][3] = {
      {8, 8, 4}, {32, 4, 2}, {64, 16, 8}, {STN_CL_GROUP, STN_CL_GROUP, STN_CL_GROUP}};
  const size_t *count = work->count;
  const size_t total = count[0] * count[1] * count[2];
  while (most_items / 2 >= device->width && total / most_items < device->units) most_items /= 2;
  for (int stage = work->planes <= MANY_PLANES; stage < 4; stage++) {
    size_t goal[3];
    for (int d = 0; d < 3; d++) goal[d] = least(stages[stage][d], count[d]);
    grow(local, goal, device, most_items);
  }
}

static size_t most_panel_rows(const stn_cl_device *device, const stn_cl_work *work, size_t group_rows) {
  const size_t allowed = STN_CL_MOST_GROUPS * group_rows;
  if (work->count[2] == 1 || !work->item_bytes) return allowed;
  const size_t bytes = device->type == STN_CL_CPU ? CPU_PANEL_BYTES : GPU_PANEL_BYTES;
  const size_t cached = bytes / (work->planes > MANY_PLANES ? 2 : 1) / work->item_bytes / work->count[0];
  return least(cached < LEAST_PANEL_ROWS ? LEAST_PANEL_ROWS : cached, allowed);
}

// The length of the fewest equal parts, in whole groups, that cover `count` with about `most` each.
static size_t part_length(size_t count, size_t most, size_t group) {
  return round_up(divide_up(count, divide_up(count, most)), group);
}

stn_cl_range stn_cl_cover(const stn_cl_device *device, size_t most_items, const stn_cl_work *work) {
  stn_cl_range range = {.local = {1, 1, 1}};
  const size_t *count = work->count;
  most_items = least(least(most_items, device->most_items), STN_CL_GROUP);
  if (device->type == STN_CL_CPU)
    shape_for_cpu(range.local, device, most_items, work->rank);
  else
    shape_for_gpu(range.local, device, most_items, work);
  // With 32-bit indices stn_locate takes rows to be whole.
  const size_t widest = count[0] > CL_INT_MAX ? STRIP_ITEMS : count[0];
  range.global[0] = part_length(count[0], widest, range.local[0]);
  range.global[1] = part_length(count[1], most_panel_rows(device, work, range.local[1]), range.local[1]);
  const size_t sheets = divide_up(count[0], range.global[0]) * divide_up(count[1], range.global[1]);
  range.global[2] = round_up(sheets * count[2], range.local[2]);
  return range;
}
