// How a C compiler builds generated code against the runtime.
#ifndef STENCILC_DRIVER_TOOLCHAIN_H
#define STENCILC_DRIVER_TOOLCHAIN_H

#include "driver/compile.h"

// The line that `stencilc flags` prints. Its flags work before or after the sources.
const char *flags_line(Context *ctx, const CompileOptions *options);

// The command with which `stencilc run` builds a program, less the source and the output.
StringList build_command(Context *ctx, const CompileOptions *options);

// Text that changes whenever that command could give another program from the same source: its words, the
// programs that it names, the processor, and the runtime's library and headers.
const char *build_identity(Context *ctx, StringList command);

#endif
