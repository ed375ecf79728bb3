#ifndef STENCILC_IO_CLOCK_H
#define STENCILC_IO_CLOCK_H

#include <time.h>

// Seconds since some fixed moment.
static inline double stn_wall_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
