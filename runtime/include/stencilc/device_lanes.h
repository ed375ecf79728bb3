// The width of vectors on a device, which the host's tables and the device's code both need.
#ifndef STENCILC_DEVICE_LANES_H
#define STENCILC_DEVICE_LANES_H

#ifndef __OPENCL_VERSION__
#include "bricks.h"
#endif

#define STN_LANES_F32 4
#define STN_LANES_F64 2

#endif
