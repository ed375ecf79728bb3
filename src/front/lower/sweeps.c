// Sweeps. One whose columns are independent, or whose slices are single cells, becomes one nest. Any
// other is a loop of the host, with nests over each slice.
#include "front/lower/lowering.h"
#include "ir/access.h"

static void collect_targets(Context *ctx, const Statement *s, bool temporaries, FieldList *targets) {
  EACH (i, s->stores) PUSH(ctx, *targets, s->stores.items[i].field->field);
  if (temporaries && s->kind == STATEMENT_TEMPORARIES)
    EACH (i, s->fields) PUSH(ctx, *targets, s->fields.items[i]->field);
  EACH (i, s->body) collect_targets(ctx, s->body.items[i], temporaries, targets);
  EACH (i, s->otherwise) collect_targets(ctx, s->otherwise.items[i], temporaries, targets);
}

// Along each swept axis, takes the lattice of the target of which `interior` keeps most.
static Place *with_widest_lattices(Context *ctx, const Statement *s, const Place *place) {
  Place *inside = arena_copy(ctx, place, sizeof *place);
  for (int i = 0; i < LATTICE_COUNT; i++) inside->lattices[i] = 0;
  FieldList targets = {0};
  if (place->swept) collect_targets(ctx, s, false, &targets);
  EACH (i, targets) {
    const Field *field = targets.items[i];
    for (int d = 0; d < field->rank; d++)
      if ((place->swept & axis_bit(field->axes[d])) &&
          field_lattice(field, d) > place_lattice(inside, field->axes[d]))
        place_set_lattice(inside, field->axes[d], field_lattice(field, d));
  }
  return inside;
}

void lower_slice(Lowering *l, const Statement *s, const Place *place, StmtList *out) {
  const Place *inside = with_widest_lattices(l->ctx, s, place);
  Position slice = {0};
  for (int id = 0; id < MOST_AXES; id++)
    if (place->swept >> id & 1) slice.along[id] = place->index.along[id];
  // The bounds of a sweep already keep it inside a single box.
  const bool bounded = s->kind == STATEMENT_FOR && place->limits && place->limits->count == 1;
  if (bounded) slice.along[s->axis->id] = NULL;
  const Expr *holds = limits_hold(l->ctx, place->limits, inside, &slice);
  if (!expr_is(holds, 1)) {
    PUSH(l->ctx, *out, stmt_if(l->ctx, s->pos, holds, (StmtList){0}));
    out = &LAST(*out)->body;
  }
  lower_block(l, s->body, inside, out);
}

static Stmt *sweep_loop(Lowering *l, const Statement *s, const Place *place, const Var *var) {
  Context *ctx = l->ctx;
  Place *inside = arena_copy(ctx, place, sizeof *place);
  place_move(ctx, inside, s->axis, expr_var(ctx, var), false, NULL);
  inside->swept |= axis_bit(s->axis);
  const Range range =
      limits_hull(ctx, with_widest_lattices(ctx, s, inside), s->axis, axis_range(ctx, s->axis, NULL));
  Stmt *loop = NEW(ctx, (Stmt){.kind = STMT_FOR, .pos = s->pos, .var = var, .direction = s->direction});
  PUSH(ctx, loop->values, range.first);
  PUSH(ctx, loop->values, range.last);
  const Statement *outer = l->inner_loop;
  l->inner_loop = s;
  lower_slice(l, s, inside, &loop->body);
  l->inner_loop = outer;
  return loop;
}

static bool stays_in_column(const Expr *use, const Nest *columns) {
  for (int c = 0; c < columns->rank; c++) {
    const Var *var = columns->dimensions[c].var;
    const int d = field_dimension(use->field, var->axis);
    if (d < 0 || use->args[d]->kind != EXPR_VAR || use->args[d]->var != var) return false;
  }
  return true;
}

static bool columns_are_independent(Context *ctx, Stmt *loop, const Nest *columns) {
  const Accesses accesses = analyse_stmt(ctx, loop);
  EACH (i, accesses.buffers) {
    const Access *access = accesses.buffers.items[i];
    EACH (u, access->writes)
      if (!stays_in_column(access->writes.items[u], columns)) return false;
    for (int u = 0; access->writes.count && u < access->reads.count; u++)
      if (!stays_in_column(access->reads.items[u], columns)) return false;
  }
  return true;
}

static bool has_uniform_boxes(const Nest *nest) {
  EACH (i, nest->boxes)
    for (int d = 0; d < nest->rank; d++)
      if (!expr_is_uniform(nest->boxes.items[i].bounds[d][LOW]) ||
          !expr_is_uniform(nest->boxes.items[i].bounds[d][HIGH]))
        return false;
  return true;
}

// Finds the columns over which all the nests in a sweep run. False if they differ.
static bool find_columns(Context *ctx, StmtList all, Nest *columns) {
  const Nest *first = NULL;
  VarSet swept = 0;
  bool alike = true;
  EACH (i, all) {
    const Nest *nest = all.items[i]->nest;
    if (all.items[i]->var) swept |= all.items[i]->var->bit;
    if (!nest) continue;
    first = first ? first : nest;
    if (nest_vars(nest) != nest_vars(first) || nest->spread) return false;
    alike = alike && same_domain(nest, first) && has_uniform_boxes(nest);
  }
  if (!first || (nest_vars(first) & swept)) return false;
  *columns = (Nest){.rank = first->rank};
  Box whole = {0};
  for (int d = 0; d < first->rank; d++) {
    columns->dimensions[d] = first->dimensions[d];
    if (!alike && first->dimensions[d].var->axis->kind == AXIS_TIME) return false;
    const Range range = axis_range(ctx, first->dimensions[d].var->axis, expr_integer(ctx, 1));
    whole.bounds[d][LOW] = range.first;
    whole.bounds[d][HIGH] = range.last;
  }
  EACH (i, first->boxes)
    if (alike || !i) PUSH(ctx, columns->boxes, alike ? first->boxes.items[i] : whole);
  return true;
}

// Replaces each nest by its assignment, guarded where its boxes are not the columns'.
static void dissolve_nests(Context *ctx, StmtList all, const Nest *columns) {
  EACH (i, all) {
    const Nest *nest = all.items[i]->nest;
    if (!nest) continue;
    *all.items[i] = *nest->body.items[0];
    EACH (e, all.items[i]->equations)
      if (!same_domain(nest, columns))
        equation_restrict(ctx, &all.items[i]->equations.items[e], domain_holds(ctx, nest));
  }
}

// Makes a loop that is a nest's whole body one of its dimensions, so that loops can follow the order of
// memory. False if it must stay a loop.
static bool absorb_loop(Context *ctx, Nest *nest) {
  const Stmt *loop = nest->body.items[0];
  if (nest->body.count != 1 || loop->kind != STMT_FOR || !loop->var->bit || nest->rank == MOST_RANK)
    return false;
  if (!expr_is_uniform(loop->values.items[0]) || !expr_is_uniform(loop->values.items[1])) return false;
  const StmtList inside = all_statements(ctx, loop->body);
  const Field *target = NULL;
  EACH (i, inside) {
    if (inside.items[i]->kind == STMT_BREAK) return false;
    if (inside.items[i]->equations.count) target = inside.items[i]->equations.items[0].target->field;
  }
  if (!target) return false;
  int at = nest->rank++;
  const int own = field_dimension(target, loop->var->axis);
  for (; at > 0; at--) {
    const Dimension *before = &nest->dimensions[at - 1];
    if (before->direction || field_dimension(target, before->var->axis) < own) break;
    nest->dimensions[at] = *before;
    EACH (i, nest->boxes)
      for (int side = LOW; side <= HIGH; side++)
        nest->boxes.items[i].bounds[at][side] = nest->boxes.items[i].bounds[at - 1][side];
  }
  nest->dimensions[at] = (Dimension){.var = loop->var, .direction = loop->direction};
  EACH (i, nest->boxes)
    for (int side = LOW; side <= HIGH; side++)
      nest->boxes.items[i].bounds[at][side] = loop->values.items[side];
  nest->body = loop->body;
  return true;
}

static bool lower_as_one_nest(Lowering *l, const Statement *s, const Place *place) {
  Context *ctx = l->ctx;
  Inlining *inlining = NEW(ctx, (Inlining){0});
  FieldList targets = {0};
  collect_targets(ctx, s, true, &targets);
  EACH (i, targets) (void)map_add_pointer(ctx, &inlining->assigned, targets.items[i]);
  l->inlining = inlining;
  Stmt *loop = sweep_loop(l, s, place, program_axis_var(l->program, s->axis));
  l->inlining = NULL;
  const StmtList all = all_statements(ctx, list_of(ctx, loop));
  Nest columns;
  if (inlining->failed || !find_columns(ctx, all, &columns) || !columns_are_independent(ctx, loop, &columns))
    return false;
  dissolve_nests(ctx, all, &columns);
  columns.body = list_of(ctx, loop);
  while (absorb_loop(ctx, &columns)) continue;
  EACH (i, inlining->before) emit_stmt(l, inlining->before.items[i]);
  emit_stmt(l, NEW(ctx, (Stmt){.kind = STMT_NEST, .pos = s->pos, .nest = NEW(ctx, columns)}));
  return true;
}

void lower_sweep(Lowering *l, const Statement *s, const Place *place) {
  if (l->inlining)
    emit_stmt(l, sweep_loop(l, s, place, program_axis_var(l->program, s->axis)));
  else if (!lower_as_one_nest(l, s, place))
    emit_stmt(l, sweep_loop(l, s, place, host_var(l->ctx, s->axis->name, 0)));
}
