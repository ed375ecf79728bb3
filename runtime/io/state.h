// Saved states: stn_save and stn_load, and what the two share. docs/saved-state.md gives the format.
#ifndef STENCILC_IO_STATE_H
#define STENCILC_IO_STATE_H

#include "core/inspect.h"

// `from_file` has a flag for each parameter, set for a size that an input file gave. It may be NULL.
int stn_save_state(stn_model *model, const char *folder, const bool *from_file);
int stn_load_state(stn_model *model, const char *folder, bool *from_file);

// Raises the error in errno.
int stn_cannot_save(stn_model *model, const char *folder);

#endif
