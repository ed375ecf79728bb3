#include "opencl/kernel.h"

#include <stdlib.h>
#include <string.h>

bool stn_cl_open_kernel(stn_cl_kernel *kernel, stn_cl_session *session, cl_program program,
                        const char *name) {
  cl_int status;
  *kernel = (stn_cl_kernel){.session = session, .name = name};
  kernel->handle = clCreateKernel(program, name, &status);
  if (status == CL_SUCCESS)
    status = clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count,
                             &kernel->argument_count, NULL);
  if (status == CL_SUCCESS)
    status = clGetKernelWorkGroupInfo(kernel->handle, session->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof kernel->most_items, &kernel->most_items, NULL);
  if (stn_cl_check(session, status, "load kernel", name))
    kernel->arguments = stn_cl_calloc(session->model, kernel->argument_count, sizeof *kernel->arguments);
  if (kernel->arguments) return true;
  stn_cl_close_kernel(kernel);
  return false;
}

void stn_cl_close_kernel(stn_cl_kernel *kernel) {
  if (kernel->handle) clReleaseKernel(kernel->handle);
  free(kernel->arguments);
  *kernel = (stn_cl_kernel){0};
}

void stn_cl_begin(stn_cl_kernel *kernel) {
  kernel->remembered &= kernel->releases == kernel->session->releases;
  kernel->releases = kernel->session->releases;
  kernel->next = 0;
  kernel->status = CL_SUCCESS;
}

void stn_cl_pass(stn_cl_kernel *kernel, const void *value, size_t bytes) {
  const cl_uint index = kernel->next++;
  if (index >= kernel->argument_count) kernel->status = CL_INVALID_ARG_INDEX;
  if (kernel->status != CL_SUCCESS) return;
  if (kernel->remembered && !memcmp(&kernel->arguments[index], value, bytes)) return;
  memcpy(&kernel->arguments[index], value, bytes);
  kernel->status = clSetKernelArg(kernel->handle, index, bytes, value);
}

void stn_cl_pass_buffer(stn_cl_kernel *kernel, cl_mem buffer) {
  stn_cl_pass(kernel, (const void *)&buffer, sizeof(cl_mem));
}

void stn_cl_pass_long(stn_cl_kernel *kernel, cl_long value) { stn_cl_pass(kernel, &value, sizeof value); }

void stn_cl_pass_scalars(stn_cl_kernel *kernel, int count, const stn_type *types, const stn_value *scalars) {
  for (int i = 0; i < count; i++)
    stn_cl_pass(kernel, &scalars[i], types[i] == STN_F32 ? sizeof(float) : sizeof(stn_value));
}

bool stn_cl_enqueue(stn_cl_kernel *kernel, const stn_cl_work *work) {
  const stn_cl_range range = stn_cl_cover(&kernel->session->device, kernel->most_items, work);
  return stn_cl_enqueue_range(kernel, &range);
}

bool stn_cl_enqueue_range(stn_cl_kernel *kernel, const stn_cl_range *range) {
  stn_cl_session *session = kernel->session;
  kernel->remembered = kernel->status == CL_SUCCESS;
  if (!stn_cl_check(session, kernel->status, "take the arguments of", kernel->name)) return false;
  const size_t layers = range->global[2], most_layers = STN_CL_MOST_GROUPS * range->local[2];
  for (size_t first = 0; first < layers; first += most_layers) {
    const size_t offset[3] = {0, 0, first};
    const size_t global[3] = {range->global[0], range->global[1],
                              layers - first < most_layers ? layers - first : most_layers};
    const cl_int status = clEnqueueNDRangeKernel(session->queue, kernel->handle, 3, offset, global,
                                                 range->local, 0, NULL, NULL);
    if (!stn_cl_check(session, status, "launch", kernel->name) || !stn_cl_pace(session)) return false;
  }
  return true;
}
