#include "io/npy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "io/npy_header.h"

bool stn_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && !strcasecmp(dot, extension);
}

bool stn_is_raw_name(const char *path) {
  return stn_has_extension(path, ".bin") || stn_has_extension(path, ".raw");
}

static bool map_contents(stn_array_file *file, FILE *stream, size_t length) {
  void *contents = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
  if (contents == MAP_FAILED) return false;
  file->contents = contents;
  file->length = length;
  file->mapped = true;
  return true;
}

static bool copy_contents(stn_array_file *file, FILE *stream) {
  for (size_t capacity = 1 << 16;; capacity *= 2) {
    char *grown = realloc(file->contents, capacity);
    if (!grown) return false;
    file->contents = grown;
    file->length += fread(grown + file->length, 1, capacity - file->length, stream);
    if (file->length < capacity) return !ferror(stream);
  }
}

const char *stn_open_array(stn_array_file *file, const char *path) {
  *file = (stn_array_file){.raw = stn_is_raw_name(path)};
  FILE *stream = fopen(path, "rbe");
  if (!stream) return strerror(errno);
  struct stat status;
  bool can_map = !fstat(fileno(stream), &status) && S_ISREG(status.st_mode) && status.st_size > 0;
  bool loaded = can_map ? map_contents(file, stream, (size_t)status.st_size) : copy_contents(file, stream);
  const char *problem = loaded ? NULL : strerror(errno);
  fclose(stream);
  file->entries = file->contents;
  file->bytes = file->length;
  return problem || file->raw ? problem : stn_parse_npy_header(file);
}

void stn_assume_raw_layout(stn_array_file *file, stn_type type, const stn_extents *shape) {
  file->encoding = stn_native_encoding(type);
  file->shape = *shape;
}

bool stn_holds_type(const stn_array_file *file, stn_type type) {
  stn_encoding native = stn_native_encoding(type);
  return file->encoding.kind == native.kind && file->encoding.width == native.width;
}

void stn_close_array(stn_array_file *file) {
  if (file->mapped)
    munmap(file->contents, file->length);
  else
    free(file->contents);
  *file = (stn_array_file){0};
}
