#include "io/plot.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/colour_scale.h"

enum {
  USUAL_SIDE = 800, // in pixels; smaller arrays are magnified towards it
  LONGEST_SIDE = 1600,
  MOST_ASPECT = 4,
  LINE_PLOT_HEIGHT = 400,
  MARGIN = 20,
  GAP = 8,
  BAR_WIDTH = 20,
  INDEX_WIDTH = 6 * STN_LETTER_WIDTH,
  VALUE_WIDTH = 11 * STN_LETTER_WIDTH
};

typedef struct {
  int64_t first, end;
} span;

// The entries that one of `pixels` pixels shows; never none.
static span span_of(int pixel, int pixels, int64_t size) {
  int64_t first = pixel * size / pixels, end = (pixel + 1) * size / pixels;
  return (span){first, end > first ? end : first + 1};
}

// ---- Images

// Where a pixel covers several entries it shows the strongest, so that thin arrivals and NaNs survive.
static double strongest_in(const stn_section *cut, span columns, span rows) {
  double strongest = 0;
  for (int64_t column = columns.first; column < columns.end; column++)
    for (int64_t row = rows.first; row < rows.end; row++) {
      double value = stn_section_value(cut, column, row);
      if (isnan(value) || fabs(value) > fabs(strongest)) strongest = value;
    }
  return strongest;
}

// Pixels for each entry: a whole number, unless the side must shrink.
static double magnification(int64_t size) {
  return size > LONGEST_SIDE ? LONGEST_SIDE / (double)size : fmax(1, floor(USUAL_SIDE / (double)size));
}

static stn_rectangle image_area(const stn_section *cut) {
  double across = magnification(cut->across.size), down = magnification(cut->down.size);
  if (cut->is_map) across = down = fmin(across, down);
  double width = across * (double)cut->across.size, height = down * (double)cut->down.size;
  return (stn_rectangle){MARGIN + INDEX_WIDTH, MARGIN, (int)lround(fmax(width, height / MOST_ASPECT)),
                         (int)lround(fmax(height, width / MOST_ASPECT))};
}

static void draw_colour_bar(stn_canvas *canvas, stn_rectangle bar, const stn_colour_scale *scale) {
  for (int y = 0; y < bar.height; y++) {
    double part = (double)y / (bar.height - 1);
    stn_fill(canvas, (stn_rectangle){bar.left, bar.top + y, bar.width, 1},
             stn_colour_of(scale, (1 - part) * scale->high + part * scale->low));
  }
  stn_outline(canvas, bar);
  int x = bar.left + bar.width + GAP;
  stn_label(canvas, x, bar.top, 0, "%.4g", scale->high);
  stn_label(canvas, x, bar.top + bar.height / 2, 0, "%.4g", scale->low / 2 + scale->high / 2);
  stn_label(canvas, x, bar.top + bar.height, 0, "%.4g", scale->low);
}

// `values` has room for two copies of the pixels.
static void paint_image(stn_plot *plot, const stn_section *cut, double *values) {
  stn_rectangle area = plot->data;
  size_t count = (size_t)area.width * (size_t)area.height;
  for (int x = 0; x < area.width; x++)
    for (int y = 0; y < area.height; y++)
      values[y * area.width + x] = strongest_in(cut, span_of(x, area.width, cut->across.size),
                                                span_of(y, area.height, cut->down.size));
  stn_colour_scale scale = stn_choose_scale(memcpy(values + count, values, count * sizeof *values), count);
  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      stn_fill(&plot->canvas, (stn_rectangle){area.left + x, area.top + y, 1, 1},
               stn_colour_of(&scale, values[y * area.width + x]));
  draw_colour_bar(&plot->canvas,
                  (stn_rectangle){area.left + area.width + MARGIN, area.top, BAR_WIDTH, area.height}, &scale);
  stn_label(&plot->canvas, area.left - GAP, area.top, 1, "0");
  stn_label(&plot->canvas, area.left - GAP, area.top + area.height, 1, "%" PRId64, cut->down.size - 1);
}

static bool start_plot(stn_plot *plot, stn_rectangle area, int room_at_right) {
  plot->data = area;
  return stn_start_canvas(&plot->canvas, area.left + area.width + room_at_right,
                          area.top + area.height + GAP + STN_LETTER_HEIGHT + MARGIN);
}

static bool draw_image(stn_plot *plot, const stn_section *cut) {
  stn_rectangle area = image_area(cut);
  double *values = calloc(2 * (size_t)area.width * (size_t)area.height, sizeof *values);
  bool started = values && start_plot(plot, area, MARGIN + BAR_WIDTH + GAP + VALUE_WIDTH);
  if (started) paint_image(plot, cut, values);
  free(values);
  return started;
}

// ---- Lines

// The line's height at a fractional index.
static double interpolate(const stn_section *cut, double position) {
  int64_t index = (int64_t)position;
  double part = position - (double)index, value = stn_section_value(cut, index, 0);
  return part > 0 ? (1 - part) * value + part * stn_section_value(cut, index + 1, 0) : value;
}

// The least and greatest height of the line in one column of pixels; NaN if it is not finite there.
static void find_stroke(const stn_section *cut, int column, double stroke[2]) {
  double last = (double)(cut->across.size - 1);
  double from = last * column / USUAL_SIDE, to = last * (column + 1) / USUAL_SIDE;
  stroke[0] = stroke[1] = interpolate(cut, from);
  for (int64_t index = (int64_t)ceil(from); index <= (int64_t)ceil(to); index++) {
    double value = interpolate(cut, fmin((double)index, to));
    stroke[0] = stn_min_f64(stroke[0], value);
    stroke[1] = stn_max_f64(stroke[1], value);
  }
}

static int row_of(stn_rectangle area, const stn_colour_scale *range, double value) {
  return area.top + GAP + (int)lround((1 - stn_place_on_scale(range, value)) * (area.height - 1 - 2 * GAP));
}

static void paint_line(stn_plot *plot, const stn_section *cut) {
  const stn_colour line = {30, 80, 170}, zero_line = {200, 200, 200};
  stn_canvas *canvas = &plot->canvas;
  stn_rectangle area = plot->data;
  double strokes[2 * USUAL_SIDE];
  for (int x = 0; x < USUAL_SIDE; x++) find_stroke(cut, x, &strokes[2 * (size_t)x]);
  stn_colour_scale range = stn_range_of(strokes, sizeof strokes / sizeof *strokes);
  if (range.low < 0 && range.high > 0)
    stn_fill(canvas, (stn_rectangle){area.left, row_of(area, &range, 0), area.width, 1}, zero_line);
  for (int x = 0; x < USUAL_SIDE; x++) {
    const double *stroke = &strokes[2 * (size_t)x];
    int top = row_of(area, &range, stroke[1]), bottom = row_of(area, &range, stroke[0]);
    if (isfinite(stroke[0]) && isfinite(stroke[1]))
      stn_fill(canvas, (stn_rectangle){area.left + x, top, 2, bottom - top + 2}, line);
    else
      stn_fill(canvas, (stn_rectangle){area.left + x, area.top, 1, area.height}, stn_colour_of(&range, NAN));
  }
  stn_label(canvas, area.left - GAP, row_of(area, &range, range.high), 1, "%.4g", range.high);
  stn_label(canvas, area.left - GAP, row_of(area, &range, range.low), 1, "%.4g", range.low);
}

static bool draw_line(stn_plot *plot, const stn_section *cut) {
  stn_rectangle area = {GAP + VALUE_WIDTH + GAP, MARGIN, USUAL_SIDE, LINE_PLOT_HEIGHT};
  if (!start_plot(plot, area, MARGIN)) return false;
  if (cut->across.size) paint_line(plot, cut);
  return true;
}

bool stn_draw(stn_plot *plot, const stn_section *cut) {
  if (!(cut->down.size == 1 ? draw_line(plot, cut) : draw_image(plot, cut))) return false;
  stn_rectangle area = plot->data;
  stn_outline(&plot->canvas, area);
  int y = area.top + area.height + GAP + STN_LETTER_HEIGHT / 2;
  stn_label(&plot->canvas, area.left, y, 0, "0");
  if (cut->across.size > 1)
    stn_label(&plot->canvas, area.left + area.width, y, 1, "%" PRId64, cut->across.size - 1);
  return true;
}
