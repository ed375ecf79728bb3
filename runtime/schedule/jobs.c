// Runs a job on a box: main and remainder calls, and the images of what they wrote.
#include "core/state.h"
#include "schedule/schedule.h"

#if defined(__SSE2__)
#include <xmmintrin.h>
#define FLUSH_DENORMALS 0x8040U // flush-to-zero and denormals-are-zero
static uint64_t get_mode(void) { return _mm_getcsr(); }
static void set_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
#define FLUSH_DENORMALS (1U << 24)
static uint64_t get_mode(void) {
  uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#define FLUSH_DENORMALS 0U
static uint64_t get_mode(void) { return 0; }
static void set_mode(uint64_t mode) { (void)mode; }
#endif

uint64_t stn_enter_nests(const stn_model *model) {
  const uint64_t mode = get_mode();
  set_mode(model->program->flush_denormals ? mode | FLUSH_DENORMALS : mode & ~(uint64_t)FLUSH_DENORMALS);
  return mode;
}

void stn_leave_nests(uint64_t mode) { set_mode(mode); }

double stn_profile_clock(const stn_model *model) { return model->profile ? stn_steady_seconds() : 0; }

void stn_profile_add(const stn_model *model, const stn_nest *nest, double start, int threads) {
  if (!model->profile) return;
  const double share = (stn_profile_clock(model) - start) / threads;
  double *total = &model->profile[nest->id].seconds, before = 0, after = share;
  while (!__atomic_compare_exchange(total, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    after = before + share;
}

int stn_threads_for(const stn_model *model, const stn_nest *nest) {
  return nest->threaded && model->program->team ? model->program->most_threads() : 1;
}

stn_index stn_iterations(const stn_job *job) {
  double total = 0;
  for (int i = 0; i < job->box_count; i++) {
    double product = 1;
    for (int d = 0; d < job->nest->rank; d++)
      product *= (double)(job->boxes[i].last[d] - job->boxes[i].first[d] + 1);
    total += product;
  }
  return (stn_index)(total < 0x1p42 ? total : 0x1p42);
}

bool stn_meet_boxes(stn_box *box, const stn_box *other, int rank) {
  for (int d = 0; d < rank; d++) {
    box->first[d] = stn_max_i64(box->first[d], other->first[d]);
    box->last[d] = stn_min_i64(box->last[d], other->last[d]);
    if (box->first[d] > box->last[d]) return false;
  }
  return true;
}

static void run_slab(const stn_job *job, stn_box box, int d, stn_index first, stn_index last) {
  box.first[d] = first;
  box.last[d] = last;
  if (first <= last) job->nest->run(&job->call, &box);
}

// Bricks that the box cuts go to the masked function, and the rest to the main one.
static void run_box(const stn_job *job, stn_box box) {
  const stn_nest *nest = job->nest;
  for (int d = 0; nest->run_whole && d < nest->rank; d++) {
    const stn_index brick = nest->brick[d];
    const stn_index first = (box.first[d] + brick - 1) & -brick, end = (box.last[d] + 1) & -brick;
    if (first >= end) {
      nest->run(&job->call, &box);
      return;
    }
    run_slab(job, box, d, box.first[d], first - 1);
    run_slab(job, box, d, end, box.last[d]);
    box.first[d] = first;
    box.last[d] = end - 1;
  }
  (nest->run_whole ? nest->run_whole : nest->run)(&job->call, &box);
}

// The second level of blocks: while a stencil moves through a box's planes, the rows that it keeps coming
// back to stay in the core's own cache.
static void run_blocks(const stn_model *model, const stn_job *job, stn_box box) {
  enum { LEAST_ROWS = 8 };
  const stn_nest *nest = job->nest;
  const int across = nest->rank - 2;
  if (!nest->blocked || across < 1 || nest->ordered[across] ||
      box.last[across - 1] - box.first[across - 1] < nest->brick[across - 1]) {
    run_box(job, box);
    return;
  }
  const stn_index cache = ((const stn_scheduler *)model->backend_state)->caches.near, last = box.last[across];
  const stn_index row_bytes = (box.last[across + 1] - box.first[across + 1] + 1) * (nest->window + 1);
  const stn_index rows =
      stn_round_up(stn_max_i64(cache * 3 / 4 / row_bytes, LEAST_ROWS), nest->brick[across]);
  for (; box.first[across] <= last; box.first[across] = box.last[across] + 1) {
    box.last[across] = stn_min_i64((box.first[across] & -(stn_index)nest->brick[across]) + rows - 1, last);
    run_box(job, box);
  }
}

void stn_refresh_box(const stn_model *model, const stn_job *job, int access, const stn_box *written) {
  const stn_access *own = &job->nest->accesses[access];
  const stn_index first = own->slot < 0 ? 0 : job->call.scalars[own->slot].i64;
  const stn_index last = stn_min_i64(own->slot < 0 ? STN_FAR : first, model->fields[own->field].slots - 1);
  for (stn_index slot = stn_max_i64(first, 0); slot <= last; slot++)
    stn_refresh_images(model, own->field, &job->call.views[access], slot, written);
}

void stn_refresh_written(const stn_model *model, const stn_job *job, int access, const stn_box *box) {
  const stn_access *own = &job->nest->accesses[access];
  if (!own->written || !stn_has_images(model, own->field)) return;
  const stn_field *field = &model->fields[own->field];
  const int rank = model->program->layouts[model->program->fields[own->field].layout].rank;
  stn_box written;
  for (int d = 0; d < rank; d++) {
    const bool follows = own->follows[d] >= 0;
    written.first[d] = follows ? box->first[own->follows[d]] : 0;
    written.last[d] = follows ? box->last[own->follows[d]] : field->geometry.size[d] - 1;
  }
  stn_refresh_box(model, job, access, &written);
}

void stn_run_within(const stn_model *model, const stn_job *job, const stn_box *within, bool refresh) {
  for (int i = 0; i < job->box_count; i++) {
    stn_box box = job->boxes[i];
    if (!stn_meet_boxes(&box, within, job->nest->rank)) continue;
    run_blocks(model, job, box);
    for (int a = 0; refresh && a < job->nest->access_count; a++)
      if (job->nest->accesses[a].local) stn_refresh_written(model, job, a, &box);
  }
}
