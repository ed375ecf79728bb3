// Chooses a stream's tile by a model of the device. Costs are the bytes that its memory could move meanwhile.
#ifndef STENCILC_OPENCL_TILE_H
#define STENCILC_OPENCL_TILE_H

#include "opencl/hardware.h"
#include "stencilc/program.h"

enum { STN_X, STN_Y, STN_Z }; // a grid of two axes has one entry along y

typedef struct {
  size_t local_bytes; // for one group
  bool shuffles, async;
} stn_cl_abilities;

typedef struct {
  const stn_cl_device *device;
  stn_cl_abilities abilities;
  const stn_stream *stream;
  int lanes;
  bool has_rows;
  size_t most_items;        // in a group
  int extra_registers;      // for each work-item, beyond the estimate
  stn_index size[STN_GRID]; // of the grid
  stn_index wish[STN_GRID]; // the tile is as near to this as fits; 0 for any
} stn_cl_problem;

typedef struct {
  int size[STN_GRID]; // planes, rows and vectors
  size_t groups[STN_GRID];
  int items;          // in a group; 0 if no tile fits the device
  int most_registers; // that a work-item can have, with as many groups at once as the cost assumes
  size_t local_bytes;
  bool shuffles;
  double distance, cost; // from the wish; of one launch
} stn_cl_tile;

stn_cl_tile stn_cl_choose_tile(const stn_cl_problem *problem);

// The cost of a nest's flat kernel over the problem's grid.
double stn_cl_flat_cost(const stn_cl_problem *problem, const stn_nest *nest);

#endif
