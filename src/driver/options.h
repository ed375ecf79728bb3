// The command line, parsed. A wrong one raises an error with status 2.
#ifndef STENCILC_DRIVER_OPTIONS_H
#define STENCILC_DRIVER_OPTIONS_H

#include "driver/compile.h"

typedef enum { COMMAND_COMPILE, COMMAND_RUN, COMMAND_TUNE, COMMAND_FLAGS, COMMAND_DEVICES } Command;

typedef struct {
  Command command;
  CompileOptions compile;
  const char *output, *dependency_file;
  bool check, dependencies, phony_targets;
  bool help, version, list_passes; // each replaces the command
  bool force_compile;
  StringList run_arguments; // for the model's program, as typed
} Options;

// `arguments` leaves out the program's own name.
Options parse_options(Context *ctx, StringList arguments);

void print_help(void);

#endif
