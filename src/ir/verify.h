// Checks the rules that every stage of equations and clusters must keep.
#ifndef STENCILC_IR_VERIFY_H
#define STENCILC_IR_VERIFY_H

#include "ir/program.h"

// Raises an internal error that names `stage`, the pass that ran last, if a rule is broken.
void verify_program(Program *program, const char *stage);

#endif
