// Makes terms, working out from their children what later questions would otherwise walk for.
#include <string.h>

#include "front/check/checker.h"

const Term *term_child(const Term *term, int index) {
  return index < term->args.count ? term->args.items[index]
                                  : term->entries.items[index - term->args.count].index;
}

static AxisSet free_in_shift(const Term *shift) {
  AxisSet kept = shift->args.items[0]->free, added = 0;
  EACH (i, shift->entries) {
    const Entry *entry = &shift->entries.items[i];
    if (!entry->offset) kept &= ~axis_bit(entry->axis);
    if (entry_is_effective(shift, entry)) added |= (entry->offset ? entry->offset : entry->index)->free;
  }
  return kept | added;
}

static AxisSet free_axes(const Checker *checker, const Term *term) {
  AxisSet inner = 0;
  EACH (i, term->args) inner |= term->args.items[i]->free;
  switch (term->kind) {
  case TERM_AXIS:
  case TERM_TABLE:
  case TERM_SCAN: return inner | axis_bit(term->axis);
  case TERM_READ: return checker_axis_set(term->field->field->axes, term->field->field->rank);
  case TERM_SHIFT: return free_in_shift(term);
  case TERM_REDUCE: return inner & ~checker_axis_set(term->axes.items, term->axes.count);
  case TERM_SAMPLE:
    if (!term->axis) return inner & ~checker->space;
    return (inner & ~checker_axis_set(term->axis->space.items, term->axis->space.count)) |
           axis_bit(term->axis);
  default: return inner;
  }
}

static void add_places(AxisSet *into, const AxisSet *from, AxisSet kept, AxisSet flipped) {
  for (int half = 0; half < 2; half++)
    into[half] |= ((from[half] & ~flipped) | (from[!half] & flipped)) & kept;
}

// Adds where a child's fields lie. Along `flipped` they move half a cell; along `hidden` they decide no home.
static void add_lying(Term *term, const Term *child, AxisSet dropped, AxisSet flipped, AxisSet hidden) {
  const AxisSet kept = term->free & ~dropped;
  add_places(term->lying.any, child->lying.any, kept, flipped);
  add_places(term->lying.exact, child->lying.exact, kept & ~hidden, flipped);
  add_places(term->lying.averaged, child->lying.averaged, kept & ~hidden, flipped);
}

static void find_lying(Term *term) {
  AxisSet dropped = 0, flipped = 0;
  EACH (i, term->entries) {
    const Entry *entry = &term->entries.items[i];
    dropped |= axis_bit(entry->axis) & ~entry->index->free;
    if (entry->half) flipped |= axis_bit(entry->axis);
    if (entry_is_effective(term, entry)) add_lying(term, entry->index, 0, 0, 0);
  }
  EACH (i, term->args) {
    const AxisSet hidden = term->kind == TERM_DIFF && i == 0 ? axis_bit(term->axis) : 0;
    add_lying(term, term->args.items[i], dropped, flipped, hidden);
  }
}

static bool all_integral(TermList terms, int first) {
  for (int i = first; i < terms.count; i++)
    if (!terms.items[i]->integral) return false;
  return true;
}

static bool op_is_integral(const Term *term) {
  const Op op = term->op;
  if (op == OP_IDIV || op == OP_FLOOR || op == OP_CEIL || op == OP_ROUND) return true;
  if (OPS[op].result == GIVES_OPERAND) return all_integral(term->args, op == OP_WHERE);
  return OPS[op].result == GIVES_TRUTH;
}

static bool is_integral(const Term *term) {
  switch (term->kind) {
  case TERM_NUMBER: return !type_is_real(term->number.type);
  case TERM_PARAM: return !type_is_real(term->param->type);
  case TERM_AXIS: return term->as_index;
  case TERM_TABLE: return !type_is_real(term->table[0].type);
  case TERM_READ: return !type_is_real(term->field->field->type);
  case TERM_FOREIGN: return !type_is_real(term->foreign->result);
  case TERM_OP: return op_is_integral(term);
  case TERM_SHIFT:
  case TERM_SCAN:
  case TERM_REDUCE:
    return term->reduction == REDUCE_ARGMIN || term->reduction == REDUCE_ARGMAX ||
           all_integral(term->args, 0);
  default: return false;
  }
}

// Whether the term itself, its children aside, can be worked out while compiling.
static bool is_known_early(const Term *term) {
  EACH (i, term->axes)
    if (term->axes.items[i]->kind != AXIS_RANGE) return false;
  switch (term->kind) {
  case TERM_NUMBER:
  case TERM_TABLE:
  case TERM_OP:
  case TERM_SHIFT:
  case TERM_REDUCE: return !term->unfinished;
  case TERM_AXIS:
  case TERM_SCAN: return term->axis->kind == AXIS_RANGE;
  default: return false;
  }
}

static void describe_read(Term *term) {
  const Field *field = term->field->field;
  term->reads_levels = field->kind == FIELD_LEVELS;
  term->reads_histories = field->kind == FIELD_HISTORY;
  term->reads_f64 = field->rank && field->type == TYPE_F64;
  term->scalars_alone = !field->rank;
  term->clock = term->reads_histories ? term->field : NULL;
  for (int d = 0; d < field->rank; d++) {
    term->lying.any[field->staggered[d]] |= axis_bit(field->axes[d]);
    (field->mean ? term->lying.averaged : term->lying.exact)[field->staggered[d]] |= axis_bit(field->axes[d]);
  }
}

static void inherit(Term *term, const Term *child) {
  term->reads_levels |= child->reads_levels;
  term->reads_histories |= child->reads_histories;
  term->reads_fields |= child->reads_fields;
  term->reads_f64 |= child->reads_f64;
  term->unfinished |= child->unfinished;
  term->scalars_alone &= child->scalars_alone;
  term->compile_time &= child->compile_time;
  if (!term->clock) term->clock = child->clock;
  if (child->depth >= term->depth) term->depth = child->depth + 1;
}

const Term *term_finish(Checker *checker, Term *term) {
  term->free = free_axes(checker, term);
  term->integral = is_integral(term);
  term->reads_fields = term->kind == TERM_READ || term->kind == TERM_SAMPLE || term->kind == TERM_INJECT;
  term->unfinished = term->kind == TERM_INJECT || (term->kind == TERM_SAMPLE && !term->axis);
  EACH (i, term->entries) term->unfinished |= term->entries.items[i].last != NULL;
  term->compile_time = is_known_early(term);
  term->scalars_alone = true;
  if (term->kind == TERM_READ) describe_read(term);
  for (int i = 0; i < term_child_count(term); i++) inherit(term, term_child(term, i));
  if (term->kind == TERM_REDUCE && !term->free) term->scalars_alone = true;
  if (!(term->free & checker_time(checker))) term->clock = NULL;
  find_lying(term);
  if (term->depth > MOST_DEPTH)
    error_at(checker->ctx, term->pos,
             "this is nested too deeply once lets are expanded; the limit is %d levels", MOST_DEPTH);
  return term;
}

Term *term_start(Checker *checker, TermKind kind, Pos pos, const Term *operand) {
  checker_spend(checker, pos);
  Term *term = NEW_ARRAY(checker->ctx, Term, 1);
  term->kind = kind;
  term->pos = pos;
  if (operand) PUSH(checker->ctx, term->args, operand);
  return term;
}

// The copy keeps what was written; everything from `free` on is worked out again.
const Term *term_with_args(Checker *checker, const Term *term, TermList args) {
  Term *copy = term_start(checker, term->kind, term->pos, NULL);
  memcpy(copy, term, offsetof(Term, free));
  copy->args = args;
  return term_finish(checker, copy);
}

const Term *term_number(Checker *checker, Pos pos, Number number) {
  Term *term = term_start(checker, TERM_NUMBER, pos, NULL);
  term->number = number;
  return term_finish(checker, term);
}

const Term *term_integer(Checker *checker, Pos pos, int64_t value) {
  return term_number(checker, pos, number_integer(value));
}

const Term *term_structural_zero(Checker *checker, Pos pos) {
  Term *term = term_start(checker, TERM_NUMBER, pos, NULL);
  term->number = number_integer(0);
  term->structural = true;
  return term_finish(checker, term);
}

const Term *term_param(Checker *checker, Pos pos, Param *param) {
  Term *term = term_start(checker, TERM_PARAM, pos, NULL);
  term->param = param;
  return term_finish(checker, term);
}

const Term *term_axis(Checker *checker, Pos pos, Axis *axis, bool as_index, bool in_brackets) {
  Term *term = term_start(checker, TERM_AXIS, pos, NULL);
  term->axis = axis;
  term->as_index = as_index;
  term->in_brackets = in_brackets;
  return term_finish(checker, term);
}

const Term *term_read(Checker *checker, Pos pos, FieldDecl *field) {
  Term *term = term_start(checker, TERM_READ, pos, NULL);
  term->field = field;
  return term_finish(checker, term);
}

const Term *term_op(Checker *checker, Pos pos, Op op, const Term *const *args) {
  if (op == OP_MUL && (args[0]->structural || args[1]->structural)) return term_structural_zero(checker, pos);
  Term *term = term_start(checker, TERM_OP, pos, NULL);
  term->op = op;
  for (int i = 0; i < OPS[op].arity; i++) PUSH(checker->ctx, term->args, args[i]);
  return term_finish(checker, term);
}

const Term *term_binary(Checker *checker, Pos pos, Op op, const Term *a, const Term *b) {
  return term_op(checker, pos, op, (const Term *[3]){a, b});
}

const Term *term_plus(Checker *checker, Pos pos, const Term *sum, const Term *term) {
  return sum ? term_binary(checker, pos, OP_ADD, sum, term) : term;
}

const Term *term_shift(Checker *checker, Pos pos, const Term *operand, EntryList entries) {
  Term *term = term_start(checker, TERM_SHIFT, pos, operand);
  term->field = operand->clock;
  EACH (i, entries) {
    PUSH(checker->ctx, term->entries, entries.items[i]);
    LAST(term->entries).home = term_home(entries.items[i].axis, term->args);
  }
  return term_finish(checker, term);
}

Number term_constant(Checker *checker, const Term *term) {
  return term->kind == TERM_NUMBER ? term->number : term_value(checker->ctx, checker->checked, term);
}

static void add_history_reads(Context *ctx, const Term *term, Map *seen, TermList *reads) {
  if (!term->reads_histories || !map_add_pointer(ctx, seen, term)) return;
  if (term->kind == TERM_READ) PUSH(ctx, *reads, term);
  for (int i = 0; i < term_child_count(term); i++) add_history_reads(ctx, term_child(term, i), seen, reads);
}

TermList term_history_reads(Checker *checker, TermList terms) {
  TermList reads = {0};
  Map seen = {0};
  EACH (i, terms) add_history_reads(checker->ctx, terms.items[i], &seen, &reads);
  return reads;
}
