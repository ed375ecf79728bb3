// `solve`: the value that it assigns, and the equations that it refuses.
#include "front_fixture.h"

#define PRELUDE "space x, y; time t; field u(t, x), a(x); vector v(t, x, y);"

// With dt = 1/2, and a field at each time level equal to 10 plus the square of the level.
static double value_of(const Term *term, int level) {
  if (term->kind == TERM_NUMBER) return number_to_double(term->number);
  if (term->kind == TERM_TIME_SPACING) return 0.5;
  if (term->kind == TERM_READ) return 10 + level * level;
  if (term->kind == TERM_SHIFT)
    return value_of(term->args.items[0], level + (int)value_of(term->entries.items[0].offset, 0));
  assert_int_equal(term->kind, TERM_OP);
  Number operands[3] = {{0}};
  EACH (i, term->args) operands[i] = number_real(value_of(term->args.items[i], level));
  return number_to_double(number_apply(term->op, operands));
}

static const char *model_with(Front *front, const char *equation) {
  return format(&front->ctx, PRELUDE "kernel f { for t { solve %s; u[t+1], v[t+1] = u, v; } }", equation);
}

static const Statement *solved(Front *front, const char *equation) {
  return accepted(front, model_with(front, equation))->kernels.items[0].body.items[0]->body.items[0];
}

static void linear_equations_are_rearranged(void **state) {
  static const struct {
    const char *equation;
    double value;
  } CASES[] = {
      {"a: 3 * a + 1 == a / 2 + 6", 2},
      {"a: -(a * 4) == 2", -0.5},
      {"a: where(0, 1, a) == 7", 7},
      {"u[t+1]: diff(u, t) == 4", 12},
      {"u[t+1]: diff(u, t, 2) == 4", 10},
      {"u[t+1]: diff(u, t, side=center) == u * u", 111},
      {"u[t+1]: diff(u, t, 2) + 4 * diff(u, t) == 20", 11 + 1.0 / 3},
  };
  for (int i = 0; i < COUNT_OF(CASES); i++)
    assert_float_equal(value_of(solved(*state, CASES[i].equation)->stores.items[0].value, 0), CASES[i].value,
                       1e-6);
}

static void vectors_are_solved_by_component(void **state) {
  const Statement *statement = solved(*state, "v[t+1]: diff(v, t) == (2, v.x)");
  assert_int_equal(statement->stores.count, 2);
  assert_int_equal(statement->stores.items[1].level, 1);
  assert_true(value_of(statement->stores.items[0].value, 0) == 11);
  assert_true(value_of(statement->stores.items[1].value, 0) == 15);
}

static void other_equations_are_refused(void **state) {
  static const Refusal CASES[] = {
      {"a: a * a == 1", "not linear"},
      {"a: 1 / a == 1", "not linear"},
      {"a: sin(a) == 1", "not linear"},
      {"a: where(a, 1, 2) == 1", "not linear"},
      {"a: u[x = floor(a)] == 1", "not linear"},
      {"a: a[x+1] == a", "it involves the target's neighbours"},
      {"u[t+1]: diff(u, t) == laplace(u[t+1])", "it involves the target's neighbours"},
      {"a: sum(a) == 1", "it involves the target's neighbours"},
      {"u[t+1]: u == 1", "does not involve the target"},
      {"v[t+1]: v[t+1] == (v.y[t+1], 0)", "involves the unknown 'v.y'"},
  };
  for (int i = 0; i < COUNT_OF(CASES); i++)
    refused(*state, model_with(*state, CASES[i].text), CASES[i].message);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(linear_equations_are_rearranged),
      FRONT_TEST(vectors_are_solved_by_component),
      FRONT_TEST(other_equations_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
