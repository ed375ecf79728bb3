// A file is a header and a binary. Drivers may crash on a damaged binary, so the header has its checksum.
#include "opencl/binary_cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/atomic.h"
#include "io/folders.h"
#include "tuning/cache_folder.h"
#include "tuning/hash.h"

typedef struct {
  uint64_t key_bytes, key_hash, binary_bytes, binary_hash;
} file_header;

static file_header header_of(const char *key, const unsigned char *binary, size_t bytes) {
  return (file_header){strlen(key), stn_hash(key, strlen(key)), bytes, stn_hash(binary, bytes)};
}

// Frees `folder`, which may be NULL.
static char *path_in(char *folder, const char *key) {
  char name[64];
  snprintf(name, sizeof name, "opencl-%016" PRIx64 ".bin", stn_hash(key, strlen(key)));
  char *path = folder ? stn_join_path(folder, name) : NULL;
  free(folder);
  return path;
}

static unsigned char *read_binary(FILE *file, const char *key, size_t *bytes) {
  struct stat status;
  file_header found;
  if (fstat(fileno(file), &status) || status.st_size <= (off_t)sizeof found) return NULL;
  *bytes = (size_t)status.st_size - sizeof found;
  if (fread(&found, sizeof found, 1, file) != 1 || found.binary_bytes != *bytes) return NULL;
  unsigned char *binary = malloc(*bytes);
  if (binary && fread(binary, *bytes, 1, file) == 1) {
    const file_header expected = header_of(key, binary, *bytes);
    if (!memcmp(&found, &expected, sizeof found)) return binary;
  }
  free(binary);
  return NULL;
}

unsigned char *stn_cl_load_binary(const char *key, size_t *bytes) {
  char *path = path_in(stn_cache_location(), key);
  FILE *file = path ? fopen(path, "rbe") : NULL;
  free(path);
  if (!file) return NULL;
  unsigned char *binary = read_binary(file, key, bytes);
  fclose(file);
  return binary;
}

void stn_cl_store_binary(const char *key, const unsigned char *binary, size_t bytes) {
  char *path = path_in(stn_cache_folder(), key);
  stn_atomic_file file;
  if (path && stn_atomic_open(&file, path)) {
    const file_header header = header_of(key, binary, bytes);
    fwrite(&header, sizeof header, 1, file.stream);
    fwrite(binary, 1, bytes, file.stream);
    stn_atomic_commit(&file);
  }
  free(path);
}
