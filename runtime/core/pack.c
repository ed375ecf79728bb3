// Copies between a dense array and a layout, in parallel and a row at a time.
#include <string.h>

#include "core/state.h"

#define PIECE ((stn_index)1 << 16) // entries that a thread takes at once

// Part of one row.
typedef struct {
  stn_index slot, index[STN_RANK];
  stn_index count; // along the last dimension
  char *dense;
} segment;

static void copy_bytes(const stn_packing *packing, char *memory, char *dense, size_t bytes) {
  memcpy(packing->to_memory ? memory : dense, packing->to_memory ? dense : memory, bytes);
}

// Where offsets within a slot count from, in entries from the start of the addressable memory.
static stn_index slot_origin(const stn_packing *packing, stn_index slot) {
  const stn_storage *storage = packing->storage;
  return (storage->page_table ? 0 : storage->geometry.origin) + slot * storage->slot_stride -
         packing->memory_start;
}

STN_INLINE void copy_scattered(const stn_packing *packing, const segment *part, stn_index row, size_t size) {
  const stn_packing job = *packing; // copies that the stores cannot alias
  const int last = job.storage->layout->rank - 1;
  const stn_dimension dimension = job.storage->dimensions[last];
  const int32_t *pages = stn_pages_from_origin(job.storage);
  const stn_index origin = slot_origin(packing, part->slot), end = part->index[last] + part->count;
  char *dense = part->dense;
  for (stn_index i = part->index[last]; i < end; i++, dense += size) {
    const stn_index offset = row + stn_offset_along(&dimension, i);
    const stn_index entry = origin + (pages ? stn_paged_offset(pages, offset) : offset);
    copy_bytes(&job, job.memory + entry * (stn_index)size, dense, size);
  }
}

static void copy_segment(const stn_packing *packing, const segment *part) {
  const stn_storage *storage = packing->storage;
  const int last = storage->layout->rank - 1;
  const size_t size = storage->entry_size;
  stn_index row = 0;
  for (int d = 0; d < last; d++) row += stn_offset_along(&storage->dimensions[d], part->index[d]);
  if (storage->contiguous_rows && !storage->page_table) {
    const stn_index entry = slot_origin(packing, part->slot) + row + part->index[last];
    copy_bytes(packing, packing->memory + entry * (stn_index)size, part->dense, part->count * size);
    return;
  }
  switch (size) {
  case 1: copy_scattered(packing, part, row, 1); break;
  case 2: copy_scattered(packing, part, row, 2); break;
  case 4: copy_scattered(packing, part, row, 4); break;
  default: copy_scattered(packing, part, row, 8); break;
  }
}

static void copy_segment_in_box(const stn_packing *packing, segment part, const stn_region_box *region) {
  const int last = packing->storage->layout->rank - 1;
  const stn_box *box = &region->box;
  if (part.slot < region->first_slot || part.slot > region->last_slot) return;
  for (int d = 0; d < last; d++)
    if (part.index[d] < box->first[d] || part.index[d] > box->last[d]) return;
  const stn_index first = stn_max_i64(part.index[last], box->first[last]);
  part.count = stn_min_i64(part.index[last] + part.count - 1, box->last[last]) - first + 1;
  if (part.count <= 0) return;
  part.dense += (first - part.index[last]) * (stn_index)packing->storage->entry_size;
  part.index[last] = first;
  copy_segment(packing, &part);
}

static void copy_rows(const stn_packing *packing, stn_index first, stn_index count, char *dense) {
  const stn_storage *storage = packing->storage;
  const stn_index *size = storage->geometry.size;
  const int last = storage->layout->rank - 1;
  segment part = {.slot = first, .dense = dense};
  for (int d = last; d >= 0; d--) {
    part.index[d] = part.slot % size[d];
    part.slot /= size[d];
  }
  for (; count > 0; count -= part.count) {
    part.count = stn_min_i64(count, size[last] - part.index[last]);
    if (packing->to_memory && storage->page_table)
      for (int i = 0; i < storage->region_count; i++) copy_segment_in_box(packing, part, &storage->region[i]);
    else
      copy_segment(packing, &part);
    part.dense += part.count * (stn_index)storage->entry_size;
    part.index[last] = 0;
    int d = last - 1;
    while (d >= 0 && ++part.index[d] == size[d]) part.index[d--] = 0;
    part.slot += d < 0;
  }
}

// A field with no axes but time has one entry in each slot.
static void copy_scalars(const stn_packing *packing, stn_index first, stn_index count, char *dense) {
  const stn_storage *storage = packing->storage;
  const int32_t *pages = stn_pages_from_origin(storage);
  for (stn_index slot = first; slot < first + count; slot++, dense += storage->entry_size) {
    if (pages && packing->to_memory && !stn_region_holds(storage, slot, NULL)) continue;
    const stn_index entry = slot_origin(packing, slot) + (pages ? stn_paged_offset(pages, 0) : 0);
    copy_bytes(packing, packing->memory + entry * (stn_index)storage->entry_size, dense, storage->entry_size);
  }
}

static void copy_piece(void *context, stn_index piece) {
  const stn_packing *packing = context;
  const stn_index start = piece * PIECE, count = stn_min_i64(PIECE, packing->count - start);
  char *dense = packing->dense + start * (stn_index)packing->storage->entry_size;
  (packing->storage->layout->rank ? copy_rows : copy_scalars)(packing, packing->first + start, count, dense);
}

void stn_pack(const stn_model *model, stn_packing packing) {
  stn_parallel_for(model, (packing.count + PIECE - 1) / PIECE, copy_piece, &packing);
}
