// The run options: one table for programs made with --main, and for the driver, which forwards them.
#ifndef STENCILC_IO_OPTIONS_H
#define STENCILC_IO_OPTIONS_H

#include <stdio.h>

typedef enum {
  STN_OPTION_SET,
  STN_OPTION_IN,
  STN_OPTION_OUT,
  STN_OPTION_PLOT,
  STN_OPTION_PRINT,
  STN_OPTION_KERNEL,
  STN_OPTION_STEPS,
  STN_OPTION_SAVE,
  STN_OPTION_LOAD,
  STN_OPTION_PROFILE,
  STN_OPTION_DEVICE,
  STN_OPTION_FORCE_COMPILE,
  STN_OPTION_TILE,
  STN_OPTION_TUNE,
  STN_OPTION_HELP,
  STN_OPTION_COUNT
} stn_option_id;

typedef struct {
  const char *name;  // with its dashes
  const char *value; // a placeholder, or NULL if the option takes no value
  const char *help;
} stn_option;

extern const stn_option stn_run_options[STN_OPTION_COUNT];

// The option that an argument names, as `--name` or `--name=value`; NULL if it is not a run option.
// `*value` becomes what follows the `=`, or NULL: an option that takes a value then has it in the next
// argument.
const stn_option *stn_find_run_option(const char *argument, const char **value);

// Writes a line of help for each option.
void stn_print_run_options(FILE *stream);

#endif
