// --explain: accesses, halos, counts, the schedule, and what the passes remarked.
#ifndef STENCILC_DRIVER_EXPLAIN_H
#define STENCILC_DRIVER_EXPLAIN_H

#include "ir/iet.h"

void explain(Text *out, const Unit *unit);

#endif
