// The run options of one command line, with every name in them looked up in the model.
#ifndef STENCILC_IO_COMMAND_H
#define STENCILC_IO_COMMAND_H

#include "core/inspect.h"
#include "io/options.h"

// A wrong command line. It has the same exit status as an unknown name.
#define STN_ERROR_USAGE STN_ERROR_NAME

typedef struct {
  int param;
  stn_value value; // of the parameter's type
} stn_setting;

// An --in, --out, --plot or --print.
typedef struct {
  stn_option_id option;
  char *name;
  const char *path; // NULL for --print
  stn_item item;
} stn_transfer;

typedef struct {
  int setting_count, input_count, output_count, kernel_count;
  stn_setting *settings;
  stn_transfer *inputs, *outputs;
  int *kernels; // to run, in order
  const char *save, *load, *device;
  stn_index first_step, last_step;
  int tile_count;
  stn_index tile[1 + STN_RANK];
  bool given[STN_OPTION_COUNT];
} stn_command;

// Changes nothing in the model. The command points into `argv`, and must be freed even after an error.
int stn_parse_command(stn_model *model, int argc, char **argv, stn_command *command);

void stn_free_command(stn_command *command);

// Runs the command's kernels, and measures how long they take.
int stn_run_kernels(stn_model *model, const stn_command *command, double *seconds);

// Fetches the model's error and writes it on standard error.
void stn_show_error(stn_model *model);

#endif
