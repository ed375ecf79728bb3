#include "support/list.h"

#include <string.h>

void *list_reserve(Context *ctx, void *items, int count, int *capacity, size_t item_bytes) {
  if (count < *capacity) return items;
  *capacity = count ? 2 * count : 4;
  void *larger = arena_allocate(ctx, (size_t)*capacity * item_bytes);
  return count ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}
