// A picture in memory, and the few things that plots draw on one.
#ifndef STENCILC_IO_CANVAS_H
#define STENCILC_IO_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

enum { STN_LETTER_WIDTH = 12, STN_LETTER_HEIGHT = 14 };

typedef struct {
  uint8_t red, green, blue;
} stn_colour;

typedef struct {
  int left, top, width, height;
} stn_rectangle;

typedef struct {
  int width, height;
  stn_colour *pixels; // by rows, from the top; the owner frees them
} stn_canvas;

// A white canvas. False when out of memory.
bool stn_start_canvas(stn_canvas *canvas, int width, int height);

// Whatever falls off the canvas is dropped.
void stn_fill(stn_canvas *canvas, stn_rectangle area, stn_colour colour);

// A line just outside an area.
void stn_outline(stn_canvas *canvas, stn_rectangle area);

// Writes a number as printf does. `alignment` is the part of its width that lies left of `x`, 0 to 1;
// `y` is its middle.
void stn_label(stn_canvas *canvas, int x, int y, double alignment, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
