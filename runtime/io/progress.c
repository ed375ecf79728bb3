#include "io/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "core/state.h"

#define ERASE_LINE "\033[K"
#define FIRST_DELAY 0.3
#define REDRAW_DELAY 0.1

static const char full[] = "##############################";

static void draw(void *context, stn_index done, stn_index steps) {
  stn_progress_bar *bar = context;
  double now = stn_steady_seconds();
  if (!done) bar->loop_start = now;
  if (now < bar->next_drawing || !done) return;
  bar->next_drawing = now + REDRAW_DELAY;
  bar->shown = true;
  double part = (double)done / (double)steps;
  int width = (int)sizeof full - 1;
  fprintf(stderr, "[%-*.*s] step %" PRId64 " of %" PRId64 ", %.0f s left" ERASE_LINE "\r", width,
          (int)(part * width), full, done, steps, (now - bar->loop_start) * (1 - part) / part);
  // This waits in the buffer of standard output, and clears the bar just before the model prints a line.
  if (bar->shares_terminal) fputs(ERASE_LINE, stdout);
}

void stn_start_progress_bar(stn_progress_bar *bar, stn_model *model) {
  double now = stn_steady_seconds();
  *bar = (stn_progress_bar){
      .loop_start = now, .next_drawing = now + FIRST_DELAY, .shares_terminal = isatty(STDOUT_FILENO)};
  if (!isatty(STDERR_FILENO)) return;
  model->on_progress = draw;
  model->progress_context = bar;
}

void stn_end_progress_bar(stn_progress_bar *bar, stn_model *model) {
  model->on_progress = NULL;
  model->progress_context = NULL;
  if (bar->shown) fputs(ERASE_LINE, stderr);
}
