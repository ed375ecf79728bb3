#include "passes/pipeline.h"

#include <string.h>

#include "ir/print.h"
#include "ir/verify.h"

enum { ALWAYS };

typedef struct {
  const char *name;
  Stage stage;
  int level;       // the lowest -O that runs it
  bool changes_fp; // --strict-fp turns it off
  PassFunction *run;
  const char *summary;
} Pass;

// Passes run in this order. None needs another optional one, so any subset is a pipeline.
static const Pass PASSES[] = {
    {"collect-derivatives", STAGE_EQUATIONS, 1, true, collect_derivatives,
     "take one derivative of a sum, not a sum of derivatives"},
    {"expand-derivatives", STAGE_EQUATIONS, 1, false, expand_derivatives,
     "unroll loops over weights and short range axes"},
    {"drop-copies", STAGE_CLUSTERS, 1, false, drop_copies,
     "copy to the new level only what no statement assigns"},
    {"fuse", STAGE_CLUSTERS, 1, false, fuse, "merge nests over the same boxes"},
    {"fold-storage", STAGE_CLUSTERS, 1, false, fold_storage, "write the new level over the oldest"},
    {"cire", STAGE_CLUSTERS, 1, false, cire, "compute once what neighbouring points share"},
    {"factorize", STAGE_CLUSTERS, 1, true, factorize, "reassociate sums, and gather their coefficients"},
    {"hoist", STAGE_CLUSTERS, 1, false, hoist, "compute what a loop does not change before it"},
    {"fission", STAGE_CLUSTERS, 1, false, fission, "split nests that use too many streams"},
    {"cse", STAGE_CLUSTERS, 1, false, cse, "compute repeated subexpressions once"},
    {"block", STAGE_CLUSTERS, 1, false, block, "cut boxes into blocks that fit the cache"},
    {"time-tile", STAGE_CLUSTERS, 2, false, time_tile, "advance several steps in skewed tiles"},
    {"lower-layout", STAGE_IET, ALWAYS, false, lower_layout,
     "group fields into layouts, and size their halos"},
    {"vectorize", STAGE_IET, 1, false, vectorize, "choose rows or folded bricks, and compute whole vectors"},
    {"vector-math", STAGE_IET, 1, true, vector_math,
     "call the C library's vector sin, exp and so on, good to 4 ulp"},
    {"relax-blocks", STAGE_IET, 1, false, relax_blocks,
     "split blocks into unmasked main calls and remainders"},
    {"prefetch", STAGE_IET, 1, false, prefetch, "request the leading edge of each stream early"},
    {"parallelize", STAGE_IET, 1, false, parallelize, "share blocks and tiles between threads"},
    {"shape", STAGE_IET, 2, true, choose_shapes, "on a device, fuse nests and steps into streaming kernels"},
    {"avoid-denormals", STAGE_IET, 1, true, avoid_denormals, "flush denormals to zero while nests run"},
};

PassSet pass_named(Context *ctx, const char *name) {
  StringList names = {0};
  for (int i = 0; i < COUNT_OF(PASSES); i++) {
    if (same_text(PASSES[i].name, name)) return (PassSet)1 << i;
    PUSH(ctx, names, PASSES[i].name);
  }
  const char *hint = suggestion(ctx, name, names);
  error_usage(ctx, "there is no pass '%s'%s", name, *hint ? hint : "; see --list-passes");
}

static PassSet passes_in(Context *ctx, const char *list) {
  PassSet set = 0;
  while (list && *list) {
    const int length = (int)strcspn(list, ",");
    if (length) set |= pass_named(ctx, format(ctx, "%.*s", length, list));
    list += length + (list[length] == ',');
  }
  return set;
}

PassSet choose_passes(Context *ctx, PassChoice choice) {
  const PassSet listed = passes_in(ctx, choice.passes), disabled = passes_in(ctx, choice.disabled);
  PassSet set = 0;
  for (int i = 0; i < COUNT_OF(PASSES); i++) {
    const Pass *pass = &PASSES[i];
    const bool off = disabled >> i & 1;
    if (off && pass->level == ALWAYS)
      error_usage(ctx, "the pass '%s' is needed, and cannot be disabled", pass->name);
    const bool wanted =
        pass->level == ALWAYS || (choice.passes ? listed >> i & 1 : pass->level <= choice.level);
    if (wanted && !off && !(choice.strict_fp && pass->changes_fp)) set |= (PassSet)1 << i;
  }
  return set;
}

static const char *program_text(Program *program) {
  Text text = {.ctx = program->ctx};
  print_program(program, &text);
  return text_string(&text);
}

void run_stage(Program *program, const PassOptions *options, Stage stage, PassSet chosen, PassSet dumped,
               Text *out) {
  for (int i = 0; i < COUNT_OF(PASSES); i++) {
    const Pass *pass = &PASSES[i];
    if (pass->stage != stage) continue;
    const char *before = dumped >> i & 1 ? program_text(program) : NULL;
    if (chosen >> i & 1) {
      pass->run(program, options);
      verify_program(program, pass->name);
    }
    if (!before) continue;
    const char *after = program_text(program);
    const char *note = !(chosen >> i & 1) ? ", which is off" : same_text(before, after) ? ": unchanged" : "";
    text_add(out, "// after %s%s\n%s", pass->name, note, after);
  }
}

void list_passes(Text *out) {
  static const char *const STAGES[] = {"equations", "clusters", "iet"};
  text_line(out, "%-20s %-10s %-7s %s", "pass", "stage", "from", "what it does (* not with --strict-fp)");
  for (int i = 0; i < COUNT_OF(PASSES); i++) {
    const Pass *pass = &PASSES[i];
    const char *level = pass->level == ALWAYS ? "always" : format(out->ctx, "-O%d", pass->level);
    text_line(out, "%-20s %-10s %-7s %s%s", pass->name, STAGES[pass->stage], level, pass->summary,
              pass->changes_fp ? " *" : "");
  }
}

const char *pass_names(Context *ctx, PassSet set) {
  Text text = {.ctx = ctx};
  for (int i = 0; i < COUNT_OF(PASSES); i++)
    if ((set >> i & 1) && PASSES[i].level != ALWAYS)
      text_add(&text, "%s%s", text.length ? ", " : "", PASSES[i].name);
  return text_string(&text);
}
