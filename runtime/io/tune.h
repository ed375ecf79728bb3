// --tune: times short runs with different tile sizes, and stores the fastest.
#ifndef STENCILC_IO_TUNE_H
#define STENCILC_IO_TUNE_H

#include "io/command.h"

// The model is ready to run, and is scratch: the trials leave its fields with no meaning.
int stn_tune(stn_model *model, const stn_command *command);

#endif
