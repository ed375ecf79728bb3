#include "support/map.h"

#include <string.h>

#include "tuning/hash.h"

struct MapEntry {
  MapEntry *next;
  void *value;
  uint64_t hash;
  size_t bytes;
  char key[];
};

static MapEntry **bucket(const Map *map, uint64_t hash) {
  return &map->buckets[(hash ^ hash >> 32) & (map->capacity - 1)];
}

static MapEntry *find(const Map *map, uint64_t hash, const void *key, size_t bytes) {
  for (MapEntry *entry = map->capacity ? *bucket(map, hash) : NULL; entry; entry = entry->next)
    if (entry->hash == hash && entry->bytes == bytes && memcmp(entry->key, key, bytes) == 0) return entry;
  return NULL;
}

static void insert(Map *map, MapEntry *entry) {
  entry->next = *bucket(map, entry->hash);
  *bucket(map, entry->hash) = entry;
}

static void grow(Context *ctx, Map *map) {
  const Map old = *map;
  map->capacity = old.capacity ? 4 * old.capacity : 16;
  map->buckets = NEW_ARRAY(ctx, MapEntry *, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    for (MapEntry *entry = old.buckets[i], *next = NULL; entry; entry = next) {
      next = entry->next;
      insert(map, entry);
    }
}

void *map_get(const Map *map, const void *key, size_t bytes) {
  const MapEntry *entry = find(map, stn_hash(key, bytes), key, bytes);
  return entry ? entry->value : NULL;
}

void **map_slot(Context *ctx, Map *map, const void *key, size_t bytes) {
  const uint64_t hash = stn_hash(key, bytes);
  MapEntry *entry = find(map, hash, key, bytes);
  if (entry) return &entry->value;
  if (map->count++ == map->capacity) grow(ctx, map);
  entry = arena_allocate(ctx, sizeof *entry + bytes);
  entry->hash = hash;
  entry->bytes = bytes;
  memcpy(entry->key, key, bytes);
  insert(map, entry);
  return &entry->value;
}

void *map_get_pointer(const Map *map, const void *pointer) { return map_get(map, &pointer, sizeof pointer); }

void **map_pointer_slot(Context *ctx, Map *map, const void *pointer) {
  return map_slot(ctx, map, &pointer, sizeof pointer);
}

bool map_add_pointer(Context *ctx, Map *map, const void *pointer) {
  void **slot = map_pointer_slot(ctx, map, pointer);
  const bool added = !*slot;
  *slot = map;
  return added;
}
