// Sines and cosines of one angle are all rational in the tangent of half of it. Where hoisting has left more
// arrays of their products than there are angles, such as the three components of a direction, a stream
// reads those tangents instead: it has arithmetic to spare, and computes each product once for a point.
#include "passes/shapes/stream.h"

enum { LARGEST_PRODUCT = 64 }; // in nodes

static bool is_sine_or_cosine(const Expr *e) { return expr_is_op(e, OP_SIN) || expr_is_op(e, OP_COS); }

// True if a value is a product of sines, cosines and uniform factors. Adds its angles.
static bool is_trigonometric(Context *ctx, const Expr *e, ExprList *angles) {
  if (expr_is_uniform(e)) return true;
  if (is_sine_or_cosine(e) && !expr_list_has(*angles, e->args[0])) PUSH(ctx, *angles, e->args[0]);
  bool product = (expr_is_op(e, OP_MUL) || expr_is_op(e, OP_NEG)) && e->size <= LARGEST_PRODUCT;
  for (int i = 0; product && i < e->count; i++) product = is_trigonometric(ctx, e->args[i], angles);
  return product || is_sine_or_cosine(e);
}

static Stmt *derivation(const Field *field) { return field->initial.items[0]; }
static const Expr *derived_value(const Field *field) {
  return nest_equations(derivation(field))->items[0].value;
}

// It reaches as far beyond the grid as any of the products.
static const Expr *new_tangent(Program *program, FieldList products, const Expr *angle) {
  Context *ctx = program->ctx;
  const Stmt *like = derivation(products.items[0]);
  const Var *vars[MOST_RANK] = {0};
  for (int d = 0; d < like->nest->rank; d++) vars[d] = like->nest->dimensions[d].var;
  Field *field =
      program_add_array(program, "tangent", like->pos, ORIGIN_DERIVED, angle->type, like->nest->rank, vars);
  field->layout = products.items[0]->layout;
  const Expr *entry = expr_read(ctx, field, 0, nest_equations(like)->items[0].target->args);
  const Expr *half = expr_binary(ctx, OP_MUL, expr_real(ctx, angle->type, 0.5), angle);
  Stmt *s = stmt_nest(ctx, like->pos, like->nest, one_equation(ctx, entry, expr_unary(ctx, OP_TAN, half)));
  EACH (i, products)
    for (int d = 0; d < s->nest->rank; d++)
      for (int side = LOW; side <= HIGH; side++) {
        const Nest *other = derivation(products.items[i])->nest;
        if (other->dimensions[d].margin[side] <= s->nest->dimensions[d].margin[side]) continue;
        s->nest->dimensions[d].margin[side] = other->dimensions[d].margin[side];
        s->nest->boxes.items[0].bounds[d][side] = other->boxes.items[0].bounds[d][side];
      }
  field->initial = list_of(ctx, s);
  return entry;
}

// With r = 1 / (1 + t^2), the sine is 2 t r and the cosine is 2 r - 1.
static void replace_angle(Rewriter *rewriter, Map *recomputed, const Expr *angle, const Expr *t) {
  Context *ctx = rewriter->ctx;
  const Expr *one = expr_real(ctx, t->type, 1), *two = expr_real(ctx, t->type, 2);
  const Expr *r =
      expr_binary(ctx, OP_DIV, one, expr_binary(ctx, OP_ADD, one, expr_binary(ctx, OP_MUL, t, t)));
  const Expr *twice = expr_binary(ctx, OP_MUL, two, r);
  rewriter_set(rewriter, expr_unary(ctx, OP_SIN, angle), expr_binary(ctx, OP_MUL, t, twice));
  rewriter_set(rewriter, expr_unary(ctx, OP_COS, angle), expr_binary(ctx, OP_SUB, twice, one));
  map_add_pointer(ctx, recomputed, r);
}

bool recompute_angles(const Stream *stream, const Run *run) {
  Context *ctx = run->program->ctx;
  FieldList products = {0};
  ExprList angles = {0};
  EACH (i, stream->signals) {
    Field *field = (Field *)stream->signals.items[i]->source.field;
    if (!field || field->origin != ORIGIN_DERIVED ||
        !is_trigonometric(ctx, derived_value(field), &(ExprList){0}))
      continue;
    PUSH(ctx, products, field);
    (void)is_trigonometric(ctx, derived_value(field), &angles);
  }
  if (angles.count >= products.count) return false;
  Rewriter rewriter = {.ctx = ctx};
  EACH (i, angles)
    replace_angle(&rewriter, run->recomputed, angles.items[i],
                  new_tangent(run->program, products, angles.items[i]));
  EACH (i, products)
    *map_pointer_slot(ctx, run->recomputed, products.items[i]) =
        (void *)rewrite(&rewriter, derived_value(products.items[i]));
  return true;
}
