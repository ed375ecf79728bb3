// Holds launches back while they match a stream, and runs them flat as soon as they do not.
#ifndef STENCILC_OPENCL_QUEUE_H
#define STENCILC_OPENCL_QUEUE_H

#include "opencl/session.h"

// The backend's launch.
void stn_cl_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                   const stn_box *boxes);

// Launches whatever waits.
void stn_cl_flush(stn_cl_session *session);

void stn_cl_close_queue(stn_cl_session *session);

#endif
