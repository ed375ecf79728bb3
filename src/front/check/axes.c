// Declarations of axes and points, with the parameters that they bring.
#include <inttypes.h>

#include "front/check/check.h"

enum { LEAST_SINC = 2, MOST_SINC = 10 };

static Param *axis_param(const Site *site, const Axis *axis, char prefix, Type type, const Term *value) {
  Context *ctx = site->checker->ctx;
  const char *name = format(ctx, "%c%s", prefix, axis->name);
  if (scope_declares(site->scope, name))
    error_at(ctx, axis->pos, "'%s' is already declared; the axis '%s' brings a parameter of that name", name,
             axis->name);
  return declare_param(site, name, axis->pos, type, value);
}

static Axis *add_axis(const Site *site, const Node *name, AxisKind kind, const Term *size) {
  Checker *checker = site->checker;
  Context *ctx = checker->ctx;
  if (checker->model->axes.count == MOST_AXES)
    error_at(ctx, name->pos, "a model can have at most %d axes", MOST_AXES);
  Axis *axis =
      model_add_axis(ctx, checker->model, (Axis){.name = name->text, .pos = name->pos, .kind = kind});
  scope_declare(ctx, site->scope, name->text, name->pos,
                NEW(ctx, (Symbol){.kind = SYMBOL_AXIS, .axis = axis}));
  if (kind == AXIS_SPACE) checker->space |= axis_bit(axis);
  if (kind == AXIS_RANGE) return axis;
  axis->size = axis_param(site, axis, 'n', TYPE_I64, size);
  axis->size->role = kind == AXIS_TIME || kind == AXIS_POINTS ? ROLE_COUNT : ROLE_SIZE;
  return axis;
}

static const Term *attribute_or(const Site *site, const Node *node, const char *word, Pos pos,
                                int otherwise) {
  const Term *value = attribute_value(site, node, word);
  return value ? value : term_integer(site->checker, pos, otherwise);
}

static const Term *spacing_of(const Site *site, const Node *node, const Axis *axis) {
  Checker *checker = site->checker;
  const Term *length = attribute_value(site, node, axis->by_extent ? "extent" : "period");
  if (!length) return attribute_or(site, node, "spacing", axis->pos, 1);
  const Term *cells = term_param(checker, axis->pos, axis->size);
  if (axis->by_extent)
    cells = term_binary(checker, axis->pos, OP_SUB, cells, term_integer(checker, axis->pos, 1));
  return term_binary(checker, axis->pos, OP_DIV, length, cells);
}

void declare_space(const Site *site, const Node *node) {
  static const AttributeRule RULES[] = {{"size", 1, false},
                                        {"spacing", 1, true},
                                        {"extent", 1, true},
                                        {"period", 1, true},
                                        {"origin", 1, false}};
  attributes_check(site->checker->ctx, node, RULES, COUNT_OF(RULES));
  EACH (i, node->items) {
    Axis *axis = add_axis(site, node->items.items[i], AXIS_SPACE, attribute_value(site, node, "size"));
    axis->by_extent = attribute_find(node, "extent") != NULL;
    axis->spacing = axis_param(site, axis, 'd', TYPE_F64, spacing_of(site, node, axis));
    axis->origin = axis_param(site, axis, 'o', TYPE_F64, attribute_or(site, node, "origin", axis->pos, 0));
  }
}

void declare_time(const Site *site, const Node *node) {
  static const AttributeRule RULES[] = {{"steps", 1, false}, {"spacing", 1, false}};
  Model *model = site->checker->model;
  attributes_check(site->checker->ctx, node, RULES, COUNT_OF(RULES));
  EACH (i, node->items) {
    if (model->time)
      error_at(site->checker->ctx, node->items.items[i]->pos, "a model has only one time axis");
    model->time = add_axis(site, node->items.items[i], AXIS_TIME, attribute_value(site, node, "steps"));
    model->time->spacing = axis_param(site, model->time, 'd', TYPE_F64, spacing_of(site, node, model->time));
  }
}

static void add_range_axis(const Site *site, const Node *name, NodeList ends) {
  Context *ctx = site->checker->ctx;
  const char *what = "a bound of a range axis";
  const int64_t first = resolve_whole(site, ends.items[0], what, -MOST_RANGE_BOUND, MOST_RANGE_BOUND);
  const int64_t last = resolve_whole(site, ends.items[1], what, -MOST_RANGE_BOUND, MOST_RANGE_BOUND);
  if (last < first) error_at(ctx, name->pos, "the range of '%s' is empty", name->text);
  if (last - first >= MOST_RANGE_LENGTH)
    error_at(ctx, name->pos, "a range axis can have at most %d entries; declare a longer axis with 'size'",
             MOST_RANGE_LENGTH);
  Axis *axis = add_axis(site, name, AXIS_RANGE, NULL);
  axis->first = first;
  axis->last = last;
}

void declare_axes(const Site *site, const Node *node) {
  static const AttributeRule RULES[] = {{"size", 1, true}, {"range", 2, true}};
  attributes_check(site->checker->ctx, node, RULES, COUNT_OF(RULES));
  const Node *range = attribute_find(node, "range");
  EACH (i, node->items) {
    if (range)
      add_range_axis(site, node->items.items[i], range->items);
    else
      add_axis(site, node->items.items[i], AXIS_PLAIN, attribute_value(site, node, "size"));
  }
}

static int sinc_radius(const Site *site, const Node *attribute) {
  const Node *node = attribute->items.items[0];
  const int64_t radius = resolve_whole(site, node, "the sinc radius", INT64_MIN, INT64_MAX);
  if (radius < LEAST_SINC || radius > MOST_SINC)
    error_at(site->checker->ctx, node->pos, "the sinc radius must be %d to %d, not %" PRId64, LEAST_SINC,
             MOST_SINC, radius);
  return (int)radius;
}

static void add_point(const Site *site, Stored *stored, const Value *point) {
  Context *ctx = site->checker->ctx;
  if (point->terms.count != stored->points->space.count)
    error_at(ctx, value_at(point, 0)->pos, "a point has one coordinate per space axis declared before it: %d",
             stored->points->space.count);
  EACH (i, point->terms) {
    check_use(site, value_at(point, i), stored->listed ? 0 : axis_bit(stored->points),
              "a point cannot vary over it");
    PUSH(ctx, stored->coordinates, value_at(point, i));
  }
}

static void add_coordinates(const Site *site, Stored *stored, const Node *node) {
  const ValueList items = resolve_items(site, node);
  stored->listed = items.count > 0;
  if (!stored->listed) add_point(site, stored, resolve_value(site, node));
  EACH (i, items) add_point(site, stored, items.items[i]);
  const Term **count = &site->checker->checked->defaults.items[stored->points->size->id];
  if (stored->listed && !*count) *count = term_integer(site->checker, stored->points->pos, items.count);
}

void declare_points(const Site *site, const Node *node) {
  static const AttributeRule RULES[] = {{"count", 1, false}, {"sinc", 1, false}};
  Checker *checker = site->checker;
  attributes_check(checker->ctx, node, RULES, COUNT_OF(RULES));
  const Node *sinc = attribute_find(node, "sinc");
  EACH (i, node->items) {
    if (!checker->space) error_at(checker->ctx, node->items.items[i]->pos, "points need a space axis");
    Stored stored = {
        .points = add_axis(site, node->items.items[i], AXIS_POINTS, attribute_value(site, node, "count"))};
    stored.points->space = checker_axes(checker, checker->space);
    if (sinc) stored.points->sinc = sinc_radius(site, sinc);
    if (node->first) add_coordinates(site, &stored, node->first);
    PUSH(checker->ctx, checker->checked->stored, stored);
  }
}
