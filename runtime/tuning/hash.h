// The hash behind names and checksums in the cache, models' digests and the compiler's maps.
#ifndef STENCILC_TUNING_HASH_H
#define STENCILC_TUNING_HASH_H

#include <stddef.h>
#include <stdint.h>

#define STN_EMPTY_HASH 0xcbf29ce484222325U

// The 64-bit FNV-1a hash of the bytes that gave `hash`, followed by `data`.
static inline uint64_t stn_extend_hash(uint64_t hash, const void *data, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
  return hash;
}

static inline uint64_t stn_hash(const void *data, size_t bytes) {
  return stn_extend_hash(STN_EMPTY_HASH, data, bytes);
}

#endif
