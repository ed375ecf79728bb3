// The calls that a host makes on parameters, fields and kernels.
#include "core/state.h"

// No work is left pending between calls.
static int end_call(stn_model *model) {
  model->program->backend->finish(model);
  return stn_status(model);
}

static stn_type element_of(const stn_model *model, int field) {
  return model->program->layouts[model->program->fields[field].layout].type;
}

int stn_set(stn_model *model, const char *parameter, double value) {
  int param = 0;
  if (stn_find_param(model, parameter, &param)) return stn_status(model);
  return stn_set_param(model, param, STN_F64, (stn_value){.f64 = value});
}

int stn_get(stn_model *model, const char *parameter, double *value) {
  int param = 0;
  stn_value exact = {0};
  if (stn_find_param(model, parameter, &param) || stn_get_param(model, param, &exact))
    return stn_status(model);
  *value = stn_convert_value(STN_F64, model->program->params[param].type, exact).f64;
  return STN_OK;
}

int stn_shape(stn_model *model, const char *name, int *rank, int64_t shape[STN_RANK]) {
  stn_item item;
  stn_extents extents;
  if (stn_find_item(model, name, &item) || !stn_need_extents(model, item.field, &extents))
    return stn_status(model);
  *rank = extents.rank;
  for (int d = 0; d < extents.rank; d++) shape[d] = extents.size[d];
  return STN_OK;
}

int stn_element(stn_model *model, const char *name, stn_type *type) {
  stn_item item;
  if (stn_find_item(model, name, &item) == STN_OK) *type = element_of(model, item.field);
  return stn_status(model);
}

// Finds an item, and checks that the host's array has its size.
static bool find_array(stn_model *model, const char *name, const void *data, size_t bytes, stn_item *item) {
  if (stn_find_item(model, name, item) || !stn_fit_field(model, item->field)) return false;
  const stn_storage *storage = model->state->fields[item->field].storage;
  const size_t needed = (size_t)(storage->slots * storage->slot_entries) * storage->entry_size;
  if (bytes != needed) {
    char shape[STN_SHAPE_TEXT];
    const stn_extents extents = stn_extents_of(model, item->field);
    stn_fail(model, STN_ERROR_VALUE, "'%s' has shape %s and type %s, which is %zu bytes, not %zu", name,
             stn_format_extents(shape, &extents), stn_type_name(element_of(model, item->field)), needed,
             bytes);
  } else if (bytes && !data) {
    stn_fail(model, STN_ERROR_VALUE, "the data of '%s' is a null pointer", name);
  }
  return stn_running(model);
}

int stn_write(stn_model *model, const char *name, const void *data, size_t bytes) {
  stn_item item;
  if (find_array(model, name, data, bytes, &item))
    stn_write_dense(model, item, (stn_dense){.data = (void *)data});
  return end_call(model);
}

int stn_read(stn_model *model, const char *name, void *data, size_t bytes) {
  stn_item item;
  if (find_array(model, name, data, bytes, &item)) stn_read_dense(model, item, (stn_dense){.data = data});
  return end_call(model);
}

int stn_write_chunks(stn_model *model, stn_item item, stn_chunk_handler give, void *context) {
  if (stn_begin_call(model)) stn_write_dense(model, item, (stn_dense){.handler = give, .context = context});
  return end_call(model);
}

int stn_read_chunks(stn_model *model, stn_item item, stn_chunk_handler take, void *context) {
  if (stn_begin_call(model)) stn_read_dense(model, item, (stn_dense){.handler = take, .context = context});
  return end_call(model);
}

int stn_reset(stn_model *model, const char *name) {
  stn_item item;
  if (stn_find_item(model, name, &item)) return stn_status(model);
  if (item.age != STN_EVERY_LEVEL)
    return stn_fail(model, STN_ERROR_NAME, "'%s' is one level; only all of '%s' can be reset", name,
                    model->program->fields[item.field].name);
  stn_reset_field(model, item.field);
  return end_call(model);
}

int stn_prepare(stn_model *model) {
  if (stn_begin_call(model)) stn_bring_all_fields(model);
  return end_call(model);
}

int stn_run(stn_model *model, const char *kernel) {
  if (model->state->waiting != STN_OK) return model->state->waiting;
  int id = 0;
  if (stn_find_kernel(model, kernel, &id) || stn_prepare(model)) return stn_status(model);
  model->program->kernels[id].run(model);
  return end_call(model);
}
