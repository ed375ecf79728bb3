// Makes and destroys a model, and holds its settings.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

// Stands in for tables that this runtime cannot read.
static const stn_program empty_program = {.version = STN_PROGRAM_VERSION,
                                          .name = "model",
                                          .digest = "",
                                          .definitions = "",
                                          .time = -1,
                                          .backend = &stn_host_backend};

static void free_model(stn_model *model) {
  free(model->state->params);
  free(model->state->fields);
  free(model->state->tables_at);
  free(model->state->sites);
  free(model->state->launched.boxes);
  free(model->state);
  free(model->params);
  free(model->fields);
  free(model->device);
  free(model);
}

static bool allocate_tables(stn_model *model) {
  const stn_program *program = model->program;
  stn_state *state = model->state;
  model->params = stn_new_array(model, program->param_count, sizeof *model->params);
  model->fields = stn_new_array(model, program->field_count, sizeof *model->fields);
  state->params = stn_new_array(model, program->param_count, sizeof *state->params);
  state->fields = stn_new_array(model, program->field_count, sizeof *state->fields);
  state->tables_at = stn_new_array(model, program->points_count, sizeof *state->tables_at);
  state->sites = stn_new_array(model, program->nest_count, sizeof *state->sites);
  return stn_running(model);
}

stn_model *stn_create(const stn_program *program) {
  stn_model *model = calloc(1, sizeof *model);
  stn_state *state = calloc(1, sizeof *state);
  if (!model || !state) {
    free(model);
    free(state);
    return NULL;
  }
  state->other_version = program->version != STN_PROGRAM_VERSION;
  model->program = state->other_version ? &empty_program : program;
  model->state = state;
  state->params_at = stn_tick(model);
  state->unsettled = true;
  state->last_step = INT64_MAX;
  if (allocate_tables(model)) return model;
  free_model(model);
  return NULL;
}

void stn_destroy(stn_model *model) {
  if (!model) return;
  const stn_program *program = model->program;
  for (int field = 0; field < program->field_count; field++) {
    stn_free_storage(model, model->state->fields[field].storage);
    stn_free_storage(model, model->state->fields[field].earlier);
  }
  program->backend->destroy(model);
  for (int nest = 0; nest < program->nest_count; nest++) free(model->state->sites[nest].sites);
  free_model(model);
}

int stn_select_device(stn_model *model, const char *device) {
  if (!stn_begin_call(model)) return stn_status(model);
  if (!device) return stn_fail(model, STN_ERROR_VALUE, "the device is a null pointer");
  if (model->state->has_allocated && !model->program->backend->on_host)
    return stn_fail(model, STN_ERROR_DEVICE,
                    "device '%s' cannot be chosen: the model already has data on a device", device);
  const size_t size = strlen(device) + 1;
  char *copy = stn_new_array(model, size, 1);
  if (!copy) return stn_status(model);
  free(model->device);
  model->device = memcpy(copy, device, size);
  return STN_OK;
}

int stn_tile(stn_model *model, int count, const int64_t *sizes) {
  if (!stn_begin_call(model)) return stn_status(model);
  const int most = 1 + STN_RANK;
  if (count < 0 || count > most)
    return stn_fail(model, STN_ERROR_VALUE, "a tile has 0 to %d sizes, not %d", most, count);
  if (count && !sizes) return stn_fail(model, STN_ERROR_VALUE, "the tile's sizes are a null pointer");
  for (int i = 0; i < count; i++)
    if (sizes[i] < 0)
      return stn_fail(model, STN_ERROR_VALUE, "a tile's size is %" PRId64 "; it must be at least 0",
                      sizes[i]);
  for (int i = 0; i < most; i++) model->tile[i] = i < count ? sizes[i] : 0;
  return STN_OK;
}
