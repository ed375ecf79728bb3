// How large a model can be. Each limit is far above real use, and input past one is refused at once.
// MOST_AXES (of a model) and MOST_RANK (of a field) size arrays of the IR, so they come from there.
#ifndef STENCILC_FRONT_LIMITS_H
#define STENCILC_FRONT_LIMITS_H

#include "ir/model.h"

enum {
  MOST_FILE_BYTES = 8 << 20, // of one model file or imported header
  MOST_INCLUDE_DEPTH = 64,
  MOST_DEPTH = 3000,      // operations inside one another, once lets are expanded; each `+` of a sum is one
  MOST_BLOCK_DEPTH = 200, // blocks inside one another, once procs are inlined; each `else if` is one
  MOST_TERMS = 2000000,   // terms, statements and uses of lets in a model, once everything is expanded
  MOST_ORDER = 128,       // of accuracy
  MOST_DEGREE = 16,       // of a derivative
  MOST_RANGE_LENGTH = 65536,
  MOST_RANGE_BOUND = 1000000000, // in magnitude
  MOST_LEVELS = 1024,            // steps between a time level and t
  MOST_BOXES = 1024,             // in a region
  MOST_IMPORT_DEPTH = 200        // statements, operations and calls inside one another in imported C
};

#endif
