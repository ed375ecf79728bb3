// Chooses and runs passes.
#ifndef STENCILC_PASSES_PIPELINE_H
#define STENCILC_PASSES_PIPELINE_H

#include "passes/passes.h"

typedef enum { STAGE_EQUATIONS, STAGE_CLUSTERS, STAGE_IET } Stage;

// Bit i stands for row i of the table.
typedef uint64_t PassSet;

typedef struct {
  int level;
  const char *passes, *disabled; // names between commas, or NULL
  bool strict_fp;
} PassChoice;

// Unknown names are errors of the command line.
PassSet choose_passes(Context *ctx, PassChoice choice);
PassSet pass_named(Context *ctx, const char *name);

// Runs the chosen passes of one stage, verifying after each. After those in `dumped`, prints the program.
void run_stage(Program *program, const PassOptions *options, Stage stage, PassSet chosen, PassSet dumped,
               Text *out);

void list_passes(Text *out);

// The names of a set's optional passes, between commas.
const char *pass_names(Context *ctx, PassSet set);

#endif
