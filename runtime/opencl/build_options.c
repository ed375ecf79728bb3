#include "opencl/build_options.h"

#include <inttypes.h>
#include <stdlib.h>

static bool fits_31_bits(const stn_model *model) {
  const stn_program *program = model->program;
  for (int axis = 0; axis < program->axis_count; axis++)
    if (model->params[program->axes[axis].size].i64 > INT32_MAX) return false;
  for (const stn_field *field = model->fields; field < model->fields + program->field_count; field++)
    if (field->geometry.length > INT32_MAX || field->slots * field->slot_stride > INT32_MAX) return false;
  return true;
}

const stn_geometry *stn_cl_geometry(const stn_model *model, int layout) {
  for (int field = 0; field < model->program->field_count; field++)
    if (model->program->fields[field].layout == layout) return &model->fields[field].geometry;
  return NULL;
}

static void define_layout(FILE *out, const stn_model *model, int layout) {
  const int rank = model->program->layouts[layout].rank;
  const stn_geometry *geometry = stn_cl_geometry(model, layout);
  if (rank == 0 || !geometry) return;
  fprintf(out, " -DSTN_ORIGIN_%d=%" PRId64, layout, geometry->origin);
  for (int d = 0; d < rank; d++) fprintf(out, " -DSTN_STRIDE_%d_%d=%" PRId64, layout, d, geometry->stride[d]);
}

char *stn_cl_build_options(const stn_model *model, const stn_cl_device *device,
                           void (*add)(FILE *out, const void *context), const void *context) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out) return NULL;
  fprintf(out, "-DSTN_INDEX=%s -DSTN_PAGE=%d", fits_31_bits(model) ? "int" : "long", STN_PAGE);
  for (int layout = 0; layout < model->program->layout_count; layout++) define_layout(out, model, layout);
  if (model->program->flush_denormals) fputs(" -cl-denorms-are-zero", out);
  if (device->rounds_division) fputs(" -cl-fp32-correctly-rounded-divide-sqrt", out);
  if (add) add(out, context);
  const bool written = !ferror(out);
  if (!fclose(out) && written) return text;
  free(text);
  return NULL;
}
