#include "opencl/memory.h"

#include "opencl/spares.h"

enum { FILL_BYTES = 1 << 30 }; // one command's share, within the reach of 32-bit counts

static double mebibytes(cl_ulong bytes) { return (double)bytes / (1 << 20); }

static cl_int fill_with_zeros(const stn_cl_session *session, cl_mem buffer, size_t bytes) {
  const cl_uint4 zeros = {{0}};
  const size_t pattern = bytes % sizeof zeros ? 1 : sizeof zeros;
  cl_int status = CL_SUCCESS;
  for (size_t at = 0; at < bytes && status == CL_SUCCESS; at += FILL_BYTES) {
    const size_t length = bytes - at < FILL_BYTES ? bytes - at : FILL_BYTES;
    status = clEnqueueFillBuffer(session->queue, buffer, &zeros, pattern, at, length, 0, NULL, NULL);
  }
  return status;
}

static void report_failure(const stn_cl_session *session, cl_int status, size_t bytes) {
  const stn_cl_device *device = &session->device;
  if (status == CL_INVALID_BUFFER_SIZE)
    stn_fail(session->model, STN_ERROR_MEMORY,
             "out of device memory: a buffer needs %.1f MiB, and the largest that '%s' allows is %.1f MiB",
             mebibytes(bytes), device->name, mebibytes(device->largest_buffer));
  else if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES)
    stn_fail(session->model, STN_ERROR_MEMORY,
             "out of device memory: the model holds %.1f MiB and needs %.1f MiB more, and '%s' has %.1f MiB",
             mebibytes(session->bytes_held), mebibytes(bytes), device->name, mebibytes(device->memory));
  else
    stn_cl_check(session, status, "allocate", "a buffer");
}

// Drivers promise more memory than there is, so the total is checked here. The largest buffer is left to
// the driver, because NVIDIA's allows much more than it reports.
void *stn_cl_allocate(stn_model *model, size_t bytes) {
  stn_cl_session *session = stn_cl_session_of(model);
  if (!session) return NULL;
  cl_int status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  cl_mem buffer = NULL;
  if (bytes > session->device.memory - session->bytes_held) stn_cl_release_spares(session);
  if (bytes <= session->device.memory - session->bytes_held)
    buffer = clCreateBuffer(session->context, CL_MEM_READ_WRITE, bytes ? bytes : 1, NULL, &status);
  if (status == CL_SUCCESS) status = fill_with_zeros(session, buffer, bytes);
  if (status != CL_SUCCESS) {
    if (buffer) clReleaseMemObject(buffer);
    report_failure(session, status, bytes);
    return NULL;
  }
  session->bytes_held += bytes;
  session->sizes_checked = false;
  return buffer;
}

void stn_cl_release(stn_model *model, void *memory, size_t bytes) {
  if (!memory) return;
  stn_cl_session *session = model->backend_state;
  clReleaseMemObject(memory);
  session->bytes_held -= bytes;
  session->releases++;
}

bool stn_cl_upload(stn_model *model, void *memory, size_t offset, const void *data, size_t bytes) {
  if (!bytes) return true;
  const stn_cl_session *session = model->backend_state;
  const cl_int status =
      clEnqueueWriteBuffer(session->queue, memory, CL_TRUE, offset, bytes, data, 0, NULL, NULL);
  model->bytes_to_device += (int64_t)bytes;
  return stn_cl_check(session, status, "receive", "data");
}

bool stn_cl_download(stn_model *model, void *memory, size_t offset, void *data, size_t bytes) {
  if (!bytes) return true;
  const stn_cl_session *session = model->backend_state;
  const cl_int status =
      clEnqueueReadBuffer(session->queue, memory, CL_TRUE, offset, bytes, data, 0, NULL, NULL);
  model->bytes_from_device += (int64_t)bytes;
  return stn_cl_check(session, status, "return", "data");
}
