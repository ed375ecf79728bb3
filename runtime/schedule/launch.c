// The host backend's entry points.
#include <stdlib.h>

#include "schedule/schedule.h"

static bool start_scheduler(stn_model *model) {
  stn_scheduler *scheduler = model->backend_state = calloc(1, sizeof *scheduler);
  if (!scheduler) return stn_fail(model, STN_ERROR_MEMORY, "out of memory") == STN_OK;
  scheduler->caches = stn_find_caches();
  return true;
}

void stn_host_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                     const stn_box *boxes) {
  if (!model->backend_state && !start_scheduler(model)) return;
  stn_view views[nest->access_count];
  stn_job job = {.nest = nest, .call = {views, scalars}, .boxes = boxes, .box_count = box_count};
  for (int a = 0; a < nest->access_count; a++) {
    const stn_access *access = &nest->accesses[a];
    views[a] = stn_view_of(model, access->field, access->buffer);
    job.has_images |= access->written && stn_has_images(model, access->field);
  }
  if (!stn_enqueue(model, &job)) stn_run_in_blocks(model, &job);
}

void stn_host_finish(stn_model *model) {
  if (model->backend_state) stn_flush(model);
}

void stn_host_destroy(stn_model *model) {
  stn_scheduler *scheduler = model->backend_state;
  if (scheduler) stn_free_queue(scheduler->queue);
  free(scheduler);
  model->backend_state = NULL;
}
