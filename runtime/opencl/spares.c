#include "opencl/spares.h"

#include <stdlib.h>

#include "core/ghosts.h"
#include "opencl/memory.h"

#define USABLE_MEMORY 0.95 // the driver keeps some, and may not say so until a kernel is launched

struct stn_cl_spare {
  struct stn_cl_spare *next;
  int field, which;
  int64_t stamp;
  size_t bytes;
  cl_mem memory;
};

static struct stn_cl_spare *record_of(stn_cl_session *session, int field, int which) {
  struct stn_cl_spare *spare = session->spares;
  while (spare && (spare->field != field || spare->which != which)) spare = spare->next;
  if (spare || !(spare = calloc(1, sizeof *spare))) return spare;
  *spare = (struct stn_cl_spare){.next = session->spares, .field = field, .which = which};
  return session->spares = spare;
}

static cl_mem duplicate(stn_cl_session *session, cl_mem original, size_t bytes) {
  if ((double)(session->bytes_held + bytes) > USABLE_MEMORY * (double)session->device.memory) return NULL;
  cl_mem copy = clCreateBuffer(session->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
  if (!copy) return NULL;
  session->bytes_held += bytes;
  if (clEnqueueCopyBuffer(session->queue, original, copy, 0, 0, bytes, 0, NULL, NULL) == CL_SUCCESS)
    return copy;
  stn_cl_release(session->model, copy, bytes);
  return NULL;
}

cl_mem stn_cl_spare(stn_cl_session *session, int field, int which, cl_mem model_buffer) {
  struct stn_cl_spare *spare = record_of(session, field, which);
  if (!spare) return NULL;
  const int64_t stamp = stn_layout_stamp(session->model, field);
  if (spare->memory && spare->stamp == stamp) return spare->memory;
  stn_cl_release(session->model, spare->memory, spare->bytes);
  clGetMemObjectInfo(model_buffer, CL_MEM_SIZE, sizeof spare->bytes, &spare->bytes, NULL);
  spare->stamp = stamp;
  return spare->memory = duplicate(session, model_buffer, spare->bytes);
}

void stn_cl_swap_in(stn_cl_session *session, cl_mem spare, cl_mem buffer) {
  struct stn_cl_spare *record = session->spares;
  while (record->memory != spare) record = record->next;
  void **place = session->model->fields[record->field].buffers;
  while (*place != buffer) place++;
  *place = spare;
  record->memory = buffer;
}

void stn_cl_release_spares(stn_cl_session *session) {
  while (session->spares) {
    struct stn_cl_spare *spare = session->spares;
    session->spares = spare->next;
    stn_cl_release(session->model, spare->memory, spare->bytes);
    free(spare);
  }
}
