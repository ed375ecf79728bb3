// Turns expressions into C. Each value is computed in the outermost scope that has its variables, and once.
#ifndef STENCILC_PASSES_IET_EMITTER_H
#define STENCILC_PASSES_IET_EMITTER_H

#include "ir/layout.h"
#include "passes/iet/names.h"
#include "passes/passes.h"

typedef enum { FORM_SCALAR, FORM_VECTOR, FORM_MASK } Form;

enum { CHOICE = 1, SUM = 5, PRODUCT, UNARY, ATOM }; // precedences, on the scale of OpInfo

typedef struct {
  const char *text;
  int precedence;
} Code;

typedef struct Scope Scope;

struct Scope {
  Scope *outer;
  NodeList *body;
  VarSet vars;       // bound here or further out
  bool in_lanes;     // inside a loop over lanes, where the lanes' variables are scalars
  bool is_statement; // what is read here may be overwritten once it ends
  Map bound;
};

typedef struct {
  Context *ctx;
  Unit *unit;
  const PassOptions *options;
  Names *globals;
  Names names;
  Scope *scope;
  Map var_names;
  Graph graph; // of the statement at hand
  int temporaries;

  // On the host
  NodeList parameters; // declarations of those in use
  bool uses_step;

  // In a nest
  Elemental *elemental;
  const Nest *nest;
  Accesses accesses;
  const Layout *layout; // of its vectors, or NULL
  VarSet lanes;
  Map inputs; // names of parameters, scalars and strides
} Emitter;

// ---- emitter.c

Node *add_node(Emitter *em, Node node);
void add_call(Emitter *em, const char *name, int count, const char *const *arguments);
void declare(Emitter *em, const char *type, const char *name, const char *value);

// Nodes go to `body` until leave_scope. A loop or a choice is added to its own scope only after its body
// is made, so that what is hoisted from the body comes first.
Scope *enter_scope(Emitter *em, NodeList *body, VarSet vars);
void enter_statement(Emitter *em, ExprList roots);
void leave_scope(Emitter *em);

// The outermost scope in which a value of these variables can be computed.
Scope *scope_for(const Emitter *em, VarSet vars, Form form, bool may_change);

const char *name_var(Emitter *em, const Var *var, const char *wanted);
const char *var_name(const Emitter *em, const Var *var);
const char *new_temporary(Emitter *em);
const char *type_name(const Emitter *em, Type type, Form form);

Code emit(Emitter *em, const Expr *e, Form form);

// The text of a value, in parentheses if it binds less tightly than `precedence`.
const char *emit_text(Emitter *em, const Expr *e, Form form, int precedence);

// A name that holds a value.
const char *emit_named(Emitter *em, const Expr *e, Form form);

// Computes a vector here and now, under a name: the C compiler may not move it down to its use.
void emit_held(Emitter *em, const Expr *e);

// ordering.c
void emit_sums_in_order(Emitter *em, EquationList equations);

Code emit_reduction(Emitter *em, const Expr *e, Form form);
int scalar_index(Emitter *em, const Expr *uniform);

// ---- scalars.c, vectors.c: one node, whose operands go through `emit`

Code make_scalar(Emitter *em, const Expr *e);
Code scalar_operation(Emitter *em, const Expr *e, const Code *operands);
Code make_vector(Emitter *em, const Expr *e);
Code make_mask(Emitter *em, const Expr *e);
void store_lane_by_lane(Emitter *em, const Expr *target, const char *value, const char *mask);
Code vector_operation(Emitter *em, Op op, const Code *operands);
const char *parenthesised(Context *ctx, Code code, int precedence);

// `stn_NAME_f32` or `stn_NAME_f64`, for the nest's vectors.
const char *vector_function(const Emitter *em, const char *name);

// ---- addresses.c

const char *scalar_entry(Emitter *em, const Expr *read);
const char *vector_load(Emitter *em, const Expr *read);
const char *vector_address(Emitter *em, const Expr *target);
void add_prefetches(Emitter *em);

// ---- elementals.c

Elemental *outline_nest(const Emitter *host, const Stmt *s, const char *kernel);

// ---- shapes/kernel.c

StreamKernel *outline_stream(const Emitter *host, const Stream *stream);

// ---- control.c

// Control flow, on the host or inside a nest; `leaf` emits every other kind of statement.
void emit_statements(Emitter *em, StmtList list, void (*leaf)(Emitter *, const Stmt *));

#endif
