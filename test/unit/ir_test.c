// Expressions, indices, weights and the scalar arithmetic that the compiler shares with generated code.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "front/lower/weights.h"
#include "ir/index.h"
#include "ir/rewrite.h"
#include "passes/iet/names.h"
#include "stencilc/scalar.h"
#include "support/text.h"

static Axis axis = {.name = "x", .kind = AXIS_SPACE};
static const Var X = {"x", &axis, 1, 0, 1000}, K = {"k", NULL, 2, 0, 4};

static int set_up(void **state) { return !(*state = calloc(1, sizeof(Context))); }

static int tear_down(void **state) {
  context_release(*state);
  free(*state);
  return 0;
}

static uint32_t next_random(uint32_t *seed) { return (*seed = *seed * 1664525U + 1013904223U) >> 8; }

static void equal_indices_are_one_node(void **state) {
  Context *ctx = *state;
  const Expr *x = expr_var(ctx, &X), *k = expr_var(ctx, &K);
  assert_ptr_equal(expr_plus(ctx, expr_plus(ctx, x, 3), -3), x);
  assert_ptr_equal(expr_binary(ctx, OP_ADD, expr_plus(ctx, x, 1), expr_plus(ctx, k, -3)),
                   expr_plus(ctx, expr_binary(ctx, OP_ADD, x, k), -2));
  assert_ptr_equal(expr_shift(ctx, expr_plus(ctx, x, 2), &X, -1), expr_plus(ctx, x, 1));
}

static void real_arithmetic_keeps_its_order(void **state) {
  Context *ctx = *state;
  const Expr *x = expr_cast(ctx, TYPE_F32, expr_var(ctx, &X)), *large = expr_real(ctx, TYPE_F32, 1e8);
  const Expr *e = expr_binary(ctx, OP_SUB, expr_binary(ctx, OP_ADD, x, large), large);
  assert_true(expr_is(expr_substitute(ctx, e, &X, expr_integer(ctx, 3)), 0));
}

static void stencil_loops_have_a_reach(void **state) {
  Context *ctx = *state;
  const Expr *x = expr_var(ctx, &X), *k = expr_var(ctx, &K);
  Reach reach = {0};
  assert_ptr_equal(index_shifted_entry(expr_plus(ctx, expr_binary(ctx, OP_SUB, x, k), 1), &axis, &reach), x);
  assert_true(reach.low == -3 && reach.high == 1);
  assert_null(index_shifted_entry(expr_binary(ctx, OP_ADD, x, x), &axis, &reach));
  assert_null(index_shifted_entry(expr_plus(ctx, x, MOST_HALO + 1), &axis, &reach));
}

// Builds the same expression with `x` as a variable, and as the number `at`.
static const Expr *random_integer(Context *ctx, uint32_t *seed, int depth, int64_t at, Number *value) {
  static const Op CHOICES[] = {OP_ADD, OP_SUB, OP_MUL, OP_MOD, OP_IDIV, OP_MIN,
                               OP_MAX, OP_NEG, OP_ABS, OP_LE,  OP_GE,   OP_EQ};
  if (!depth) {
    const bool is_variable = next_random(seed) % 2;
    *value = number_integer(is_variable ? at : (int64_t)(next_random(seed) % 41) - 20);
    return is_variable ? expr_var(ctx, &X) : expr_number(ctx, *value);
  }
  const Op op = CHOICES[next_random(seed) % COUNT_OF(CHOICES)];
  Number operands[2];
  const Expr *a = random_integer(ctx, seed, depth - 1, at, &operands[0]);
  const Expr *b = random_integer(ctx, seed, (int)(next_random(seed) % (unsigned)depth), at, &operands[1]);
  *value = number_apply(op, operands);
  return expr_binary(ctx, op, a, b);
}

static void simplifying_keeps_values_and_bounds_hold(void **state) {
  Context *ctx = *state;
  uint32_t seed = 1;
  for (int trial = 0; trial < 20000; trial++) {
    const int64_t at = trial % 3 ? next_random(&seed) % 1001 : trial % 2 * 1000L;
    Number value;
    const Expr *e = random_integer(ctx, &seed, 1 + trial % 5, at, &value);
    assert_int_equal(expr_substitute(ctx, e, &X, expr_integer(ctx, at))->integer, value.integer);
    assert_true(e->low <= (double)value.integer && (double)value.integer <= e->high);
  }
}

static void stores_saturate_reals_and_wrap_integers(void **state) {
  (void)state;
  assert_int_equal(number_convert(number_real(300.7), TYPE_U8).integer, 255);
  assert_int_equal(number_convert(number_real(-1e30), TYPE_I64).integer, INT64_MIN);
  assert_int_equal(number_convert(number_real(-2.9), TYPE_I8).integer, -2);
  assert_int_equal(number_convert(number_real(NAN), TYPE_I32).integer, 0);
  assert_int_equal(number_convert(number_integer(200), TYPE_I8).integer, -56);
  assert_int_equal(stn_mod_i64(-7, 3), 2);
  assert_int_equal(stn_idiv_i64(-7, 2), -4);
  assert_int_equal(stn_idiv_i64(INT64_MIN, -1), INT64_MIN);
  assert_int_equal(stn_idiv_i64(5, 0), 0);
}

static void weights_are_exact(void **state) {
  (void)state;
  double weights[9];
  taylor_weights(2, -8, 9, weights);
  assert_true(weights[0] == -1.0 / 560 && weights[1] == 8.0 / 315 && weights[4] == -205.0 / 72);
  taylor_weights(1, -3, 4, weights);
  assert_true(weights[0] == 1.0 / 24 && weights[1] == -9.0 / 8 && weights[2] == 9.0 / 8);
}

// Mirrors an index one step at a time.
static stn_found slow_look_up(int64_t i, int64_t n, int low, int high) {
  stn_found found = {i, 1, 0, 1, 0};
  while (found.index < 0 || found.index >= n) {
    const int rule = found.index < 0 ? low : high, face = rule >= STN_EVEN_FACE;
    if (rule == STN_ODD || rule == STN_ODD_FACE) found.sign = -found.sign;
    found.index = n == 1 && !face ? 0 : (found.index < 0 ? -face : 2 * (n - 1) + face) - found.index;
  }
  return found;
}

static void distant_indices_mirror_as_near_ones_do(void **state) {
  (void)state;
  for (int rules = 0; rules < 16; rules++)
    for (int64_t n = 1; n <= 5; n++)
      for (int64_t i = -70; i <= 70; i++) {
        const int low = STN_EVEN + rules % 4, high = STN_EVEN + rules / 4;
        const stn_found fast = stn_look_up(i, n, low, high, 0), slow = slow_look_up(i, n, low, high);
        assert_true(fast.index == slow.index && fast.sign == slow.sign && !fast.ending);
      }
  assert_in_range(stn_look_up(INT64_MIN, 7, STN_ODD, STN_EVEN, 0).index, 0, 6);
}

static void an_odd_last_entry_does_not_negate_constants(void **state) {
  (void)state;
  const stn_found last = stn_look_up(4, 5, STN_ZERO, STN_ODD, 1),
                  beyond = stn_look_up(5, 5, STN_ZERO, STN_ODD, 1);
  assert_true(last.index == 3 && last.stored == 4 && last.sign == 1 && last.entry_sign == -1);
  assert_true(beyond.index == 2 && beyond.sign == -1 && beyond.entry_sign == 1);
}

static void names_avoid_the_languages_and_each_other(void **state) {
  Names names = {.ctx = *state};
  static const char *const WANTED[][2] = {
      {"vp", "vp"},          {"v.x", "v_x"},        {"v_x", "v_x_2"},
      {"int", "int_"},       {"float4", "float4_"}, {"sinf", "sinf_"},
      {"M_PI", "M_PI_"},     {"size_t", "size_t_"}, {"stn_run", "my_stn_run"},
      {"__LINE__", "LINE_"}, {"local", "local_"}};
  for (int i = 0; i < COUNT_OF(WANTED); i++) {
    const char *name = local_name(&names, WANTED[i][0]);
    assert_memory_equal(name, WANTED[i][1], strlen(WANTED[i][1]));
  }
}

static void text_stays_text_in_c(void **state) {
  assert_string_equal(c_string(*state, "a\"b\\ */ ?\?/ \n\xc3\xa9"),
                      "\"a\\\"b\\\\ *\\057 ?\\?/ \\n\\303\\251\"");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(equal_indices_are_one_node),
      TEST(real_arithmetic_keeps_its_order),
      TEST(stencil_loops_have_a_reach),
      TEST(simplifying_keeps_values_and_bounds_hold),
      TEST(stores_saturate_reals_and_wrap_integers),
      TEST(weights_are_exact),
      TEST(distant_indices_mirror_as_near_ones_do),
      TEST(an_odd_last_entry_does_not_negate_constants),
      TEST(names_avoid_the_languages_and_each_other),
      TEST(text_stays_text_in_c),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
