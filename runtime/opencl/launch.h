// Runs a model's nests as kernels. docs/opencl.md gives their arguments.
#ifndef STENCILC_OPENCL_LAUNCH_H
#define STENCILC_OPENCL_LAUNCH_H

#include "opencl/session.h"

// The backend's launch.
void stn_cl_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                   const stn_box *boxes);

void stn_cl_close_nests(stn_cl_session *session);

#endif
