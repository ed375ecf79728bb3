#include "ir/index.h"

#include <math.h>

#include "ir/rewrite.h"

enum { MOST_TERMS = 16 };

// A sum of multiples of expressions.
typedef struct {
  const Expr *terms[MOST_TERMS];
  double factors[MOST_TERMS];
  int count, visits;
  bool overflowed;
} Sum;

static void add_term(Sum *sum, const Expr *e, double factor) {
  if (++sum->visits > 8 * MOST_TERMS) {
    sum->overflowed = true;
  } else if (expr_is_op(e, OP_ADD) || expr_is_op(e, OP_SUB)) {
    add_term(sum, e->args[0], factor);
    add_term(sum, e->args[1], e->op == OP_ADD ? factor : -factor);
  } else if (expr_is_op(e, OP_NEG)) {
    add_term(sum, e->args[0], -factor);
  } else {
    int i = 0;
    while (i < sum->count && sum->terms[i] != e) i++;
    sum->overflowed |= i == MOST_TERMS || (e->kind == EXPR_NUMBER && fabs((double)e->integer) > 0x1p48);
    if (i == MOST_TERMS) return;
    sum->count += i == sum->count;
    sum->terms[i] = e;
    sum->factors[i] += factor;
  }
}

SplitIndex index_split(const Expr *index) {
  if (index->kind == EXPR_NUMBER) return (SplitIndex){NULL, index->integer};
  if (expr_is_op(index, OP_ADD) && index->args[1]->kind == EXPR_NUMBER)
    return (SplitIndex){index->args[0], index->args[1]->integer};
  return (SplitIndex){index, 0};
}

bool index_distance(const Expr *index, const Expr *from, Reach *reach) {
  Sum sum = {0};
  add_term(&sum, index, 1);
  add_term(&sum, from, -1);
  double low = 0, high = 0;
  for (int i = 0; i < sum.count; i++) {
    const double factor = sum.factors[i];
    if (factor == 0) continue;
    low += factor * (factor > 0 ? sum.terms[i]->low : sum.terms[i]->high);
    high += factor * (factor > 0 ? sum.terms[i]->high : sum.terms[i]->low);
  }
  if (sum.overflowed || !(low >= -MOST_HALO && high <= MOST_HALO)) return false;
  *reach = (Reach){(int)low, (int)high};
  return true;
}

const Expr *index_shifted_entry(const Expr *index, const Axis *axis, Reach *reach) {
  Sum sum = {0};
  add_term(&sum, index, 1);
  for (int i = 0; i < sum.count; i++) {
    const Expr *e = sum.terms[i];
    const bool entry = e->kind == EXPR_VAR ? e->var->axis == axis : e->kind == EXPR_ENTRY && e->axis == axis;
    if (entry && sum.factors[i] == 1 && index_distance(index, e, reach)) return e;
  }
  return NULL;
}

const Expr *index_before_lookup(const Expr *index) {
  return index->kind == EXPR_LOOKUP ? index->args[0] : index;
}

const Expr *expr_shift(Context *ctx, const Expr *e, const Var *var, int64_t offset) {
  return offset ? expr_substitute(ctx, e, var, expr_plus(ctx, expr_var(ctx, var), offset)) : e;
}
