// Keeps the entries outside the grid true to the boundary rules, in one launch for each buffer.
#ifndef STENCILC_OPENCL_REFRESH_H
#define STENCILC_OPENCL_REFRESH_H

#include "opencl/session.h"

// The backend's refresh.
void stn_cl_refresh(stn_model *model, int field, int buffer, stn_index first_slot, stn_index last_slot,
                    bool constants);

// What follows a write to some slots of a buffer.
void stn_cl_refresh_images(stn_cl_session *session, int field, cl_mem buffer, stn_index first_slot,
                           stn_index last_slot);

void stn_cl_close_refresher(stn_cl_session *session);

#endif
