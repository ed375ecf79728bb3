// Runs one job by itself: its boxes are cut into blocks, which threads take in turn.
#include <stdatomic.h>

#include "schedule/schedule.h"

enum {
  LEAST_SHARED_WORK = 60000, // operations; less is done before a second thread has started
  BLOCKS_PER_THREAD = 4
};

// Blocks along one dimension.
typedef struct {
  int dimension;
  stn_index start, size, count;
} Cut;

typedef struct {
  const stn_model *model;
  const stn_job *job;
  stn_box hull;
  Cut outer, inner;
  atomic_llong next;
} Blocks;

static stn_box hull_of(const stn_job *job) {
  stn_box hull = job->boxes[0];
  for (int i = 1; i < job->box_count; i++)
    for (int d = 0; d < job->nest->rank; d++) {
      hull.first[d] = stn_min_i64(hull.first[d], job->boxes[i].first[d]);
      hull.last[d] = stn_max_i64(hull.last[d], job->boxes[i].last[d]);
    }
  return hull;
}

static stn_index extent(const Blocks *blocks, int d) {
  return blocks->hull.last[d] - blocks->hull.first[d] + 1;
}

static Cut cut_into(const Blocks *blocks, int d, stn_index pieces) {
  if (d < 0) return (Cut){d, 0, 0, 1};
  const stn_index brick = blocks->job->nest->brick[d], start = blocks->hull.first[d] & -brick;
  const stn_index length = blocks->hull.last[d] - start + 1,
                  size = stn_round_up((length + pieces - 1) / pieces, brick);
  return (Cut){d, start, size, (length + size - 1) / size};
}

// The first dimension after `d` that can be cut, or -1.
static int next_divisible(const Blocks *blocks, int d) {
  const stn_nest *nest = blocks->job->nest;
  while (++d < nest->rank)
    if (!nest->ordered[d] && extent(blocks, d) > nest->brick[d]) return d;
  return -1;
}

static void plan_blocks(Blocks *blocks, int threads) {
  const int outer = next_divisible(blocks, -1), inner = outer < 0 ? -1 : next_divisible(blocks, outer);
  const stn_index wanted = threads > 1 ? (stn_index)threads * BLOCKS_PER_THREAD : 1;
  blocks->outer = cut_into(blocks, outer, wanted);
  blocks->inner = cut_into(blocks, inner, (wanted + blocks->outer.count - 1) / blocks->outer.count);
}

static void narrow(stn_box *box, const Cut *cut, stn_index number) {
  if (cut->dimension < 0) return;
  box->first[cut->dimension] = cut->start + number * cut->size;
  box->last[cut->dimension] = box->first[cut->dimension] + cut->size - 1;
}

static void take_blocks(void *argument) {
  Blocks *blocks = argument;
  const uint64_t mode = stn_enter_nests(blocks->model);
  for (stn_index number = 0;
       (number = atomic_fetch_add(&blocks->next, 1)) < blocks->outer.count * blocks->inner.count;) {
    stn_box block = blocks->hull;
    narrow(&block, &blocks->outer, number / blocks->inner.count);
    narrow(&block, &blocks->inner, number % blocks->inner.count);
    stn_run_within(blocks->model, blocks->job, &block, false);
  }
  stn_leave_nests(mode);
}

void stn_run_in_blocks(stn_model *model, const stn_job *job) {
  const stn_nest *nest = job->nest;
  const double start = stn_profile_clock(model);
  const stn_index lanes = nest->run_whole ? 8 : 1;
  const stn_box hull = hull_of(job);
  if (stn_iterations(job) * (nest->operations + nest->bytes / 4 + 1) < LEAST_SHARED_WORK * lanes) {
    const uint64_t mode = stn_enter_nests(model);
    stn_run_within(model, job, &hull, false);
    stn_leave_nests(mode);
  } else {
    Blocks blocks = {.model = model, .job = job, .hull = hull};
    const int threads = stn_threads_for(model, nest);
    plan_blocks(&blocks, threads);
    if (threads > 1 && blocks.outer.count * blocks.inner.count > 1)
      model->program->team(threads, take_blocks, &blocks);
    else
      take_blocks(&blocks);
  }
  for (int i = 0; job->has_images && i < job->box_count; i++)
    for (int a = 0; a < nest->access_count; a++) stn_refresh_written(model, job, a, &job->boxes[i]);
  stn_profile_add(model, nest, start, 1);
}
