// The new arrays reach the disk first, then a rename of the manifest makes them the state, and only then
// do the old ones go.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/atomic.h"
#include "io/field_file.h"
#include "io/folders.h"
#include "io/manifest.h"
#include "io/state.h"
#include "io/state_folder.h"

int stn_cannot_save(stn_model *model, const char *folder) {
  return stn_fail(model, STN_ERROR_FILE, "cannot save to %s: %s", folder, strerror(errno));
}

static int describe_params(stn_model *model, stn_manifest *manifest, const bool *from_file) {
  int code = STN_OK;
  for (int i = 0; !code && i < model->program->param_count; i++) {
    if (model->program->params[i].hidden) continue;
    if (stn_param_given(model, i))
      manifest->params[i].source = from_file && from_file[i] ? STN_BY_FILE : STN_BY_HOST;
    code = stn_get_param(model, i, &manifest->params[i].value);
  }
  return code;
}

static void describe_fields(stn_model *model, stn_manifest *manifest) {
  for (int i = 0; i < model->program->field_count; i++) {
    if (model->program->fields[i].origin != STN_DECLARED) continue;
    stn_extents shape = stn_extents_of(model, i);
    manifest->fields[i] = (stn_saved_field){model->fields[i].assigned, model->fields[i].written,
                                            model->program->fields[i].depth + 1, stn_describe_shape(&shape)};
  }
}

static int write_level(stn_model *model, const char *folder, int64_t generation, int field, int age) {
  char *path = stn_level_path(folder, generation, model->program->fields[field].name, age);
  FILE *stream = path ? fopen(path, "wbxe") : NULL;
  free(path);
  if (!stream) return stn_cannot_save(model, folder);
  int code = stn_copy_to_stream(model, stn_level_item(field, age), stream, false);
  if (!code && (fflush(stream) || ferror(stream) || fsync(fileno(stream))))
    code = stn_cannot_save(model, folder);
  return fclose(stream) && !code ? stn_cannot_save(model, folder) : code;
}

static bool commit_manifest(const stn_program *program, const char *folder, const stn_manifest *manifest) {
  char *path = stn_join_path(folder, STN_MANIFEST_NAME);
  stn_atomic_file file;
  bool opened = path && stn_atomic_open(&file, path);
  free(path);
  if (!opened) return false;
  stn_write_manifest(file.stream, program, manifest);
  if (stn_atomic_close(&file, true)) return stn_atomic_commit(&file);
  stn_atomic_discard(&file);
  return false;
}

static int write_generation(stn_model *model, const char *folder, const stn_manifest *manifest) {
  int code = STN_OK;
  for (int field = 0; field < model->program->field_count; field++)
    for (int age = 0; !code && age < manifest->fields[field].levels; age++)
      code = write_level(model, folder, manifest->generation, field, age);
  if (code) return code;
  return stn_sync_folder(folder) && commit_manifest(model->program, folder, manifest)
             ? STN_OK
             : stn_cannot_save(model, folder);
}

static int replace_state(stn_model *model, const char *folder, stn_manifest *manifest) {
  DIR *listing = stn_make_folders(folder, 0777) ? stn_lock_state(folder, true) : NULL;
  if (!listing) return stn_cannot_save(model, folder);
  int64_t generation = manifest->generation = stn_last_generation(listing) + 1;
  int code = write_generation(model, folder, manifest);
  if (code)
    stn_remove_generations(listing, generation, generation);
  else if (stn_sync_folder(folder))
    stn_remove_generations(listing, 1, generation - 1);
  else
    code = stn_cannot_save(model, folder);
  closedir(listing);
  return code;
}

int stn_save_state(stn_model *model, const char *folder, const bool *from_file) {
  stn_manifest manifest;
  int code = stn_start_manifest(&manifest, model->program)
                 ? stn_prepare(model)
                 : stn_fail(model, STN_ERROR_MEMORY, "out of memory");
  if (!code) code = describe_params(model, &manifest, from_file);
  if (!code) {
    describe_fields(model, &manifest);
    code = replace_state(model, folder, &manifest);
  }
  stn_free_manifest(&manifest);
  return code;
}

int stn_save(stn_model *model, const char *folder) { return stn_save_state(model, folder, NULL); }
