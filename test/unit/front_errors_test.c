// What the checker refuses, and how it says so.
#include "front_fixture.h"

#define PRELUDE                                                                                              \
  "space x, y: size 9; time t: steps 8; axis k: range -1..1; points p = [(1, 2)]; field a(x, y), b(x, y), "  \
  "e; field line(x); vector v(x, y); history h(t, p); history rare(t, p): every 2;"

static void likely_slips_are_errors(void **state) {
  static const Refusal CASES[] = {
      {"field u(t); kernel f { for t { u[t+1] = 1; u = 2; } }",
       ":2:44: error: this loop advances 'u', so a target must name its level; 'u[t+1]' was probably meant"},
      {"field u(t, x);", ":2:7: error: 'u' has the time axis, but no loop advances it"},
      {"kernel f { e = sum(a * t); }", "this 'sum' would also run over 't'"},
      {"kernel f { for t { a += inject(rare); } }", ":2:32: error: cannot inject the history 'rare'"},
      {"field c(x, y): on [x = 0..1]; kernel f { a, c = 1, 2; }", "'a' and 'c' differ in region"},
      {"kernel f { h, rare = 1, 2; }", "'h' and 'rare' differ in 'every'"},
      {"kernel f { a, a[x+0] = 1, 2; }", "'a' is assigned twice"},
      {"kernel f { a[x = nx-1, y = 2], a[y = 1+1, x = nx-1] = 1, 2; }", "'a' is assigned twice"},
      {"kernel f { a = line[y+1]; }",
       ":2:22: error: 'line' has no axis 'y'; one of its own (x) was probably meant"},
      {"kernel f { a = v.x[k+1]; }", "'v.x' has no axis 'k'"},
      {"boundary line: odd at y;", "applies to no axis of 'line'; 'at' one of its own (x)"},
      {"boundary e: edge;", "another field was probably meant"},
      {"space z: size 4, extent 1; field c(z); boundary: periodic;", "'period' was probably meant"},
  };
  all_refused(*state, PRELUDE, CASES, COUNT_OF(CASES));
}

static void their_neighbours_are_accepted(void **state) {
  static const char *const CASES[] = {
      "field u(t); kernel f { for t { u[t+1] = 1; u[t] = 2; } e = sum(u); }",
      "vector u(t, x, y); kernel f { for t { u.x[t+1] = 1; } }",
      "kernel f { e = sum(sin(t), t) + sum(h * t); }",
      "history g(t, p): every 1; kernel f { h, g = 1, 2; a[x = 0], a[x = 1] = 1, 2; }",
      "field c(x): on [x=0] || [x=2]; field d(x): on [x=2..2] || [x=0]; kernel f { c, d = 1, 2; }",
      "let l = line; kernel f { a = (line)[y+1] + l[y+1]; }",
      "boundary line: odd at x, y;",
  };
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++)
    assert_non_null(accepted(front, format(&front->ctx, PRELUDE "%s", CASES[i])));
}

static void misspellings_get_the_nearest_word(void **state) {
  static const Refusal CASES[] = {
      {"kernel f { a = lnie; }", ":2:16: error: 'lnie' is not declared; did you mean 'line'?"},
      {"let g(speed) = sped;", "did you mean 'speed'?"},
      {"kernel f { a = laplce(b); }", "did you mean 'laplace'?"},
      {"space z: spaceing 1;", "did you mean 'spacing'?"},
      {"kernel f { a = diff(b, x, ordre=2); }", "no option 'ordre'; did you mean 'order'?"},
      {"kernel f { a = diff(b, x, side=centre); }", "did you mean 'center'?"},
      {"boundary a: perodic;", "did you mean 'periodic'?"},
      {"boundary a: odd at x.hihg;", "did you mean 'high'?"},
      {"field c(x): mean harmonc;", "did you mean 'harmonic'?"},
      {"kernel f { a = grad(v).xz; }", "no component 'xz'; did you mean 'xx'?"},
      {"kernel f { a = v.z; }", "no component 'z'; it has x, y"},
  };
  all_refused(*state, PRELUDE, CASES, COUNT_OF(CASES));
}

static void declarations_are_checked(void **state) {
  static const Refusal CASES[] = {
      {"param a = 1;", ":2:7: error: 'a' is already declared"},
      {"param dz = 1; space z;", "the axis 'z' brings a parameter of that name"},
      {"kernel f {} kernel f {}", "the kernel 'f' is already declared"},
      {"let g = later; param later = 1;", "'later' is not declared"},
      {"proc q() { q(); }", "recursion is not allowed"},
      {"order 3;", "must be even and positive, not 3"},
      {"order 2.5;", "must be an integer, not 2.5"},
      {"order 2; order 4;", "already declared with another value"},
      {"precision f16;", "must be f32 or f64"},
      {"const c = nx;", "must be a compile-time constant"},
      {"const w(k) = [1, 2];", "needs a list of 3 compile-time constants"},
      {"const w(x) = [1];", "a table is over one range axis"},
      {"param c = e;", "can use only parameters and constants"},
      {"param c: int = 1;", "unknown type 'int'"},
      {"space z: spacing 1, period 2;", "'period' conflicts with the earlier 'spacing'"},
      {"axis j: range 3;", "'range' takes FIRST..LAST"},
      {"axis j: range 3..2;", "is empty"},
      {"time s;", "only one time axis"},
      {"points q: sinc 11;", "must be 2 to 10, not 11"},
      {"points q = [1];", "one coordinate per space axis declared before it: 2"},
      {"field c(x, t);", "must come first"},
      {"field c(x, x);", "listed twice"},
      {"field c(k+1/2);", "cannot be staggered"},
      {"field c(x): i8, mean harmonic;", "only a real one can have a mean"},
      {"field c(x): on [y = 0];", "not stored along 'y'"},
      {"field c(x) = y;", "it is not an axis of 'c'"},
      {"field c(x, y) = [1];", "a list can only give scalars to a field with one axis"},
      {"history c(x);", "needs the time axis first"},
      {"vector c(k);", "needs a space axis"},
      {"boundary a: value;", "bad boundary rule 'value'"},
      {"boundary a: periodic at x.low;", "applies to both sides"},
      {"boundary h: edge at t;", "the time axis has no boundary"},
      {"field c(x+1/2); boundary c: odd_face;", "which is staggered along 'x'"},
      {"include \"absent.stn\";", ":2:9: error: cannot find \"absent.stn\""},
  };
  all_refused(*state, PRELUDE, CASES, COUNT_OF(CASES));
}

static void statements_are_checked(void **state) {
  static const Refusal CASES[] = {
      {"line = 2 * a;",
       ":2:23: error: axis 'y' is free here, but it is neither an axis of the target 'line'"},
      {"if (a > 0) {}", "use 'where' for masks"},
      {"a = b[x = nx/2];", ":2:24: error: the index for 'x' must be an integer"},
      {"a = b[x = 4/2];", "must be an integer ('/' gives a real"},
      {"a = b[x+1/3];", "or half a cell along a space axis"},
      {"a = b[1+x];", "an index must start with its axis"},
      {"a = b[x+1, x = 0];", "indexed twice"},
      {"a = b[x = 0..1];", "a range is allowed only in a target or a box"},
      {"a[x+1/2] = 1;", "a target takes one integer index"},
      {"a[x = index(t)] = 1;", "this is outside a time loop"},
      {"nx = 1;", "cannot assign to the parameter 'nx'"},
      {"a, b = 1;", "2 target(s) but 1 value(s)"},
      {"v = 1;", "expected a vector, found a scalar"},
      {"v = v * v;", "cannot apply '*' to a vector and a vector"},
      {"v = curl(v);", "needs three space axes"},
      {"a = div(b);", "cannot apply 'div' to a scalar"},
      {"v = (1, 2, 3);", "no grid has 3"},
      {"a = sin;", "'sin' is a function"},
      {"a = b(1);", "'b' is not a function"},
      {"a = min(1);", "takes at least 2 argument(s), not 1"},
      {"a = diff(b, k);", "not a space or time axis"},
      {"a = diff(b, x, order=3);", "needs an even order"},
      {"h = diff(h, t, 3);", "a time derivative is"},
      {"e = sum(a, x, x);", "reduced twice"},
      {"a = inject(h);", "must be the whole right side"},
      {"a += inject(1);", "must have one points axis; it has 0"},
      {"e = sample(a);", "'sample' needs a target with one points axis"},
      {"break;", "outside any loop"},
      {"for t { for t {} }", "cannot be nested"},
      {"for x = 0..1 {}", "only a time loop takes a range"},
      {"for t = 0..nt/2 {}", "steps must be integers"},
      {"on a {}", "expected a region"},
      {"a(1);", "'a' is not a proc"},
      {"field c(t);", "cannot have the time axis"},
  };
  Front *front = *state;
  for (int i = 0; i < COUNT_OF(CASES); i++)
    refused(front, format(&front->ctx, PRELUDE "\nkernel f { %s }", CASES[i].text), CASES[i].message);
}

static void time_levels_are_checked(void **state) {
  static const Refusal CASES[] = {
      {"kernel g { for t { u[t+1] = u[t+2]; } }", "'u[t+2]' is further ahead"},
      {"kernel g { for t reverse { u[t-1] = u; } }", "advances both forward and in reverse"},
      {"kernel g { e = u[t+1]; }", "only in a forward time loop that assigns it"},
      {"kernel g { for t { e = u[t = 0]; } }", "a time level must be t plus a constant"},
      {"kernel g { for t { u[t+k] = 0; } }", "the time level of a target must be t plus a constant"},
      {"kernel g { for t { if (sum(rare) > 0) { u[t+1] = 0; } } }", "it mentions the history 'rare'"},
  };
  all_refused(*state, PRELUDE "field u(t); kernel f { for t { u[t+1] = u; } }", CASES, COUNT_OF(CASES));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FRONT_TEST(likely_slips_are_errors),
      FRONT_TEST(their_neighbours_are_accepted),
      FRONT_TEST(misspellings_get_the_nearest_word),
      FRONT_TEST(declarations_are_checked),
      FRONT_TEST(statements_are_checked),
      FRONT_TEST(time_levels_are_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
