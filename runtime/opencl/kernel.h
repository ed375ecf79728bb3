// A kernel that remembers its arguments, so that only those that change reach the driver.
#ifndef STENCILC_OPENCL_KERNEL_H
#define STENCILC_OPENCL_KERNEL_H

#include "opencl/range.h"
#include "opencl/session.h"

typedef struct {
  stn_cl_session *session;
  const char *name;
  cl_kernel handle;
  size_t most_items; // in a group
  cl_uint argument_count;
  uint64_t *arguments;
  bool remembered;  // the driver has `arguments`
  int64_t releases; // the session's count when it got them
  cl_uint next;     // the argument that comes next
  cl_int status;    // the first failure since stn_cl_begin
} stn_cl_kernel;

// False after an error, which leaves the kernel closed.
bool stn_cl_open_kernel(stn_cl_kernel *kernel, stn_cl_session *session, cl_program program, const char *name);

// Zeroes it. One that is zeroed is already closed.
void stn_cl_close_kernel(stn_cl_kernel *kernel);

// A launch is stn_cl_begin, every argument in order, then stn_cl_enqueue, which raises any error.
void stn_cl_begin(stn_cl_kernel *kernel);
void stn_cl_pass(stn_cl_kernel *kernel, const void *value, size_t bytes); // at most 8
void stn_cl_pass_buffer(stn_cl_kernel *kernel, cl_mem buffer);
void stn_cl_pass_long(stn_cl_kernel *kernel, cl_long value);
void stn_cl_pass_scalars(stn_cl_kernel *kernel, int count, const stn_type *types, const stn_value *scalars);
bool stn_cl_enqueue(stn_cl_kernel *kernel, const stn_cl_work *work);
bool stn_cl_enqueue_range(stn_cl_kernel *kernel, const stn_cl_range *range);

#endif
