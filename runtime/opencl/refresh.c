#include "opencl/refresh.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/ghosts.h"
#include "core/inspect.h"
#include "opencl/build.h"
#include "opencl/kernel.h"
#include "opencl/shell.cl"

static const char *const source[] = {
#include "embedded/shell.cl.inc"

#include "embedded/refresh.cl.inc"
    NULL};

typedef struct {
  bool made;
  int64_t stamp, entries;
  cl_mem buffer; // NULL if it has no entries
} shell_copy;

struct stn_cl_refresher {
  stn_cl_kernel kernel;
  shell_copy shells[][2]; // by field, then without and with constants
};

// ---- A field's shell

static uint64_t bits_of(stn_type type, stn_value value) {
  if (type != STN_F32) return value.u64;
  const float real = (float)value.f64;
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

static void count_slabs(stn_shell *shell) {
  for (int slab = 0; slab < shell->rank; slab++) {
    int64_t entries = 1;
    for (int d = 0; d < shell->rank; d++) {
      const stn_shell_axis *axis = &shell->axes[d];
      entries *= (d >= slab ? axis->low + axis->high : 0) + (d != slab ? axis->inside : 0);
    }
    shell->axes[slab].slab_entries = entries;
    shell->entries += entries;
  }
}

static void describe_axes(stn_shell *shell, const stn_model *model, int field) {
  const stn_field_info *info = &model->program->fields[field];
  const stn_layout_info *layout = &model->program->layouts[info->layout];
  const stn_geometry *geometry = &model->fields[field].geometry;
  const stn_ghost_table *tables = stn_ghosts_of(model, field);
  int64_t lane_stride = 1;
  for (int d = 0; d < layout->rank; d++) lane_stride *= layout->fold[d];
  for (int d = 0; d < layout->rank; d++) {
    const stn_ghost_table *table = &tables[d];
    const stn_rule *rule = info->boundary[d].rule;
    lane_stride /= layout->fold[d];
    shell->axes[d] =
        (stn_shell_axis){.size = geometry->size[d],
                         .inside = table->inside,
                         .low = shell->with_constants || rule[0] > STN_VALUE ? table->low : 0,
                         .high = shell->with_constants || rule[1] > STN_VALUE ? table->count - table->low : 0,
                         .high_ghost = shell->ghost_count + table->low,
                         .stride = geometry->stride[d],
                         .fold_bits = __builtin_ctz(layout->fold[d]),
                         .lane_stride = lane_stride,
                         .is_zero = {rule[0] == STN_ZERO, rule[1] == STN_ZERO},
                         .constant_bits = {bits_of(layout->type, table->constant[0]),
                                           bits_of(layout->type, table->constant[1])}};
    shell->ghost_count += table->count;
  }
}

static stn_shell describe_shell(const stn_model *model, int field, bool constants) {
  const stn_layout_info *layout = &model->program->layouts[model->program->fields[field].layout];
  const stn_field *state = &model->fields[field];
  stn_shell shell = {.rank = layout->rank,
                     .origin = state->geometry.origin,
                     .slot_stride = state->slot_stride,
                     .entry_bytes = (int64_t)stn_type_size(layout->type),
                     .is_real = stn_is_real(layout->type),
                     .is_paged = model->program->fields[field].region_boxes > 0,
                     .with_constants = constants};
  describe_axes(&shell, model, field);
  count_slabs(&shell);
  return shell;
}

static void copy_ghosts(stn_shell_ghost *copies, const stn_ghost_table *tables, int64_t rank) {
  for (int d = 0; d < rank; d++)
    for (int i = 0; i < tables[d].count; i++) {
      const stn_ghost *ghost = &tables[d].ghosts[i];
      *copies++ =
          (stn_shell_ghost){ghost->source, ghost->stored, ghost->sign, ghost->ending, ghost->entry_sign};
    }
}

static void copy_boxes(stn_shell_box *copies, const stn_region_box *boxes, int count) {
  for (int i = 0; i < count; i++) {
    memcpy(copies[i].first, boxes[i].box.first, sizeof copies[i].first);
    memcpy(copies[i].last, boxes[i].box.last, sizeof copies[i].last);
    copies[i].first_slot = boxes[i].first_slot;
    copies[i].last_slot = boxes[i].last_slot;
  }
}

static cl_mem send_shell(const stn_cl_session *session, int field, const stn_shell *shell) {
  stn_model *model = session->model;
  int box_count = 0;
  const stn_region_box *boxes = shell->is_paged ? stn_region_of(model, field, &box_count) : NULL;
  const size_t bytes =
      sizeof *shell + shell->ghost_count * sizeof(stn_shell_ghost) + box_count * sizeof(stn_shell_box);
  stn_shell *whole = stn_cl_calloc(model, 1, bytes);
  if (!whole) return NULL;
  stn_shell_ghost *ghosts = (stn_shell_ghost *)(whole + 1);
  *whole = *shell;
  whole->box_count = box_count;
  copy_ghosts(ghosts, stn_ghosts_of(model, field), shell->rank);
  copy_boxes((stn_shell_box *)(ghosts + shell->ghost_count), boxes, box_count);
  cl_int status;
  cl_mem buffer =
      clCreateBuffer(session->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, whole, &status);
  free(whole);
  if (!stn_cl_check(session, status, "hold the boundaries of", model->program->fields[field].name))
    return NULL;
  model->bytes_to_device += (int64_t)bytes;
  return buffer;
}

static void drop_shell(stn_cl_session *session, shell_copy *copy) {
  if (copy->buffer) {
    clReleaseMemObject(copy->buffer);
    session->releases++;
  }
  *copy = (shell_copy){0};
}

// Its buffer is NULL if there is nothing to refresh, and after an error.
static const shell_copy *shell_of(stn_cl_session *session, int field, bool constants) {
  shell_copy *copy = &session->refresher->shells[field][constants];
  const int64_t stamp = stn_layout_stamp(session->model, field);
  if (copy->made && copy->stamp == stamp) return copy;
  drop_shell(session, copy);
  const stn_shell shell = describe_shell(session->model, field, constants);
  cl_mem buffer = shell.entries ? send_shell(session, field, &shell) : NULL;
  *copy = (shell_copy){buffer || !shell.entries, stamp, shell.entries, buffer};
  return copy;
}

// ---- The kernel

// Its program is the same for every model and size, so it is compiled once for a device and is ready before
// all of a model's sizes are known.
static bool open_kernel(stn_cl_session *session, stn_cl_kernel *kernel) {
  char options[64];
  snprintf(options, sizeof options, "-DSTN_INDEX=long -DSTN_PAGE=%d -DSTN_RANK=%d", STN_PAGE, STN_RANK);
  cl_program program = stn_cl_build(session, (const char *const *const[]){source, NULL}, options);
  if (!program) return false;
  const bool opened = stn_cl_open_kernel(kernel, session, program, "stn_refresh");
  clReleaseProgram(program); // the kernel keeps it
  return opened;
}

static bool open_refresher(stn_cl_session *session) {
  const size_t bytes =
      sizeof(struct stn_cl_refresher) + session->model->program->field_count * sizeof(shell_copy[2]);
  if (!session->refresher) session->refresher = stn_cl_calloc(session->model, 1, bytes);
  return session->refresher;
}

static void refresh(stn_cl_session *session, int field, cl_mem buffer, stn_index first_slot,
                    stn_index last_slot, bool constants) {
  if (first_slot > last_slot || !open_refresher(session)) return;
  const shell_copy *shell = shell_of(session, field, constants);
  stn_cl_kernel *kernel = &session->refresher->kernel;
  if (!shell->buffer || (!kernel->handle && !open_kernel(session, kernel))) return;
  const stn_index slots = last_slot - first_slot + 1;
  stn_cl_begin(kernel);
  stn_cl_pass_buffer(kernel, buffer);
  stn_cl_pass_buffer(kernel, session->model->fields[field].pages);
  stn_cl_pass_buffer(kernel, shell->buffer);
  stn_cl_pass_long(kernel, first_slot);
  stn_cl_pass_long(kernel, slots);
  stn_cl_enqueue(kernel, &(stn_cl_work){.count = {(size_t)shell->entries, (size_t)slots, 1}, .rank = 1});
}

void stn_cl_refresh(stn_model *model, int field, int buffer, stn_index first_slot, stn_index last_slot,
                    bool constants) {
  stn_cl_session *session = stn_cl_session_of(model);
  if (session)
    refresh(session, field, model->fields[field].buffers[buffer], first_slot, last_slot, constants);
}

void stn_cl_refresh_images(stn_cl_session *session, int field, cl_mem buffer, stn_index first_slot,
                           stn_index last_slot) {
  if (stn_has_images(session->model, field)) refresh(session, field, buffer, first_slot, last_slot, false);
}

void stn_cl_close_refresher(stn_cl_session *session) {
  struct stn_cl_refresher *refresher = session->refresher;
  if (!refresher) return;
  for (int field = 0; field < session->model->program->field_count; field++)
    for (int constants = 0; constants < 2; constants++)
      drop_shell(session, &refresher->shells[field][constants]);
  stn_cl_close_kernel(&refresher->kernel);
  free(refresher);
  session->refresher = NULL;
}
