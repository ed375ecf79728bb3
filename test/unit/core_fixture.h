// For tests of the runtime's core: a backend that runs nests at once, and entries found by the formulas
// of program.h alone.
#ifndef STENCILC_TEST_CORE_FIXTURE_H
#define STENCILC_TEST_CORE_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

#define HELPER static inline __attribute__((unused))
#define LENGTH(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define IDS(...)                                                                                             \
  {                                                                                                          \
    LENGTH(((const int[]){__VA_ARGS__})), (const int[]) { __VA_ARGS__ }                                      \
  }
#define OK(call) assert_int_equal(call, STN_OK)
#define MOST_ACCESSES 4

typedef struct {
  stn_backend backend;
  stn_program program;
  int allocations, live_buffers;
  int failing_allocation; // counted from 1; 0 for none
} Rig;

HELPER Rig *rig_of(const stn_model *model) { return (Rig *)model->program->backend; }

HELPER void *counted_allocate(stn_model *model, size_t bytes) {
  Rig *rig = rig_of(model);
  if (++rig->allocations == rig->failing_allocation) {
    stn_fail(model, STN_ERROR_MEMORY, "out of memory");
    return NULL;
  }
  rig->live_buffers++;
  return stn_host_backend.allocate(model, bytes);
}

HELPER void counted_release(stn_model *model, void *memory, size_t bytes) {
  rig_of(model)->live_buffers--;
  stn_host_backend.release(model, memory, bytes);
}

HELPER void launch_at_once(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                           const stn_box *boxes) {
  stn_view views[MOST_ACCESSES];
  for (int i = 0; i < nest->access_count; i++)
    views[i] = stn_view_of(model, nest->accesses[i].field, nest->accesses[i].buffer);
  for (int i = 0; i < box_count; i++) nest->run(&(stn_call){views, scalars}, &boxes[i]);
  for (int i = 0; i < nest->access_count; i++) {
    const stn_access *access = &nest->accesses[i];
    if (access->written)
      stn_host_refresh(model, access->field, access->buffer, 0, model->fields[access->field].slots - 1,
                       false);
  }
}

HELPER void do_nothing(stn_model *model) { (void)model; }

// As a device, the rig's memory is reached only by upload and download.
HELPER stn_model *start_rig(Rig *rig, const stn_program *program, bool as_device) {
  *rig = (Rig){.backend = stn_host_backend, .program = *program};
  rig->backend.on_host = !as_device;
  rig->backend.allocate = counted_allocate;
  rig->backend.release = counted_release;
  rig->backend.launch = launch_at_once;
  rig->backend.finish = rig->backend.destroy = do_nothing;
  rig->program.version = STN_PROGRAM_VERSION;
  rig->program.backend = &rig->backend;
  stn_model *model = stn_create(&rig->program);
  assert_non_null(model);
  return model;
}

HELPER void stop_rig(stn_model *model) {
  const Rig *rig = rig_of(model);
  assert_string_equal(stn_error(model), "");
  stn_destroy(model);
  assert_int_equal(rig->live_buffers, 0);
}

HELPER void expect_error(stn_model *model, int status, int code, const char *words) {
  const char *message = stn_error(model);
  if (!strstr(message, words)) fail_msg("\"%s\" lacks \"%s\"", message, words);
  assert_int_equal(status, code);
}

HELPER char *entry_at(const stn_model *model, int field, int buffer, stn_index slot, const stn_index *index) {
  const stn_layout_info *layout = &model->program->layouts[model->program->fields[field].layout];
  const stn_view view = stn_view_of(model, field, buffer);
  stn_index offset = 0, later_folds = 1;
  for (int d = layout->rank - 1; d >= 0; d--) {
    offset += stn_idiv_i64(index[d], layout->fold[d]) * view.stride[d] +
              stn_mod_i64(index[d], layout->fold[d]) * later_folds;
    later_folds *= layout->fold[d];
  }
  if (view.pages)
    offset = view.pages[stn_idiv_i64(offset, STN_PAGE)] * STN_PAGE + stn_mod_i64(offset, STN_PAGE);
  return (char *)view.data + (slot * view.slot_stride + offset) * (stn_index)stn_type_size(layout->type);
}

// A number from `least` to `most`.
HELPER int draw(uint64_t *seed, int least, int most) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return least + (int)((*seed >> 33) % (uint64_t)(most - least + 1));
}

// Steps through a box, last dimension fastest. False after the last position.
HELPER bool next_position(stn_index *index, const stn_box *box, int rank) {
  for (int d = rank - 1; d >= 0; d--) {
    if (++index[d] <= box->last[d]) return true;
    index[d] = box->first[d];
  }
  return false;
}

#endif
