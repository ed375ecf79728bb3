// Moves the entries of a field between its buffers and the host.
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

#define CHUNK_BYTES ((stn_index)4 << 20)

// Goes through the dense entries of a field, in order. On a device, whole slots pass through an image.
typedef struct {
  stn_model *model;
  const stn_storage *storage;
  int first_buffer, last_buffer; // a write goes to all of these
  bool writing;
  stn_index slots, position;
  char *image;
} cursor;

static stn_index entries_of(const cursor *at) { return at->slots * at->storage->slot_entries; }

static stn_index slots_in_image(const cursor *at) {
  const stn_index slot_bytes = at->storage->slot_stride * (stn_index)at->storage->entry_size;
  return stn_min_i64(at->slots, stn_max_i64(CHUNK_BYTES / slot_bytes, 1));
}

static size_t bytes_of_slots(const stn_storage *storage, stn_index slots) {
  return (size_t)((slots - 1) * storage->slot_stride + storage->slot_span) * storage->entry_size;
}

// Moves as many of `count` entries as belong to the present image, and returns how many.
static stn_index move_through_image(cursor *at, char *dense, stn_index count) {
  const stn_storage *storage = at->storage;
  const stn_backend *backend = at->model->program->backend;
  const stn_index most = slots_in_image(at);
  const stn_index first = at->position / storage->slot_entries / most * most;
  const stn_index slots = stn_min_i64(most, at->slots - first), end = (first + slots) * storage->slot_entries;
  const stn_index start = storage->slot_start + first * storage->slot_stride;
  const size_t offset = (size_t)start * storage->entry_size, bytes = bytes_of_slots(storage, slots);
  count = stn_min_i64(count, end - at->position);

  if (at->position == first * storage->slot_entries) {
    if (at->writing)
      memset(at->image, 0, bytes);
    else if (!backend->download(at->model, storage->buffers[at->first_buffer], offset, at->image, bytes))
      return count;
  }
  stn_pack(at->model, (stn_packing){storage, at->image, start, dense, at->position, count, at->writing});
  if (at->writing && at->position + count == end)
    for (int buffer = at->first_buffer; buffer <= at->last_buffer; buffer++)
      if (!backend->upload(at->model, storage->buffers[buffer], offset, at->image, bytes)) break;
  return count;
}

static void move_on_device(cursor *at, char *dense, stn_index count) {
  if (!at->image) at->image = stn_new_array(at->model, bytes_of_slots(at->storage, slots_in_image(at)), 1);
  while (count > 0 && at->image && stn_running(at->model)) {
    const stn_index moved = move_through_image(at, dense, count);
    at->position += moved;
    dense += moved * (stn_index)at->storage->entry_size;
    count -= moved;
  }
}

static void move(cursor *at, char *dense, stn_index count) {
  const stn_storage *storage = at->storage;
  if (!storage->buffers[at->first_buffer]) {
    memset(dense, 0, (size_t)count * storage->entry_size);
  } else if (at->model->program->backend->on_host) {
    for (int buffer = at->first_buffer; buffer <= at->last_buffer; buffer++)
      stn_pack(at->model,
               (stn_packing){storage, storage->buffers[buffer], 0, dense, at->position, count, at->writing});
    at->position += count;
  } else {
    move_on_device(at, dense, count);
  }
}

static void hand_over(stn_model *model, stn_dense dense, void *chunk, stn_index count) {
  const int code = stn_running(model) ? dense.handler(dense.context, chunk, (size_t)count) : STN_OK;
  if (code != STN_OK && stn_running(model)) stn_fail(model, code, "the data could not be moved");
}

static void move_in_chunks(cursor *at, stn_dense dense) {
  const stn_index most = stn_min_i64(entries_of(at), CHUNK_BYTES / (stn_index)at->storage->entry_size);
  char *chunk = stn_new_array(at->model, most, at->storage->entry_size);
  for (stn_index left = entries_of(at); left > 0 && chunk && stn_running(at->model); left -= most) {
    const stn_index count = stn_min_i64(left, most);
    if (at->writing) hand_over(at->model, dense, chunk, count);
    if (stn_running(at->model)) move(at, chunk, count);
    if (!at->writing) hand_over(at->model, dense, chunk, count);
  }
  free(chunk);
}

static bool move_all(cursor *at, stn_dense dense) {
  at->model->program->backend->finish(at->model);
  if (entries_of(at) > 0 && stn_running(at->model)) {
    if (dense.handler)
      move_in_chunks(at, dense);
    else
      move(at, dense.data, entries_of(at));
  }
  free(at->image);
  return stn_running(at->model);
}

// Fills buffers that exist, and then their ghosts.
static bool fill_buffers(cursor *at, int field, stn_dense dense) {
  const stn_backend *backend = at->model->program->backend;
  const stn_storage *storage = at->storage;
  if (!move_all(at, dense)) return false;
  if (at->slots == 0 || !(storage->has_images || storage->has_constants)) return true;
  for (int buffer = at->first_buffer; buffer <= at->last_buffer; buffer++)
    backend->refresh(at->model, field, buffer, 0, at->slots - 1, storage->has_constants);
  backend->finish(at->model);
  return stn_running(at->model);
}

bool stn_read_dense(stn_model *model, stn_item item, stn_dense dense) {
  if (!stn_bring_field(model, item.field)) return false;
  const stn_storage *storage = model->state->fields[item.field].storage;
  const int buffer = item.age == STN_EVERY_LEVEL ? 0 : item.age;
  return move_all(&(cursor){model, storage, buffer, buffer, false, storage->slots, 0, NULL}, dense);
}

static void note_written(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  stn_field *flags = &model->fields[field];
  state->partly_written |= !flags->assigned;
  state->given_at = state->changed_at = stn_tick(model);
  flags->assigned = flags->written = true;
  if (stn_has_level(state->storage, STN_PENDING)) return;
  stn_free_storage(model, state->earlier);
  state->earlier = NULL;
}

bool stn_write_dense(stn_model *model, stn_item item, stn_dense dense) {
  if (!stn_fit_field(model, item.field)) return false;
  stn_storage *storage = model->state->fields[item.field].storage;
  const bool every_level = item.age == STN_EVERY_LEVEL;
  const int first = every_level ? 0 : item.age, last = every_level ? storage->info->depth : item.age;
  for (int age = first; age <= last; age++)
    if (!stn_need_buffer(model, item.field, age)) return false;
  const bool filled =
      fill_buffers(&(cursor){model, storage, first, last, true, storage->slots, 0, NULL}, item.field, dense);
  for (int age = first; age <= last; age++) storage->levels[age] = filled ? STN_GIVEN : STN_PENDING;
  if (filled) note_written(model, item.field);
  return filled;
}

static int give_from_cursor(void *context, void *entries, size_t count) {
  cursor *from = context;
  move(from, entries, (stn_index)count);
  return stn_status(from->model);
}

bool stn_carry_over(stn_model *model, const stn_storage *from, int buffer) {
  const int field = (int)(from->info - model->program->fields);
  if (!stn_need_buffer(model, field, buffer)) return false;
  cursor source = {model, from, buffer, buffer, false, from->slots, 0, NULL};
  cursor target = {model, model->state->fields[field].storage, buffer, buffer, true, from->slots, 0, NULL};
  const bool filled =
      fill_buffers(&target, field, (stn_dense){.handler = give_from_cursor, .context = &source});
  free(source.image);
  return filled;
}

stn_value stn_peek(stn_model *model, int field, int buffer) {
  char entry[sizeof(stn_value)] = {0};
  const stn_storage *storage = model->state->fields[field].storage;
  const stn_backend *backend = model->program->backend;
  if (stn_running(model) && storage->buffers[buffer]) {
    const int32_t *pages = stn_pages_from_origin(storage);
    const stn_index offset = pages ? stn_paged_offset(pages, 0) : storage->geometry.origin;
    backend->finish(model);
    backend->download(model, storage->buffers[buffer], (size_t)offset * storage->entry_size, entry,
                      storage->entry_size);
  }
  return stn_load_value(model->program->layouts[model->program->fields[field].layout].type, entry);
}
