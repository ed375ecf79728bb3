// Names, operators and tuples.
#include <inttypes.h>
#include <math.h>

#include "front/check/resolve.h"
#include "front/import/import.h"
#include "front/syntax/syntax.h"

void resolve_undeclared(Context *ctx, const Scope *scope, const Node *node) {
  if (builtin_exists(node->text)) error_at(ctx, node->pos, "'%s' is a function", node->text);
  if (builtin_knows(node->text))
    error_at(ctx, node->pos, "the built-in '%s' cannot be used here", node->text);
  StringList names = scope_names(ctx, scope);
  builtin_add_names(ctx, &names);
  error_at(ctx, node->pos, "'%s' is not declared%s", node->text, suggestion(ctx, node->text, names));
}

const Symbol *resolve_symbol(const Site *site, const Node *node) {
  Context *ctx = site->checker->ctx;
  const Symbol *symbol = scope_find(site->scope, node->text);
  if (!symbol) resolve_undeclared(ctx, site->scope, node);
  return symbol->kind == SYMBOL_IMPORTED ? import_load(symbol->imported, node->pos) : symbol;
}

static const Term *table_term(Checker *checker, Pos pos, const Symbol *symbol) {
  Term *term = term_start(checker, TERM_TABLE, pos, NULL);
  term->axis = symbol->axis;
  term->table = symbol->table;
  return term_finish(checker, term);
}

static const Term *formula_term(Checker *checker, Pos pos, const Symbol *symbol) {
  Term *term = term_start(checker, TERM_FOREIGN, pos, NULL);
  term->foreign = symbol->foreign;
  return term_finish(checker, term);
}

static const Term *named_scalar(const Site *site, const Node *node, const Symbol *symbol) {
  Checker *checker = site->checker;
  switch (symbol->kind) {
  case SYMBOL_NUMBER: return term_number(checker, node->pos, symbol->number);
  case SYMBOL_PARAM: return term_param(checker, node->pos, symbol->param);
  case SYMBOL_TABLE: return table_term(checker, node->pos, symbol);
  case SYMBOL_FORMULA: return formula_term(checker, node->pos, symbol);
  case SYMBOL_AXIS: {
    const bool has_coordinate = symbol->axis->kind == AXIS_SPACE || symbol->axis->kind == AXIS_TIME;
    return term_axis(checker, node->pos, symbol->axis, site->in_brackets || !has_coordinate,
                     site->in_brackets);
  }
  default: error_at(checker->ctx, node->pos, "'%s' is not a value", node->text);
  }
}

static const Value *of_name(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  if (same_text(node->text, "pi") && !scope_find(site->scope, "pi"))
    return value_scalar(checker, term_number(checker, node->pos, number_real(M_PI)));
  const Symbol *symbol = resolve_symbol(site, node);
  if (symbol->kind != SYMBOL_FIELDS) return value_scalar(checker, named_scalar(site, node, symbol));
  Value *reads = value_like(checker, symbol->fields);
  EACH (i, reads->terms)
    reads->terms.items[i] = term_read(checker, node->pos, value_at(symbol->fields, i)->field);
  return reads;
}

static const Value *of_number(const Site *site, const Node *node) {
  return value_scalar(site->checker, term_number(site->checker, node->pos, node->number));
}

static const Value *of_list(const Site *site, const Node *node) {
  error_at(site->checker->ctx, node->pos, "a list is not allowed here");
}

static ValueList values_of(const Site *site, NodeList nodes) {
  ValueList values = {0};
  EACH (i, nodes) PUSH(site->checker->ctx, values, resolve_value(site, nodes.items[i]));
  return values;
}

// The first grid that has an axis for each component: their own, the target's, the model's, or some field's.
static AxisList tuple_axes(const Site *site, Pos pos, ValueList parts) {
  const Checker *checker = site->checker;
  AxisSet own = 0;
  EACH (i, parts) own |= value_free(parts.items[i]) & checker->space;
  const AxisSet grids[] = {own, site->target, checker->space,
                           parts.count <= MOST_RANK ? checker->grids[parts.count] : 0};
  for (int i = 0; i < COUNT_OF(grids); i++)
    if (__builtin_popcountll(grids[i]) == parts.count) return checker_axes(checker, grids[i]);
  error_at(checker->ctx, pos, "a vector has one component per space axis; no grid has %d", parts.count);
}

static const Value *of_tuple(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const ValueList parts = values_of(site, node->items);
  int rank = 0;
  EACH (i, parts) {
    rank = parts.items[i]->rank;
    if (rank > 1 || rank != parts.items[0]->rank)
      error_at(checker->ctx, node->pos, "the components must be all scalars or all vectors");
  }
  Value *tuple = value_blank(checker, rank + 1, tuple_axes(site, node->pos, parts));
  EACH (i, parts) {
    const TermList row = parts.items[i]->terms;
    value_check_sizes(checker, node->pos, tuple, parts.items[i]);
    EACH (j, row) tuple->terms.items[i * row.count + j] = row.items[j];
  }
  return tuple;
}

static const Value *of_component(const Site *site, const Node *node) {
  return value_component(site->checker, resolve_value(site, node->first), node->name);
}

static const Value *of_unary(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Value *operand = node->op == OP_NOT ? value_scalar(checker, resolve_scalar(site, node->first))
                                            : resolve_value(site, node->first);
  if (node->op == OP_ADD) return operand;
  Value *result = value_like(checker, operand);
  EACH (i, result->terms)
    result->terms.items[i] = term_op(checker, node->pos, node->op, &operand->terms.items[i]);
  return result;
}

static bool ranks_suit(Op op, int left, int right) {
  switch (op) {
  case OP_ADD:
  case OP_SUB: return left == right;
  case OP_MUL: return !left || !right;
  case OP_DIV: return !right;
  default: return !left && !right;
  }
}

static const Value *of_binary(const Site *site, const Node *node) {
  const Value *a = resolve_value(site, node->first);
  const Value *b = resolve_value(site, node->second);
  if (!ranks_suit(node->op, a->rank, b->rank))
    error_at(site->checker->ctx, node->pos, "cannot apply '%s' to a %s and a %s", node->text, value_kind(a),
             value_kind(b));
  value_check_sizes(site->checker, node->pos, a, b);
  return value_binary(site->checker, node->pos, node->op, a, b);
}

// Where the value of a let's body is kept, under everything that it can depend on.
static void **expansion_slot(const Site *site, const Node *body) {
  Checker *checker = site->checker;
  const uint64_t key[] = {(uintptr_t)body, (uintptr_t)site->scope, (uintptr_t)site->points, site->bound,
                          site->target,    site->in_brackets,      checker->space};
  return map_slot(checker->ctx, &checker->expansions, key, sizeof key);
}

const Value *resolve_value(const Site *site, const Node *node) {
  static const Value *(*const RESOLVERS[])(const Site *, const Node *) = {
      [NODE_NUMBER] = of_number,    [NODE_NAME] = of_name,
      [NODE_LIST] = of_list,        [NODE_TUPLE] = of_tuple,
      [NODE_BOX] = of_list,         [NODE_UNARY] = of_unary,
      [NODE_BINARY] = of_binary,    [NODE_COMPONENT] = of_component,
      [NODE_INDEX] = resolve_index, [NODE_CALL] = resolve_call};
  Site inner = *site;
  const Node *body = template_expand(&inner, node);
  void **slot = body != node ? expansion_slot(&inner, body) : NULL;
  if (slot && *slot) return *slot;
  checker_descend(site->checker, node->pos);
  const Value *value = RESOLVERS[body->kind](&inner, body);
  checker_ascend(site->checker);
  if (slot) *slot = (void *)value;
  return value;
}

const Term *resolve_scalar(const Site *site, const Node *node) {
  const Value *value = resolve_value(site, node);
  if (value->rank)
    error_at(site->checker->ctx, node->pos, "expected a scalar, found a %s", value_kind(value));
  return value_at(value, 0);
}

Axis *resolve_axis(const Site *site, const Node *node) {
  Site inner = *site;
  const Node *name = template_expand(&inner, node);
  if (name->kind != NODE_NAME) error_at(site->checker->ctx, node->pos, "expected an axis");
  const Symbol *symbol = resolve_symbol(&inner, name);
  if (symbol->kind != SYMBOL_AXIS) error_at(site->checker->ctx, node->pos, "'%s' is not an axis", name->text);
  return symbol->axis;
}

ValueList resolve_items(const Site *site, const Node *node) {
  Site inner = *site;
  const Node *list = template_expand(&inner, node);
  return list->kind == NODE_LIST ? values_of(&inner, list->items) : (ValueList){0};
}

const Term *resolve_constant(const Site *site, const Node *node, const char *what) {
  const Term *term = resolve_scalar(site, node);
  if (!term_is_constant(term))
    error_at(site->checker->ctx, node->pos, "%s must be a compile-time constant", what);
  return term;
}

int64_t resolve_whole(const Site *site, const Node *node, const char *what, int64_t least, int64_t most) {
  Context *ctx = site->checker->ctx;
  const Number number = term_constant(site->checker, resolve_constant(site, node, what));
  const double value = number_to_double(number);
  if (!isfinite(value) || value != floor(value))
    error_at(ctx, node->pos, "%s must be an integer, not %s", what, syntax_number_text(ctx, number));
  if (value < (double)least || value > (double)most)
    error_at(ctx, node->pos, "%s must be at %s %" PRId64 ", not %s", what,
             value > (double)most ? "most" : "least", value > (double)most ? most : least,
             syntax_number_text(ctx, number));
  return number_convert(number, TYPE_I64).integer;
}
