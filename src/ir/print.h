// Equations and clusters as text, for --emit and --dump-after.
#ifndef STENCILC_IR_PRINT_H
#define STENCILC_IR_PRINT_H

#include "ir/program.h"
#include "support/text.h"

const char *number_text(Context *ctx, Number number);

// `u`, `u[t+1]`...
const char *level_text(Context *ctx, const Field *field, int level);

// The same for one of a field's buffers, which may hold two levels.
const char *buffer_text(Context *ctx, const Field *field, int buffer);

// The axes of a nest, and what the passes decided for it.
const char *schedule_text(Context *ctx, const Nest *nest);

void print_program(Program *program, Text *out);

#endif
