// Hands nests to the backend, over disjoint boxes and with every buffer in place.
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

// False if the box is empty.
static bool read_box(stn_box *box, int rank, const stn_index *bounds) {
  static const stn_box nothing;
  *box = nothing;
  for (int d = 0; d < rank; d++, bounds += 2) {
    if (bounds[0] > bounds[1]) return false;
    box->first[d] = bounds[0];
    box->last[d] = bounds[1];
  }
  return true;
}

static bool overlap(const stn_box *a, const stn_box *b, int rank) {
  for (int d = 0; d < rank; d++)
    if (a->first[d] > b->last[d] || b->first[d] > a->last[d]) return false;
  return true;
}

static void append_box(stn_model *model, const stn_box *box) {
  stn_box_list *list = &model->state->launched;
  if (list->count == list->capacity) {
    const int capacity = 2 * list->capacity + 8;
    stn_box *boxes = stn_new_array(model, capacity, sizeof *boxes);
    if (!boxes) return;
    if (list->count) memcpy(boxes, list->boxes, list->count * sizeof *boxes);
    free(list->boxes);
    *list = (stn_box_list){boxes, list->count, capacity};
  }
  list->boxes[list->count++] = *box;
}

// Appends the parts of a box that are outside the listed boxes from `from` to before `end`. Outer
// dimensions are cut first, so that rows stay long.
static void append_remainder(stn_model *model, stn_box box, int rank, int from, int end) {
  const stn_box *boxes = model->state->launched.boxes;
  while (from < end && !overlap(&box, &boxes[from], rank)) from++;
  if (from == end) {
    append_box(model, &box);
    return;
  }
  const stn_box taken = boxes[from];
  for (int d = 0; d < rank; d++) {
    stn_box part = box;
    if (box.first[d] < taken.first[d]) {
      part.last[d] = taken.first[d] - 1;
      append_remainder(model, part, rank, from + 1, end);
    }
    part = box;
    if (box.last[d] > taken.last[d]) {
      part.first[d] = taken.last[d] + 1;
      append_remainder(model, part, rank, from + 1, end);
    }
    box.first[d] = stn_max_i64(box.first[d], taken.first[d]);
    box.last[d] = stn_min_i64(box.last[d], taken.last[d]);
  }
}

static void note_assigned(stn_model *model, int field) {
  model->state->fields[field].changed_at = stn_tick(model);
  if (!model->state->initialising) model->fields[field].assigned = true;
}

// The backend knows when the work is done, and times it.
static void count_launch(stn_model *model, const stn_nest *nest, int count, const stn_box *boxes) {
  stn_nest_profile *profile = &model->profile[nest->id];
  profile->launches++;
  for (int i = 0; i < count; i++) {
    int64_t iterations = 1;
    for (int d = 0; d < nest->rank; d++)
      iterations = stn_mul_i64(iterations, boxes[i].last[d] - boxes[i].first[d] + 1);
    profile->iterations = stn_add_i64(profile->iterations, iterations);
  }
}

// A statement that runs over nothing still counts as assigning its target.
static void launch_disjoint(stn_model *model, const stn_nest *nest, const stn_value *scalars, int count,
                            const stn_box *boxes) {
  for (int i = 0; i < nest->access_count; i++) {
    const stn_access *access = &nest->accesses[i];
    const bool exists = model->fields[access->field].buffers[access->buffer] != NULL;
    if (count && !exists && !stn_need_buffer(model, access->field, access->buffer)) return;
    if (access->written) note_assigned(model, access->field);
  }
  if (!count) return;
  if (model->profile) count_launch(model, nest, count, boxes);
  model->program->backend->launch(model, nest, scalars, count, boxes);
}

void stn_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int boxes,
                const stn_index *bounds) {
  if (stn_status(model) != STN_OK) return;
  stn_box box;
  if (boxes == 1) {
    launch_disjoint(model, nest, scalars, read_box(&box, nest->rank, bounds), &box);
    return;
  }
  stn_box_list *list = &model->state->launched;
  list->count = 0;
  for (stn_index i = 0; i < boxes; i++)
    if (read_box(&box, nest->rank, nest->rank ? bounds + 2 * i * nest->rank : NULL))
      append_remainder(model, box, nest->rank, 0, list->count);
  if (stn_running(model)) launch_disjoint(model, nest, scalars, list->count, list->boxes);
}

void stn_advance(stn_model *model, int field) {
  if (stn_status(model) != STN_OK) return;
  void **buffers = model->fields[field].buffers;
  const int last = model->program->fields[field].buffers - 1;
  void *newest = buffers[last];
  for (int buffer = last; buffer > 0; buffer--) buffers[buffer] = buffers[buffer - 1];
  buffers[0] = newest;
  note_assigned(model, field);
}
