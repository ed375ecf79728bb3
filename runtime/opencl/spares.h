// Buffers for streams that cannot write in place. Each has its field's size, and its constants outside the
// grid.
#ifndef STENCILC_OPENCL_SPARES_H
#define STENCILC_OPENCL_SPARES_H

#include "opencl/session.h"

// The field's spare number `which`, made like `model_buffer` if need be. NULL, with no error, if the device
// has no room for it.
cl_mem stn_cl_spare(stn_cl_session *session, int field, int which, cl_mem model_buffer);

// Makes a spare one of its field's buffers, and that buffer a spare.
void stn_cl_swap_in(stn_cl_session *session, cl_mem spare, cl_mem buffer);

void stn_cl_release_spares(stn_cl_session *session);

#endif
