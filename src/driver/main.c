#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "driver/outputs.h"
#include "driver/run.h"
#include "driver/toolchain.h"
#include "opencl/devices.h"
#include "stencilc.h"

typedef struct {
  StringList arguments;
  int status; // of a command that reports its own errors
} Invocation;

static void list_passes(Context *ctx) {
  Text table = {.ctx = ctx};
  print_pass_list(&table);
  (void)fputs(text_string(&table), stdout);
}

static int perform_command(Context *ctx, const Options *options) {
  switch (options->command) {
  case COMMAND_COMPILE: compile_to_files(ctx, options); break;
  case COMMAND_RUN:
  case COMMAND_TUNE: run_model(ctx, options); break;
  case COMMAND_FLAGS: puts(flags_line(ctx, &options->compile)); break;
  case COMMAND_DEVICES: return stn_opencl_list_devices(stdout);
  }
  return 0;
}

static void perform(Context *ctx, void *argument) {
  Invocation *invocation = argument;
  const Options options = parse_options(ctx, invocation->arguments);
  if (options.help)
    print_help();
  else if (options.version)
    puts("stencilc " STN_VERSION);
  else if (options.list_passes)
    list_passes(ctx);
  else
    invocation->status = perform_command(ctx, &options);
  if (fflush(stdout) || ferror(stdout))
    error_run(ctx, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
  Context ctx = {0};
  Invocation invocation = {.arguments = {.items = (const char **)argv + 1, .count = argc ? argc - 1 : 0}};
  const int status = context_try(&ctx, perform, &invocation);
  if (status) (void)fputs(ctx.message, stderr);
  context_release(&ctx);
  return status ? status : invocation.status;
}
