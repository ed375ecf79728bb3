#include "opencl/session.h"

#include <stdio.h>
#include <stdlib.h>

enum { COMMANDS_PER_MARKER = 128 };

#define NAMED(status)                                                                                        \
  case status: return #status

static const char *status_name(cl_int status) {
  switch (status) {
    NAMED(CL_DEVICE_NOT_AVAILABLE);
    NAMED(CL_COMPILER_NOT_AVAILABLE);
    NAMED(CL_OUT_OF_RESOURCES);
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAMED(CL_INVALID_VALUE);
    NAMED(CL_INVALID_COMMAND_QUEUE);
    NAMED(CL_INVALID_MEM_OBJECT);
    NAMED(CL_INVALID_BUILD_OPTIONS);
    NAMED(CL_INVALID_KERNEL_NAME);
    NAMED(CL_INVALID_ARG_INDEX);
    NAMED(CL_INVALID_ARG_SIZE);
    NAMED(CL_INVALID_KERNEL_ARGS);
    NAMED(CL_INVALID_WORK_GROUP_SIZE);
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
  default: return "OpenCL error";
  }
}

bool stn_cl_check(const stn_cl_session *session, cl_int status, const char *action, const char *subject) {
  if (status == CL_SUCCESS) return true;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    stn_fail(session->model, STN_ERROR_MEMORY, "out of %s memory: '%s' could not %s %s",
             status == CL_OUT_OF_HOST_MEMORY ? "host" : "device", session->device.name, action, subject);
  else
    stn_fail(session->model, STN_ERROR_DEVICE, "device '%s' could not %s %s: %s (%d)", session->device.name,
             action, subject, status_name(status), status);
  return false;
}

bool stn_cl_no_host_memory(stn_model *model) {
  stn_fail(model, STN_ERROR_MEMORY, "out of memory");
  return false;
}

void *stn_cl_calloc(stn_model *model, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) stn_cl_no_host_memory(model);
  return memory;
}

static bool uses_f64(const stn_program *program) {
  for (int i = 0; i < program->layout_count; i++)
    if (program->layouts[i].type == STN_F64) return true;
  for (int i = 0; i < program->nest_count; i++)
    for (int k = 0; k < program->nests[i]->scalar_count; k++)
      if (program->nests[i]->scalar_types[k] == STN_F64) return true;
  return false;
}

static const char *unsuitability(const stn_cl_device *device, const stn_program *program) {
  if (!device->usable) return "is not available, or cannot compile OpenCL C 1.2";
  if (!device->has_f64 && uses_f64(program)) return "has no f64 arithmetic, which this model needs";
  return NULL;
}

static bool choose_among(stn_cl_session *session, const stn_cl_devices *devices) {
  stn_model *model = session->model;
  const char *wanted = stn_cl_wanted_device(model->device);
  const int index = stn_cl_choose_device(devices, wanted);
  if (index < 0) {
    if (devices->count == 0)
      stn_fail(model, STN_ERROR_DEVICE, STN_CL_NO_DEVICE);
    else
      stn_fail(model, STN_ERROR_DEVICE, "no OpenCL device matches '%s'%s; `stencilc devices` lists them",
               wanted, wanted == model->device ? "" : " (from STENCILC_DEVICE)");
    return false;
  }
  const stn_cl_device *device = &devices->items[index];
  const char *fault = unsuitability(device, model->program);
  if (fault) {
    stn_fail(model, STN_ERROR_DEVICE, "device '%s' %s; `stencilc devices` lists the others", device->name,
             fault);
    return false;
  }
  session->device = *device;
  snprintf(session->description, sizeof session->description, "%s (%s, %s)", device->name,
           stn_cl_type_name(device->type), device->platform_name);
  return true;
}

static bool choose(stn_cl_session *session) {
  stn_cl_devices devices;
  const bool chosen =
      stn_cl_find_devices(&devices) ? choose_among(session, &devices) : stn_cl_no_host_memory(session->model);
  free(devices.items);
  return chosen;
}

static bool open_queue(stn_cl_session *session) {
  const stn_cl_device *device = &session->device;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform,
                                              0};
  cl_int status;
  session->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
  if (!stn_cl_check(session, status, "create", "a context")) return false;
  session->queue = clCreateCommandQueue(session->context, device->id, 0, &status);
  return stn_cl_check(session, status, "create", "a queue");
}

stn_cl_session *stn_cl_session_of(stn_model *model) {
  if (model->backend_state) return model->backend_state;
  stn_cl_session *session = stn_cl_calloc(model, 1, sizeof *session);
  if (!session) return NULL;
  session->model = model;
  if (choose(session) && open_queue(session)) return model->backend_state = session;
  stn_cl_close(session);
  return NULL;
}

void stn_cl_close(stn_cl_session *session) {
  for (int i = 0; i < 2; i++)
    if (session->markers[i]) clReleaseEvent(session->markers[i]);
  if (session->queue) clReleaseCommandQueue(session->queue);
  if (session->context) clReleaseContext(session->context);
  free(session);
}

bool stn_cl_pace(stn_cl_session *session) {
  if (++session->commands % COMMANDS_PER_MARKER) return true;
  cl_event oldest = session->markers[0];
  session->markers[0] = session->markers[1];
  session->markers[1] = NULL;
  cl_int status = clEnqueueMarkerWithWaitList(session->queue, 0, NULL, &session->markers[1]);
  if (status == CL_SUCCESS) status = clFlush(session->queue);
  if (oldest) {
    if (status == CL_SUCCESS) status = clWaitForEvents(1, &oldest);
    clReleaseEvent(oldest);
  }
  return stn_cl_check(session, status, "complete", "its work");
}
