#include "io/colour_scale.h"

#include <math.h>
#include <stdlib.h>

#define NEGLIGIBLE 1e-5 // of the peak: rounding errors, and the faint rim that runs ahead of a wave
#define CLIP_PERCENTILE 0.98
#define GAIN_EXPONENT 0.65 // below 1, it deepens the colours of weak amplitudes

enum { STOPS = 7 };

static const stn_colour diverging[STOPS] = {{10, 40, 110},   {40, 100, 190}, {130, 180, 230}, {255, 255, 255},
                                            {245, 160, 120}, {205, 60, 45},  {110, 5, 25}};
static const stn_colour sequential[STOPS] = {{25, 20, 70},    {45, 65, 130},  {35, 115, 150}, {40, 160, 140},
                                             {110, 195, 105}, {200, 220, 90}, {255, 245, 170}};
static const stn_colour not_finite = {255, 0, 255};

stn_colour_scale stn_range_of(const double *values, size_t count) {
  stn_colour_scale range = {.low = INFINITY, .high = -INFINITY};
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) continue;
    range.low = fmin(range.low, values[i]);
    range.high = fmax(range.high, values[i]);
  }
  return range.low <= range.high ? range : (stn_colour_scale){0};
}

static int compare_reals(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

// A high percentile of the magnitudes above `least`, of which there are some.
static double clip_level(double *values, size_t count, double least) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (isfinite(values[i]) && fabs(values[i]) > least) values[kept++] = fabs(values[i]);
  qsort(values, kept, sizeof *values, compare_reals);
  return values[(size_t)(CLIP_PERCENTILE * (double)kept)];
}

stn_colour_scale stn_choose_scale(double *values, size_t count) {
  stn_colour_scale range = stn_range_of(values, count);
  double negligible = NEGLIGIBLE * fmax(-range.low, range.high);
  if (range.low >= -negligible || range.high <= negligible) return range;
  double clip = clip_level(values, count, negligible);
  return (stn_colour_scale){.low = -clip, .high = clip, .diverging = true};
}

double stn_place_on_scale(const stn_colour_scale *scale, double value) {
  double half_span = scale->high / 2 - scale->low / 2; // the whole span could overflow
  return half_span > 0 ? fmin(1, fmax(0, (value / 2 - scale->low / 2) / half_span)) : 0.5;
}

static uint8_t blend(uint8_t from, uint8_t to, double part) {
  return (uint8_t)lround(from + part * (to - from));
}

stn_colour stn_colour_of(const stn_colour_scale *scale, double value) {
  if (!isfinite(value)) return not_finite;
  double place = stn_place_on_scale(scale, value), amplitude = 2 * place - 1;
  if (scale->diverging) place = (1 + copysign(pow(fabs(amplitude), GAIN_EXPONENT), amplitude)) / 2;
  place *= STOPS - 1;
  double stop = fmin(floor(place), STOPS - 2);
  const stn_colour *pair = (scale->diverging ? diverging : sequential) + (int)stop;
  return (stn_colour){blend(pair[0].red, pair[1].red, place - stop),
                      blend(pair[0].green, pair[1].green, place - stop),
                      blend(pair[0].blue, pair[1].blue, place - stop)};
}
