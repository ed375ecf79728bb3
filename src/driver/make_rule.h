// The dependency file of -MD.
#ifndef STENCILC_DRIVER_MAKE_RULE_H
#define STENCILC_DRIVER_MAKE_RULE_H

#include "support/list.h"

// `target: inputs`. With `phony`, each input but the first also gets an empty rule, so that make goes on
// when that file is removed.
const char *make_rule(Context *ctx, const char *target, StringList inputs, bool phony);

#endif
