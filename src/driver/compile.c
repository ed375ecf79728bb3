#include "driver/compile.h"

#include "backends/backend.h"
#include "driver/explain.h"
#include "front/lower/lower.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "passes/pipeline.h"

enum { EMIT_AST, EMIT_EQUATIONS, EMIT_CLUSTERS, EMIT_IET, EMIT_NOTHING };

static const Backend *const BACKENDS[] = {&OPENMP_BACKEND, &C_BACKEND,
                                          &OPENCL_BACKEND}; // the default is first

// The place of an option's value among its choices, or `absent` if it was not given.
static int choose(Context *ctx, const char *option, const char *value, int absent, int count,
                  const char *const *choices) {
  if (!value) return absent;
  Text known = {.ctx = ctx};
  for (int i = 0; i < count; i++) {
    if (same_text(value, choices[i])) return i;
    text_add(&known, "%s%s", i == 0 ? "" : i == count - 1 ? " or " : ", ", choices[i]);
  }
  error_usage(ctx, "%s must be %s, not '%s'", option, text_string(&known), value);
}

static const Backend *choose_backend(Context *ctx, const char *target) {
  const char *names[COUNT_OF(BACKENDS)];
  for (int i = 0; i < COUNT_OF(BACKENDS); i++) names[i] = BACKENDS[i]->name;
  return BACKENDS[choose(ctx, "--target", target, 0, COUNT_OF(names), names)];
}

static PassOptions pass_options(Context *ctx, const CompileOptions *options, const Backend *backend) {
  const int layout = choose(ctx, "--layout", options->layout, -1, 2, (const char *[]){"rows", "folded"});
  const int shape =
      choose(ctx, "--shape", options->shape, -1, 3, (const char *[]){"flat", "blocked", "staged"});
  return (PassOptions){.on_device = backend->on_device,
                       .has_threads = backend->has_threads,
                       .layout = (LayoutKind)(LAYOUT_ROWS + layout),
                       .shape = (KernelShape)(SHAPE_FLAT + shape)};
}

// Runs the stages up to the one to emit. Returns NULL if it stops before the IET.
static Unit *translate(Context *ctx, const CompileOptions *options, const Backend *backend, int emit,
                       Compiled *result, Text *report) {
  const PassOptions passes = pass_options(ctx, options, backend);
  const PassSet chosen = choose_passes(
      ctx, (PassChoice){options->level, options->passes, options->disabled, options->strict_fp});
  const PassSet dumped = options->dump_after ? pass_named(ctx, options->dump_after) : 0;
  Checked *checked = front_check(ctx, &options->front, &result->files);
  checked->model->name = options->name;
  Program *program = lower(ctx, checked);
  verify_program(program, "lowering");
  for (Stage stage = STAGE_EQUATIONS; stage <= STAGE_IET; stage++) {
    run_stage(program, &passes, stage, chosen, dumped, report);
    if (stage == STAGE_IET || emit != EMIT_EQUATIONS + (int)stage) continue;
    print_program(program, report);
    return NULL;
  }
  Unit *unit = outline(program, &passes);
  verify_unit(unit);
  if (options->explain) {
    text_add(report, "target %s\npasses: %s\n\n", backend->name, pass_names(ctx, chosen));
    explain(report, unit);
  }
  return unit;
}

Compiled compile(Context *ctx, const CompileOptions *options) {
  const Backend *backend = choose_backend(ctx, options->target);
  const int emit = choose(ctx, "--emit", options->emit, EMIT_NOTHING, 4,
                          (const char *[]){"ast", "equations", "clusters", "iet"});
  Compiled result = {0};
  Text report = {.ctx = ctx};
  if (emit == EMIT_AST) front_print_ast(ctx, &options->front, &report);
  const Unit *unit = emit == EMIT_AST ? NULL : translate(ctx, options, backend, emit, &result, &report);
  if (unit && emit == EMIT_IET) {
    print_unit(&report, unit);
  } else if (unit) {
    result.c = print_c_file(unit, backend, &(PrintOptions){options->header_name, options->with_main});
    result.header = print_header(unit);
    result.opencl = backend->device_source ? backend->device_source(unit) : NULL;
  }
  result.report = text_string(&report);
  return result;
}

void print_pass_list(Text *out) { list_passes(out); }
