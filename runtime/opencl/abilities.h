// What a device can do beyond OpenCL 1.2 and its reported limits, as far as a probe build confirms it.
#ifndef STENCILC_OPENCL_ABILITIES_H
#define STENCILC_OPENCL_ABILITIES_H

#include "opencl/session.h"
#include "opencl/tile.h"

stn_cl_abilities stn_cl_probe(const stn_cl_session *session);

#endif
