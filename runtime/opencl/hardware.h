// What the machine's OpenCL devices are and can do, and which of them to use.
#ifndef STENCILC_OPENCL_HARDWARE_H
#define STENCILC_OPENCL_HARDWARE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

#define STN_CL_GROUP 256 // work-items in a full group of a flat kernel
#define STN_CL_TEXT 256
#define STN_CL_NO_DEVICE                                                                                     \
  "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL to run on the CPU"

typedef enum { STN_CL_OTHER_VENDOR, STN_CL_AMD, STN_CL_NVIDIA, STN_CL_INTEL } stn_cl_vendor;
typedef enum { STN_CL_OTHER_TYPE, STN_CL_CPU, STN_CL_GPU } stn_cl_type; // from least to most preferred

typedef struct {
  cl_platform_id platform;
  cl_device_id id;
  char name[STN_CL_TEXT], version[STN_CL_TEXT], driver[STN_CL_TEXT];
  char platform_name[STN_CL_TEXT], platform_version[STN_CL_TEXT];
  stn_cl_vendor vendor;
  stn_cl_type type;
  cl_uint width; // of a warp or wavefront; on a CPU, the floats in a vector
  cl_uint units, megahertz;
  cl_uint filling_groups; // how many full groups run at once, when registers do not limit them
  size_t most_items, most_items_along[3];
  cl_ulong memory, largest_buffer, local_memory;
  bool usable;        // it is available and compiles OpenCL C 1.2
  bool shares_memory; // with the host
  bool has_f64, rounds_division;
  bool compiles_at_launch; // and caches the result, so asking for a binary would compile everything twice
} stn_cl_device;

typedef struct {
  int count;
  stn_cl_device *items; // the caller frees this
} stn_cl_devices;

// Every device of every platform that answers. False only when out of memory.
bool stn_cl_find_devices(stn_cl_devices *devices);

// `given` if it says anything, else the environment's STENCILC_DEVICE if that does, else NULL.
const char *stn_cl_wanted_device(const char *given);

// The index of the device that `wanted` names, by index or by part of its name, vendor, type or platform in
// any case; of several, the best. NULL names them all. Returns -1 if there is none.
int stn_cl_choose_device(const stn_cl_devices *devices, const char *wanted);

const char *stn_cl_vendor_name(stn_cl_vendor vendor);
const char *stn_cl_type_name(stn_cl_type type);

#endif
