// --profile
#ifndef STENCILC_IO_PROFILE_H
#define STENCILC_IO_PROFILE_H

#include <stdio.h>

#include "core/model.h"

// Reports the model's measurements. `seconds` is the time that the kernels took.
void stn_print_profile(FILE *stream, const stn_model *model, double seconds);

#endif
