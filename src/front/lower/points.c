// Off-grid points. The runtime turns their coordinates into tables; here those become ordinary fields.
#include <string.h>

#include "front/lower/lowering.h"

Axis *hidden_axis(Lowering *l, const char *name, Pos pos, int64_t count, const Expr *size) {
  const int64_t key[] = {count, size ? size->id : -1};
  void **slot = count || size ? map_slot(l->ctx, &l->axes, key, sizeof key) : &(void *){NULL};
  if (*slot) return *slot;
  Model *model = l->checked->model;
  Axis axis = {.name = name, .pos = pos, .kind = count ? AXIS_RANGE : AXIS_PLAIN, .last = count - 1};
  const char *description = format(l->ctx, "number of %ss", name);
  if (size) axis.size = program_hidden_param(l->program, description, pos, ROLE_COUNT, size);
  if (!size && !count)
    axis.size = model_add_param(
        l->ctx, model,
        (Param){.name = description, .pos = pos, .type = TYPE_I64, .role = ROLE_COUNT, .hidden = true});
  return *slot = model_add_axis(l->ctx, model, axis);
}

static Field *add_table(Lowering *l, const char *name, Type type, Axis *rows, Axis *columns) {
  const Field field = {.name = name,
                       .pos = rows->pos,
                       .origin = ORIGIN_RUNTIME,
                       .type = type,
                       .rank = columns ? 2 : 1,
                       .axes = {rows, columns}};
  return model_add_field(l->ctx, l->checked->model, field);
}

static int radius_of(const Axis *points) { return points->sinc ? points->sinc : 1; }

static Footprint footprint_for(Lowering *l, Axis *points, Axis *axis, bool staggered) {
  EACH (i, l->program->footprints) {
    const Footprint known = l->program->footprints.items[i];
    if (known.points == points && known.axis == axis && known.staggered == staggered) return known;
  }
  const char *stem = format(l->ctx, "%s.%s%s", points->name, axis->name, staggered ? "_half" : "");
  Axis *columns = hidden_axis(l, "column", points->pos, 2L * radius_of(points), NULL);
  Footprint footprint = {points, axis, staggered, NULL, NULL};
  footprint.base = add_table(l, format(l->ctx, "%s_base", stem), TYPE_I64, points, NULL);
  footprint.weights = add_table(l, format(l->ctx, "%s_weights", stem), TYPE_F64, points, columns);
  PUSH(l->ctx, l->program->footprints, footprint);
  return footprint;
}

// Interpolates along the points' space axes from number `next` on.
static const Expr *interpolate(Lowering *l, const Term *term, int next, const Place *place) {
  Context *ctx = l->ctx;
  Axis *points = term->axis;
  const Term *operand = term->args.items[0];
  if (next == points->space.count) return expr_cast(ctx, TYPE_F64, lower_term(l, operand, place));
  Axis *axis = points->space.items[next];
  if (!(operand->free & axis_bit(axis))) return interpolate(l, term, next + 1, place);
  const int radius = radius_of(points);
  const Footprint footprint = footprint_for(l, points, axis, term_home(axis, term->args));
  Place *near = arena_copy(ctx, place, sizeof *place);
  const Var *var = local_var(l, term->pos, near, "near", NULL, 2L * radius);
  const Expr *at[] = {place->index.along[points->id], expr_var(ctx, var)};
  const Expr *index =
      expr_binary(ctx, OP_ADD, read_entry(l, footprint.base, 0, at), expr_plus(ctx, at[1], 1 - radius));
  place_move(ctx, near, axis, index, footprint.staggered, NULL);
  const Expr *weight = read_entry(l, footprint.weights, 0, at);
  const Expr *product = expr_binary(ctx, OP_MUL, weight, interpolate(l, term, next + 1, near));
  return expr_reduce(ctx, OP_ADD, var, product, expr_integer(ctx, 0), expr_integer(ctx, 2L * radius - 1));
}

const Expr *lower_sample(Lowering *l, const Term *term, const Place *place) {
  return interpolate(l, term, 0, place);
}

const Spread *spread_for(Lowering *l, Axis *points, Field *target) {
  Context *ctx = l->ctx;
  EACH (i, l->program->spreads) {
    const Spread *known = l->program->spreads.items[i];
    if (known->points == points && known->target == target) return known;
  }
  Spread *spread = NEW(ctx, (Spread){.id = l->program->spreads.count, .points = points, .target = target});
  for (int d = 0; d < target->rank; d++)
    EACH (i, points->space)
      if (points->space.items[i] == target->axes[d]) PUSH(ctx, spread->axes, target->axes[d]);
  Axis *cells = hidden_axis(l, "cell", points->pos, 0, NULL);
  Axis *shares = hidden_axis(l, "share", points->pos, 0, NULL);
  Axis *columns = hidden_axis(l, "column", points->pos, spread->axes.count + 2, NULL);
  const char *stem = format(ctx, "%s.%s", points->name, target->name);
  spread->cells = add_table(l, format(ctx, "%s_cells", stem), TYPE_I64, cells, columns);
  spread->sources = add_table(l, format(ctx, "%s_sources", stem), TYPE_I64, shares, NULL);
  spread->weights = add_table(l, format(ctx, "%s_weights", stem), TYPE_F64, shares, NULL);
  PUSH(ctx, l->program->spreads, spread);
  return spread;
}
