// The life of a field's storage, from a plan to its release.
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

stn_storage *stn_plan_storage(stn_model *model, int field, const stn_extents *extents) {
  stn_storage *storage = stn_new_array(model, 1, sizeof *storage);
  if (!storage) return NULL;
  const stn_field_info *info = storage->info = &model->program->fields[field];
  const stn_layout_info *layout = storage->layout = &model->program->layouts[info->layout];
  const bool is_history = info->kind == STN_HISTORY;
  storage->entry_size = stn_type_size(layout->type);
  storage->slots = is_history ? extents->size[0] : 1;
  storage->every = is_history && info->every >= 0 ? model->params[info->every].i64 : 1;
  for (int d = 0; d < layout->rank; d++) storage->geometry.size[d] = extents->size[d + is_history];

  char shape[STN_SHAPE_TEXT];
  if (!stn_lay_out(storage, model->program->backend->row_bytes))
    stn_fail_at(model, STN_ERROR_VALUE, info->where, "'%s' is too large: its shape is %s", info->name,
                stn_format_extents(shape, extents));
  else if (stn_cut_region(model, storage))
    return storage;
  stn_free_storage(model, storage);
  return NULL;
}

bool stn_complete_storage(stn_model *model, stn_storage *storage) {
  const stn_field_info *info = storage->info;
  storage->buffers = stn_new_array(model, info->buffers, sizeof *storage->buffers);
  storage->levels = stn_new_array(model, info->depth + 1, sizeof *storage->levels);
  return storage->buffers && storage->levels && stn_build_ghosts(model, storage) &&
         (!info->region_boxes || stn_build_pages(model, storage));
}

bool stn_same_slot_shape(const stn_storage *a, const stn_storage *b) {
  return a->every == b->every && memcmp(a->geometry.size, b->geometry.size, sizeof a->geometry.size) == 0;
}

bool stn_same_plan(const stn_storage *a, const stn_storage *b) {
  return stn_same_slot_shape(a, b) && a->slots == b->slots && a->region_count == b->region_count &&
         (!a->region_count || memcmp(a->region, b->region, a->region_count * sizeof *a->region) == 0);
}

bool stn_has_level(const stn_storage *storage, stn_level_state state) {
  for (int age = 0; age <= storage->info->depth; age++)
    if (storage->levels[age] == state) return true;
  return false;
}

stn_view stn_view_in(const stn_storage *storage, void *buffer) {
  const size_t start = storage->page_table ? 0 : storage->geometry.origin * storage->entry_size;
  return (stn_view){(char *)buffer + start, stn_pages_from_origin(storage), storage->geometry.stride,
                    storage->slot_stride};
}

stn_view stn_view_of(const stn_model *model, int field, int buffer) {
  const stn_storage *storage = model->state->fields[field].storage;
  return stn_view_in(storage, storage->buffers[buffer]);
}

static void release(stn_model *model, void **memory, size_t bytes) {
  if (!*memory) return;
  model->program->backend->finish(model);
  model->program->backend->release(model, *memory, bytes);
  *memory = NULL;
}

void stn_release_buffer(stn_model *model, stn_storage *storage, int buffer) {
  release(model, &storage->buffers[buffer], storage->bytes);
}

void stn_free_storage(stn_model *model, stn_storage *storage) {
  if (!storage) return;
  for (int buffer = 0; storage->buffers && buffer < storage->info->buffers; buffer++)
    stn_release_buffer(model, storage, buffer);
  release(model, &storage->device_pages, stn_page_table_bytes(storage));
  for (int d = 0; d < STN_RANK; d++) {
    free(storage->ghosts[d].ghosts);
    free(storage->images[d].items);
  }
  free(storage->region);
  free(storage->page_table);
  free(storage->buffers);
  free(storage->levels);
  free(storage);
}
