// The backend's calls on memory, where each piece is a cl_mem.
#ifndef STENCILC_OPENCL_MEMORY_H
#define STENCILC_OPENCL_MEMORY_H

#include "core/model.h"

void *stn_cl_allocate(stn_model *model, size_t bytes);
void stn_cl_release(stn_model *model, void *memory, size_t bytes);
bool stn_cl_upload(stn_model *model, void *memory, size_t offset, const void *data, size_t bytes);
bool stn_cl_download(stn_model *model, void *memory, size_t offset, void *data, size_t bytes);

#endif
