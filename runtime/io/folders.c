#include "io/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *stn_join_path(const char *folder, const char *name) {
  char *path;
  return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

static bool is_folder(const char *path) {
  struct stat status;
  if (stat(path, &status)) return false;
  errno = ENOTDIR;
  return S_ISDIR(status.st_mode);
}

// After is_folder has failed: true if the path is missing from a folder above it.
static bool is_missing(const char *path) { return errno == ENOENT && path[0] && strcmp(path, ".") != 0; }

bool stn_make_folders(const char *path, mode_t mode) {
  if (is_folder(path)) return true;
  char *copy = is_missing(path) ? strdup(path) : NULL;
  bool made = copy && stn_make_folders(dirname(copy), mode) &&
              (!mkdir(path, mode) || (errno == EEXIST && is_folder(path)));
  free(copy);
  return made;
}

bool stn_can_fill_folder(const char *path) {
  if (is_folder(path)) return !access(path, W_OK | X_OK);
  char *copy = is_missing(path) ? strdup(path) : NULL;
  bool can = copy && stn_can_fill_folder(dirname(copy));
  free(copy);
  return can;
}

bool stn_sync_folder(const char *path) {
  int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return false;
  bool synced = !fsync(descriptor) || errno == EINVAL; // some file systems have nothing to wait for
  close(descriptor);
  return synced;
}
