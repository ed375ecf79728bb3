// Reassociates real arithmetic: each value becomes a sum of products, whose uniform and time-invariant
// coefficients are then gathered. Operands of comparisons and of rounding keep their source order.
#include <math.h>

#include "passes/clusters/linear.h"
#include "passes/clusters/variation.h"

enum { MOST_COEFFICIENTS = 5, MOST_TERMS = 512, DEEPEST_VALUE = 400 };

typedef struct {
  Rewriter rewriter;
  Context *ctx;
  Variation *variation;
  Graph graph;
  Map shared_divisors; // those of several quotients, which then multiply by one inverse
  Map products;        // of values that do not vary in time
  Map expanded;        // the sums that invariant bases stand for
} Factorizer;

static const Product ONE = {.number = 1};

static bool is_steady(Factorizer *f, const Expr *e) {
  return expr_is_uniform(e) || is_invariant(f->variation, e);
}
static bool is_sum(const Expr *e) { return expr_is_op(e, OP_ADD) || expr_is_op(e, OP_SUB); }

static void add_terms(Factorizer *f, Sum *sum, const Expr *e, const Product *scale, bool opened);
static const Product *steady_product(Factorizer *f, const Expr *e);

// A sum of invariants is one base, with its common factor in front.
static Product invariant_sum(Factorizer *f, const Expr *e) {
  Sum terms = {0};
  add_terms(f, &terms, e, &ONE, true);
  terms = sum_combined(f->ctx, terms);
  Product product = sum_factored(f->ctx, e->type, terms);
  const Expr *base = product.value;
  product.value = NULL;
  if (!base) return product;
  if (expr_is_uniform(base))
    return product_times(f->ctx, product,
                         &(Product){.number = 1, .uniform = monomial_of(expr_cast(f->ctx, TYPE_F64, base))},
                         1);
  EACH (i, terms) terms.items[i] = product_times(f->ctx, terms.items[i], &product, -1);
  *map_pointer_slot(f->ctx, &f->expanded, base) = NEW(f->ctx, terms);
  return product_times(f->ctx, product, &(Product){.number = 1, .invariant = monomial_of(base)}, 1);
}

// A coefficient that would overflow, or divide by zero, stays as it was written.
static bool is_tame(const Product *product) {
  return fabs(product->number) < 1e30 && (product->number == 0 || fabs(product->number) > 1e-30);
}

static Product new_steady_product(Factorizer *f, const Expr *e) {
  const bool uniform = expr_is_uniform(e);
  Product product = {.number = NAN};
  if (e->kind == EXPR_NUMBER) product.number = e->real;
  if (uniform && e->kind == EXPR_CAST && type_is_real(e->args[0]->type))
    product = *steady_product(f, e->args[0]);
  if (uniform || e->reads) {
    if (expr_is_op(e, OP_NEG))
      product = product_times(f->ctx, (Product){.number = -1}, steady_product(f, e->args[0]), 1);
    if (expr_is_op(e, OP_MUL) || expr_is_op(e, OP_DIV))
      product = product_times(f->ctx, *steady_product(f, e->args[0]), steady_product(f, e->args[1]),
                              e->op == OP_MUL ? 1 : -1);
    if (is_sum(e) && !uniform) product = invariant_sum(f, e);
  }
  if (is_tame(&product)) return product;
  if (uniform) return (Product){.number = 1, .uniform = monomial_of(expr_cast(f->ctx, TYPE_F64, e))};
  return (Product){.number = 1, .invariant = monomial_of(e)};
}

static const Product *steady_product(Factorizer *f, const Expr *e) {
  void **slot = map_pointer_slot(f->ctx, &f->products, e);
  if (*slot) return *slot;
  Product product = new_steady_product(f, e);
  return *slot = NEW(f->ctx, product);
}

static const Sum *expansion(const Factorizer *f, const Monomial *monomial, int power) {
  return monomial->count == 1 && monomial->powers[0] == power
             ? map_get_pointer(&f->expanded, monomial->bases[0])
             : NULL;
}

static const Product *term_with(const Sum *sum, const Monomial *invariant) {
  const Product *found = NULL;
  EACH (i, *sum)
    if (same_monomial(&sum->items[i].invariant, invariant)) {
      if (found) return NULL;
      found = &sum->items[i];
    }
  return found;
}

// Multiplies out coefficients such as 1 - d that are made of the divisor's own terms.
static Sum in_terms_of(Factorizer *f, Sum numerator, const Sum *divisor) {
  Sum result = {0};
  EACH (i, numerator) {
    Product term = numerator.items[i];
    const Sum *parts = expansion(f, &term.invariant, 1);
    for (int p = 0; parts && p < parts->count; p++)
      if (!term_with(divisor, &parts->items[p].invariant)) parts = NULL;
    if (!parts) PUSH(f->ctx, result, term);
    term.invariant.count = 0;
    for (int p = 0; parts && p < parts->count; p++)
      PUSH(f->ctx, result, product_times(f->ctx, term, &parts->items[p], 1));
  }
  return sum_combined(f->ctx, result);
}

// True if the terms are plain multiples of `part`.
static bool are_multiples(Sum terms, const Product *part) {
  EACH (i, terms)
    if (!part || !same_monomial(&terms.items[i].uniform, &part->uniform)) return false;
  return true;
}

// Long division: with s = a + b, (a X + b Y) / s is Y + a (X - Y) / s, which needs one coefficient less.
// Adds the whole part to `quotient`, and returns what remains to be divided.
static Sum divide_out(Factorizer *f, Sum numerator, const Sum *divisor, Sum *quotient) {
  const SumList groups = sum_by_invariant(f->ctx, in_terms_of(f, numerator, divisor));
  const Sum *shortest = NULL;
  EACH (g, groups) {
    const Sum *group = &groups.items[g];
    if (are_multiples(*group, term_with(divisor, &group->items[0].invariant)) &&
        (!shortest || group->count < shortest->count))
      shortest = group;
  }
  if (!shortest) return numerator;
  Sum rest = {0};
  EACH (g, groups)
    EACH (i, groups.items[g]) PUSH(f->ctx, rest, groups.items[g].items[i]);
  const Product *part = term_with(divisor, &shortest->items[0].invariant);
  EACH (i, *shortest) {
    Product whole = product_times(f->ctx, shortest->items[i], part, -1);
    PUSH(f->ctx, *quotient, whole);
    whole.number = -whole.number;
    EACH (p, *divisor)
      PUSH(f->ctx, rest,
           &divisor->items[p] == part ? product_times(f->ctx, shortest->items[i], &(Product){.number = -1}, 1)
                                      : product_times(f->ctx, whole, &divisor->items[p], 1));
  }
  return sum_combined(f->ctx, rest);
}

// Each group of a quotient takes one coefficient, with the divisor and any common uniform factor in it, so
// that hoisting leaves a single multiplication.
static void add_quotient(Factorizer *f, Sum *sum, Sum rest, const Expr *divisor, const Product *scale) {
  const SumList groups = sum_by_invariant(f->ctx, rest);
  EACH (g, groups) {
    const Sum group = groups.items[g];
    Product common = {.number = 1, .invariant = group.items[0].invariant};
    if (are_multiples(group, &group.items[0])) common.uniform = group.items[0].uniform;
    const Expr *above = coefficient_expr(f->ctx, divisor->type, &common);
    const Expr *ratio =
        expr_binary(f->ctx, OP_DIV, above ? above : expr_real(f->ctx, divisor->type, 1), divisor);
    const Product coefficient = {.number = 1, .invariant = monomial_of(ratio)};
    EACH (i, group) {
      const Product term =
          product_times(f->ctx, product_times(f->ctx, group.items[i], &common, -1), &coefficient, 1);
      PUSH(f->ctx, *sum, product_times(f->ctx, term, scale, 1));
    }
  }
}

// Adds scale * factor * e, where the factor varies in space. Multiplying it out is right only if that leaves
// fewer coefficients.
static void add_scaled(Factorizer *f, Sum *sum, const Expr *e, const Monomial *factor, const Product *scale) {
  Context *ctx = f->ctx;
  const Product multiplier = {.number = 1, .invariant = *factor},
                both = product_times(ctx, *scale, &multiplier, 1);
  Sum inner = {0}, quotient = {0};
  add_terms(f, &inner, e, &ONE, false);
  inner = sum_combined(ctx, inner);
  const SumList groups = sum_by_invariant(ctx, inner);
  const Sum *divisor = groups.count <= MOST_COEFFICIENTS ? expansion(f, factor, -1) : NULL;
  const Sum rest = divisor ? divide_out(f, inner, divisor, &quotient) : inner;
  bool cancels = groups.count == 1;
  EACH (g, groups)
    cancels |= groups.count <= MOST_COEFFICIENTS &&
               !product_times(ctx, groups.items[g].items[0], &multiplier, 1).invariant.count;
  if (quotient.count) {
    EACH (i, quotient) PUSH(ctx, *sum, product_times(ctx, quotient.items[i], scale, 1));
    add_quotient(f, sum, rest, factor->bases[0], scale);
  } else if (cancels) {
    EACH (i, inner) PUSH(ctx, *sum, product_times(ctx, inner.items[i], &both, 1));
  } else {
    PUSH(ctx, *sum, product_times(ctx, sum_factored(ctx, e->type, inner), &both, 1));
  }
}

static bool add_product(Factorizer *f, Sum *sum, const Expr *e, const Product *scale) {
  const int steady = is_steady(f, e->args[1]) ? 1 : e->op == OP_MUL && is_steady(f, e->args[0]) ? 0 : -1;
  if (steady < 0) return false;
  const Product factor =
      product_times(f->ctx, ONE, steady_product(f, e->args[steady]), e->op == OP_MUL ? 1 : -1);
  const Product uniform =
      product_times(f->ctx, *scale, &(Product){.number = factor.number, .uniform = factor.uniform}, 1);
  if (!is_tame(&uniform)) return false;
  if (factor.invariant.count)
    add_scaled(f, sum, e->args[!steady], &factor.invariant, &uniform);
  else
    add_terms(f, sum, e->args[!steady], &uniform, false);
  return true;
}

static bool is_arithmetic(const Expr *e) {
  return is_sum(e) || expr_is_op(e, OP_MUL) || expr_is_op(e, OP_DIV) || expr_is_op(e, OP_NEG);
}

// A value that is used several times stays whole, unless it is only a scaled read.
static bool stays_whole(Factorizer *f, const Expr *e) {
  const bool scaled_read =
      expr_is_op(e, OP_MUL) && expr_is_uniform(e->args[0]) && e->args[1]->kind == EXPR_READ;
  return graph_uses(&f->graph, e) > 1 && !scaled_read;
}

// Adds the terms of scale * e. With `opened`, `e` is taken apart however often it is used.
static void add_terms(Factorizer *f, Sum *sum, const Expr *e, const Product *scale, bool opened) {
  const bool closed = !opened && (stays_whole(f, e) || sum->count > MOST_TERMS);
  if (is_steady(f, e) && (closed || !is_sum(e) || !e->reads)) {
    PUSH(f->ctx, *sum, product_times(f->ctx, *scale, steady_product(f, e), 1));
    return;
  }
  Product term = *scale;
  if (closed || !is_arithmetic(e) || !e->reads) {
    term.value = rewrite(&f->rewriter, e);
  } else if (is_sum(e) || e->op == OP_NEG) {
    if (is_sum(e)) add_terms(f, sum, e->args[0], scale, false);
    if (e->op != OP_ADD) term.number = -term.number;
    add_terms(f, sum, e->args[e->count - 1], &term, false);
    return;
  } else if (add_product(f, sum, e, scale)) {
    return;
  } else if (e->op == OP_DIV && map_get_pointer(&f->shared_divisors, e->args[1])) {
    const Expr *inverse =
        expr_binary(f->ctx, OP_DIV, expr_real(f->ctx, e->type, 1), rewrite(&f->rewriter, e->args[1]));
    term.value = expr_binary(f->ctx, OP_MUL, rewrite(&f->rewriter, e->args[0]), inverse);
  } else {
    term.value = rewrite_operands(&f->rewriter, e);
  }
  PUSH(f->ctx, *sum, term);
}

static bool is_discontinuous(const Expr *e) {
  return e->kind == EXPR_OP &&
         (e->op == OP_MOD || e->op == OP_IDIV || (e->op >= OP_SIGN && e->op <= OP_ROUND));
}

static const Expr *reassociate(Rewriter *rewriter, const Expr *e) {
  Factorizer *f = rewriter->data;
  if (!e->reads || !type_is_real(e->type) || e->kind == EXPR_READ || e->kind == EXPR_FOREIGN ||
      is_discontinuous(e))
    return e;
  if (!is_arithmetic(e)) return NULL;
  Sum sum = {0};
  add_terms(f, &sum, e, &ONE, true);
  return sum_expr(f->ctx, e->type, sum);
}

static void factorize_nest(Site *site) {
  Context *ctx = site->program->ctx;
  const EquationList *equations = nest_equations(site->list->items[site->at]);
  Factorizer f = {.ctx = ctx, .variation = &site->variation, .graph = graph_of_values(ctx, *equations)};
  f.rewriter = (Rewriter){.ctx = ctx, .replace = reassociate, .data = &f};
  if (!site->variation.nest->rank) return;
  Map divisors = {0};
  EACH (i, f.graph.nodes) {
    const Expr *e = f.graph.nodes.items[i];
    if (expr_is_op(e, OP_DIV) && !map_add_pointer(ctx, &divisors, e->args[1]))
      (void)map_add_pointer(ctx, &f.shared_divisors, e->args[1]);
  }
  EACH (i, *equations) {
    const Expr **value = &equations->items[i].value;
    if ((*value)->depth <= DEEPEST_VALUE)
      *value = rewrite(&f.rewriter, *value);
    else
      program_remark(site->program, "factorize", site->list->items[site->at]->pos,
                     "declined: operations are nested more than %d deep", DEEPEST_VALUE);
  }
}

void factorize(Program *program, const PassOptions *options) {
  (void)options;
  visit_clusters(program, factorize_nest, NULL);
}
