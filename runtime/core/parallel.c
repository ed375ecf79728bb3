// Shares numbered pieces of work among the program's threads.
#include <stdatomic.h>

#include "core/model.h"

typedef struct {
  _Atomic stn_index next;
  stn_index count;
  void (*work)(void *context, stn_index piece);
  void *context;
} shared_work;

static void take_pieces(void *argument) {
  shared_work *shared = argument;
  for (;;) {
    const stn_index piece = atomic_fetch_add_explicit(&shared->next, 1, memory_order_relaxed);
    if (piece >= shared->count) return;
    shared->work(shared->context, piece);
  }
}

void stn_parallel_for(const stn_model *model, stn_index count, void (*work)(void *context, stn_index piece),
                      void *context) {
  const stn_program *program = model->program;
  const int threads = program->team && count > 1 ? program->most_threads() : 1;
  if (threads > 1) {
    shared_work shared = {0, count, work, context};
    program->team(threads, take_pieces, &shared);
    return;
  }
  for (stn_index piece = 0; piece < count; piece++) work(context, piece);
}
