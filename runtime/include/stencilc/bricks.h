// Index arithmetic for generated nests, in C that is also OpenCL C.
#ifndef STENCILC_BRICKS_H
#define STENCILC_BRICKS_H

#ifndef __OPENCL_VERSION__
#include "program.h"

// A model may compare an unsigned value with 0, or a value with itself.
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wbool-compare"
#endif
#endif

// The functions that have a vector form named stn_vNAME_TYPE, by their number of operands.
// clang-format off
#define STN_TRANSCENDENTALS(ONE, TWO)                                                                        \
  ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh)                     \
  ONE(exp) ONE(log) ONE(log10) ONE(erf) TWO(pow) TWO(atan2)
// clang-format on

// Folds are powers of two.
STN_INLINE stn_index stn_brick_start(stn_index index, int fold) { return index & -(stn_index)fold; }
STN_INLINE stn_index stn_brick_of(stn_index index, int fold) { return stn_brick_start(index, fold) / fold; }

// The bricks that some entries reach into.
STN_INLINE stn_index stn_bricks(stn_index entries, int fold) { return (entries + fold - 1) / fold; }

STN_INLINE stn_index stn_lane_index(stn_index index, int cut, stn_index first, stn_index last) {
  return !cut ? index : index < first ? first : index > last ? last : index;
}

// A distance from a brick, cut to what a comparison with its lanes needs.
STN_INLINE int stn_near_lanes(stn_index distance) {
  return distance < -1 ? -1 : distance > 64 ? 64 : (int)distance;
}

#ifdef __OPENCL_VERSION__
#define STN_GLOBAL global
#else
#define STN_GLOBAL
#endif

// Where an offset of a field on a region lies.
STN_INLINE stn_index stn_paged(STN_GLOBAL const int32_t *pages, stn_index at) {
  return (stn_index)pages[stn_brick_of(at, STN_PAGE)] * STN_PAGE + (at & (STN_PAGE - 1));
}

#endif
