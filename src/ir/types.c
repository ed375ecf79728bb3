#include "ir/types.h"

#include <math.h>

#include "stencilc/scalar.h"

const TypeInfo TYPES[TYPE_COUNT] = {
    [TYPE_F32] = {"f32", "float", 4, true, true},    [TYPE_F64] = {"f64", "double", 8, true, true},
    [TYPE_I8] = {"i8", "int8_t", 1, false, true},    [TYPE_U8] = {"u8", "uint8_t", 1, false, false},
    [TYPE_I16] = {"i16", "int16_t", 2, false, true}, [TYPE_U16] = {"u16", "uint16_t", 2, false, false},
    [TYPE_I32] = {"i32", "int32_t", 4, false, true}, [TYPE_U32] = {"u32", "uint32_t", 4, false, false},
    [TYPE_I64] = {"i64", "int64_t", 8, false, true}, [TYPE_U64] = {"u64", "uint64_t", 8, false, false},
};

const OpInfo OPS[OP_COUNT] = {
    [OP_ADD] = {"add", "+", 2, GIVES_OPERAND, 5, 1},      [OP_SUB] = {"sub", "-", 2, GIVES_OPERAND, 5, 1},
    [OP_MUL] = {"mul", "*", 2, GIVES_OPERAND, 6, 1},      [OP_DIV] = {"div", "/", 2, GIVES_REAL, 6, 10},
    [OP_MOD] = {"mod", "%", 2, GIVES_OPERAND, 6, 40},     [OP_IDIV] = {"idiv", NULL, 2, GIVES_OPERAND, 0, 40},
    [OP_POW] = {"pow", NULL, 2, GIVES_REAL, 0, 100},      [OP_NEG] = {"neg", "-", 1, GIVES_OPERAND, 7, 1},
    [OP_ABS] = {"abs", NULL, 1, GIVES_OPERAND, 0, 1},     [OP_MIN] = {"min", NULL, 2, GIVES_OPERAND, 0, 2},
    [OP_MAX] = {"max", NULL, 2, GIVES_OPERAND, 0, 2},     [OP_EQ] = {"eq", "==", 2, GIVES_TRUTH, 4, 1},
    [OP_NE] = {"ne", "!=", 2, GIVES_TRUTH, 4, 1},         [OP_LT] = {"lt", "<", 2, GIVES_TRUTH, 4, 1},
    [OP_LE] = {"le", "<=", 2, GIVES_TRUTH, 4, 1},         [OP_GT] = {"gt", ">", 2, GIVES_TRUTH, 4, 1},
    [OP_GE] = {"ge", ">=", 2, GIVES_TRUTH, 4, 1},         [OP_AND] = {"and", "&&", 2, GIVES_TRUTH, 3, 1},
    [OP_OR] = {"or", "||", 2, GIVES_TRUTH, 2, 1},         [OP_NOT] = {"not", "!", 1, GIVES_TRUTH, 7, 1},
    [OP_WHERE] = {"where", NULL, 3, GIVES_OPERAND, 0, 1}, [OP_SIGN] = {"sign", NULL, 1, GIVES_REAL, 0, 4},
    [OP_FLOOR] = {"floor", NULL, 1, GIVES_REAL, 0, 2},    [OP_CEIL] = {"ceil", NULL, 1, GIVES_REAL, 0, 2},
    [OP_ROUND] = {"round", NULL, 1, GIVES_REAL, 0, 20},   [OP_SQRT] = {"sqrt", NULL, 1, GIVES_REAL, 0, 12},
    [OP_SIN] = {"sin", NULL, 1, GIVES_REAL, 0, 100},      [OP_COS] = {"cos", NULL, 1, GIVES_REAL, 0, 100},
    [OP_TAN] = {"tan", NULL, 1, GIVES_REAL, 0, 100},      [OP_ASIN] = {"asin", NULL, 1, GIVES_REAL, 0, 100},
    [OP_ACOS] = {"acos", NULL, 1, GIVES_REAL, 0, 100},    [OP_ATAN] = {"atan", NULL, 1, GIVES_REAL, 0, 100},
    [OP_ATAN2] = {"atan2", NULL, 2, GIVES_REAL, 0, 100},  [OP_SINH] = {"sinh", NULL, 1, GIVES_REAL, 0, 100},
    [OP_COSH] = {"cosh", NULL, 1, GIVES_REAL, 0, 100},    [OP_TANH] = {"tanh", NULL, 1, GIVES_REAL, 0, 100},
    [OP_EXP] = {"exp", NULL, 1, GIVES_REAL, 0, 100},      [OP_LOG] = {"log", NULL, 1, GIVES_REAL, 0, 100},
    [OP_LOG10] = {"log10", NULL, 1, GIVES_REAL, 0, 100},  [OP_ERF] = {"erf", NULL, 1, GIVES_REAL, 0, 100},
};

double number_to_double(Number number) {
  if (type_is_real(number.type)) return number.real;
  return number.type == TYPE_U64 ? (double)(uint64_t)number.integer : (double)number.integer;
}

Number number_convert(Number number, Type type) {
  Number result = {.type = type_widened(type)};
  if (type_is_real(type)) {
    result.real = type == TYPE_F32 ? (float)number_to_double(number) : number_to_double(number);
    return result;
  }
  const int spare = 64 - 8 * TYPES[type].bytes;
  const bool is_signed = TYPES[type].is_signed;
  if (type_is_real(number.type)) {
    result.integer = is_signed ? stn_saturate_signed(number.real, INT64_MAX >> spare)
                               : (int64_t)stn_saturate_unsigned(number.real, UINT64_MAX >> spare);
    return result;
  }
  const uint64_t raised = (uint64_t)number.integer << spare;
  result.integer = is_signed ? (int64_t)raised >> spare : (int64_t)(raised >> spare);
  return result;
}

static double apply_real(Op op, double a, double b) {
  static double (*const FUNCTIONS[OP_COUNT])(double) = {
      [OP_ABS] = fabs,  [OP_SIGN] = stn_sign_f64, [OP_FLOOR] = floor, [OP_CEIL] = ceil, [OP_ROUND] = round,
      [OP_SQRT] = sqrt, [OP_SIN] = sin,           [OP_COS] = cos,     [OP_TAN] = tan,   [OP_ASIN] = asin,
      [OP_ACOS] = acos, [OP_ATAN] = atan,         [OP_SINH] = sinh,   [OP_COSH] = cosh, [OP_TANH] = tanh,
      [OP_EXP] = exp,   [OP_LOG] = log,           [OP_LOG10] = log10, [OP_ERF] = erf};
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_DIV: return a / b;
  case OP_MOD: return stn_mod_f64(a, b);
  case OP_IDIV: return stn_idiv_f64(a, b);
  case OP_POW: return pow(a, b);
  case OP_NEG: return -a;
  case OP_MIN: return stn_min_f64(a, b);
  case OP_MAX: return stn_max_f64(a, b);
  case OP_ATAN2: return atan2(a, b);
  default: return FUNCTIONS[op](a);
  }
}

static int64_t apply_integer(Op op, int64_t a, int64_t b, bool is_unsigned) {
  const uint64_t p = (uint64_t)a, q = (uint64_t)b;
  switch (op) {
  case OP_ADD: return stn_add_i64(a, b);
  case OP_SUB: return stn_sub_i64(a, b);
  case OP_MUL: return stn_mul_i64(a, b);
  case OP_NEG: return stn_neg_i64(a);
  case OP_MOD: return is_unsigned ? (int64_t)stn_mod_u64(p, q) : stn_mod_i64(a, b);
  case OP_IDIV: return is_unsigned ? (int64_t)stn_idiv_u64(p, q) : stn_idiv_i64(a, b);
  case OP_MIN: return is_unsigned ? (int64_t)stn_min_u64(p, q) : stn_min_i64(a, b);
  case OP_MAX: return is_unsigned ? (int64_t)stn_max_u64(p, q) : stn_max_i64(a, b);
  default: return is_unsigned ? a : stn_abs_i64(a);
  }
}

static bool less(Number a, Number b) {
  if (type_is_real(a.type)) return a.real < b.real;
  return a.type == TYPE_U64 ? (uint64_t)a.integer < (uint64_t)b.integer : a.integer < b.integer;
}

static bool apply_truth(Op op, Number a, Number b) {
  const bool equal = type_is_real(a.type) ? a.real == b.real : a.integer == b.integer;
  switch (op) {
  case OP_EQ: return equal;
  case OP_NE: return !equal;
  case OP_LT: return less(a, b);
  case OP_LE: return less(a, b) || equal;
  case OP_GT: return less(b, a);
  case OP_GE: return less(b, a) || equal;
  case OP_AND: return number_to_double(a) != 0 && number_to_double(b) != 0;
  case OP_OR: return number_to_double(a) != 0 || number_to_double(b) != 0;
  default: return number_to_double(a) == 0;
  }
}

Number number_apply(Op op, const Number *operands) {
  const Number a = operands[0], b = operands[OPS[op].arity > 1];
  if (op == OP_WHERE) return operands[number_to_double(a) != 0 ? 1 : 2];
  if (OPS[op].result == GIVES_TRUTH) return number_integer(apply_truth(op, a, b));
  if (type_is_real(a.type)) return number_convert(number_real(apply_real(op, a.real, b.real)), a.type);
  return (Number){.type = a.type, .integer = apply_integer(op, a.integer, b.integer, a.type == TYPE_U64)};
}
