// The forms of integer indices.
#ifndef STENCILC_IR_INDEX_H
#define STENCILC_IR_INDEX_H

#include "ir/expr.h"

typedef struct {
  int low, high;
} Reach;

// An index as `base + offset`. The base is NULL for a constant.
typedef struct {
  const Expr *base;
  int64_t offset;
} SplitIndex;

SplitIndex index_split(const Expr *index);

// True if `index - from` always lies within MOST_HALO of zero; `reach` then gets its extrema.
bool index_distance(const Expr *index, const Expr *from, Reach *reach);

// The term of a sum that is known to be an entry of `axis`, if the rest is a bounded shift from it.
const Expr *index_shifted_entry(const Expr *index, const Axis *axis, Reach *reach);

// The index before any boundary rule is applied to it.
const Expr *index_before_lookup(const Expr *index);

// Adds `offset` to a variable wherever it occurs.
const Expr *expr_shift(Context *ctx, const Expr *e, const Var *var, int64_t offset);

#endif
