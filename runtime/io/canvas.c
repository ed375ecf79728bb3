#include "io/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DOT = 2, GLYPH_COLUMNS = 5, GLYPH_ROWS = 7 };

static const stn_colour ink = {60, 60, 60};

// A glyph is its rows from the top, and a row's highest bit is its leftmost dot.
static const char letters[] = "0123456789+-.e";
static const uint8_t glyphs[][GLYPH_ROWS] = {
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 20, 4, 4, 4, 31},   {14, 17, 1, 2, 4, 8, 31},
    {30, 1, 1, 14, 1, 1, 30},     {2, 6, 10, 18, 31, 2, 2},   {31, 16, 16, 30, 1, 1, 30},
    {14, 16, 16, 30, 17, 17, 14}, {31, 1, 2, 2, 4, 4, 4},     {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 1, 14},   {0, 4, 4, 31, 4, 4, 0},     {0, 0, 0, 15, 0, 0, 0},
    {0, 0, 0, 0, 0, 0, 4},        {0, 0, 14, 17, 31, 16, 15},
};

bool stn_start_canvas(stn_canvas *canvas, int width, int height) {
  size_t bytes = (size_t)width * (size_t)height * sizeof(stn_colour);
  *canvas = (stn_canvas){width, height, malloc(bytes)};
  if (canvas->pixels) memset(canvas->pixels, UINT8_MAX, bytes);
  return canvas->pixels;
}

void stn_fill(stn_canvas *canvas, stn_rectangle area, stn_colour colour) {
  for (int y = area.top < 0 ? 0 : area.top; y < area.top + area.height && y < canvas->height; y++)
    for (int x = area.left < 0 ? 0 : area.left; x < area.left + area.width && x < canvas->width; x++)
      canvas->pixels[y * canvas->width + x] = colour;
}

void stn_outline(stn_canvas *canvas, stn_rectangle area) {
  stn_fill(canvas, (stn_rectangle){area.left - 1, area.top - 1, area.width + 2, 1}, ink);
  stn_fill(canvas, (stn_rectangle){area.left - 1, area.top + area.height, area.width + 2, 1}, ink);
  stn_fill(canvas, (stn_rectangle){area.left - 1, area.top, 1, area.height}, ink);
  stn_fill(canvas, (stn_rectangle){area.left + area.width, area.top, 1, area.height}, ink);
}

static void draw_letter(stn_canvas *canvas, int left, int top, char letter) {
  const char *known = strchr(letters, letter);
  if (!known) return;
  for (int row = 0; row < GLYPH_ROWS; row++)
    for (int column = 0; column < GLYPH_COLUMNS; column++)
      if (glyphs[known - letters][row] >> (GLYPH_COLUMNS - 1 - column) & 1)
        stn_fill(canvas, (stn_rectangle){left + column * DOT, top + row * DOT, DOT, DOT}, ink);
}

void stn_label(stn_canvas *canvas, int x, int y, double alignment, const char *format, ...) {
  char text[32];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  int left = x - (int)(alignment * (double)(strlen(text) * STN_LETTER_WIDTH));
  for (int i = 0; text[i]; i++)
    draw_letter(canvas, left + i * STN_LETTER_WIDTH, y - STN_LETTER_HEIGHT / 2, text[i]);
}
