#include "front/lower/weights.h"

#include <gmp.h>

// mpq_get_d truncates, so the remainder is added back.
static double nearest_double(const mpq_t exact) {
  const double truncated = mpq_get_d(exact);
  mpq_t rest;
  mpq_init(rest);
  mpq_set_d(rest, truncated);
  mpq_sub(rest, exact, rest);
  const double nearest = truncated + mpq_get_d(rest);
  mpq_clear(rest);
  return nearest;
}

// The derivative at 0 of the Lagrange polynomial that is 1 at point `own`. Positions are in half cells.
static double lagrange_derivative(int degree, int first, int count, int own) {
  mpz_t coefficients[degree + 1]; // of the numerator, lowest power first; higher powers do not matter
  mpq_t weight;
  mpq_init(weight);
  for (int k = 0; k <= degree; k++) mpz_init_set_si(coefficients[k], k == 0);
  for (int other = 0; other < count; other++) {
    if (other == own) continue;
    for (int k = degree; k >= 0; k--) {
      mpz_mul_si(coefficients[k], coefficients[k], -(first + 2L * other));
      if (k) mpz_add(coefficients[k], coefficients[k], coefficients[k - 1]);
    }
    mpz_mul_si(mpq_denref(weight), mpq_denref(weight), 2L * (own - other));
  }
  mpz_set(mpq_numref(weight), coefficients[degree]);
  for (long k = 1; k <= degree; k++) mpz_mul_si(mpq_numref(weight), mpq_numref(weight), 2 * k);
  mpq_canonicalize(weight);
  const double result = nearest_double(weight);
  mpq_clear(weight);
  for (int k = 0; k <= degree; k++) mpz_clear(coefficients[k]);
  return result;
}

void taylor_weights(int degree, int first, int count, double *weights) {
  for (int i = 0; i < count; i++) weights[i] = lagrange_derivative(degree, first, count, i);
}
