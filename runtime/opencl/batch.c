// A stream's kernel knows nothing of injections and samples. Those that can, run before it or after it. For
// the rest, the steps are run again by the flat kernels in a window around their points, on the old buffers,
// which the stream has left as they were. What the points can have changed is then copied over its results.
#include "opencl/batch.h"

#include "opencl/refresh.h"
#include "opencl/spares.h"

#define WIDEST_WINDOW 0.25 // of the grid; beyond it, the steps are cheaper flat

typedef enum { WITHIN, BEFORE, AFTER } Order;

typedef struct {
  stn_cl_stream *stream;
  stn_model *model;
  const stn_stream *info;
  stn_cl_job *jobs;
  int count, rank;
  Order *orders;
  cl_mem *old, *arguments; // by the stream's buffers
} Batch;

static int field_of(const Batch *batch, int buffer) {
  const stn_stream_buffer *use = &batch->info->buffers[buffer];
  return batch->jobs[use->launch].nest->accesses[use->access].field;
}

static cl_mem memory_of(const Batch *batch, const stn_stream_buffer *use) {
  return use->launch < 0 ? batch->model->fields[use->access].buffers[0]
                         : batch->jobs[use->launch].buffers[use->access];
}

static bool find_arguments(Batch *batch) {
  const stn_stream_buffer *buffers = batch->info->buffers;
  for (int i = 0; i < batch->info->buffer_count; i++) {
    batch->arguments[i] = batch->old[i] = memory_of(batch, &buffers[i]);
    if (buffers[i].role != STN_REPLACES) continue;
    const int field = field_of(batch, i);
    int earlier = 0;
    for (int k = 0; k < i; k++) earlier += buffers[k].role == STN_REPLACES && field_of(batch, k) == field;
    batch->arguments[i] = stn_cl_spare(batch->stream->session, field, earlier, batch->old[i]);
    if (!batch->arguments[i]) return false;
  }
  return true;
}

// The buffer that holds the stream's result for an old one, or NULL if it stores none.
static cl_mem result_for(const Batch *batch, cl_mem old) {
  for (int i = 0; i < batch->info->buffer_count; i++)
    if (batch->old[i] == old && batch->info->buffers[i].role != STN_READS) return batch->arguments[i];
  return NULL;
}

// ---- The order of the nests over points

static bool uses(const stn_cl_job *job, cl_mem buffer, bool to_write) {
  for (int a = 0; a < job->nest->access_count; a++)
    if (job->buffers[a] == buffer && (!to_write || job->nest->accesses[a].written)) return true;
  return false;
}

static bool conflict(const stn_cl_job *a, const stn_cl_job *b) {
  for (int i = 0; i < a->nest->access_count; i++)
    if (uses(b, a->buffers[i], !a->nest->accesses[i].written)) return true;
  return false;
}

// True if the job uses a level that the stream computes and does not store.
static bool uses_unstored(const Batch *batch, const stn_cl_job *job) {
  for (int a = 0; a < job->nest->access_count; a++)
    for (int j = 0; j < batch->count; j++)
      if (!stn_cl_is_sparse(batch->jobs[j].nest) && uses(&batch->jobs[j], job->buffers[a], true) &&
          !result_for(batch, job->buffers[a]))
        return true;
  return false;
}

static void move_out(Batch *batch, Order order) {
  const int step = order == BEFORE ? 1 : -1, first = order == BEFORE ? 0 : batch->count - 1;
  for (int j = first; j >= 0 && j < batch->count; j += step) {
    const stn_cl_job *job = &batch->jobs[j];
    bool movable = stn_cl_is_sparse(job->nest) && batch->orders[j] == WITHIN &&
                   (order == BEFORE || !uses_unstored(batch, job));
    for (int passed = first; movable && passed != j; passed += step)
      movable = batch->orders[passed] != WITHIN || !conflict(job, &batch->jobs[passed]);
    if (movable) batch->orders[j] = order;
  }
}

// ---- The window

static void include_sites(const Batch *batch, const stn_nest *nest, stn_box *box) {
  const stn_sites *sites = stn_sites_of(batch->model, nest);
  for (int d = 0; d < batch->rank; d++) {
    int reach = 0;
    for (const stn_access *access = nest->accesses; access < nest->accesses + nest->access_count; access++)
      if (access->local)
        reach = (int)stn_max_i64(reach, stn_max_i64(access->reach[d][0], access->reach[d][1]));
    for (const stn_site *site = sites->sites; site < sites->sites + sites->count; site++) {
      box->first[d] = stn_min_i64(box->first[d], site->position[d] - reach);
      box->last[d] = stn_max_i64(box->last[d], site->position[d] + reach);
    }
  }
}

// False if no nest over points is left within the batch.
static bool find_points(const Batch *batch, stn_box *box) {
  for (int d = 0; d < batch->rank; d++) {
    box->first[d] = INT64_MAX;
    box->last[d] = INT64_MIN;
  }
  for (int j = 0; j < batch->count; j++)
    if (stn_cl_is_sparse(batch->jobs[j].nest) && batch->orders[j] == WITHIN)
      include_sites(batch, batch->jobs[j].nest, box);
  return box->first[0] <= box->last[0];
}

static stn_box widened(const Batch *batch, stn_box box) {
  for (int g = 0; g < STN_GRID; g++) {
    const int d = stn_cl_dimension(batch->stream, g);
    if (d < 0) continue;
    box.first[d] -= batch->info->reach[g];
    box.last[d] += batch->info->reach[g];
  }
  return box;
}

// Gives the entries that are left.
static double cut_to(const Batch *batch, stn_box *box, const stn_box *limits) {
  double entries = 1;
  for (int d = 0; d < batch->rank; d++) {
    box->first[d] = stn_max_i64(box->first[d], limits->first[d]);
    box->last[d] = stn_min_i64(box->last[d], limits->last[d]);
    entries *= (double)stn_max_i64(box->last[d] - box->first[d] + 1, 0);
  }
  return entries;
}

static double cut_to_grid(const Batch *batch, stn_box *box) {
  stn_box grid = {0};
  for (int g = 0; g < STN_GRID; g++)
    if (stn_cl_dimension(batch->stream, g) >= 0)
      grid.last[stn_cl_dimension(batch->stream, g)] = batch->stream->problem.size[g] - 1;
  return cut_to(batch, box, &grid);
}

static void run_in_window(const Batch *batch, stn_cl_job *job, const stn_box *window) {
  int kept = 0;
  for (int i = 0; i < job->box_count; i++)
    if (stn_cl_is_sparse(job->nest) || cut_to(batch, &job->boxes[i], window) > 0)
      job->boxes[kept++] = job->boxes[i];
  job->box_count = kept;
  stn_cl_run_job(batch->stream->session, job);
}

// Stale values enter the window from outside, but travel no further than the stream's reach.
static void redo_near(const Batch *batch, const stn_box *points) {
  stn_box changed = widened(batch, *points);
  const stn_box window = widened(batch, changed);
  for (int j = 0; j < batch->count; j++)
    if (batch->orders[j] == WITHIN) run_in_window(batch, &batch->jobs[j], &window);
  (void)cut_to_grid(batch, &changed);
  for (int i = 0; i < batch->info->buffer_count; i++)
    if (batch->info->buffers[i].role == STN_REPLACES)
      stn_cl_copy_box(batch->stream, batch->old[i], batch->arguments[i], &changed);
}

static bool is_window_cheap(const Batch *batch, const stn_box *points) {
  stn_box window = widened(batch, widened(batch, *points));
  return batch->model->program->forces_streams ||
         cut_to_grid(batch, &window) <= WIDEST_WINDOW * stn_cl_stream_points(batch->model, batch->info);
}

// ---- The whole

static void run_those(const Batch *batch, Order order) {
  for (int j = 0; j < batch->count; j++)
    if (batch->orders[j] == order) stn_cl_run_job(batch->stream->session, &batch->jobs[j]);
}

// A profile shares the kernel's time among its nests by their traffic.
static void run_kernel(const Batch *batch) {
  stn_cl_session *session = batch->stream->session;
  const double start = stn_cl_profile_clock(session);
  stn_cl_launch_stream(batch->stream, batch->arguments);
  const double seconds = stn_cl_profile_clock(session) - start;
  double bytes = 0;
  for (int j = 0; j < batch->count; j++)
    if (!stn_cl_is_sparse(batch->jobs[j].nest)) bytes += batch->jobs[j].nest->bytes;
  for (int j = 0; batch->model->profile && j < batch->count; j++)
    if (!stn_cl_is_sparse(batch->jobs[j].nest))
      batch->model->profile[batch->jobs[j].nest->id].seconds += seconds * batch->jobs[j].nest->bytes / bytes;
}

static void take_results(const Batch *batch) {
  stn_cl_session *session = batch->stream->session;
  for (int j = 0; j < batch->count; j++)
    for (int a = 0; batch->orders[j] == AFTER && a < batch->jobs[j].nest->access_count; a++) {
      cl_mem result = result_for(batch, batch->jobs[j].buffers[a]);
      if (result) batch->jobs[j].buffers[a] = result;
    }
  for (int i = 0; i < batch->info->buffer_count; i++) {
    const stn_stream_role role = batch->info->buffers[i].role;
    if (role == STN_REPLACES) stn_cl_swap_in(session, batch->arguments[i], batch->old[i]);
    if (role != STN_READS) stn_cl_refresh_images(session, field_of(batch, i), batch->arguments[i], 0, 0);
  }
}

bool stn_cl_run_batch(stn_cl_stream *stream, stn_cl_job *jobs, int count) {
  const stn_stream *info = stream->problem.stream;
  Order orders[count];
  cl_mem old[info->buffer_count], arguments[info->buffer_count];
  Batch batch = {stream,   stream->session->model,       info,   jobs,
                 count,    2 + stream->problem.has_rows, orders, old,
                 arguments};
  for (int j = 0; j < count; j++) orders[j] = WITHIN;
  if (!find_arguments(&batch)) return false;
  move_out(&batch, BEFORE);
  move_out(&batch, AFTER);
  stn_box points = {0};
  const bool has_points = find_points(&batch, &points);
  if ((has_points && !is_window_cheap(&batch, &points)) || !stn_cl_prepare_stream(stream)) return false;
  run_those(&batch, BEFORE);
  run_kernel(&batch);
  if (has_points) redo_near(&batch, &points);
  take_results(&batch);
  run_those(&batch, AFTER);
  stn_cl_report_tile(stream);
  return true;
}
