#include "support/context.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 18, ALIGNMENT = 16 };
#define MOST_BYTES ((size_t)4 << 30)

struct ArenaBlock {
  ArenaBlock *next;
  size_t used, size;
  _Alignas(ALIGNMENT) char bytes[];
};

int context_try(Context *ctx, void (*work)(Context *, void *), void *argument) {
  if (setjmp(ctx->on_error)) return ctx->status;
  work(ctx, argument);
  return 0;
}

void context_release(Context *ctx) {
  while (ctx->blocks) {
    ArenaBlock *next = ctx->blocks->next;
    free(ctx->blocks);
    ctx->blocks = next;
  }
  *ctx = (Context){0};
}

static void add_block(Context *ctx, size_t size) {
  ArenaBlock *block = ctx->allocated + size <= MOST_BYTES ? calloc(1, sizeof *block + size) : NULL;
  if (!block) {
    ctx->message = "stencilc: error: out of memory\n";
    ctx->status = 1;
    longjmp(ctx->on_error, 1);
  }
  block->size = size;
  block->next = ctx->blocks;
  ctx->blocks = block;
  ctx->allocated += size;
}

void *arena_allocate(Context *ctx, size_t bytes) {
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!ctx->blocks || ctx->blocks->size - ctx->blocks->used < bytes)
    add_block(ctx, bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES);
  void *memory = ctx->blocks->bytes + ctx->blocks->used;
  ctx->blocks->used += bytes;
  return memory;
}

void *arena_copy(Context *ctx, const void *data, size_t bytes) {
  void *copy = arena_allocate(ctx, bytes);
  return bytes ? memcpy(copy, data, bytes) : copy;
}
