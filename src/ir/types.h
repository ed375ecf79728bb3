// Element types, numbers and operators, shared by every stage.
#ifndef STENCILC_IR_TYPES_H
#define STENCILC_IR_TYPES_H

#include "support/context.h"

// Arithmetic uses only F32, F64, I64 and U64; the others are for storage. The order is stn_type's.
typedef enum {
  TYPE_F32,
  TYPE_F64,
  TYPE_I8,
  TYPE_U8,
  TYPE_I16,
  TYPE_U16,
  TYPE_I32,
  TYPE_U32,
  TYPE_I64,
  TYPE_U64,
  TYPE_COUNT
} Type;

typedef struct {
  const char *name;   // in a model
  const char *c_name; // in generated code
  int bytes;
  bool real, is_signed;
} TypeInfo;

extern const TypeInfo TYPES[TYPE_COUNT];

static inline bool type_is_real(Type type) { return type == TYPE_F32 || type == TYPE_F64; }

// The arithmetic type in which a stored value is read.
static inline Type type_widened(Type type) {
  return type_is_real(type) || type == TYPE_U64 ? type : TYPE_I64;
}

// A value of an arithmetic type. An F32 is held in `real`, already rounded.
typedef struct {
  Type type;
  union {
    double real;
    int64_t integer; // the bits of a U64 too
  };
} Number;

static inline Number number_real(double value) { return (Number){.type = TYPE_F64, .real = value}; }
static inline Number number_integer(int64_t value) { return (Number){.type = TYPE_I64, .integer = value}; }
double number_to_double(Number number);

// What a store does: reals round, or truncate and saturate; integers wrap. The result is widened.
Number number_convert(Number number, Type type);

typedef enum {
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_DIV,
  OP_MOD,
  OP_IDIV,
  OP_POW,
  OP_NEG,
  OP_ABS,
  OP_MIN,
  OP_MAX,
  OP_EQ,
  OP_NE,
  OP_LT,
  OP_LE,
  OP_GT,
  OP_GE,
  OP_AND,
  OP_OR,
  OP_NOT,
  OP_WHERE,
  OP_SIGN,
  OP_FLOOR,
  OP_CEIL,
  OP_ROUND,
  OP_SQRT,
  OP_SIN,
  OP_COS,
  OP_TAN,
  OP_ASIN,
  OP_ACOS,
  OP_ATAN,
  OP_ATAN2,
  OP_SINH,
  OP_COSH,
  OP_TANH,
  OP_EXP,
  OP_LOG,
  OP_LOG10,
  OP_ERF,
  OP_COUNT
} Op;

typedef enum {
  GIVES_OPERAND, // integers give an integer
  GIVES_REAL,    // operands are converted to reals first
  GIVES_TRUTH    // 0 or 1
} OpResult;

typedef struct {
  const char *name;   // the function that a model calls, or a word for the operator
  const char *symbol; // in a model and in C; NULL for a function
  int arity;
  OpResult result;
  int precedence; // of the symbol: higher binds tighter
  int cost;       // in additions
} OpInfo;

extern const OpInfo OPS[OP_COUNT];

// Applies an operator to operands of one type (the condition of OP_WHERE aside).
Number number_apply(Op op, const Number *operands);

#endif
