#include "io/state_folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "stencilc-"
#define SUFFIX ".npy"
#define DIGITS "0123456789"

enum { MOST_GENERATION_DIGITS = 18 };

DIR *stn_lock_state(const char *folder, bool exclusive) {
  DIR *listing = opendir(folder);
  if (listing) flock(dirfd(listing), exclusive ? LOCK_EX : LOCK_SH); // not every file system has locks
  return listing;
}

char *stn_level_path(const char *folder, int64_t generation, const char *field, int age) {
  char *path;
  return asprintf(&path, "%s/" PREFIX "%" PRId64 ".%s.%d" SUFFIX, folder, generation, field, age) < 0 ? NULL
                                                                                                      : path;
}

// Writing the latest level to every level spares the others their initial value.
stn_item stn_level_item(int field, int age) { return (stn_item){field, age ? age : STN_EVERY_LEVEL}; }

// 0 unless stn_level_path could have made the name.
static int64_t generation_of(const char *name) {
  if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) return 0;
  const char *number = name + strlen(PREFIX), *field = number + strspn(number, DIGITS);
  const char *suffix = strrchr(field, '.');
  if (*field != '.' || field - number > MOST_GENERATION_DIGITS || strcmp(suffix, SUFFIX) != 0) return 0;
  const char *age = memrchr(field, '.', (size_t)(suffix - field));
  bool has_age = age && age > field && age + 1 < suffix && age + 1 + strspn(age + 1, DIGITS) == suffix;
  return has_age ? strtoll(number, NULL, 10) : 0;
}

int64_t stn_last_generation(DIR *folder) {
  int64_t last = 0;
  rewinddir(folder);
  for (const struct dirent *entry; (entry = readdir(folder));)
    last = stn_max_i64(last, generation_of(entry->d_name));
  return last;
}

void stn_remove_generations(DIR *folder, int64_t first, int64_t last) {
  rewinddir(folder);
  for (const struct dirent *entry; (entry = readdir(folder));) {
    int64_t generation = generation_of(entry->d_name);
    if (generation && generation >= first && generation <= last) unlinkat(dirfd(folder), entry->d_name, 0);
  }
}
