// The value of a term at a place.
#include <math.h>
#include <string.h>

#include "front/lower/lowering.h"

enum { LARGEST_EXPANDED_POWER = 8 };

Type real_type(const Term *term, const Place *place) {
  return place->single && !term->scalars_alone ? TYPE_F32 : TYPE_F64;
}

const Var *local_var(Lowering *l, Pos pos, Place *place, const char *name, Axis *axis, int64_t count) {
  const int bit = FIRST_LOCAL_BIT + place->depth++;
  if (bit >= CHUNK_BIT)
    error_at(l->ctx, pos, "derivatives and reductions are nested more than %d deep",
             CHUNK_BIT - FIRST_LOCAL_BIT);
  const int64_t key[] = {bit, axis ? axis->id : -1, count, name[0]};
  void **slot = map_slot(l->ctx, &l->vars, key, sizeof key);
  if (!*slot)
    *slot = NEW(l->ctx, (Var){name, axis, (VarSet)1 << bit, 0, count ? count - 1 : (int64_t)1 << 40});
  return *slot;
}

static const Expr *whole_power(Context *ctx, const Expr *base, int exponent) {
  const Expr *one = expr_real(ctx, base->type, 1);
  if (exponent < 0) return expr_binary(ctx, OP_DIV, one, whole_power(ctx, base, -exponent));
  if (exponent == 0) return one;
  const Expr *root = whole_power(ctx, base, exponent / 2), *square = expr_binary(ctx, OP_MUL, root, root);
  return exponent % 2 ? expr_binary(ctx, OP_MUL, square, base) : square;
}

const Expr *typed_op(Context *ctx, Op op, const Expr *const *operands, Type real) {
  const int count = OPS[op].arity;
  const int conditions = op == OP_AND || op == OP_OR || op == OP_NOT ? count : op == OP_WHERE;
  Type type = OPS[op].result == GIVES_REAL ? real : TYPE_I64;
  for (int i = conditions; i < count; i++) {
    if (type_is_real(operands[i]->type)) type = real;
    if (operands[i]->type == TYPE_U64 && type == TYPE_I64) type = TYPE_U64;
  }
  const Expr *args[3];
  for (int i = 0; i < count; i++)
    args[i] = i < conditions ? expr_truth(ctx, operands[i]) : expr_cast(ctx, type, operands[i]);
  const Expr *exponent = op == OP_POW && count == 2 && args[0]->kind != EXPR_NUMBER ? args[1] : NULL;
  if (exponent && exponent->kind == EXPR_NUMBER && fabs(exponent->real) <= LARGEST_EXPANDED_POWER &&
      exponent->real == floor(exponent->real))
    return whole_power(ctx, args[0], (int)exponent->real);
  return expr_op(ctx, op, args);
}

static const Expr *lower_operation(Lowering *l, const Term *term, const Place *place) {
  const Expr **operands = NEW_ARRAY(l->ctx, const Expr *, term->args.count);
  EACH (i, term->args) operands[i] = lower_term(l, term->args.items[i], place);
  return typed_op(l->ctx, term->op, operands, real_type(term, place));
}

static const Expr *lower_foreign(Lowering *l, const Term *term, const Place *place) {
  const Expr **args = NEW_ARRAY(l->ctx, const Expr *, term->args.count);
  EACH (i, term->args)
    args[i] =
        expr_cast(l->ctx, term->foreign->parameters.items[i], lower_term(l, term->args.items[i], place));
  return expr_foreign(l->ctx, term->foreign, args);
}

static const Expr *times_spacing(Context *ctx, const Expr *cells, const Axis *axis) {
  return expr_binary(ctx, OP_MUL, expr_cast(ctx, TYPE_F64, cells), expr_param(ctx, axis->spacing));
}

static const Expr *lower_axis(Context *ctx, const Term *term, const Place *place) {
  const Axis *axis = term->axis;
  if (axis->kind == AXIS_TIME) {
    if (term->in_brackets && place->moment.subscript) return place->moment.subscript;
    return term->as_index ? place->moment.index : times_spacing(ctx, place->moment.step, axis);
  }
  const Expr *index = place->index.along[axis->id];
  if (term->as_index) return expr_plus(ctx, index, axis->first);
  const Expr *half = expr_real(ctx, TYPE_F64, place_is_half(place, axis) ? 0.5 : 0);
  const Expr *cells = expr_binary(ctx, OP_ADD, expr_cast(ctx, TYPE_F64, index), half);
  return expr_binary(ctx, OP_ADD, expr_param(ctx, axis->origin), times_spacing(ctx, cells, axis));
}

static const Expr *lower_table(Lowering *l, const Term *term, const Place *place) {
  Context *ctx = l->ctx;
  const int count = (int)(term->axis->last - term->axis->first + 1);
  void **table = map_pointer_slot(ctx, &l->tables, term->table);
  if (!*table) *table = NEW(ctx, (Table){term->axis->name, count, term->table});
  const Expr *index = place->index.along[term->axis->id];
  const Expr *first = expr_integer(ctx, 0), *last = expr_integer(ctx, count - 1);
  const Expr *value =
      expr_table(ctx, *table, expr_binary(ctx, OP_MAX, expr_binary(ctx, OP_MIN, index, last), first));
  return expr_where(ctx, expr_between(ctx, index, first, last), value, expr_real(ctx, value->type, 0));
}

static const Expr *clock_every(Context *ctx, const FieldDecl *clock, const Place *place) {
  return clock ? field_every(ctx, clock->field) : place->moment.unit;
}

const Expr *lower_subscript(Lowering *l, const Entry *entry, const Expr *every, const Place *place) {
  if (entry->axis->kind != AXIS_TIME)
    return expr_plus(l->ctx, lower_index(l, entry->index, place), -entry->axis->first);
  Place inside = *place;
  inside.moment.subscript = moment_slot(l->ctx, &place->moment, every);
  return lower_index(l, entry->index, &inside);
}

static void shift_in_time(Lowering *l, const Term *term, const Entry *entry, const Place *place,
                          Place *there) {
  Context *ctx = l->ctx;
  const Expr *every = clock_every(ctx, term->field, place);
  if (!entry->offset) {
    place_move(ctx, there, entry->axis, lower_subscript(l, entry, every, place), false, every);
    return;
  }
  const Expr *by = lower_index(l, entry->offset, place);
  Moment *moment = &there->moment;
  moment->step = expr_binary(ctx, OP_ADD, moment->step, expr_binary(ctx, OP_MUL, by, every));
  moment->index = expr_binary(ctx, OP_ADD, moment->index, by);
  moment->slot = expr_binary(ctx, OP_ADD, moment->slot, by);
  moment->level = expr_binary(ctx, OP_ADD, moment->level, by);
  moment->subscript = NULL;
  if (!expr_is(by, 0)) moment->slot_every = NULL;
}

static const Expr *lower_shift(Lowering *l, const Term *term, const Place *place) {
  Place *there = arena_copy(l->ctx, place, sizeof *place);
  EACH (i, term->entries) {
    const Entry *entry = &term->entries.items[i];
    const Axis *axis = entry->axis;
    if (!entry_is_effective(term, entry)) continue;
    if (axis->kind == AXIS_TIME) {
      shift_in_time(l, term, entry, place, there);
      continue;
    }
    const int halves =
        entry->half + (entry->index->free & axis_bit(axis) ? place_is_half(place, axis) : entry->home);
    place_move(l->ctx, there, axis, expr_plus(l->ctx, lower_subscript(l, entry, NULL, place), halves / 2),
               halves % 2, NULL);
    const bool moved = entry->offset && there->index.along[axis->id] != place->index.along[axis->id];
    if (moved || (place->shifted & entry->index->free)) there->shifted |= axis_bit(axis);
  }
  return lower_term(l, term->args.items[0], there);
}

static const Expr *lower_new_term(Lowering *l, const Term *term, const Place *place) {
  switch (term->kind) {
  case TERM_AXIS: return lower_axis(l->ctx, term, place);
  case TERM_TABLE: return lower_table(l, term, place);
  case TERM_READ: return lower_read(l, term, place);
  case TERM_OP: return lower_operation(l, term, place);
  case TERM_FOREIGN: return lower_foreign(l, term, place);
  case TERM_SHIFT: return lower_shift(l, term, place);
  case TERM_TIME_SPACING:
    return times_spacing(l->ctx, clock_every(l->ctx, term->field, place), l->checked->model->time);
  case TERM_DIFF: return lower_derivative(l, term, place);
  case TERM_REDUCE: return lower_reduction(l, term, place);
  case TERM_SCAN: return lower_scan(l, term, place);
  case TERM_SAMPLE: return lower_sample(l, term, place);
  default: error_at(l->ctx, term->pos, "'inject' must be the whole right side of += or -=");
  }
}

// The memo of a term at everything about a place that can affect it.
static __attribute__((noinline)) void **memo_slot(Lowering *l, const Term *term, const Place *place) {
  const AxisSet axes = term->free | place->swept;
  struct {
    Moment moment;
    uint64_t words[9 + MOST_AXES];
  } key;
  const uint64_t fixed[] = {(uintptr_t)term,
                            (uintptr_t)place->limits,
                            (uintptr_t)place->pins,
                            (uintptr_t)l->inlining,
                            place->half & axes,
                            place->shifted & axes,
                            place->lattices[LATTICE_STAGGERED],
                            place->lattices[LATTICE_PERIODIC],
                            (uint64_t)place->depth << 1 | place->single};
  key.moment = place->moment;
  memcpy(key.words, fixed, sizeof fixed);
  size_t count = COUNT_OF(fixed);
  for (AxisSet left = axes; left; left &= left - 1)
    key.words[count++] = (uintptr_t)place->index.along[__builtin_ctzll(left)];
  return map_slot(l->ctx, &l->terms, &key, sizeof key.moment + count * sizeof key.words[0]);
}

const Expr *lower_term(Lowering *l, const Term *term, const Place *place) {
  if (term->kind == TERM_NUMBER) return expr_number(l->ctx, term->number);
  if (term->kind == TERM_PARAM) return expr_param(l->ctx, term->param);
  void **slot = memo_slot(l, term, place);
  if (!*slot) *slot = (void *)lower_new_term(l, term, place);
  return *slot;
}

const Expr *lower_index(Lowering *l, const Term *term, const Place *place) {
  return expr_cast(l->ctx, TYPE_I64, lower_term(l, term, place));
}

const Expr *lower_single_value(Lowering *l, const Term *term, const Place *place) {
  Place settled = *place;
  const AxisList axes = l->checked->model->axes;
  EACH (i, axes)
    if (axes.items[i]->kind == AXIS_SPACE)
      place_set_half(&settled, axes.items[i], term_home(axes.items[i], (TermList){&term, 1, 1}));
  return lower_term(l, term, &settled);
}
