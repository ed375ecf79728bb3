// One compilation, from a model's path to text. Nothing here writes a file.
#ifndef STENCILC_DRIVER_COMPILE_H
#define STENCILC_DRIVER_COMPILE_H

#include "front/front.h"

// Values are as typed, or NULL when absent; `compile` refuses wrong ones with status 2.
typedef struct {
  FrontOptions front;
  const char *target;
  const char *name;        // of the constructor, a C identifier: NAME_create
  const char *header_name; // how the C file includes its header; NULL to include stencilc.h alone
  int level;               // -O
  const char *passes, *disabled;
  const char *layout, *shape;
  const char *emit, *dump_after;
  bool explain, strict_fp, with_main;
} CompileOptions;

typedef struct {
  const char *c, *header; // NULL with `emit`
  const char *opencl;     // NULL on other targets
  const char *report;     // what `emit`, `dump_after` and `explain` show, for standard output
  StringList files;       // every file that was read
} Compiled;

Compiled compile(Context *ctx, const CompileOptions *options);

// The table that --list-passes shows.
void print_pass_list(Text *out);

#endif
