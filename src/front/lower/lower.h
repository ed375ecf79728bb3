// From a checked model to equations: shifts, staggering, boundary rules, points and the order of reads
// and writes all become explicit.
#ifndef STENCILC_FRONT_LOWER_LOWER_H
#define STENCILC_FRONT_LOWER_LOWER_H

#include "front/checked.h"
#include "ir/program.h"

Program *lower(Context *ctx, const Checked *checked);

#endif
