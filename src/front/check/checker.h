// The checker's state, and how it makes terms and values.
#ifndef STENCILC_FRONT_CHECK_CHECKER_H
#define STENCILC_FRONT_CHECK_CHECKER_H

#include "front/check/scope.h"
#include "front/front.h"
#include "front/limits.h"
#include "support/map.h"

// A `boundary` declaration.
typedef struct {
  Pos pos;
  RuleKind kind;
  const Term *value;
  AxisSet sides[2]; // the axes listed for LOW and HIGH; none stands for every space axis
} RuleDecl;

// What is known of a field while the model is still being read.
typedef struct {
  int first_component; // the id of the first field of its vector or tensor
  bool typed, assigned;
  const RuleDecl *rules[MOST_RANK][2];
} FieldNotes;

typedef struct {
  Pos pos;
  FieldDecl *field;
  int level;
  Statement *loop; // the time loop around it, if any
  bool writes;
  bool unnamed; // a target that does not name its level
} LevelUse;

typedef struct Importer Importer;

typedef struct {
  Context *ctx;
  const FrontOptions *options;
  Checked *checked;
  Model *model;

  StringList *files;
  Map real_paths; // of the files read
  uint64_t digest;
  Text definitions;
  Map defined;   // by name, the last `NAME=VALUE` that -D gives
  Map constants; // the names of the `const` numbers in the files read
  StringList constant_names;
  Map kernels;
  bool order_declared, precision_declared;
  Importer *importer; // NULL until something is imported
  Scope *outermost;   // around the model's own

  AxisSet space;
  AxisSet grids[MOST_RANK + 1]; // by their number, the space axes of the first field with so many
  LIST(FieldNotes) notes;       // by Field.id
  LIST(const RuleDecl *) default_rules;
  LIST(LevelUse) level_uses;

  Map arguments, bindings, expansions, noted_levels, signatures, signature_keys; // memos
  int spent, depth, block_depth, include_depth;                                  // against the limits
} Checker;

// The place in a model where something is being checked.
typedef struct {
  Checker *checker;
  Scope *scope;
  AxisSet bound;  // by enclosing `for` loops
  AxisSet target; // its space axes, for vectors whose own free axes do not tell
  Axis *points;   // where `sample` samples
  Statement *time_loop;
  bool in_brackets, in_loop;
} Site;

// ---- checker.c

// Counts one more against MOST_TERMS.
void checker_spend(Checker *checker, Pos pos);

// These bracket a recursion that the height of the syntax tree does not bound.
void checker_descend(Checker *checker, Pos pos);
void checker_ascend(Checker *checker);

// The axes of a set, in the order of their declarations.
AxisList checker_axes(const Checker *checker, AxisSet set);
AxisSet checker_axes_of_kind(const Checker *checker, AxisKind kind);
AxisSet checker_axis_set(Axis *const *axes, int count);
AxisSet checker_time(const Checker *checker);
const char *checker_axis_names(const Checker *checker, Axis *const *axes, int count, AxisSet omitted);

// The place of a word in a list, or -1.
int words_find(StringList words, const char *word);
StringList words_split(Context *ctx, const char *spaced);
const char *words_join(Context *ctx, StringList words);

// ---- terms.c

// A blank term, to be filled in and passed to term_finish, which works out the rest.
Term *term_start(Checker *checker, TermKind kind, Pos pos, const Term *operand);
const Term *term_finish(Checker *checker, Term *term);
const Term *term_with_args(Checker *checker, const Term *term, TermList args);

const Term *term_number(Checker *checker, Pos pos, Number number);
const Term *term_integer(Checker *checker, Pos pos, int64_t value);
const Term *term_structural_zero(Checker *checker, Pos pos);
const Term *term_param(Checker *checker, Pos pos, Param *param);
const Term *term_axis(Checker *checker, Pos pos, Axis *axis, bool as_index, bool in_brackets);
const Term *term_read(Checker *checker, Pos pos, FieldDecl *field);
const Term *term_op(Checker *checker, Pos pos, Op op, const Term *const *args);
const Term *term_binary(Checker *checker, Pos pos, Op op, const Term *a, const Term *b);
const Term *term_shift(Checker *checker, Pos pos, const Term *operand, EntryList entries);

// Adds a term to a running sum, which starts as NULL.
const Term *term_plus(Checker *checker, Pos pos, const Term *sum, const Term *term);

// A term's children are its arguments, then the indices of its entries.
static inline int term_child_count(const Term *term) { return term->args.count + term->entries.count; }
const Term *term_child(const Term *term, int index);

static inline bool term_is_constant(const Term *term) { return term->compile_time && !term->free; }
Number term_constant(Checker *checker, const Term *term);

// The reads of histories in some terms, in the order in which they are written.
TermList term_history_reads(Checker *checker, TermList terms);

// ---- signature.c: each gives the same pointer for things that are written alike, once constants are known.

const void *signature_of_term(Checker *checker, const Term *term);
const void *signature_of_entries(Checker *checker, EntryList entries);
const void *signature_of_region(Checker *checker, Region region);

// ---- values.c

// A scalar, a vector with a component for each of some space axes, or a tensor stored row by row.
struct Value {
  int rank;
  AxisList axes;
  TermList terms;
};

// A value whose terms are yet to be filled in.
Value *value_blank(Checker *checker, int rank, AxisList axes);
Value *value_like(Checker *checker, const Value *value);
const Value *value_scalar(Checker *checker, const Term *term);

// A component; a scalar is repeated.
static inline const Term *value_at(const Value *value, int i) {
  return value->terms.items[value->rank ? i : 0];
}
const char *value_kind(const Value *value);
AxisSet value_free(const Value *value);

void value_check_sizes(Checker *checker, Pos pos, const Value *a, const Value *b);

// Checks that a value has the shape of its target. A literal 0 has every shape.
void value_check_shape(Checker *checker, Pos pos, const Value *target, const Value *value);

const Value *value_binary(Checker *checker, Pos pos, Op op, const Value *a, const Value *b);
const Value *value_component(Checker *checker, const Value *value, const Node *word);

#endif
