#include "passes/clusters/variation.h"

#include <stdlib.h>

enum { LONGEST_SHIFT = 16 }; // so that margins of margins stay within MOST_HALO

typedef struct {
  void (*visit)(Site *site);
  void *data;
  Map loops; // their accesses
} Visitor;

static void visit_list(Program *program, StmtList *list, Stmt *loop, void *data) {
  Visitor *visitor = data;
  Context *ctx = program->ctx;
  void **accesses = map_pointer_slot(ctx, &visitor->loops, loop);
  for (int at = list->count - 1; at >= 0; at--) {
    if (!nest_equations(list->items[at])) continue;
    if (loop && !*accesses) {
      Accesses found = analyse_stmt(ctx, loop);
      *accesses = NEW(ctx, found);
    }
    const int before = list->count;
    Site site = {program,      list, at, loop, {.ctx = ctx, .nest = list->items[at]->nest, .loop = *accesses},
                 visitor->data};
    visitor->visit(&site);
    at += list->count - before;
    if (list->count > before) *accesses = NULL;
  }
}

void visit_clusters(Program *program, void (*visit)(Site *site), void *data) {
  Visitor visitor = {visit, data, {0}};
  EACH (i, program->kernels) visit_lists(program, &program->kernels.items[i].body, visit_list, &visitor);
}

bool is_invariant(Variation *variation, const Expr *e) {
  if (!variation->loop || e->on_host_var) return expr_is_fixed(e);
  if (!e->reads) return true;
  void **slot = map_pointer_slot(variation->ctx, &variation->invariant, e);
  if (*slot) return *(bool *)*slot;
  bool invariant =
      e->kind != EXPR_READ || !(accesses_write_field(variation->loop, e->field) || e->field->direction ||
                                e->field->kind == FIELD_HISTORY || e->field->origin == ORIGIN_RUNTIME);
  for (int i = 0; invariant && i < e->count; i++) invariant = is_invariant(variation, e->args[i]);
  *slot = NEW(variation->ctx, invariant);
  return invariant;
}

static int shifted_dimension(const Nest *nest, const Expr *e) {
  const SplitIndex split = index_split(e);
  const int d = split.base && e->type == TYPE_I64 ? nest_dimension(nest, split.base) : -1;
  return d >= 0 && split.base->var->axis->kind == AXIS_SPACE && llabs(split.offset) <= LONGEST_SHIFT ? d : -1;
}

// A node's offset is that of its first operand to have one; its class is its own identity, its operands'
// classes and their offsets from it.
static void classify(Variation *variation, const Expr *e, Shape *shape) {
  const Nest *nest = variation->nest;
  const int stride = 1 + nest->rank;
  int64_t key[3 + e->count * stride];
  key[0] = e->kind | e->type << 8 | e->op << 16;
  key[1] = e->identity;
  key[2] = e->level;
  VarSet placed = 0;
  for (int i = 0; i < e->count; i++) {
    const Shape *operand = shape_of(variation, e->args[i]);
    key[3 + i * stride] = (int64_t)(intptr_t)operand->class;
    for (int d = 0; d < nest->rank; d++) {
      const VarSet bit = nest->dimensions[d].var->bit & e->args[i]->vars;
      if (bit & ~placed) shape->offset[d] = operand->offset[d];
      placed |= bit;
      key[4 + i * stride + d] = bit ? operand->offset[d] - shape->offset[d] : 0;
    }
  }
  shape->class = map_slot(variation->ctx, &variation->classes, key, sizeof key);
}

const Shape *shape_of(Variation *variation, const Expr *e) {
  void **slot = map_pointer_slot(variation->ctx, &variation->shapes, e);
  if (*slot) return *slot;
  Shape *shape = *slot = NEW(variation->ctx, (Shape){.class = e});
  const int d = shifted_dimension(variation->nest, e);
  if (d >= 0) {
    shape->class = variation->nest->dimensions[d].var;
    shape->offset[d] = (int)index_split(e).offset;
  } else if (e->vars) {
    classify(variation, e, shape);
  }
  return shape;
}

static int distance_from_point(Variation *variation, const Expr *e) {
  int distance = 0;
  for (int d = 0; d < variation->nest->rank; d++) distance += abs(shape_of(variation, e)->offset[d]);
  return distance;
}

void family_add(Variation *variation, Family *family, const Expr *e) {
  PUSH(variation->ctx, family->members, e);
  if (!family->nearest || distance_from_point(variation, e) < distance_from_point(variation, family->nearest))
    family->nearest = e;
  const Shape *centre = shape_of(variation, family->nearest);
  for (int d = 0; d < variation->nest->rank; d++) {
    int *margin = family->margin[d];
    margin[LOW] = margin[HIGH] = 0;
    EACH (i, family->members) {
      const int offset = shape_of(variation, family->members.items[i])->offset[d] - centre->offset[d];
      if (-offset > margin[LOW]) margin[LOW] = -offset;
      if (offset > margin[HIGH]) margin[HIGH] = offset;
    }
  }
}

int vars_in_order(const Nest *nest, const Expr *e, const Var *vars[MOST_RANK]) {
  int count = 0;
  for (int d = 0; d < nest->rank; d++)
    if (nest->dimensions[d].var->bit & e->vars) vars[count++] = nest->dimensions[d].var;
  return count;
}

void read_family_from(Variation *variation, const Family *family, Field *array, Rewriter *rewriter) {
  Context *ctx = variation->ctx;
  const Nest *nest = variation->nest;
  const Shape *centre = shape_of(variation, family->nearest);
  EACH (i, family->members) {
    const Expr *member = family->members.items[i], *indices[MOST_RANK] = {0};
    for (int d = 0, count = 0; d < nest->rank; d++)
      if (nest->dimensions[d].var->bit & member->vars)
        indices[count++] = expr_plus(ctx, expr_var(ctx, nest->dimensions[d].var),
                                     shape_of(variation, member)->offset[d] - centre->offset[d]);
    const Expr *read = expr_read(ctx, array, 0, indices);
    rewriter_set(rewriter, member, read->type == member->type ? read : expr_truth(ctx, read));
  }
}

Graph graph_of_values(Context *ctx, EquationList equations) {
  Graph graph = {0};
  EACH (i, equations) graph_add(ctx, &graph, equations.items[i].value);
  return graph;
}

bool covers_much(const Stmt *s) {
  const EquationList *equations = map_equations(s);
  if (!equations || s->nest->boxes.count != 1 || equations->items[0].target->field->region.count)
    return false;
  for (int d = 0; d < s->nest->rank; d++)
    if (nest_is_pinned(s->nest, d) || s->nest->dimensions[d].var->axis->kind == AXIS_TIME) return false;
  return s->nest->rank > 0;
}
