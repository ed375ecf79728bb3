// The files of a saved state. Each save writes a new generation of arrays, and the manifest names the one
// that counts.
#ifndef STENCILC_IO_STATE_FOLDER_H
#define STENCILC_IO_STATE_FOLDER_H

#include <dirent.h>

#include "core/inspect.h"

#define STN_MANIFEST_NAME "stencilc-state.txt"

// Opens a folder and waits until no save, or with `exclusive` no load either, is using it. closedir ends
// the lock. NULL, with errno set, on failure.
DIR *stn_lock_state(const char *folder, bool exclusive);

// The path of one level of a field, which the caller frees.
char *stn_level_path(const char *folder, int64_t generation, const char *field, int age);

// The item that is saved as that level.
stn_item stn_level_item(int field, int age);

// The highest generation that has a file there, or 0.
int64_t stn_last_generation(DIR *folder);

// Removes the arrays of these generations, both included, and nothing else.
void stn_remove_generations(DIR *folder, int64_t first, int64_t last);

#endif
