// Names and checksums for files in the cache.
#ifndef STENCILC_TUNING_HASH_H
#define STENCILC_TUNING_HASH_H

#include <stddef.h>
#include <stdint.h>

// The 64-bit FNV-1a hash.
static inline uint64_t stn_hash(const void *data, size_t bytes) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
  return hash;
}

#endif
