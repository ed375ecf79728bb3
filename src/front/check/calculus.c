// Derivatives, and the operators on vectors and tensors.
#include "front/check/resolve.h"

// The options of one call, as they apply to space derivatives.
typedef struct {
  Checker *checker;
  Pos pos;
  Side side;
  int order;
  ValueList weights;
} Scheme;

static Side side_of(const Site *site, const Node *node) {
  Context *ctx = site->checker->ctx;
  const StringList sides = words_split(ctx, SIDE_WORDS);
  const Scope *scope = site->scope;
  while (node->kind == NODE_NAME) {
    if (words_find(sides, node->text) >= 0) return (Side)words_find(sides, node->text);
    const Symbol *let = scope_find(scope, node->text);
    if (!let || (let->kind != SYMBOL_LET && let->kind != SYMBOL_ARGUMENT) || let->formals.count) break;
    checker_spend(site->checker, node->pos);
    scope = let->scope;
    node = let->body;
  }
  error_at(ctx, node->pos, "'side' must be center, half, left or right%s",
           node->kind == NODE_NAME ? suggestion(ctx, node->text, sides) : "");
}

static ValueList weights_of(const Site *site, const Node *node) {
  checker_descend(site->checker, node->pos);
  const ValueList weights = resolve_items(site, node);
  checker_ascend(site->checker);
  bool scalars = weights.count > 0;
  EACH (i, weights) scalars &= !weights.items[i]->rank;
  if (!scalars) error_at(site->checker->ctx, node->pos, "'weights' must be a list of scalars");
  return weights;
}

static const Scheme *scheme_of(const Site *site, const Node *call) {
  Context *ctx = site->checker->ctx;
  const Node *side = call_option(call, "side"), *order = call_option(call, "order");
  const Node *weights = call_option(call, "weights");
  Scheme *scheme = NEW_ARRAY(ctx, Scheme, 1);
  scheme->checker = site->checker;
  scheme->pos = call->pos;
  scheme->side = side ? side_of(site, side) : SIDE_CENTER;
  const bool one_sided = scheme->side == SIDE_LEFT || scheme->side == SIDE_RIGHT;
  if (order) scheme->order = (int)resolve_whole(site, order, "'order'", 1, MOST_ORDER);
  if (order && scheme->order % 2 && !one_sided)
    error_at(ctx, order->pos, "a centred derivative needs an even order, not %d", scheme->order);
  if (weights) scheme->weights = weights_of(site, weights);
  if (weights && one_sided)
    error_at(ctx, call->pos, "'weights' are centred, so they cannot go with side=%s",
             scheme->side == SIDE_LEFT ? "left" : "right");
  return scheme;
}

static const Term *space_diff(const Scheme *scheme, const Term *operand, Axis *axis, int degree) {
  Term *term = term_start(scheme->checker, TERM_DIFF, scheme->pos, operand);
  EACH (i, scheme->weights) PUSH(scheme->checker->ctx, term->args, value_at(scheme->weights.items[i], 0));
  term->axis = axis;
  term->degree = degree;
  term->order = scheme->order;
  term->side = scheme->side;
  return term_finish(scheme->checker, term);
}

static const Term *steps_away(Checker *checker, Pos pos, const Term *operand, int steps) {
  Axis *time = checker->model->time;
  const Term *offset = term_integer(checker, pos, steps);
  const Term *index = term_binary(checker, pos, OP_ADD, term_axis(checker, pos, time, true, true), offset);
  Entry entry = {.axis = time, .index = index, .offset = offset};
  return term_shift(checker, pos, operand, (EntryList){&entry, 1, 1});
}

static const Term *time_diff(Checker *checker, Pos pos, const Term *operand, int degree, Side side) {
  Term *spacing = term_start(checker, TERM_TIME_SPACING, pos, NULL);
  spacing->field = operand->clock;
  const Term *dt = term_finish(checker, spacing);
  const int ahead = side != SIDE_LEFT, behind = side != SIDE_RIGHT;
  const Term *later = steps_away(checker, pos, operand, ahead);
  const Term *earlier = steps_away(checker, pos, operand, -behind);
  const Term *span = term_integer(checker, pos, ahead + behind);
  if (degree == 1)
    return term_binary(checker, pos, OP_DIV, term_binary(checker, pos, OP_SUB, later, earlier),
                       term_binary(checker, pos, OP_MUL, span, dt));
  const Term *rise =
      term_binary(checker, pos, OP_SUB, later, term_binary(checker, pos, OP_MUL, span, operand));
  return term_binary(checker, pos, OP_DIV, term_binary(checker, pos, OP_ADD, rise, earlier),
                     term_binary(checker, pos, OP_MUL, dt, dt));
}

static const Value *diff_in_time(const Site *site, const Node *call, const Value *value, int degree) {
  const Node *option = call_option(call, "side");
  const Side side = option ? side_of(site, option) : degree == 1 ? SIDE_RIGHT : SIDE_CENTER;
  if (call->options.count > (option != NULL) || side == SIDE_HALF || degree > 2 ||
      (degree == 2 && side != SIDE_CENTER))
    error_at(site->checker->ctx, call->pos,
             "a time derivative is diff(e, t), with side=left, right or center, or diff(e, t, 2)");
  Value *result = value_like(site->checker, value);
  EACH (i, result->terms)
    result->terms.items[i] = time_diff(site->checker, call->pos, value_at(value, i), degree, side);
  return result;
}

const Value *builtin_diff(const Site *site, const Node *call, const Value *value) {
  const NodeList args = call->items;
  const int degree =
      args.count == 3 ? (int)resolve_whole(site, args.items[2], "the degree of a derivative", 1, MOST_DEGREE)
                      : 1;
  Axis *axis = resolve_axis(site, args.items[1]);
  if (axis->kind == AXIS_TIME) return diff_in_time(site, call, value, degree);
  if (axis->kind != AXIS_SPACE)
    error_at(site->checker->ctx, call->pos, "cannot differentiate along '%s': it is not a space or time axis",
             axis->name);
  const Scheme *scheme = scheme_of(site, call);
  Value *result = value_like(site->checker, value);
  EACH (i, result->terms) result->terms.items[i] = space_diff(scheme, value_at(value, i), axis, degree);
  return result;
}

// The operand's free space axes or, if it has none, the target's or the model's.
static AxisList free_space(const Site *site, const Node *call, const Value *value) {
  const Checker *checker = site->checker;
  const AxisSet own = value_free(value) & checker->space;
  if (!checker->space) error_at(checker->ctx, call->pos, "'%s' needs a space axis", call->text);
  return checker_axes(checker, own ? own : site->target ? site->target : checker->space);
}

// The axes of an operator that takes ranks `least` to `most`; one for each component of a vector's row.
static AxisList operator_space(const Site *site, const Node *call, const Value *value, int least, int most) {
  const Checker *checker = site->checker;
  const bool fits =
      !value->rank || __builtin_popcountll(value_free(value) & checker->space) == value->axes.count;
  const AxisList space = fits ? free_space(site, call, value) : value->axes;
  if (value->rank < least || value->rank > most)
    error_at(checker->ctx, call->pos, "cannot apply '%s' to a %s", call->text, value_kind(value));
  return space;
}

const Value *builtin_laplace(const Site *site, const Node *call, const Value *value) {
  const AxisList space = free_space(site, call, value);
  const Scheme *scheme = scheme_of(site, call);
  Value *result = value_like(site->checker, value);
  EACH (i, result->terms) {
    const Term **sum = &result->terms.items[i];
    EACH (d, space)
      *sum = term_plus(site->checker, call->pos, *sum,
                       space_diff(scheme, value_at(value, i), space.items[d], 2));
  }
  return result;
}

const Value *builtin_grad(const Site *site, const Node *call, const Value *value) {
  const AxisList space = operator_space(site, call, value, 0, 1);
  const Scheme *scheme = scheme_of(site, call);
  Value *result = value_blank(site->checker, value->rank + 1, value->rank ? value->axes : space);
  EACH (i, value->terms)
    EACH (d, space)
      result->terms.items[i * space.count + d] = space_diff(scheme, value_at(value, i), space.items[d], 1);
  return result;
}

const Value *builtin_div(const Site *site, const Node *call, const Value *value) {
  const AxisList space = operator_space(site, call, value, 1, 2);
  const Scheme *scheme = scheme_of(site, call);
  Value *result = value_blank(site->checker, value->rank - 1, space);
  EACH (row, result->terms)
    EACH (d, space) {
      const Term *part = space_diff(scheme, value_at(value, row * space.count + d), space.items[d], 1);
      result->terms.items[row] = term_plus(site->checker, call->pos, result->terms.items[row], part);
    }
  return result;
}

const Value *builtin_curl(const Site *site, const Node *call, const Value *value) {
  const AxisList space = operator_space(site, call, value, 1, 1);
  if (space.count != 3) error_at(site->checker->ctx, call->pos, "'curl' needs three space axes");
  const Scheme *scheme = scheme_of(site, call);
  Value *result = value_blank(site->checker, 1, space);
  EACH (i, space) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    result->terms.items[i] = term_binary(site->checker, call->pos, OP_SUB,
                                         space_diff(scheme, value_at(value, k), space.items[j], 1),
                                         space_diff(scheme, value_at(value, j), space.items[k], 1));
  }
  return result;
}

// Contracts the last axis of the first operand with the first of the second.
const Value *builtin_dot(const Site *site, const Node *call, const Value *value) {
  Checker *checker = site->checker;
  const int size = operator_space(site, call, value, 1, 2).count;
  const Value *other = resolve_value(site, call->items.items[1]);
  if (!other->rank) error_at(checker->ctx, call->items.items[1]->pos, "cannot apply 'dot' to a scalar");
  value_check_sizes(checker, call->pos, value, other);
  Value *result =
      value_blank(checker, value->rank + other->rank - 2, (value->rank == 2 ? value : other)->axes);
  const int columns = other->rank == 2 ? size : 1;
  EACH (i, result->terms)
    for (int k = 0; k < size; k++) {
      const Term *a = value_at(value, i / columns * size + k),
                 *b = value_at(other, k * columns + i % columns);
      result->terms.items[i] = term_plus(checker, call->pos, result->terms.items[i],
                                         term_binary(checker, call->pos, OP_MUL, a, b));
    }
  return result;
}

const Value *builtin_transpose(const Site *site, const Node *call, const Value *value) {
  const int size = operator_space(site, call, value, 2, 2).count;
  Value *result = value_like(site->checker, value);
  EACH (i, result->terms) result->terms.items[i] = value_at(value, i % size * size + i / size);
  return result;
}

const Value *builtin_trace(const Site *site, const Node *call, const Value *value) {
  const int size = operator_space(site, call, value, 2, 2).count;
  const Term *sum = NULL;
  for (int i = 0; i < size; i++)
    sum = term_plus(site->checker, call->pos, sum, value_at(value, i * size + i));
  return value_scalar(site->checker, sum);
}

const Value *builtin_diag(const Site *site, const Node *call, const Value *value) {
  const AxisList space = operator_space(site, call, value, 0, 0);
  const Term *zero = term_structural_zero(site->checker, call->pos);
  Value *result = value_blank(site->checker, 2, space);
  EACH (i, result->terms) result->terms.items[i] = i % (space.count + 1) ? zero : value_at(value, 0);
  return result;
}
