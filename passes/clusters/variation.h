// How the values in a nest vary: with the turns of the loop around it, and from point to point.
#ifndef STENCILC_PASSES_CLUSTERS_VARIATION_H
#define STENCILC_PASSES_CLUSTERS_VARIATION_H

#include "passes/passes.h"

typedef struct {
  Context *ctx;
  const Nest *nest;
  const Accesses *loop; // of the loop around the nest; NULL if there is none
  Map invariant, shapes, classes;
} Variation;

// Expressions that are equal up to a shift have one class.
typedef struct {
  const void *class;
  int offset[MOST_RANK]; // along each of the nest's dimensions
} Shape;

// Calls `visit` on each nest of the kernels that is one simultaneous assignment. It may insert statements
// before the nest, at `at` in `list`, and those are visited too.
typedef struct {
  Program *program;
  StmtList *list;
  int at;
  Stmt *loop;
  Variation variation;
  void *data;
} Site;

void visit_clusters(Program *program, void (*visit)(Site *site), void *data);

// True if no turn of the loop changes the value.
bool is_invariant(Variation *variation, const Expr *e);

const Shape *shape_of(Variation *variation, const Expr *e);

// The members of one class that a nest uses, and the one nearest to the point itself.
typedef struct {
  ExprList members;
  const Expr *nearest;
  int margin[MOST_RANK][2]; // how far the others lie from that one
} Family;

typedef LIST(Family *) FamilyList;

void family_add(Variation *variation, Family *family, const Expr *e);

// Makes `rewriter` replace each member by a shifted read of `array`, which holds the nearest one over
// the nest's dimensions on which it depends.
void read_family_from(Variation *variation, const Family *family, Field *array, Rewriter *rewriter);

// The variables of the nest on which an expression depends. Returns how many.
int vars_in_order(const Nest *nest, const Expr *e, const Var *vars[MOST_RANK]);

// False for a nest over a slab or a region, for which a whole array would cost more than it saves.
bool covers_much(const Stmt *s);

Graph graph_of_values(Context *ctx, EquationList equations);

#endif
