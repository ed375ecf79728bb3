// One scalar assignment: which points it runs over, which entry each writes, and the value.
#include "front/lower/lowering.h"

typedef struct {
  Lowering *l;
  Context *ctx;
  const Store *store;
  Field *field;
  const Place *outer;
  const Expr *every;
  Place place;             // where the value is evaluated
  Position running;        // the variables of the nest and of the sweeps around it
  Position written;        // the same, with the indices that are written in place of their axes
  Range ranges[MOST_RANK]; // of each dimension, before limits
  const Expr *guard;
  Pins *pins;
  Piece piece;
} Builder;

static const Entry *entry_for(const Store *store, const Axis *axis) {
  EACH (i, store->entries)
    if (store->entries.items[i].axis == axis) return &store->entries.items[i];
  return NULL;
}

static bool axis_list_has(AxisList axes, const Axis *axis) {
  EACH (i, axes)
    if (axes.items[i] == axis) return true;
  return false;
}

// The axes on which the target's single indices depend.
static AxisSet in_subscripts(const Store *store) {
  AxisSet axes = 0;
  EACH (i, store->entries)
    if (!store->entries.items[i].last) axes |= store->entries.items[i].index->free;
  return axes;
}

static void require(Builder *b, const Expr *condition) {
  b->guard = expr_binary(b->ctx, OP_AND, b->guard, condition);
}

static const Expr *add_dimension(Builder *b, const Var *var, Range range) {
  Nest *domain = &b->piece.domain;
  if (domain->rank == MOST_RANK)
    error_at(b->ctx, b->store->pos, "a statement can run over at most %d axes", MOST_RANK);
  b->ranges[domain->rank] = range;
  domain->dimensions[domain->rank++] = (Dimension){.var = var};
  return expr_var(b->ctx, var);
}

// The entries of an axis that the target's own range allows.
static Range allowed_range(Builder *b, const Axis *axis, bool single_too) {
  const Range whole = axis_range(b->ctx, axis, b->every);
  const Entry *entry = entry_for(b->store, axis);
  if (!entry || !(entry->last || single_too)) return whole;
  return range_meet(b->ctx, whole, lower_span(b->l, entry, b->outer, true).on[LATTICE_NODES]);
}

static void move_to(Builder *b, const Axis *axis, const Expr *index) {
  place_move(b->ctx, &b->place, axis, index, place_is_half(&b->place, axis), b->every);
}

static void run_over(Builder *b, Axis *axis) {
  const Expr *var = add_dimension(b, program_axis_var(b->l->program, axis), allowed_range(b, axis, false));
  b->running.along[axis->id] = b->written.along[axis->id] = var;
  move_to(b, axis, var);
}

// Runs over one index. The target then has the form of any other, so it can be fused, vectorised and tiled.
static const Expr *pin(Builder *b, Axis *axis, const Expr *index, Range allowed) {
  const Range range = range_meet(b->ctx, (Range){index, index}, allowed);
  const Expr *var = add_dimension(b, program_axis_var(b->l->program, axis), range);
  if (!b->pins) b->pins = NEW(b->ctx, (Pins){0});
  b->pins->value.along[axis->id] = index;
  b->pins->var.along[axis->id] = var;
  const Expr **running = &b->running.along[axis->id];
  if (!*running || *running == index) *running = var;
  return var;
}

static void check_fixed_index(Builder *b, const Entry *entry) {
  const Axis *axis = entry->axis;
  if (axis->kind == AXIS_TIME || entry->last || entry->index->free || entry->index->reads_fields) return;
  Context *ctx = b->ctx;
  const Expr *index =
      stage_for_host(b->l, b->store->pos, lower_subscript(b->l, entry, NULL, b->outer), false);
  const Range range = axis_range(ctx, axis, NULL);
  const Expr *shown[] = {expr_plus(ctx, index, axis->first), expr_plus(ctx, range.first, axis->first),
                         expr_plus(ctx, range.last, axis->first)};
  const char *text = format(
      ctx,
      "the index %s = {} is outside the grid of '%s'; an index in {}..{}, or a range, was probably meant",
      axis->name, b->field->name);
  const Expr *outside = expr_unary(ctx, OP_NOT, expr_between(ctx, index, range.first, range.last));
  emit_stop_if(b->l, b->store->pos, outside, text, (ExprList){arena_copy(ctx, shown, sizeof shown), 3, 3});
}

// The index that is written along an axis which is not simply run over. `moves` is set if the value is
// evaluated there.
static const Expr *written_index(Builder *b, Axis *axis, const Place *running, bool *moves) {
  const Entry *entry = entry_for(b->store, axis);
  const bool in_loop = axis->kind == AXIS_TIME && b->l->time_loop, indexed = entry && !entry->last;
  const Expr *slice = b->outer->index.along[axis->id];
  const Expr *index = indexed   ? lower_subscript(b->l, entry, b->every, running)
                      : in_loop ? moment_slot(b->ctx, &running->moment, b->every)
                                : slice;
  *moves = !in_loop && (!indexed || !(in_subscripts(b->store) & axis_bit(axis)));
  if (*moves && indexed && (b->outer->swept & axis_bit(axis)))
    require(b, expr_binary(b->ctx, OP_EQ, index, slice));
  const Range allowed = allowed_range(b, axis, false);
  if (expr_is_uniform(index) && !index->loops && !in_loop && !b->l->inlining &&
      !axis_list_has(b->store->runs, axis))
    return pin(b, axis, index, allowed);
  if (entry) require(b, expr_between(b->ctx, index, allowed.first, allowed.last));
  if (in_loop && expr_is_uniform(index)) b->running.along[axis->id] = index;
  return index;
}

static const Expr *cell_column(Builder *b, int column) {
  const Expr *at[] = {expr_var(b->ctx, b->piece.domain.dimensions[0].var), expr_integer(b->ctx, column)};
  return expr_read(b->ctx, b->piece.domain.spread->cells, 0, at);
}

static const Expr *receiving_index(Builder *b, Axis *axis, int column) {
  const Expr *index = expr_entry(b->ctx, axis, cell_column(b, column));
  const Range allowed = allowed_range(b, axis, true);
  if (entry_for(b->store, axis)) require(b, expr_between(b->ctx, index, allowed.first, allowed.last));
  if (b->outer->swept & axis_bit(axis))
    require(b, expr_binary(b->ctx, OP_EQ, index, b->outer->index.along[axis->id]));
  return index;
}

static bool is_run_over(const Builder *b, const Axis *axis) {
  const Entry *entry = entry_for(b->store, axis);
  return axis_list_has(b->store->runs, axis) && (!entry || entry->last);
}

// Finds the entry that each iteration writes, and moves the place of the value there.
static void find_target(Builder *b) {
  const Spread *spread = b->piece.domain.spread;
  const Place running = b->place;
  int column = 0;
  for (int d = 0; d < b->field->rank; d++) {
    Axis *axis = b->field->axes[d];
    if (is_run_over(b, axis)) continue;
    bool moves = true;
    const bool receives = spread && axis_list_has(spread->axes, axis);
    const Expr *index =
        receives ? receiving_index(b, axis, column++) : written_index(b, axis, &running, &moves);
    b->written.along[axis->id] = index;
    if (moves) move_to(b, axis, index);
  }
  b->place.pins = b->pins;
}

// Adds the part of the domain that lies in one box. False if that takes a test inside the nest.
static bool add_box(Builder *b, SpanList limit) {
  Nest *domain = &b->piece.domain;
  Position others = b->running;
  Box box = {0};
  for (int d = 0; d < domain->rank; d++) {
    const Axis *axis = domain->dimensions[d].var->axis;
    const bool runs =
        axis->id < MOST_AXES && others.along[axis->id] == expr_var(b->ctx, domain->dimensions[d].var);
    const Span *span = runs ? span_along(limit, axis) : NULL;
    const Range range =
        span ? range_meet(b->ctx, b->ranges[d], span->on[place_lattice(&b->place, axis)]) : b->ranges[d];
    box.bounds[d][LOW] = range.first;
    box.bounds[d][HIGH] = range.last;
    if (runs) others.along[axis->id] = NULL;
  }
  const Expr *holds = box_holds(b->ctx, limit, &b->place, &others);
  if (expr_is_uniform(b->guard)) holds = expr_binary(b->ctx, OP_AND, holds, b->guard);
  if (!expr_is(holds, 1) && (!domain->rank || !expr_is_uniform(holds))) return false;
  if (domain->rank)
    box.bounds[0][HIGH] = expr_where(b->ctx, holds, box.bounds[0][HIGH], expr_integer(b->ctx, -1));
  PUSH(b->ctx, domain->boxes, box);
  return true;
}

static bool writes_where_it_runs(const Builder *b) {
  for (int d = 0; d < b->field->rank; d++) {
    const int id = b->field->axes[d]->id;
    if (b->written.along[id] != b->running.along[id]) return false;
  }
  return true;
}

// Turns the limits, and the field's region, into boxes where it can and into a guard where it cannot.
static void find_boxes(Builder *b, const Limits *limits) {
  const Limits *region = field_limits(b->ctx, b->field);
  if (writes_where_it_runs(b)) {
    limits = limits_meet(b->ctx, b->store->pos, limits, region);
  } else {
    require(b, limits_hold(b->ctx, limits, &b->place, &b->written));
    require(b, limits_hold(b->ctx, region, &b->place, &b->written));
  }
  // Boxes run one after another, which is not the order of the indices.
  bool boxed = !limits || limits->count == 1 || !nest_is_ordered(&b->piece.domain);
  for (int i = 0; boxed && i < (limits ? limits->count : 1); i++)
    boxed = add_box(b, limits ? limits->items[i] : (SpanList){0});
  if (boxed && expr_is_uniform(b->guard)) b->guard = expr_integer(b->ctx, 1);
  if (boxed) return;
  const Expr *guard =
      expr_binary(b->ctx, OP_AND, b->guard, limits_hold(b->ctx, limits, &b->place, &b->running));
  b->guard = expr_integer(b->ctx, 1);
  b->piece.domain.boxes.count = 0;
  (void)add_box(b, (SpanList){0});
  b->guard = guard;
}

// Puts the dimensions of a map in the order of its target's axes, and marks those of a scatter along
// which two iterations can write one entry.
static void order_dimensions(Builder *b) {
  Nest *domain = &b->piece.domain;
  bool separates[MOST_RANK] = {domain->spread != NULL};
  int placed = domain->spread != NULL, order[MOST_RANK] = {0};
  for (int d = 0; d < b->field->rank; d++) {
    const Expr *base = index_split(b->written.along[b->field->axes[d]->id]).base;
    const int dimension = base ? nest_dimension(domain, base) : -1;
    if (dimension < 0 || separates[dimension]) continue;
    separates[dimension] = true;
    order[placed++] = dimension;
  }
  b->piece.accumulates = b->store->updates && placed < domain->rank;
  for (int d = 0; d < domain->rank; d++) domain->dimensions[d].direction = !separates[d];
  if (placed < domain->rank) return;
  const Builder before = *b;
  for (int d = 0; d < domain->rank; d++) {
    domain->dimensions[d] = before.piece.domain.dimensions[order[d]];
    b->ranges[d] = before.ranges[order[d]];
  }
}

// Each cell adds up its contributions in point order, so no two iterations meet.
static const Expr *gathered_value(Builder *b, const Limits *limits) {
  Context *ctx = b->ctx;
  const Spread *spread = b->piece.domain.spread;
  Axis *points = b->store->points;
  const Var *var = local_var(b->l, b->store->pos, &b->place, "share", NULL, 0);
  const Expr *share = expr_var(ctx, var), *source = expr_read(ctx, spread->sources, 0, &share);
  const Expr *counted = NULL;
  if (b->running.along[points->id]) {
    counted = expr_binary(ctx, OP_EQ, source, b->running.along[points->id]);
  } else {
    Position position = b->written;
    position.along[points->id] = expr_entry(ctx, points, source);
    move_to(b, points, position.along[points->id]);
    counted = limits_hold(ctx, limits, &b->place, &position);
    if (!(counted->vars & var->bit)) counted = expr_integer(ctx, 1);
  }
  const Expr *value = expr_cast(ctx, TYPE_F64, lower_term(b->l, b->store->value, &b->place));
  value = expr_binary(ctx, OP_MUL, expr_read(ctx, spread->weights, 0, &share), value);
  value = expr_where(ctx, counted, value, expr_real(ctx, TYPE_F64, 0));
  const Expr *last = expr_plus(ctx, cell_column(b, spread->axes.count + 1), -1);
  return expr_reduce(ctx, OP_ADD, var, value, cell_column(b, spread->axes.count), last);
}

static void run_over_cells(Builder *b) {
  const Spread *spread = b->piece.domain.spread = spread_for(b->l, b->store->points, b->field);
  Axis *cells = spread->cells->axes[0];
  (void)add_dimension(b, NEW(b->ctx, (Var){"cell", cells, (VarSet)1 << CELL_BIT, 0, (int64_t)1 << 40}),
                      axis_range(b->ctx, cells, NULL));
}

static void start_place(Builder *b, bool whole) {
  TermList operands = {0};
  if (b->store->value) PUSH(b->ctx, operands, b->store->value);
  EACH (i, b->store->entries) PUSH(b->ctx, operands, b->store->entries.items[i].index);
  const AxisList axes = b->l->checked->model->axes;
  EACH (i, axes) {
    const Axis *axis = axes.items[i];
    if (axis->kind == AXIS_SPACE) place_set_half(&b->place, axis, term_home(axis, operands));
    if (!whole && i < MOST_AXES && (b->outer->swept & axis_bit(axis)))
      b->running.along[i] = b->outer->index.along[i];
  }
  b->written = b->running;
  for (int d = 0; d < b->field->rank; d++) {
    place_set_half(&b->place, b->field->axes[d], b->field->staggered[d]);
    if (!whole) place_set_lattice(&b->place, b->field->axes[d], field_lattice(b->field, d));
  }
}

const Expr *updated(Context *ctx, const Expr *target, Op op, const Expr *value, Type real) {
  const Type type = type_is_real(target->type) ? real : TYPE_F64;
  return expr_cast(ctx, target->field->type, typed_op(ctx, op, (const Expr *[]){target, value}, type));
}

static const Expr *target_entry(Builder *b) {
  const Expr *indices[MOST_RANK] = {0};
  for (int d = 0; d < b->field->rank; d++) {
    const Axis *axis = b->field->axes[d];
    const Expr *index = b->written.along[axis->id];
    // The guard drops an index that is out of range, but the target is read before that is known.
    const bool may_miss = index->kind != EXPR_VAR && index->kind != EXPR_ENTRY && entry_for(b->store, axis);
    if (may_miss && b->store->updates) {
      const Range range = axis_range(b->ctx, axis, b->every);
      index = expr_binary(b->ctx, OP_MAX, expr_binary(b->ctx, OP_MIN, index, range.last), range.first);
    }
    indices[d] = index;
  }
  return expr_read(b->ctx, b->field, b->store->level, indices);
}

Piece lower_store(Lowering *l, const Store *store, const Place *place, bool whole) {
  Context *ctx = l->ctx;
  Field *field = store->field->field;
  Builder *b = NEW(
      ctx, (Builder){.l = l, .ctx = ctx, .store = store, .field = field, .outer = place, .place = *place});
  b->every = field->kind == FIELD_HISTORY ? field_every(ctx, field) : place->moment.unit;
  b->guard = expr_integer(ctx, 1);
  b->piece = (Piece){
      .pos = store->pos, .op = store->op, .real = place->single && !store->points ? TYPE_F32 : TYPE_F64};
  EACH (i, store->entries) check_fixed_index(b, &store->entries.items[i]);
  start_place(b, whole);
  if (store->points) run_over_cells(b);
  EACH (i, store->runs) {
    Axis *axis = store->runs.items[i];
    const bool gathered = store->points && axis == store->points && field_dimension(field, axis) < 0 &&
                          !(in_subscripts(store) & axis_bit(axis));
    if (!gathered) run_over(b, axis);
  }
  find_target(b);
  order_dimensions(b);
  const Limits *limits = whole ? NULL : place->limits;
  find_boxes(b, limits);
  const Expr *target = target_entry(b), *value = target;
  if (store->value)
    value = store->points ? gathered_value(b, limits) : lower_term(l, store->value, &b->place);
  if (!b->piece.accumulates)
    value = store->updates ? updated(ctx, target, store->op, value, b->piece.real)
                           : expr_cast(ctx, field->type, value);
  b->piece.equation = (Equation){target, value, expr_is(b->guard, 1) ? NULL : b->guard};
  return b->piece;
}
