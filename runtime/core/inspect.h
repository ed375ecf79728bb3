// What files, saved states and the command line need of a model, beyond stencilc.h. Functions that return
// an int give STN_OK or the code of an error that they have raised.
#ifndef STENCILC_CORE_INSPECT_H
#define STENCILC_CORE_INSPECT_H

#include "core/model.h"

// ---- Numbers. A stn_value of a type is in f64 for either real type, in u64 for STN_U64, else in i64.

size_t stn_type_size(stn_type type);
const char *stn_type_name(stn_type type); // "f32"
static inline bool stn_is_real(stn_type type) { return type <= STN_F64; }

// One entry in memory, which need not be aligned.
stn_value stn_load_value(stn_type type, const void *entry);
void stn_store_value(stn_type type, void *entry, stn_value value);

// As by a store: reals round, or truncate and saturate; integers wrap. Arrays must not overlap.
stn_value stn_convert_value(stn_type to, stn_type from, stn_value value);
void stn_convert(stn_type to, void *target, stn_type from, const void *source, size_t count);

// False if `to` is an integer type that cannot hold the value exactly.
bool stn_value_fits(stn_type to, stn_type from, stn_value value);

// As by %g, with the further digits that it takes to read it back in its own type. Returns `text`.
#define STN_NUMBER_TEXT 32
const char *stn_format_value(char text[STN_NUMBER_TEXT], stn_type type, stn_value value);

// ---- Names. An unknown one is STN_ERROR_NAME, and the message offers the nearest.

#define STN_EVERY_LEVEL (-1)

typedef struct {
  int field;
  int age; // levels back from the latest. STN_EVERY_LEVEL writes them all, and reads the latest.
} stn_item;

int stn_find_item(stn_model *model, const char *name, stn_item *item);
int stn_find_param(stn_model *model, const char *name, int *param);
int stn_find_kernel(stn_model *model, const char *name, int *kernel);

// ---- Parameters

// `value` is of `type`. STN_ERROR_VALUE if it does not fit, or is too small for a size.
int stn_set_param(stn_model *model, int param, stn_type type, stn_value value);

// Makes a parameter follow its default again, or be unknown if it has none.
void stn_unset_param(stn_model *model, int param);

// The value is of the parameter's own type. An error if it is unknown, or its default is not valid.
int stn_get_param(stn_model *model, int param, stn_value *value);

bool stn_param_given(const stn_model *model, int param);
bool stn_param_known(stn_model *model, int param); // stn_get_param would succeed

// ---- Fields

#define STN_UNKNOWN (-1)

typedef struct {
  int rank;
  stn_index size[STN_RANK]; // or STN_UNKNOWN
  int param[STN_RANK];      // the size of that axis; for a history's slots, the number of steps
} stn_extents;

// The shape that the host sees, as far as it is known. Never raises an error.
stn_extents stn_extents_of(stn_model *model, int field);

// Takes or gives the next `count` entries of a dense array, in the field's type. It must not call the
// model, except to raise an error with stn_fail, whose code it returns.
typedef int (*stn_chunk_handler)(void *context, void *entries, size_t count);

// stn_read and stn_write, a few megabytes at a time. After a failed write, the levels that it was
// writing go back to their initial value.
int stn_read_chunks(stn_model *model, stn_item item, stn_chunk_handler take, void *context);
int stn_write_chunks(stn_model *model, stn_item item, stn_chunk_handler give, void *context);

// Does what a run does first: checks the parameters and points, and brings initial values up to date.
// After it, `assigned` and `written` of every stn_field are those to save.
int stn_prepare(stn_model *model);

// Ends the loading of a field. Call it once every parameter is set and every level of every field is
// written. A field that is not `assigned` is computed again if the host later changes what it reads.
void stn_restore_flags(stn_model *model, int field, bool assigned, bool written);

#endif
