// What a model's device program is told about sizes and arithmetic.
#ifndef STENCILC_OPENCL_BUILD_OPTIONS_H
#define STENCILC_OPENCL_BUILD_OPTIONS_H

#include <stdio.h>

#include "core/model.h"
#include "opencl/hardware.h"

// The options for the present sizes, which the caller frees. NULL when out of memory.
char *stn_cl_build_options(const stn_model *model, const stn_cl_device *device,
                           void (*add)(FILE *out, const void *context), const void *context);

// NULL if no field has the layout.
const stn_geometry *stn_cl_geometry(const stn_model *model, int layout);

#endif
