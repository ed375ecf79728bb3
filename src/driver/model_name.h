// The name of a compiled model: the NAME in its constructor, NAME_create.
#ifndef STENCILC_DRIVER_MODEL_NAME_H
#define STENCILC_DRIVER_MODEL_NAME_H

#include "support/context.h"

// The stem of the model's file, made into a name that check_model_name accepts.
const char *default_model_name(Context *ctx, const char *path);

// Raises a usage error unless the name is a C identifier outside the runtime's prefix.
void check_model_name(Context *ctx, const char *name);

#endif
