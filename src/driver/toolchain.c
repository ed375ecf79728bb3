#include "driver/toolchain.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/process.h"

typedef struct {
  const char *name;
  const char *option;  // for the C compiler
  const char *symbol;  // that draws its part of the runtime from the library
  const char *library; // that this part needs
} TargetNeeds;

static const TargetNeeds TARGETS[] = {
    {.name = "c"},
    {.name = "openmp", .option = "-fopenmp"},
    {.name = "opencl", .symbol = "stn_opencl_backend", .library = "-lOpenCL"},
};

static const char *const NATIVE_FLAGS[] = {
    "-O3",
    "-march=native",
    "-ffp-contract=fast",
    "-fno-math-errno",
#ifdef __x86_64__
    "-mprefer-vector-width=512", // or clang splits each 512-bit vector in two
#endif
};

// stencilc/vector.h calls glibc's vector functions where there are any.
#if defined(__x86_64__) && defined(__GLIBC__)
#define MATH_LIBRARIES "-lmvec,-lm"
#else
#define MATH_LIBRARIES "-lm"
#endif

// The lines of /proc/cpuinfo that -march=native depends on, on x86, Arm and POWER.
static const char *const PROCESSOR_KEYS[] = {"model", "flags", "Features", "CPU part", "cpu\t"};

static const TargetNeeds *needs_of(Context *ctx, const char *target) {
  StringList names = {0};
  for (int i = 0; i < COUNT_OF(TARGETS); i++) {
    if (same_text(target, TARGETS[i].name)) return &TARGETS[i];
    PUSH(ctx, names, TARGETS[i].name);
  }
  if (same_text(target, "openacc")) error_usage(ctx, "target 'openacc' is not supported yet");
  error_usage(ctx, "unknown target '%s'%s", target, suggestion(ctx, target, names));
}

static const char *runtime_library(Context *ctx) {
  const char *path = format(ctx, "%s/lib/libstencilc.a", install_folder(ctx));
  if (access(path, R_OK))
    error_run(ctx, "cannot read '%s': %s; keep lib/ and include/ beside stencilc", path, strerror(errno));
  return path;
}

// A linker takes from a library only what is already wanted when it gets there. Naming a symbol of each
// part, and keeping libm regardless, frees the flags from having to follow the sources.
static void add_required_flags(Context *ctx, StringList *flags, const CompileOptions *options) {
  const TargetNeeds *target = needs_of(ctx, options->target);
  if (options->strict_fp) PUSH(ctx, *flags, "-ffp-contract=off");
  if (target->option) PUSH(ctx, *flags, target->option);
  PUSH(ctx, *flags, format(ctx, "-I%s/include", install_folder(ctx)));
  PUSH(ctx, *flags, format(ctx, "-L%s", folder_of(ctx, runtime_library(ctx))));
  PUSH(ctx, *flags, "-Wl,-u,stn_run,-u,stn_main");
  if (target->symbol) PUSH(ctx, *flags, format(ctx, "-Wl,-u,%s", target->symbol));
  PUSH(ctx, *flags, "-lstencilc");
  if (target->library) PUSH(ctx, *flags, target->library);
  PUSH(ctx, *flags, "-Wl,--push-state,--no-as-needed," MATH_LIBRARIES ",--pop-state");
}

// Escapes as pkg-config does, for make and for `eval`.
static void add_shell_word(Text *line, const char *word) {
  for (const char *at = word; *at; at++) {
    const unsigned char c = (unsigned char)*at;
    text_add(line, "%s%c", isalnum(c) || c > '~' || strchr("-_/.,=+:@%~^", c) ? "" : "\\", c);
  }
}

const char *flags_line(Context *ctx, const CompileOptions *options) {
  StringList flags = {0};
  add_required_flags(ctx, &flags, options);
  Text line = {.ctx = ctx};
  text_add(&line, "-O2");
  EACH (i, flags) {
    text_add(&line, " ");
    add_shell_word(&line, flags.items[i]);
  }
  return text_string(&line);
}

StringList build_command(Context *ctx, const CompileOptions *options) {
  StringList command = {0};
  if (!add_words_of_variable(ctx, &command, "CC")) PUSH(ctx, command, "cc");
  if (!add_words_of_variable(ctx, &command, "CFLAGS"))
    for (int i = 0; i < COUNT_OF(NATIVE_FLAGS); i++) PUSH(ctx, command, NATIVE_FLAGS[i]);
  add_required_flags(ctx, &command, options);
  return command;
}

static void add_file_identity(Text *identity, const char *path) {
  struct stat status;
  if (path && !stat(path, &status))
    text_line(identity, "%s %lld %lld.%09ld", path, (long long)status.st_size,
              (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static void add_header_identities(Text *identity) {
  Text pattern = {.ctx = identity->ctx};
  add_shell_word(&pattern, install_folder(identity->ctx));
  text_add(&pattern, "/include/{,stencilc/}*.h");
  glob_t found;
  if (glob(text_string(&pattern), GLOB_BRACE, NULL, &found)) return;
  for (size_t i = 0; i < found.gl_pathc; i++) add_file_identity(identity, found.gl_pathv[i]);
  globfree(&found);
}

static void add_processor_identity(Text *identity) {
  FILE *stream = fopen("/proc/cpuinfo", "r");
  if (!stream) return;
  char line[8192];
  while (fgets(line, sizeof line, stream) && line[0] != '\n') // a blank line ends the first processor
    for (int i = 0; i < COUNT_OF(PROCESSOR_KEYS); i++)
      if (!strncmp(line, PROCESSOR_KEYS[i], strlen(PROCESSOR_KEYS[i]))) text_add(identity, "%s", line);
  (void)fclose(stream);
}

const char *build_identity(Context *ctx, StringList command) {
  Text identity = {.ctx = ctx};
  EACH (i, command) {
    const char *word = command.items[i];
    text_line(&identity, "%s", c_string(ctx, word));
    if (word[0] != '-') add_file_identity(&identity, find_program(ctx, word));
  }
  add_file_identity(&identity, runtime_library(ctx));
  add_header_identities(&identity);
  add_processor_identity(&identity);
  return text_string(&identity);
}
