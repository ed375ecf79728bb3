// The state of one compilation: an arena that owns every allocation, and the way out on an error.
#ifndef STENCILC_SUPPORT_CONTEXT_H
#define STENCILC_SUPPORT_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct ArenaBlock ArenaBlock;
typedef struct Interner Interner;

typedef struct Context {
  ArenaBlock *blocks;
  size_t allocated;
  Interner *interner;  // ir/expr.c keeps its nodes here
  jmp_buf on_error;    // set by context_try
  const char *message; // of the error that ended context_try: whole lines, ready to print
  int status;          // the exit status that goes with it
} Context;

// Calls `work`. Returns 0, or the status of the error that it raised (see diagnostics.h).
int context_try(Context *ctx, void (*work)(Context *, void *), void *argument);

// Frees everything that was allocated from `ctx`. A zeroed Context is ready for use.
void context_release(Context *ctx);

// Zeroed memory that lives until context_release. Raises an error when memory runs out.
void *arena_allocate(Context *ctx, size_t bytes);
void *arena_copy(Context *ctx, const void *data, size_t bytes);

#define NEW(ctx, ...) ((__typeof__(__VA_ARGS__) *)arena_copy(ctx, &__VA_ARGS__, sizeof(__VA_ARGS__)))
#define NEW_ARRAY(ctx, type, count) ((type *)arena_allocate(ctx, sizeof(type[1]) * (size_t)(count)))

#endif
