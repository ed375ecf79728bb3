#include "driver/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/diagnostics.h"
#include "support/text.h"

Contents read_whole_file(Context *ctx, const char *path) {
  struct stat status;
  if (stat(path, &status)) return (Contents){0};
  char *bytes = arena_allocate(ctx, (size_t)status.st_size + 1);
  FILE *stream = fopen(path, "rb");
  if (!stream) return (Contents){0};
  const size_t length = fread(bytes, 1, (size_t)status.st_size, stream);
  const int error = ferror(stream) ? errno : 0;
  (void)fclose(stream);
  errno = error;
  return error ? (Contents){0} : (Contents){bytes, length};
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *folder_of(Context *ctx, const char *path) {
  const int length = (int)(base_name(path) - path);
  return length ? format(ctx, "%.*s", length > 1 ? length - 1 : 1, path) : ".";
}

static bool same_inode(const char *a, const char *b) {
  struct stat first, second;
  return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool same_file(Context *ctx, const char *a, const char *b) {
  return same_inode(a, b) ||
         (same_text(base_name(a), base_name(b)) && same_inode(folder_of(ctx, a), folder_of(ctx, b)));
}

const char *install_folder(Context *ctx) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path)) error_run(ctx, "cannot find my own folder: %s", strerror(errno));
  return folder_of(ctx, path);
}
