// The programs that `stencilc run` has built. An entry is one executable file that ends with its whole key
// and a checksum. It appears by a rename, so runs in parallel need no lock, and a damaged entry or a clash
// of names is only a miss.
#ifndef STENCILC_DRIVER_CACHE_H
#define STENCILC_DRIVER_CACHE_H

#include "support/context.h"

// Makes the folder of programs if need be. Refuses one that another user could put a program in.
const char *cache_open(Context *ctx);

// Where the program of a key belongs.
const char *cache_path(Context *ctx, const char *folder, const char *key);

// True if the program of that key is there and whole. It then counts as just used.
bool cache_holds(Context *ctx, const char *folder, const char *key);

// Moves a program that was built inside the folder to its place.
void cache_add(Context *ctx, const char *folder, const char *key, const char *program);

// Removes the files that have gone unused for longest, until the rest fit.
void cache_trim(Context *ctx, const char *folder, int64_t most_bytes);

#endif
