// What a backend needs to keep the entries outside the grid (ghosts) true to the boundary rules.
//
// To find what a position holds, go through its dimensions in order, with a sign of +1. An index that is
// in the dimension's table multiplies the sign by its own and is replaced by its source; if it has an
// ending, the position holds the sign times that side's constant, and the look-up stops. Otherwise it
// holds the sign, and each entry_sign, times the entry reached.
//
// On a paged field, page 0 of each slot is the page of zeros, and must not be written. A mirrored last
// entry that is outside the region holds zero, and so do its images: the ghosts whose `stored` is not their
// source.
#ifndef STENCILC_CORE_GHOSTS_H
#define STENCILC_CORE_GHOSTS_H

#include "core/model.h"

typedef struct {
  int64_t index, source, stored;
  int32_t sign, ending, entry_sign; // as in stn_found
} stn_ghost;

// One dimension of a field's layout. Indices 0 to inside - 1 stand for themselves.
typedef struct {
  stn_index inside; // the size, less one if the last entry lies beyond a mirror
  int low, count;   // the ghosts are indices -low to -1, then `inside` to the end of the halo
  stn_ghost *ghosts;
  stn_value constant[2]; // of the low and high side, in the field's type (f64 for reals)
} stn_ghost_table;

// One table for each dimension. They are empty for a derived field, and for one with no entries.
const stn_ghost_table *stn_ghosts_of(const stn_model *model, int field);

// One box of a region, cut to the grid.
typedef struct {
  stn_box box; // by dimension of the layout
  stn_index first_slot, last_slot;
} stn_region_box;

// The boxes, none empty, of a paged field.
const stn_region_box *stn_region_of(const stn_model *model, int field, int *count);

// Changes whenever a field's geometry, ghost tables or region do, so that a backend can keep copies.
int64_t stn_layout_stamp(const stn_model *model, int field);

// The host backend's refresh.
void stn_host_refresh(stn_model *model, int field, int buffer, stn_index first_slot, stn_index last_slot,
                      bool constants);

#endif
