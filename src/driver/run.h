// `stencilc run` and `stencilc tune`.
#ifndef STENCILC_DRIVER_RUN_H
#define STENCILC_DRIVER_RUN_H

#include "driver/options.h"

// Compiles the model, builds its program unless the cache has it, and becomes that program. Returns only
// with --emit, which leaves nothing to run.
void run_model(Context *ctx, const Options *options);

#endif
