#include "front/lower/place.h"

enum { MOST_BOXES = 4096 };

Place place_start(Context *ctx) { return (Place){.moment = moment_of_step(ctx, expr_integer(ctx, 0))}; }

Moment moment_of_step(Context *ctx, const Expr *step) {
  const Expr *zero = expr_integer(ctx, 0);
  return (Moment){.step = step,
                  .index = step,
                  .level = zero,
                  .unit = expr_integer(ctx, 1),
                  .slot_step = step,
                  .slot = zero};
}

const Expr *moment_slot(Context *ctx, const Moment *moment, const Expr *every) {
  if (!moment->slot_step) return moment->slot;
  return expr_binary(ctx, OP_ADD, expr_binary(ctx, OP_IDIV, moment->slot_step, every), moment->slot);
}

void place_move(Context *ctx, Place *place, const Axis *axis, const Expr *index, bool half,
                const Expr *every) {
  if (axis->kind != AXIS_TIME) {
    place->index.along[axis->id] = index;
    place->shifted &= ~axis_bit(axis);
    place_set_half(place, axis, half);
    return;
  }
  place->moment = (Moment){.step = expr_binary(ctx, OP_MUL, index, every),
                           .index = index,
                           .level = place->moment.level,
                           .unit = every,
                           .slot = index,
                           .slot_every = index->kind == EXPR_VAR && index->var->axis == axis ? every : NULL};
}

void place_set_half(Place *place, const Axis *axis, bool half) {
  place->half = (place->half & ~axis_bit(axis)) | (half ? axis_bit(axis) : 0);
}

Lattice place_lattice(const Place *place, const Axis *axis) {
  if (place->lattices[LATTICE_PERIODIC] & axis_bit(axis)) return LATTICE_PERIODIC;
  return place->lattices[LATTICE_STAGGERED] & axis_bit(axis) ? LATTICE_STAGGERED : LATTICE_NODES;
}

void place_set_lattice(Place *place, const Axis *axis, Lattice lattice) {
  for (int i = 0; i < LATTICE_COUNT; i++) place->lattices[i] &= ~axis_bit(axis);
  if (lattice != LATTICE_NODES) place->lattices[lattice] |= axis_bit(axis);
}

Lattice field_lattice(const Field *field, int dimension) {
  if (field_is_periodic(field, dimension)) return LATTICE_PERIODIC;
  return field->staggered[dimension] ? LATTICE_STAGGERED : LATTICE_NODES;
}

const Expr *field_every(Context *ctx, const Field *field) {
  return field->every ? expr_param(ctx, field->every) : expr_integer(ctx, 1);
}

Range axis_range(Context *ctx, const Axis *axis, const Expr *every) {
  const Expr *last = expr_plus(ctx, axis_size(ctx, axis), -1);
  return (Range){expr_integer(ctx, 0),
                 axis->kind == AXIS_TIME ? expr_binary(ctx, OP_IDIV, last, every) : last};
}

Range range_meet(Context *ctx, Range a, Range b) {
  return (Range){expr_binary(ctx, OP_MAX, a.first, b.first), expr_binary(ctx, OP_MIN, a.last, b.last)};
}

const Span *span_along(SpanList box, const Axis *axis) {
  EACH (i, box)
    if (box.items[i].axis == axis) return &box.items[i];
  return NULL;
}

static SpanList box_meet(Context *ctx, SpanList a, SpanList b) {
  SpanList box = {0};
  EACH (i, a) {
    Span span = a.items[i];
    const Span *other = span_along(b, span.axis);
    for (int k = 0; other && k < LATTICE_COUNT; k++) span.on[k] = range_meet(ctx, span.on[k], other->on[k]);
    PUSH(ctx, box, span);
  }
  EACH (i, b)
    if (!span_along(a, b.items[i].axis)) PUSH(ctx, box, b.items[i]);
  return box;
}

const Limits *limits_meet(Context *ctx, Pos pos, const Limits *a, const Limits *b) {
  if (!a || !b) return a ? a : b;
  if ((int64_t)a->count * b->count > MOST_BOXES)
    error_at(ctx, pos, "these regions meet in more than %d boxes", MOST_BOXES);
  Limits *limits = NEW(ctx, (Limits){0});
  EACH (j, *b)
    EACH (i, *a) PUSH(ctx, *limits, box_meet(ctx, a->items[i], b->items[j]));
  return limits;
}

Range limits_hull(Context *ctx, const Place *place, const Axis *axis, Range whole) {
  Range hull = whole;
  for (int i = 0; place->limits && i < place->limits->count; i++) {
    const Span *span = span_along(place->limits->items[i], axis);
    if (!span) return whole;
    const Range own = span->on[place_lattice(place, axis)];
    hull.first = i ? expr_binary(ctx, OP_MIN, hull.first, own.first) : own.first;
    hull.last = i ? expr_binary(ctx, OP_MAX, hull.last, own.last) : own.last;
  }
  return range_meet(ctx, whole, hull);
}

const Expr *box_holds(Context *ctx, SpanList box, const Place *place, const Position *position) {
  const Expr *holds = expr_integer(ctx, 1);
  EACH (i, box) {
    const Expr *index = position->along[box.items[i].axis->id];
    const Range range = box.items[i].on[place_lattice(place, box.items[i].axis)];
    if (index) holds = expr_binary(ctx, OP_AND, holds, expr_between(ctx, index, range.first, range.last));
  }
  return holds;
}

const Expr *limits_hold(Context *ctx, const Limits *limits, const Place *place, const Position *position) {
  const Expr *holds = expr_integer(ctx, !limits);
  for (int i = 0; limits && i < limits->count; i++)
    holds = expr_binary(ctx, OP_OR, holds, box_holds(ctx, limits->items[i], place, position));
  return holds;
}

const Limits *field_limits(Context *ctx, const Field *field) {
  if (!field->region.count) return NULL;
  Limits *limits = NEW(ctx, (Limits){0});
  EACH (i, field->region) {
    SpanList box = {0};
    for (int d = 0; d < field->rank; d++) {
      Param *const *bounds = field->region.items[i].bounds[d];
      const Range range = {expr_param(ctx, bounds[LOW]), expr_param(ctx, bounds[HIGH])};
      PUSH(ctx, box, (Span){field->axes[d], {range, range, range}});
    }
    PUSH(ctx, *limits, box);
  }
  return limits;
}
