#include "driver/options.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "driver/model_name.h"
#include "io/options.h"

// The commands that take an option, one bit each.
enum {
  COMPILING = 1 << COMMAND_COMPILE,
  RUNNING = 1 << COMMAND_RUN | 1 << COMMAND_TUNE,
  WITH_MODEL = COMPILING | RUNNING,
  FLAGS = 1 << COMMAND_FLAGS,
  ALWAYS = WITH_MODEL | FLAGS | 1 << COMMAND_DEVICES
};

// What an option does to its member of Options.
typedef enum { SET_TRUE, SET_TEXT, SET_LEVEL, ADD_TO_LIST, ADD_AFTER_COMMA } Action;

typedef struct {
  const char *name;
  const char *value; // a placeholder, or NULL if the option takes no value
  int commands;
  Action action;
  size_t member;
  const char *help;
} Option;

#define AT(member) offsetof(Options, member)

static const Option OPTIONS[] = {
    {"-o", "FILE.c", COMPILING, SET_TEXT, AT(output), "write FILE.c, FILE.h and, for OpenCL, FILE.cl"},
    {"--target", "c|openmp|opencl", WITH_MODEL | FLAGS, SET_TEXT, AT(compile.target),
     "what to generate (default: openmp)"},
    {"--main", NULL, WITH_MODEL | FLAGS, SET_TRUE, AT(compile.with_main),
     "add a main that accepts the run options"},
    {"--name", "NAME", WITH_MODEL, SET_TEXT, AT(compile.name),
     "call the constructor NAME_create (default: after the file)"},
    {"-D", "NAME=VALUE", WITH_MODEL, ADD_TO_LIST, AT(compile.front.definitions), "override a const"},
    {"-I", "DIR", WITH_MODEL, ADD_TO_LIST, AT(compile.front.include_folders),
     "look there for included and imported files"},
    {"-MD", NULL, COMPILING, SET_TRUE, AT(dependencies),
     "also write FILE.d, a make rule with the files read"},
    {"-MF", "FILE", COMPILING, SET_TEXT, AT(dependency_file), "write that rule to this file"},
    {"-MP", NULL, COMPILING, SET_TRUE, AT(phony_targets), "add an empty rule for each included file"},
    {"--check", NULL, COMPILING, SET_TRUE, AT(check), "write nothing; fail with a diff if the files differ"},
    {"-O0", NULL, WITH_MODEL, SET_LEVEL, AT(compile.level), "no optimisation"},
    {"-O1", NULL, WITH_MODEL, SET_LEVEL, AT(compile.level), "every pass but time tiling"},
    {"-O2", NULL, WITH_MODEL, SET_LEVEL, AT(compile.level), "every pass (default)"},
    {"--passes", "A,B", WITH_MODEL, ADD_AFTER_COMMA, AT(compile.passes), "run just these optional passes"},
    {"--disable", "A,B", WITH_MODEL, ADD_AFTER_COMMA, AT(compile.disabled), "leave these passes out"},
    {"--strict-fp", NULL, WITH_MODEL | FLAGS, SET_TRUE, AT(compile.strict_fp),
     "no reassociation, no flushing of denormals"},
    {"--layout", "rows|folded", WITH_MODEL, SET_TEXT, AT(compile.layout), "choose the memory layout"},
    {"--shape", "SHAPE", WITH_MODEL, SET_TEXT, AT(compile.shape),
     "force flat, blocked or staged GPU kernels"},
    {"--emit", "STAGE", WITH_MODEL, SET_TEXT, AT(compile.emit),
     "show the ast, equations, clusters or iet, and stop"},
    {"--dump-after", "PASS", WITH_MODEL, SET_TEXT, AT(compile.dump_after), "show the program after a pass"},
    {"--explain", NULL, WITH_MODEL, SET_TRUE, AT(compile.explain),
     "show accesses, halos, costs, the schedule and why"},
    {"--list-passes", NULL, ALWAYS, SET_TRUE, AT(list_passes), "show the passes"},
    {"--version", NULL, ALWAYS, SET_TRUE, AT(version), "show the version"},
    {"--help", NULL, ALWAYS, SET_TRUE, AT(help), "show this text"},
};

static const char *const UNSUPPORTED[] = {"--mpi",      "--ranks",         "--gpu-fit", "--devicecreate",
                                          "--template", "--device-memory", "--spill",   "--host-memory"};

static const char *const COMMAND_NAMES[] = {
    [COMMAND_RUN] = "run", [COMMAND_TUNE] = "tune", [COMMAND_FLAGS] = "flags", [COMMAND_DEVICES] = "devices"};

typedef struct {
  Context *ctx;
  StringList arguments;
  int next;
  Options options;
} Parser;

void print_help(void) {
  printf("stencilc compiles finite-difference models to C and OpenCL.\n\n"
         "Usage:\n"
         "  stencilc MODEL.stn -o out.c [options]\n"
         "  stencilc run MODEL.stn [options] [run options]    build with $CC, cache and run\n"
         "  stencilc tune MODEL.stn [options] [run options]   the same, trying tile sizes\n"
         "  stencilc flags [--target=...] [--main]            what cc needs to build the output\n"
         "  stencilc devices                                  list the OpenCL devices\n\n"
         "Options (a value follows '=' or a space):\n");
  enum { WIDTH = 24 };
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
    printf("  %s %-*s %s\n", option->name, WIDTH - (int)strlen(option->name),
           option->value ? option->value : "", option->help);
  printf("\nRun options:\n");
  stn_print_run_options(stdout);
  printf("\nExit status: 0 success; 1 a fault in the model, the data or the run; 2 a wrong command line.\n");
}

static bool command_is_in(const Parser *parser, int commands) {
  return commands & 1 << parser->options.command;
}

// The option that an argument names. `*value` becomes what is joined to the name, or NULL. As in a C
// compiler, the value of an option with one dash needs no `=`.
static const Option *find_option(const char *argument, const char **value) {
  if (same_text(argument, "-h")) argument = "--help";
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
    const size_t length = strlen(option->name);
    if (strncmp(argument, option->name, length) != 0) continue;
    const char *rest = argument + length;
    if (*rest && *rest != '=' && (!option->value || option->name[1] == '-')) continue;
    *value = *rest ? rest + (*rest == '=') : NULL;
    return option;
  }
  return NULL;
}

static const char *take_value(Parser *parser, const char *name, const char *placeholder, const char *joined) {
  if (!placeholder && joined) error_usage(parser->ctx, "option '%s' takes no value", name);
  if (!placeholder || joined) return joined;
  if (parser->next == parser->arguments.count || !strncmp(parser->arguments.items[parser->next], "--", 2))
    error_usage(parser->ctx, "option '%s' needs a value: %s", name, placeholder);
  return parser->arguments.items[parser->next++];
}

static _Noreturn void refuse_here(const Parser *parser, const char *name) {
  const Command command = parser->options.command;
  if (command == COMMAND_COMPILE)
    error_usage(parser->ctx, "'%s' is an option of 'stencilc run' and of programs made with --main", name);
  error_usage(parser->ctx, "'stencilc %s' does not take '%s'", COMMAND_NAMES[command], name);
}

static void take_option(Parser *parser, const Option *option, const char *joined) {
  if (!command_is_in(parser, option->commands)) refuse_here(parser, option->name);
  const char *value = take_value(parser, option->name, option->value, joined);
  if (value && !*value && option->action != ADD_AFTER_COMMA)
    error_usage(parser->ctx, "option '%s' needs a value: %s", option->name, option->value);
  void *member = (char *)&parser->options + option->member;
  const char **text = member;
  switch (option->action) {
  case SET_TRUE: *(bool *)member = true; break;
  case SET_TEXT: *text = value; break;
  case SET_LEVEL: *(int *)member = option->name[2] - '0'; break;
  case ADD_TO_LIST: PUSH(parser->ctx, *(StringList *)member, value); break;
  case ADD_AFTER_COMMA: *text = *text ? format(parser->ctx, "%s,%s", *text, value) : value; break;
  }
}

// The compiler would otherwise drop a level that no statement reads.
static void keep_named_level(Parser *parser, const char *value) {
  const int length = (int)strcspn(value, "=");
  if (memchr(value, '[', (size_t)length))
    PUSH(parser->ctx, parser->options.compile.front.kept_levels, format(parser->ctx, "%.*s", length, value));
}

static void take_run_option(Parser *parser, const stn_option *option, const char *joined) {
  if (!command_is_in(parser, RUNNING)) refuse_here(parser, option->name);
  const char *value = take_value(parser, option->name, option->value, joined);
  const stn_option_id id = (stn_option_id)(option - stn_run_options);
  if (id == STN_OPTION_FORCE_COMPILE) parser->options.force_compile = true;
  PUSH(parser->ctx, parser->options.run_arguments, option->name);
  if (!value) return;
  PUSH(parser->ctx, parser->options.run_arguments, value);
  if (id == STN_OPTION_IN || id == STN_OPTION_OUT || id == STN_OPTION_PLOT || id == STN_OPTION_PRINT)
    keep_named_level(parser, value);
}

static _Noreturn void refuse_unknown(Context *ctx, const char *argument) {
  const char *name = format(ctx, "%.*s", (int)strcspn(argument, "="), argument);
  for (int i = 0; i < COUNT_OF(UNSUPPORTED); i++)
    if (same_text(name, UNSUPPORTED[i])) error_usage(ctx, "option '%s' is not supported yet", name);
  if (name[1] == 'O') error_usage(ctx, "unknown option '%s'; the levels are -O0, -O1 and -O2", name);
  StringList names = {0};
  for (int i = 0; i < COUNT_OF(OPTIONS); i++) PUSH(ctx, names, OPTIONS[i].name);
  for (int i = 0; i < STN_OPTION_COUNT; i++) PUSH(ctx, names, stn_run_options[i].name);
  const char *nearest = suggestion(ctx, name, names);
  error_usage(ctx, "unknown option '%s'%s", name, *nearest ? nearest : "; see 'stencilc --help'");
}

static void take_any_option(Parser *parser, const char *argument) {
  const char *joined = NULL;
  const Option *option = find_option(argument, &joined);
  const stn_option *run_option = option ? NULL : stn_find_run_option(argument, &joined);
  if (option)
    take_option(parser, option, joined);
  else if (run_option)
    take_run_option(parser, run_option, joined);
  else
    refuse_unknown(parser->ctx, argument);
}

// Called when the command line is wrong anyway, in case what was taken for a model is a misspelt command.
static void refuse_misspelt_command(const Parser *parser) {
  const char *word = parser->options.compile.front.path;
  if (parser->options.command != COMMAND_COMPILE) return;
  StringList names = {0};
  for (int i = COMMAND_RUN; i < COUNT_OF(COMMAND_NAMES); i++) {
    if (same_text(word, COMMAND_NAMES[i])) error_usage(parser->ctx, "the command '%s' must come first", word);
    PUSH(parser->ctx, names, COMMAND_NAMES[i]);
  }
  const char *nearest = suggestion(parser->ctx, word, names);
  if (*nearest) error_usage(parser->ctx, "unknown command '%s'%s", word, nearest);
}

static void take_model(Parser *parser, const char *path) {
  const char **model = &parser->options.compile.front.path;
  if (!command_is_in(parser, WITH_MODEL)) refuse_here(parser, path);
  if (*model) {
    refuse_misspelt_command(parser);
    error_usage(parser->ctx, "more than one model: '%s' and '%s'", *model, path);
  }
  *model = path;
}

static void take_command(Parser *parser) {
  for (int i = COMMAND_RUN; i < COUNT_OF(COMMAND_NAMES) && parser->arguments.count; i++)
    if (same_text(parser->arguments.items[0], COMMAND_NAMES[i])) {
      parser->options.command = (Command)i;
      parser->next = 1;
    }
}

static void check_outputs(const Parser *parser) {
  const Options *options = &parser->options;
  const CompileOptions *compile = &options->compile;
  const bool about_files = options->check || options->dependencies;
  if (options->phony_targets && !options->dependencies) error_usage(parser->ctx, "-MP needs -MD");
  if (about_files && (!options->output || compile->emit))
    error_usage(parser->ctx, "%s needs -o FILE.c, and no --emit", options->check ? "--check" : "-MD");
  if (options->output || compile->emit || compile->dump_after || compile->explain) return;
  refuse_misspelt_command(parser);
  error_usage(parser->ctx, "nothing to do with '%s': give -o FILE.c, or use 'stencilc run'",
              compile->front.path);
}

static void complete(Parser *parser) {
  Options *options = &parser->options;
  CompileOptions *compile = &options->compile;
  if (!compile->front.path) error_usage(parser->ctx, "no model given; see 'stencilc --help'");
  if (compile->name)
    check_model_name(parser->ctx, compile->name);
  else
    compile->name = default_model_name(parser->ctx, compile->front.path);
  if (options->dependency_file) options->dependencies = true;
  if (options->command == COMMAND_TUNE)
    PUSH(parser->ctx, options->run_arguments, stn_run_options[STN_OPTION_TUNE].name);
  if (command_is_in(parser, RUNNING))
    compile->with_main = true;
  else
    check_outputs(parser);
}

Options parse_options(Context *ctx, StringList arguments) {
  Parser parser = {.ctx = ctx, .arguments = arguments, .options.compile = {.target = "openmp", .level = 2}};
  take_command(&parser);
  for (bool options_ended = false; parser.next < arguments.count;) {
    const char *argument = arguments.items[parser.next++];
    if (options_ended || argument[0] != '-' || !argument[1])
      take_model(&parser, argument);
    else if (same_text(argument, "--"))
      options_ended = true;
    else
      take_any_option(&parser, argument);
  }
  const bool replaced = parser.options.help || parser.options.version || parser.options.list_passes;
  if (!replaced && command_is_in(&parser, WITH_MODEL)) complete(&parser);
  return parser.options;
}
