// One of a model's streams on the device at hand: its tile, what it saves, and its kernel.
#ifndef STENCILC_OPENCL_STREAM_H
#define STENCILC_OPENCL_STREAM_H

#include "opencl/launch.h"
#include "opencl/tile.h"

typedef struct {
  stn_cl_session *session;
  stn_cl_problem problem;
  stn_cl_tile tile; // it has no items if the stream is not to be used
  double saving;    // for each step, over the flat kernels
  stn_cl_kernel kernel, copier;
  stn_value *scalars;
} stn_cl_stream;

// True if a nest runs over points or cells, and so is not part of a stream's kernel.
static inline bool stn_cl_is_sparse(const stn_nest *nest) {
  return nest->placing == STN_BY_POINT || nest->placing == STN_BY_CELL;
}

// The layout's dimension along STN_X, STN_Y or STN_Z, or -1.
static inline int stn_cl_dimension(const stn_cl_stream *stream, int along) {
  return stream->problem.has_rows || along == STN_X ? along : along == STN_Z ? 1 : -1;
}

// The entries of a stream's grid.
double stn_cl_stream_points(const stn_model *model, const stn_stream *info);

// Chooses a tile for the present sizes. `wish` is as stn_tile takes it. The stream is zeroed or closed.
void stn_cl_plan_stream(stn_cl_stream *stream, stn_cl_session *session, const stn_stream *info,
                        stn_cl_abilities abilities, const stn_index *wish);

// Builds the kernel if need be, for a smaller tile if the device cannot run it well. If none will do, this
// gives false and leaves the stream with no tile; that is no error.
bool stn_cl_prepare_stream(stn_cl_stream *stream);

// `buffers` are in the order of the stream's table.
bool stn_cl_launch_stream(stn_cl_stream *stream, const cl_mem *buffers);

bool stn_cl_copy_box(stn_cl_stream *stream, cl_mem from, cl_mem to, const stn_box *box);

// Records the tile in the model's measurements.
void stn_cl_report_tile(const stn_cl_stream *stream);

void stn_cl_close_stream(stn_cl_stream *stream);

#endif
