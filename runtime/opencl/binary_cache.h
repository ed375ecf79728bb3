// Program binaries in the user's cache. It only saves time, so no failure here is an error.
#ifndef STENCILC_OPENCL_BINARY_CACHE_H
#define STENCILC_OPENCL_BINARY_CACHE_H

#include <stddef.h>

// The binary stored under `key`, which the caller frees. NULL if there is none, or it is damaged.
unsigned char *stn_cl_load_binary(const char *key, size_t *bytes);

void stn_cl_store_binary(const char *key, const unsigned char *binary, size_t bytes);

#endif
