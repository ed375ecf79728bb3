// Growable arrays in the arena. A zeroed list is empty.
#ifndef STENCILC_SUPPORT_LIST_H
#define STENCILC_SUPPORT_LIST_H

#include "support/context.h"

#define LIST(type)                                                                                           \
  struct {                                                                                                   \
    type *items;                                                                                             \
    int count, capacity;                                                                                     \
  }

typedef LIST(const char *) StringList;
typedef LIST(int) IntList;

// Returns `items`, or a larger copy, with room for one more than `count`.
void *list_reserve(Context *ctx, void *items, int count, int *capacity, size_t item_bytes);

// Appends a value. The value is computed first, so computing it may itself append to the list.
#define PUSH(ctx, list, ...)                                                                                 \
  do {                                                                                                       \
    __typeof__((list).items[0]) pushed_[1] = {__VA_ARGS__};                                                  \
    (list).items = list_reserve(ctx, (list).items, (list).count, &(list).capacity, sizeof pushed_);          \
    (list).items[(list).count++] = pushed_[0];                                                               \
  } while (0)

#define EACH(i, list) for (int i = 0; i < (list).count; i++)
#define LAST(list) ((list).items[(list).count - 1])

#endif
