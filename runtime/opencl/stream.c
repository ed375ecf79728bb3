#include "opencl/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "opencl/build.h"
#include "opencl/build_options.h"

enum { LONGEST_AXIS = 1 << 30, REGISTERS_AFTER_A_SPILL = 24, HARMLESS_SPILL_BYTES = 8 };

#define WORTHWHILE 0.95 // of the flat kernels' cost; the model is no more exact than that

static const char *const stream_source[] = {
#include "embedded/device_stream.h.inc"
    NULL};

static const stn_layout_info *layout_of(const stn_cl_stream *stream) {
  return &stream->session->model->program->layouts[stream->problem.stream->layout];
}

static const stn_geometry *geometry_of(const stn_cl_stream *stream) {
  return stn_cl_geometry(stream->session->model, stream->problem.stream->layout);
}

// The place, in a tile as stn_tile takes it, of the size along X, Y or Z; 0 if it has none.
static int tile_entry(const stn_cl_stream *stream, int along) {
  const stn_axis_info *axes = stream->session->model->program->axes;
  const int d = stn_cl_dimension(stream, along), axis = d < 0 ? 0 : layout_of(stream)->axes[d];
  int entry = 1;
  for (int earlier = 0; earlier < axis; earlier++) entry += axes[earlier].kind == STN_SPACE;
  return d >= 0 && axes[axis].kind == STN_SPACE && entry <= STN_RANK ? entry : 0;
}

double stn_cl_stream_points(const stn_model *model, const stn_stream *info) {
  const stn_geometry *geometry = stn_cl_geometry(model, info->layout);
  double points = 1;
  for (int d = 0; d < model->program->layouts[info->layout].rank; d++) points *= (double)geometry->size[d];
  return points;
}

// A kernel counts along each axis, and within a plane, in 32 bits.
static bool fits_kernel(const stn_cl_stream *stream) {
  const stn_index *size = stream->problem.size;
  for (int g = 0; g < STN_GRID; g++)
    if (size[g] < 1 || size[g] > LONGEST_AXIS) return false;
  return geometry_of(stream)->stride[0] <= LONGEST_AXIS;
}

static void choose_tile(stn_cl_stream *stream) {
  const stn_program *program = stream->session->model->program;
  const stn_stream *info = stream->problem.stream;
  stream->tile = fits_kernel(stream) ? stn_cl_choose_tile(&stream->problem) : (stn_cl_tile){0};
  double flat = 0;
  for (int i = 0; i < info->nests.count; i++) {
    const stn_nest *nest = program->nests[info->nests.items[i]];
    if (!stn_cl_is_sparse(nest)) flat += stn_cl_flat_cost(&stream->problem, nest);
  }
  stream->saving = WORTHWHILE * flat - stream->tile.cost / info->depth;
}

void stn_cl_plan_stream(stn_cl_stream *stream, stn_cl_session *session, const stn_stream *info,
                        stn_cl_abilities abilities, const stn_index *wish) {
  const stn_layout_info *layout = &session->model->program->layouts[info->layout];
  stream->session = session;
  stream->problem = (stn_cl_problem){.device = &session->device,
                                     .abilities = abilities,
                                     .stream = info,
                                     .most_items = session->device.most_items,
                                     .lanes = layout->fold[layout->rank - 1],
                                     .has_rows = layout->rank == STN_GRID};
  for (int g = 0; g < STN_GRID; g++) {
    const int d = stn_cl_dimension(stream, g), entry = tile_entry(stream, g);
    stream->problem.size[g] = d < 0 ? 1 : geometry_of(stream)->size[d];
    stream->problem.wish[g] = entry ? wish[entry] : 0;
  }
  choose_tile(stream);
}

void stn_cl_report_tile(const stn_cl_stream *stream) {
  stn_model *model = stream->session->model;
  const int depth = stream->problem.stream->depth;
  for (int g = 0; g < STN_GRID; g++)
    model->tile_in_use[tile_entry(stream, g)] =
        (stn_index)stream->tile.size[g] * (g == STN_Z ? stream->problem.lanes : 1);
  model->tile_in_use[0] = depth;
  if (depth > model->deepest_tile) model->deepest_tile = depth;
}

// ---- Building

static void define_axis(FILE *out, const stn_cl_stream *stream, int along) {
  static const int no_halo[2];
  const char name = "XYZ"[along];
  const int d = stn_cl_dimension(stream, along), *halo = d < 0 ? no_halo : layout_of(stream)->halo[d];
  const stn_index size = stream->problem.size[along];
  fprintf(out, " -DSTN_SIZE_%c=%" PRId64 " -DSTN_FIRST_%c=%d -DSTN_LAST_%c=%" PRId64, name, size, name,
          -halo[0], name, size - 1 + halo[1]);
  if (along != STN_Z)
    fprintf(out, " -DSTN_STRIDE_%c=%" PRId64, name, d < 0 ? 0 : geometry_of(stream)->stride[d]);
  if (along == STN_X) return;
  const int *rim = stream->problem.stream->rim[along - STN_Y];
  fprintf(out, " -DSTN_TILE_%c=%d -DSTN_RIM_%c_LOW=%d -DSTN_RIM_%c_HIGH=%d", name, stream->tile.size[along],
          name, rim[0], name, rim[1]);
}

// Unrolling saves the moves between a queue's registers. A staged kernel has no registers to spare for it.
static int unrolled_turns(const stn_cl_problem *problem) {
  if (problem->device->type != STN_CL_GPU || problem->stream->staged) return 1;
  return problem->has_rows ? 2 : 4;
}

static void define_stream(FILE *out, const void *context) {
  const stn_cl_stream *stream = context;
  const stn_cl_problem *problem = &stream->problem;
  const stn_stream *info = problem->stream;
  fprintf(out, " -DSTN_STREAM=%td -DSTN_ROWS=%d -DSTN_UNROLL=%d -DSTN_DOUBLE=%d",
          info - stream->session->model->program->streams, info->rows, unrolled_turns(problem),
          layout_of(stream)->type == STN_F64);
  for (int g = 0; g < STN_GRID; g++) define_axis(out, stream, g);
  fprintf(out, " -DSTN_ON_GPU=%d -DSTN_SHUFFLES=%d -DSTN_ASYNC=%d", problem->device->type == STN_CL_GPU,
          stream->tile.shuffles, info->staged && problem->abilities.async);
  if (problem->abilities.shuffles) fprintf(out, " -cl-nv-maxrregcount=%d", stream->tile.most_registers);
}

static cl_ulong kernel_memory(const stn_cl_stream *stream, cl_kernel_work_group_info which) {
  cl_ulong bytes = 0;
  clGetKernelWorkGroupInfo(stream->kernel.handle, stream->session->device.id, which, sizeof bytes, &bytes,
                           NULL);
  return bytes;
}

// False if the device cannot run the kernel well, and then tightens the limit that it broke. A GPU's private
// memory is what did not fit in registers. NVIDIA's driver gives every kernel a limit of 256 work-items, but
// refuses to build one whose group or local memory is really too large.
static bool check_kernel(stn_cl_stream *stream) {
  stn_cl_problem *problem = &stream->problem;
  const bool has_limits = !problem->abilities.shuffles;
  if (has_limits && stream->kernel.most_items < (size_t)stream->tile.items)
    problem->most_items = stream->kernel.most_items;
  else if (has_limits && kernel_memory(stream, CL_KERNEL_LOCAL_MEM_SIZE) > problem->device->local_memory)
    problem->abilities.local_bytes = stream->tile.local_bytes * 7 / 8;
  else if (problem->device->type == STN_CL_GPU &&
           kernel_memory(stream, CL_KERNEL_PRIVATE_MEM_SIZE) > HARMLESS_SPILL_BYTES)
    problem->extra_registers = 2 * problem->extra_registers + REGISTERS_AFTER_A_SPILL;
  else
    return true;
  return false;
}

static bool build(stn_cl_stream *stream) {
  stn_cl_session *session = stream->session;
  const stn_stream *info = stream->problem.stream;
  const char *const *const texts[] = {stn_cl_vector_source, stream_source,
                                      session->model->program->device_source, NULL};
  char *options = stn_cl_build_options(session->model, &session->device, define_stream, stream);
  if (!options) return stn_cl_no_host_memory(session->model);
  cl_program program =
      (session->model->program->forces_streams ? stn_cl_build : stn_cl_try_build)(session, texts, options);
  free(options);
  if (!program) return false;
  const bool opened = stn_cl_open_kernel(&stream->kernel, session, program, info->name) &&
                      stn_cl_open_kernel(&stream->copier, session, program, "stn_copy_box");
  clReleaseProgram(program); // the kernels keep it
  if (opened) stream->scalars = stn_cl_calloc(session->model, info->scalar_count, sizeof *stream->scalars);
  return stream->scalars != NULL;
}

bool stn_cl_prepare_stream(stn_cl_stream *stream) {
  const bool forced = stream->session->model->program->forces_streams;
  while (!stream->scalars && stream->tile.items) {
    const bool built = build(stream);
    if (built && check_kernel(stream)) break;
    stn_cl_close_stream(stream);
    choose_tile(stream);
    if (!built || !stream->problem.abilities.local_bytes || (!forced && stream->saving <= 0))
      stream->tile.items = 0;
  }
  return stream->scalars != NULL;
}

void stn_cl_close_stream(stn_cl_stream *stream) {
  stn_cl_close_kernel(&stream->kernel);
  stn_cl_close_kernel(&stream->copier);
  free(stream->scalars);
  stream->scalars = NULL;
}

// ---- Launches

bool stn_cl_launch_stream(stn_cl_stream *stream, const cl_mem *buffers) {
  const stn_stream *info = stream->problem.stream;
  const stn_cl_tile *tile = &stream->tile;
  stn_cl_kernel *kernel = &stream->kernel;
  if (info->evaluate) info->evaluate(stream->session->model->params, stream->scalars);
  stn_cl_begin(kernel);
  for (int i = 0; i < info->buffer_count; i++) stn_cl_pass_buffer(kernel, buffers[i]);
  stn_cl_pass_scalars(kernel, info->scalar_count, info->scalar_types, stream->scalars);
  stn_cl_pass(kernel, &tile->size[STN_X], sizeof(cl_int));
  const stn_cl_range range = {{tile->groups[STN_Z] * tile->items, tile->groups[STN_Y], tile->groups[STN_X]},
                              {tile->items, 1, 1}};
  return stn_cl_enqueue_range(kernel, &range);
}

bool stn_cl_copy_box(stn_cl_stream *stream, cl_mem from, cl_mem to, const stn_box *box) {
  const stn_geometry *geometry = geometry_of(stream);
  stn_cl_work work = {.count = {1, 1, 1}, .rank = STN_GRID};
  stn_index start = geometry->origin;
  for (int g = 0; g < STN_GRID; g++) {
    const int d = stn_cl_dimension(stream, g);
    if (d < 0) continue;
    work.count[STN_Z - g] = box->last[d] - box->first[d] + 1;
    start += box->first[d] * (g == STN_Z ? 1 : geometry->stride[d]);
  }
  stn_cl_begin(&stream->copier);
  stn_cl_pass_buffer(&stream->copier, from);
  stn_cl_pass_buffer(&stream->copier, to);
  stn_cl_pass_long(&stream->copier, start);
  for (int i = 0; i < STN_GRID; i++) stn_cl_pass_long(&stream->copier, (cl_long)work.count[i]);
  return stn_cl_enqueue(&stream->copier, &work);
}
