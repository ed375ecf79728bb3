// Subscripts: which axis each is for, and whether it is a shift.
#include <math.h>

#include "front/check/resolve.h"

typedef struct {
  const Term *term;
  bool negated;
} Addend;

// An index being taken apart into the terms of its sum.
typedef struct {
  Checker *checker;
  Axis *axis;
  TermList varying;
  LIST(Addend) constants;
  Map opened;
} IndexParts;

static bool is_sum(const Term *term) {
  return term->kind == TERM_OP && (term->op == OP_ADD || term->op == OP_SUB);
}

static _Noreturn void not_an_integer(const IndexParts *parts, const Term *term) {
  while (is_sum(term)) term = term->args.items[term->args.items[0]->integral];
  error_at(parts->checker->ctx, term->pos,
           "the index for '%s' must be an integer ('/' gives a real; see idiv)", parts->axis->name);
}

// A sum that is shared is opened only once: a second copy of it cannot make the index a shift.
static void take_apart(IndexParts *parts, const Term *term, bool negated) {
  Context *ctx = parts->checker->ctx;
  if (term_is_constant(term)) {
    PUSH(ctx, parts->constants, (Addend){term, negated});
  } else if (is_sum(term) && (map_add_pointer(ctx, &parts->opened, term) || !term->integral)) {
    checker_spend(parts->checker, term->pos);
    take_apart(parts, term->args.items[0], negated);
    take_apart(parts, term->args.items[1], negated != (term->op == OP_SUB));
  } else if (term->integral) {
    PUSH(ctx, parts->varying,
         negated ? term_op(parts->checker, term->pos, OP_NEG, (const Term *[]){term}) : term);
  } else {
    not_an_integer(parts, term);
  }
}

// The place among the varying terms of the axis itself, or -1 if the index is not a shift.
static int find_own_axis(const IndexParts *parts) {
  int own = -1;
  EACH (i, parts->varying) {
    const Term *term = parts->varying.items[i];
    if (!(term->free & axis_bit(parts->axis))) continue;
    if (own >= 0 || term->kind != TERM_AXIS || (parts->axis->kind == AXIS_TIME && !term->in_brackets))
      return -1;
    own = i;
  }
  return own;
}

// A long double holds every 64-bit integer and half of it exactly where it is wider than a double.
static long double constant_part(const IndexParts *parts, bool is_shift) {
  long double sum = 0;
  EACH (i, parts->constants) {
    const Addend addend = parts->constants.items[i];
    if (!is_shift && !addend.term->integral) not_an_integer(parts, addend.term);
    const Number number = term_constant(parts->checker, addend.term);
    const long double value =
        number.type == TYPE_I64 ? (long double)number.integer : number_to_double(number);
    sum += addend.negated ? -value : value;
    if (type_is_real(number.type)) sum = (double)sum;
  }
  return sum;
}

static const Term *sum_without(const IndexParts *parts, int skipped, const Term *whole) {
  const Term *sum = NULL;
  EACH (i, parts->varying)
    if (i != skipped) sum = term_plus(parts->checker, whole->pos, sum, parts->varying.items[i]);
  return term_plus(parts->checker, whole->pos, sum, whole);
}

// Splits an index into an integer expression and a constant half cell.
static Entry entry_of(Checker *checker, Axis *axis, Pos pos, const Term *index) {
  IndexParts parts = {.checker = checker, .axis = axis};
  take_apart(&parts, index, false);
  const int own = find_own_axis(&parts);
  const long double constant = constant_part(&parts, own >= 0), cells = floorl(constant);
  const bool half = constant - cells == 0.5L;
  if (!isfinite(constant) || (constant != cells && !(half && axis->kind == AXIS_SPACE)))
    error_at(checker->ctx, pos, "the index for '%s' must be an integer, or half a cell along a space axis",
             axis->name);
  const Term *whole = term_integer(checker, pos, (int64_t)fmaxl(-0x1p62L, fminl(0x1p62L, cells)));
  return (Entry){.axis = axis,
                 .index = sum_without(&parts, -1, whole),
                 .offset = own >= 0 ? sum_without(&parts, own, whole) : NULL,
                 .half = half};
}

static Axis *leading_axis(const Site *site, const Node *node) {
  Site inner = *site;
  const Node *start = template_expand(&inner, node);
  while (start->kind == NODE_BINARY) {
    node = start->first;
    start = template_expand(&inner, node);
  }
  const Symbol *symbol = start->kind == NODE_NAME ? resolve_symbol(&inner, start) : NULL;
  if (!symbol || symbol->kind != SYMBOL_AXIS)
    error_at(site->checker->ctx, node->pos, "an index must start with its axis, or be written AXIS = EXPR");
  return symbol->axis;
}

static void add_entry(Checker *checker, EntryList *entries, Axis *axis, const Node *subscript,
                      const Term *first, const Term *last) {
  Entry entry = entry_of(checker, axis, subscript->first->pos, first);
  if (last) {
    const Entry end = entry_of(checker, axis, subscript->second->pos, last);
    if (entry.half || end.half)
      error_at(checker->ctx, subscript->first->pos, "the ends of a range must be integers");
    entry = (Entry){.axis = axis, .index = entry.index, .last = end.index};
  }
  PUSH(checker->ctx, *entries, entry);
}

EntryList resolve_entries(const Site *site, NodeList subscripts) {
  Site inner = *site;
  inner.in_brackets = true;
  EntryList entries = {0};
  AxisSet seen = 0;
  checker_descend(site->checker, subscripts.items[0]->pos);
  EACH (i, subscripts) {
    const Node *subscript = subscripts.items[i];
    Axis *axis = subscript->name ? resolve_axis(site, subscript->name) : leading_axis(site, subscript->first);
    if (seen & axis_bit(axis))
      error_at(site->checker->ctx, subscript->pos, "axis '%s' is indexed twice", axis->name);
    seen |= axis_bit(axis);
    const Term *first = resolve_scalar(&inner, subscript->first);
    const Term *last = subscript->second ? resolve_scalar(&inner, subscript->second) : NULL;
    add_entry(site->checker, &entries, axis, subscript, first, last);
  }
  checker_ascend(site->checker);
  return entries;
}

// The text of a node that is the very name of a field, vector, tensor or component; otherwise NULL.
static const char *field_name(const Site *site, const Node *node) {
  if (node->parenthesised) return NULL;
  if (node->kind == NODE_COMPONENT) {
    const char *name = field_name(site, node->first);
    return name ? format(site->checker->ctx, "%s.%s", name, node->name->text) : NULL;
  }
  const Symbol *symbol = node->kind == NODE_NAME ? scope_find(site->scope, node->text) : NULL;
  return symbol && symbol->kind == SYMBOL_FIELDS ? node->text : NULL;
}

static void check_own_axes(Checker *checker, const Node *node, const char *name, const Term *read,
                           EntryList entries) {
  Context *ctx = checker->ctx;
  const AxisSet own = read->free | (read->reads_levels ? checker_time(checker) : 0);
  EACH (i, entries) {
    if (own & axis_bit(entries.items[i].axis)) continue;
    const Field *field = read->field->field;
    const char *names = checker_axis_names(checker, field->axes, field->rank, 0);
    if (read->reads_levels)
      names = format(ctx, "%s%s%s", checker->model->time->name, *names ? ", " : "", names);
    error_at(ctx, node->items.items[i]->pos, "'%s' has no axis '%s'; %s", name, entries.items[i].axis->name,
             own ? format(ctx, "one of its own (%s) was probably meant", names) : "it is a scalar");
  }
}

const Value *resolve_index(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Value *value = resolve_value(site, node->first);
  const EntryList entries = resolve_entries(site, node->items);
  const char *name = field_name(site, node->first);
  if (name) check_own_axes(checker, node, name, value_at(value, 0), entries);
  Value *result = value_like(checker, value);
  EACH (i, result->terms)
    result->terms.items[i] = term_shift(checker, node->pos, value_at(value, i), entries);
  return result;
}
