// Names in generated code: the model's own where C, C++ and OpenCL C allow them.
#ifndef STENCILC_PASSES_IET_NAMES_H
#define STENCILC_PASSES_IET_NAMES_H

#include "support/map.h"

typedef struct {
  Context *ctx;
  Map used;
} Names;

// A local identifier like `wanted`, which may be any text, that has not been given out before.
const char *local_name(Names *names, const char *wanted);

// The same for one at file scope. No local name starts with a prefix that these use: nest_, kernel_,
// initial_, table_ or model_.
const char *global_name(Names *names, const char *prefix, const char *wanted);

#endif
