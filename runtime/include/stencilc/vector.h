// Vectors on the host. Their width is settled here, when generated code is compiled: one brick is one
// native register. device_vector.h gives devices the same names.
#ifndef STENCILC_VECTOR_H
#define STENCILC_VECTOR_H

#include <string.h>

#include "bricks.h"

#if defined(__AVX512F__)
#define STN_FOLD_X_F32 4
#define STN_FOLD_Y_F32 4
#define STN_FOLD_X_F64 2
#define STN_FOLD_Y_F64 4
#elif defined(__AVX2__) // shifts along y then stay within each half of a register
#define STN_FOLD_X_F32 2
#define STN_FOLD_Y_F32 4
#define STN_FOLD_X_F64 2
#define STN_FOLD_Y_F64 2
#else // SSE and NEON; elsewhere the C compiler makes scalar code of these
#define STN_FOLD_X_F32 2
#define STN_FOLD_Y_F32 2
#define STN_FOLD_X_F64 1
#define STN_FOLD_Y_F64 2
#endif

#define STN_LANES_F32 (STN_FOLD_X_F32 * STN_FOLD_Y_F32)
#define STN_LANES_F64 (STN_FOLD_X_F64 * STN_FOLD_Y_F64)

#ifndef STN_PREFETCH_BYTES
#define STN_PREFETCH_BYTES 1024
#endif

STN_INLINE void stn_prefetch(const void *entry) {
  __builtin_prefetch((const char *)entry + STN_PREFETCH_BYTES);
}

#define STN_REAL float
#define STN_INTEGER int32_t
#define STN_TYPED(name) stn_##name##_f32
#define STN_FOLD_X STN_FOLD_X_F32
#define STN_FOLD_Y STN_FOLD_Y_F32
#define STN_PACKED "ps"
#include "vector_type.h"

#define STN_REAL double
#define STN_INTEGER int64_t
#define STN_TYPED(name) stn_##name##_f64
#define STN_FOLD_X STN_FOLD_X_F64
#define STN_FOLD_Y STN_FOLD_Y_F64
#define STN_PACKED "pd"
#include "vector_type.h"

#endif
