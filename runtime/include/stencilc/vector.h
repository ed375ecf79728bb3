// Vectors on the host. Their width is settled here, when generated code is compiled: one brick is one
// native register. device_vector.h gives devices the same names.
#ifndef STENCILC_VECTOR_H
#define STENCILC_VECTOR_H

#include "bricks.h"

#if defined(__AVX512F__)
#define STN_NATIVE_BYTES 64
#elif defined(__AVX2__)
#define STN_NATIVE_BYTES 32
#else // SSE and NEON; elsewhere the C compiler makes scalar code of these
#define STN_NATIVE_BYTES 16
#endif

// Defining this runs the layouts of another processor, slowly, which is how they are tested.
#ifndef STN_VECTOR_BYTES
#define STN_VECTOR_BYTES STN_NATIVE_BYTES
#endif

#if STN_VECTOR_BYTES == 64
#define STN_FOLD_X_F32 4
#define STN_FOLD_Y_F32 4
#define STN_FOLD_X_F64 2
#define STN_FOLD_Y_F64 4
#elif STN_VECTOR_BYTES == 32 // shifts along y then stay within each half of a register
#define STN_FOLD_X_F32 2
#define STN_FOLD_Y_F32 4
#define STN_FOLD_X_F64 2
#define STN_FOLD_Y_F64 2
#else
#define STN_FOLD_X_F32 2
#define STN_FOLD_Y_F32 2
#define STN_FOLD_X_F64 1
#define STN_FOLD_Y_F64 2
#endif

#if STN_VECTOR_BYTES == STN_NATIVE_BYTES && defined(__SSE2__)
#define STN_IN_X86_REGISTER
#endif

#define STN_LANES_F32 (STN_FOLD_X_F32 * STN_FOLD_Y_F32)
#define STN_LANES_F64 (STN_FOLD_X_F64 * STN_FOLD_Y_F64)

// Measured: further ahead, narrow vectors lose more in the first cache than they gain.
#define STN_PREFETCH_BYTES (STN_VECTOR_BYTES == 64 ? 2048 : 384)

STN_INLINE void stn_prefetch(const void *entry) {
  __builtin_prefetch((const char *)entry + STN_PREFETCH_BYTES);
}

#define STN_QUOTED(name) #name
#define STN_TEXT(name) STN_QUOTED(name)

#if defined(STN_VECTOR_MATH) && defined(STN_IN_X86_REGISTER) && defined(__x86_64__) && defined(__GLIBC__) && \
    __GLIBC_MINOR__ >= 35
#if STN_VECTOR_BYTES == 64
#define STN_ABI_F32 "_ZGVeN16"
#define STN_ABI_F64 "_ZGVeN8"
#elif STN_VECTOR_BYTES == 32
#define STN_ABI_F32 "_ZGVdN8"
#define STN_ABI_F64 "_ZGVdN4"
#else
#define STN_ABI_F32 "_ZGVbN4"
#define STN_ABI_F64 "_ZGVbN2"
#endif
#endif

#define STN_REAL float
#define STN_INTEGER int32_t
#define STN_TYPED(name) stn_##name##_f32
#define STN_FOLD_X STN_FOLD_X_F32
#define STN_FOLD_Y STN_FOLD_Y_F32
#define STN_PACKED "ps"
#define STN_MATH(name) name##f
#ifdef STN_ABI_F32
#define STN_VECTOR_ABI STN_ABI_F32
#endif
#include "vector_type.h"

#define STN_REAL double
#define STN_INTEGER int64_t
#define STN_TYPED(name) stn_##name##_f64
#define STN_FOLD_X STN_FOLD_X_F64
#define STN_FOLD_Y STN_FOLD_Y_F64
#define STN_PACKED "pd"
#define STN_MATH(name) name
#ifdef STN_ABI_F64
#define STN_VECTOR_ABI STN_ABI_F64
#endif
#include "vector_type.h"

#endif
