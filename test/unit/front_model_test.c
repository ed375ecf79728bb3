// What the checker makes of a valid model.
#include "front_fixture.h"

#include <sys/stat.h>

static const Store *first_store(const Checked *checked, int statement) {
  return &checked->kernels.items[0].body.items[statement]->stores.items[0];
}

static void fields_get_their_final_types_and_names(void **state) {
  const Checked *checked =
      accepted(*state, "space x, z; field a(x); field b(x): f32; tensor s(x, z): symmetric, staggered;"
                       "precision f64; kernel f { field c(z); }");
  assert_int_equal(checked->fields.count, 6);
  assert_int_equal(checked->stored.count, 5);
  assert_int_equal(field_named(checked, "a")->field->type, TYPE_F64);
  assert_int_equal(field_named(checked, "b")->field->type, TYPE_F32);
  assert_int_equal(field_named(checked, "c")->field->origin, ORIGIN_TEMPORARY);
  const Field *shear = field_named(checked, "s.xz")->field, *normal = field_named(checked, "s.zz")->field;
  assert_string_equal(shear->alias, "s.zx");
  assert_true(shear->staggered[0] && shear->staggered[1]);
  assert_false(normal->alias || normal->staggered[0] || normal->staggered[1]);
}

static void axes_bring_parameters(void **state) {
  const Checked *checked = accepted(*state, "space x; time t; points p = [1, 2, 3];");
  static const char *const NAMES[] = {"nx", "dx", "ox", "nt", "dt", "np"};
  static const ParamRole ROLES[] = {ROLE_SIZE, ROLE_ANY, ROLE_ANY, ROLE_COUNT, ROLE_ANY, ROLE_COUNT};
  assert_int_equal(checked->model->params.count, COUNT_OF(NAMES));
  for (int i = 0; i < COUNT_OF(NAMES); i++) {
    assert_string_equal(checked->model->params.items[i]->name, NAMES[i]);
    assert_int_equal(checked->model->params.items[i]->role, ROLES[i]);
  }
  assert_null(checked->defaults.items[0]);
  assert_int_equal(LAST(checked->defaults)->number.integer, 3);
}

static void levels_follow_uses_and_requests(void **state) {
  Front *front = *state;
  PUSH(&front->ctx, front->options.kept_levels, "w[t + 3]");
  PUSH(&front->ctx, front->options.kept_levels, "v[t+5]");
  PUSH(&front->ctx, front->options.kept_levels, "absent[t-9]");
  const Checked *checked = accepted(front, "time t; axis k: range -1..2; field u(t), v(t), w(t);"
                                           "kernel f { for t { v[t+1] = 1; u[t+1] = sum(u[t-k][t-1], k); }"
                                           "for t reverse { w[t-1] = w; } }");
  static const int EXPECTED[][2] = {{1, 3}, {1, 0}, {-1, 3}};
  for (int i = 0; i < COUNT_OF(EXPECTED); i++) {
    assert_int_equal(checked->model->fields.items[i]->direction, EXPECTED[i][0]);
    assert_int_equal(checked->model->fields.items[i]->depth, EXPECTED[i][1]);
  }
  const FieldDeclList advanced = checked->kernels.items[0].body.items[0]->fields;
  assert_int_equal(advanced.count, 2);
  assert_string_equal(advanced.items[0]->field->name, "u");
}

static void materials_take_only_a_periodic_default(void **state) {
  const Checked *checked =
      accepted(*state, "space x, y; boundary: odd; boundary: periodic at y; field u(x, y);"
                       "field m(x, y), written(x, y): mean harmonic; boundary u: value(2) at x.high;"
                       "kernel f { written = 1; }");
  const FieldDecl *u = field_named(checked, "u"), *m = field_named(checked, "m");
  assert_int_equal(u->field->rules[0][LOW].kind, RULE_ODD);
  assert_int_equal(u->rule_values[0][HIGH]->number.integer, 2);
  assert_int_equal(m->field->rules[0][LOW].kind, RULE_EDGE);
  assert_int_equal(m->field->rules[1][HIGH].kind, RULE_PERIODIC);
  assert_true(!m->has_rule[0] && m->has_rule[1]);
  assert_int_equal(field_named(checked, "written")->field->rules[0][LOW].kind, RULE_ODD);
}

static void names_keep_the_meaning_that_they_had(void **state) {
  Front *front = *state;
  assert_true(
      last_default(front, "const c = 1; let f(a) = a + c; let g(c) = f(10 * c); param r = g(2) + g(3);") ==
      52);
  assert_true(last_default(front, "let f(a) = 2 * a; let g(a) = f(a); param r = g(1) + 10 * g(2);") == 42);
  const Checked *checked =
      accepted(front, "space x; field a(x); let ahead(u, i) = u[i+1] * i; let on_(u, i) = ahead(u, i);"
                      "kernel f { a = on_(a, x); }");
  const TermList factors = first_store(checked, 0)->value->args;
  assert_non_null(factors.items[0]->entries.items[0].offset);
  assert_false(factors.items[1]->as_index);
}

static void indices_split_into_cells_and_a_half(void **state) {
  Front *front = *state;
  const Checked *checked =
      accepted(front, "space x; field a(x), b(x+1/2); kernel f { a = b[x-3/2]; a = b[x = nx-1-x]; }");
  const Entry *shift = first_store(checked, 0)->value->entries.items;
  assert_true(shift->half);
  assert_int_equal(term_value(&front->ctx, checked, shift->offset).integer, -2);
  const Entry *mirror = first_store(checked, 1)->value->entries.items;
  assert_null(mirror->offset);
  assert_true(mirror->home);
}

static bool home_of(Front *front, const char *operand) {
  const Checked *checked =
      accepted(front, format(&front->ctx,
                             "space x; field node(x), half(x+1/2), e; field m(x): mean harmonic;"
                             "field n(x+1/2): mean harmonic; kernel f { e = sum(%s); }",
                             operand));
  return term_home(checked->model->axes.items[0], first_store(checked, 0)->value->args);
}

static void fields_without_a_mean_decide_the_home(void **state) {
  assert_true(home_of(*state, "half * m"));
  assert_true(home_of(*state, "n"));
  assert_true(home_of(*state, "node[x+1/2]"));
  assert_true(home_of(*state, "half * diff(node, x) * node[x = 0]"));
  assert_false(home_of(*state, "n * m"));
  assert_false(home_of(*state, "half * node"));
  assert_false(home_of(*state, "diff(half, x)"));
}

static void derivatives_and_periodic_operands_are_recognised(void **state) {
  Front *front = *state;
  const Checked *checked = accepted(front, "space x; field a(x), b(x+1/2); boundary b: periodic;"
                                           "kernel f { a = diff(b, x); a = diff(x * b[x = 0], x); }");
  const Term *of_field = first_store(checked, 0)->value, *of_coordinate = first_store(checked, 1)->value;
  assert_true(term_samples_between(of_field, false));
  assert_false(term_samples_between(of_field, true) || term_samples_between(of_coordinate, false));
  assert_true(term_is_periodic(&front->ctx, of_field, of_field->axis));
  assert_false(term_is_periodic(&front->ctx, of_coordinate, of_field->axis));
}

static void tensors_multiply_row_by_column(void **state) {
  static const struct {
    const char *text;
    double value;
  } CASES[] = {{"dot((1, 2), (3, 4))", 11}, {"dot(m, (1, 10)).y", 43}, {"dot((1, 10), m).y", 42},
               {"dot(m, m).yx", 15},        {"transpose(m).xy", 3},    {"trace(m + diag(10))", 25},
               {"(m * 2 / 4).yy", 2}};
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++)
    assert_true(last_default(front, format(&front->ctx, "space x, y; let m = ((1, 2), (3, 4)); param r = %s;",
                                           CASES[i].text)) == CASES[i].value);
  const Checked *checked = accepted(front, "space x, y; field a(x, y); kernel f { a = (a * diag(1)).xy; }");
  assert_true(first_store(checked, 0)->value->structural);
}

static void stores_know_what_they_run_over(void **state) {
  const Checked *checked =
      accepted(*state, "space x, y; axis k; points p; field a(x, y), c(k), r(p); field bin(x): i32;"
                       "kernel f { c[k = bin] += 1; a -= inject(r); }");
  assert_int_equal(first_store(checked, 0)->runs.count, 1);
  assert_string_equal(first_store(checked, 0)->runs.items[0]->name, "x");
  assert_int_equal(first_store(checked, 1)->runs.count, 1);
  assert_ptr_equal(first_store(checked, 1)->runs.items[0], first_store(checked, 1)->points);
  assert_int_equal(first_store(checked, 1)->op, OP_SUB);
}

static void definitions_replace_constants(void **state) {
  Front *front = *state;
  const char *model = "const size = 3; const half = size / 2; const whole = floor(half); const flag = 0;";
  PUSH(&front->ctx, front->options.definitions, "size=1");
  PUSH(&front->ctx, front->options.definitions, "flag");
  PUSH(&front->ctx, front->options.definitions, "size=-4");
  assert_string_equal(accepted(front, model)->model->definitions, "size=-4\nhalf=-2.0\nwhole=-2\nflag=1\n");
  LAST(front->options.definitions) = "size=4x";
  refused_with(front, model, 2, "must be a number, not '4x'");
  LAST(front->options.definitions) = "sise=4";
  refused_with(front, model, 2, "no const number 'sise'; did you mean 'size'?");
}

static void files_are_included_once(void **state) {
  Front *front = *state;
  assert_int_equal(mkdir(path_in(front, "library"), 0700), 0);
  PUSH(&front->ctx, front->options.include_folders, path_in(front, "library"));
  write_text(front, "library/a.stn", "include \"b.stn\"; include \"../model.stn\";");
  write_text(front, "library/b.stn", "const c = 7;");
  assert_true(last_default(front, "include \"a.stn\"; include \"library/b.stn\"; param r = c;") == 7);
  assert_int_equal(front->files.count, 3);
  assert_string_equal(front->files.items[0], front->options.path);
  assert_string_equal(front->files.items[2], path_in(front, "library/b.stn"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(fields_get_their_final_types_and_names),
      FRONT_TEST(axes_bring_parameters),
      FRONT_TEST(levels_follow_uses_and_requests),
      FRONT_TEST(materials_take_only_a_periodic_default),
      FRONT_TEST(names_keep_the_meaning_that_they_had),
      FRONT_TEST(indices_split_into_cells_and_a_half),
      FRONT_TEST(fields_without_a_mean_decide_the_home),
      FRONT_TEST(derivatives_and_periodic_operands_are_recognised),
      FRONT_TEST(tensors_multiply_row_by_column),
      FRONT_TEST(stores_know_what_they_run_over),
      FRONT_TEST(definitions_replace_constants),
      FRONT_TEST(files_are_included_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
