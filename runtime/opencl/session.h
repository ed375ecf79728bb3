// One model's hold on a device. Nothing is shared between models, so each may have its own thread.
// Functions that return false or NULL have raised an error.
#ifndef STENCILC_OPENCL_SESSION_H
#define STENCILC_OPENCL_SESSION_H

#include "core/model.h"
#include "opencl/hardware.h"

typedef struct {
  stn_model *model;
  stn_cl_device device;
  char description[2 * STN_CL_TEXT + 32];
  cl_context context;
  cl_command_queue queue;
  size_t bytes_held;
  int64_t releases; // of buffers; a new buffer may get the handle of a released one

  uint64_t commands;   // enqueued so far
  cl_event markers[2]; // the older first

  bool sizes_checked;                 // nothing has been allocated or resized since the last launch
  struct stn_cl_nests *nests;         // NULL until the first launch
  int64_t builds;                     // of those
  struct stn_cl_queue *waiting;       // NULL until the first launch
  struct stn_cl_refresher *refresher; // NULL until the first refresh
  struct stn_cl_spare *spares;
} stn_cl_session;

// Opens the device on first use.
stn_cl_session *stn_cl_session_of(stn_model *model);

// Releases the queue and the context, and frees the session.
void stn_cl_close(stn_cl_session *session);

// True if `status` is success. `action` and `subject` complete "could not ...".
bool stn_cl_check(const stn_cl_session *session, cl_int status, const char *action, const char *subject);

// Zeroed memory on the host.
void *stn_cl_calloc(stn_model *model, size_t count, size_t size);

// Raises the error for a failed allocation on the host, and returns false.
bool stn_cl_no_host_memory(stn_model *model);

// Counts a command. Now and then waits for one long past, so that the queue neither grows nor empties.
bool stn_cl_pace(stn_cl_session *session);

#endif
