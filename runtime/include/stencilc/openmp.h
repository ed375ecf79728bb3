// The threads of the `openmp` target. They are started here, in the user's own build, so that the runtime
// library does not depend on any one OpenMP implementation.
#ifndef STENCILC_OPENMP_H
#define STENCILC_OPENMP_H

#ifndef _OPENMP
#error "this code is for --target=openmp: build it with the flags that `stencilc flags` prints"
#endif

#include <omp.h>

static inline void stn_openmp_team(int threads, void (*work)(void *), void *argument) {
#pragma omp parallel num_threads(threads)
  work(argument);
}

#endif
