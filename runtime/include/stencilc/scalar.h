// The language's scalar arithmetic and boundary look-up, in C that is also OpenCL C. Generated code,
// the runtime and the compiler's constant folding all use these, so they cannot disagree.
#ifndef STENCILC_SCALAR_H
#define STENCILC_SCALAR_H

#ifdef __OPENCL_VERSION__
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define STN_SINGLE(function) function
#else
#include <math.h>
#include <stdint.h>
#define STN_SINGLE(function) function##f
#endif

#define STN_INLINE static inline __attribute__((always_inline, unused))

// Integers wrap, quotients round down, and a zero divisor gives 0.
STN_INLINE int64_t stn_add_i64(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
STN_INLINE int64_t stn_sub_i64(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
STN_INLINE int64_t stn_mul_i64(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
STN_INLINE int64_t stn_neg_i64(int64_t a) { return stn_sub_i64(0, a); }
STN_INLINE int64_t stn_abs_i64(int64_t a) { return a < 0 ? stn_neg_i64(a) : a; }
STN_INLINE int64_t stn_min_i64(int64_t a, int64_t b) { return a < b ? a : b; }
STN_INLINE int64_t stn_max_i64(int64_t a, int64_t b) { return a > b ? a : b; }
STN_INLINE uint64_t stn_min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
STN_INLINE uint64_t stn_max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
STN_INLINE uint64_t stn_mod_u64(uint64_t a, uint64_t b) { return b ? a % b : 0; }
STN_INLINE uint64_t stn_idiv_u64(uint64_t a, uint64_t b) { return b ? a / b : 0; }

STN_INLINE int64_t stn_mod_i64(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return 0;
  const int64_t rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

STN_INLINE int64_t stn_idiv_i64(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return b ? stn_neg_i64(a) : 0;
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

#define STN_DEFINE_REAL(real, suffix, FMOD, FLOOR)                                                           \
  STN_INLINE real stn_min_##suffix(real a, real b) { return a < b || a != a ? a : b; }                       \
  STN_INLINE real stn_max_##suffix(real a, real b) { return a > b || a != a ? a : b; }                       \
  STN_INLINE real stn_sign_##suffix(real a) { return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a; }              \
  STN_INLINE real stn_idiv_##suffix(real a, real b) { return FLOOR(a / b); }                                 \
  STN_INLINE real stn_mod_##suffix(real a, real b) {                                                         \
    const real rest = FMOD(a, b);                                                                            \
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;                                             \
  }

STN_DEFINE_REAL(float, f32, STN_SINGLE(fmod), STN_SINGLE(floor))

#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
STN_DEFINE_REAL(double, f64, fmod, floor)

// A real stored in an integer type whose largest value is `most`: truncated and saturated, NaN as 0.
STN_INLINE int64_t stn_saturate_signed(double a, int64_t most) {
  return a >= (double)most ? most : a <= (double)(-most - 1) ? -most - 1 : a == a ? (int64_t)a : 0;
}

STN_INLINE uint64_t stn_saturate_unsigned(double a, uint64_t most) {
  return a >= (double)most ? most : a > 0 ? (uint64_t)a : 0;
}
#endif

typedef enum {
  STN_ZERO,
  STN_VALUE,
  STN_EDGE,
  STN_PERIODIC,
  STN_EVEN,
  STN_ODD,
  STN_EVEN_FACE,
  STN_ODD_FACE
} stn_rule;

// Where the boundary rules of one axis send an index.
typedef struct {
  int64_t index;  // always a stored entry, so it is safe to read even when `ending` is set
  int sign;       // +1 or -1, until the look-up ends
  int ending;     // -1 or +1 if the low or high side's zero or value ends the look-up; otherwise 0
  int entry_sign; // -1 on passing a last entry that is odd: it negates entries, but not a later axis's value
  int64_t stored; // the same as `index`, but stopping at such a last entry, even or odd
} stn_found;

// Takes whole round trips between two mirrors off a distant index. One stays, because an index that ends
// on a mirror has crossed it once less.
STN_INLINE int64_t stn_without_round_trips(int64_t i, int64_t n, int low, int high) {
  const int64_t period = 2 * (2 * (n - 1) + (low >= STN_EVEN_FACE) + (high >= STN_EVEN_FACE));
  if (low < STN_EVEN || high < STN_EVEN || period <= 0 || i / period == 0) return i;
  return i % period + (i < 0 ? -period : period);
}

// Looks up index `i` of `n` entries. The last entry of a staggered axis counts as outside when it lies
// beyond a mirror.
static inline __attribute__((unused)) stn_found stn_look_outside(int64_t i, int64_t n, int low, int high,
                                                                 int staggered) {
  const int64_t end = n - (staggered && n > 1 && (high == STN_EVEN || high == STN_ODD));
  const int64_t far = (int64_t)1 << 62;
  stn_found found = {0, 1, 0, 1, 0};
  int passed_last = 0;
  i = stn_without_round_trips(i, n, low, high);
  while (n > 0 && (i < 0 || i >= end)) {
    const int rule = i < 0 ? low : high;
    if (rule <= STN_VALUE) {
      found.ending = i < 0 ? -1 : 1;
      return found;
    }
    passed_last |= i == n - 1;
    if (rule == STN_ODD || rule == STN_ODD_FACE) *(i == n - 1 ? &found.entry_sign : &found.sign) *= -1;
    if (rule != STN_PERIODIC) i = stn_max_i64(-far, stn_min_i64(i, far));
    if (rule == STN_PERIODIC)
      i = stn_mod_i64(i, n);
    else if (rule >= STN_EVEN_FACE)
      i = i < 0 ? -1 - i : 2 * n - 1 - i;
    else if (rule >= STN_EVEN && n > 1)
      i = (i < 0 ? 0 : 2 * (n - 1)) - i - staggered;
    else
      i = i < 0 ? 0 : n - 1;
  }
  found.index = n > 0 ? i : 0;
  found.stored = passed_last ? n - 1 : found.index;
  found.ending = n <= 0;
  return found;
}

STN_INLINE stn_found stn_look_up(int64_t i, int64_t n, int low, int high, int staggered) {
  const stn_found inside = {i, 1, 0, 1, i};
  if (low <= STN_VALUE && high <= STN_VALUE) { // rules are constants, so these sides cost no call
    const int stored = (uint64_t)i < (uint64_t)n;
    const stn_found found = {stored ? i : 0, 1, stored ? 0 : i < 0 ? -1 : 1, 1, stored ? i : 0};
    return found;
  }
  if (i >= 0 && i < n - staggered) return inside;
  return stn_look_outside(i, n, low, high, staggered);
}

#endif
