// --out, --plot, --print and --save.
#ifndef STENCILC_IO_OUTPUTS_H
#define STENCILC_IO_OUTPUTS_H

#include "io/command.h"

// Finds a file or folder that cannot be written, before any time is spent on the run.
int stn_check_outputs(stn_model *model, const stn_command *command);

// No file takes its name until all are complete and the state is saved. A NaN or an infinity in an output
// is then an error. `from_file` is as for stn_save_state.
int stn_write_outputs(stn_model *model, const stn_command *command, const bool *from_file);

#endif
