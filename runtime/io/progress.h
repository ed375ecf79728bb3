// A progress bar for time loops, on standard error.
#ifndef STENCILC_IO_PROGRESS_H
#define STENCILC_IO_PROGRESS_H

#include "core/model.h"

typedef struct {
  double loop_start, next_drawing; // times
  bool shown, shares_terminal;
} stn_progress_bar;

// Does nothing unless standard error is a terminal. The bar shows once the run has taken a moment.
void stn_start_progress_bar(stn_progress_bar *bar, stn_model *model);

// Leaves the line clear.
void stn_end_progress_bar(stn_progress_bar *bar, stn_model *model);

#endif
