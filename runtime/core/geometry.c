// Strides, padding and alignment of a layout at given sizes.
#include "core/storage.h"

// Counts stop here, far enough below 2^63 that a few of them can be added, or turned into bytes.
#define TOO_LARGE ((stn_index)1 << 56)

#define SHORTEST_PADDED 512 // bytes; padding a shorter stride would waste more than it gains

static stn_index times(stn_index a, stn_index b) {
  stn_index product = 0;
  return __builtin_mul_overflow(a, b, &product) ? TOO_LARGE : stn_min_i64(product, TOO_LARGE);
}

static stn_index divide_up(stn_index a, stn_index b) { return (a + b - 1) / b; }
static stn_index round_up(stn_index a, stn_index b) { return divide_up(a, b) * b; }

static bool has_halo(const stn_layout_info *layout) {
  for (int d = 0; d < layout->rank; d++)
    if (layout->halo[d][0] || layout->halo[d][1]) return true;
  return false;
}

// An axis of no entries still takes the room of one.
static stn_index room_along(const stn_storage *storage, int d) {
  return stn_min_i64(stn_max_i64(storage->geometry.size[d], 1), TOO_LARGE);
}

static stn_index bricks_below(const stn_layout_info *layout, int d) {
  return divide_up(layout->halo[d][0], layout->fold[d]);
}

static stn_index bricks_from_zero(const stn_storage *storage, int d) {
  return divide_up(room_along(storage, d) + storage->layout->halo[d][1], storage->layout->fold[d]);
}

// The low halo of a row may share a brick with the high halo of the row before. It never shares one with
// entries, because a masked store rewrites its whole brick while another thread may write that halo.
static stn_index bricks_in_row(const stn_storage *storage, int d) {
  const stn_layout_info *layout = storage->layout;
  const stn_index size = room_along(storage, d);
  return stn_max_i64(divide_up(layout->halo[d][0] + size + layout->halo[d][1], layout->fold[d]),
                     divide_up(size, layout->fold[d]) + bricks_below(layout, d));
}

// An odd number of units keeps neighbouring rows and planes in different cache sets.
static stn_index pad_stride(const stn_storage *storage, stn_index stride, stn_index unit) {
  const bool is_long = stride * (stn_index)storage->entry_size >= SHORTEST_PADDED;
  if (storage->brick == 1 && !(is_long && has_halo(storage->layout))) return stride;
  return (divide_up(stride, unit) | is_long) * unit;
}

static void lay_out_brick(stn_storage *storage) {
  const stn_layout_info *layout = storage->layout;
  storage->brick = 1;
  for (int d = layout->rank - 1; d >= 0; d--) {
    storage->dimensions[d].shift = __builtin_ctz((unsigned)layout->fold[d]);
    storage->dimensions[d].lane_stride = storage->brick;
    storage->brick *= layout->fold[d];
  }
  storage->contiguous_rows = layout->rank == 0 || storage->brick == layout->fold[layout->rank - 1];
}

static void lay_out_strides(stn_storage *storage, stn_index unit) {
  const stn_layout_info *layout = storage->layout;
  stn_index stride = storage->brick;
  for (int d = layout->rank - 1; d >= 0; d--) {
    storage->geometry.stride[d] = storage->dimensions[d].stride = stride;
    const stn_index bricks = d == layout->rank - 1 ? bricks_in_row(storage, d)
                                                   : bricks_below(layout, d) + bricks_from_zero(storage, d);
    stride = pad_stride(storage, times(stride, bricks), unit);
  }
}

bool stn_lay_out(stn_storage *storage, int row_bytes) {
  const stn_layout_info *layout = storage->layout;
  stn_geometry *geometry = &storage->geometry;
  lay_out_brick(storage);
  const stn_index unit_bytes = stn_max_i64(row_bytes, STN_CACHE_LINE);
  const stn_index unit = stn_max_i64(unit_bytes / (stn_index)storage->entry_size, storage->brick);
  lay_out_strides(storage, unit);

  stn_index below = 0, above = storage->brick;
  storage->slot_entries = 1;
  for (int d = 0; d < layout->rank; d++) {
    below += times(bricks_below(layout, d), geometry->stride[d]);
    above += times(bricks_from_zero(storage, d) - 1, geometry->stride[d]);
    storage->slot_entries = times(storage->slot_entries, geometry->size[d]);
  }
  if (below + above >= TOO_LARGE) return false;
  const stn_index slack = layout->rank ? storage->brick : 0; // for lanes that are not in use to load
  geometry->origin = round_up(slack + below, stn_max_i64(unit, STN_PAGE));
  geometry->length = round_up(geometry->origin + above + slack, STN_PAGE);
  storage->slot_start = geometry->origin - below;
  storage->slot_span = below + above;
  storage->slot_stride =
      storage->brick == 1 ? storage->slot_span : pad_stride(storage, storage->slot_span, unit);
  return stn_measure_buffer(storage, geometry->length);
}

bool stn_measure_buffer(stn_storage *storage, stn_index length) {
  const stn_index entries = times(stn_max_i64(storage->slots - 1, 0), storage->slot_stride) + length;
  storage->bytes = (size_t)entries * storage->entry_size;
  return entries < TOO_LARGE;
}
