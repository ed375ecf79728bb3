// Runs a model's nests as flat kernels. docs/opencl.md gives their arguments.
#ifndef STENCILC_OPENCL_LAUNCH_H
#define STENCILC_OPENCL_LAUNCH_H

#include "opencl/build_options.h"
#include "opencl/kernel.h"

// One launch, on the buffers as they were when it was asked for.
typedef struct {
  const stn_nest *nest;
  cl_mem *buffers; // one for each access
  stn_value *scalars;
  stn_box *boxes;
  int box_count;
} stn_cl_job;

// What comes before a model's own source, as lines ended by NULL.
extern const char *const stn_cl_vector_source[];

// Builds the flat kernels, unless they suit the present sizes.
bool stn_cl_suit_sizes(stn_cl_session *session);

void stn_cl_run_job(stn_cl_session *session, const stn_cl_job *job);

// While profiling, waits for the device and gives the time in seconds. Otherwise gives 0.
double stn_cl_profile_clock(const stn_cl_session *session);

void stn_cl_close_nests(stn_cl_session *session);

#endif
