// Exact finite-difference weights.
#ifndef STENCILC_FRONT_LOWER_WEIGHTS_H
#define STENCILC_FRONT_LOWER_WEIGHTS_H

// The weights of a derivative at 0 from `count` points one cell apart, the first of them `first` half
// cells away. They are computed as rationals and rounded once, to nearest.
void taylor_weights(int degree, int first, int count, double *weights);

#endif
