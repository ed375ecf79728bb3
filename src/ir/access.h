// The one access analysis: which buffers some statements use, how, and at which offsets. Halos, fusion,
// storage, tiling and --explain all come from it.
#ifndef STENCILC_IR_ACCESS_H
#define STENCILC_IR_ACCESS_H

#include "ir/program.h"

typedef enum {
  MODE_R,
  MODE_W,
  MODE_RW,
  MODE_RR, // read only by reductions over an axis
  MODE_WR  // written by a reduction: several contributions meet in one entry
} Mode;

typedef struct {
  Field *field;
  int buffer;             // as field_buffer gives it
  ExprList reads, writes; // distinct EXPR_READs, in the order of first use
  bool read_directly;     // outside any reduction over an axis
  bool accumulated;
} Access;

typedef struct {
  LIST(Access *) buffers;
  AxisList values; // axes that are used as plain values, not as indices
  Map index;
} Accesses;

Accesses analyse(Context *ctx, StmtList statements);
Accesses analyse_stmt(Context *ctx, Stmt *s);
Accesses analyse_equations(Context *ctx, EquationList equations);
Accesses analyse_expr(Context *ctx, const Expr *e);

// NULL if the buffer of that level is not used.
const Access *access_of(const Accesses *accesses, const Field *field, int level);

Mode access_mode(const Access *access);

// True if one writes a buffer that the other uses.
bool accesses_conflict(const Accesses *a, const Accesses *b);

bool accesses_write_field(const Accesses *accesses, const Field *field);

// True if an expression reads a buffer that the accesses write.
bool reads_written(Context *ctx, const Expr *e, const Accesses *accesses);

// True if two reads name one entry of one buffer.
bool same_entry(const Expr *a, const Expr *b);

// The distinct offsets along one dimension, in rising order, with stencil loops resolved. `general` is set
// if some index is not a shift.
IntList access_offsets(Context *ctx, const Access *access, int dimension, bool *general);

// The extrema of those offsets and 0.
Reach access_reach(const Access *access, int dimension);

// The bytes that one iteration moves if each buffer passes through the cache once.
int bytes_per_iteration(const Accesses *accesses, const Nest *nest);

// The bytes that a nest holds for each point of a plane while it moves through the planes of a 3-D box.
int window_bytes(const Accesses *accesses, const Nest *nest);

// The arithmetic of one iteration, in additions.
int operations_per_iteration(Context *ctx, StmtList body);

#endif
