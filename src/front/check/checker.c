// The checker's budgets, sets of axes and lists of words.
#include "front/check/checker.h"

#include <string.h>

void checker_spend(Checker *checker, Pos pos) {
  if (++checker->spent > MOST_TERMS)
    error_at(checker->ctx, pos,
             "the model is too large once lets and procs are expanded; the limit is %d terms", MOST_TERMS);
}

void checker_descend(Checker *checker, Pos pos) {
  if (++checker->depth > MOST_DEPTH)
    error_at(checker->ctx, pos, "this is nested too deeply once names are expanded; the limit is %d levels",
             MOST_DEPTH);
}

void checker_ascend(Checker *checker) { checker->depth--; }

AxisList checker_axes(const Checker *checker, AxisSet set) {
  AxisList axes = {0};
  EACH (i, checker->model->axes)
    if (set >> i & 1) PUSH(checker->ctx, axes, checker->model->axes.items[i]);
  return axes;
}

AxisSet checker_axes_of_kind(const Checker *checker, AxisKind kind) {
  AxisSet set = 0;
  EACH (i, checker->model->axes)
    if (checker->model->axes.items[i]->kind == kind) set |= (AxisSet)1 << i;
  return set;
}

AxisSet checker_axis_set(Axis *const *axes, int count) {
  AxisSet set = 0;
  for (int i = 0; i < count; i++) set |= axis_bit(axes[i]);
  return set;
}

AxisSet checker_time(const Checker *checker) {
  return checker->model->time ? axis_bit(checker->model->time) : 0;
}

const char *checker_axis_names(const Checker *checker, Axis *const *axes, int count, AxisSet omitted) {
  StringList names = {0};
  for (int i = 0; i < count; i++)
    if (!(omitted & axis_bit(axes[i]))) PUSH(checker->ctx, names, axes[i]->name);
  return words_join(checker->ctx, names);
}

int words_find(StringList words, const char *word) {
  EACH (i, words)
    if (same_text(words.items[i], word)) return i;
  return -1;
}

StringList words_split(Context *ctx, const char *spaced) {
  StringList words = {0};
  for (char *rest = arena_copy(ctx, spaced, strlen(spaced) + 1); rest && *rest;)
    PUSH(ctx, words, strsep(&rest, " "));
  return words;
}

const char *words_join(Context *ctx, StringList words) {
  Text text = {.ctx = ctx};
  EACH (i, words) text_add(&text, "%s%s", i ? ", " : "", words.items[i]);
  return text_string(&text);
}
