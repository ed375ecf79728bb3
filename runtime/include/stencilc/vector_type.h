// The vector functions for one real type. vector.h includes this once for each, with these macros set:
// STN_REAL, STN_INTEGER (of the same size), STN_TYPED, STN_FOLD_X, STN_FOLD_Y, STN_PACKED, STN_MATH and
// perhaps STN_VECTOR_ABI.
#ifdef STN_REAL

#define STN_LANES (STN_FOLD_X * STN_FOLD_Y)
#define STN_VECTOR STN_TYPED(vector)
#define STN_MASK STN_TYPED(mask)
#define STN_EACH_LANE(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < STN_LANES; lane++)

typedef STN_REAL STN_VECTOR __attribute__((vector_size(sizeof(STN_REAL[STN_LANES]))));
typedef STN_INTEGER STN_MASK __attribute__((vector_size(sizeof(STN_VECTOR))));

STN_INLINE STN_VECTOR STN_TYPED(splat)(STN_REAL value) { return value - (STN_VECTOR){0}; }
STN_INLINE STN_VECTOR STN_TYPED(load)(const STN_REAL *brick) { return *(const STN_VECTOR *)brick; }

STN_INLINE STN_VECTOR STN_TYPED(unaligned)(const STN_REAL *entries) {
  typedef STN_VECTOR loose __attribute__((aligned(sizeof(STN_REAL))));
  return *(const loose *)entries;
}

// One load of lanes that were stored one by one would wait until they had all reached the cache.
STN_INLINE STN_VECTOR STN_TYPED(from_lanes)(const STN_REAL *lanes) {
  STN_VECTOR result = {0};
  STN_EACH_LANE(lane) result[lane] = lanes[lane];
  return result;
}

STN_INLINE STN_VECTOR STN_TYPED(select)(STN_MASK mask, STN_VECTOR a, STN_VECTOR b) {
  return (STN_VECTOR)((mask & (STN_MASK)a) | (~mask & (STN_MASK)b));
}

STN_INLINE STN_VECTOR STN_TYPED(vabs)(STN_VECTOR a) {
  return (STN_VECTOR)((STN_MASK)a & ~(STN_MASK)STN_TYPED(splat)((STN_REAL)-0.0));
}

STN_INLINE STN_VECTOR STN_TYPED(vmin)(STN_VECTOR a, STN_VECTOR b) {
  return STN_TYPED(select)((STN_MASK)((a < b) | (a != a)), a, b);
}

STN_INLINE STN_VECTOR STN_TYPED(vmax)(STN_VECTOR a, STN_VECTOR b) {
  return STN_TYPED(select)((STN_MASK)((a > b) | (a != a)), a, b);
}

// The instruction is named because the C function must set errno, which keeps it scalar.
STN_INLINE STN_VECTOR STN_TYPED(vsqrt)(STN_VECTOR a) {
#if defined(STN_IN_X86_REGISTER) && defined(__AVX__)
  __asm__("vsqrt" STN_PACKED " %0, %0" : "+v"(a));
#elif defined(STN_IN_X86_REGISTER)
  __asm__("sqrt" STN_PACKED " %0, %0" : "+x"(a));
#else
  STN_EACH_LANE(lane) a[lane] = (STN_REAL)sqrt(a[lane]);
#endif
  return a;
}

#define STN_BY_LANE_1(name, scalar)                                                                          \
  STN_INLINE STN_VECTOR STN_TYPED(v##name)(STN_VECTOR a) {                                                   \
    STN_EACH_LANE(lane) a[lane] = scalar(a[lane]);                                                           \
    return a;                                                                                                \
  }
#define STN_BY_LANE_2(name, scalar)                                                                          \
  STN_INLINE STN_VECTOR STN_TYPED(v##name)(STN_VECTOR a, STN_VECTOR b) {                                     \
    STN_EACH_LANE(lane) a[lane] = scalar(a[lane], b[lane]);                                                  \
    return a;                                                                                                \
  }

STN_BY_LANE_1(sign, STN_TYPED(sign))
STN_BY_LANE_1(floor, STN_MATH(floor))
STN_BY_LANE_1(ceil, STN_MATH(ceil))
STN_BY_LANE_1(round, STN_MATH(round))
STN_BY_LANE_2(mod, STN_TYPED(mod))
STN_BY_LANE_2(idiv, STN_TYPED(idiv))

// glibc has these functions for whole vectors, under the names of the x86-64 vector ABI. -lm links them.
#ifdef STN_VECTOR_ABI
#define STN_FUNCTION_1(name)                                                                                 \
  STN_VECTOR STN_TYPED(v##name)(STN_VECTOR) __asm__(STN_VECTOR_ABI "v_" STN_TEXT(STN_MATH(name)))            \
      __attribute__((const, nothrow));
#define STN_FUNCTION_2(name)                                                                                 \
  STN_VECTOR STN_TYPED(v##name)(STN_VECTOR, STN_VECTOR) __asm__(                                             \
      STN_VECTOR_ABI "vv_" STN_TEXT(STN_MATH(name))) __attribute__((const, nothrow));
#else
#define STN_FUNCTION_1(name) STN_BY_LANE_1(name, STN_MATH(name))
#define STN_FUNCTION_2(name) STN_BY_LANE_2(name, STN_MATH(name))
#endif

STN_TRANSCENDENTALS(STN_FUNCTION_1, STN_FUNCTION_2)

// Each lane's place along an axis that has `fold` entries in a brick, `step` lanes apart.
STN_INLINE STN_MASK STN_TYPED(places)(int fold, int step) {
  STN_MASK places = {0};
  STN_EACH_LANE(lane) places[lane] = lane / step % fold;
  return places;
}

STN_INLINE STN_MASK STN_TYPED(between)(STN_MASK places, stn_index first, stn_index last) {
  return (STN_MASK)((places >= (STN_INTEGER)stn_near_lanes(first)) &
                    (places <= (STN_INTEGER)stn_near_lanes(last)));
}

// The lanes inside a box whose bounds are counted from the brick.
STN_INLINE STN_MASK STN_TYPED(row_mask)(stn_index first, stn_index last) {
  return STN_TYPED(between)(STN_TYPED(places)(STN_LANES, 1), first, last);
}

STN_INLINE STN_MASK STN_TYPED(brick_mask)(stn_index x_first, stn_index x_last, stn_index y_first,
                                          stn_index y_last) {
  return STN_TYPED(between)(STN_TYPED(places)(STN_FOLD_X, STN_FOLD_Y), x_first, x_last) &
         STN_TYPED(between)(STN_TYPED(places)(STN_FOLD_Y, 1), y_first, y_last);
}

// If `cut`, lanes outside the mask are written back as they were.
STN_INLINE void STN_TYPED(store)(STN_REAL *brick, STN_VECTOR value, int cut, STN_MASK inside) {
  *(STN_VECTOR *)brick = cut ? STN_TYPED(select)(inside, value, STN_TYPED(load)(brick)) : value;
}

// If `cut`, lanes outside the mask are not touched.
STN_INLINE void STN_TYPED(store_alone)(STN_REAL *brick, STN_VECTOR value, int cut, STN_MASK inside) {
  if (!cut) *(STN_VECTOR *)brick = value;
  for (int lane = 0; cut && lane < STN_LANES; lane++)
    if (inside[lane]) brick[lane] = value[lane];
}

// The brick that starts `by` entries into `a` and runs on into `b`. Everything but the data is constant
// once this is inlined, so it becomes one shuffle.
STN_INLINE STN_VECTOR STN_TYPED(slide)(STN_VECTOR a, STN_VECTOR b, int by, int fold, int step) {
  const STN_MASK in_b = (STN_MASK)(STN_TYPED(places)(fold, step) + by >= fold);
  const STN_MASK from = STN_TYPED(places)(STN_LANES, 1) + by * step + (in_b & (STN_LANES - fold * step));
#ifdef __clang__
  STN_VECTOR result = a;
  STN_EACH_LANE(lane) result[lane] = in_b[lane] ? b[from[lane] % STN_LANES] : a[from[lane] % STN_LANES];
  return result;
#else
  return __builtin_shuffle(a, b, from);
#endif
}

// `paged` is a constant, so a field that is stored everywhere pays nothing for pages.
STN_INLINE STN_VECTOR STN_TYPED(fetch)(const STN_REAL *start, int paged, const int32_t *pages, stn_index at) {
  return STN_TYPED(load)(start + (paged ? stn_paged(pages, at) : at));
}

// A brick that several shuffles use is loaded once. Left alone, gcc loads it again for each.
STN_INLINE STN_VECTOR STN_TYPED(held)(STN_VECTOR brick) {
#if defined(STN_IN_X86_REGISTER) && !defined(__clang__)
  __asm__("" : "+v"(brick));
#endif
  return brick;
}

// The brick `shift` entries from the one at `at`, along an axis on which bricks are `stride` apart.
STN_INLINE STN_VECTOR STN_TYPED(along)(const STN_REAL *start, int paged, const int32_t *pages, stn_index at,
                                       stn_index stride, int shift, int fold) {
  at += stn_brick_of(shift, fold) * stride;
  const STN_VECTOR near = STN_TYPED(held)(STN_TYPED(fetch)(start, paged, pages, at));
  if (shift % fold == 0) return near;
  const STN_VECTOR far = STN_TYPED(held)(STN_TYPED(fetch)(start, paged, pages, at + stride));
  return STN_TYPED(slide)(near, far, shift & (fold - 1), fold, 1);
}

STN_INLINE STN_VECTOR STN_TYPED(across)(const STN_REAL *start, int paged, const int32_t *pages, stn_index at,
                                        stn_index x_stride, stn_index y_stride, int dx, int dy) {
  at += stn_brick_of(dx, STN_FOLD_X) * x_stride;
  const STN_VECTOR near = STN_TYPED(along)(start, paged, pages, at, y_stride, dy, STN_FOLD_Y);
  if (dx % STN_FOLD_X == 0) return near;
  const STN_VECTOR far = STN_TYPED(along)(start, paged, pages, at + x_stride, y_stride, dy, STN_FOLD_Y);
  return STN_TYPED(slide)(near, far, dx & (STN_FOLD_X - 1), STN_FOLD_X, STN_FOLD_Y);
}

// Shifted reads. A vector as long as a cache line always straddles two when it is not aligned.
STN_INLINE STN_VECTOR STN_TYPED(row)(const STN_REAL *brick, int shift) {
  if (sizeof(STN_VECTOR) < 64) return STN_TYPED(unaligned)(brick + shift);
  return STN_TYPED(along)(brick, 0, NULL, 0, STN_LANES, shift, STN_LANES);
}

STN_INLINE STN_VECTOR STN_TYPED(paged_row)(const STN_REAL *start, const int32_t *pages, stn_index at,
                                           int shift) {
  return STN_TYPED(along)(start, 1, pages, at, STN_LANES, shift, STN_LANES);
}

STN_INLINE STN_VECTOR STN_TYPED(brick)(const STN_REAL *brick, stn_index x_stride, stn_index y_stride, int dx,
                                       int dy) {
  return STN_TYPED(across)(brick, 0, NULL, 0, x_stride, y_stride, dx, dy);
}

STN_INLINE STN_VECTOR STN_TYPED(paged_brick)(const STN_REAL *start, const int32_t *pages, stn_index at,
                                             stn_index x_stride, stn_index y_stride, int dx, int dy) {
  return STN_TYPED(across)(start, 1, pages, at, x_stride, y_stride, dx, dy);
}

// The offset of an entry along the two folded axes.
STN_INLINE stn_index STN_TYPED(folded)(stn_index x, stn_index y, stn_index x_stride, stn_index y_stride) {
  return stn_brick_of(x, STN_FOLD_X) * x_stride + stn_brick_of(y, STN_FOLD_Y) * y_stride +
         (x & (STN_FOLD_X - 1)) * STN_FOLD_Y + (y & (STN_FOLD_Y - 1));
}

#undef STN_FUNCTION_2
#undef STN_FUNCTION_1
#undef STN_BY_LANE_2
#undef STN_BY_LANE_1
#undef STN_VECTOR_ABI
#undef STN_MATH
#undef STN_EACH_LANE
#undef STN_MASK
#undef STN_VECTOR
#undef STN_LANES
#undef STN_PACKED
#undef STN_FOLD_Y
#undef STN_FOLD_X
#undef STN_TYPED
#undef STN_INTEGER
#undef STN_REAL
#endif
