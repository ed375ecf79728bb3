// Equations and clusters. A program is the host's control flow around nests, which are loops over boxes.
// Lowering gives each nest the equations of one statement; the passes regroup them into clusters and
// write their decisions on the nests.
#ifndef STENCILC_IR_PROGRAM_H
#define STENCILC_IR_PROGRAM_H

#include "ir/index.h"
#include "ir/rewrite.h"

enum { MOST_GRID = 3 };

typedef struct {
  const Expr *target; // an EXPR_READ
  const Expr *value;  // of the target's type, widened
  const Expr *guard;  // nothing is stored where this is 0; NULL for everywhere
} Equation;

typedef LIST(Equation) EquationList;

typedef struct {
  const Var *var;
  int direction; // 0 if iterations are independent; otherwise the order in which they run
  int margin[2]; // how far the boxes may pass each end of the axis
} Dimension;

// Inclusive bounds for each dimension. The host can compute them.
typedef struct {
  const Expr *bounds[MOST_RANK][2];
} Box;

typedef LIST(Box) BoxList;

// How fields on the same axes (time aside) and of the same type lie in memory.
typedef enum { LAYOUT_SCALAR, LAYOUT_ROWS, LAYOUT_FOLDED } LayoutKind;

struct Layout {
  const char *name;
  int id;
  LayoutKind kind;
  Type type;
  int rank;
  Axis *axes[MOST_RANK];
  int halo[MOST_RANK][2];
};

// The tables that the runtime makes for `sample` and `inject`; stencilc/program.h describes them.
typedef struct {
  Axis *points, *axis;
  bool staggered;
  Field *base, *weights;
} Footprint;

typedef struct {
  int id;
  Axis *points;
  Field *target;
  AxisList axes;
  Field *cells, *sources, *weights;
} Spread;

// The order is stn_placing's.
typedef enum { PLACED_NOWHERE, PLACED_BY_INDEX, PLACED_BY_POINT, PLACED_BY_CELL } Placing;

// Where a nest's iterations lie along one grid axis.
typedef struct {
  Axis *axis;
  const Expr *position;
  int dimension, scale; // by index: position = scale * that dimension's variable + offset
  const Expr *offset;
} Anchor;

typedef struct {
  int rank;
  Dimension dimensions[MOST_RANK];
  BoxList boxes;        // a union; overlaps count once
  StmtList body;        // assignments and, in a sweep, control flow
  const Spread *spread; // if its first dimension runs over these cells
  bool copies_level;    // it is "the new level starts as the current one"
  const Box *hole;      // if its boxes are the whole grid outside this one

  // Decisions
  const Layout *vector_layout; // the layout whose bricks it computes; NULL for scalar code
  bool shares_subexpressions, blocked, relaxed, prefetches, threaded;
  Placing placing;
  int grid_rank;
  Anchor anchors[MOST_GRID];
} Nest;

typedef enum {
  STMT_NEST,    // nest
  STMT_ASSIGN,  // equations, which are simultaneous; only inside a nest
  STMT_STEPS,   // a time loop: as STMT_FOR, with the host's limits and progress reports
  STMT_FOR,     // var from values[0] to values[1], or back if direction is -1; they are evaluated on entry
  STMT_FOREVER, // body
  STMT_IF,      // values[0], body, otherwise
  STMT_BREAK,
  STMT_ADVANCE, // field: its new level becomes the latest
  STMT_DERIVE,  // field: brings it up to date
  STMT_PRINT,   // text, values, types
  STMT_STOP     // text, values, types: an error
} StmtKind;

// Values outside nests read no field that has axes.
struct Stmt {
  StmtKind kind;
  Pos pos;
  Nest *nest;
  EquationList equations;
  const Var *var;
  int direction;
  ExprList values;
  Field *field;
  const char *text, *types; // as stn_print and stn_stop take them
  StmtList body, otherwise;
};

typedef struct {
  const char *name;
  Pos pos;
  StmtList body;
} Kernel;

// Why a pass did or did not do something, for --explain.
typedef struct {
  const char *pass, *text;
  Pos pos;
} Remark;

typedef struct Stream Stream; // passes/shapes/stream.h

typedef struct {
  Context *ctx;
  Model *model;
  const Var *step;
  LIST(Kernel) kernels;
  StmtList checks; // errors that depend on parameters alone
  LIST(Footprint) footprints;
  LIST(Spread *) spreads;
  LIST(Layout *) layouts;
  LIST(Remark) remarks;
  LIST(Stream *) streams;
  bool flushes_denormals, uses_vector_math, forces_streams;
  Map axis_vars, hidden_params, stream_operands;
} Program;

// The variable with which nests run over an axis.
const Var *program_axis_var(Program *program, Axis *axis);

// A hidden parameter with this value; one that has the same value and role is reused.
Param *program_hidden_param(Program *program, const char *description, Pos pos, ParamRole role,
                            const Expr *value);

// A field that the host cannot see, over the axes of some variables.
Field *program_add_array(Program *program, const char *name, Pos pos, FieldOrigin origin, Type type, int rank,
                         const Var *const *vars);

void program_remark(Program *program, const char *pass, Pos pos, const char *format, ...) PRINTF_LIKE(4, 5);

// A nest with the domain of `like`, or none if that is NULL, whose body is these equations.
Stmt *stmt_nest(Context *ctx, Pos pos, const Nest *like, EquationList equations);
Stmt *stmt_if(Context *ctx, Pos pos, const Expr *condition, StmtList body);
EquationList one_equation(Context *ctx, const Expr *target, const Expr *value);

static inline bool stmt_is_loop(const Stmt *s) {
  return s->kind == STMT_STEPS || s->kind == STMT_FOR || s->kind == STMT_FOREVER;
}

// Calls `visit` on a list and on every list inside it, inner lists first, but not inside nests.
// `loop` is the time loop around the list, else the outermost loop, else NULL.
typedef void ListVisitor(Program *program, StmtList *list, Stmt *loop, void *data);
void visit_lists(Program *program, StmtList *list, ListVisitor *visit, void *data);
void program_visit_lists(Program *program, ListVisitor *visit, void *data);

typedef struct {
  Stmt *stmt;
  Stmt *loop; // as for a ListVisitor
} PlacedNest;

typedef LIST(PlacedNest) NestList;

// Initial values first, then kernels.
NestList program_nests(Program *program);

// Every statement in a list, nests' bodies included, each before those inside it.
StmtList all_statements(Context *ctx, StmtList list);

// Rewrites every expression in a statement, except the bounds of boxes.
void stmt_rewrite(Stmt *s, Rewriter *rewriter);

StmtList list_of(Context *ctx, Stmt *s);
void list_insert(Context *ctx, StmtList *list, int at, Stmt *s);
void list_remove(StmtList *list, int at);

// The equations of a nest whose body is one assignment and whose iterations are independent, or NULL.
EquationList *nest_equations(const Stmt *s);

// The same, if also each equation has no guard, and stores at the nest's variables or one slot of them.
EquationList *map_equations(const Stmt *s);

bool same_domain(const Nest *a, const Nest *b);
int nest_dimension(const Nest *nest, const Expr *index); // whose variable the index is, or -1
bool nest_is_ordered(const Nest *nest);                  // along some dimension
VarSet nest_vars(const Nest *nest);
bool nest_is_pinned(const Nest *nest, int dimension); // to one index

#endif
