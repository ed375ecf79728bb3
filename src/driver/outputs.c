#include "driver/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/files.h"
#include "driver/make_rule.h"
#include "driver/process.h"
#include "io/atomic.h"

typedef struct {
  const char *path, *text;
} Output;

typedef LIST(Output) OutputList;

// A stream has no files beside it, so it gets the C alone.
static bool is_stream(const char *path) {
  struct stat status;
  return same_text(path, "-") || same_text(path, "/dev/stdout") ||
         (!stat(path, &status) && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)));
}

static const char *with_extension(Context *ctx, const char *c_path, const char *extension) {
  return format(ctx, "%.*s.%s", (int)strlen(c_path) - 2, c_path, extension);
}

// How the C file includes its header, or NULL if it has none.
static const char *header_name(Context *ctx, const Options *options) {
  if (!options->output) return NULL;
  if (is_stream(options->output)) {
    if (options->check || options->dependencies)
      error_usage(ctx, "--check and -MD need a file, but -o '%s' is a stream", options->output);
    return NULL;
  }
  const char *base = base_name(options->output), *dot = strrchr(base, '.');
  if (!dot || !same_text(dot, ".c")) error_usage(ctx, "-o '%s' must end in .c", options->output);
  if (strpbrk(base, "\"\\\r\n") || strstr(base, "??"))
    error_usage(ctx, "-o '%s' has characters that an #include cannot hold", options->output);
  if (same_text(base, "stencilc.c"))
    error_usage(ctx, "-o '%s' would hide the runtime's header, stencilc.h", options->output);
  return with_extension(ctx, base, "h");
}

static OutputList list_outputs(Context *ctx, const Options *options, const Compiled *compiled) {
  const char *path = options->output;
  OutputList outputs = {0};
  PUSH(ctx, outputs, (Output){same_text(path, "-") ? "/dev/stdout" : path, compiled->c});
  if (is_stream(path)) return outputs;
  PUSH(ctx, outputs, (Output){with_extension(ctx, path, "h"), compiled->header});
  if (compiled->opencl) PUSH(ctx, outputs, (Output){with_extension(ctx, path, "cl"), compiled->opencl});
  if (options->dependencies && !options->check) {
    const char *rule = make_rule(ctx, path, compiled->files, options->phony_targets);
    const char *file = options->dependency_file ? options->dependency_file : with_extension(ctx, path, "d");
    PUSH(ctx, outputs, (Output){same_text(file, "-") ? "/dev/stdout" : file, rule});
  }
  return outputs;
}

static void refuse_clashes(Context *ctx, OutputList outputs, StringList inputs) {
  EACH (i, outputs) {
    const char *path = outputs.items[i].path;
    if (is_stream(path)) continue;
    EACH (k, inputs)
      if (same_file(ctx, path, inputs.items[k]))
        error_usage(ctx, "writing '%s' would overwrite the input '%s'", path, inputs.items[k]);
    for (int k = 0; k < i; k++)
      if (same_file(ctx, path, outputs.items[k].path))
        error_usage(ctx, "two outputs are the same file: '%s' and '%s'", outputs.items[k].path, path);
  }
}

static bool stage(stn_atomic_file *file, Output output) {
  return stn_atomic_open(file, output.path) && fputs(output.text, file->stream) >= 0 &&
         stn_atomic_close(file, false);
}

static void write_outputs(Context *ctx, OutputList outputs) {
  stn_atomic_file *files = NEW_ARRAY(ctx, stn_atomic_file, outputs.count);
  const char *failed = NULL;
  EACH (i, outputs)
    if (!failed && !stage(&files[i], outputs.items[i])) failed = outputs.items[i].path;
  EACH (i, outputs) {
    if (failed)
      stn_atomic_discard(&files[i]);
    else if (!stn_atomic_commit(&files[i]))
      failed = outputs.items[i].path;
  }
  if (failed) error_run(ctx, "cannot write '%s': %s", failed, strerror(errno));
}

static void show_difference(Context *ctx, Output output) {
  const char *label = format(ctx, "%s (generated)", output.path);
  const char *words[] = {"diff", "-u", "--label", output.path, "--label", label, "--", output.path, "-"};
  if (run_command(ctx, (StringList){.items = words, .count = COUNT_OF(words)}, output.text) < 0)
    error_run(ctx, "'%s' is out of date, and diff cannot run: %s", output.path, strerror(errno));
}

static void check_outputs(Context *ctx, OutputList outputs) {
  Text stale = {.ctx = ctx};
  EACH (i, outputs) {
    const Output output = outputs.items[i];
    const Contents found = read_whole_file(ctx, output.path);
    const char *reason = found.bytes ? "differs" : strerror(errno);
    if (found.bytes && found.length == strlen(output.text) && same_text(found.bytes, output.text)) continue;
    if (found.bytes) show_difference(ctx, output);
    text_add(&stale, "%s'%s' (%s)", stale.length ? ", " : "", output.path, reason);
  }
  if (stale.length) error_run(ctx, "out of date: %s", text_string(&stale));
}

void compile_to_files(Context *ctx, const Options *options) {
  CompileOptions request = options->compile;
  request.header_name = header_name(ctx, options);
  const Compiled compiled = compile(ctx, &request);
  if (compiled.report) (void)fputs(compiled.report, stdout);
  (void)fflush(stdout);
  if (!options->output || !compiled.c) return;
  const OutputList outputs = list_outputs(ctx, options, &compiled);
  refuse_clashes(ctx, outputs, compiled.files);
  if (options->check)
    check_outputs(ctx, outputs);
  else
    write_outputs(ctx, outputs);
}
