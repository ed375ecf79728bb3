// Checks declarations and statements.
#ifndef STENCILC_FRONT_CHECK_CHECK_H
#define STENCILC_FRONT_CHECK_CHECK_H

#include "front/check/resolve.h"

// ---- uses.c: expressions where a statement or declaration uses them

// The value of a node for a target with these axes. It samples at the target's points axis or, failing
// that, at the only one in sight.
const Value *check_value(const Site *site, const Node *node, AxisSet target);

// Checks a finished term and notes the levels that it reads. `problem` says why another axis is wrong.
void check_use(const Site *site, const Term *term, AxisSet allowed, const char *problem);

const Term *check_of_parameters(const Site *site, const Term *term, const char *what);
Mentions check_mentions(const Site *site, Pos pos, TermList terms, FieldDeclList targets);

// ---- levels.c

IntList levels_of_entry(Checker *checker, const Entry *entry);
void levels_note_reads(const Site *site, const Term *term, int level);

// Once the whole model is read: sets each field's direction and depth, and checks every use.
void levels_settle(Checker *checker);

// ---- regions.c

Region check_region(const Site *site, const Node *node);
void check_range(const Site *site, const Entry *entry);

// ---- statements.c, assignments.c, solve.c

StatementList check_block(const Site *site, const Node *block);
Statement check_assignment(const Site *site, const Node *node);
Statement check_solve(const Site *site, const Node *node);

// The value of a target that makes `residual` zero. `together` holds every component being solved for.
const Term *solve_isolate(Checker *checker, const Term *residual, const Store *target,
                          FieldDeclList together);

// ---- attributes.c

typedef struct {
  const char *word;
  int values;     // none, one, or the two ends of a range
  bool exclusive; // at most one such may be given
} AttributeRule;

void attributes_check(Context *ctx, const Node *declaration, const AttributeRule *rules, int count);
const Node *attribute_find(const Node *declaration, const char *word);

// An attribute's value, made of parameters and constants; NULL if it is not given.
const Term *attribute_value(const Site *site, const Node *declaration, const char *word);

// ---- declarations.c, axes.c, fields.c, boundaries.c

void declare_file(const Site *site, const char *path);
Param *declare_param(const Site *site, const char *name, Pos pos, Type type, const Term *value);

void declare_space(const Site *site, const Node *node);
void declare_time(const Site *site, const Node *node);
void declare_axes(const Site *site, const Node *node);
void declare_points(const Site *site, const Node *node);

void declare_fields(const Site *site, const Node *node);
Statement declare_temporaries(const Site *site, const Node *node);

void declare_boundary(const Site *site, const Node *node);

// Once the whole model is read: gives every side of every field its rule, and checks them.
void boundaries_settle(Checker *checker);

// ---- definitions.c: -D

void definitions_read(Checker *checker);

// The value of a `const`, which is its own unless -D replaces it. Records it in the model's definitions.
Number definitions_apply(Checker *checker, const char *name, Number own);

// `NAME=VALUE` for each -D that names no `const` of the files read so far, sorted by name.
StringList definitions_unclaimed(Checker *checker);
void definitions_settle(Checker *checker);

#endif
