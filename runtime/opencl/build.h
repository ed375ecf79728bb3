// OpenCL C to a program for the session's device.
#ifndef STENCILC_OPENCL_BUILD_H
#define STENCILC_OPENCL_BUILD_H

#include "opencl/session.h"

// The source is scalar.h and device.h, then each of `texts`. That list and each text's lines end with NULL.
// Returns NULL after an error.
cl_program stn_cl_build(const stn_cl_session *session, const char *const *const *texts, const char *options);

// The same, but a program that the driver's compiler refuses is no error.
cl_program stn_cl_try_build(const stn_cl_session *session, const char *const *const *texts,
                            const char *options);

#endif
