// `stencilc devices`. This header needs no OpenCL header.
#ifndef STENCILC_OPENCL_DEVICES_H
#define STENCILC_OPENCL_DEVICES_H

#include <stdio.h>

// Describes every OpenCL device and marks the default one. Errors go to standard error. Returns the exit
// status, which is 1 if there is no device.
int stn_opencl_list_devices(FILE *out);

#endif
