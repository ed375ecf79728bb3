// The sizes of tiles: those that the host gave, else those that were tuned, else what the caches suggest.
#include <string.h>
#include <unistd.h>

#include "schedule/schedule.h"
#include "tuning/tuning.h"

enum {
  DEEPEST = 48,
  LONGEST_RUN = 24 << 10, // bytes of a row in one tile; hardware prefetchers need long runs to pay off
  LEAST_CALL = 16 << 10,  // iterations, so that a call's overhead is lost in its work
  TASKS_PER_THREAD = 2
};

stn_caches stn_find_caches(void) {
  const long near = sysconf(_SC_LEVEL2_CACHE_SIZE), far = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return (stn_caches){near > 0 ? near : 512 << 10, far > 0 ? far : 8 << 20};
}

// What a shape is chosen for.
typedef struct {
  const stn_batch *batch;
  double lean[STN_GRID]; // of one step
  double cache;          // bytes that one thread's tile may fill
  int threads;
} Problem;

static double side(const Problem *problem, const stn_tile_shape *shape, int g) {
  return (double)stn_min_i64(shape->size[g], problem->batch->grid.axes[g].size);
}

static bool is_cut(const Problem *problem, const stn_tile_shape *shape, int g) {
  return shape->size[g] < problem->batch->grid.axes[g].size;
}

// The planes that are in flight, across a tile that is as wide as it is half-way through its steps.
static bool fits_cache(const Problem *problem, const stn_tile_shape *shape) {
  const double depth = (double)shape->depth;
  double bytes =
      (double)problem->batch->point_bytes * (side(problem, shape, 0) + (depth + 1) * problem->lean[0]);
  for (int g = 1; g < problem->batch->grid.rank; g++)
    bytes *= side(problem, shape, g) + (is_cut(problem, shape, g) ? (depth / 2 + 1) * problem->lean[g] : 0);
  return bytes <= problem->cache;
}

// Tasks can run at once if they are in different columns, or a pass's lean apart in the same one.
static bool feeds_threads(const Problem *problem, const stn_tile_shape *shape) {
  const stn_grid *grid = &problem->batch->grid;
  const double depth = (double)shape->depth;
  double tasks = fmin((double)grid->axes[0].size / (side(problem, shape, 0) + depth * problem->lean[0]),
                      ceil(problem->batch->steps / depth));
  for (int g = 1; g < grid->rank; g++) tasks *= ceil((double)grid->axes[g].size / side(problem, shape, g));
  return problem->threads == 1 || tasks >= TASKS_PER_THREAD * problem->threads;
}

// How often each entry comes from memory in a step: once a pass, and again where a tile leans over its edge.
static double traffic(const Problem *problem, const stn_tile_shape *shape) {
  const double depth = (double)shape->depth;
  double loads = 1 / depth;
  for (int g = 1; g < problem->batch->grid.rank; g++)
    if (is_cut(problem, shape, g)) loads *= 1 + (depth + 1) * problem->lean[g] / side(problem, shape, g);
  return loads;
}

static void set_planes(const Problem *problem, stn_tile_shape *shape) {
  const stn_grid *grid = &problem->batch->grid;
  double plane = 1;
  for (int g = 1; g < grid->rank; g++) plane *= side(problem, shape, g);
  const double enough = (double)LEAST_CALL / plane;
  shape->size[0] =
      stn_round_up((stn_index)ceil(fmin(enough, (double)grid->axes[0].size / 16)), grid->axes[0].granule);
}

// Cuts an axis into equal parts of at most `most` entries.
static stn_index equal_parts(const stn_grid_axis *axis, stn_index most) {
  const stn_index parts = (axis->size + most - 1) / most;
  return stn_round_up((axis->size + parts - 1) / parts, axis->granule);
}

// The shape with the least traffic that fits the cache and feeds every thread; failing that, the smallest.
static stn_tile_shape best_shape(const Problem *problem) {
  const stn_grid *grid = &problem->batch->grid;
  stn_tile_shape shape = {1, {STN_FAR, STN_FAR, STN_FAR}}, best = shape;
  if (grid->rank > 1)
    shape.size[grid->rank - 1] = equal_parts(&grid->axes[grid->rank - 1], LONGEST_RUN / sizeof(float));
  const stn_index widest = stn_min_i64(shape.size[1], grid->rank > 1 ? grid->axes[1].size : 1);
  const stn_index narrowest = stn_min_i64(widest, grid->rank == 3 ? 8 : 256);
  double least = INFINITY;
  for (stn_index width = widest; width >= narrowest; width = width * 3 / 4) {
    if (grid->rank > 1) shape.size[1] = equal_parts(&grid->axes[1], width);
    set_planes(problem, &shape);
    for (shape.depth = 1; shape.depth <= stn_min_i64(DEEPEST, problem->batch->steps); shape.depth++) {
      const bool allowed = fits_cache(problem, &shape) && feeds_threads(problem, &shape);
      if (allowed ? traffic(problem, &shape) < least : isinf(least) && shape.depth == 1) best = shape;
      if (allowed) least = fmin(least, traffic(problem, &shape));
    }
  }
  return best;
}

static stn_tile_shape default_shape(const stn_batch *batch, stn_caches caches, int threads) {
  // Measured: a tile does best a little past its share, because what it drops first is what it uses last.
  // The cap is for virtual machines, which report all of a cache that they share with others.
  const double share = fmin(1.25 * (double)caches.far / threads, 24 << 20);
  Problem problem = {.batch = batch, .cache = (double)caches.near + share, .threads = threads};
  for (int j = 0; j < batch->count; j++)
    for (int g = 0; g < batch->grid.rank; g++)
      problem.lean[g] = fmax(problem.lean[g], (double)batch->jobs[j].lag[g] / fmax(batch->steps - 1, 1));
  return best_shape(&problem);
}

// A tile has a size for each space axis of the model, in order.
static int place_in_tile(const stn_program *program, int axis) {
  int place = 1;
  for (int i = 0; i < axis; i++) place += program->axes[i].kind == STN_SPACE;
  return place;
}

static const stn_index *tuned_tile(const stn_model *model, stn_scheduler *scheduler, const stn_grid *grid) {
  stn_index sizes[STN_GRID] = {0};
  for (int g = 0; g < grid->rank; g++) sizes[g] = grid->axes[g].size;
  if (memcmp(sizes, scheduler->tuned_for, sizeof sizes) != 0) {
    memcpy(scheduler->tuned_for, sizes, sizeof sizes);
    if (!stn_tuning_find(model, scheduler->tuned)) memset(scheduler->tuned, 0, sizeof scheduler->tuned);
  }
  return scheduler->tuned;
}

static stn_index first_given(const stn_index *given, const stn_index *tuned, int place, stn_index otherwise) {
  if (place > STN_RANK) return otherwise;
  return stn_min_i64(given[place] ? given[place] : tuned[place] ? tuned[place] : otherwise, STN_FAR);
}

stn_tile_shape stn_choose_tile(stn_model *model, const stn_batch *batch, int threads) {
  stn_scheduler *scheduler = model->backend_state;
  const stn_index *tuned = tuned_tile(model, scheduler, &batch->grid);
  stn_tile_shape shape = default_shape(batch, scheduler->caches, threads);
  model->tile_in_use[0] = shape.depth = first_given(model->tile, tuned, 0, shape.depth);
  for (int g = 0; g < batch->grid.rank; g++) {
    const stn_grid_axis *axis = &batch->grid.axes[g];
    const int place = place_in_tile(model->program, axis->axis);
    const stn_index size = stn_round_up(first_given(model->tile, tuned, place, shape.size[g]), axis->granule);
    const bool uncut = size >= axis->size || (axis->periodic && axis->mirrors_last);
    shape.size[g] = uncut ? STN_FAR : size;
    if (place <= STN_RANK) model->tile_in_use[place] = uncut ? axis->size : size;
  }
  return shape;
}
