// The range and norm of an array, gathered a piece at a time.
#ifndef STENCILC_IO_SUMMARY_H
#define STENCILC_IO_SUMMARY_H

#include <stdio.h>

#include "core/inspect.h"

// Starts zeroed but for its type.
typedef struct {
  stn_type type;
  bool has_entries, not_finite;
  stn_value least, most;
  long double squares; // wide enough for the square of any f64
} stn_summary;

void stn_summarise(stn_summary *summary, const void *entries, size_t count);

// Writes `name = value` for a scalar, and otherwise the shape, minimum, maximum and norm.
void stn_print_summary(FILE *stream, const char *name, const stn_extents *shape, const stn_summary *summary);

#endif
