// Scalars, vectors and tensors of terms.
#include "front/check/checker.h"

Value *value_blank(Checker *checker, int rank, AxisList axes) {
  const int count = rank == 0 ? 1 : rank == 1 ? axes.count : axes.count * axes.count;
  return NEW(checker->ctx, (Value){rank, axes, {NEW_ARRAY(checker->ctx, const Term *, count), count, count}});
}

Value *value_like(Checker *checker, const Value *value) {
  return value_blank(checker, value->rank, value->axes);
}

const Value *value_scalar(Checker *checker, const Term *term) {
  Value *value = value_blank(checker, 0, (AxisList){0});
  value->terms.items[0] = term;
  return value;
}

const char *value_kind(const Value *value) {
  return value->rank == 0 ? "scalar" : value->rank == 1 ? "vector" : "tensor";
}

AxisSet value_free(const Value *value) {
  AxisSet axes = 0;
  EACH (i, value->terms) axes |= value->terms.items[i]->free;
  return axes;
}

static const char *axes_text(Checker *checker, const Value *value) {
  return checker_axis_names(checker, value->axes.items, value->axes.count, 0);
}

void value_check_sizes(Checker *checker, Pos pos, const Value *a, const Value *b) {
  if (a->rank && b->rank && a->axes.count != b->axes.count)
    error_at(checker->ctx, pos, "a %s over (%s) does not match a %s over (%s)", value_kind(a),
             axes_text(checker, a), value_kind(b), axes_text(checker, b));
}

void value_check_shape(Checker *checker, Pos pos, const Value *target, const Value *value) {
  const Term *first = value_at(value, 0);
  const bool is_zero = !value->rank && first->kind == TERM_NUMBER && number_to_double(first->number) == 0;
  if (target->rank != value->rank && !is_zero)
    error_at(checker->ctx, pos, "expected a %s, found a %s", value_kind(target), value_kind(value));
  value_check_sizes(checker, pos, target, value);
}

const Value *value_binary(Checker *checker, Pos pos, Op op, const Value *a, const Value *b) {
  Value *result = value_like(checker, a->rank ? a : b);
  EACH (i, result->terms)
    result->terms.items[i] = term_binary(checker, pos, op, value_at(a, i), value_at(b, i));
  return result;
}

const Value *value_component(Checker *checker, const Value *value, const Node *word) {
  Context *ctx = checker->ctx;
  const int size = value->axes.count;
  StringList names = {0};
  for (int i = 0; value->rank && i < value->terms.count; i++) {
    const char *row = value->rank == 2 ? value->axes.items[i / size]->name : "";
    PUSH(ctx, names, format(ctx, "%s%s", row, value->axes.items[i % size]->name));
  }
  const int found = words_find(names, word->text);
  if (found >= 0) return value_scalar(checker, value_at(value, found));
  const char *hint = suggestion(ctx, word->text, names);
  if (!*hint && names.count) hint = format(ctx, "; it has %s", words_join(ctx, names));
  error_at(ctx, word->pos, "this %s has no component '%s'%s", value_kind(value), word->text, hint);
}
