// --in: reads the files, and takes from them the sizes that nothing else gives.
#ifndef STENCILC_IO_INPUTS_H
#define STENCILC_IO_INPUTS_H

#include "io/command.h"

// `from_file` has a flag for each parameter, set for those that a file has given. A count of points that
// is flagged already is taken again from a new file of those points.
int stn_read_inputs(stn_model *model, const stn_command *command, bool *from_file);

#endif
