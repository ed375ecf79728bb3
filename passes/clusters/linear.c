#include "passes/clusters/linear.h"

#include <math.h>

Monomial monomial_of(const Expr *base) { return (Monomial){1, {base}, {1}}; }

static int place_of(const Monomial *monomial, const Expr *base) {
  int i = 0;
  while (i < monomial->count && monomial->bases[i] != base) i++;
  return i;
}

bool same_monomial(const Monomial *a, const Monomial *b) {
  for (int i = 0; i < a->count; i++) {
    const int other = place_of(b, a->bases[i]);
    if (other == b->count || b->powers[other] != a->powers[i]) return false;
  }
  return a->count == b->count;
}

// NULL stands for 1.
static const Expr *times(Context *ctx, const Expr *a, const Expr *b) {
  return a && b ? expr_binary(ctx, OP_MUL, a, b) : a ? a : b;
}

static const Expr *power_of(Context *ctx, const Expr *base, int power) {
  if (power <= 0) return NULL;
  const Expr *root = power_of(ctx, base, power / 2);
  return times(ctx, times(ctx, root, root), power % 2 ? base : NULL);
}

static const Expr *monomial_expr(Context *ctx, const Monomial *monomial) {
  const Expr *above = NULL, *below = NULL;
  for (int i = 0; i < monomial->count; i++) {
    above = times(ctx, above, power_of(ctx, monomial->bases[i], monomial->powers[i]));
    below = times(ctx, below, power_of(ctx, monomial->bases[i], -monomial->powers[i]));
  }
  return below ? expr_binary(ctx, OP_DIV, above ? above : expr_real(ctx, below->type, 1), below) : above;
}

static void multiply(Context *ctx, Monomial *a, const Monomial *b, int power) {
  enum { HIGHEST_POWER = 64 };
  for (int i = 0; i < b->count; i++) {
    int at = place_of(a, b->bases[i]);
    if (at == MOST_FACTORS ||
        (at < a->count && a->powers[at] * a->powers[at] > HIGHEST_POWER * HIGHEST_POWER)) {
      *a = monomial_of(monomial_expr(ctx, a));
      at = 1;
    }
    if (at == a->count) a->powers[a->count++] = 0;
    a->bases[at] = b->bases[i];
    a->powers[at] += power * b->powers[i];
    if (a->powers[at]) continue;
    for (a->count--; at < a->count; at++) {
      a->bases[at] = a->bases[at + 1];
      a->powers[at] = a->powers[at + 1];
    }
  }
}

Product product_times(Context *ctx, Product a, const Product *b, int power) {
  a.number = power > 0 ? a.number * b->number : a.number / b->number;
  multiply(ctx, &a.uniform, &b->uniform, power);
  multiply(ctx, &a.invariant, &b->invariant, power);
  if (b->value) a.value = b->value;
  return a;
}

static const Expr *uniform_expr(Context *ctx, double number, const Monomial *uniform) {
  return times(ctx, number == 1 ? NULL : expr_real(ctx, TYPE_F64, number), monomial_expr(ctx, uniform));
}

const Expr *coefficient_expr(Context *ctx, Type type, const Product *product) {
  const Expr *uniform = uniform_expr(ctx, fabs(product->number), &product->uniform);
  return times(ctx, uniform ? expr_cast(ctx, type, uniform) : NULL, monomial_expr(ctx, &product->invariant));
}

typedef bool Likeness(const Product *a, const Product *b);

static bool same_invariant(const Product *a, const Product *b) {
  return same_monomial(&a->invariant, &b->invariant);
}
static bool same_uniform(const Product *a, const Product *b) {
  return same_monomial(&a->uniform, &b->uniform);
}
static bool same_size(const Product *a, const Product *b) { return fabs(a->number) == fabs(b->number); }
static bool like_terms(const Product *a, const Product *b) {
  return a->value == b->value && same_uniform(a, b) && same_invariant(a, b);
}

// A whole multiple of a value is kept apart from small corrections to it, which rounding would lose.
static bool share_a_coefficient(const Product *a, const Product *b) {
  return a->value == b->value && a->uniform.count && b->uniform.count && same_invariant(a, b);
}

static SumList grouped(Context *ctx, Sum sum, Likeness *alike) {
  SumList groups = {0};
  EACH (i, sum) {
    int g = 0;
    while (g < groups.count && !alike(&groups.items[g].items[0], &sum.items[i])) g++;
    if (g == groups.count) PUSH(ctx, groups, (Sum){0});
    PUSH(ctx, groups.items[g], sum.items[i]);
  }
  return groups;
}

SumList sum_by_invariant(Context *ctx, Sum sum) { return grouped(ctx, sum, same_invariant); }

Sum sum_combined(Context *ctx, Sum sum) {
  const SumList groups = grouped(ctx, sum, like_terms);
  Sum combined = {0};
  EACH (g, groups) {
    Product total = groups.items[g].items[0];
    for (int i = 1; i < groups.items[g].count; i++) total.number += groups.items[g].items[i].number;
    if (total.number != 0) PUSH(ctx, combined, total);
  }
  return combined;
}

static bool is_scaled(const Product *term) {
  return term->value && (fabs(term->number) != 1 || term->uniform.count || term->invariant.count);
}

// The sum of two terms, with the number 1 or -1.
static Product added(Context *ctx, Type type, Product a, Product b) {
  const Expr *values[2] = {0};
  for (int i = 0; i < 2; i++) {
    const Product *term = i ? &b : &a;
    values[i] = times(ctx, coefficient_expr(ctx, type, term), term->value);
    if (!values[i]) values[i] = expr_real(ctx, type, 1);
  }
  if (a.number < 0 && b.number > 0)
    return (Product){.number = 1, .value = expr_binary(ctx, OP_SUB, values[1], values[0])};
  const Op op = (a.number < 0) == (b.number < 0) ? OP_ADD : OP_SUB;
  return (Product){.number = a.number < 0 ? -1 : 1, .value = expr_binary(ctx, op, values[0], values[1])};
}

// Adds terms that have only numbers for coefficients, pair by pair. The larger weight of a pair moves in
// front of it, so each pair is one fused multiply-add, and a long stencil is a shallow tree: processors
// overlap points only as far as their chains of operations are short.
static Product paired(Context *ctx, Type type, const Product *terms, int count) {
  if (count == 1) return terms[0];
  Product a = paired(ctx, type, terms, (count + 1) / 2),
          b = paired(ctx, type, terms + (count + 1) / 2, count / 2);
  const double weight = fmax(fabs(a.number), fabs(b.number));
  a.number /= weight;
  b.number /= weight;
  Product sum = is_scaled(&a) ? added(ctx, type, b, a) : added(ctx, type, a, b);
  sum.number *= weight;
  return sum;
}

static int size_of(const Product *term) { return term->value ? term->value->size : 0; }

// Adds up terms with any coefficients: plain ones first, so that each product after them can be a fused
// multiply-add, and the largest, which are ready last, at the end.
static Product chained(Context *ctx, Type type, Sum sum) {
  for (int i = 1; i < sum.count; i++)
    for (int j = i; j > 0; j--) {
      const Product before = sum.items[j - 1], own = sum.items[j];
      if (is_scaled(&before) == is_scaled(&own) ? size_of(&before) <= size_of(&own) : is_scaled(&own)) break;
      sum.items[j - 1] = own;
      sum.items[j] = before;
    }
  Product total = {.number = 0};
  EACH (i, sum) total = i ? added(ctx, type, total, sum.items[i]) : sum.items[i];
  return total;
}

// Terms with one uniform coefficient. Those with equal weights share a multiplication.
static Product weights_factored(Context *ctx, Type type, Sum sum) {
  if (sum.count == 1) return sum.items[0];
  const Product common = {.number = 1, .uniform = sum.items[0].uniform};
  const SumList by_weight = grouped(ctx, sum, same_size);
  Sum weighted = {0};
  EACH (g, by_weight) {
    const Sum group = by_weight.items[g];
    EACH (i, group) group.items[i].uniform.count = 0;
    PUSH(ctx, weighted, paired(ctx, type, group.items, group.count));
  }
  const Product total =
      common.uniform.count ? paired(ctx, type, weighted.items, weighted.count) : chained(ctx, type, weighted);
  return product_times(ctx, common, &total, 1);
}

static Product with_one_coefficient(Context *ctx, Sum group) {
  if (group.count == 1) return group.items[0];
  Product total = group.items[0];
  EACH (i, group) {
    group.items[i].value = NULL;
    group.items[i].invariant.count = 0;
  }
  const Product sum = chained(ctx, TYPE_F64, group);
  total.number = sum.number;
  total.uniform = monomial_of(sum.value);
  return total;
}

static Product uniforms_factored(Context *ctx, Type type, Sum sum) {
  const SumList by_value = grouped(ctx, sum, share_a_coefficient);
  Sum merged = {0}, parts = {0};
  EACH (g, by_value) PUSH(ctx, merged, with_one_coefficient(ctx, by_value.items[g]));
  const SumList by_uniform = grouped(ctx, merged, same_uniform);
  EACH (g, by_uniform) PUSH(ctx, parts, weights_factored(ctx, type, by_uniform.items[g]));
  return parts.count == 1 ? parts.items[0] : chained(ctx, type, parts);
}

Product sum_factored(Context *ctx, Type type, Sum sum) {
  const SumList groups = sum_by_invariant(ctx, sum_combined(ctx, sum));
  Sum outer = {0};
  EACH (g, groups) {
    const Sum group = groups.items[g];
    const Monomial invariant = group.items[0].invariant;
    EACH (i, group) group.items[i].invariant.count = 0;
    if (!invariant.count) {
      EACH (i, group) PUSH(ctx, outer, group.items[i]);
      continue;
    }
    Product term = uniforms_factored(ctx, type, group);
    if (groups.count == 1)
      return product_times(ctx, term, &(Product){.number = 1, .invariant = invariant}, 1);
    term.invariant = invariant;
    PUSH(ctx, outer, term);
  }
  return outer.count ? uniforms_factored(ctx, type, outer) : (Product){.number = 0};
}

const Expr *sum_expr(Context *ctx, Type type, Sum sum) {
  Product total = sum_factored(ctx, type, sum);
  if (total.number == 0) return expr_real(ctx, type, 0);
  const Expr *value = times(ctx, coefficient_expr(ctx, type, &total), total.value);
  if (!value) value = expr_real(ctx, type, 1);
  return total.number < 0 ? expr_unary(ctx, OP_NEG, value) : value;
}
