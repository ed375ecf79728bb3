// Calls of built-in and imported functions.
#include <limits.h>

#include "front/check/resolve.h"

enum { MANY = INT_MAX };

// A built-in that is not an operator. It takes the value of its first argument, unless `apply` is NULL.
typedef struct {
  const char *name;
  int fewest, most;
  const char *options;
  const Value *(*apply)(const Site *site, const Node *call, const Value *value);
  Reduction reduction;
} Builtin;

static const Builtin *find_builtin(const char *name);

const Node *call_option(const Node *call, const char *name) {
  EACH (i, call->options)
    if (same_text(call->options.items[i]->text, name)) return call->options.items[i]->first;
  return NULL;
}

// The axes of a reduction that lists none.
static AxisList all_free_axes(const Site *site, const Node *call, const Term *operand) {
  const Checker *checker = site->checker;
  const AxisSet axes = operand->free & ~site->bound;
  if ((axes & checker_time(checker)) && !operand->clock)
    error_at(checker->ctx, call->pos,
             "outside a time loop, this '%s' would also run over '%s', though it reads no history; list the "
             "axes to reduce, or write the one time that was meant",
             call->text, checker->model->time->name);
  return checker_axes(checker, axes);
}

static const Value *reduce(const Site *site, const Node *call, const Value *value) {
  Checker *checker = site->checker;
  AxisList axes = {0};
  for (int i = 1; i < call->items.count; i++)
    PUSH(checker->ctx, axes, resolve_axis(site, call->items.items[i]));
  if (__builtin_popcountll(checker_axis_set(axes.items, axes.count)) != axes.count)
    error_at(checker->ctx, call->pos, "an axis is reduced twice");
  Value *result = value_like(checker, value);
  EACH (i, result->terms) {
    Term *term = term_start(checker, TERM_REDUCE, call->pos, value_at(value, i));
    term->reduction = find_builtin(call->text)->reduction;
    term->axes = axes.count ? axes : all_free_axes(site, call, value_at(value, i));
    result->terms.items[i] = term_finish(checker, term);
  }
  return result;
}

static const Value *scan(const Site *site, const Node *call, const Value *value) {
  Checker *checker = site->checker;
  const Node *option = call_option(call, "exclusive");
  const bool exclusive =
      option && number_to_double(term_constant(checker, resolve_constant(site, option, "'exclusive'"))) != 0;
  Value *result = value_like(checker, value);
  EACH (i, result->terms) {
    Term *term = term_start(checker, TERM_SCAN, call->pos, value_at(value, i));
    term->reduction = find_builtin(call->text)->reduction;
    term->axis = resolve_axis(site, call->items.items[1]);
    term->exclusive = exclusive;
    result->terms.items[i] = term_finish(checker, term);
  }
  return result;
}

static const Value *sample(const Site *site, const Node *call, const Value *value) {
  Value *result = value_like(site->checker, value);
  EACH (i, result->terms) {
    Term *term = term_start(site->checker, TERM_SAMPLE, call->pos, value_at(value, i));
    term->axis = site->points;
    result->terms.items[i] = term_finish(site->checker, term);
  }
  return result;
}

// Each term's `axes` are the points axes that are free in any component.
static const Value *inject(const Site *site, const Node *call, const Value *value) {
  Checker *checker = site->checker;
  const TermList reads = term_history_reads(checker, value->terms);
  EACH (i, reads)
    if (reads.items[i]->field->every)
      error_at(
          checker->ctx, reads.items[i]->pos,
          "cannot inject the history '%s': it declares 'every', so steps would be skipped; a history that "
          "keeps every step was probably meant",
          reads.items[i]->field->field->name);
  Value *result = value_like(checker, value);
  EACH (i, result->terms) {
    Term *term = term_start(checker, TERM_INJECT, call->pos, value_at(value, i));
    term->axes = checker_axes(checker, value_free(value) & checker_axes_of_kind(checker, AXIS_POINTS));
    result->terms.items[i] = term_finish(checker, term);
  }
  return result;
}

static const Builtin BUILTINS[] = {
    {"index", 1, 1, "", NULL, 0},
    {"sum", 1, MANY, "", reduce, REDUCE_SUM},
    {"prod", 1, MANY, "", reduce, REDUCE_PROD},
    {"minval", 1, MANY, "", reduce, REDUCE_MIN},
    {"maxval", 1, MANY, "", reduce, REDUCE_MAX},
    {"argmin", 2, 2, "", reduce, REDUCE_ARGMIN},
    {"argmax", 2, 2, "", reduce, REDUCE_ARGMAX},
    {"cumsum", 2, 2, "exclusive", scan, REDUCE_SUM},
    {"cumprod", 2, 2, "exclusive", scan, REDUCE_PROD},
    {"sample", 1, 1, "", sample, 0},
    {"inject", 1, 1, "", inject, 0},
    {"diff", 2, 3, "order side weights", builtin_diff, 0},
    {"laplace", 1, 1, "order side", builtin_laplace, 0},
    {"grad", 1, 1, "order side", builtin_grad, 0},
    {"div", 1, 1, "order side", builtin_div, 0},
    {"curl", 1, 1, "order side", builtin_curl, 0},
    {"dot", 2, 2, "", builtin_dot, 0},
    {"transpose", 1, 1, "", builtin_transpose, 0},
    {"trace", 1, 1, "", builtin_trace, 0},
    {"diag", 1, 1, "", builtin_diag, 0},
};

static const Builtin *find_builtin(const char *name) {
  for (int i = 0; i < COUNT_OF(BUILTINS); i++)
    if (same_text(BUILTINS[i].name, name)) return &BUILTINS[i];
  return NULL;
}

// OP_COUNT if no operator is called by that name.
static Op find_function(const char *name) {
  Op op = 0;
  while (op < OP_COUNT && (OPS[op].symbol || !same_text(OPS[op].name, name))) op++;
  return op;
}

bool builtin_exists(const char *name) { return find_builtin(name) || find_function(name) != OP_COUNT; }

bool builtin_knows(const char *name) {
  return builtin_exists(name) || same_text(name, "pi") || same_text(name, "interior");
}

void builtin_add_names(Context *ctx, StringList *names) {
  PUSH(ctx, *names, "pi");
  PUSH(ctx, *names, "interior");
  for (int i = 0; i < COUNT_OF(BUILTINS); i++) PUSH(ctx, *names, BUILTINS[i].name);
  for (Op op = 0; op < OP_COUNT; op++)
    if (!OPS[op].symbol) PUSH(ctx, *names, OPS[op].name);
}

static void check_arguments(Context *ctx, const Node *call, int fewest, int most, const char *options) {
  if (call->items.count < fewest || call->items.count > most) {
    const char *wanted = fewest == most ? format(ctx, "%d", fewest)
                         : most == MANY ? format(ctx, "at least %d", fewest)
                                        : format(ctx, "%d or %d", fewest, most);
    error_at(ctx, call->pos, "'%s' takes %s argument(s), not %d", call->text, wanted, call->items.count);
  }
  EACH (i, call->options) {
    const Node *option = call->options.items[i];
    const StringList known = words_split(ctx, options);
    if (words_find(known, option->text) < 0)
      error_at(ctx, option->first->pos, "'%s' has no option '%s'%s", call->text, option->text,
               suggestion(ctx, option->text, known));
  }
}

static const Value *call_where(const Site *site, const Node *call) {
  Checker *checker = site->checker;
  const Term *condition = resolve_scalar(site, call->items.items[0]);
  const Value *a = resolve_value(site, call->items.items[1]);
  const Value *b = resolve_value(site, call->items.items[2]);
  if (a->rank != b->rank)
    error_at(checker->ctx, call->pos, "the branches are a %s and a %s", value_kind(a), value_kind(b));
  value_check_sizes(checker, call->pos, a, b);
  Value *result = value_like(checker, a);
  EACH (i, result->terms)
    result->terms.items[i] =
        term_op(checker, call->pos, OP_WHERE, (const Term *[]){condition, value_at(a, i), value_at(b, i)});
  return result;
}

static const Value *call_operator(const Site *site, const Node *call, Op op) {
  Checker *checker = site->checker;
  check_arguments(checker->ctx, call, OPS[op].arity, op == OP_MIN || op == OP_MAX ? MANY : OPS[op].arity, "");
  if (op == OP_WHERE) return call_where(site, call);
  const Term *term = resolve_scalar(site, call->items.items[0]);
  if (OPS[op].arity == 1) term = term_op(checker, call->pos, op, &term);
  for (int i = 1; i < call->items.count; i++)
    term = term_binary(checker, call->pos, op, term, resolve_scalar(site, call->items.items[i]));
  return value_scalar(checker, term);
}

static const Value *call_foreign(const Site *site, const Node *call) {
  Checker *checker = site->checker;
  const Symbol *symbol = resolve_symbol(site, call);
  if (symbol->kind != SYMBOL_FUNCTION)
    error_at(checker->ctx, call->pos, "'%s' is not a function%s", call->text,
             builtin_exists(call->text) ? ": it hides the built-in" : "");
  check_arguments(checker->ctx, call, symbol->foreign->parameters.count, symbol->foreign->parameters.count,
                  "");
  Term *term = term_start(checker, TERM_FOREIGN, call->pos, NULL);
  term->foreign = symbol->foreign;
  EACH (i, call->items) {
    PUSH(checker->ctx, term->args, resolve_scalar(site, call->items.items[i]));
    if (!type_is_real(term->foreign->parameters.items[i]) && !LAST(term->args)->integral)
      error_at(checker->ctx, call->items.items[i]->pos, "this argument of '%s' must be an integer",
               call->text);
  }
  return value_scalar(checker, term_finish(checker, term));
}

const Value *resolve_call(const Site *site, const Node *call) {
  Checker *checker = site->checker;
  if (scope_find(site->scope, call->text) || !builtin_exists(call->text)) return call_foreign(site, call);
  const Builtin *builtin = find_builtin(call->text);
  if (!builtin) return call_operator(site, call, find_function(call->text));
  check_arguments(checker->ctx, call, builtin->fewest, builtin->most, builtin->options);
  const Node *first = call->items.items[0];
  if (builtin->apply) return builtin->apply(site, call, resolve_value(site, first));
  return value_scalar(checker,
                      term_axis(checker, call->pos, resolve_axis(site, first), true, site->in_brackets));
}
