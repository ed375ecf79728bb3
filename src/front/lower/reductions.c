// Reductions and scans, as loops inside an expression. staging.c then gives them nests.
#include "front/lower/lowering.h"

// An operand along some axes.
typedef struct {
  int rank;
  const Var *vars[MOST_AXES];
  Range ranges[MOST_AXES];
  const Expr *value;
  const Expr *counted; // where it is inside a union of boxes
} Operand;

static const Op COMBINING[] = {[REDUCE_SUM] = OP_ADD, [REDUCE_PROD] = OP_MUL,   [REDUCE_MIN] = OP_MIN,
                               [REDUCE_MAX] = OP_MAX, [REDUCE_ARGMIN] = OP_MIN, [REDUCE_ARGMAX] = OP_MAX};

static const Expr *operand_every(Context *ctx, const Term *operand, const Place *place) {
  return operand->clock ? field_every(ctx, operand->clock->field) : place->moment.unit;
}

static const Expr *counted_at(Lowering *l, AxisSet axes, const Expr *every, const Place *place) {
  if (!place->limits || place->limits->count == 1) return expr_integer(l->ctx, 1);
  Position position = {0};
  for (int id = 0; id < MOST_AXES; id++) {
    if (!(axes >> id & 1)) continue;
    const bool is_time = l->checked->model->axes.items[id]->kind == AXIS_TIME;
    position.along[id] = is_time ? moment_slot(l->ctx, &place->moment, every) : place->index.along[id];
  }
  return limits_hold(l->ctx, place->limits, place, &position);
}

static Operand *spread_operand(Lowering *l, const Term *term, AxisList axes, const Place *place) {
  Context *ctx = l->ctx;
  const Term *operand = term->args.items[0];
  const Expr *every = operand_every(ctx, operand, place);
  Operand *result = NEW(ctx, (Operand){.rank = axes.count});
  Place *inside = arena_copy(ctx, place, sizeof *place);
  AxisSet involved = operand->free | place->swept;
  EACH (i, axes) {
    Axis *axis = axes.items[i];
    const bool half = term->kind == TERM_SCAN ? place_is_half(place, axis) : term_home(axis, term->args);
    place_set_lattice(inside, axis, term_is_periodic(ctx, operand, axis) ? LATTICE_PERIODIC : (Lattice)half);
    result->ranges[i] = limits_hull(ctx, inside, axis, axis_range(ctx, axis, every));
    result->vars[i] =
        local_var(l, term->pos, inside, axis->name, axis, axis->size ? 0 : axis->last - axis->first + 1);
    place_move(ctx, inside, axis, expr_var(ctx, result->vars[i]), half, every);
    involved |= axis_bit(axis);
  }
  result->value = lower_term(l, operand, inside);
  result->counted = counted_at(l, involved, every, inside);
  return result;
}

// Sums and products accumulate in f64, except over range axes, where they are stencils.
static Type accumulator_type(const Term *term, const Operand *operand, const Place *place) {
  const Type type = operand->value->type;
  if (!type_is_real(type) || term->reduction > REDUCE_PROD) return type;
  for (int i = 0; i < operand->rank; i++)
    if (operand->vars[i]->axis->size) return TYPE_F64;
  return real_type(term, place);
}

static const Expr *fold(Context *ctx, Op op, const Operand *operand, const Expr *value) {
  value = expr_where(ctx, operand->counted, value, expr_identity(ctx, op, value->type));
  for (int i = operand->rank - 1; i >= 0; i--)
    value = expr_reduce(ctx, op, operand->vars[i], value, operand->ranges[i].first, operand->ranges[i].last);
  return value;
}

// The least index at which the operand is its extreme, or a NaN.
static const Expr *first_index_of(Context *ctx, const Operand *operand, const Expr *extreme) {
  const Expr *value = operand->value, *none = expr_identity(ctx, OP_MIN, TYPE_I64);
  const Expr *hit = expr_binary(ctx, OP_EQ, value, extreme);
  if (type_is_real(value->type)) hit = expr_binary(ctx, OP_OR, hit, expr_binary(ctx, OP_NE, value, value));
  const Expr *index = expr_plus(ctx, expr_var(ctx, operand->vars[0]), operand->vars[0]->axis->first);
  const Expr *least = fold(ctx, OP_MIN, operand, expr_where(ctx, hit, index, none));
  return expr_where(ctx, expr_binary(ctx, OP_EQ, least, none), expr_integer(ctx, -1), least);
}

const Expr *lower_reduction(Lowering *l, const Term *term, const Place *place) {
  const Operand *operand = spread_operand(l, term, term->axes, place);
  const Expr *value = expr_cast(l->ctx, accumulator_type(term, operand, place), operand->value);
  const Expr *result = fold(l->ctx, COMBINING[term->reduction], operand, value);
  return term->reduction >= REDUCE_ARGMIN ? first_index_of(l->ctx, operand, result) : result;
}

const Expr *lower_scan(Lowering *l, const Term *term, const Place *place) {
  Context *ctx = l->ctx;
  Axis *axis = term->axis;
  const Operand *operand = spread_operand(l, term, (AxisList){&axis, 1, 1}, place);
  const Expr *value = expr_cast(ctx, accumulator_type(term, operand, place), operand->value);
  const Expr *here = place->index.along[axis->id];
  if (axis->kind == AXIS_TIME)
    here = moment_slot(ctx, &place->moment, operand_every(ctx, term->args.items[0], place));
  return expr_scan(ctx, fold(ctx, COMBINING[term->reduction], operand, value),
                   expr_plus(ctx, here, -term->exclusive));
}
