#include "opencl/launch.h"

#include <stdlib.h>
#include <string.h>

#include "core/state.h"
#include "opencl/build.h"
#include "opencl/refresh.h"

const char *const stn_cl_vector_source[] = {
#include "embedded/bricks.h.inc"

#include "embedded/device_lanes.h.inc"

#include "embedded/device_vector.h.inc"
    NULL};

struct stn_cl_nests {
  char *options;
  cl_program program;
  stn_cl_kernel kernels[]; // by nest; each is opened when first launched
};

void stn_cl_close_nests(stn_cl_session *session) {
  struct stn_cl_nests *nests = session->nests;
  if (!nests) return;
  for (int i = 0; i < session->model->program->nest_count; i++) stn_cl_close_kernel(&nests->kernels[i]);
  if (nests->program) clReleaseProgram(nests->program);
  free(nests->options);
  free(nests);
  session->nests = NULL;
}

static bool build_nests(stn_cl_session *session, const char *options) {
  const stn_program *program = session->model->program;
  const char *const *const texts[] = {stn_cl_vector_source, program->device_source, NULL};
  stn_cl_close_nests(session);
  struct stn_cl_nests *nests = session->nests =
      stn_cl_calloc(session->model, 1, sizeof *nests + program->nest_count * sizeof(stn_cl_kernel));
  if (!nests) return false;
  nests->options = strdup(options);
  if (!nests->options) return stn_cl_no_host_memory(session->model);
  session->builds++;
  nests->program = stn_cl_build(session, texts, options);
  return nests->program;
}

bool stn_cl_suit_sizes(stn_cl_session *session) {
  if (session->sizes_checked) return true;
  char *options = stn_cl_build_options(session->model, &session->device, NULL, NULL);
  if (!options) return stn_cl_no_host_memory(session->model);
  const struct stn_cl_nests *nests = session->nests;
  session->sizes_checked =
      (nests && nests->program && !strcmp(options, nests->options)) || build_nests(session, options);
  free(options);
  return session->sizes_checked;
}

static stn_cl_kernel *kernel_of(stn_cl_session *session, const stn_nest *nest) {
  if (!session->nests || !session->nests->program) return NULL;
  stn_cl_kernel *kernel = &session->nests->kernels[nest->id];
  return kernel->handle || stn_cl_open_kernel(kernel, session, session->nests->program, nest->name) ? kernel
                                                                                                    : NULL;
}

static void pass_arguments(stn_cl_kernel *kernel, const stn_model *model, const stn_cl_job *job,
                           const stn_box *box) {
  const stn_nest *nest = job->nest;
  for (int a = 0; a < nest->access_count; a++) {
    const stn_field_info *info = &model->program->fields[nest->accesses[a].field];
    const stn_field *field = &model->fields[nest->accesses[a].field];
    stn_cl_pass_buffer(kernel, job->buffers[a]);
    if (info->region_boxes > 0) stn_cl_pass_buffer(kernel, field->pages);
    if (info->kind == STN_HISTORY) stn_cl_pass_long(kernel, field->slot_stride);
  }
  stn_cl_pass_scalars(kernel, nest->scalar_count, nest->scalar_types, job->scalars);
  for (int d = 0; d < nest->rank; d++) {
    stn_cl_pass_long(kernel, box->first[d]);
    stn_cl_pass_long(kernel, box->last[d]);
  }
}

static stn_cl_work work_of(const stn_nest *nest, const stn_box *box) {
  stn_cl_work work = {.count = {1, 1, 1}, .item_bytes = (size_t)nest->bytes};
  for (int d = nest->rank - 1; d >= 0; d--) {
    if (nest->ordered[d]) continue;
    const int brick = work.rank == 0 && nest->brick[d] > 1 ? nest->brick[d] : 1;
    if (work.rank < 3) work.rank++;
    work.count[work.rank - 1] *= stn_idiv_i64(box->last[d], brick) - stn_idiv_i64(box->first[d], brick) + 1;
    work.item_bytes *= brick;
  }
  for (const stn_access *access = nest->accesses; access < nest->accesses + nest->access_count; access++)
    if (access->local && nest->placing == STN_BY_INDEX && nest->grid_rank == STN_GRID)
      work.planes = (int)stn_max_i64(work.planes, access->reach[0][0] + access->reach[0][1]);
  return work;
}

static void refresh_written(stn_cl_session *session, const stn_cl_job *job) {
  for (int a = 0; a < job->nest->access_count; a++) {
    const stn_access *access = &job->nest->accesses[a];
    if (!access->written) continue;
    stn_index first = 0, last = session->model->fields[access->field].slots - 1;
    if (access->slot >= 0) {
      first = stn_max_i64(first, job->scalars[access->slot].i64);
      last = stn_min_i64(last, job->scalars[access->slot].i64);
    }
    stn_cl_refresh_images(session, access->field, job->buffers[a], first, last);
  }
}

double stn_cl_profile_clock(const stn_cl_session *session) {
  if (!session->model->profile) return 0;
  stn_cl_check(session, clFinish(session->queue), "complete", "its work");
  return stn_steady_seconds();
}

void stn_cl_run_job(stn_cl_session *session, const stn_cl_job *job) {
  stn_model *model = session->model;
  stn_cl_kernel *kernel = kernel_of(session, job->nest);
  if (!kernel) return;
  const double start = stn_cl_profile_clock(session);
  for (const stn_box *box = job->boxes; box < job->boxes + job->box_count; box++) {
    const stn_cl_work work = work_of(job->nest, box);
    stn_cl_begin(kernel);
    pass_arguments(kernel, model, job, box);
    if (!stn_cl_enqueue(kernel, &work)) return;
  }
  refresh_written(session, job);
  if (model->profile) model->profile[job->nest->id].seconds += stn_cl_profile_clock(session) - start;
}
