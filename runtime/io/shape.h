// Shapes of arrays. Only the rank and the sizes of a stn_extents count here.
#ifndef STENCILC_IO_SHAPE_H
#define STENCILC_IO_SHAPE_H

#include "core/inspect.h"

typedef struct {
  char text[STN_RANK * 22 + 4];
} stn_shape_text;

// As NumPy writes a shape: `()`, `(3,)`, `(3, 4)`. An unknown size is `?`.
stn_shape_text stn_describe_shape(const stn_extents *shape);

bool stn_same_shape(const stn_extents *a, const stn_extents *b);

// How many of the sizes are unknown.
int stn_count_unknown(const stn_extents *shape);

// False if the bytes of such an array overflow. Unknown sizes count as 1.
bool stn_count_bytes(const stn_extents *shape, size_t width, size_t *bytes);

#endif
