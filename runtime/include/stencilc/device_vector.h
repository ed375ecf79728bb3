// Vectors on a device, with the names of vector.h: rows only, sixteen bytes to a work-item. It follows
// device.h, bricks.h and device_lanes.h in every program.
#ifndef STENCILC_DEVICE_VECTOR_H
#define STENCILC_DEVICE_VECTOR_H

// clang-format off
#define STN_DEFINE_VECTORS(real, integer, n, T, places)                                                      \
  typedef real##n stn_vector_##T;                                                                            \
  typedef integer##n stn_mask_##T;                                                                           \
  STN_INLINE real##n stn_splat_##T(real value) { return (real##n)(value); }                                  \
  STN_INLINE real##n stn_load_##T(global const real *brick) { return *(global const real##n *)brick; }       \
  STN_INLINE real##n stn_unaligned_##T(global const real *entries) { return vload##n(0, entries); }          \
  STN_INLINE real##n stn_from_lanes_##T(const real *lanes) { return vload##n(0, lanes); }                    \
  STN_INLINE real##n stn_select_##T(integer##n mask, real##n a, real##n b) { return mask ? a : b; }          \
  STN_INLINE real##n stn_vabs_##T(real##n a) { return fabs(a); }                                             \
  STN_INLINE real##n stn_vsqrt_##T(real##n a) { return sqrt(a); }                                            \
  STN_INLINE real##n stn_vmin_##T(real##n a, real##n b) { return ((a < b) | (a != a)) ? a : b; }             \
  STN_INLINE real##n stn_vmax_##T(real##n a, real##n b) { return ((a > b) | (a != a)) ? a : b; }             \
  STN_INLINE integer##n stn_row_mask_##T(stn_index first, stn_index last) {                                  \
    return ((integer##n)places >= (integer)stn_near_lanes(first)) &                                          \
           ((integer##n)places <= (integer)stn_near_lanes(last));                                            \
  }                                                                                                          \
  STN_INLINE void stn_store_##T(global real *brick, real##n value, int cut, integer##n inside) {             \
    if (!cut) *(global real##n *)brick = value;                                                              \
    else stn_store_lanes_##T(brick, value, inside);                                                          \
  }                                                                                                          \
  STN_INLINE void stn_store_alone_##T(global real *brick, real##n value, int cut, integer##n inside) {       \
    stn_store_##T(brick, value, cut, inside);                                                                \
  }                                                                                                          \
  STN_INLINE real##n stn_row_##T(global const real *brick, int shift) {                                      \
    brick += stn_brick_start(shift, n);                                                                      \
    if (shift % n == 0) return stn_load_##T(brick);                                                          \
    return stn_slide_##T(stn_load_##T(brick), stn_load_##T(brick + n), shift & (n - 1));                     \
  }                                                                                                          \
  STN_INLINE real##n stn_paged_row_##T(global const real *start, global const int *pages, stn_index at,      \
                                       int shift) {                                                          \
    at += stn_brick_start(shift, n);                                                                         \
    const real##n near = stn_load_##T(start + stn_paged(pages, at));                                         \
    if (shift % n == 0) return near;                                                                         \
    return stn_slide_##T(near, stn_load_##T(start + stn_paged(pages, at + n)), shift & (n - 1));             \
  }
// clang-format on

// The vector that starts `by` lanes into `a` and runs on into `b`.
STN_INLINE float4 stn_slide_f32(float4 a, float4 b, int by) {
  return by == 1 ? (float4)(a.yzw, b.x) : by == 2 ? (float4)(a.zw, b.xy) : (float4)(a.w, b.xyz);
}

STN_INLINE void stn_store_lanes_f32(global float *brick, float4 value, int4 inside) {
  if (inside.x) brick[0] = value.x;
  if (inside.y) brick[1] = value.y;
  if (inside.z) brick[2] = value.z;
  if (inside.w) brick[3] = value.w;
}

// clang-format off
#define STN_DEFINE_FUNCTIONS(vector, T, ONE, TWO)                                                            \
  STN_TRANSCENDENTALS(ONE, TWO) ONE(floor) ONE(ceil) ONE(round)                                              \
  STN_INLINE vector stn_vsign_##T(vector a) { return a != a ? a : sign(a); }                                 \
  STN_INLINE vector stn_vidiv_##T(vector a, vector b) { return floor(a / b); }                               \
  STN_INLINE vector stn_vmod_##T(vector a, vector b) {                                                       \
    const vector rest = fmod(a, b), zero = 0;                                                                \
    return ((rest != zero) & ((rest < zero) != (b < zero))) ? rest + b : rest;                               \
  }
// clang-format on

#define STN_F32_1(name)                                                                                      \
  STN_INLINE float4 stn_v##name##_f32(float4 a) { return name(a); }
#define STN_F32_2(name)                                                                                      \
  STN_INLINE float4 stn_v##name##_f32(float4 a, float4 b) { return name(a, b); }
STN_DEFINE_VECTORS(float, int, 4, f32, (0, 1, 2, 3))
STN_DEFINE_FUNCTIONS(float4, f32, STN_F32_1, STN_F32_2)

#ifdef cl_khr_fp64
STN_INLINE double2 stn_slide_f64(double2 a, double2 b, int by) { return (double2)(a.y, b.x); }

STN_INLINE void stn_store_lanes_f64(global double *brick, double2 value, long2 inside) {
  if (inside.x) brick[0] = value.x;
  if (inside.y) brick[1] = value.y;
}

#define STN_F64_1(name)                                                                                      \
  STN_INLINE double2 stn_v##name##_f64(double2 a) { return name(a); }
#define STN_F64_2(name)                                                                                      \
  STN_INLINE double2 stn_v##name##_f64(double2 a, double2 b) { return name(a, b); }
STN_DEFINE_VECTORS(double, long, 2, f64, (0, 1))
STN_DEFINE_FUNCTIONS(double2, f64, STN_F64_1, STN_F64_2)
#endif

#endif
