#include "io/options.h"

#include <string.h>

const stn_option stn_run_options[STN_OPTION_COUNT] = {
    [STN_OPTION_SET] = {"--set", "NAME=VALUE", "set a parameter, a size or a spacing"},
    [STN_OPTION_IN] = {"--in", "NAME=FILE", "read a field, a level, a history or points (.npy, .bin, .raw)"},
    [STN_OPTION_OUT] = {"--out", "NAME=FILE", "write one after the run"},
    [STN_OPTION_PLOT] = {"--plot", "NAME=FILE.png", "draw one after the run"},
    [STN_OPTION_PRINT] = {"--print", "NAME", "show a scalar, or an array's shape, range and norm"},
    [STN_OPTION_KERNEL] = {"--kernel", "A,B", "kernels to run, in order (default: all)"},
    [STN_OPTION_STEPS] = {"--steps", "A..B", "narrow every time loop to these steps, both included"},
    [STN_OPTION_SAVE] = {"--save", "DIR", "save every parameter, field and level after the run"},
    [STN_OPTION_LOAD] = {"--load", "DIR", "start from a saved state; needs --steps or --kernel"},
    [STN_OPTION_PROFILE] = {"--profile", NULL, "show time, GPts/s and GB/s for each loop nest"},
    [STN_OPTION_DEVICE] = {"--device", "NAME|INDEX", "choose the accelerator"},
    [STN_OPTION_FORCE_COMPILE] = {"--force-compile", NULL, "rebuild cached programs"},
    [STN_OPTION_TILE] = {"--tile", "DEPTH,N,...", "time steps per tile, then its size on each space axis"},
    [STN_OPTION_TUNE] = {"--tune", NULL, "search for the fastest tile sizes and store them"},
    [STN_OPTION_HELP] = {"--help", NULL, "show this help"},
};

const stn_option *stn_find_run_option(const char *argument, const char **value) {
  size_t length = strcspn(argument, "=");
  *value = argument[length] ? argument + length + 1 : NULL;
  for (const stn_option *option = stn_run_options; option < stn_run_options + STN_OPTION_COUNT; option++)
    if (strlen(option->name) == length && !strncmp(option->name, argument, length)) return option;
  return NULL;
}

void stn_print_run_options(FILE *stream) {
  enum { FORM_WIDTH = 24 };
  for (const stn_option *option = stn_run_options; option < stn_run_options + STN_OPTION_COUNT; option++)
    fprintf(stream, "  %s %-*s %s\n", option->name, FORM_WIDTH - (int)strlen(option->name),
            option->value ? option->value : "", option->help);
}
