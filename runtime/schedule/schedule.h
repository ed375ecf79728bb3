// The host's scheduler. A launch becomes a job. Jobs that lie on a grid wait in a queue, where each gets a
// lag, and then run together in skewed tiles; the others run at once, in blocks.
#ifndef STENCILC_SCHEDULE_SCHEDULE_H
#define STENCILC_SCHEDULE_SCHEDULE_H

#include "core/model.h"

#define STN_FAR ((stn_index)1 << 60) // beyond every index

// One launch, on the buffers as they were then.
typedef struct {
  const stn_nest *nest;
  stn_call call;
  const stn_box *boxes;
  int box_count;
  bool has_images;         // something that it writes has
  int step;                // in the queue; a new one starts when a nest comes round again
  stn_index lag[STN_GRID]; // how far its tiles lean back
} stn_job;

// An axis as tiles see it.
typedef struct {
  int axis;
  stn_index size;
  stn_index granule;           // cuts and lags are multiples of this, so that each brick has one writer
  bool periodic, mirrors_last; // some field is, or does
} stn_grid_axis;

typedef struct {
  int rank;
  stn_grid_axis axes[STN_GRID];
} stn_grid;

typedef struct {
  const stn_job *jobs;
  int count, steps;
  stn_grid grid;
  stn_index point_bytes; // of all the buffers that tiles carry through the cache
} stn_batch;

typedef struct {
  stn_index depth;          // steps in a tile
  stn_index size[STN_GRID]; // STN_FAR leaves an axis uncut
} stn_tile_shape;

typedef struct {
  stn_index near, far; // bytes: a core's own cache, and the one that all share
} stn_caches;

// A default shape, and what it was chosen for.
enum { STN_REMEMBERED = 8 };

typedef struct {
  stn_index key[8];
  stn_tile_shape shape;
} stn_remembered;

typedef struct stn_queue stn_queue;

typedef struct {
  stn_caches caches;
  stn_remembered shapes[STN_REMEMBERED];
  stn_index tuned[1 + STN_RANK]; // what `stencilc tune` stored for...
  stn_index tuned_for[STN_GRID]; // ...a grid of these sizes
  stn_queue *queue;              // NULL until a job waits
} stn_scheduler;

// ---- jobs.c

int stn_threads_for(const stn_model *model, const stn_nest *nest);
stn_index stn_iterations(const stn_job *job);
bool stn_meet_boxes(stn_box *box, const stn_box *other, int rank); // false if nothing is left

// Runs the parts of a job's boxes that lie in `within`. With `refresh`, the images of its local writes
// follow.
void stn_run_within(const stn_model *model, const stn_job *job, const stn_box *within, bool refresh);

// Refreshes the images of what one access wrote in a box of its field, or in a box of the nest.
void stn_refresh_box(const stn_model *model, const stn_job *job, int access, const stn_box *written);
void stn_refresh_written(const stn_model *model, const stn_job *job, int access, const stn_box *box);

// Flushes denormals on this thread if the program asks for that. Returns what stn_leave_nests restores.
uint64_t stn_enter_nests(const stn_model *model);
void stn_leave_nests(uint64_t mode);

// A clock, and where its readings go, for --profile. Threads may add at once.
double stn_profile_clock(const stn_model *model);
void stn_profile_add(const stn_model *model, const stn_nest *nest, double start, int threads);

// ---- blocks.c, tiles.c, queue.c, shape.c

void stn_run_in_blocks(stn_model *model, const stn_job *job);
void stn_run_in_tiles(stn_model *model, const stn_batch *batch);

// Runs the part of a job whose places on the grid lie between two cuts, before its lag is taken off.
void stn_run_tile(const stn_model *model, const stn_grid *grid, const stn_job *job,
                  const stn_index cuts[STN_GRID][2]);

// Returns false if the job must run now; then nothing that it depends on is left waiting.
bool stn_enqueue(stn_model *model, const stn_job *job);
void stn_flush(stn_model *model);
void stn_free_queue(stn_queue *queue);

stn_caches stn_find_caches(void);
stn_tile_shape stn_choose_tile(stn_model *model, const stn_batch *batch, int threads);

static inline stn_index stn_round_up(stn_index value, stn_index unit) {
  return (value + unit - 1) / unit * unit;
}

#endif
