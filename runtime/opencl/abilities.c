#include "opencl/abilities.h"

#include <stdio.h>

#include "opencl/build.h"

static const char *const probe_source[] = {
#include "embedded/probe.cl.inc"
    NULL};

static bool builds(const stn_cl_session *session, size_t local_bytes, bool async) {
  char options[96];
  snprintf(options, sizeof options, "-DSTN_INDEX=int -DSTN_LOCAL_BYTES=%zu -DSTN_ASYNC=%d", local_bytes,
           async);
  cl_program program = stn_cl_try_build(session, (const char *const *const[]){probe_source, NULL}, options);
  if (program) clReleaseProgram(program);
  return program != NULL;
}

stn_cl_abilities stn_cl_probe(const stn_cl_session *session) {
  // What NVIDIA's architectures with asynchronous copies allow a group, less the few bytes that its compiler
  // adds. Its driver reports 48 KiB.
  static const size_t LOCAL_SIZES[] = {(227 << 10) - 64, (163 << 10) - 64, (99 << 10) - 64};
  const stn_cl_device *device = &session->device;
  stn_cl_abilities found = {.local_bytes = device->local_memory};
  if (device->vendor != STN_CL_NVIDIA || device->type != STN_CL_GPU) return found;
  for (size_t i = 0; i < sizeof LOCAL_SIZES / sizeof *LOCAL_SIZES; i++)
    if (builds(session, LOCAL_SIZES[i], true))
      return (stn_cl_abilities){.local_bytes = LOCAL_SIZES[i], .shuffles = true, .async = true};
  found.shuffles = builds(session, found.local_bytes, false);
  return found;
}
