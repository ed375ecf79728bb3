// Reads of fields: levels, slots, means and boundary rules.
#include <math.h>

#include "front/lower/lowering.h"

enum { FARTHEST_FROM_PIN = 8 };

// Inside a sweep's own nest, nothing refreshes the images of what it assigns.
static bool has_stale_images(const Lowering *l, const Field *field) {
  return l->inlining && map_get_pointer(&l->inlining->assigned, field) && field_has_images(field);
}

// True if the entry at `index` is stored, or kept up to date in the halo.
static bool is_addressable(const Lowering *l, const Field *field, int d, const Expr *index) {
  const Axis *axis = field->axes[d];
  if (axis->kind == AXIS_TIME) return index->kind == EXPR_ENTRY && index->axis == axis;
  if (!axis->size) return index->low >= 0 && index->high <= (double)(axis->last - axis->first);
  Reach reach = {0, 0};
  if (!index_shifted_entry(index, axis, &reach)) return axis->size->role == ROLE_SIZE && expr_is(index, 0);
  const bool moves = reach.low || reach.high;
  if (has_stale_images(l, field)) return !moves && !field_mirrors_last(field, d);
  return !moves || axis->kind != AXIS_POINTS;
}

static bool has_rule(const Field *field, int d, RuleKind kind) {
  return field->rules[d][LOW].kind == kind || field->rules[d][HIGH].kind == kind;
}

static const Expr *look_up(Context *ctx, const Field *field, int d, const Expr *index, LookupPart part) {
  const Lookup lookup = {(int8_t)part, (int8_t)field->rules[d][LOW].kind, (int8_t)field->rules[d][HIGH].kind,
                         (int8_t)field->staggered[d]};
  const Expr *size = expr_plus(ctx, axis_range(ctx, field->axes[d], field_every(ctx, field)).last, 1);
  return expr_lookup(ctx, lookup, index, size);
}

static const Expr *side_value(Context *ctx, const Field *field, Rule rule) {
  return expr_cast(ctx, field->type, rule.value ? expr_param(ctx, rule.value) : expr_integer(ctx, 0));
}

static const Expr *times_sign(Context *ctx, const Expr *sign, const Expr *value) {
  return expr_binary(ctx, OP_MUL, expr_cast(ctx, value->type, sign), value);
}

// Applies one axis's rules to `inner`, the value that the later axes give at the resolved index.
static const Expr *apply_rules(Context *ctx, const Field *field, int d, const Expr *index,
                               const Expr *inner) {
  const Rule *rules = field->rules[d];
  const Expr *zero = expr_integer(ctx, 0);
  if (rules[LOW].kind <= RULE_VALUE || rules[HIGH].kind <= RULE_VALUE) {
    const Expr *ending = look_up(ctx, field, d, index, LOOKUP_ENDING);
    const Expr *outside = expr_where(ctx, expr_binary(ctx, OP_LT, ending, zero),
                                     side_value(ctx, field, rules[LOW]), side_value(ctx, field, rules[HIGH]));
    inner = expr_where(ctx, expr_truth(ctx, ending), outside, inner);
  }
  if (!has_rule(field, d, RULE_ODD) && !has_rule(field, d, RULE_ODD_FACE)) return inner;
  return times_sign(ctx, look_up(ctx, field, d, index, LOOKUP_SIGN), inner);
}

// A halo holds stored values, so it cannot hold the negative of a narrow integer.
static bool halo_is_exact(const Field *field, int d) {
  const bool negates = has_rule(field, d, RULE_ODD) || has_rule(field, d, RULE_ODD_FACE);
  return !negates || field->type == type_widened(field->type);
}

const Expr *read_entry(Lowering *l, Field *field, int level, const Expr *const *indices) {
  bool general[MOST_RANK] = {false}, any_general = false, any_value = false, plain[MOST_RANK] = {false};
  for (int d = 0; d < field->rank; d++) {
    const bool addressable = is_addressable(l, field, d, indices[d]);
    plain[d] = addressable && (indices[d]->kind == EXPR_VAR || indices[d]->kind == EXPR_ENTRY);
    general[d] = !addressable || (!plain[d] && !halo_is_exact(field, d));
    any_general |= general[d];
    any_value |= has_rule(field, d, RULE_VALUE);
  }
  const Expr *stored[MOST_RANK] = {0};
  const bool stale = has_stale_images(l, field);
  for (int d = 0; d < field->rank; d++) {
    // A value ends the look-up in the order of the axes, so with one, no axis can be left to the halo.
    general[d] |= any_general && any_value && !plain[d];
    stored[d] =
        general[d] ? look_up(l->ctx, field, d, indices[d], stale ? LOOKUP_INDEX : LOOKUP_STORED) : indices[d];
    // Outside its region a mirrored last entry is zero, which its source does not show.
    if (stale && field->region.count && field_mirrors_last(field, d)) l->inlining->failed = true;
    if (stored[d]->kind == EXPR_ENTRY && field->axes[d]->kind == AXIS_TIME) stored[d] = stored[d]->args[0];
  }
  const Expr *value = expr_read(l->ctx, field, level, stored);
  for (int d = 0; d < field->rank; d++)
    if (stale && general[d] && field_mirrors_last(field, d) && field->rules[d][HIGH].kind == RULE_ODD)
      value = times_sign(l->ctx, look_up(l->ctx, field, d, indices[d], LOOKUP_ENTRY_SIGN), value);
  for (int d = field->rank - 1; d >= 0; d--)
    if (general[d]) value = apply_rules(l->ctx, field, d, indices[d], value);
  return value;
}

static const Expr *read_at_level(Lowering *l, Field *field, const Expr *level, const Expr *const *indices) {
  if (field->kind != FIELD_LEVELS) return read_entry(l, field, 0, indices);
  const Expr *value = NULL;
  for (int ahead = -field->depth; ahead <= (field->direction != 0); ahead++) {
    const int candidate = field->direction < 0 ? -ahead : ahead;
    if (candidate < level->low || candidate > level->high) continue;
    const Expr *read = read_entry(l, field, candidate, indices);
    const Expr *chosen = expr_binary(l->ctx, OP_EQ, level, expr_integer(l->ctx, candidate));
    value = value ? expr_where(l->ctx, chosen, read, value) : read;
  }
  return value ? value : expr_real(l->ctx, type_widened(field->type), 0);
}

static const Expr *slot_index(Lowering *l, const Field *history, const Place *place) {
  const Moment *moment = &place->moment;
  const Expr *every = field_every(l->ctx, history), *slot = moment_slot(l->ctx, moment, every);
  const bool current =
      l->time_loop && moment->slot_step && moment->slot_step->kind == EXPR_VAR && expr_is(moment->slot, 0);
  return current || moment->slot_every == every ? expr_entry(l->ctx, history->axes[0], slot) : slot;
}

// A fixed index near the fixed index of the target is a shift from it.
static const Expr *relative_to_pin(Context *ctx, const Place *place, const Axis *axis, const Expr *index) {
  const Expr *pinned = place->pins ? place->pins->value.along[axis->id] : NULL;
  if (!pinned || !expr_is_uniform(index)) return index;
  const SplitIndex own = index_split(index), pin = index_split(pinned);
  if (own.base != pin.base || fabs((double)own.offset - (double)pin.offset) > FARTHEST_FROM_PIN) return index;
  return expr_plus(ctx, place->pins->var.along[axis->id], own.offset - pin.offset);
}

static const Field *periodic_along(const Lowering *l, const Axis *axis) {
  EACH (i, l->checked->fields) {
    const Field *field = l->checked->fields.items[i]->field;
    const int d = field_dimension(field, axis);
    if (d >= 0 && has_rule(field, d, RULE_PERIODIC)) return field;
  }
  return NULL;
}

static void check_read(const Lowering *l, const Term *term, int d, const Place *place, bool averaged) {
  const Field *field = term->field->field;
  const Axis *axis = field->axes[d];
  if (averaged && !field->mean)
    error_at(l->ctx, term->pos,
             "'%s' is read half a cell from where it is stored along '%s'; to average it, declare 'mean "
             "arithmetic' or 'mean harmonic'",
             field->name, axis->name);
  const bool shifted = (place->shifted & axis_bit(axis)) && place->index.along[axis->id]->kind != EXPR_VAR;
  if ((averaged || shifted) && (l->periodic & axis_bit(axis)) && !term->field->has_rule[d])
    error_at(l->ctx, term->pos,
             "'%s' is read at a shift along '%s', where '%s' is periodic, but has no boundary rule there; "
             "declare one",
             field->name, axis->name, periodic_along(l, axis)->name);
}

static const Expr *mean_of(Context *ctx, ExprList values, bool harmonic, Type real) {
  const Expr *zero = expr_real(ctx, real, 0), *sum = zero, *any_zero = expr_integer(ctx, 0);
  EACH (i, values) {
    const Expr *value = expr_cast(ctx, real, values.items[i]);
    any_zero = expr_binary(ctx, OP_OR, any_zero, expr_binary(ctx, OP_EQ, value, zero));
    sum = expr_binary(ctx, OP_ADD, sum,
                      harmonic ? expr_binary(ctx, OP_DIV, expr_real(ctx, real, 1), value) : value);
  }
  if (!harmonic) return expr_binary(ctx, OP_MUL, expr_real(ctx, real, 1.0 / values.count), sum);
  return expr_where(ctx, any_zero, zero, expr_binary(ctx, OP_DIV, expr_real(ctx, real, values.count), sum));
}

const Expr *lower_read(Lowering *l, const Term *term, const Place *place) {
  Field *field = term->field->field;
  const Expr *lowest[MOST_RANK] = {0};
  unsigned averaged = 0;
  for (int d = 0; d < field->rank; d++) {
    const Axis *axis = field->axes[d];
    if (axis->kind == AXIS_TIME) {
      lowest[d] = slot_index(l, field, place);
      continue;
    }
    const int away = place_is_half(place, axis) - field->staggered[d];
    check_read(l, term, d, place, away != 0);
    averaged |= (unsigned)(away != 0) << d;
    lowest[d] =
        expr_plus(l->ctx, relative_to_pin(l->ctx, place, axis, place->index.along[axis->id]), -(away < 0));
  }
  ExprList values = {0};
  for (unsigned corner = 0; corner <= averaged; corner++) {
    if (corner & ~averaged) continue;
    const Expr *indices[MOST_RANK] = {0};
    for (int d = 0; d < field->rank; d++) indices[d] = expr_plus(l->ctx, lowest[d], corner >> d & 1);
    PUSH(l->ctx, values, read_at_level(l, field, place->moment.level, indices));
  }
  if (!averaged) return LAST(values);
  return mean_of(l->ctx, values, field->mean == MEAN_HARMONIC, real_type(term, place));
}
