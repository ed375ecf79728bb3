#include "driver/run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/cache.h"
#include "driver/process.h"
#include "driver/toolchain.h"
#include "io/atomic.h"

enum { CACHE_BYTES = 512 << 20 };

typedef struct {
  const char *folder, *key, *source;
  StringList command;
} Build;

// Writes the source beside its entry, under a name that no other process has. Returns that name.
static const char *write_source(Context *ctx, const Build *build) {
  char *path = (char *)format(ctx, "%s-XXXXXX.c", cache_path(ctx, build->folder, build->key));
  const int file = mkstemps(path, 2);
  if (file < 0 || close(file) || !stn_atomic_write(path, build->source, strlen(build->source)))
    error_run(ctx, "cannot write to the cache '%s': %s", build->folder, strerror(errno));
  return path;
}

static void build_program(Context *ctx, const Build *build) {
  cache_trim(ctx, build->folder, CACHE_BYTES);
  const char *source = write_source(ctx, build), *program = format(ctx, "%s.out", source);
  StringList command = {0};
  EACH (i, build->command) PUSH(ctx, command, build->command.items[i]);
  PUSH(ctx, command, source);
  PUSH(ctx, command, "-o");
  PUSH(ctx, command, program);
  const int status = run_command(ctx, command, "");
  const char *compiler = command.items[0], *reason = strerror(errno);
  if (status > 0)
    error_run(ctx, "the C compiler '%s' failed with status %d on '%s'", compiler, status, source);
  unlink(source);
  if (status < 0) error_run(ctx, "cannot run the C compiler '%s': %s; set CC to one", compiler, reason);
  cache_add(ctx, build->folder, build->key, program);
}

void run_model(Context *ctx, const Options *options) {
  const Compiled compiled = compile(ctx, &options->compile);
  if (compiled.report) (void)fputs(compiled.report, stdout);
  if (!compiled.c) return;

  Build build = {.command = build_command(ctx, &options->compile), .source = compiled.c};
  build.folder = cache_open(ctx);
  build.key = format(ctx, "%s\n%s", build_identity(ctx, build.command), compiled.c);
  const char *program = cache_path(ctx, build.folder, build.key);
  StringList command = {0};
  PUSH(ctx, command, "stencilc");
  EACH (i, options->run_arguments) PUSH(ctx, command, options->run_arguments.items[i]);

  // Another run may trim the entry away before it starts; it is then built like a missing one.
  if (!options->force_compile && cache_holds(ctx, build.folder, build.key))
    replace_process(ctx, program, command);
  build_program(ctx, &build);
  replace_process(ctx, program, command);
  error_run(ctx, "cannot run '%s': %s", program, strerror(errno));
}
