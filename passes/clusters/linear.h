// Sums of products, for `factorize`. Each term is a number, times uniform factors, times factors that vary
// only in space, times one value that varies in time.
#ifndef STENCILC_PASSES_CLUSTERS_LINEAR_H
#define STENCILC_PASSES_CLUSTERS_LINEAR_H

#include "ir/rewrite.h"

enum { MOST_FACTORS = 8 };

// A product of powers, in the order in which they were met.
typedef struct {
  int count;
  const Expr *bases[MOST_FACTORS];
  int powers[MOST_FACTORS];
} Monomial;

typedef struct {
  double number;
  Monomial uniform;   // of f64 values
  Monomial invariant; // of the sum's own type
  const Expr *value;  // NULL for 1
} Product;

typedef LIST(Product) Sum;

Monomial monomial_of(const Expr *base);
bool same_monomial(const Monomial *a, const Monomial *b);

// a * b^power, with power 1 or -1. The values are not multiplied: at most one may be set.
Product product_times(Context *ctx, Product a, const Product *b, int power);

// The expression of a product's factors, without its sign or value; NULL if there are none.
const Expr *coefficient_expr(Context *ctx, Type type, const Product *product);

// Adds like terms together, and drops those that cancel.
Sum sum_combined(Context *ctx, Sum sum);

// The terms with each invariant coefficient, in the order of their first terms.
typedef LIST(Sum) SumList;
SumList sum_by_invariant(Context *ctx, Sum sum);

// A sum as one product, with what its terms have in common taken out in front.
Product sum_factored(Context *ctx, Type type, Sum sum);

// An expression for a sum, with one multiplication for each distinct coefficient.
const Expr *sum_expr(Context *ctx, Type type, Sum sum);

#endif
