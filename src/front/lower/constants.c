// Compile-time values: a term is lowered, and its loops are unrolled so that the constructors fold it.
#include <stdlib.h>

#include "front/lower/lowering.h"

enum { MOST_COMBINATIONS = 1 << 16, LARGEST_VALUE = 1 << 20 };

static const Expr *unroll_all(Rewriter *rewriter, const Expr *e) {
  if (!e->loops) return e;
  if (e->kind == EXPR_SCAN) return rewrite(rewriter, scan_as_reduction(rewriter->ctx, e));
  const Expr *unrolled = expr_unroll(rewriter->ctx, e);
  return unrolled == e ? NULL : rewrite(rewriter, unrolled);
}

static Number value_at(Context *ctx, const Checked *checked, const Term *term, const Place *place) {
  if (term->kind == TERM_NUMBER) return term->number;
  Lowering l = {.ctx = ctx, .checked = checked};
  const Expr *e = rewrite(&(Rewriter){.ctx = ctx, .replace = unroll_all}, lower_term(&l, term, place));
  if (e->kind != EXPR_NUMBER) error_at(ctx, term->pos, "this must be a compile-time constant");
  return expr_value(e);
}

Number term_value(Context *ctx, const Checked *checked, const Term *term) {
  const Place place = place_start(ctx);
  return value_at(ctx, checked, term, &place);
}

static void collect_values(Context *ctx, const Checked *checked, const Term *term, Place *place, AxisSet left,
                           IntList *values) {
  if (left) {
    const Axis *axis = checked->model->axes.items[__builtin_ctzll(left)];
    for (int64_t i = 0; i <= axis->last - axis->first; i++) {
      place_move(ctx, place, axis, expr_integer(ctx, i), false, NULL);
      collect_values(ctx, checked, term, place, left & (left - 1), values);
    }
    return;
  }
  const int64_t value = number_convert(value_at(ctx, checked, term, place), TYPE_I64).integer;
  if (value < -LARGEST_VALUE || value > LARGEST_VALUE || values->count == MOST_COMBINATIONS)
    error_at(ctx, term->pos, "this reaches too many time levels; a history keeps other steps");
  PUSH(ctx, *values, (int)value);
}

static int compare_ints(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

IntList term_integer_values(Context *ctx, const Checked *checked, const Term *term) {
  Place place = place_start(ctx);
  IntList values = {0}, distinct = {0};
  collect_values(ctx, checked, term, &place, term->free, &values);
  if (values.count) qsort(values.items, (size_t)values.count, sizeof(int), compare_ints);
  EACH (i, values)
    if (!i || values.items[i] != values.items[i - 1]) PUSH(ctx, distinct, values.items[i]);
  return distinct;
}
