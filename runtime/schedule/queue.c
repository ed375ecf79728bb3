// Jobs that wait to run in tiles. For A before B, along each axis, lag(B) >= lag(A) + d, where d is the
// largest flow, anti or output distance between them on the same buffer. Any other dependence empties the
// queue first.
#include <stdlib.h>
#include <string.h>

#include "schedule/schedule.h"

enum { MOST_JOBS = 4096, ARENA_BYTES = 2 << 20, LEAST_STEPS = 16 };

// Iterations after which the queue is emptied: seconds of work, or less while progress is being shown.
#define MOST_WORK ((stn_index)1 << 36)
#define MOST_WORK_WATCHED ((stn_index)1 << 30)

typedef struct {
  stn_index first, last;
} Slots;

typedef struct {
  Slots read, written;
} Uses;

// What the waiting jobs do with one buffer.
typedef struct {
  const void *data;
  uint64_t round; // of the queue; an older one means that nothing does
  Uses all, distant;
  bool carried, was_written; // by local accesses
  stn_index after_writes[STN_GRID],
      after_uses[STN_GRID]; // the least lags of later ones, less their own reach
} Buffer;

struct stn_queue {
  stn_batch batch;
  stn_index work;
  uint64_t round;
  uint64_t step, *nest_steps; // counted over all rounds: now, and when each nest last came
  Buffer *buffers;
  int *first_buffer; // of each field
  size_t used;
  stn_job jobs[MOST_JOBS];
  _Alignas(16) char arena[ARENA_BYTES];
};

static const Slots NO_SLOTS = {STN_FAR, -STN_FAR};

void stn_free_queue(stn_queue *queue) {
  if (!queue) return;
  free(queue->nest_steps);
  free(queue->buffers);
  free(queue->first_buffer);
  free(queue);
}

// NULL when out of memory; jobs then simply run at once.
static stn_queue *new_queue(const stn_program *program) {
  stn_queue *queue = calloc(1, sizeof *queue);
  if (!queue) return NULL;
  size_t count = 1;
  queue->first_buffer = calloc((size_t)program->field_count, sizeof(int));
  for (int i = 0; queue->first_buffer && i < program->field_count; i++) {
    queue->first_buffer[i] = (int)count - 1;
    count += (size_t)program->fields[i].buffers;
  }
  queue->buffers = calloc(count, sizeof(Buffer));
  queue->nest_steps = calloc((size_t)program->nest_count, sizeof(uint64_t));
  queue->round = queue->step = 1;
  queue->batch.jobs = queue->jobs;
  if (queue->first_buffer && queue->buffers && queue->nest_steps) return queue;
  stn_free_queue(queue);
  return NULL;
}

// A field has as many records as buffers, so one is its own or free.
static Buffer *buffer_of(stn_queue *queue, const stn_job *job, int access) {
  Buffer *buffer = &queue->buffers[queue->first_buffer[job->nest->accesses[access].field]];
  const void *data = job->call.views[access].data;
  while (buffer->round == queue->round && buffer->data != data) buffer++;
  if (buffer->round != queue->round)
    *buffer = (Buffer){
        .data = data, .round = queue->round, .all = {NO_SLOTS, NO_SLOTS}, .distant = {NO_SLOTS, NO_SLOTS}};
  return buffer;
}

static Slots slots_of(const stn_job *job, const stn_access *access) {
  if (access->slot < 0) return (Slots){0, STN_FAR};
  return (Slots){job->call.scalars[access->slot].i64, job->call.scalars[access->slot].i64};
}

static bool overlap(Slots a, Slots b) { return a.first <= b.last && b.first <= a.last; }

static void add_use(Uses *uses, const stn_access *access, Slots slots) {
  Slots *own = access->written ? &uses->written : &uses->read;
  *own = (Slots){stn_min_i64(own->first, slots.first), stn_max_i64(own->last, slots.last)};
}

// True if the job depends on a waiting one in a way that no lag can order.
static bool must_wait(stn_queue *queue, const stn_job *job, bool on_grid) {
  for (int a = 0; a < job->nest->access_count; a++) {
    const stn_access *access = &job->nest->accesses[a];
    const Buffer *buffer = buffer_of(queue, job, a);
    const Uses *uses = on_grid && access->local ? &buffer->distant : &buffer->all;
    const Slots slots = slots_of(job, access);
    if (overlap(slots, uses->written) || (access->written && overlap(slots, uses->read))) return true;
  }
  return false;
}

static stn_grid_axis describe_axis(const stn_model *model, int axis) {
  const stn_program *program = model->program;
  stn_grid_axis found = {.axis = axis, .size = model->params[program->axes[axis].size].i64, .granule = 1};
  for (int i = 0; i < program->field_count; i++) {
    const stn_layout_info *layout = &program->layouts[program->fields[i].layout];
    for (int d = 0; d < layout->rank; d++) {
      const stn_boundary *boundary = &program->fields[i].boundary[d];
      if (layout->axes[d] != axis) continue;
      found.periodic |= boundary->rule[0] == STN_PERIODIC || boundary->rule[1] == STN_PERIODIC;
      found.mirrors_last |=
          boundary->staggered && (boundary->rule[1] == STN_EVEN || boundary->rule[1] == STN_ODD);
    }
  }
  for (int i = 0; i < program->nest_count; i++) {
    const stn_nest *nest = program->nests[i];
    for (int g = 0; nest->placing == STN_BY_INDEX && g < nest->grid_rank; g++)
      if (nest->anchors[g].axis == axis && nest->anchors[g].scale)
        found.granule = stn_max_i64(found.granule, nest->brick[nest->anchors[g].dimension]);
  }
  return found;
}

static bool is_on(const stn_grid *grid, const stn_nest *nest) {
  for (int g = 0; g < grid->rank; g++)
    if (grid->rank != nest->grid_rank || grid->axes[g].axis != nest->anchors[g].axis) return false;
  return grid->rank > 0;
}

// A fixed or strided index outside the grid reads somewhere else than where it lies.
static bool lies_on_grid(const stn_model *model, const stn_job *job) {
  const stn_nest *nest = job->nest;
  for (int g = 0; nest->placing == STN_BY_INDEX && g < nest->grid_rank; g++) {
    const stn_anchor *anchor = &nest->anchors[g];
    if (anchor->offset < 0) continue;
    const stn_index offset = job->call.scalars[anchor->offset].i64;
    const stn_index size = model->params[model->program->axes[anchor->axis].size].i64;
    for (int i = 0; i < job->box_count; i++) {
      const stn_index first = anchor->scale ? anchor->scale * job->boxes[i].first[anchor->dimension] : 0;
      const stn_index last = anchor->scale ? anchor->scale * job->boxes[i].last[anchor->dimension] : 0;
      if (offset < -first || offset >= size - last) return false;
    }
  }
  return nest->placing != STN_BY_NOTHING;
}

// On a periodic axis a job also starts further on by its lag, so both directions count; and its period is
// a whole number of granules, which widens the seam.
static stn_index distance(const stn_grid_axis *axis, const stn_access *access, int g, int side) {
  stn_index reach = access->reach[g][side];
  if (axis->periodic) {
    reach = stn_max_i64(reach, access->reach[g][!side]);
    if (reach) reach += stn_round_up(axis->size, axis->granule) - axis->size;
  }
  return stn_round_up(reach, axis->granule);
}

static void find_lags(stn_queue *queue, stn_job *job) {
  const stn_grid *grid = &queue->batch.grid;
  for (int a = 0; a < job->nest->access_count; a++) {
    const stn_access *access = &job->nest->accesses[a];
    const Buffer *buffer = buffer_of(queue, job, a);
    for (int g = 0; access->local && g < grid->rank; g++) {
      if (buffer->was_written)
        job->lag[g] =
            stn_max_i64(job->lag[g], buffer->after_writes[g] + distance(&grid->axes[g], access, g, 1));
      if (access->written) job->lag[g] = stn_max_i64(job->lag[g], buffer->after_uses[g]);
    }
  }
}

static stn_index entry_bytes(const stn_program *program, int field) {
  static const int BYTES[] = {4, 8, 1, 1, 2, 2, 4, 4, 8, 8};
  const stn_field_info *info = &program->fields[field];
  return info->region_boxes || info->kind == STN_HISTORY ? 0 : BYTES[program->layouts[info->layout].type];
}

static void record_uses(const stn_model *model, stn_queue *queue, const stn_job *job) {
  const stn_grid *grid = &queue->batch.grid;
  for (int a = 0; a < job->nest->access_count; a++) {
    const stn_access *access = &job->nest->accesses[a];
    Buffer *buffer = buffer_of(queue, job, a);
    add_use(&buffer->all, access, slots_of(job, access));
    if (!access->local) {
      add_use(&buffer->distant, access, slots_of(job, access));
      continue;
    }
    if (!buffer->carried && job->nest->placing == STN_BY_INDEX) {
      queue->batch.point_bytes += entry_bytes(model->program, access->field);
      buffer->carried = true;
    }
    buffer->was_written |= access->written;
    for (int g = 0; g < grid->rank; g++) {
      if (access->written) buffer->after_writes[g] = job->lag[g];
      buffer->after_uses[g] =
          stn_max_i64(buffer->after_uses[g], job->lag[g] + distance(&grid->axes[g], access, g, 0));
    }
  }
}

static size_t job_bytes(const stn_job *job) {
  return (size_t)job->nest->access_count * sizeof(stn_view) +
         (size_t)job->nest->scalar_count * sizeof(stn_value) + (size_t)job->box_count * sizeof(stn_box);
}

static const void *keep(stn_queue *queue, const void *data, size_t bytes) {
  queue->used += bytes;
  return bytes ? memcpy(queue->arena + queue->used - bytes, data, bytes) : NULL;
}

static void append(const stn_model *model, stn_queue *queue, const stn_job *launched) {
  const stn_nest *nest = launched->nest;
  stn_batch *batch = &queue->batch;
  if (!batch->count || queue->nest_steps[nest->id] == queue->step) {
    queue->step++;
    batch->steps++;
  }
  queue->nest_steps[nest->id] = queue->step;
  stn_job *job = &queue->jobs[batch->count++];
  *job = *launched;
  job->call.views = keep(queue, job->call.views, (size_t)nest->access_count * sizeof(stn_view));
  job->call.scalars = keep(queue, job->call.scalars, (size_t)nest->scalar_count * sizeof(stn_value));
  job->boxes = keep(queue, job->boxes, (size_t)job->box_count * sizeof(stn_box));
  job->step = batch->steps - 1;
  queue->work += stn_iterations(job);
  find_lags(queue, job);
  record_uses(model, queue, job);
}

static bool is_full(const stn_model *model, const stn_queue *queue, const stn_job *job) {
  const bool long_enough = queue->batch.steps >= stn_max_i64(LEAST_STEPS, model->tile[0]) &&
                           queue->work >= (model->on_progress ? MOST_WORK_WATCHED : MOST_WORK);
  return queue->batch.count == MOST_JOBS || queue->used + job_bytes(job) > ARENA_BYTES ||
         (long_enough && queue->nest_steps[job->nest->id] == queue->step);
}

// A job that fits in a core's cache gains nothing from waiting, unless tiles were asked for.
static bool is_worth_waiting(const stn_model *model, const stn_scheduler *scheduler, const stn_job *job) {
  return job->nest->placing == STN_BY_INDEX &&
         (model->tile[0] || stn_iterations(job) * job->nest->bytes > scheduler->caches.near / 2);
}

bool stn_enqueue(stn_model *model, const stn_job *job) {
  stn_scheduler *scheduler = model->backend_state;
  stn_queue *queue = scheduler->queue;
  if (queue && queue->batch.count) {
    const bool on_grid = is_on(&queue->batch.grid, job->nest) && lies_on_grid(model, job);
    if (must_wait(queue, job, on_grid) || (on_grid && is_full(model, queue, job))) {
      stn_flush(model);
    } else {
      if (on_grid) append(model, queue, job);
      return on_grid;
    }
  }
  if (!is_worth_waiting(model, scheduler, job) || !lies_on_grid(model, job) || job_bytes(job) > ARENA_BYTES)
    return false;
  if (!queue && !(queue = scheduler->queue = new_queue(model->program))) return false;
  queue->batch.grid.rank = job->nest->grid_rank;
  for (int g = 0; g < job->nest->grid_rank; g++)
    queue->batch.grid.axes[g] = describe_axis(model, job->nest->anchors[g].axis);
  append(model, queue, job);
  return true;
}

void stn_flush(stn_model *model) {
  stn_queue *queue = ((stn_scheduler *)model->backend_state)->queue;
  if (!queue || !queue->batch.count) return;
  stn_run_in_tiles(model, &queue->batch);
  queue->batch = (stn_batch){.jobs = queue->jobs};
  queue->work = 0;
  queue->used = 0;
  queue->round++;
}
