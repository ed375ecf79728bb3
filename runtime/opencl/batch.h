// Runs the launches of whole steps as one stream.
#ifndef STENCILC_OPENCL_BATCH_H
#define STENCILC_OPENCL_BATCH_H

#include "opencl/stream.h"

// `jobs` are all the launches that the stream stands for, and may be changed. False, with nothing launched,
// if they should run flat instead.
bool stn_cl_run_batch(stn_cl_stream *stream, stn_cl_job *jobs, int count);

#endif
