// stn_main: what a program made with --main does, from its options to its exit status.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/command.h"
#include "io/inputs.h"
#include "io/outputs.h"
#include "io/profile.h"
#include "io/progress.h"
#include "io/state.h"
#include "io/tune.h"

enum { EXIT_USAGE = 2 };

static void print_help(const stn_program *program, const char *command) {
  printf("usage: %s [options]\n\nRuns the model '%s'. Options take `=` or a space.\n\n", command,
         program->name);
  stn_print_run_options(stdout);
  fputs("\nparameters:", stdout);
  for (int i = 0; i < program->param_count; i++)
    if (!program->params[i].hidden) printf(" %s", program->params[i].name);
  fputs("\nfields:", stdout);
  for (int i = 0; i < program->field_count; i++)
    if (program->fields[i].origin == STN_DECLARED) printf(" %s", program->fields[i].name);
  fputs("\nkernels:", stdout);
  for (int i = 0; i < program->kernel_count; i++) printf(" %s", program->kernels[i].name);
  putchar('\n');
}

static int apply_settings(stn_model *model, const stn_command *command, bool *from_file) {
  int code = STN_OK;
  for (int i = 0; !code && i < command->setting_count; i++) {
    const stn_setting *setting = &command->settings[i];
    from_file[setting->param] = false;
    code = stn_set_param(model, setting->param, model->program->params[setting->param].type, setting->value);
  }
  return code;
}

static int set_up(stn_model *model, const stn_command *command, bool *from_file) {
  model->force_compile = command->given[STN_OPTION_FORCE_COMPILE];
  int code = command->device ? stn_select_device(model, command->device) : STN_OK;
  if (!code && command->tile_count) code = stn_tile(model, command->tile_count, command->tile);
  if (!code && command->given[STN_OPTION_STEPS])
    code = stn_steps(model, command->first_step, command->last_step);
  if (!code && command->load) code = stn_load_state(model, command->load, from_file);
  if (!code) code = apply_settings(model, command, from_file);
  if (!code) code = stn_read_inputs(model, command, from_file);
  return code ? code : stn_prepare(model);
}

static void name_device(const stn_model *model) {
  const stn_backend *backend = model->program->backend;
  const char *device = backend->describe ? backend->describe(model) : NULL;
  if (device) fprintf(stderr, "device: %s\n", device);
}

static int run(stn_model *model, const stn_command *command, bool *from_file) {
  int code = stn_check_outputs(model, command);
  if (!code) code = set_up(model, command, from_file);
  if (code) return code;
  if (model->profile) // initial values are not part of the run
    memset(model->profile, 0, (size_t)model->program->nest_count * sizeof *model->profile);
  stn_progress_bar bar;
  double seconds;
  stn_start_progress_bar(&bar, model);
  code = stn_run_kernels(model, command, &seconds);
  stn_end_progress_bar(&bar, model);
  if (code) return code;
  name_device(model);
  code = stn_write_outputs(model, command, from_file);
  if (model->profile) stn_print_profile(stdout, model, seconds);
  return code;
}

static int tune(stn_model *model, const stn_command *command, bool *from_file) {
  int code = set_up(model, command, from_file);
  return code ? code : stn_tune(model, command);
}

static int carry_out(stn_model *model, const stn_command *command) {
  bool *from_file = calloc((size_t)model->program->param_count + 1, sizeof *from_file);
  bool profiled = command->given[STN_OPTION_PROFILE];
  if (profiled) model->profile = calloc((size_t)model->program->nest_count + 1, sizeof *model->profile);
  int code = !from_file || (profiled && !model->profile) ? stn_fail(model, STN_ERROR_MEMORY, "out of memory")
             : command->given[STN_OPTION_TUNE]           ? tune(model, command, from_file)
                                                         : run(model, command, from_file);
  free(model->profile);
  model->profile = NULL;
  free(from_file);
  return code;
}

int stn_main(stn_model *model, int argc, char **argv) {
  if (!model) {
    fputs("stencilc: error: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
  stn_command command;
  int code = stn_parse_command(model, argc, argv, &command);
  if (!code && command.given[STN_OPTION_HELP])
    print_help(model->program, argv[0]);
  else if (!code)
    code = carry_out(model, &command);
  stn_free_command(&command);
  if (!code && (fflush(stdout) || ferror(stdout)))
    code = stn_fail(model, STN_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
  if (code) stn_show_error(model);
  stn_destroy(model);
  return !code ? EXIT_SUCCESS : code == STN_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
