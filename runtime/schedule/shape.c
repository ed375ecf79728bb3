// The sizes of tiles: those that the host gave, else those that were tuned, else what the caches suggest.
#include <string.h>
#include <unistd.h>

#include "schedule/schedule.h"
#include "tuning/tuning.h"

stn_caches stn_find_caches(void) {
  const long near = sysconf(_SC_LEVEL2_CACHE_SIZE), far = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return (stn_caches){near > 0 ? near : 512 << 10, far > 0 ? far : 8 << 20};
}

static stn_tile_shape default_shape(const stn_batch *batch, stn_caches caches, int threads) {
  (void)caches, (void)threads;
  if (batch->grid.rank == 3) return (stn_tile_shape){8, {8, 32, STN_FAR}};
  return (stn_tile_shape){16, {16, 1024, STN_FAR}};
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
