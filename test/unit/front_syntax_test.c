// Tokens, the grammar, the tree's printer and verifier, and syntax errors.
#include "front_fixture.h"

#include "front/syntax/ast.h"

typedef struct {
  const FrontOptions *options;
  Text out;
} Printing;

static void print_tree(Context *ctx, void *argument) {
  Printing *printing = argument;
  front_print_ast(ctx, printing->options, &printing->out);
}

static const char *tree_of(Front *front, const char *text) {
  write_text(front, "model.stn", text);
  Printing printing = {&front->options, {.ctx = &front->ctx}};
  if (context_try(&front->ctx, print_tree, &printing)) fail_msg("%s", front->ctx.message);
  return text_string(&printing.out);
}

static void operators_bind_as_documented(void **state) {
  static const char *const CASES[][2] = {
      {"a || b && c < d + e * -f", "(|| a (&& b (< c (+ d (* e (- f))))))"},
      {"a - b - c", "(- (- a b) c)"},
      {"-x^2", "(- (^ x 2))"},
      {"2^-1", "(^ 2 (- 1))"},
      {"a ** b ^ c", "(^ a (^ b c))"},
      {"!v.x[x+1]^2", "(! (^ (index (component v x) [(at _ (+ x 1))]) 2))"},
      {"u[x = 0..7, y = 1. .. .5e-3]", "(index u [(at x 0 7) (at y 1. .5e-3)])"},
      {"diff(u, x, order=2, weights=[1, 2])",
       "(call diff [u x] [(option order 2) (option weights (list [1 2]))])"},
      {"((at), reverse)", "(tuple [at reverse])"},
  };
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++)
    assert_string_equal(tree_of(front, format(&front->ctx, "order %s;", CASES[i][0])),
                        format(&front->ctx, "(order %s)\n", CASES[i][1]));
}

static void declarations_and_statements_print(void **state) {
  assert_string_equal(
      tree_of(*state, "axis k: range -2..2; param n: i32 = 4; boundary: odd at z.low, x;\n"
                      "field a(x+1/2): f64, on top || [x = 0] = 1;\n"
                      "proc p() { for t = 0..n reverse { if (a) { break; } else if (b) { q(a); } } }\n"
                      "kernel k { a, b -= b, a; assert(a, \"text\"); print(\"\"); }"),
      "(axis [k] [(attribute range [(- 2) 2])])\n"
      "(param n i32 4)\n"
      "(boundary [] odd [(side z low) (side x)])\n"
      "(field [(head a [(axis staggered x)])] [(attribute f64) (attribute on [(|| top (box [(at x 0)]))])] "
      "1)\n"
      "(proc p [] {\n"
      "  (for reverse t [0 n] {\n"
      "    (if a {\n"
      "      (break)\n"
      "    } {\n"
      "      (if b {\n"
      "        (call q [a])\n"
      "      })\n"
      "    })\n"
      "  })\n"
      "})\n"
      "(kernel k {\n"
      "  (-= [a b] [b a])\n"
      "  (assert [a] \"text\")\n"
      "  (print \"\")\n"
      "})\n");
}

static void errors_say_what_was_expected(void **state) {
  static const Refusal CASES[] = {
      {"param a = 1 + ;", ":2:15: error: expected an expression, found ';'"},
      {"param a = 1\nparam b = 2;", ":3:1: error: expected ';', found 'param', a reserved word"},
      {"param a = f(1;", "expected ',' or ')', found ';'"},
      {"field time;", "expected a name, found 'time', a reserved word"},
      {"feild u;", "expected a declaration, found 'feild'; did you mean 'field'?"},
      {"kernel k { param a = 1; }", "expected a statement, found 'param'"},
      {"kernel k { u = 1;", "expected '}', found the end of the file"},
      {"kernel k { u; }", "expected '=', '+=', '-=', '*=', '/=' or ',', found ';'"},
      {"kernel k { solve u: a = b; }", "expected '==', found '='"},
      {"include common;", "expected a string, found 'common'"},
      {"param a = 1 < 2 < 3;", ":2:17: error: comparisons do not chain"},
      {"field u(x+1);", "an axis can only be staggered by +1/2"},
      {"param a = f(side=1, side=2);", ":2:21: error: option 'side' is given twice"},
      {"/* open", ":2:1: error: unterminated comment"},
      {"include \"open;", "unterminated string"},
      {"# note", "a comment starts with //"},
      {"/* \u00e9\u00e9 */ param a = \u22121;", ":2:20: error: this is a typographic minus"},
      {"include \u201cx\u201d;", "typographic quote"},
      {"param \u03c1 = 1;", "unexpected character '\u03c1'"},
      {"param a = \x01;", "unexpected byte 0x01"},
  };
  all_refused(*state, "", CASES, COUNT_OF(CASES));
}

static void the_caret_follows_tabs(void **state) {
  refused(*state, "\xef\xbb\xbf// first\r\n\tparam a = b;\r\n",
          ":2:12: error: 'b' is not declared\n\tparam a = b;\n\t          ^\n");
}

static void files_are_read_as_editors_save_them(void **state) {
  static const char *const SAME[] = {"\xef\xbb\xbfparam a = 1;\r\nparam b = 2;\r\n",
                                     "// note\rparam a = 1;\rparam b = 2;",
                                     "param\ta\u00a0=1; /* caf\u00e9 ** \xe9 */ param b = 2; // \u2212"};
  Front *front = *state;
  const char *digest = accepted(front, "param a = 1; param b = 2;")->model->digest;
  for (int i = 0; i < COUNT_OF(SAME); i++)
    assert_string_equal(accepted(front, SAME[i])->model->digest, digest);
  assert_string_not_equal(accepted(front, "param a = 1; param b = 3;")->model->digest, digest);
  assert_int_equal(accepted(front, "")->kernels.count, 0);
}

static void other_files_are_refused(void **state) {
  Front *front = *state;
  refused(front, NULL, "model.stn: No such file");
  write_bytes(front, "model.stn", "\xff\xfe/\0/\0", 6);
  refused(front, NULL, "UTF-16");
  write_bytes(front, "model.stn", "\0/\0/", 4);
  refused(front, NULL, "UTF-16");
  write_bytes(front, "model.stn", "param\0", 6);
  refused(front, NULL, "not a text file");
  front->options.path = front->folder;
  refused(front, NULL, "Is a directory");
}

static void numbers_take_the_narrowest_type(void **state) {
  const TermList values = accepted(*state, "param a = 9223372036854775807; param b = 9223372036854775808;"
                                           "param c = 18446744073709551616; param d = 1e0; param e = 010;")
                              ->defaults;
  static const Type EXPECTED[] = {TYPE_I64, TYPE_U64, TYPE_F64, TYPE_F64, TYPE_I64};
  for (int i = 0; i < COUNT_OF(EXPECTED); i++) assert_int_equal(values.items[i]->number.type, EXPECTED[i]);
  assert_int_equal(LAST(values)->number.integer, 10);
}

static void verify(Context *ctx, void *node) { ast_verify(ctx, node); }

static void the_verifier_finds_wrong_parts(void **state) {
  Context *ctx = &((Front *)*state)->ctx;
  const Source source = {"model.stn", "", 0};
  const Node stop = {.kind = NODE_BREAK, .pos = {&source, 1, 1}};
  Node order = {.kind = NODE_ORDER, .pos = stop.pos};
  assert_int_equal(context_try(ctx, verify, &order), 1);
  assert_non_null(strstr(ctx->message, "lacks a part"));
  order.first = &stop;
  assert_int_equal(context_try(ctx, verify, &order), 1);
  assert_non_null(strstr(ctx->message, "holds a 'break' node"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(operators_bind_as_documented),        FRONT_TEST(declarations_and_statements_print),
      FRONT_TEST(errors_say_what_was_expected),        FRONT_TEST(the_caret_follows_tabs),
      FRONT_TEST(files_are_read_as_editors_save_them), FRONT_TEST(other_files_are_refused),
      FRONT_TEST(numbers_take_the_narrowest_type),     FRONT_TEST(the_verifier_finds_wrong_parts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
