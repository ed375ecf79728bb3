#include "io/field_file.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "io/decode.h"
#include "io/npy_header.h"

stn_type stn_type_of_field(const stn_model *model, int field) {
  return model->program->layouts[model->program->fields[field].layout].type;
}

typedef struct {
  const stn_array_file *file;
  stn_type type;
  size_t done;
} file_reader;

static int give_entries(void *context, void *entries, size_t count) {
  file_reader *reader = context;
  stn_decode(reader->file, reader->done, count, reader->type, entries);
  reader->done += count;
  return STN_OK;
}

int stn_fill_from_file(stn_model *model, stn_item item, const stn_array_file *file) {
  file_reader reader = {.file = file, .type = stn_type_of_field(model, item.field)};
  return stn_write_chunks(model, item, give_entries, &reader);
}

typedef struct {
  FILE *stream;
  size_t width;
} file_writer;

static int take_entries(void *context, void *entries, size_t count) {
  const file_writer *writer = context;
  if (!ferror(writer->stream)) fwrite(entries, writer->width, count, writer->stream);
  return STN_OK;
}

int stn_copy_to_stream(stn_model *model, stn_item item, FILE *stream, bool raw) {
  stn_type type = stn_type_of_field(model, item.field);
  stn_extents shape = stn_extents_of(model, item.field);
  if (!raw) stn_write_npy_header(stream, type, &shape);
  return stn_read_chunks(model, item, take_entries, &(file_writer){stream, stn_type_size(type)});
}

static void list_sizes(FILE *text, stn_model *model, const stn_extents *shape) {
  int listed = 0;
  for (int axis = 0; axis < shape->rank; axis++) {
    const stn_param_info *param = &model->program->params[shape->param[axis]];
    stn_value size;
    if (!param->hidden && stn_param_known(model, shape->param[axis]) &&
        !stn_get_param(model, shape->param[axis], &size))
      fprintf(text, "%s%s = %" PRId64, listed++ ? ", " : " (", param->name, size.i64);
  }
  if (listed) fputc(')', text);
}

int stn_fail_on_shape(stn_model *model, const char *name, int field, const char *finding, ...) {
  char *message = NULL;
  size_t length;
  FILE *text = open_memstream(&message, &length);
  if (text) {
    stn_extents shape = stn_extents_of(model, field);
    fprintf(text, "'%s' has shape %s", name, stn_describe_shape(&shape).text);
    list_sizes(text, model, &shape);
    fputs(", but ", text);
    va_list arguments;
    va_start(arguments, finding);
    vfprintf(text, finding, arguments);
    va_end(arguments);
    fclose(text);
  }
  int code = stn_fail(model, STN_ERROR_VALUE, "%s", message ? message : "out of memory");
  free(message);
  return code;
}
