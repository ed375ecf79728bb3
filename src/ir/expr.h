// Typed, immutable, hash-consed expressions: two are equal if their pointers are. Every expression is
// total: it can be evaluated at any point of its nest without a trap or a read out of bounds.
#ifndef STENCILC_IR_EXPR_H
#define STENCILC_IR_EXPR_H

#include "ir/model.h"
#include "support/map.h"

enum { MOST_HALO = 64 }; // a longer shift is a general index

// One bit for each variable that is bound inside a nest.
__extension__ typedef unsigned __int128 VarSet;

// The first bits go to the declared axes, and the next to reductions by their depth.
enum { FIRST_LOCAL_BIT = MOST_AXES, CHUNK_BIT = 125, OFFSET_BIT, CELL_BIT };

// An integer loop variable.
typedef struct {
  const char *name;
  Axis *axis;        // it counts this axis's entries from 0; NULL if it counts something else
  VarSet bit;        // 0 for a variable of the host's control flow, which is constant within a nest
  int64_t low, high; // bounds that always hold
} Var;

// Numbers that are known when compiling.
typedef struct {
  const char *name;
  int count;
  const Number *values;
} Table;

typedef enum {
  EXPR_NUMBER,
  EXPR_PARAM,
  EXPR_VAR,
  EXPR_READ,    // field and level; an index for each axis, which is stored or lies in the halo
  EXPR_OP,      // op
  EXPR_CAST,    // to `stored`, as by a store
  EXPR_TABLE,   // table; an index inside it
  EXPR_FOREIGN, // foreign
  EXPR_ENTRY,   // its operand, which is known to be an entry of `axis`
  EXPR_LOOKUP,  // `part` of what `lookup` gives for an index and a size
  EXPR_REDUCE,  // op over var: the operand, then the first and last values of var
  EXPR_SCAN     // the same, up to a fourth operand; lowering removes it
} ExprKind;

enum { REDUCE_OPERAND, REDUCE_FIRST, REDUCE_LAST, SCAN_UNTIL };

typedef enum {
  LOOKUP_INDEX,
  LOOKUP_SIGN,
  LOOKUP_ENDING,
  LOOKUP_ENTRY_SIGN,
  LOOKUP_STORED
} LookupPart; // the members of stn_found

typedef struct {
  int8_t part, low, high, staggered;
} Lookup;

struct Expr {
  ExprKind kind;
  Type type; // F32, F64, I64 or U64
  union {
    int64_t identity; // whichever of these is in use
    double real;
    int64_t integer;
    Param *param;
    const Var *var;
    Field *field;
    Type stored;
    const Table *table;
    const Foreign *foreign;
    Axis *axis;
    Lookup lookup;
  };
  Op op;
  int level;
  int count;
  const Expr *const *args;

  // Worked out when the expression is made.
  int id;           // in the order of making
  VarSet vars;      // those that it depends on
  bool reads;       // it reads a field
  bool on_host_var; // it depends on the step, or another variable of the host
  bool loops;       // it holds a reduction or a scan
  int depth;        // of the graph under it
  int size;         // nodes if it were a tree, up to a limit
  double low, high; // bounds of an integer; infinite for a real, or when it may have wrapped
};

const Expr *expr_number(Context *ctx, Number number);
const Expr *expr_integer(Context *ctx, int64_t value);
const Expr *expr_real(Context *ctx, Type type, double value);
const Expr *expr_param(Context *ctx, Param *param);
const Expr *expr_var(Context *ctx, const Var *var);
const Expr *expr_read(Context *ctx, Field *field, int level, const Expr *const *indices);
const Expr *expr_cast(Context *ctx, Type stored, const Expr *operand);
const Expr *expr_table(Context *ctx, const Table *table, const Expr *index);
const Expr *expr_foreign(Context *ctx, const Foreign *foreign, const Expr *const *args);
const Expr *expr_entry(Context *ctx, Axis *axis, const Expr *index);
const Expr *expr_lookup(Context *ctx, Lookup lookup, const Expr *index, const Expr *size);
const Expr *expr_reduce(Context *ctx, Op op, const Var *var, const Expr *operand, const Expr *first,
                        const Expr *last);
const Expr *expr_scan(Context *ctx, const Expr *reduction, const Expr *until);

// Operands have one type, except conditions, which are integers. Constants are folded, and operands that
// change nothing are dropped; real arithmetic is never reordered.
const Expr *expr_op(Context *ctx, Op op, const Expr *const *args);
const Expr *expr_unary(Context *ctx, Op op, const Expr *a);
const Expr *expr_binary(Context *ctx, Op op, const Expr *a, const Expr *b);
const Expr *expr_where(Context *ctx, const Expr *condition, const Expr *a, const Expr *b);
const Expr *expr_plus(Context *ctx, const Expr *index, int64_t offset);
const Expr *expr_between(Context *ctx, const Expr *index, const Expr *first, const Expr *last);

// 1 where the operand is not zero, and 0 elsewhere.
const Expr *expr_truth(Context *ctx, const Expr *operand);

// The value of a reduction over nothing.
const Expr *expr_identity(Context *ctx, Op op, Type type);

// The same node with other operands.
const Expr *expr_with_args(Context *ctx, const Expr *e, const Expr *const *args);

Number expr_value(const Expr *number);

static inline bool expr_is(const Expr *e, double value) {
  return e->kind == EXPR_NUMBER && number_to_double(expr_value(e)) == value;
}

static inline bool expr_is_op(const Expr *e, Op op) { return e->kind == EXPR_OP && e->op == op; }

// True if it is one value for a whole nest, which the host can compute without reading a field.
static inline bool expr_is_uniform(const Expr *e) { return !e->vars && !e->reads; }

// True if it is made of parameters and constants alone.
static inline bool expr_is_fixed(const Expr *e) { return expr_is_uniform(e) && !e->on_host_var; }

const Expr *axis_size(Context *ctx, const Axis *axis);

#endif
