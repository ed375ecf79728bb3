// Unrolls derivatives, and reductions over short range axes, so that every shift is a constant.
#include "passes/passes.h"

enum { MOST_TURNS = 64, MOST_NODES = 20000 };

static bool is_stencil(const Expr *e) {
  if (e->kind != EXPR_REDUCE || (e->var->axis && e->var->axis->size)) return false;
  if (e->args[REDUCE_FIRST]->kind != EXPR_NUMBER || e->args[REDUCE_LAST]->kind != EXPR_NUMBER) return false;
  return e->var->high < (e->var->axis ? MOST_TURNS : 2 * MOST_HALO);
}

// A sample's loops read its tables, and gain nothing from being unrolled.
static bool reads_table(const Graph *graph, const Var *var) {
  EACH (i, graph->nodes) {
    const Expr *e = graph->nodes.items[i];
    if (e->kind == EXPR_READ && e->field->origin == ORIGIN_RUNTIME && (e->vars & var->bit)) return true;
  }
  return false;
}

static const Expr *expand(Rewriter *rewriter, const Expr *e) {
  if (!e->loops) return e;
  e = rewrite_operands(rewriter, e);
  if (!is_stencil(e)) return e;
  const Graph graph = graph_of(rewriter->ctx, e);
  const bool small = graph.nodes.count * (e->var->high + 1) <= MOST_NODES;
  return small && !reads_table(&graph, e->var) ? expr_unroll(rewriter->ctx, e) : e;
}

void expand_derivatives(Program *program, const PassOptions *options) {
  (void)options;
  Rewriter rewriter = {.ctx = program->ctx, .replace = expand};
  const NestList nests = program_nests(program);
  EACH (i, nests) stmt_rewrite(nests.items[i].stmt, &rewriter);
}
