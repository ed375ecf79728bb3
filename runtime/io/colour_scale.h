// From values to colours.
#ifndef STENCILC_IO_COLOUR_SCALE_H
#define STENCILC_IO_COLOUR_SCALE_H

#include <stddef.h>

#include "io/canvas.h"

typedef struct {
  double low, high; // values beyond them take the colours of the ends
  bool diverging;   // blue through white to red, centred on zero
} stn_colour_scale;

// From the least finite value to the greatest; 0 to 0 if there is none.
stn_colour_scale stn_range_of(const double *values, size_t count);

// Values of both signs get a diverging scale, clipped so that weak arrivals show beside a strong source.
// Others get a sequential one over their range. Overwrites `values`.
stn_colour_scale stn_choose_scale(double *values, size_t count);

// Where a value lies on a scale, 0 to 1.
double stn_place_on_scale(const stn_colour_scale *scale, double value);

// A NaN or an infinity is magenta, which is on neither scale.
stn_colour stn_colour_of(const stn_colour_scale *scale, double value);

#endif
