// What the passes over time levels share.
#ifndef STENCILC_PASSES_CLUSTERS_LEVELS_H
#define STENCILC_PASSES_CLUSTERS_LEVELS_H

#include "passes/passes.h"

// True if a statement, at any depth, makes the field's new level its latest.
bool advances(Context *ctx, Stmt *s, const Field *field);

// True if an equation gives an entry of the new level its value in the latest.
bool is_level_copy(const Equation *equation, const Field *field);

#endif
