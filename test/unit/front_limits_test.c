// Large models stay small in memory, and those past a limit are refused before they exhaust anything.
#include "front_fixture.h"

#define PRELUDE "space x; time t; field a(x), b(x); field n: i32;"

// `count` copies of a pattern, in which `@` is the copy's number, from 1, and `#` is one less.
static const char *copies(Front *front, int count, const char *pattern) {
  Text text = {.ctx = &front->ctx};
  for (int i = 1; i <= count; i++)
    for (const char *at = pattern; *at; at++) {
      if (*at == '@' || *at == '#')
        text_add(&text, "%d", i - (*at == '#'));
      else
        text_add(&text, "%c", *at);
    }
  return text_string(&text);
}

static const char *nested(Front *front, int depth, const char *open, const char *close) {
  return format(&front->ctx, PRELUDE "kernel f { a = %sb%s; }", copies(front, depth, open),
                copies(front, depth, close));
}

static size_t bytes_to_check(Front *front, const char *text) {
  const size_t before = front->ctx.allocated;
  accepted(front, text);
  return front->ctx.allocated - before;
}

static void shared_lets_are_expanded_once(void **state) {
  static const char *const CASES[][3] = {
      {"field u(t, x); history h(t, x); let l0 = u + h;", "let l@ = l# * l#[x+1];",
       "for t { u[t+1] = l40; }"},
      {"let l0(v, i) = v[i+1];", "let l@(v, i) = l#(v, i) + l#(v, i);", "a = l40(b, x);"},
      {"let l0(v, i, c) = c * v[i+1];", "let l@(v, i, c) = l#(v, x, 2) + l#(b, i, c);", "a = l40(b, x, 1);"},
      {"let l0 = a + b;", "let l@ = l# + l#;", "solve a: l40 == 1;"},
      {"let l0 = n + index(x);", "let l@ = l# + l#;", "a[x = l40], a[x = l39] = b[x = l40], 1;"},
      {"points p; field e; let l0 = sample(a) * index(p);", "let l@ = l# * l#;", "e = sum(l40);"},
  };
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++) {
    const char *model = format(&front->ctx, PRELUDE "%s%skernel f { %s }", CASES[i][0],
                               copies(front, 40, CASES[i][1]), CASES[i][2]);
    assert_in_range(bytes_to_check(front, model), 0, 64 << 20);
  }
}

static size_t bytes_for_lines(Front *front, int count) {
  return bytes_to_check(front, format(&front->ctx, PRELUDE "%s kernel f { %s }",
                                      copies(front, count, "field f@(x); let l@ = f@;"),
                                      copies(front, count, "let m@ = l@; a += m@;")));
}

static void memory_grows_linearly(void **state) {
  const size_t small = bytes_for_lines(*state, 2500);
  assert_in_range(bytes_for_lines(*state, 10000), small, 5 * small);
}

static void deep_expressions_work_up_to_the_limit(void **state) {
  static const char *const CASES[][2] = {{"", " + b"},          {"-", ""}, {"sin(", ")"}, {"diff(", ", x)"},
                                         {"where(1, 0, ", ")"}, {"b^", ""}};
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++) {
    assert_non_null(accepted(front, nested(front, MOST_DEPTH - 10, CASES[i][0], CASES[i][1])));
    refused(front, nested(front, 10 * MOST_DEPTH, CASES[i][0], CASES[i][1]), "nested too deeply");
  }
  refused(front, nested(front, 10 * MOST_DEPTH, "(", ")"), "nested too deeply");
  assert_non_null(accepted(
      front, format(&front->ctx, PRELUDE "kernel f { solve a: a%s == 0; }", copies(front, 2000, " + b"))));
}

static void deep_lets_are_refused(void **state) {
  static const char *const CASES[] = {"let l@ = l# + 1;",
                                      "let l@ = b[x = l#];",
                                      "let l@ = diff(b, x, weights=[l#]);",
                                      "let l@ = diff(b, x, order=l#);",
                                      "let l@ = (l#, 1).x;",
                                      "let l@ = cumsum(b, x, exclusive=l#);"};
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++)
    refused(front,
            format(&front->ctx, PRELUDE "let l0 = n; %s kernel f { a = l%d; }",
                   copies(front, MOST_DEPTH, CASES[i]), MOST_DEPTH),
            "nested too deeply");
}

static void runaway_expansion_is_refused(void **state) {
  Front *front = *state;
  Context *ctx = &front->ctx;
  refused(front,
          format(ctx, "proc p0() {} %s kernel f { p40(); }", copies(front, 40, "proc p@() { p#(); p#(); }")),
          "the model is too large");
  refused(front, format(ctx, PRELUDE "region r0 = [x = 0]; %s", copies(front, 40, "region r@ = r# || r#;")),
          "at most 1024 boxes");
  refused(front,
          format(ctx, "kernel f { %s%s }", copies(front, MOST_BLOCK_DEPTH, "if (1) {"),
                 copies(front, MOST_BLOCK_DEPTH, "}")),
          "blocks are nested too deeply");
}

static void sizes_are_limited(void **state) {
  static const Refusal CASES[] = {
      {"order 130;", "at most 128"},
      {"kernel f { a = diff(b, x, order=1e30); }", "at most 128"},
      {"kernel f { a = diff(b, x, 17); }", "at most 16"},
      {"axis k: range 0..65536;", "at most 65536 entries"},
      {"axis k: range -1e18..1e18;", "must be at least -1000000000"},
      {"axis c, d, e, f, g, h, i, j; field u(x, c, d, e, f, g, h, i, j);", "a field can have at most 8 axes"},
      {"field u(t); kernel f { for t { u[t+1] = u[t-4294967296]; } }", "at most 1024 steps"},
      {"field u(t); kernel f { for t { u[t+1] = u[t-1000][t-1000]; } }", "at most 1024 steps"},
  };
  Front *front = *state;
  all_refused(front, PRELUDE, CASES, COUNT_OF(CASES));
  assert_int_equal(accepted(front, copies(front, MOST_AXES, "axis k@;"))->model->axes.count, MOST_AXES);
  refused(front, copies(front, MOST_AXES + 1, "axis k@;"), "at most 64 axes");
}

static void files_are_limited(void **state) {
  Front *front = *state;
  Context *ctx = &front->ctx;
  refused(front, format(ctx, "%*s", MOST_FILE_BYTES + 1, ""), "the limit is 8 MiB");
  for (int i = 0; i < MOST_INCLUDE_DEPTH; i++)
    write_text(front, format(ctx, "%d.stn", i), format(ctx, "include \"%d.stn\";", i + 1));
  refused(front, "include \"0.stn\";", "includes are nested too deeply");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(shared_lets_are_expanded_once),
      FRONT_TEST(memory_grows_linearly),
      FRONT_TEST(deep_expressions_work_up_to_the_limit),
      FRONT_TEST(deep_lets_are_refused),
      FRONT_TEST(runaway_expansion_is_refused),
      FRONT_TEST(sizes_are_limited),
      FRONT_TEST(files_are_limited),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
