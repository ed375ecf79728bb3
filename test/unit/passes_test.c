// What lowering, the access analysis and the passes make of small models: nests, buffers and streams.
#include "front_fixture.h"

#include "front/lower/lower.h"
#include "ir/verify.h"
#include "passes/pipeline.h"

#define GRID "order 8; space x, y, z; time t;\n"
#define ACOUSTIC                                                                                             \
  GRID "field vp(x, y, z), damp(x, y, z), u(t, x, y, z);\n"                                                  \
       "kernel k { for t { solve u[t+1]: diff(u, t, 2) / vp^2 + damp * diff(u, t) == laplace(u); } }"

typedef struct {
  Front *front;
  PassChoice choice;
  Program *program;
} Run;

static void run_passes(Context *ctx, void *argument) {
  Run *run = argument;
  run->program = lower(ctx, front_check(ctx, &run->front->options, &run->front->files));
  verify_program(run->program, "lowering");
  const PassOptions options = {.has_threads = true};
  for (Stage stage = STAGE_EQUATIONS; stage <= STAGE_IET; stage++)
    run_stage(run->program, &options, stage, choose_passes(ctx, run->choice), 0, NULL);
  verify_unit(outline(run->program, &options));
}

static Program *translate(void **state, const char *text, PassChoice choice) {
  Run run = {*state, choice, NULL};
  write_text(run.front, "model.stn", text);
  if (context_try(&run.front->ctx, run_passes, &run)) fail_msg("%s", run.front->ctx.message);
  return run.program;
}

static Program *optimised(void **state, const char *text) {
  return translate(state, text, (PassChoice){.level = 2});
}

static StmtList kernel_nests(Program *program) {
  const StmtList all = all_statements(program->ctx, program->kernels.items[0].body);
  StmtList nests = {0};
  EACH (i, all)
    if (all.items[i]->nest) PUSH(program->ctx, nests, all.items[i]);
  return nests;
}

static Field *named(const Program *program, const char *name) {
  EACH (i, program->model->fields)
    if (same_text(program->model->fields.items[i]->name, name)) return program->model->fields.items[i];
  fail_msg("there is no field '%s'", name);
  abort();
}

static int count_fields(const Program *program, FieldOrigin origin) {
  int count = 0;
  EACH (i, program->model->fields) count += program->model->fields.items[i]->origin == origin;
  return count;
}

static int count_ops(Context *ctx, const Stmt *s, Op op) {
  Graph graph = {0};
  const EquationList *equations = nest_equations(s);
  EACH (i, *equations) graph_add(ctx, &graph, equations->items[i].value);
  int count = 0;
  EACH (i, graph.nodes) count += expr_is_op(graph.nodes.items[i], op) && graph.nodes.items[i]->reads;
  return count;
}

static bool has_remark(const Program *program, const char *pass, const char *text) {
  EACH (i, program->remarks)
    if (same_text(program->remarks.items[i].pass, pass) && strstr(program->remarks.items[i].text, text))
      return true;
  return false;
}

static void the_analysis_finds_modes_offsets_and_values(void **state) {
  Program *program = translate(
      state,
      "space x, y; axis k: range -2..1; axis b: size 4;\n"
      "field a(x, y), w(x, y), both(x, y), summed(x, y), rows(x), bins(b); field bin(x): i32;\n"
      "kernel k { w = sum(a[x+k], k) + a[y-3] + y; both *= 2; rows = sum(summed, y); bins[b = bin] += 1; }",
      (PassChoice){0});
  const Accesses accesses = analyse(program->ctx, (StmtList){kernel_nests(program).items, 4, 4});
  static const struct {
    const char *name;
    Mode mode;
  } MODES[] = {{"a", MODE_R},     {"w", MODE_W},     {"both", MODE_RW}, {"summed", MODE_RR},
               {"rows", MODE_WR}, {"bins", MODE_WR}, {"bin", MODE_R}};
  for (int i = 0; i < COUNT_OF(MODES); i++)
    assert_int_equal(access_mode(access_of(&accesses, named(program, MODES[i].name), 0)), MODES[i].mode);
  const Access *a = access_of(&accesses, named(program, "a"), 0);
  bool general = true;
  const IntList offsets = access_offsets(program->ctx, a, 1, &general);
  assert_true(!general && offsets.count == 2 && offsets.items[0] == -3 && offsets.items[1] == 0);
  assert_true(access_reach(a, 0).low == -2 && access_reach(a, 0).high == 1);
  assert_true(accesses.values.count == 1 && same_text(accesses.values.items[0]->name, "y"));
}

static void without_passes_each_statement_is_a_scalar_nest(void **state) {
  Program *program = translate(state, ACOUSTIC, (PassChoice){0});
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 2);
  assert_true(nests.items[0]->nest->copies_level && !nests.items[1]->nest->vector_layout);
  assert_true(nest_equations(nests.items[1])->items[0].value->loops);
  assert_int_equal(field_buffer_count(named(program, "u")), 3);
}

static void a_damped_wave_has_four_streams_and_no_division(void **state) {
  Program *program = optimised(state, ACOUSTIC);
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 1);
  const Nest *nest = nests.items[0]->nest;
  assert_int_equal(analyse(program->ctx, nest->body).buffers.count, 4);
  assert_int_equal(count_ops(program->ctx, nests.items[0], OP_DIV), 0);
  assert_int_equal(field_buffer_count(named(program, "u")), 2);
  assert_int_equal(nest->vector_layout->kind, LAYOUT_FOLDED);
  assert_true(nest->relaxed && nest->threaded && nest->placing == PLACED_BY_INDEX);
}

static void an_update_written_out_by_hand_has_as_few(void **state) {
  Program *program = optimised(
      state, GRID "field c(x, y, z), d(x, y, z), u(t, x, y, z);\n"
                  "kernel k { for t { u[t+1] = (2 * u - (1 - d) * u[t-1] + c * laplace(u)) / (1 + d); } }");
  assert_int_equal(analyse_stmt(program->ctx, kernel_nests(program).items[0]).buffers.count, 4);
  assert_int_equal(count_ops(program->ctx, kernel_nests(program).items[0], OP_DIV), 0);
}

static void strict_fp_keeps_the_source_arithmetic(void **state) {
  Program *program = translate(state, ACOUSTIC, (PassChoice){.level = 2, .strict_fp = true});
  assert_true(count_ops(program->ctx, kernel_nests(program).items[0], OP_DIV) > 0);
  assert_false(program->flushes_denormals);
}

static void cheap_means_are_not_hoisted_but_harmonic_ones_are(void **state) {
  static const char MODEL[] =
      GRID "field b(x, y, z): mean %s; field p(x, y, z); vector v(t, x, y, z): staggered;\n"
           "kernel k { for t { v[t+1] = v + dt * b * grad(p); p += div(v[t+1]); } }";
  Context *ctx = &((Front *)*state)->ctx;
  assert_int_equal(count_fields(optimised(state, format(ctx, MODEL, "arithmetic")), ORIGIN_DERIVED), 0);
  Program *program = optimised(state, format(ctx, MODEL, "harmonic"));
  assert_int_equal(count_fields(program, ORIGIN_DERIVED), 3);
  assert_int_equal(field_buffer_count(named(program, "v.x")), 1);
}

static void an_inner_derivative_is_computed_once(void **state) {
  Program *program =
      optimised(state, GRID "field b(x, y, z): mean arithmetic; field u(t, x, y, z);\n"
                            "kernel k { for t { u[t+1] = u + diff(b * diff(u, x), x, side=half); } }");
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 2);
  const int *margin = nests.items[0]->nest->dimensions[0].margin;
  assert_int_equal(margin[LOW] + margin[HIGH], 7);
}

static void derivatives_of_a_sum_share_their_weights(void **state) {
  static const char MODEL[] =
      GRID "field a(x, y, z), b(x, y, z), c(x, y, z); kernel k { c = diff(a, x) + a - diff(b, x); }";
  Program *program =
      translate(state, MODEL, (PassChoice){.passes = "collect-derivatives,expand-derivatives"});
  Program *plain = translate(state, MODEL, (PassChoice){.passes = "expand-derivatives"});
  assert_int_equal(2 * count_ops(program->ctx, kernel_nests(program).items[0], OP_MUL),
                   count_ops(plain->ctx, kernel_nests(plain).items[0], OP_MUL));
}

static void fusion_stops_at_a_dependence_between_points(void **state) {
  Program *program = optimised(
      state, "space x; field a(x), b(x), c(x), d(x); kernel k { b = a[x+1]; c = b * 2; d = c[x-1]; }");
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 2);
  assert_int_equal(nest_equations(nests.items[0])->count, 2);
}

static void storage_folds_only_where_the_oldest_level_is_dead(void **state) {
  static const char MODEL[] = "space x; time t; field u(t, x); history h(t, x); kernel k { for t { u[t+1] = "
                              "u[t-1] + u[x+1]; h = %s; } }";
  Context *ctx = &((Front *)*state)->ctx;
  assert_true(named(optimised(state, format(ctx, MODEL, "u[t-1]")), "u")->in_place);
  Program *program = optimised(state, format(ctx, MODEL, "diff(u, t, 2)[x+1]"));
  assert_false(named(program, "u")->in_place);
  assert_true(has_remark(program, "fold-storage", "u[t-1] is read here after the new level is written"));
}

static void only_the_rim_of_a_partial_update_is_copied(void **state) {
  Program *program = optimised(
      state,
      "space x, y; time t; field u(t, x, y); kernel k { for t { on interior { u[t+1] = laplace(u); } } }");
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 2);
  assert_int_equal(nests.items[0]->nest->boxes.count, 4);
}

static void independent_columns_are_one_vector_nest(void **state) {
  Program *program = optimised(state, "space x, y, z; field a(x, y, z), c(x, y, z); kernel k { for z { c = 1 "
                                      "/ (2 - c[z-1]); a = (a + a[z-1]) * c; } }");
  const StmtList nests = kernel_nests(program);
  assert_int_equal(nests.count, 1);
  const Nest *nest = nests.items[0]->nest;
  assert_true(nest->rank == 3 && !nest->dimensions[0].direction && !nest->dimensions[1].direction &&
              nest->dimensions[2].direction == 1);
  assert_non_null(nest->vector_layout);
}

static void a_sweep_along_rows_has_columns_for_lanes(void **state) {
  Program *program =
      optimised(state, "space x, z; field c(x, z); kernel k { for z { c = 1 / (2 - c[z-1]); } }");
  const Layout *lanes = kernel_nests(program).items[0]->nest->vector_layout;
  assert_true(lanes && lanes->rank == 1 && same_text(lanes->axes[0]->name, "x"));
}

static void a_time_loop_inside_another_loop_still_hoists(void **state) {
  Program *program =
      optimised(state, GRID "field m(x, y, z), u(t, x, y, z);\n"
                            "kernel k { repeat (3) { for t { u[t+1] = u * exp(m); } m += u; } }");
  const Stmt *outer = program->kernels.items[0].body.items[0];
  assert_true(outer->kind == STMT_FOR && outer->body.items[0]->kind == STMT_DERIVE);
}

static void a_mask_of_coordinates_is_hoisted(void **state) {
  Program *program = optimised(
      state,
      GRID "field u(t, x, y, z); kernel k { for t { u[t+1] = where(x^2 + y^2 + z^2 < 9, u[x+1], u); } }");
  assert_int_equal(count_fields(program, ORIGIN_DERIVED), 1);
  assert_int_equal(analyse_stmt(program->ctx, kernel_nests(program).items[0]).values.count, 0);
}

static void a_sweep_over_cells_is_one_nest(void **state) {
  Program *program = optimised(
      state, "space x, y; field u(x, y); kernel k { for x { for y reverse { u = u[x-1] + u[y+1]; } } }");
  assert_int_equal(program->kernels.items[0].body.items[0]->kind, STMT_NEST);
}

static void many_streams_are_split(void **state) {
  Program *program = optimised(
      state,
      "order 16; space x, y, z; time t; field a(t, x, y, z), b(t, x, y, z), c(t, x, y, z), d(t, x, y, z);\n"
      "kernel k { for t { a[t+1], b[t+1], c[t+1], d[t+1] = laplace(a), laplace(b), laplace(c), laplace(d); } "
      "}");
  assert_true(kernel_nests(program).count > 1);
}

static void a_tile_that_must_end_says_why(void **state) {
  Program *program = optimised(
      state, "space x, y; time t; field u(t, x, y); kernel k { for t { u[t+1] = u[x+1] / sum(u); } }");
  assert_true(has_remark(program, "time-tile", "'u' is swept, reduced or used far"));
}

static void nested_lets_stay_small(void **state) {
  Text text = {.ctx = &((Front *)*state)->ctx};
  text_add(&text, "space x; time t; field u(t, x), c(x); let a0 = u[x+1] * c;\n");
  for (int i = 1; i <= 30; i++) text_add(&text, "let a%d = a%d * a%d + a%d;\n", i, i - 1, i - 1, i - 1);
  text_add(&text, "kernel k { for t { u[t+1] = a30; } }");
  Program *program = optimised(state, text_string(&text));
  assert_in_range(operations_per_iteration(program->ctx, kernel_nests(program)), 60, 70);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(the_analysis_finds_modes_offsets_and_values),
      FRONT_TEST(without_passes_each_statement_is_a_scalar_nest),
      FRONT_TEST(a_damped_wave_has_four_streams_and_no_division),
      FRONT_TEST(an_update_written_out_by_hand_has_as_few),
      FRONT_TEST(strict_fp_keeps_the_source_arithmetic),
      FRONT_TEST(cheap_means_are_not_hoisted_but_harmonic_ones_are),
      FRONT_TEST(an_inner_derivative_is_computed_once),
      FRONT_TEST(derivatives_of_a_sum_share_their_weights),
      FRONT_TEST(fusion_stops_at_a_dependence_between_points),
      FRONT_TEST(storage_folds_only_where_the_oldest_level_is_dead),
      FRONT_TEST(only_the_rim_of_a_partial_update_is_copied),
      FRONT_TEST(independent_columns_are_one_vector_nest),
      FRONT_TEST(a_sweep_along_rows_has_columns_for_lanes),
      FRONT_TEST(a_time_loop_inside_another_loop_still_hoists),
      FRONT_TEST(a_mask_of_coordinates_is_hoisted),
      FRONT_TEST(a_sweep_over_cells_is_one_nest),
      FRONT_TEST(many_streams_are_split),
      FRONT_TEST(a_tile_that_must_end_says_why),
      FRONT_TEST(nested_lets_stay_small),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
