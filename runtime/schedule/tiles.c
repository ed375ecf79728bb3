// Skewed wavefront tiles. The jobs are split into passes of a few steps. A task is one pass over one
// column of tiles, which it walks along the first axis. Every dependence points to an earlier pass or a
// lower tile, so a task only follows its neighbours, with no barrier until the batch ends.
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "schedule/schedule.h"

enum { SPINS_BEFORE_YIELD = 400, PROGRESS_SLOTS = 1024 };

typedef struct {
  int first_job, end_job;
  stn_index first[STN_GRID], last[STN_GRID]; // tiles; neither falls from one pass to the next
  stn_index first_task;
} Pass;

// Task i reports in slot i mod PROGRESS_SLOTS, once the task that had the slot is done.
typedef struct {
  _Alignas(64) atomic_llong mark;
} Progress;

typedef struct {
  const stn_model *model;
  const stn_batch *batch;
  stn_tile_shape shape;
  Pass *passes;
  int pass_count, threads;
  stn_index task_count, marks; // a task's marks: one for each tile along the first axis, then "done"
  Progress *progress;
  atomic_llong next;
} Wavefront;

static void find_tiles(const Wavefront *w, Pass *pass) {
  const stn_grid *grid = &w->batch->grid;
  for (int g = 0; g < grid->rank; g++) {
    stn_index least = STN_FAR, most = 0;
    for (int j = pass->first_job; j < pass->end_job; j++) {
      least = stn_min_i64(least, w->batch->jobs[j].lag[g]);
      most = stn_max_i64(most, w->batch->jobs[j].lag[g]);
    }
    const int leans = grid->axes[g].periodic ? 2 : 1;
    pass->first[g] = leans * least / w->shape.size[g];
    pass->last[g] = (leans * most + grid->axes[g].size - 1) / w->shape.size[g];
  }
}

static stn_index tiles_along(const Pass *pass, int g) { return pass->last[g] - pass->first[g] + 1; }

// Passes get equal shares of the steps, so that the last is not a short one.
static void plan_passes(Wavefront *w) {
  const stn_batch *batch = w->batch;
  for (int p = 0, j = 0; p < w->pass_count; p++) {
    Pass *pass = &w->passes[p];
    pass->first_job = j;
    while (j < batch->count && batch->jobs[j].step < (p + 1) * batch->steps / w->pass_count) j++;
    pass->end_job = j;
    find_tiles(w, pass);
    for (int g = 0; p && g < STN_GRID; g++) pass->last[g] = stn_max_i64(pass->last[g], pass[-1].last[g]);
  }
  for (int p = w->pass_count - 2; p >= 0; p--)
    for (int g = 0; g < STN_GRID; g++)
      w->passes[p].first[g] = stn_min_i64(w->passes[p].first[g], w->passes[p + 1].first[g]);
  for (int p = 0; p < w->pass_count; p++) {
    w->passes[p].first_task = w->task_count;
    w->task_count += tiles_along(&w->passes[p], 1) * tiles_along(&w->passes[p], 2);
  }
  w->marks = w->passes[w->pass_count - 1].last[0] + 2;
}

static stn_index task_at(const Pass *pass, stn_index row, stn_index column) {
  row = stn_min_i64(row, pass->last[1]) - pass->first[1];
  return pass->first_task + row * tiles_along(pass, 2) + stn_min_i64(column, pass->last[2]) - pass->first[2];
}

static void relax(void) {
#if defined(__SSE2__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// Waits until a task has finished a tile. The task is already running, so yielding lets it go on even when
// there are more threads than cores.
static void wait_for(const Wavefront *w, stn_index task, stn_index tile) {
  if (task < 0) return;
  const atomic_llong *mark = &w->progress[task % PROGRESS_SLOTS].mark;
  for (int spins = 0; atomic_load_explicit(mark, memory_order_acquire) <= task * w->marks + tile;
       spins += spins < SPINS_BEFORE_YIELD)
    if (spins < SPINS_BEFORE_YIELD)
      relax();
    else
      sched_yield();
}

static void report(const Wavefront *w, stn_index task, stn_index tile) {
  atomic_store_explicit(&w->progress[task % PROGRESS_SLOTS].mark, task * w->marks + tile + 1,
                        memory_order_release);
}

// The first and last tiles of a pass reach outwards without end.
static void set_cuts(const Wavefront *w, const Pass *pass, int g, stn_index tile, stn_index cuts[2]) {
  cuts[0] = tile == pass->first[g] ? -STN_FAR : tile * w->shape.size[g];
  cuts[1] = tile == pass->last[g] ? STN_FAR : (tile + 1) * w->shape.size[g];
}

static void run_task(const Wavefront *w, const Pass *pass, stn_index task) {
  const stn_index row = pass->first[1] + (task - pass->first_task) / tiles_along(pass, 2);
  const stn_index column = pass->first[2] + (task - pass->first_task) % tiles_along(pass, 2);
  const stn_index before[] = {pass > w->passes ? task_at(pass - 1, row, column) : -1,
                              row > pass->first[1] ? task_at(pass, row - 1, column) : -1,
                              column > pass->first[2] ? task_at(pass, row, column - 1) : -1};
  stn_index cuts[STN_GRID][2];
  set_cuts(w, pass, 1, row, cuts[1]);
  set_cuts(w, pass, 2, column, cuts[2]);
  wait_for(w, task - PROGRESS_SLOTS, w->marks - 1);
  for (stn_index tile = pass->first[0]; tile <= pass->last[0]; tile++) {
    for (int i = 0; i < 3; i++) wait_for(w, before[i], tile);
    set_cuts(w, pass, 0, tile, cuts[0]);
    for (int j = pass->first_job; j < pass->end_job; j++) {
      const double start = stn_profile_clock(w->model);
      stn_run_tile(w->model, &w->batch->grid, &w->batch->jobs[j], cuts);
      stn_profile_add(w->model, w->batch->jobs[j].nest, start, w->threads);
    }
    report(w, task, tile);
  }
  report(w, task, w->marks - 1);
}

static void take_tasks(void *argument) {
  Wavefront *w = argument;
  const uint64_t mode = stn_enter_nests(w->model);
  const Pass *pass = w->passes;
  for (stn_index task = 0; (task = atomic_fetch_add(&w->next, 1)) < w->task_count;) {
    while (pass < w->passes + w->pass_count - 1 && pass[1].first_task <= task) pass++;
    run_task(w, pass, task);
  }
  stn_leave_nests(mode);
}

// No waiting job reads what was written away from the grid, so its images can come last.
static void refresh_distant(const stn_model *model, const stn_batch *batch) {
  for (const stn_job *job = batch->jobs; job < batch->jobs + batch->count; job++)
    for (int a = 0; job->has_images && a < job->nest->access_count; a++)
      for (int i = 0; !job->nest->accesses[a].local && i < job->box_count; i++)
        stn_refresh_written(model, job, a, &job->boxes[i]);
}

static bool run_wavefront(stn_model *model, Wavefront *w) {
  plan_passes(w);
  // A short batch cannot keep the threads busy by following itself.
  if (w->batch->count == 1 || (w->task_count < w->threads && !model->tile[0])) return false;
  const size_t slots = (size_t)stn_min_i64(w->task_count, PROGRESS_SLOTS);
  w->progress = aligned_alloc(sizeof(Progress), slots * sizeof(Progress));
  if (!w->progress) return false;
  for (size_t i = 0; i < slots; i++) atomic_init(&w->progress[i].mark, 0);
  if (w->threads > 1)
    model->program->team(w->threads, take_tasks, w);
  else
    take_tasks(w);
  free(w->progress);
  refresh_distant(model, w->batch);
  model->deepest_tile =
      (int)stn_max_i64(model->deepest_tile, (w->batch->steps + w->pass_count - 1) / w->pass_count);
  return true;
}

void stn_run_in_tiles(stn_model *model, const stn_batch *batch) {
  Wavefront w = {.model = model, .batch = batch, .threads = stn_threads_for(model, batch->jobs[0].nest)};
  w.shape = stn_choose_tile(model, batch, w.threads);
  w.pass_count = (int)((batch->steps + w.shape.depth - 1) / w.shape.depth);
  w.passes = calloc((size_t)w.pass_count, sizeof(Pass));
  if (!w.passes || !run_wavefront(model, &w))
    for (int j = 0; j < batch->count; j++) stn_run_in_blocks(model, &batch->jobs[j]);
  free(w.passes);
}
