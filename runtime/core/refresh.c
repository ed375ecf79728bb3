// Writes ghosts in host memory.
#include <string.h>

#include "core/state.h"

// One slot of a buffer.
typedef struct {
  const stn_storage *storage;
  char *data;
  const int32_t *pages;
  stn_index slot;
} slot_memory;

static slot_memory slot_of(const stn_storage *storage, const stn_view *view, stn_index slot) {
  char *data = (char *)view->data + slot * view->slot_stride * (stn_index)storage->entry_size;
  return (slot_memory){storage, data, view->pages, slot};
}

// Entries of every type are copied as bits: a real is negated by its sign bit, an integer as ~x + 1.
#define COPY_AS(bits_type)                                                                                   \
  case sizeof(bits_type): {                                                                                  \
    bits_type bits;                                                                                          \
    memcpy(&bits, from, sizeof bits);                                                                        \
    if (negated) bits = (bits_type)(real ? bits ^ (1ULL << (8 * sizeof bits - 1)) : 0ULL - bits);            \
    memcpy(to, &bits, sizeof bits);                                                                          \
    break;                                                                                                   \
  }

STN_INLINE void copy_entry(char *to, const char *from, bool negated, stn_index size, bool real) {
  switch (size) {
    COPY_AS(uint8_t)
    COPY_AS(uint16_t)
    COPY_AS(uint32_t)
    COPY_AS(uint64_t)
  default: break;
  }
}

STN_INLINE void copy_row(const stn_image_walk *walk, stn_image_row row, stn_index size, bool real) {
  const stn_storage *storage = walk->storage;
  const int d = storage->layout->rank - 1;
  char *data = ((const slot_memory *)walk->context)->data;
  char *to = data + row.to * size;
  const char *from = data + row.from * size;
  for (const stn_image *image = walk->along[d].begin, *end = walk->along[d].end; image < end; image++)
    copy_entry(to + image->to * size, from + image->from * size, row.negated != image->negated, size, real);

  const stn_index first = walk->along[d].first, last = walk->along[d].last;
  if (!row.outside || first > last) return;
  if (storage->contiguous_rows && !row.negated) {
    memcpy(to + first * size, from + first * size, (size_t)((last - first + 1) * size));
    return;
  }
  const stn_dimension dimension = storage->dimensions[d];
  for (stn_index i = first; i <= last; i++) {
    const stn_index at = stn_offset_along(&dimension, i) * size;
    copy_entry(to + at, from + at, row.negated, size, real);
  }
}

STN_INLINE void copy_row_ends(const stn_image_walk *walk, stn_index plane, stn_index size, bool real) {
  const int d = walk->storage->layout->rank - 1;
  const stn_dimension across = walk->storage->dimensions[d - 1];
  const stn_index first = walk->along[d - 1].first, last = walk->along[d - 1].last;
  const stn_image *begin = walk->along[d].begin, *end = walk->along[d].end;
  char *data = ((const slot_memory *)walk->context)->data + plane * size;
  for (stn_index i = first; i <= last; i++) {
    char *row = data + stn_offset_along(&across, i) * size;
    for (const stn_image *image = begin; image < end; image++)
      copy_entry(row + image->to * size, row + image->from * size, image->negated, size, real);
  }
}

#define DEFINE_COPIER(name, size, real)                                                                      \
  static void name##_row(stn_image_walk *walk, stn_image_row row) { copy_row(walk, row, size, real); }       \
  static void name##_plane(const stn_image_walk *walk, stn_index offset) {                                   \
    copy_row_ends(walk, offset, size, real);                                                                 \
  }                                                                                                          \
  static const stn_image_visitor name = {name##_row, name##_plane};

DEFINE_COPIER(f32_copier, sizeof(float), true)
DEFINE_COPIER(f64_copier, sizeof(double), true)
DEFINE_COPIER(integer_copier, (stn_index)walk->storage->entry_size, false)

// NULL for an entry on the page of zeros.
static char *writable_entry(const slot_memory *memory, stn_index offset) {
  if (memory->pages) offset = stn_paged_offset(memory->pages, offset);
  if (memory->pages && offset < STN_PAGE) return NULL;
  return memory->data + offset * (stn_index)memory->storage->entry_size;
}

static void copy_paged_entry(stn_image_walk *walk, stn_image_row row, const stn_image *image) {
  const slot_memory *memory = walk->context;
  const stn_storage *storage = walk->storage;
  const stn_index size = (stn_index)storage->entry_size;
  char *to = writable_entry(memory, row.to + image->to);
  if (!to) return;
  walk->position[storage->layout->rank - 1] = image->source + image->is_last_entry;
  if ((row.beyond_mirror || image->is_last_entry) && !stn_region_holds(storage, memory->slot, walk->position))
    return;
  const char *from = memory->data + stn_paged_offset(memory->pages, row.from + image->from) * size;
  copy_entry(to, from, row.negated != image->negated, size, stn_is_real(storage->layout->type));
}

static void copy_paged_row(stn_image_walk *walk, stn_image_row row) {
  const int d = walk->storage->layout->rank - 1;
  for (const stn_image *image = walk->along[d].begin; image < walk->along[d].end; image++)
    copy_paged_entry(walk, row, image);
  for (stn_index i = walk->along[d].first; row.outside && i <= walk->along[d].last; i++) {
    const stn_index offset = stn_offset_along(&walk->storage->dimensions[d], i);
    copy_paged_entry(walk, row, &(stn_image){.source = i, .to = offset, .from = offset});
  }
}

static const stn_image_visitor paged_copier = {.row = copy_paged_row};

void stn_refresh_images(const stn_model *model, int field, const stn_view *view, stn_index slot,
                        const stn_box *box) {
  const stn_storage *storage = model->state->fields[field].storage;
  const stn_type type = storage->layout->type;
  slot_memory memory = slot_of(storage, view, slot);
  stn_walk_images(storage, box,
                  view->pages       ? &paged_copier
                  : type == STN_F32 ? &f32_copier
                  : type == STN_F64 ? &f64_copier
                                    : &integer_copier,
                  &memory);
}

static void write_constant(void *context, stn_index offset, stn_rule rule, stn_value value) {
  (void)rule;
  const slot_memory *memory = context;
  char *entry = writable_entry(memory, offset);
  if (entry) stn_store_value(memory->storage->layout->type, entry, value);
}

typedef struct {
  const stn_model *model;
  int field;
  stn_view view;
  stn_index first_slot;
  bool constants;
} refresh_job;

static void refresh_slot(void *context, stn_index piece) {
  const refresh_job *job = context;
  const stn_storage *storage = job->model->state->fields[job->field].storage;
  slot_memory memory = slot_of(storage, &job->view, job->first_slot + piece);
  stn_box whole = {0};
  for (int d = 0; d < storage->layout->rank; d++) whole.last[d] = storage->geometry.size[d] - 1;
  if (job->constants) stn_walk_constants(storage, write_constant, &memory);
  stn_refresh_images(job->model, job->field, &job->view, memory.slot, &whole);
}

void stn_host_refresh(stn_model *model, int field, int buffer, stn_index first_slot, stn_index last_slot,
                      bool constants) {
  refresh_job job = {model, field, stn_view_of(model, field, buffer), first_slot, constants};
  stn_parallel_for(model, last_slot - first_slot + 1, refresh_slot, &job);
}
