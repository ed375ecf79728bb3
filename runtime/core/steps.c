// The range of a time loop, and reports of its progress.
#include <time.h>

#include "core/state.h"

#define SECONDS_BETWEEN_REPORTS 0.25
#define FEWEST_STEPS_BETWEEN 16 // a report waits for the backend, which cuts time tiles short

double stn_steady_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int stn_steps(stn_model *model, int64_t first, int64_t last) {
  if (!stn_begin_call(model)) return stn_status(model);
  model->state->first_step = first;
  model->state->last_step = last;
  return STN_OK;
}

void stn_begin_steps(stn_model *model, stn_index *first, stn_index *last) {
  stn_state *state = model->state;
  *first = stn_max_i64(stn_max_i64(*first, 0), state->first_step);
  *last = stn_min_i64(*last, state->last_step);
  if (!stn_running(model) || *first > *last) {
    *first = 0;
    *last = -1;
  }
  state->progress = (stn_progress){.steps = *last - *first + 1, .between = FEWEST_STEPS_BETWEEN};
  if (!model->on_progress || state->progress.steps == 0) return;
  state->progress.reported_at = stn_steady_seconds();
  model->on_progress(model->progress_context, 0, state->progress.steps);
}

// Launches return before their work is done, so the clock cannot say when a report is due. The steps
// between reports follow the pace that the last report measured.
static void report_progress(stn_model *model, stn_progress *progress) {
  model->program->backend->finish(model);
  const double now = stn_steady_seconds(), elapsed = now - progress->reported_at;
  if (elapsed < SECONDS_BETWEEN_REPORTS / 2)
    progress->between *= 2;
  else if (elapsed > SECONDS_BETWEEN_REPORTS * 2 && progress->between > FEWEST_STEPS_BETWEEN)
    progress->between /= 2;
  progress->reported = progress->done;
  progress->reported_at = now;
  model->on_progress(model->progress_context, progress->done, progress->steps);
}

void stn_end_step(stn_model *model) {
  if (!stn_running(model)) return;
  stn_progress *progress = &model->state->progress;
  model->steps_done++;
  progress->done++;
  if (model->on_progress &&
      (progress->done == progress->steps || progress->done - progress->reported >= progress->between))
    report_progress(model, progress);
}
