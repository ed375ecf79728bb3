#include "opencl/launch.h"
#include "opencl/memory.h"
#include "opencl/queue.h"
#include "opencl/refresh.h"
#include "opencl/spares.h"

static void finish(stn_model *model) {
  stn_cl_session *session = model->backend_state;
  if (!session) return;
  stn_cl_flush(session);
  session->sizes_checked = false;
  stn_cl_check(session, clFinish(session->queue), "complete", "its work");
}

static void destroy(stn_model *model) {
  stn_cl_session *session = model->backend_state;
  if (!session) return;
  clFinish(session->queue);
  stn_cl_close_queue(session);
  stn_cl_release_spares(session);
  stn_cl_close_nests(session);
  stn_cl_close_refresher(session);
  stn_cl_close(session);
  model->backend_state = NULL;
}

static const char *describe(const stn_model *model) {
  const stn_cl_session *session = model->backend_state;
  return session ? session->description : NULL;
}

const stn_backend stn_opencl_backend = {
    .on_host = false,
    .row_bytes = 128,
    .allocate = stn_cl_allocate,
    .release = stn_cl_release,
    .upload = stn_cl_upload,
    .download = stn_cl_download,
    .refresh = stn_cl_refresh,
    .launch = stn_cl_launch,
    .finish = finish,
    .destroy = destroy,
    .describe = describe,
};
