// A hash table from byte strings to pointers. A zeroed map is empty. It has no iteration, so that
// pointer order can never reach the output.
#ifndef STENCILC_SUPPORT_MAP_H
#define STENCILC_SUPPORT_MAP_H

#include "support/context.h"

typedef struct MapEntry MapEntry;

typedef struct {
  MapEntry **buckets;
  size_t count, capacity;
} Map;

// The value stored under a key, or NULL. Padding bytes in a key count: build keys from arrays.
void *map_get(const Map *map, const void *key, size_t bytes);

// Where the value of a key is kept; it starts as NULL. The address stays valid as the map grows.
void **map_slot(Context *ctx, Map *map, const void *key, size_t bytes);

// The same, with a pointer itself as the key.
void *map_get_pointer(const Map *map, const void *pointer);
void **map_pointer_slot(Context *ctx, Map *map, const void *pointer);

// Adds a pointer to a map that is used as a set. Returns false if it was there already.
bool map_add_pointer(Context *ctx, Map *map, const void *pointer);

#endif
