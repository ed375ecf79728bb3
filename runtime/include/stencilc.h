// The C interface to a compiled model. docs/c-interface.md is its manual.
#ifndef STENCILC_H
#define STENCILC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STN_VERSION "0.1.0"
#define STN_RANK 8 // the most axes that a field has

typedef struct stn_model stn_model;

// What a call returns. stn_error has the message.
enum {
  STN_OK,
  STN_ERROR_NAME,   // the model has nothing of that name
  STN_ERROR_VALUE,  // a parameter, a size or data that the model cannot take
  STN_ERROR_MEMORY, // the host's or the device's
  STN_ERROR_DEVICE, // no device, or a failure in its driver
  STN_ERROR_RUN,    // an assert, or another fault that a kernel met
  STN_ERROR_FILE
};

typedef enum {
  STN_F32,
  STN_F64,
  STN_I8,
  STN_U8,
  STN_I16,
  STN_U16,
  STN_I32,
  STN_U32,
  STN_I64,
  STN_U64
} stn_type;

int stn_set(stn_model *model, const char *parameter, double value);
int stn_get(stn_model *model, const char *parameter, double *value);

// `name` is a field, a component (`v.x`), a history or points; `u[t-1]` names one time level.
int stn_shape(stn_model *model, const char *name, int *rank, int64_t shape[STN_RANK]);
int stn_element(stn_model *model, const char *name, stn_type *type);

// Data is dense, in the field's own type, with no halo and the last axis fastest.
int stn_write(stn_model *model, const char *name, const void *data, size_t bytes);
int stn_read(stn_model *model, const char *name, void *data, size_t bytes);

// Puts every level back to its initial value.
int stn_reset(stn_model *model, const char *name);

// Refuses to run while an earlier error has not been fetched with stn_error.
int stn_run(stn_model *model, const char *kernel);

// Narrows every time loop of later runs to these steps, both included.
int stn_steps(stn_model *model, int64_t first, int64_t last);

// Every parameter, field and level, in a folder. A failed save leaves the earlier state whole.
int stn_save(stn_model *model, const char *folder);
int stn_load(stn_model *model, const char *folder);

// Chooses the accelerator by index or by part of its name. Call it before any data is written.
int stn_select_device(stn_model *model, const char *device);

// Time steps per tile, then its size on each space axis; 0 keeps a default. It never changes results,
// except for the rounding of a GPU's fused kernels.
int stn_tile(stn_model *model, int count, const int64_t *sizes);

// The message of the first error since the last call of this function, or "". It stays valid until the
// next call on the model.
const char *stn_error(stn_model *model);

void stn_destroy(stn_model *model);

#ifdef __cplusplus
}
#endif

#endif
