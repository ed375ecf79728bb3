// Passes that only record a decision on each nest. `outline` and the runtime's scheduler carry it out.
#include "passes/passes.h"

void cse(Program *program, const PassOptions *options) {
  (void)options;
  const NestList nests = program_nests(program);
  EACH (i, nests) nests.items[i].stmt->nest->shares_subexpressions = true;
}

void block(Program *program, const PassOptions *options) {
  const NestList nests = program_nests(program);
  EACH (i, nests)
    nests.items[i].stmt->nest->blocked = !options->on_device && nests.items[i].stmt->nest->rank > 2;
}

// A second copy of the body is worth compiling only where it runs many times.
void relax_blocks(Program *program, const PassOptions *options) {
  const NestList nests = program_nests(program);
  EACH (i, nests) {
    Nest *nest = nests.items[i].stmt->nest;
    nest->relaxed = !options->on_device && nest->vector_layout && nests.items[i].loop;
  }
}

void prefetch(Program *program, const PassOptions *options) {
  const NestList nests = program_nests(program);
  EACH (i, nests) {
    Nest *nest = nests.items[i].stmt->nest;
    nest->prefetches = !options->on_device && nest->vector_layout && nests.items[i].loop && nest->rank > 2;
  }
}

void parallelize(Program *program, const PassOptions *options) {
  const NestList nests = program_nests(program);
  EACH (i, nests)
    nests.items[i].stmt->nest->threaded = options->has_threads && nests.items[i].stmt->nest->rank;
}

void vector_math(Program *program, const PassOptions *options) {
  program->uses_vector_math = !options->on_device;
}

void avoid_denormals(Program *program, const PassOptions *options) {
  (void)options;
  program->flushes_denormals = true;
}
