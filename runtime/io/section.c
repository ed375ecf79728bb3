#include "io/section.h"

#include <stdlib.h>

// Counts the axes with more than one entry, among those that `eligible` marks, and finds the outermost.
static int find_long_axes(const stn_extents *shape, const bool *eligible, int *first, int *last) {
  int count = 0;
  *first = *last = -1;
  for (int axis = 0; axis < shape->rank; axis++) {
    if (shape->size[axis] == 1 || (eligible && !eligible[axis])) continue;
    if (!count++) *first = axis;
    *last = axis;
  }
  return count;
}

bool stn_start_section(stn_section *cut, const stn_extents *shape, const bool is_space[STN_RANK]) {
  *cut = (stn_section){.across = {.size = 1}, .down = {.size = 1}};
  int across, down;
  cut->is_map = find_long_axes(shape, is_space, &across, &down) >= 2;
  if (!cut->is_map) find_long_axes(shape, NULL, &down, &across);
  stn_index stride = 1;
  for (int axis = shape->rank - 1; axis >= 0; stride *= shape->size[axis--]) {
    stn_direction along = {shape->size[axis], stride};
    if (axis == across)
      cut->across = along;
    else if (axis == down)
      cut->down = along;
    else
      cut->start += along.size / 2 * stride;
  }
  if (!stride) *cut = (stn_section){.down = {.size = 1}}; // an empty array is a line of no length
  cut->values = calloc((size_t)(cut->across.size * cut->down.size) + 1, sizeof *cut->values);
  return cut->values;
}

void stn_gather_section(stn_section *cut, stn_type type, const void *entries, size_t count) {
  stn_direction slow = cut->is_map ? cut->across : cut->down, fast = cut->is_map ? cut->down : cut->across;
  for (; cut->gathered < slow.size * fast.size; cut->gathered++) {
    stn_index entry =
        cut->start + cut->gathered / fast.size * slow.stride + cut->gathered % fast.size * fast.stride;
    size_t place = (size_t)(entry - cut->passed);
    if (place >= count) break;
    stn_convert(STN_F64, &cut->values[cut->gathered], type,
                (const char *)entries + place * stn_type_size(type), 1);
  }
  cut->passed += (stn_index)count;
}

double stn_section_value(const stn_section *cut, stn_index column, stn_index row) {
  return cut->values[cut->is_map ? column * cut->down.size + row : row * cut->across.size + column];
}
