// Questions about layouts, and about how a nest's vectors lie on them.
#ifndef STENCILC_IR_LAYOUT_H
#define STENCILC_IR_LAYOUT_H

#include "ir/program.h"

enum { WIDEST_FOLD = 4 }; // entries along one axis of a folded brick, on any processor

static inline int whole_bricks(int entries) {
  return (entries + WIDEST_FOLD - 1) / WIDEST_FOLD * WIDEST_FOLD;
}

// How many of a field's axes come before those of its layout: one for a history.
static inline int slot_rank(const Field *field) { return field->kind == FIELD_HISTORY; }

// The first of the two dimensions that a folded brick spans.
static inline int first_folded(const Layout *layout) { return layout->rank < 3 ? 0 : layout->rank - 3; }

// True if a brick of this kind of layout spans the dimension.
bool spans_lanes(const Layout *layout, LayoutKind kind, int dimension);

// The macro that gives the entries of a brick along a dimension, or NULL if it is always one.
const char *fold_macro(Context *ctx, const Layout *layout, int dimension);

// The variables of a nest that differ between the lanes of a layout's bricks; 0 if the nest does not run
// over those axes in parallel.
VarSet lane_vars(const Nest *nest, const Layout *layout, LayoutKind kind);

// True if the lanes of `layout` find a read's entries side by side, so that it is a vector load.
bool is_vector_load(const Expr *read, const Layout *layout, VarSet lanes);

#endif
