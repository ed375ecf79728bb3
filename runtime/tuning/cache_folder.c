#include "tuning/cache_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/folders.h"

static const char *setting(const char *variable) {
  const char *value = getenv(variable);
  return value && value[0] ? value : NULL;
}

char *stn_cache_location(void) {
  const char *own = setting("STENCILC_CACHE"), *shared = setting("XDG_CACHE_HOME"), *home = setting("HOME");
  if (own) return strdup(own);
  if (shared) return stn_join_path(shared, "stencilc");
  if (home) return stn_join_path(home, ".cache/stencilc");
  errno = ENOENT;
  return NULL;
}

char *stn_cache_folder(void) {
  char *path = stn_cache_location();
  if (!path || stn_make_folders(path, 0700)) return path;
  free(path);
  return NULL;
}
