#include "opencl/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/binary_cache.h"

static const char *const prelude[] = {
#include "embedded/scalar.h.inc"

#include "embedded/device.h.inc"
    NULL};

// Everything that a binary depends on.
typedef struct {
  char *options, *key;
  const char *source; // the end of `key`
  bool optional;      // a failure to build it is no error
} recipe;

static void write_lines(FILE *out, const char *const *lines) {
  for (; *lines; lines++) {
    const size_t length = strlen(*lines);
    fprintf(out, "%s%s", *lines, length && (*lines)[length - 1] == '\n' ? "" : "\n");
  }
}

static bool write_recipe(recipe *plan, const stn_cl_device *device, const char *const *const *texts,
                         const char *options) {
  if (asprintf(&plan->options, "-cl-std=CL1.2 -w %s", options) < 0) plan->options = NULL;
  size_t length;
  FILE *key = plan->options ? open_memstream(&plan->key, &length) : NULL;
  if (!key) return false;
  const int start = fprintf(key, "%s\n%s\n%s\n%s\n%s\n", device->name, device->version, device->driver,
                            device->platform_version, plan->options);
  write_lines(key, prelude);
  for (; *texts; texts++) write_lines(key, *texts);
  const bool written = !ferror(key);
  if (fclose(key) || !written) return false;
  plan->source = plan->key + start;
  return true;
}

static cl_program build_from_cache(const stn_cl_session *session, const recipe *plan) {
  size_t bytes;
  unsigned char *binary = stn_cl_load_binary(plan->key, &bytes);
  if (!binary) return NULL;
  const unsigned char *binaries[] = {binary};
  const cl_device_id *device = &session->device.id;
  cl_program program = clCreateProgramWithBinary(session->context, 1, device, &bytes, binaries, NULL, NULL);
  if (program && clBuildProgram(program, 1, device, plan->options, NULL, NULL) != CL_SUCCESS) {
    clReleaseProgram(program);
    program = NULL;
  }
  free(binary);
  return program;
}

static void store_in_cache(cl_program program, const recipe *plan) {
  size_t bytes = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
  unsigned char *binary = bytes ? malloc(bytes) : NULL;
  if (!binary) return;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) == CL_SUCCESS)
    stn_cl_store_binary(plan->key, binary, bytes);
  free(binary);
}

static void report_log(const stn_cl_session *session, cl_program program) {
  const stn_cl_device *device = &session->device;
  size_t bytes = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = stn_cl_calloc(session->model, bytes + 1, 1);
  if (!log) return;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  size_t length = strlen(log);
  while (length && log[length - 1] == '\n') log[--length] = '\0';
  stn_fail(session->model, STN_ERROR_DEVICE, "device '%s'%s could not build the model's OpenCL program:\n%s",
           device->name, device->has_f64 ? "" : ", which has no f64 arithmetic,", log);
  free(log);
}

static cl_program build_from_source(const stn_cl_session *session, const recipe *plan) {
  const char *sources[] = {plan->source};
  cl_int status;
  cl_program program = clCreateProgramWithSource(session->context, 1, sources, NULL, &status);
  if (status == CL_SUCCESS)
    status = clBuildProgram(program, 1, &session->device.id, plan->options, NULL, NULL);
  if (status == CL_SUCCESS) return program;
  const bool refused =
      status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY; // by NVIDIA's assembler
  if (refused && !plan->optional) report_log(session, program);
  if (!refused) stn_cl_check(session, status, "build", "the model's OpenCL program");
  if (program) clReleaseProgram(program);
  return NULL;
}

static cl_program follow_recipe(const stn_cl_session *session, const recipe *plan) {
  if (session->device.compiles_at_launch) return build_from_source(session, plan);
  cl_program program = session->model->force_compile ? NULL : build_from_cache(session, plan);
  if (program) return program;
  program = build_from_source(session, plan);
  if (program) store_in_cache(program, plan);
  return program;
}

static cl_program build(const stn_cl_session *session, const char *const *const *texts, const char *options,
                        bool optional) {
  recipe plan = {.optional = optional};
  cl_program program = NULL;
  if (write_recipe(&plan, &session->device, texts, options))
    program = follow_recipe(session, &plan);
  else
    stn_cl_no_host_memory(session->model);
  free(plan.options);
  free(plan.key);
  return program;
}

cl_program stn_cl_build(const stn_cl_session *session, const char *const *const *texts, const char *options) {
  return build(session, texts, options, false);
}

cl_program stn_cl_try_build(const stn_cl_session *session, const char *const *const *texts,
                            const char *options) {
  return build(session, texts, options, true);
}
