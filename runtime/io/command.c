#include "io/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/state.h"
#include "io/npy.h"
#include "tuning/tuning.h"

static int out_of_memory(stn_model *model) { return stn_fail(model, STN_ERROR_MEMORY, "out of memory"); }

static int wrong_form(stn_model *model, stn_option_id option, const char *text) {
  return stn_fail(model, STN_ERROR_USAGE, "%s expects %s, not '%s'", stn_run_options[option].name,
                  stn_run_options[option].value, text);
}

// Reads a whole number and moves past it.
static bool take_integer(const char **text, int64_t *value) {
  char *end;
  errno = 0;
  *value = strtoll(*text, &end, 10);
  bool found = end != *text && !errno;
  *text = end;
  return found;
}

// Digits alone are an integer, if they fit in 64 bits.
static bool parse_number(const char *text, stn_type *type, stn_value *value) {
  const char *rest = text;
  *type = STN_I64;
  if (take_integer(&rest, &value->i64) && !*rest) return true;
  char *end;
  *type = STN_U64;
  errno = 0;
  value->u64 = strtoull(text, &end, 10);
  if (!errno && end != text && !*end && !strchr(text, '-')) return true;
  *type = STN_F64;
  value->f64 = strtod(text, &end);
  return end != text && !*end;
}

// Splits NAME=VALUE. The caller frees the name.
static int split_pair(stn_model *model, stn_option_id option, const char *text, char **name,
                      const char **value) {
  size_t length = strcspn(text, "=");
  *value = text + length + (text[length] == '=');
  if (!length || !**value) return wrong_form(model, option, text);
  *name = strndup(text, length);
  return *name ? STN_OK : out_of_memory(model);
}

static int parse_value(stn_model *model, stn_setting *setting, const char *text) {
  const stn_param_info *param = &model->program->params[setting->param];
  stn_type type;
  stn_value value;
  if (!parse_number(text, &type, &value))
    return stn_fail(model, STN_ERROR_USAGE, "the value of '%s' must be a number, not '%s'", param->name,
                    text);
  if (!stn_value_fits(param->type, type, value))
    return stn_fail(model, STN_ERROR_USAGE, "%s does not fit the integer parameter '%s'", text, param->name);
  setting->value = stn_convert_value(param->type, type, value);
  return STN_OK;
}

static int parse_setting(stn_model *model, stn_setting *setting, const char *text) {
  char *name = NULL;
  const char *value;
  int code = split_pair(model, STN_OPTION_SET, text, &name, &value);
  if (!code) code = stn_find_param(model, name, &setting->param);
  free(name);
  return code ? code : parse_value(model, setting, value);
}

static int parse_transfer(stn_model *model, stn_transfer *transfer, stn_option_id option, const char *text) {
  transfer->option = option;
  if (option == STN_OPTION_PRINT) {
    transfer->name = strdup(text);
    return transfer->name ? stn_find_item(model, text, &transfer->item) : out_of_memory(model);
  }
  int code = split_pair(model, option, text, &transfer->name, &transfer->path);
  if (code) return code;
  const char *path = transfer->path;
  if (stn_has_extension(path, ".sgy") || stn_has_extension(path, ".segy"))
    return stn_fail(model, STN_ERROR_USAGE, "%s: SEG-Y files are not supported; use .npy, .bin or .raw",
                    path);
  if (option == STN_OPTION_OUT && stn_has_extension(path, ".png"))
    return stn_fail(model, STN_ERROR_USAGE, "%s: --out writes arrays; use --plot for a picture", path);
  if (option == STN_OPTION_PLOT && (stn_has_extension(path, ".npy") || stn_is_raw_name(path)))
    return stn_fail(model, STN_ERROR_USAGE, "%s: --plot writes PNG pictures; use --out for an array", path);
  return stn_find_item(model, transfer->name, &transfer->item);
}

static int add_kernel(stn_model *model, stn_command *command, int kernel) {
  int *grown = reallocarray(command->kernels, (size_t)command->kernel_count + 1, sizeof *grown);
  if (!grown) return out_of_memory(model);
  command->kernels = grown;
  grown[command->kernel_count++] = kernel;
  return STN_OK;
}

static int parse_kernels(stn_model *model, stn_command *command, const char *text) {
  char *names = strdup(text), *rest = names;
  int code = names ? STN_OK : out_of_memory(model);
  while (!code && rest) {
    int kernel;
    code = stn_find_kernel(model, strsep(&rest, ","), &kernel);
    if (!code) code = add_kernel(model, command, kernel);
  }
  free(names);
  return code;
}

static bool parse_steps(stn_command *command, const char *text) {
  if (!take_integer(&text, &command->first_step) || strncmp(text, "..", 2) != 0) return false;
  text += 2;
  return take_integer(&text, &command->last_step) && !*text;
}

static int parse_tile(stn_model *model, stn_command *command, const char *text) {
  int most = stn_tile_length(model->program);
  const char *rest = text;
  command->tile_count = 0;
  do {
    stn_index size;
    if (!take_integer(&rest, &size) || size < 0 || (*rest && *rest != ','))
      return wrong_form(model, STN_OPTION_TILE, text);
    if (command->tile_count == most)
      return stn_fail(model, STN_ERROR_USAGE, "--tile %s has too many sizes: the model has %d space %s", text,
                      most - 1, most == 2 ? "axis" : "axes");
    command->tile[command->tile_count++] = size;
  } while (*rest++);
  return STN_OK;
}

static int parse_option(stn_model *model, stn_command *command, stn_option_id option, const char *text) {
  switch (option) {
  case STN_OPTION_SET: return parse_setting(model, &command->settings[command->setting_count++], text);
  case STN_OPTION_IN: return parse_transfer(model, &command->inputs[command->input_count++], option, text);
  case STN_OPTION_OUT:
  case STN_OPTION_PLOT:
  case STN_OPTION_PRINT:
    return parse_transfer(model, &command->outputs[command->output_count++], option, text);
  case STN_OPTION_KERNEL: return parse_kernels(model, command, text);
  case STN_OPTION_STEPS: return parse_steps(command, text) ? STN_OK : wrong_form(model, option, text);
  case STN_OPTION_TILE: return parse_tile(model, command, text);
  case STN_OPTION_SAVE: command->save = text; break;
  case STN_OPTION_LOAD: command->load = text; break;
  case STN_OPTION_DEVICE: command->device = text; break;
  default: break;
  }
  return STN_OK;
}

// Parses the option at `*at`, and moves on to its value if that is the next argument.
static int parse_argument(stn_model *model, stn_command *command, int argc, char **argv, int *at) {
  const char *value, *next_value;
  const stn_option *option = stn_find_run_option(argv[*at], &value);
  if (!option) return stn_fail(model, STN_ERROR_USAGE, "unknown option '%s'; --help lists them", argv[*at]);
  stn_option_id id = (stn_option_id)(option - stn_run_options);
  command->given[id] = true;
  if (!option->value)
    return value ? stn_fail(model, STN_ERROR_USAGE, "%s takes no value", option->name) : STN_OK;
  if (!value && *at + 1 < argc && !stn_find_run_option(argv[*at + 1], &next_value)) value = argv[++*at];
  if (!value || !*value) return stn_fail(model, STN_ERROR_USAGE, "%s needs %s", option->name, option->value);
  return parse_option(model, command, id, value);
}

// Only a device can take several outputs without losing one.
static int check_distinct_outputs(stn_model *model, const stn_command *command) {
  for (int i = 0; i < command->output_count; i++) {
    const char *path = command->outputs[i].path;
    if (!path || !strncmp(path, "/dev/", strlen("/dev/"))) continue;
    for (const stn_transfer *earlier = command->outputs; earlier < command->outputs + i; earlier++)
      if (earlier->path && !strcmp(earlier->path, path) &&
          strcmp(earlier->name, command->outputs[i].name) != 0)
        return stn_fail(model, STN_ERROR_USAGE, "'%s' and '%s' would both be written to %s", earlier->name,
                        command->outputs[i].name, path);
  }
  return STN_OK;
}

int stn_parse_command(stn_model *model, int argc, char **argv, stn_command *command) {
  size_t most = (size_t)argc + 1;
  *command = (stn_command){.settings = calloc(most, sizeof(stn_setting)),
                           .inputs = calloc(most, sizeof(stn_transfer)),
                           .outputs = calloc(most, sizeof(stn_transfer))};
  if (!command->settings || !command->inputs || !command->outputs) return out_of_memory(model);
  int code = STN_OK;
  for (int at = 1; !code && at < argc && !command->given[STN_OPTION_HELP]; at++)
    code = parse_argument(model, command, argc, argv, &at);
  if (code || command->given[STN_OPTION_HELP]) return code;
  if (command->load && !command->given[STN_OPTION_STEPS] && !command->given[STN_OPTION_KERNEL])
    return stn_fail(model, STN_ERROR_USAGE,
                    "--load needs --steps or --kernel, so that nothing is replayed by accident");
  if (!command->given[STN_OPTION_KERNEL])
    for (int kernel = 0; !code && kernel < model->program->kernel_count; kernel++)
      code = add_kernel(model, command, kernel);
  return code ? code : check_distinct_outputs(model, command);
}

void stn_free_command(stn_command *command) {
  for (int i = 0; i < command->input_count; i++) free(command->inputs[i].name);
  for (int i = 0; i < command->output_count; i++) free(command->outputs[i].name);
  free(command->settings);
  free(command->inputs);
  free(command->outputs);
  free(command->kernels);
}

int stn_run_kernels(stn_model *model, const stn_command *command, double *seconds) {
  double start = stn_steady_seconds();
  int code = STN_OK;
  for (int i = 0; !code && i < command->kernel_count; i++)
    code = stn_run(model, model->program->kernels[command->kernels[i]].name);
  *seconds = stn_steady_seconds() - start;
  return code;
}

void stn_show_error(stn_model *model) {
  const char *message = stn_error(model);
  bool has_place = strstr(message, ": error: "); // a fault in the model starts with its line and column
  fflush(stdout);
  fprintf(stderr, "%s%s\n", has_place ? "" : "stencilc: error: ", message);
}
