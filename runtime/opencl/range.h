// The work-items and groups that cover a box. stn_locate, in stencilc/device.h, is the other half.
#ifndef STENCILC_OPENCL_RANGE_H
#define STENCILC_OPENCL_RANGE_H

#include "opencl/hardware.h"

#define STN_CL_MOST_GROUPS 65535 // along the second or third dimension of one launch

typedef struct {
  size_t count[3];   // inner, middle and outer; each at least 1
  int rank;          // how many of them the kernel has
  size_t item_bytes; // the memory traffic of one work-item; 0 if the order of groups does not matter
  int planes;        // beside its own that a work-item reads of one buffer, if that is known
} stn_cl_work;

// The third dimension may hold too many groups for one launch.
typedef struct {
  size_t global[3], local[3];
} stn_cl_range;

// `most_items` is the kernel's own limit on a group.
stn_cl_range stn_cl_cover(const stn_cl_device *device, size_t most_items, const stn_cl_work *work);

#endif
