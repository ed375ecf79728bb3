// Every file is checked against the manifest before the model changes, so a refused state costs nothing.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/field_file.h"
#include "io/manifest.h"
#include "io/state.h"
#include "io/state_folder.h"

typedef struct {
  stn_model *model;
  const char *folder;
  stn_manifest manifest;
} loading;

typedef int (*level_visitor)(const loading *load, stn_item item, const stn_array_file *file,
                             const char *path);

static int check_level(const loading *load, stn_item item, const stn_array_file *file, const char *path) {
  stn_type type = stn_type_of_field(load->model, item.field);
  const char *shape = load->manifest.fields[item.field].shape.text;
  if (stn_holds_type(file, type) && !strcmp(stn_describe_shape(&file->shape).text, shape)) return STN_OK;
  return stn_fail(load->model, STN_ERROR_FILE,
                  "cannot load from %s: %s has shape %s and type %c%zu, not %s and %s", load->folder, path,
                  stn_describe_shape(&file->shape).text, file->encoding.kind, 8 * file->encoding.width, shape,
                  stn_type_name(type));
}

static int restore_level(const loading *load, stn_item item, const stn_array_file *file, const char *path) {
  stn_extents shape = stn_extents_of(load->model, item.field);
  if (stn_same_shape(&shape, &file->shape)) return stn_fill_from_file(load->model, item, file);
  return stn_fail_on_shape(load->model, load->model->program->fields[item.field].name, item.field,
                           "the saved %s has shape %s", path, stn_describe_shape(&file->shape).text);
}

static int visit_level(const loading *load, int field, int age, level_visitor visit) {
  char *path =
      stn_level_path(load->folder, load->manifest.generation, load->model->program->fields[field].name, age);
  if (!path) return stn_fail(load->model, STN_ERROR_MEMORY, "out of memory");
  stn_array_file file;
  const char *problem = stn_open_array(&file, path);
  int code = problem ? stn_fail(load->model, STN_ERROR_FILE, "cannot load from %s: %s: %s", load->folder,
                                path, problem)
                     : visit(load, stn_level_item(field, age), &file, path);
  stn_close_array(&file);
  free(path);
  return code;
}

static int visit_levels(const loading *load, level_visitor visit) {
  int code = STN_OK;
  for (int field = 0; field < load->model->program->field_count; field++)
    for (int age = 0; !code && age < load->manifest.fields[field].levels; age++)
      code = visit_level(load, field, age, visit);
  return code;
}

static int restore_params(const loading *load, bool *from_file) {
  const stn_program *program = load->model->program;
  int code = STN_OK;
  for (int i = 0; !code && i < program->param_count; i++) {
    const stn_saved_param *saved = &load->manifest.params[i];
    if (program->params[i].hidden) continue;
    if (from_file) from_file[i] = saved->source == STN_BY_FILE;
    if (saved->source == STN_BY_DEFAULT)
      stn_unset_param(load->model, i);
    else
      code = stn_set_param(load->model, i, program->params[i].type, saved->value);
  }
  return code;
}

static int restore(loading *load, bool *from_file) {
  int code = stn_read_manifest(load->model, load->folder, &load->manifest);
  if (!code) code = visit_levels(load, check_level);
  if (!code) code = restore_params(load, from_file);
  if (!code) code = visit_levels(load, restore_level);
  for (int i = 0; !code && i < load->model->program->field_count; i++) {
    const stn_saved_field *saved = &load->manifest.fields[i];
    if (saved->levels) stn_restore_flags(load->model, i, saved->assigned, saved->written);
  }
  return code;
}

int stn_load_state(stn_model *model, const char *folder, bool *from_file) {
  DIR *listing = stn_lock_state(folder, false);
  if (!listing) return stn_fail(model, STN_ERROR_FILE, "cannot load from %s: %s", folder, strerror(errno));
  loading load = {.model = model, .folder = folder};
  int code = stn_start_manifest(&load.manifest, model->program)
                 ? restore(&load, from_file)
                 : stn_fail(model, STN_ERROR_MEMORY, "out of memory");
  stn_free_manifest(&load.manifest);
  closedir(listing);
  return code;
}

int stn_load(stn_model *model, const char *folder) { return stn_load_state(model, folder, NULL); }
