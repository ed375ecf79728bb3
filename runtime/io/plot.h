// Pictures of arrays.
#ifndef STENCILC_IO_PLOT_H
#define STENCILC_IO_PLOT_H

#include <stdio.h>

#include "io/canvas.h"
#include "io/section.h"

typedef struct {
  stn_canvas canvas;
  stn_rectangle data; // the part that shows the array
} stn_plot;

// A section with one row is drawn as a line, any other as an image. False when out of memory.
bool stn_draw(stn_plot *plot, const stn_section *cut);

// Draws a section as a PNG file. False, with errno set, on failure.
bool stn_write_plot(FILE *stream, const stn_section *cut);

// Why no picture can be written, or NULL if one can.
const char *stn_plot_obstacle(void);

#endif
