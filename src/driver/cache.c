#include "driver/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/files.h"
#include "support/diagnostics.h"
#include "support/text.h"
#include "tuning/cache_folder.h"
#include "tuning/hash.h"

#define ADVICE "; set STENCILC_CACHE to a folder of your own"

// The name of every file that trimming may remove, builds that were cut short included.
#define PREFIX "program-"

const char *cache_open(Context *ctx) {
  char *location = stn_cache_location();
  if (!location) error_run(ctx, "there is no home folder for the cache" ADVICE);
  const char *folder = format(ctx, "%s/programs", location);
  free(location);
  char *made = stn_cache_folder();
  const bool has_parent = made != NULL;
  free(made);
  struct stat status;
  if (!has_parent || (mkdir(folder, S_IRWXU) && errno != EEXIST) || stat(folder, &status))
    error_run(ctx, "cannot make the cache '%s': %s" ADVICE, folder, strerror(errno));
  if (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
    error_run(ctx, "other users can write to the cache '%s'" ADVICE, folder);
  return folder;
}

const char *cache_path(Context *ctx, const char *folder, const char *key) {
  return format(ctx, "%s/" PREFIX "%016" PRIx64, folder, stn_hash(key, strlen(key)));
}

bool cache_holds(Context *ctx, const char *folder, const char *key) {
  const char *path = cache_path(ctx, folder, key);
  const Contents entry = read_whole_file(ctx, path);
  const size_t key_bytes = strlen(key);
  if (entry.length < key_bytes + sizeof(uint64_t) || access(path, X_OK)) return false;
  const size_t program_bytes = entry.length - key_bytes - sizeof(uint64_t);
  const char *trailer = entry.bytes + program_bytes;
  const uint64_t checksum = stn_hash(entry.bytes, program_bytes);
  if (memcmp(trailer, key, key_bytes) != 0 || memcmp(trailer + key_bytes, &checksum, sizeof checksum) != 0)
    return false;
  (void)utimensat(AT_FDCWD, path, NULL, 0);
  return true;
}

static bool add_trailer(Context *ctx, const char *program, const char *key) {
  const Contents built = read_whole_file(ctx, program);
  FILE *stream = built.bytes ? fopen(program, "ab") : NULL;
  if (!stream) return false;
  const uint64_t checksum = stn_hash(built.bytes, built.length);
  const bool written = fputs(key, stream) >= 0 && fwrite(&checksum, sizeof checksum, 1, stream) == 1;
  return !fclose(stream) && written;
}

void cache_add(Context *ctx, const char *folder, const char *key, const char *program) {
  if (add_trailer(ctx, program, key) && !rename(program, cache_path(ctx, folder, key))) return;
  const char *reason = strerror(errno);
  unlink(program);
  error_run(ctx, "cannot put the built program '%s' in the cache: %s", program, reason);
}

typedef struct {
  const char *name;
  int64_t bytes, used;
} Entry;

typedef LIST(Entry) EntryList;

static EntryList list_entries(Context *ctx, DIR *folder) {
  EntryList entries = {0};
  for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
    struct stat status;
    if (strncmp(file->d_name, PREFIX, strlen(PREFIX)) != 0) continue;
    if (fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW)) continue;
    PUSH(ctx, entries, (Entry){format(ctx, "%s", file->d_name), status.st_size, status.st_mtime});
  }
  return entries;
}

static int latest_first(const void *a, const void *b) {
  const int64_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
  return (first < second) - (first > second);
}

void cache_trim(Context *ctx, const char *folder, int64_t most_bytes) {
  DIR *stream = opendir(folder);
  if (!stream) return;
  const EntryList entries = list_entries(ctx, stream);
  if (entries.count) qsort(entries.items, (size_t)entries.count, sizeof(Entry), latest_first);
  int64_t bytes = 0;
  EACH (i, entries) {
    bytes += entries.items[i].bytes;
    if (bytes > most_bytes) unlinkat(dirfd(stream), entries.items[i].name, 0);
  }
  closedir(stream);
}
