// A space derivative is a weighted sum over a stencil variable.
#include "front/lower/lowering.h"
#include "front/lower/weights.h"

// Sample points one cell apart; the first is `first` half cells from the evaluation point.
typedef struct {
  int first, count;
} Stencil;

static Stencil taylor_stencil(const Term *term, int order, bool between) {
  const int count = term->degree + order;
  if (term->side == SIDE_RIGHT) return (Stencil){between, count};
  if (term->side == SIDE_LEFT) return (Stencil){-between - 2 * (count - 1), count};
  const int reach = count - 1 - ((count - 1) % 2 != between);
  return (Stencil){-reach, reach + 1};
}

static const Table *weight_table(Lowering *l, int degree, Stencil stencil, Type real) {
  const int key[] = {degree, stencil.first, stencil.count, (int)real};
  void **slot = map_slot(l->ctx, &l->tables, key, sizeof key);
  if (*slot) return *slot;
  double *weights = NEW_ARRAY(l->ctx, double, stencil.count);
  Number *values = NEW_ARRAY(l->ctx, Number, stencil.count);
  taylor_weights(degree, stencil.first, stencil.count, weights);
  for (int i = 0; i < stencil.count; i++) values[i] = number_convert(number_real(weights[i]), real);
  return *slot = NEW(l->ctx, (Table){"weights", stencil.count, values});
}

// The operand at sample point `k` of a stencil.
static const Expr *sample_point(Lowering *l, const Term *term, const Place *place, Stencil stencil,
                                const Expr *k) {
  const Term *operand = term->args.items[0];
  const Axis *axis = term->axis;
  Place *there = arena_copy(l->ctx, place, sizeof *place);
  if (operand->free & axis_bit(axis)) {
    const int halves = place_is_half(place, axis) + stencil.first, half = halves & 1;
    const Expr *first = expr_plus(l->ctx, place->index.along[axis->id], (halves - half) / 2);
    place_move(l->ctx, there, axis, expr_binary(l->ctx, OP_ADD, first, k), half, NULL);
    there->shifted = place->shifted | (stencil.count > 1 ? axis_bit(axis) : 0);
  }
  return expr_cast(l->ctx, real_type(term, place), lower_term(l, operand, there));
}

static const Expr *given_sum(Lowering *l, const Term *term, const Place *place, bool between) {
  const Stencil stencil = {2 - term->args.count, term->args.count - 1};
  if (stencil.count % 2 == between)
    error_at(l->ctx, term->pos, "%d weights cannot be centred here; %s number is needed", stencil.count,
             between ? "an even" : "an odd");
  const Type real = real_type(term, place);
  Place *exact = arena_copy(l->ctx, place, sizeof *place);
  exact->single = false;
  const Expr *sum = expr_real(l->ctx, real, 0);
  for (int k = 0; k < stencil.count; k++) {
    const Expr *weight = expr_cast(l->ctx, real, lower_term(l, term->args.items[k + 1], exact));
    const Expr *value = sample_point(l, term, place, stencil, expr_integer(l->ctx, k));
    sum = expr_binary(l->ctx, OP_ADD, sum, expr_binary(l->ctx, OP_MUL, weight, value));
  }
  return sum;
}

static const Expr *taylor_sum(Lowering *l, const Term *term, const Place *place, bool between) {
  Context *ctx = l->ctx;
  const Stencil stencil = taylor_stencil(term, term->order ? term->order : l->checked->order, between);
  const Table *table = weight_table(l, term->degree, stencil, real_type(term, place));
  Place *inside = arena_copy(ctx, place, sizeof *place);
  const Var *var = local_var(l, term->pos, inside, "k", NULL, stencil.count);
  const Expr *k = expr_var(ctx, var), *weight = expr_table(ctx, table, k);
  const Expr *product = expr_binary(ctx, OP_MUL, weight, sample_point(l, term, inside, stencil, k));
  bool any_zero = false;
  for (int i = 0; i < table->count; i++) any_zero |= table->values[i].real == 0;
  // A point with no weight is not part of the stencil, so a NaN there has no effect.
  if (any_zero) product = expr_where(ctx, expr_truth(ctx, weight), product, expr_real(ctx, product->type, 0));
  return expr_reduce(ctx, OP_ADD, var, product, expr_integer(ctx, 0), expr_integer(ctx, stencil.count - 1));
}

const Expr *lower_derivative(Lowering *l, const Term *term, const Place *place) {
  Context *ctx = l->ctx;
  const Type real = real_type(term, place);
  const bool given = term->args.count > 1,
             between = term_samples_between(term, place_is_half(place, term->axis));
  const Expr *sum = given ? given_sum(l, term, place, between) : taylor_sum(l, term, place, between);
  if (!given && !(term->args.items[0]->free & axis_bit(term->axis))) return expr_real(ctx, real, 0);
  const Expr *one = expr_real(ctx, TYPE_F64, 1), *power = one;
  for (int n = 0; n < term->degree; n++)
    power = expr_binary(ctx, OP_MUL, power, expr_param(ctx, term->axis->spacing));
  return expr_binary(ctx, OP_MUL, expr_cast(ctx, real, expr_binary(ctx, OP_DIV, one, power)), sum);
}
