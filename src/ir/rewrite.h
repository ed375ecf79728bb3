// Memoised walks over expressions.
#ifndef STENCILC_IR_REWRITE_H
#define STENCILC_IR_REWRITE_H

#include "ir/expr.h"

typedef struct Rewriter Rewriter;

struct Rewriter {
  Context *ctx;
  // Gives the replacement of a node, or NULL to keep the node and rewrite its operands.
  const Expr *(*replace)(Rewriter *rewriter, const Expr *e);
  void *data;
  Map done; // entries put here beforehand are replacements too, so `replace` may be NULL
};

const Expr *rewrite(Rewriter *rewriter, const Expr *e);
const Expr *rewrite_operands(Rewriter *rewriter, const Expr *e);
void rewriter_set(Rewriter *rewriter, const Expr *from, const Expr *to);

const Expr *expr_substitute(Context *ctx, const Expr *e, const Var *var, const Expr *value);

// A reduction with constant bounds as a chain of operations; any other expression as it is.
const Expr *expr_unroll(Context *ctx, const Expr *e);

// Distinct nodes, each after its operands, and how often each is an operand or a root.
typedef struct {
  ExprList nodes;
  Map uses;
} Graph;

void graph_add(Context *ctx, Graph *graph, const Expr *root);
int graph_uses(const Graph *graph, const Expr *e);
Graph graph_of(Context *ctx, const Expr *root);

// The cost of one evaluation, in additions. Shared nodes count once; indices and uniform values are free.
int node_cost(const Expr *e);
int expr_cost(Context *ctx, const Expr *e);
int graph_cost(const Graph *graph);

bool expr_list_has(ExprList list, const Expr *e);

#endif
