// `import`: constants, refusals, and printed functions compared with the header's own.
#include "front_fixture.h"

#define IMPORT "import \"own.h\";"

static const char FUNCTIONS[] =
    "#pragma once\n"
    "#include <float.h>\n#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
    "#define SQUARE(x) ((x) * (x))\n"
    "#define LOOP(i, n) for (int i = 0; i < (n); ++i)\n"
    "#define ROOT (sqrt(2.0) + helper(1))\n"
    "typedef float real;\n"
    "typedef enum { ZERO, NEGATIVE = -3 } kind;\n"
    "static const double G = 9.81, TERMS[] = {1, -2.5, 3e-3};\n"
    "static double helper(double global) { return SQUARE(global + 1) - -G; }\n"
    "static inline real loops(real x, int n, int ignored) {\n"
    "  real s = 0, t; int kernel = 3, dead; unsigned half = 7u;\n"
    "  LOOP(i, 3) { s += TERMS[i] * powf(x, i); if (s > 100) break; else if (!i) continue; else s -= 1; }\n"
    "  for (;;) if (++kernel > 5) break;\n"
    "  for (; kernel < 9 + n;) kernel++;\n"
    "  for (t = 0, dead = 1;; t += 1, kernel--) if (t > 2) break;\n"
    "  do s += half >>= 1; while (half);\n"
    "  while (kernel % 4) kernel /= 2;\n"
    "  return half >= 0 && n < half ? s : s + kernel;\n"
    "}\n"
    "static inline double cases(double x, kind n, bool flip) {\n"
    "  double w[3] = {x, 2};\n"
    "  switch ((int)n) { case ZERO: case 1: x *= 2; case 2: x++; break; case NEGATIVE: ; default: { x = -x; "
    "} }\n"
    "  flip |= n & 2; w[abs(n) % 3] += (uint8_t)(n * 100) + sizeof(int) + 'a' + (INT32_MIN < n);\n"
    "  if (isnan(x) || signbit(x)) return fmin(x, INFINITY) + lround(x) + FLT_EPSILON;\n"
    "  else return flip ? w[0] + w[2] : helper(w[1]) + (1 << abs(n));\n"
    "}\n"
    "static inline int64_t quotient(int a, int b) { return (int64_t)(a / b) + a % b; }\n";

static const char HOST[] =
    "#include \"own.h\"\n"
    "float printed_loops(float, int);\ndouble printed_cases(double, int, int), printed_root(void);\n"
    "int64_t printed_quotient(int, int);\n"
    "int main(void) {\n"
    "  for (int n = -4; n < 5; n++)\n"
    "    for (float x = -2; x < 300; x += 7.25f)\n"
    "      if (printed_loops(x, n) != loops(x, n, 0) || printed_cases(x, n, 256 * (n % 2)) != cases(x, n, n "
    "% 2)) return 1;\n"
    "  return printed_root() != ROOT || printed_quotient(-7, 2) != -4 || printed_quotient(7, 0) != 0 ||\n"
    "         printed_quotient(INT32_MIN, -1) != INT32_MIN;\n"
    "}\n";

static const char CALLERS[] =
    "float printed_loops(float x, int n) { return imported_loops(x, n, 0); }\n"
    "double printed_cases(double x, int n, int flip) { return imported_cases(x, n, flip); }\n"
    "double printed_root(void) { return imported_ROOT(); }\n"
    "int64_t printed_quotient(int a, int b) { return imported_quotient(a, b); }\n";

static void succeeds(const char *command) {
  if (system(command)) fail_msg("failed: %s", command);
}

// Tests run from the top of the project.
static void printed_functions_agree_with_the_header(void **state) {
  static const char *const COMPILERS[] = {"clang -x cl -cl-std=CL1.2 -Xclang -finclude-default-header",
                                          "clang", "gcc"};
  Front *front = *state;
  Context *ctx = &front->ctx;
  write_text(front, "own.h", FUNCTIONS);
  write_text(front, "host.c", HOST);
  const char *code =
      accepted(front, IMPORT "param r = loops(1, 2, 3) + cases(1, 2, 3) + ROOT + quotient(1, 2);")
          ->model->foreign_code;
  assert_null(strstr(code, front->folder));
  write_text(front, "printed.c", format(ctx, "#include \"stencilc/scalar.h\"\n%s%s", code, CALLERS));
  for (int i = 0; i < COUNT_OF(COMPILERS); i++)
    succeeds(format(ctx, "%s -O1 -Wall -Wextra -Werror -Iruntime/include -c %s -o %s", COMPILERS[i],
                    path_in(front, "printed.c"), path_in(front, "printed.o")));
  succeeds(format(ctx, "cd %s && gcc -w -O1 host.c printed.o -lm -o host && ./host", front->folder));
}

static void functions_have_the_types_of_c(void **state) {
  Front *front = *state;
  write_text(front, "own.h",
             "static inline unsigned char f(float a, long b) { return a + b; }\n"
             "static inline int unused(void) { return 1; }");
  const Checked *checked = accepted(front, IMPORT "param r = f(1.5, 2);");
  const Term *call = LAST(checked->defaults);
  assert_true(call->integral);
  assert_int_equal(call->foreign->result, TYPE_U8);
  assert_int_equal(call->foreign->parameters.items[0], TYPE_F32);
  assert_int_equal(call->foreign->parameters.items[1], TYPE_I64);
  assert_null(strstr(checked->model->foreign_code, "unused"));
  refused(front, IMPORT "param r = f(1, 2.5);", "this argument of 'f' must be an integer");
  refused(front, IMPORT "param r = f(1);", "'f' takes 2 argument(s), not 1");
}

static void macros_and_enumerators_are_constants(void **state) {
  Front *front = *state;
  write_text(front, "inner.h", "struct s { enum { INNER = 100 } e; };");
  write_text(front, "own.h",
             "\xef\xbb\xbf#include \"inner.h\"\r\n#include <math.h>\r\n#define OPEN {\r\n#define HALF (SCALE "
             "* 0.5f)\r\n"
             "#ifndef SCALE\r\n#define SCALE 2\r\n#endif\r\nenum { A = 4, B };\r\ndouble n, y1(double);");
  const char *model = IMPORT "const n = 0; order A; param r = HALF + B + INNER + SCALE + n;";
  assert_true(last_default(front, model) == 108);
  assert_int_equal(front->files.count, 3);
  assert_string_equal(front->checked->model->foreign_code, "");
  PUSH(&front->ctx, front->options.definitions, "SCALE=10");
  PUSH(&front->ctx, front->options.definitions, "n=1000");
  assert_true(last_default(front, model) == 1120);
  assert_string_equal(front->checked->model->definitions, "n=1000\nSCALE=10\n");
  refused(front, IMPORT "const n = M_PI;", "'M_PI' is not declared");
}

static void headers_are_part_of_the_digest(void **state) {
  Front *front = *state;
  write_text(front, "own.h", "#define A 1\n");
  const char *digest = accepted(front, IMPORT)->model->digest;
  write_text(front, "own.h", "#define A 2\n");
  assert_string_not_equal(accepted(front, IMPORT)->model->digest, digest);
}

static void faults_point_into_the_header(void **state) {
  Front *front = *state;
  write_text(front, "own.h", "// first\n/* \u00e9 */ int a = b;\n");
  refused(front, IMPORT, "own.h:2:17: error: use of undeclared identifier 'b'\n/* \u00e9 */ int a = b;\n");
  write_text(front, "own.h", "static inline int f(void) {\n  return 1;\n");
  refused(front, IMPORT, "own.h:2:12: error: expected '}'");
}

static void what_cannot_be_used_is_refused_by_name(void **state) {
  static const Refusal CASES[] = {
      {"int total; F { return a + total++; }", "it is not pure: it uses the global variable 'total'"},
      {"F { static int last; return a + last; }", "it is not pure: 'last' keeps its value"},
      {"int rand(void); F { return rand(); }", "it calls 'rand'"},
      {"int n; static int g(void) { return n; } F { return g(); }", "in 'g', which it calls, it is not pure"},
      {"F { return a ? f(a - 1) : 0; }", "its call of 'f' is recursive"},
      {"F { return *&a; }", "it uses the operator '*'"},
      {"F { float w[1] = {1}; return ((int *)w)[0]; }", "it indexes something other than a plain array"},
      {"static const int w[3] = {[2] = 5}; F { return w[a]; }", "it needs a constant here"},
      {"F { return a * 2.0L; }", "it uses the type 'long double'"},
      {"F { goto end; end: return a; }", "it uses 'goto'"},
      {"F { __asm__(\"\"); return a; }", "it uses a part of C"},
      {"static inline int f(int *a) { return *a; }", "its argument 'a' is not a number"},
      {"static inline void f(int a) {}", "it returns 'void'"},
      {"int f(int);", "the header only declares it"},
      {"#define f(a) a", "it is a macro with arguments"},
      {"#define f \"text\"", "this macro is not a number"},
  };
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++) {
    write_text(front, "own.h",
               format(&front->ctx, "#define F static inline int f(int a)\n%s\n", CASES[i].text));
    refused(front, IMPORT "param r = f(1);",
            format(&front->ctx, "model.stn:1:26: error: cannot use 'f': %s", CASES[i].message));
  }
  assert_non_null(accepted(front, IMPORT));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(printed_functions_agree_with_the_header),
      FRONT_TEST(functions_have_the_types_of_c),
      FRONT_TEST(macros_and_enumerators_are_constants),
      FRONT_TEST(headers_are_part_of_the_digest),
      FRONT_TEST(faults_point_into_the_header),
      FRONT_TEST(what_cannot_be_used_is_refused_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
