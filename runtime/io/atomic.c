#include "io/atomic.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const struct stat *status) {
  struct stat output;
  return !fstat(STDOUT_FILENO, &output) && output.st_dev == status->st_dev && output.st_ino == status->st_ino;
}

static bool is_written_directly(const struct stat *status) {
  return !S_ISREG(status->st_mode) || is_standard_output(status);
}

static bool attach_stream(stn_atomic_file *file, int descriptor) {
  if (descriptor < 0) return false;
  file->stream = fdopen(descriptor, "wb");
  if (!file->stream) close(descriptor);
  return file->stream;
}

static bool open_directly(stn_atomic_file *file, const char *path, const struct stat *status) {
  if (!is_standard_output(status)) return attach_stream(file, open(path, O_WRONLY | O_CLOEXEC));
  fflush(stdout);
  return attach_stream(file, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
}

// `name`, taken from the folder that holds `path`.
static char *beside(const char *path, const char *name) {
  const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
  char *result;
  return asprintf(&result, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name) < 0 ? NULL : result;
}

// Unlike realpath, this also follows a link to a file that does not exist yet. The links have no loop.
static char *follow_links(const char *path) {
  char *result = strdup(path), target[PATH_MAX];
  for (ssize_t length; result && (length = readlink(result, target, sizeof target - 1)) > 0;) {
    target[length] = '\0';
    char *next = beside(result, target);
    free(result);
    result = next;
  }
  return result;
}

static int create_temporary(stn_atomic_file *file) {
  for (unsigned attempt = 0;; attempt++) {
    char name[64];
    snprintf(name, sizeof name, ".stencilc-%ld-%u.tmp", (long)getpid(), attempt);
    char *temporary = beside(file->path, name);
    if (!temporary) return -1;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      file->temporary = temporary;
      return descriptor;
    }
    free(temporary);
    if (errno != EEXIST) return -1;
  }
}

bool stn_atomic_open(stn_atomic_file *file, const char *path) {
  *file = (stn_atomic_file){0};
  struct stat old;
  bool exists = !stat(path, &old);
  if (!exists && (errno != ENOENT || !path[0])) return false;
  if (exists && is_written_directly(&old)) return open_directly(file, path, &old);
  if (exists && access(path, W_OK)) return false;
  file->path = follow_links(path);
  if (!file->path || !attach_stream(file, create_temporary(file))) {
    stn_atomic_discard(file);
    return false;
  }
  if (exists) fchmod(fileno(file->stream), old.st_mode & 0777); // not every file system has permissions
  return true;
}

bool stn_atomic_close(stn_atomic_file *file, bool durable) {
  FILE *stream = file->stream;
  if (!stream) return true;
  file->stream = NULL;
  bool written = !fflush(stream) && !ferror(stream) && !(durable && file->temporary && fsync(fileno(stream)));
  int cause = errno;
  if (fclose(stream)) return false;
  errno = cause;
  return written;
}

bool stn_atomic_commit(stn_atomic_file *file) {
  bool done = stn_atomic_close(file, false) && !(file->temporary && rename(file->temporary, file->path));
  if (done) {
    free(file->temporary);
    file->temporary = NULL;
  }
  stn_atomic_discard(file);
  return done;
}

void stn_atomic_discard(stn_atomic_file *file) {
  int cause = errno;
  if (file->stream) fclose(file->stream);
  if (file->temporary) unlink(file->temporary);
  free(file->temporary);
  free(file->path);
  *file = (stn_atomic_file){0};
  errno = cause;
}

bool stn_atomic_write(const char *path, const void *data, size_t bytes) {
  stn_atomic_file file;
  if (!stn_atomic_open(&file, path)) return false;
  if (bytes) fwrite(data, 1, bytes, file.stream);
  return stn_atomic_commit(&file);
}

bool stn_atomic_can_write(const char *path) {
  struct stat old;
  if (!stat(path, &old) && is_written_directly(&old)) { // opening a pipe would wait for its reader
    errno = EISDIR;
    return !S_ISDIR(old.st_mode) && (is_standard_output(&old) || !access(path, W_OK));
  }
  stn_atomic_file file;
  if (!stn_atomic_open(&file, path)) return false;
  stn_atomic_discard(&file);
  return true;
}
