// Rewrites diff(f) + diff(g) as diff(f + g), which has half the multiplications, and lets `cire` keep one
// array in place of two.
#include "passes/passes.h"

// scale * sum(weight * operand); some sums skip their zero weights.
typedef struct {
  const Expr *scale, *sum, *product;
} Derivative;

typedef struct {
  const Expr *value;
  bool negative;
} Addend;

typedef LIST(Addend) AddendList;

enum { MOST_ADDENDS = 64 };

static bool match_derivative(const Expr *e, Derivative *found) {
  if (!expr_is_op(e, OP_MUL) || !expr_is_fixed(e->args[0]) || e->args[1]->kind != EXPR_REDUCE) return false;
  const Expr *sum = e->args[1], *body = sum->args[REDUCE_OPERAND];
  const Expr *product = expr_is_op(body, OP_WHERE) ? body->args[1] : body;
  *found = (Derivative){e->args[0], sum, product};
  return sum->op == OP_ADD && !sum->var->axis && expr_is_op(product, OP_MUL) &&
         product->args[0]->kind == EXPR_TABLE;
}

// The derivative of the sum or difference of two operands, or NULL if the stencils differ.
static const Expr *merge(Context *ctx, Addend a, Addend b) {
  Derivative p, q;
  if (!match_derivative(a.value, &p) || !match_derivative(b.value, &q)) return NULL;
  if (p.scale != q.scale || p.sum->var != q.sum->var || p.product->args[0] != q.product->args[0]) return NULL;
  const Expr *operand =
      expr_binary(ctx, a.negative == b.negative ? OP_ADD : OP_SUB, p.product->args[1], q.product->args[1]);
  Rewriter rewriter = {.ctx = ctx};
  rewriter_set(&rewriter, p.product, expr_binary(ctx, OP_MUL, p.product->args[0], operand));
  return rewrite(&rewriter, a.value);
}

static void gather(Rewriter *rewriter, const Expr *e, bool negative, AddendList *addends) {
  const Graph *graph = rewriter->data;
  const bool opens = addends->count < MOST_ADDENDS && e->loops && graph_uses(graph, e) == 1;
  if (opens && (expr_is_op(e, OP_ADD) || expr_is_op(e, OP_SUB))) {
    gather(rewriter, e->args[0], negative, addends);
    gather(rewriter, e->args[1], negative != (e->op == OP_SUB), addends);
  } else {
    PUSH(rewriter->ctx, *addends, (Addend){e, negative});
  }
}

static const Expr *collect(Rewriter *rewriter, const Expr *e) {
  if (!e->loops) return e;
  if (!type_is_real(e->type) || !(expr_is_op(e, OP_ADD) || expr_is_op(e, OP_SUB))) return NULL;
  AddendList addends = {0}, kept = {0};
  gather(rewriter, e->args[0], false, &addends);
  gather(rewriter, e->args[1], e->op == OP_SUB, &addends);
  bool merged = false;
  EACH (i, addends) {
    // A derivative that is used elsewhere too would have to be computed again.
    const bool alone = graph_uses(rewriter->data, addends.items[i].value) == 1;
    const Addend addend = {rewrite(rewriter, addends.items[i].value), addends.items[i].negative};
    const Expr *both = NULL;
    for (int k = 0; alone && !both && k < kept.count; k++) {
      both = graph_uses(rewriter->data, kept.items[k].value) > 1
                 ? NULL
                 : merge(rewriter->ctx, kept.items[k], addend);
      if (both) kept.items[k].value = both;
    }
    merged |= both != NULL;
    if (!both) PUSH(rewriter->ctx, kept, addend);
  }
  const Expr *sum = NULL;
  for (int i = 0; merged && i < kept.count; i++)
    sum = i ? expr_binary(rewriter->ctx, kept.items[i].negative ? OP_SUB : OP_ADD, sum, kept.items[i].value)
            : kept.items[i].value;
  return sum;
}

void collect_derivatives(Program *program, const PassOptions *options) {
  (void)options;
  const NestList nests = program_nests(program);
  Graph graph = {0};
  EACH (i, nests) {
    const EquationList *equations = nest_equations(nests.items[i].stmt);
    for (int e = 0; equations && e < equations->count; e++)
      graph_add(program->ctx, &graph, equations->items[e].value);
  }
  Rewriter rewriter = {.ctx = program->ctx, .replace = collect, .data = &graph};
  EACH (i, nests)
    if (nest_equations(nests.items[i].stmt)) stmt_rewrite(nests.items[i].stmt, &rewriter);
}
