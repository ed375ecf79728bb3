// Paths and whole files.
#ifndef STENCILC_DRIVER_FILES_H
#define STENCILC_DRIVER_FILES_H

#include "support/context.h"

typedef struct {
  const char *bytes; // followed by a zero byte; NULL if the file could not be read, with errno set
  size_t length;
} Contents;

Contents read_whole_file(Context *ctx, const char *path);

const char *base_name(const char *path);
const char *folder_of(Context *ctx, const char *path);

// True if both paths lead to one file, or would once it is made.
bool same_file(Context *ctx, const char *a, const char *b);

// The folder of this executable, which also holds the runtime: include/ and lib/.
const char *install_folder(Context *ctx);

#endif
