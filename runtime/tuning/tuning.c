#include "tuning/tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/atomic.h"
#include "io/folders.h"
#include "tuning/cache_folder.h"
#include "tuning/hash.h"

enum { FORMAT_VERSION = 1, MOST_FILE_BYTES = 1024, MOST_TILE_SIZE = 1 << 30 };

int stn_tile_length(const stn_program *program) {
  int length = 1;
  for (int axis = 0; axis < program->axis_count && length <= STN_RANK; axis++)
    length += program->axes[axis].kind == STN_SPACE;
  return length;
}

static void write_processor(FILE *key) {
  char line[256], name[128] = "unknown";
  FILE *processors = fopen("/proc/cpuinfo", "re");
  if (processors) {
    while (fgets(line, sizeof line, processors))
      if (sscanf(line, "model name : %127[^\n]", name) == 1 ||
          sscanf(line, "CPU part : %127[^\n]", name) == 1)
        break;
    fclose(processors);
  }
  fprintf(key, "processor %s\n", name);
}

// A size's class is the power of two at or below it.
static void write_size_classes(FILE *key, const stn_model *model) {
  const stn_program *program = model->program;
  fputs("sizes", key);
  for (const stn_axis_info *axis = program->axes; axis < program->axes + program->axis_count; axis++)
    if (axis->kind == STN_SPACE)
      fprintf(key, " 2^%d", 63 - __builtin_clzll(model->params[axis->size].u64 | 1));
  fputc('\n', key);
}

static uint64_t hash_of(const char *text) { return stn_hash(text, strlen(text)); }

// What a file holds before the sizes, which is all that they depend on. The caller frees it.
static char *key_of(const stn_model *model) {
  const stn_program *program = model->program;
  char *text = NULL;
  size_t length;
  FILE *key = open_memstream(&text, &length);
  if (!key) return NULL;
  fprintf(key, "stencilc tuning %d\nmodel %s %016" PRIx64 "\n", FORMAT_VERSION, program->digest,
          hash_of(program->definitions ? program->definitions : ""));
  const char *device = program->backend->describe ? program->backend->describe(model) : NULL;
  if (device)
    fprintf(key, "device %s\n", device);
  else
    write_processor(key);
  fprintf(key, "threads %d\n", program->most_threads ? program->most_threads() : 1);
  write_size_classes(key, model);
  fputs("tile", key);
  if (!fclose(key)) return text;
  free(text);
  return NULL;
}

// Each key has its own file, so that searches that run at once cannot lose each other's results.
static char *path_of(const char *folder, const char *key) {
  if (!folder || !key) return NULL;
  char name[64];
  snprintf(name, sizeof name, "tuning-%016" PRIx64 ".txt", hash_of(key));
  return stn_join_path(folder, name);
}

static bool parse_sizes(const char *text, int count, stn_index tile[1 + STN_RANK]) {
  stn_index sizes[1 + STN_RANK] = {0};
  for (int i = 0; i < count; i++) {
    char *end;
    sizes[i] = strtoll(text, &end, 10);
    if (end == text || sizes[i] < 0 || sizes[i] > MOST_TILE_SIZE) return false;
    text = end;
  }
  if (strcmp(text, "\n") != 0) return false;
  memcpy(tile, sizes, sizeof sizes);
  return true;
}

bool stn_tuning_find(const stn_model *model, stn_index tile[1 + STN_RANK]) {
  char *folder = stn_cache_location(), *key = key_of(model), *path = path_of(folder, key);
  char text[MOST_FILE_BYTES];
  FILE *file = path ? fopen(path, "re") : NULL;
  bool found = false;
  if (file) {
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    found = !strncmp(text, key, strlen(key)) &&
            parse_sizes(text + strlen(key), stn_tile_length(model->program), tile);
  }
  free(path);
  free(key);
  free(folder);
  return found;
}

char *stn_tuning_store(const stn_model *model, const stn_index tile[1 + STN_RANK]) {
  char *folder = stn_cache_folder(), *key = key_of(model), *path = path_of(folder, key);
  stn_atomic_file file;
  bool stored = path && stn_atomic_open(&file, path);
  if (stored) {
    fputs(key, file.stream);
    for (int i = 0; i < stn_tile_length(model->program); i++) fprintf(file.stream, " %" PRId64, tile[i]);
    fputc('\n', file.stream);
    stored = stn_atomic_commit(&file);
  }
  free(key);
  free(folder);
  if (stored) return path;
  free(path);
  return NULL;
}
