// What the parts of lowering share.
#ifndef STENCILC_FRONT_LOWER_LOWERING_H
#define STENCILC_FRONT_LOWER_LOWERING_H

#include "front/lower/lower.h"
#include "front/lower/place.h"
#include "support/text.h"

// An attempt to run a sweep inside one nest.
typedef struct {
  Map assigned;    // fields whose images go stale while it runs
  StmtList before; // checks that the host makes first
  bool failed;
} Inlining;

typedef struct {
  Field *field;
  bool busy;
} Scratch;

typedef struct {
  Context *ctx;
  const Checked *checked;
  Program *program;            // NULL when only constants are lowered
  StmtList *out;               // where statements go
  Inlining *inlining;          // NULL outside such an attempt
  const Statement *time_loop;  // NULL outside one
  const Statement *inner_loop; // the one that `break` leaves
  AxisSet periodic;            // axes on which some field is
  LIST(Scratch) scratch;
  Map terms, vars, tables, axes;
} Lowering;

void emit_stmt(Lowering *l, Stmt *s);

// ---- terms.c

// The type depends on the term; callers convert it.
const Expr *lower_term(Lowering *l, const Term *term, const Place *place);
const Expr *lower_index(Lowering *l, const Term *term, const Place *place);

// The stored index that a subscript names; along t, a slot of histories with `every`.
const Expr *lower_subscript(Lowering *l, const Entry *entry, const Expr *every, const Place *place);

// A term with no free axes, evaluated where its fields are stored along the swept ones.
const Expr *lower_single_value(Lowering *l, const Term *term, const Place *place);

// The type of real arithmetic in a term.
Type real_type(const Term *term, const Place *place);

// Applies an operator after converting its operands by the language's rules.
const Expr *typed_op(Context *ctx, Op op, const Expr *const *operands, Type real);

// A variable for one more reduction around `place`, which it deepens.
const Var *local_var(Lowering *l, Pos pos, Place *place, const char *name, Axis *axis, int64_t count);

// ---- reads.c

const Expr *lower_read(Lowering *l, const Term *term, const Place *place);

// An entry at any indices, by the field's boundary rules.
const Expr *read_entry(Lowering *l, Field *field, int level, const Expr *const *indices);

// ---- derivatives.c, reductions.c

const Expr *lower_derivative(Lowering *l, const Term *term, const Place *place);
const Expr *lower_reduction(Lowering *l, const Term *term, const Place *place);
const Expr *lower_scan(Lowering *l, const Term *term, const Place *place);

// ---- points.c

// A hidden axis of a size that is fixed, a parameter's value, or (both absent) set by the runtime.
Axis *hidden_axis(Lowering *l, const char *name, Pos pos, int64_t count, const Expr *size);

const Expr *lower_sample(Lowering *l, const Term *term, const Place *place);
const Spread *spread_for(Lowering *l, Axis *points, Field *target);

// ---- staging.c: values that nests compute beforehand, into scratch arrays

// Emits a nest that computes `e` over the part of a domain on which it depends. Returns its read.
const Expr *stage(Lowering *l, Pos pos, const Expr *e, const Nest *domain);

// Gives scans, and reductions that would be repeated or serial, nests of their own.
const Expr *stage_loops(Lowering *l, Pos pos, const Expr *e, const Nest *domain);

// The host can compute the result. With `kept`, later statements do not change it.
const Expr *stage_for_host(Lowering *l, Pos pos, const Expr *e, bool kept);

const Expr *scan_as_reduction(Context *ctx, const Expr *scan);

// Ends a statement: its scratch arrays can be used again.
void release_scratch(Lowering *l);

// ---- stores.c, assignments.c

// One store, before hazards are removed.
typedef struct {
  Pos pos;
  Nest domain;
  Equation equation;
  bool accumulates; // contributions meet: each is combined with the target's present value by `op`
  Op op;
  Type real;
} Piece;

// With `whole`, neither the place's limits nor its sweeps apply to the target.
Piece lower_store(Lowering *l, const Store *store, const Place *place, bool whole);

// `target op value`, converted as by a store.
const Expr *updated(Context *ctx, const Expr *target, Op op, const Expr *value, Type real);

// Emits simultaneous stores, so that each sees only old values.
void emit_pieces(Lowering *l, Piece *pieces, int count);

// Where a nest's boxes hold its variables.
const Expr *domain_holds(Context *ctx, const Nest *domain);
void equation_restrict(Context *ctx, Equation *equation, const Expr *guard);

// ---- statements.c, sweeps.c, declarations.c

void lower_block(Lowering *l, StatementList body, const Place *place, StmtList *out);

// An integer that the host can compute; a real that is not whole stops the run.
const Expr *lower_whole(Lowering *l, const Term *term, const Place *place, bool kept);

Span lower_span(Lowering *l, const Entry *entry, const Place *place, bool kept);
void emit_stop_if(Lowering *l, Pos pos, const Expr *condition, const char *text, ExprList values);
const Var *host_var(Context *ctx, const char *name, int64_t low);

// Emits a body, to run unless the slices being swept are outside the limits for all its targets.
void lower_slice(Lowering *l, const Statement *s, const Place *place, StmtList *out);
void lower_sweep(Lowering *l, const Statement *s, const Place *place);

void lower_initial_value(Lowering *l, FieldDecl *decl, const Place *place, bool zero);

// A store to all of a field at `place`, whose value the caller sets.
Piece whole_field_piece(Lowering *l, Field *field, int level, const Place *place);

#endif
