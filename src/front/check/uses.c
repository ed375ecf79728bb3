// What is demanded of an expression where a statement or a declaration uses it.
#include "front/check/check.h"

static AxisSet axes_in_sight(Context *ctx, const Term *term, Map *seen) {
  if (!map_add_pointer(ctx, seen, term)) return 0;
  AxisSet axes =
      term->kind == TERM_REDUCE ? checker_axis_set(term->axes.items, term->axes.count) : term->free;
  for (int i = 0; i < term_child_count(term); i++) axes |= axes_in_sight(ctx, term_child(term, i), seen);
  return axes;
}

static Axis *only_axis(const Checker *checker, AxisSet axes) {
  return __builtin_popcountll(axes) == 1 ? checker->model->axes.items[__builtin_ctzll(axes)] : NULL;
}

const Value *check_value(const Site *site, const Node *node, AxisSet target) {
  Checker *checker = site->checker;
  const AxisSet points = checker_axes_of_kind(checker, AXIS_POINTS);
  Site inner = *site;
  inner.target = target & checker->space;
  inner.points = only_axis(checker, target & points);
  const Value *value = resolve_value(&inner, node);
  bool unfinished = false;
  EACH (i, value->terms) unfinished |= value->terms.items[i]->unfinished;
  if (!unfinished || (target & points)) return value;
  AxisSet in_sight = site->bound;
  Map seen = {0};
  EACH (i, value->terms) in_sight |= axes_in_sight(checker->ctx, value->terms.items[i], &seen);
  inner.points = only_axis(checker, in_sight & points);
  return resolve_value(&inner, node);
}

static void check_finished(Context *ctx, const Term *term) {
  if (!term->unfinished) return;
  if (term->kind == TERM_INJECT)
    error_at(ctx, term->pos, "'inject' must be the whole right side of += or -=");
  if (term->kind == TERM_SAMPLE && !term->axis)
    error_at(ctx, term->pos, "'sample' needs a target with one points axis");
  EACH (i, term->entries)
    if (term->entries.items[i].last) error_at(ctx, term->pos, "a range is allowed only in a target or a box");
  for (int i = 0; i < term_child_count(term); i++) check_finished(ctx, term_child(term, i));
}

// The first of the smallest terms that make an axis free.
static const Term *culprit(const Term *term, const Axis *axis) {
  for (int i = 0; i < term_child_count(term); i++)
    if (term_child(term, i)->free & axis_bit(axis)) return culprit(term_child(term, i), axis);
  return term;
}

void check_use(const Site *site, const Term *term, AxisSet allowed, const char *problem) {
  Checker *checker = site->checker;
  check_finished(checker->ctx, term);
  const AxisSet stray = term->free & ~allowed & ~site->bound;
  if (stray) {
    const Axis *axis = checker->model->axes.items[__builtin_ctzll(stray)];
    error_at(checker->ctx, culprit(term, axis)->pos, "axis '%s' is free here, but %s", axis->name, problem);
  }
  levels_note_reads(site, term, 0);
}

const Term *check_of_parameters(const Site *site, const Term *term, const char *what) {
  Context *ctx = site->checker->ctx;
  if (term->reads_fields || (term->free & site->bound))
    error_at(ctx, term->pos, "%s can use only parameters and constants", what);
  check_use(site, term, 0, format(ctx, "%s cannot vary over it", what));
  return term;
}

Mentions check_mentions(const Site *site, Pos pos, TermList terms, FieldDeclList targets) {
  Checker *checker = site->checker;
  Mentions mentions = {.pos = pos};
  Map seen = {0};
  EACH (i, targets) {
    const Field *field = targets.items[i]->field;
    mentions.f64 |= field->type == TYPE_F64;
    if (field->kind == FIELD_HISTORY && map_add_pointer(checker->ctx, &seen, targets.items[i]))
      PUSH(checker->ctx, mentions.histories, targets.items[i]);
  }
  EACH (i, terms) mentions.f64 |= terms.items[i]->reads_f64;
  const TermList reads = term_history_reads(checker, terms);
  EACH (i, reads)
    if (map_add_pointer(checker->ctx, &seen, reads.items[i]->field))
      PUSH(checker->ctx, mentions.histories, reads.items[i]->field);
  if (!site->time_loop) PUSH(checker->ctx, checker->checked->untimed, mentions);
  return mentions;
}
