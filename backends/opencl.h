// What the files of the `opencl` target share.
#ifndef STENCILC_BACKENDS_OPENCL_H
#define STENCILC_BACKENDS_OPENCL_H

#include "backends/backend.h"

// The members of the stn_program that describe its streams.
void print_stream_members(Text *out, const Unit *unit);

#endif
