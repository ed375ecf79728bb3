// `stencilc MODEL.stn -o out.c`: the files that a compilation writes, or checks.
#ifndef STENCILC_DRIVER_OUTPUTS_H
#define STENCILC_DRIVER_OUTPUTS_H

#include "driver/options.h"

// Compiles, shows the report, and writes or checks the files. No file changes unless all can be written.
void compile_to_files(Context *ctx, const Options *options);

#endif
