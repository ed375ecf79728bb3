#include "io/inputs.h"

#include <stdlib.h>

#include "io/field_file.h"

typedef struct {
  const stn_transfer *transfer;
  stn_array_file file;
} input;

typedef struct {
  stn_model *model;
  int count;
  input *inputs;
  bool *from_file;
  bool progress; // a size has been taken
} reading;

static int open_input(stn_model *model, input *in) {
  const char *problem = stn_open_array(&in->file, in->transfer->path);
  if (!problem) return STN_OK;
  return stn_fail(model, STN_ERROR_FILE, "cannot read '%s' from %s: %s", in->transfer->name,
                  in->transfer->path, problem);
}

static int fail_on_file(stn_model *model, const input *in) {
  const stn_transfer *transfer = in->transfer;
  if (!in->file.raw)
    return stn_fail_on_shape(model, transfer->name, transfer->item.field, "its file %s has shape %s",
                             transfer->path, stn_describe_shape(&in->file.shape).text);
  stn_type type = stn_type_of_field(model, transfer->item.field);
  stn_extents shape = stn_extents_of(model, transfer->item.field);
  size_t needed;
  if (stn_count_unknown(&shape) || !stn_count_bytes(&shape, stn_type_size(type), &needed))
    return stn_fail_on_shape(
        model, transfer->name, transfer->item.field,
        "its file %s has %zu bytes of %s, which do not settle it; give the sizes with --set", transfer->path,
        in->file.bytes, stn_type_name(type));
  return stn_fail_on_shape(model, transfer->name, transfer->item.field, "its file %s has %zu bytes, not %zu",
                           transfer->path, in->file.bytes, needed);
}

// ---- Sizes

static void forget_point_counts(const reading *r) {
  const stn_program *program = r->model->program;
  for (int list = 0; list < program->points_count; list++) {
    const stn_points_info *points = &program->points[list];
    int count = program->axes[points->axis].size;
    for (int i = 0; i < r->count; i++)
      if (r->from_file[count] && r->inputs[i].transfer->item.field == points->field)
        stn_unset_param(r->model, count);
  }
}

// A raw file shows a size if only that one is unknown.
static bool infer_raw_shape(stn_extents *shape, size_t width, size_t bytes) {
  size_t unit;
  if (stn_count_unknown(shape) != 1 || !stn_count_bytes(shape, width, &unit) || !unit || bytes % unit)
    return false;
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->size[axis] == STN_UNKNOWN) shape->size[axis] = (stn_index)(bytes / unit);
  return true;
}

static bool keeps_every_step(stn_model *model, const stn_field_info *history) {
  stn_value every;
  return history->every < 0 || (stn_param_known(model, history->every) &&
                                !stn_get_param(model, history->every, &every) && every.i64 == 1);
}

static int take_size(reading *r, const stn_field_info *field, int axis, int param, stn_index size) {
  if (r->model->program->params[param].has_default || stn_param_given(r->model, param)) return STN_OK;
  int code = stn_set_param(r->model, param, STN_I64, (stn_value){.i64 = size});
  if (code) return code;
  // `every` may itself depend on the number of steps, so it is looked at afterwards.
  if (field->kind == STN_HISTORY && axis == 0 && !keeps_every_step(r->model, field))
    stn_unset_param(r->model, param);
  else
    r->from_file[param] = r->progress = true;
  return STN_OK;
}

static int take_sizes(reading *r, const input *in) {
  int field = in->transfer->item.field;
  stn_extents wanted = stn_extents_of(r->model, field), found = in->file.raw ? wanted : in->file.shape;
  if (found.rank != wanted.rank) return fail_on_file(r->model, in);
  if (in->file.raw &&
      !infer_raw_shape(&found, stn_type_size(stn_type_of_field(r->model, field)), in->file.bytes))
    return STN_OK;
  int code = STN_OK;
  for (int axis = 0; !code && axis < wanted.rank; axis++)
    code = take_size(r, &r->model->program->fields[field], axis, wanted.param[axis], found.size[axis]);
  return code;
}

// One size can settle others through defaults, so this repeats. Files with headers speak first.
static int settle_sizes(reading *r) {
  int code = STN_OK;
  do {
    r->progress = false;
    for (int raw = 0; raw <= 1; raw++)
      for (int i = 0; !code && i < r->count; i++)
        if (r->inputs[i].file.raw == raw) code = take_sizes(r, &r->inputs[i]);
  } while (!code && r->progress);
  return code;
}

// Raises the model's own error for a size that is not valid, or that no file of this kind could give.
static int explain_unknown_sizes(stn_model *model, const input *in, const stn_extents *shape) {
  int code = STN_OK;
  for (int axis = 0; !code && axis < shape->rank; axis++) {
    stn_value size;
    if (!in->file.raw || model->program->params[shape->param[axis]].has_default)
      code = stn_get_param(model, shape->param[axis], &size);
  }
  int every = model->program->fields[in->transfer->item.field].every;
  if (!code && model->program->fields[in->transfer->item.field].kind == STN_HISTORY && every >= 0)
    code = stn_get_param(model, every, &(stn_value){0});
  return code ? code : fail_on_file(model, in);
}

static int check_shape(stn_model *model, input *in) {
  stn_extents shape = stn_extents_of(model, in->transfer->item.field);
  if (stn_count_unknown(&shape)) return explain_unknown_sizes(model, in, &shape);
  if (!in->file.raw) return stn_same_shape(&shape, &in->file.shape) ? STN_OK : fail_on_file(model, in);
  stn_type type = stn_type_of_field(model, in->transfer->item.field);
  size_t needed;
  if (!stn_count_bytes(&shape, stn_type_size(type), &needed) || needed != in->file.bytes)
    return fail_on_file(model, in);
  stn_assume_raw_layout(&in->file, type, &shape);
  return STN_OK;
}

// ---- Contents

// Initial values see the inputs of earlier fields, one level overrides every level, and of two files for
// the same thing the later one wins.
static int compare_inputs(const void *a, const void *b) {
  const stn_transfer *first = ((const input *)a)->transfer, *second = ((const input *)b)->transfer;
  if (first->item.field != second->item.field) return first->item.field - second->item.field;
  return first->item.age != second->item.age ? first->item.age - second->item.age : (int)(first - second);
}

static int read_all(reading *r) {
  int code = STN_OK;
  for (int i = 0; !code && i < r->count; i++) code = open_input(r->model, &r->inputs[i]);
  if (code) return code;
  forget_point_counts(r);
  code = settle_sizes(r);
  for (int i = 0; !code && i < r->count; i++) code = check_shape(r->model, &r->inputs[i]);
  qsort(r->inputs, (size_t)r->count, sizeof *r->inputs, compare_inputs);
  for (int i = 0; !code && i < r->count; i++) {
    code = stn_fill_from_file(r->model, r->inputs[i].transfer->item, &r->inputs[i].file);
    stn_close_array(&r->inputs[i].file);
  }
  return code;
}

int stn_read_inputs(stn_model *model, const stn_command *command, bool *from_file) {
  input *inputs = calloc((size_t)command->input_count + 1, sizeof *inputs);
  if (!inputs) return stn_fail(model, STN_ERROR_MEMORY, "out of memory");
  for (int i = 0; i < command->input_count; i++) inputs[i].transfer = &command->inputs[i];
  int code = read_all(&(reading){model, command->input_count, inputs, from_file, false});
  for (int i = 0; i < command->input_count; i++) stn_close_array(&inputs[i].file);
  free(inputs);
  return code;
}
