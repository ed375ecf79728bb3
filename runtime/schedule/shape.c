// The sizes of tiles: those that the host gave, else those that were tuned, else what the caches suggest.
#include <string.h>
#include <unistd.h>

#include "schedule/schedule.h"
#include "tuning/tuning.h"

enum { DEEPEST = 48, TASKS_PER_THREAD = 2 };

// Measured costs, as multiples of taking a point's data from the shared cache.
enum {
  MEMORY_COST = 3,
  CALL_COST = 500, // of running one job on one tile
  EDGE_COST = 16,  // of the rows at a tile's edge, which another core has just written
  RUN_COST = 4000  // of starting a row that was cut, until hardware prefetchers have caught up
};

stn_caches stn_find_caches(void) {
  const long near = sysconf(_SC_LEVEL2_CACHE_SIZE), far = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return (stn_caches){near > 0 ? near : 512 << 10, far > 0 ? far : 8 << 20};
}

// A search for the cheapest shape.
typedef struct {
  const stn_batch *batch;
  const stn_grid *grid;
  double lean[STN_GRID]; // of one step
  double near, far;      // bytes that one job, and one whole tile, may fill
  int threads;
  stn_tile_shape shape, best;
  double least;
} Search;

static double side(const Search *search, int g) {
  return (double)stn_min_i64(search->shape.size[g], search->grid->axes[g].size);
}

// How far a step leans over a tile's edge.
static double overhang(const Search *search, int g) {
  return !g || search->shape.size[g] < search->grid->axes[g].size ? search->lean[g] : 0;
}

// The bytes of a tile that is widened by some steps' lean, along the first axis and across it.
static double footprint(const Search *search, double along, double across) {
  double bytes = (double)search->batch->point_bytes;
  for (int g = 0; g < search->grid->rank; g++)
    bytes *= side(search, g) + (g ? across : along) * overhang(search, g);
  return bytes;
}

// Tasks can run at once if they are in different columns, or a pass's lean apart in the same one.
static double idle_factor(const Search *search) {
  const double depth = (double)search->shape.depth;
  double tasks = fmin((double)search->grid->axes[0].size / (side(search, 0) + depth * search->lean[0]),
                      ceil(search->batch->steps / depth));
  for (int g = 1; g < search->grid->rank; g++)
    tasks *= ceil((double)search->grid->axes[g].size / side(search, g));
  return search->threads == 1 ? 1 : fmax(1, TASKS_PER_THREAD * search->threads / tasks);
}

// An entry comes from memory once a pass, and again where a tile leans over its edge. It comes from the
// shared cache at every step, unless the job before has left it in the core's own.
static double cost(const Search *search) {
  const int last = search->grid->rank - 1;
  const double depth = (double)search->shape.depth;
  double from_memory = 1 / depth, from_shared = footprint(search, 2, 2) > search->near, points = 1;
  for (int g = 0; g <= last; g++) {
    if (g) from_memory *= 1 + (depth + 1) * overhang(search, g) / side(search, g);
    from_shared += overhang(search, g) / side(search, g) / 2;
    points *= side(search, g);
  }
  const double excess = footprint(search, depth + 1, depth / 2 + 1) / search->far;
  if (excess > 1) from_memory += excess;
  double cuts = CALL_COST / points;
  for (int g = 1; g <= last; g++)
    if (search->shape.size[g] < search->grid->axes[g].size)
      cuts += (g == last ? RUN_COST : EDGE_COST) / side(search, g);
  return (1 + MEMORY_COST * from_memory + from_shared + cuts) * idle_factor(search);
}

// Tries each axis whole, then cut into more and more equal parts.
static void try_sizes(Search *search, int g) {
  if (g == search->grid->rank) {
    const stn_index deepest = stn_min_i64(DEEPEST, search->batch->steps);
    for (search->shape.depth = deepest; search->shape.depth;
         search->shape.depth = search->shape.depth * 3 / 4) {
      const double own = cost(search);
      if (own < search->least) search->best = search->shape;
      search->least = fmin(search->least, own);
    }
    return;
  }
  const stn_grid_axis *axis = &search->grid->axes[g];
  const stn_index smallest = g && g == search->grid->rank - 1 ? 128 : axis->granule;
  for (stn_index parts = 1; parts == 1 || axis->size / parts >= smallest;
       parts += g == 1 ? (parts + 2) / 3 : parts) {
    search->shape.size[g] = stn_round_up((axis->size + parts - 1) / parts, axis->granule);
    try_sizes(search, g + 1);
  }
}

static stn_tile_shape default_shape(const stn_batch *batch, stn_caches caches, int threads) {
  // Measured: a tile does best a little past its share, because what it drops first is what it uses last.
  // The cap is for virtual machines, which report all of a cache that they share with others.
  const double share = fmin(1.25 * (double)caches.far / threads, 24 << 20);
  Search search = {.batch = batch,
                   .grid = &batch->grid,
                   .near = 0.8 * (double)caches.near,
                   .far = (double)caches.near + share,
                   .threads = threads};
  search.shape = search.best = (stn_tile_shape){1, {STN_FAR, STN_FAR, STN_FAR}};
  search.least = INFINITY;
  for (int j = 0; j < batch->count; j++)
    for (int g = 0; g < batch->grid.rank; g++)
      search.lean[g] = fmax(search.lean[g], (double)batch->jobs[j].lag[g] / fmax(batch->steps - 1, 1));
  try_sizes(&search, 0);
  return search.best;
}

// A loop that empties the queue at every step asks the same question each time.
static stn_tile_shape remembered_shape(stn_scheduler *scheduler, const stn_batch *batch, int threads) {
  const stn_grid_axis *axes = batch->grid.axes;
  const stn_index key[] = {batch->count, batch->steps, batch->point_bytes, threads,
                           axes[0].size, axes[1].size, axes[2].size,       batch->jobs[0].nest->id};
  stn_remembered *known = &scheduler->shapes[batch->jobs[0].nest->id % STN_REMEMBERED];
  _Static_assert(sizeof key == sizeof known->key, "the key is stored whole");
  if (memcmp(key, known->key, sizeof key) != 0) {
    memcpy(known->key, key, sizeof key);
    known->shape = default_shape(batch, scheduler->caches, threads);
  }
  return known->shape;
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
  stn_tile_shape shape = batch->count > 1 ? remembered_shape(scheduler, batch, threads)
                                          : (stn_tile_shape){1, {STN_FAR, STN_FAR, STN_FAR}};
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
