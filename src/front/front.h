// From a model's text to a checked model.
#ifndef STENCILC_FRONT_FRONT_H
#define STENCILC_FRONT_FRONT_H

#include "front/checked.h"
#include "support/text.h"

typedef struct {
  const char *path;
  StringList definitions;     // -D: `NAME=VALUE` or `NAME`
  StringList include_folders; // -I
  StringList kept_levels;     // names such as `u[t-1]` that a run asks for; those levels are kept
} FrontOptions;

// Reads and checks a model. Appends the path of every file that it reads to `files`, the model first.
Checked *front_check(Context *ctx, const FrontOptions *options, StringList *files);

// Prints the syntax tree of the model's own file.
void front_print_ast(Context *ctx, const FrontOptions *options, Text *out);

#endif
