#include "opencl/queue.h"

#include <stdlib.h>
#include <string.h>

#include "opencl/abilities.h"
#include "opencl/batch.h"
#include "tuning/tuning.h"

// A smaller grid stays in the cache, and is done before a stream's kernel could be built.
#define LEAST_POINTS (1 << 22)

struct stn_cl_queue {
  bool probed;
  stn_cl_abilities abilities;
  int64_t planned_build; // the session's count of builds when the streams were planned
  stn_index given[1 + STN_RANK], wish[1 + STN_RANK]; // the host's tile; that, or else the tuned one

  // Steps that follow each other with nothing between them. The last such stretch foretells the next.
  const stn_stream *loop;
  stn_index stretch, *last_stretch; // by the loop's first nest; 0 if there has been none

  stn_cl_stream *chosen; // which the jobs match so far
  stn_cl_job *jobs;
  int count;
  stn_cl_stream streams[];
};

typedef struct stn_cl_queue Queue;

// ---- Plans

static Queue *new_queue(stn_model *model) {
  const stn_program *program = model->program;
  int most_jobs = 0;
  for (int i = 0; i < program->stream_count; i++)
    most_jobs = (int)stn_max_i64(most_jobs, program->streams[i].depth * program->streams[i].nests.count);
  Queue *queue = stn_cl_calloc(model, 1, sizeof *queue + program->stream_count * sizeof(stn_cl_stream));
  if (!queue) return NULL;
  queue->jobs = stn_cl_calloc(model, most_jobs, sizeof *queue->jobs);
  queue->last_stretch = stn_cl_calloc(model, program->nest_count, sizeof *queue->last_stretch);
  if (queue->jobs && queue->last_stretch) return queue;
  free(queue->jobs);
  free(queue->last_stretch);
  free(queue);
  return NULL;
}

static bool is_considered(const stn_cl_session *session, const stn_stream *info) {
  return session->model->program->forces_streams ||
         (session->device.type == STN_CL_GPU && stn_cl_stream_points(session->model, info) >= LEAST_POINTS);
}

// Sizes are constants in a stream's kernel, and may change while the strides stay.
static bool is_planned(const stn_cl_session *session, const stn_cl_stream *stream) {
  if (!stream->session) return false;
  const stn_geometry *geometry = stn_cl_geometry(session->model, stream->problem.stream->layout);
  for (int g = 0; g < STN_GRID; g++) {
    const int d = stn_cl_dimension(stream, g);
    if (d >= 0 && stream->problem.size[g] != geometry->size[d]) return false;
  }
  return true;
}

static void forget_plans(Queue *queue, const stn_program *program) {
  for (int i = 0; i < program->stream_count; i++) {
    stn_cl_close_stream(&queue->streams[i]);
    queue->streams[i].session = NULL;
  }
}

static void find_wish(Queue *queue, const stn_model *model) {
  static const stn_index none[1 + STN_RANK];
  memcpy(queue->wish, model->tile, sizeof queue->wish);
  if (!memcmp(model->tile, none, sizeof none)) (void)stn_tuning_find(model, queue->wish);
}

// NULL if the stream is not to be used.
static stn_cl_stream *planned(stn_cl_session *session, int id) {
  Queue *queue = session->waiting;
  const stn_model *model = session->model;
  const stn_stream *info = &model->program->streams[id];
  stn_cl_stream *stream = &queue->streams[id];
  if (!is_considered(session, info)) return NULL;
  if (!is_planned(session, stream)) {
    if (!queue->probed) queue->abilities = stn_cl_probe(session);
    queue->probed = true;
    find_wish(queue, model);
    stn_cl_close_stream(stream);
    stn_cl_plan_stream(stream, session, info, queue->abilities, queue->wish);
  }
  const bool wanted = stream->saving > 0 || model->program->forces_streams || queue->wish[0];
  return stream->tile.items && wanted ? stream : NULL;
}

static bool is_better(const Queue *queue, const stn_cl_stream *a, const stn_cl_stream *b) {
  const int deeper = a->problem.stream->depth - b->problem.stream->depth;
  if (queue->wish[0] && deeper) return deeper > 0;
  if (a->tile.distance != b->tile.distance && !deeper) return a->tile.distance < b->tile.distance;
  return a->saving > b->saving;
}

// The best stream that starts with this nest, or NULL.
static stn_cl_stream *choose_stream(stn_cl_session *session, const stn_nest *nest) {
  Queue *queue = session->waiting;
  const stn_model *model = session->model;
  if (queue->planned_build != session->builds || memcmp(queue->given, model->tile, sizeof queue->given) != 0)
    forget_plans(queue, model->program);
  queue->planned_build = session->builds;
  memcpy(queue->given, model->tile, sizeof queue->given);
  const stn_index foretold = queue->last_stretch[nest->id];
  stn_cl_stream *best = NULL;
  for (int id = 0; id < model->program->stream_count; id++) {
    const stn_stream *info = &model->program->streams[id];
    if (info->nests.items[0] != nest->id ||
        (queue->stretch <= foretold && info->depth > foretold && foretold))
      continue;
    stn_cl_stream *stream = planned(session, id);
    if (!stream || (queue->wish[0] && info->depth > queue->wish[0])) continue;
    if (!best || is_better(queue, stream, best)) best = stream;
  }
  return best;
}

// ---- Stretches of steps

static void end_stretch(Queue *queue) {
  if (queue->loop) queue->last_stretch[queue->loop->nests.items[0]] = queue->stretch;
  queue->loop = NULL;
  queue->stretch = 0;
}

static void follow_stretch(Queue *queue, const stn_program *program, const stn_nest *nest) {
  bool in_loop = false;
  for (int i = 0; queue->loop && i < queue->loop->nests.count; i++)
    in_loop |= queue->loop->nests.items[i] == nest->id;
  if (!in_loop) end_stretch(queue);
  for (int i = 0; !queue->loop && i < program->stream_count; i++)
    if (program->streams[i].depth > 1 && program->streams[i].nests.items[0] == nest->id)
      queue->loop = &program->streams[i];
  if (queue->loop && queue->loop->nests.items[0] == nest->id) queue->stretch++;
}

// ---- Jobs

static void drop_jobs(Queue *queue) {
  for (int j = 0; j < queue->count; j++) free(queue->jobs[j].boxes);
  queue->count = 0;
  queue->chosen = NULL;
}

static void run_flat(stn_cl_session *session) {
  Queue *queue = session->waiting;
  for (int j = 0; j < queue->count; j++) stn_cl_run_job(session, &queue->jobs[j]);
  drop_jobs(queue);
}

// A copy in one allocation, which starts with its boxes. False when out of memory.
static bool keep_job(stn_cl_job *kept, const stn_model *model, const stn_nest *nest, const stn_value *scalars,
                     int box_count, const stn_box *boxes) {
  const size_t box_bytes = box_count * sizeof *boxes, scalar_bytes = nest->scalar_count * sizeof *scalars;
  *kept = (stn_cl_job){.nest = nest, .box_count = box_count};
  kept->boxes = malloc(box_bytes + scalar_bytes + nest->access_count * sizeof(cl_mem));
  if (!kept->boxes) return false;
  memcpy(kept->boxes, boxes, box_bytes);
  kept->scalars = (stn_value *)(kept->boxes + box_count);
  if (scalar_bytes) memcpy(kept->scalars, scalars, scalar_bytes);
  kept->buffers = (cl_mem *)(kept->scalars + nest->scalar_count);
  for (int a = 0; a < nest->access_count; a++)
    kept->buffers[a] = model->fields[nest->accesses[a].field].buffers[nest->accesses[a].buffer];
  return true;
}

static bool continues_batch(const Queue *queue, const stn_nest *nest) {
  const stn_ids *nests = queue->chosen ? &queue->chosen->problem.stream->nests : NULL;
  return nests && nests->items[queue->count % nests->count] == nest->id;
}

void stn_cl_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                   const stn_box *boxes) {
  stn_cl_session *session = stn_cl_session_of(model);
  if (!session || !stn_cl_suit_sizes(session)) return;
  Queue *queue = session->waiting ? session->waiting : (session->waiting = new_queue(model));
  if (!queue) return;
  follow_stretch(queue, model->program, nest);
  if (!continues_batch(queue, nest)) {
    run_flat(session);
    queue->chosen = choose_stream(session, nest);
  }
  if (!keep_job(&queue->jobs[queue->count], model, nest, scalars, box_count, boxes)) {
    stn_cl_no_host_memory(model);
    return;
  }
  queue->count++;
  const stn_stream *info = queue->chosen ? queue->chosen->problem.stream : NULL;
  if (info && queue->count < info->depth * info->nests.count) return;
  if (info && stn_cl_run_batch(queue->chosen, queue->jobs, queue->count))
    drop_jobs(queue);
  else
    run_flat(session);
}

void stn_cl_flush(stn_cl_session *session) {
  if (!session->waiting) return;
  run_flat(session);
  end_stretch(session->waiting);
}

void stn_cl_close_queue(stn_cl_session *session) {
  Queue *queue = session->waiting;
  if (!queue) return;
  drop_jobs(queue);
  forget_plans(queue, session->model->program);
  free(queue->jobs);
  free(queue->last_stretch);
  free(queue);
  session->waiting = NULL;
}
