// The part of an array that a plot shows: a plane, or a line, which has one row.
#ifndef STENCILC_IO_SECTION_H
#define STENCILC_IO_SECTION_H

#include "core/inspect.h"

// The array's axis that runs along one direction of the picture.
typedef struct {
  stn_index size, stride;
} stn_direction;

typedef struct {
  stn_direction across, down;
  bool is_map;     // both directions are space, so its proportions mean something
  stn_index start; // the array's entry in the top left corner
  double *values;  // in the array's order; the owner frees them
  stn_index gathered, passed;
} stn_section;

// Axes of one entry are left out. With two or more space axes, the first runs across and the last down;
// otherwise the first axis (time, in a history) runs down and the last across. Any other axis is cut at
// its middle. False when out of memory.
bool stn_start_section(stn_section *cut, const stn_extents *shape, const bool is_space[STN_RANK]);

// Keeps what it needs of the array's next entries.
void stn_gather_section(stn_section *cut, stn_type type, const void *entries, size_t count);

double stn_section_value(const stn_section *cut, stn_index column, stn_index row);

#endif
