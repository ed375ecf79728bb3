// Keeps each field's storage in step with the parameters, and allocates buffers when they are needed.
#include <inttypes.h>

#include "core/state.h"

static void add_extent(stn_model *model, stn_extents *extents, int axis) {
  const int param = model->program->axes[axis].size;
  extents->param[extents->rank] = param;
  extents->size[extents->rank++] = stn_param_known(model, param) ? model->params[param].i64 : STN_UNKNOWN;
}

stn_extents stn_extents_of(stn_model *model, int field) {
  const stn_field_info *info = &model->program->fields[field];
  const stn_layout_info *layout = &model->program->layouts[info->layout];
  stn_extents extents = {0};
  if (info->kind == STN_HISTORY) {
    add_extent(model, &extents, model->program->time);
    const stn_index steps = extents.size[0];
    if (info->every >= 0 && steps > 0)
      extents.size[0] = stn_param_known(model, info->every) ? (steps - 1) / model->params[info->every].i64 + 1
                                                            : STN_UNKNOWN;
  }
  for (int d = 0; d < layout->rank; d++) add_extent(model, &extents, layout->axes[d]);
  return extents;
}

bool stn_need_extents(stn_model *model, int field, stn_extents *extents) {
  const stn_field_info *info = &model->program->fields[field];
  *extents = stn_extents_of(model, field);
  for (int d = 0; d < extents->rank; d++)
    if (!stn_need_param(model, extents->param[d])) return false;
  return info->kind != STN_HISTORY || info->every < 0 || stn_need_param(model, info->every);
}

const char *stn_format_extents(char text[STN_SHAPE_TEXT], const stn_extents *extents) {
  text[0] = '\0';
  stn_append(text, STN_SHAPE_TEXT, "(");
  for (int d = 0; d < extents->rank; d++)
    stn_append(text, STN_SHAPE_TEXT, "%s%" PRId64, d ? ", " : "", extents->size[d]);
  stn_append(text, STN_SHAPE_TEXT, "%s)", extents->rank == 1 ? "," : "");
  return text;
}

static void fill_constants(stn_model *model, int field, int buffer) {
  const stn_storage *storage = model->state->fields[field].storage;
  if (storage->has_constants && storage->slots > 0)
    model->program->backend->refresh(model, field, buffer, 0, storage->slots - 1, true);
}

static void follow_constants(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  if (!stn_update_constants(model, state->storage)) return;
  model->program->backend->finish(model);
  state->stored_at = state->given_at = state->changed_at = stn_tick(model);
  for (int buffer = 0; buffer < state->storage->info->buffers; buffer++)
    if (state->storage->buffers[buffer]) fill_constants(model, field, buffer);
}

// Assigned data is set aside, not dropped: it may still fit, or the host may put the size back.
static void install(stn_model *model, int field, stn_storage *storage) {
  stn_field_state *state = &model->state->fields[field];
  stn_field *shared = &model->fields[field];
  stn_storage *old = state->storage;
  model->program->backend->finish(model);
  if (old && old->info->origin == STN_DECLARED && shared->assigned &&
      (stn_has_level(old, STN_GIVEN) || stn_has_level(old, STN_COMPUTED))) {
    stn_free_storage(model, state->earlier);
    state->earlier = old;
  } else {
    stn_free_storage(model, old);
  }
  state->storage = storage;
  state->stored_at = state->changed_at = stn_tick(model);
  shared->geometry = storage->geometry;
  shared->slots = storage->slots;
  shared->slot_stride = storage->slot_stride;
  shared->buffers = storage->buffers;
  shared->pages = model->program->backend->on_host ? storage->page_table : NULL;
}

bool stn_fit_field(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  stn_settle_params(model);
  if (state->fitted_at == model->state->params_at) return true;
  stn_extents extents;
  if (!stn_need_extents(model, field, &extents)) return false;
  stn_storage *plan = stn_plan_storage(model, field, &extents);
  if (!plan) return false;
  if (state->storage && stn_same_plan(state->storage, plan)) {
    follow_constants(model, field);
  } else if (stn_complete_storage(model, plan)) {
    install(model, field, plan);
    plan = NULL;
  }
  stn_free_storage(model, plan);
  if (stn_running(model)) state->fitted_at = model->state->params_at;
  return stn_running(model);
}

bool stn_fit_all_fields(stn_model *model) {
  if (!stn_need_all_params(model)) return false;
  if (model->state->fitted_at == model->state->params_at) return true;
  for (int field = 0; field < model->program->field_count; field++)
    if (!stn_fit_field(model, field)) return false;
  model->state->fitted_at = model->state->params_at;
  return true;
}

// A backend that runs out of memory does not know what the memory was for.
static void *allocate_for(stn_model *model, int field, size_t bytes) {
  stn_state *state = model->state;
  const bool was_waiting = state->waiting != STN_OK;
  void *memory = model->program->backend->allocate(model, bytes);
  state->has_allocated |= memory != NULL;
  if (!was_waiting && state->waiting == STN_ERROR_MEMORY) {
    char shape[STN_SHAPE_TEXT];
    const stn_extents extents = stn_extents_of(model, field);
    stn_append(state->message, sizeof state->message, ", for '%s' of shape %s",
               model->program->fields[field].name, stn_format_extents(shape, &extents));
  }
  return memory;
}

static bool need_device_pages(stn_model *model, int field, stn_storage *storage) {
  const stn_backend *backend = model->program->backend;
  if (!storage->page_table || model->fields[field].pages) return true;
  const size_t bytes = stn_page_table_bytes(storage);
  if (!storage->device_pages) storage->device_pages = allocate_for(model, field, bytes);
  if (!storage->device_pages) return false;
  backend->finish(model);
  if (!backend->upload(model, storage->device_pages, 0, storage->page_table, bytes)) return false;
  model->fields[field].pages = storage->device_pages;
  return true;
}

bool stn_need_buffer(stn_model *model, int field, int buffer) {
  stn_storage *storage = model->state->fields[field].storage;
  if (storage->buffers[buffer]) return true;
  if (!need_device_pages(model, field, storage)) return false;
  storage->buffers[buffer] = allocate_for(model, field, storage->bytes);
  if (!storage->buffers[buffer]) return false;
  fill_constants(model, field, buffer);
  if (!stn_running(model)) stn_release_buffer(model, storage, buffer);
  return stn_running(model);
}
