// The tile sizes that `stencilc tune` has found, kept in the user's cache by model, machine and size
// class. docs/tuning.md describes the files.
#ifndef STENCILC_TUNING_TUNING_H
#define STENCILC_TUNING_TUNING_H

#include "core/model.h"

// Gives the depth, then a size for each space axis, for the model at its present sizes. False, with
// `tile` untouched, if nothing usable is stored.
bool stn_tuning_find(const stn_model *model, stn_index tile[1 + STN_RANK]);

// Stores them, in place of any earlier ones. Returns the file's path, which the caller frees, or NULL
// with errno set.
char *stn_tuning_store(const stn_model *model, const stn_index tile[1 + STN_RANK]);

// How many entries of a tile mean something for this model.
int stn_tile_length(const stn_program *program);

#endif
