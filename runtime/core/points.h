// Off-grid points, as the builders of their tables see them.
#ifndef STENCILC_CORE_POINTS_H
#define STENCILC_CORE_POINTS_H

#include "core/state.h"

#define STN_WIDEST_SINC 10

typedef struct {
  stn_model *model;
  int id;
  const stn_points_info *info;
  stn_index count;
  int radius;
  const double *coordinates; // count by space axes, each no more than a cell outside the grid
} stn_point_list;

// A point's position along a space axis, in cells from node 0.
double stn_cells_along(const stn_point_list *list, stn_index point, int axis);

// Gives the weights of the 2 * radius entries from base + 1 - radius on, and returns the base.
stn_index stn_weigh(const stn_point_list *list, stn_index point, int axis, bool staggered, double *weights);

bool stn_write_table(stn_model *model, int field, void *entries);

// Writes a spread's tables, and places the nests that run over its cells.
bool stn_build_spread(const stn_point_list *list, int spread);

// Gives sites to every nest that is placed in that way over that list.
typedef stn_index (*stn_locator)(const void *context, stn_index index, int axis);
bool stn_place_nests(stn_model *model, stn_placing placing, int list, stn_index count, stn_locator locate,
                     const void *context);

#endif
