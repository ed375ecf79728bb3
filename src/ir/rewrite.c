#include "ir/rewrite.h"

const Expr *rewrite(Rewriter *rewriter, const Expr *e) {
  void **slot = map_pointer_slot(rewriter->ctx, &rewriter->done, e);
  if (*slot) return *slot;
  const Expr *result = rewriter->replace ? rewriter->replace(rewriter, e) : NULL;
  return *slot = (void *)(result ? result : rewrite_operands(rewriter, e));
}

const Expr *rewrite_operands(Rewriter *rewriter, const Expr *e) {
  if (!e->count) return e;
  const Expr *args[e->count];
  for (int i = 0; i < e->count; i++) args[i] = rewrite(rewriter, e->args[i]);
  return expr_with_args(rewriter->ctx, e, args);
}

void rewriter_set(Rewriter *rewriter, const Expr *from, const Expr *to) {
  *map_pointer_slot(rewriter->ctx, &rewriter->done, from) = (void *)to;
}

static const Expr *skip_independent(Rewriter *rewriter, const Expr *e) {
  const Var *var = rewriter->data;
  return (var->bit ? (e->vars & var->bit) != 0 : e->on_host_var) ? NULL : e;
}

const Expr *expr_substitute(Context *ctx, const Expr *e, const Var *var, const Expr *value) {
  Rewriter rewriter = {.ctx = ctx, .replace = skip_independent, .data = (void *)var};
  rewriter_set(&rewriter, expr_var(ctx, var), value);
  return rewrite(&rewriter, e);
}

const Expr *expr_unroll(Context *ctx, const Expr *e) {
  if (e->kind != EXPR_REDUCE) return e;
  const Expr *first = e->args[REDUCE_FIRST], *last = e->args[REDUCE_LAST];
  if (first->kind != EXPR_NUMBER || last->kind != EXPR_NUMBER) return e;
  const Expr *total = expr_identity(ctx, e->op, e->type);
  for (int64_t i = first->integer; i <= last->integer; i++) {
    const Expr *term = expr_substitute(ctx, e->args[REDUCE_OPERAND], e->var, expr_integer(ctx, i));
    total = i == first->integer ? term : expr_binary(ctx, e->op, total, term);
  }
  return total;
}

void graph_add(Context *ctx, Graph *graph, const Expr *root) {
  void **slot = map_pointer_slot(ctx, &graph->uses, root);
  if (!*slot) {
    *slot = NEW(ctx, (int){0});
    for (int i = 0; i < root->count; i++) graph_add(ctx, graph, root->args[i]);
    PUSH(ctx, graph->nodes, root);
  }
  ++*(int *)*slot;
}

int graph_uses(const Graph *graph, const Expr *e) {
  const int *uses = map_get_pointer(&graph->uses, e);
  return uses ? *uses : 0;
}

Graph graph_of(Context *ctx, const Expr *root) {
  Graph graph = {0};
  graph_add(ctx, &graph, root);
  return graph;
}

enum { CALL_COST = 30, AXIS_LOOP_COST = 1000 };

int node_cost(const Expr *e) {
  if (expr_is_uniform(e)) return 0;
  if (e->kind == EXPR_REDUCE && e->var->axis && e->var->axis->size) return AXIS_LOOP_COST;
  if (e->kind == EXPR_FOREIGN || e->kind == EXPR_REDUCE) return CALL_COST;
  if (e->kind == EXPR_CAST) return 1;
  if (e->kind != EXPR_OP) return 0;
  const bool is_index = !type_is_real(e->type) && (e->op == OP_ADD || e->op == OP_SUB) && !e->reads;
  return is_index ? 0 : OPS[e->op].cost;
}

int graph_cost(const Graph *graph) {
  int cost = 0;
  EACH (i, graph->nodes) cost += node_cost(graph->nodes.items[i]);
  return cost;
}

int expr_cost(Context *ctx, const Expr *e) {
  const Graph graph = graph_of(ctx, e);
  return graph_cost(&graph);
}

bool expr_list_has(ExprList list, const Expr *e) {
  EACH (i, list)
    if (list.items[i] == e) return true;
  return false;
}
