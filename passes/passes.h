// The passes. pipeline.c has the one table that names and orders them.
#ifndef STENCILC_PASSES_PASSES_H
#define STENCILC_PASSES_PASSES_H

#include "ir/iet.h"

typedef enum { SHAPE_ANY, SHAPE_FLAT, SHAPE_BLOCKED, SHAPE_STAGED } KernelShape;

// What the passes know of the target and the command line.
typedef struct {
  bool on_device, has_threads;
  LayoutKind layout; // as --layout forces it; LAYOUT_SCALAR leaves the choice to `vectorize`
  KernelShape shape; // as --shape forces it
} PassOptions;

typedef void PassFunction(Program *program, const PassOptions *options);

// Equations
PassFunction collect_derivatives, expand_derivatives;

// Clusters
PassFunction drop_copies, fuse, fold_storage, cire, factorize, hoist, fission, cse, block, time_tile;

// How nests become functions
PassFunction lower_layout, vectorize, relax_blocks, prefetch, parallelize, choose_shapes, vector_math,
    avoid_denormals;

// Makes each nest an elemental function, and the control flow around them functions of the host.
Unit *outline(Program *program, const PassOptions *options);

// True if every entry that an access uses lies near the iteration's place on the grid; `reach` then gets
// the distances along each anchor.
bool access_is_local(const Nest *nest, const Access *access, Reach reach[MOST_GRID]);

#endif
