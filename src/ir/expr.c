#include "ir/expr.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "stencilc/scalar.h"

enum { MOST_ARGS = 64, MOST_SIZE = 1 << 20, MOST_EXPRS = 3000000 };
#define LARGEST_SIZE 0x1p40 // no array with a longer axis fits in memory
#define LARGEST_SAFE 0x1p62

struct Interner {
  Map nodes;
};

static void set_bounds(Expr *e, double low, double high) {
  const bool safe = low >= -LARGEST_SAFE && high <= LARGEST_SAFE && (e->type == TYPE_I64 || low >= 0);
  e->low = safe ? low : -INFINITY;
  e->high = safe ? high : INFINITY;
}

static void bound_by_type(Expr *e, Type stored) {
  const double span = ldexp(1, 8 * TYPES[stored].bytes), low = TYPES[stored].is_signed ? -span / 2 : 0;
  set_bounds(e, low, low + span - 1);
}

static void bound_operation(Expr *e) {
  const Expr *a = e->args[e->op == OP_WHERE], *b = e->args[e->count - 1];
  const double most = fmax(-a->low, a->high);
  if (OPS[e->op].result == GIVES_TRUTH) {
    set_bounds(e, 0, 1);
    return;
  }
  switch (e->op) {
  case OP_ADD: set_bounds(e, a->low + b->low, a->high + b->high); break;
  case OP_SUB: set_bounds(e, a->low - b->high, a->high - b->low); break;
  case OP_NEG: set_bounds(e, -a->high, -a->low); break;
  case OP_ABS: set_bounds(e, isfinite(most) ? 0 : -most, most); break;
  case OP_MIN: set_bounds(e, fmin(a->low, b->low), fmin(a->high, b->high)); break;
  case OP_MAX: set_bounds(e, fmax(a->low, b->low), fmax(a->high, b->high)); break;
  case OP_WHERE: set_bounds(e, fmin(a->low, b->low), fmax(a->high, b->high)); break;
  case OP_MOD: set_bounds(e, fmin(0, b->low + 1), fmax(0, b->high - 1)); break;
  case OP_IDIV: set_bounds(e, a->low >= 0 && b->low >= 0 ? 0 : -most, most); break;
  case OP_MUL:
    if (isfinite(most) && isfinite(b->high)) {
      const double p = a->low * b->low, q = a->low * b->high, r = a->high * b->low, s = a->high * b->high;
      set_bounds(e, fmin(fmin(p, q), fmin(r, s)), fmax(fmax(p, q), fmax(r, s)));
    }
    break;
  default: break;
  }
}

static void bound_table(Expr *e) {
  double low = INFINITY, high = -INFINITY;
  for (int i = 0; i < e->table->count; i++) {
    low = fmin(low, number_to_double(e->table->values[i]));
    high = fmax(high, number_to_double(e->table->values[i]));
  }
  set_bounds(e, low, high);
}

static void bound_integer(Expr *e) {
  switch (e->kind) {
  case EXPR_NUMBER: set_bounds(e, number_to_double(expr_value(e)), number_to_double(expr_value(e))); break;
  case EXPR_VAR: set_bounds(e, (double)e->var->low, (double)e->var->high); break;
  case EXPR_READ: bound_by_type(e, e->field->type); break;
  case EXPR_CAST: bound_by_type(e, e->stored); break;
  case EXPR_TABLE: bound_table(e); break;
  case EXPR_OP: bound_operation(e); break;
  case EXPR_ENTRY: set_bounds(e, 0, LARGEST_SIZE); break;
  case EXPR_LOOKUP:
    if (e->lookup.part == LOOKUP_INDEX || e->lookup.part == LOOKUP_STORED)
      set_bounds(e, 0, LARGEST_SIZE);
    else
      set_bounds(e, -1, 1);
    break;
  case EXPR_PARAM:
    if (e->param->role >= ROLE_COUNT)
      set_bounds(e, e->param->role == ROLE_SIZE, LARGEST_SIZE);
    else
      bound_by_type(e, e->param->type);
    break;
  default: break;
  }
}

static void derive_properties(Expr *e) {
  e->size = 1;
  e->reads = e->kind == EXPR_READ;
  e->loops = e->kind == EXPR_REDUCE || e->kind == EXPR_SCAN;
  const VarSet bound = e->loops ? e->var->bit : 0;
  if (e->kind == EXPR_VAR) {
    e->vars = e->var->bit;
    e->on_host_var = !e->var->bit;
  }
  for (int i = 0; i < e->count; i++) {
    const Expr *arg = e->args[i];
    e->vars |= i == REDUCE_OPERAND ? arg->vars & ~bound : arg->vars;
    if (arg->depth >= e->depth) e->depth = arg->depth + 1;
    e->reads |= arg->reads;
    e->loops |= arg->loops;
    e->on_host_var |= arg->on_host_var;
    e->size = e->size + arg->size < MOST_SIZE ? e->size + arg->size : MOST_SIZE;
  }
  e->low = -INFINITY;
  e->high = INFINITY;
  if (!type_is_real(e->type)) bound_integer(e);
}

static const Expr *intern(Context *ctx, Expr node) {
  if (!ctx->interner) ctx->interner = NEW(ctx, (Interner){0});
  if (node.count > MOST_ARGS) error_run(ctx, "an imported function has more than %d arguments", MOST_ARGS);
  int32_t key[4 + MOST_ARGS] = {(int32_t)(node.kind | node.type << 8 | node.op << 16), node.level};
  memcpy(&key[2], &node.identity, sizeof node.identity);
  for (int i = 0; i < node.count; i++) key[4 + i] = node.args[i]->id;
  void **slot = map_slot(ctx, &ctx->interner->nodes, key, (size_t)(4 + node.count) * sizeof key[0]);
  if (*slot) return *slot;
  node.id = (int)ctx->interner->nodes.count;
  if (node.id > MOST_EXPRS) error_run(ctx, "the model expands to more than %d operations", MOST_EXPRS);
  node.args = arena_copy(ctx, node.args, (size_t)node.count * sizeof(const Expr *));
  derive_properties(&node);
  return *slot = NEW(ctx, node);
}

Number expr_value(const Expr *number) { return (Number){.type = number->type, .integer = number->integer}; }

const Expr *expr_number(Context *ctx, Number number) {
  return intern(ctx, (Expr){.kind = EXPR_NUMBER, .type = number.type, .integer = number.integer});
}

const Expr *expr_integer(Context *ctx, int64_t value) { return expr_number(ctx, number_integer(value)); }

const Expr *expr_real(Context *ctx, Type type, double value) {
  return expr_number(ctx, number_convert(number_real(value), type));
}

const Expr *expr_param(Context *ctx, Param *param) {
  return intern(ctx, (Expr){.kind = EXPR_PARAM, .type = type_widened(param->type), .param = param});
}

const Expr *expr_var(Context *ctx, const Var *var) {
  return intern(ctx, (Expr){.kind = EXPR_VAR, .type = TYPE_I64, .var = var});
}

const Expr *expr_read(Context *ctx, Field *field, int level, const Expr *const *indices) {
  return intern(ctx, (Expr){.kind = EXPR_READ,
                            .type = type_widened(field->type),
                            .field = field,
                            .level = level,
                            .count = field->rank,
                            .args = indices});
}

const Expr *expr_cast(Context *ctx, Type stored, const Expr *operand) {
  if (operand->type == stored) return operand;
  if (operand->kind == EXPR_NUMBER) return expr_number(ctx, number_convert(expr_value(operand), stored));
  if (stored == TYPE_F32 && operand->kind == EXPR_CAST && operand->args[0]->type == TYPE_F32 &&
      operand->stored == TYPE_F64)
    return operand->args[0];
  Expr node = {.kind = EXPR_CAST, .type = type_widened(stored), .count = 1, .args = &operand};
  node.stored = stored;
  return intern(ctx, node);
}

const Expr *expr_table(Context *ctx, const Table *table, const Expr *index) {
  if (index->kind == EXPR_NUMBER) return expr_number(ctx, table->values[index->integer]);
  const Type type = table->values[0].type;
  return intern(ctx, (Expr){.kind = EXPR_TABLE, .type = type, .table = table, .count = 1, .args = &index});
}

const Expr *expr_foreign(Context *ctx, const Foreign *foreign, const Expr *const *args) {
  return intern(ctx, (Expr){.kind = EXPR_FOREIGN,
                            .type = type_widened(foreign->result),
                            .foreign = foreign,
                            .count = foreign->parameters.count,
                            .args = args});
}

const Expr *expr_entry(Context *ctx, Axis *axis, const Expr *index) {
  return intern(ctx, (Expr){.kind = EXPR_ENTRY, .type = TYPE_I64, .axis = axis, .count = 1, .args = &index});
}

const Expr *expr_lookup(Context *ctx, Lookup lookup, const Expr *index, const Expr *size) {
  if (index->kind == EXPR_NUMBER && size->kind == EXPR_NUMBER) {
    const stn_found found =
        stn_look_up(index->integer, size->integer, lookup.low, lookup.high, lookup.staggered);
    const int64_t parts[] = {found.index, found.sign, found.ending, found.entry_sign, found.stored};
    return expr_integer(ctx, parts[lookup.part]);
  }
  Expr node = {.kind = EXPR_LOOKUP, .type = TYPE_I64, .count = 2, .args = (const Expr *[]){index, size}};
  node.lookup = lookup;
  return intern(ctx, node);
}

const Expr *expr_reduce(Context *ctx, Op op, const Var *var, const Expr *operand, const Expr *first,
                        const Expr *last) {
  const Expr *args[] = {operand, first, last};
  return intern(
      ctx,
      (Expr){.kind = EXPR_REDUCE, .type = operand->type, .var = var, .op = op, .count = 3, .args = args});
}

const Expr *expr_scan(Context *ctx, const Expr *reduction, const Expr *until) {
  const Expr *args[] = {reduction->args[0], reduction->args[1], reduction->args[2], until};
  return intern(ctx, (Expr){.kind = EXPR_SCAN,
                            .type = reduction->type,
                            .var = reduction->var,
                            .op = reduction->op,
                            .count = 4,
                            .args = args});
}

static bool has_offset(const Expr *e) {
  return e->type == TYPE_I64 && expr_is_op(e, OP_ADD) && e->args[1]->kind == EXPR_NUMBER;
}

// Moves the constants of an integer sum to its end, so that indices have one form: `e + constant`.
static const Expr *gather_offsets(Context *ctx, Op op, const Expr *a, const Expr *b) {
  if (b->kind == EXPR_NUMBER && op == OP_SUB) return expr_plus(ctx, a, stn_neg_i64(b->integer));
  if (b->kind == EXPR_NUMBER)
    return has_offset(a) ? expr_plus(ctx, a->args[0], stn_add_i64(a->args[1]->integer, b->integer)) : NULL;
  if (a->kind == EXPR_NUMBER && op == OP_ADD) return expr_binary(ctx, op, b, a);
  if (has_offset(a)) return expr_binary(ctx, OP_ADD, expr_binary(ctx, op, a->args[0], b), a->args[1]);
  if (has_offset(b)) return expr_binary(ctx, op, expr_binary(ctx, op, a, b->args[0]), b->args[1]);
  return NULL;
}

// What the bounds of two integers decide, or NULL.
static const Expr *decide_by_bounds(Context *ctx, Op op, const Expr *a, const Expr *b) {
  if (fmax(fmax(-a->low, a->high), fmax(-b->low, b->high)) > 0x1p52 && a != b) return NULL;
  const bool below = a == b || a->high <= b->low, above = a == b || a->low >= b->high;
  switch (op) {
  case OP_MIN: return below ? a : above ? b : NULL;
  case OP_MAX: return below ? b : above ? a : NULL;
  case OP_LE: return below ? expr_integer(ctx, 1) : NULL;
  case OP_GE: return above ? expr_integer(ctx, 1) : NULL;
  case OP_EQ: return a == b ? expr_integer(ctx, 1) : NULL;
  default: return NULL;
  }
}

static const Expr *simplify_binary(Context *ctx, Op op, const Expr *a, const Expr *b) {
  const bool integers = a->type == TYPE_I64;
  switch (op) {
  case OP_ADD:
  case OP_SUB:
    if (expr_is(b, 0)) return a;
    if (expr_is(a, 0) && op == OP_ADD) return b;
    return integers ? gather_offsets(ctx, op, a, b) : NULL;
  case OP_MUL: return expr_is(a, 1) ? b : expr_is(b, 1) ? a : NULL;
  case OP_DIV: return expr_is(b, 1) ? a : NULL;
  case OP_IDIV: return integers && expr_is(b, 1) ? a : NULL;
  case OP_MOD: return integers && expr_is(b, 1) ? expr_integer(ctx, 0) : NULL;
  case OP_AND:
    return a == b || expr_is(a, 0) || expr_is(b, 1) ? a : expr_is(b, 0) || expr_is(a, 1) ? b : NULL;
  case OP_OR: return a == b || expr_is(a, 1) || expr_is(b, 0) ? a : expr_is(b, 1) || expr_is(a, 0) ? b : NULL;
  default: return integers ? decide_by_bounds(ctx, op, a, b) : NULL;
  }
}

static const Expr *simplify(Context *ctx, Op op, const Expr *const *args) {
  Number operands[3] = {{0}};
  int known = 0;
  for (; known < OPS[op].arity && args[known]->kind == EXPR_NUMBER; known++)
    operands[known] = expr_value(args[known]);
  if (known == OPS[op].arity) return expr_number(ctx, number_apply(op, operands));
  if (op == OP_WHERE) return known ? args[expr_is(args[0], 0) ? 2 : 1] : args[1] == args[2] ? args[1] : NULL;
  if (op == OP_NEG && expr_is_op(args[0], OP_NEG)) return args[0]->args[0];
  return OPS[op].arity == 2 ? simplify_binary(ctx, op, args[0], args[1]) : NULL;
}

const Expr *expr_op(Context *ctx, Op op, const Expr *const *args) {
  const Expr *simpler = simplify(ctx, op, args);
  if (simpler) return simpler;
  const int count = OPS[op].arity;
  const Type type = OPS[op].result == GIVES_TRUTH ? TYPE_I64 : args[count - 1]->type;
  return intern(ctx, (Expr){.kind = EXPR_OP, .type = type, .op = op, .count = count, .args = args});
}

const Expr *expr_unary(Context *ctx, Op op, const Expr *a) {
  return expr_op(ctx, op, (const Expr *[]){a, a, a});
}

const Expr *expr_binary(Context *ctx, Op op, const Expr *a, const Expr *b) {
  return expr_op(ctx, op, (const Expr *[]){a, b, b});
}

const Expr *expr_where(Context *ctx, const Expr *condition, const Expr *a, const Expr *b) {
  return expr_op(ctx, OP_WHERE, (const Expr *[]){condition, a, b});
}

const Expr *expr_plus(Context *ctx, const Expr *index, int64_t offset) {
  return expr_binary(ctx, OP_ADD, index, expr_integer(ctx, offset));
}

const Expr *expr_between(Context *ctx, const Expr *index, const Expr *first, const Expr *last) {
  if (first == last) return expr_binary(ctx, OP_EQ, index, first);
  const Expr *above = expr_binary(ctx, OP_GE, index, first);
  return expr_binary(ctx, OP_AND, above, expr_binary(ctx, OP_LE, index, last));
}

const Expr *expr_truth(Context *ctx, const Expr *operand) {
  if (operand->kind == EXPR_OP && OPS[operand->op].result == GIVES_TRUTH) return operand;
  return expr_binary(ctx, OP_NE, operand, expr_real(ctx, operand->type, 0));
}

const Expr *expr_identity(Context *ctx, Op op, Type type) {
  return expr_real(ctx, type, op == OP_MIN ? INFINITY : op == OP_MAX ? -INFINITY : (double)(op == OP_MUL));
}

const Expr *expr_with_args(Context *ctx, const Expr *e, const Expr *const *args) {
  if (!e->count || memcmp(args, e->args, (size_t)e->count * sizeof(const Expr *)) == 0) return e;
  switch (e->kind) {
  case EXPR_OP: return expr_op(ctx, e->op, args);
  case EXPR_CAST: return expr_cast(ctx, e->stored, args[0]);
  case EXPR_TABLE: return expr_table(ctx, e->table, args[0]);
  case EXPR_LOOKUP: return expr_lookup(ctx, e->lookup, args[0], args[1]);
  default: break;
  }
  return intern(ctx, (Expr){.kind = e->kind,
                            .type = e->type,
                            .identity = e->identity,
                            .op = e->op,
                            .level = e->level,
                            .count = e->count,
                            .args = args});
}

const Expr *axis_size(Context *ctx, const Axis *axis) {
  return axis->size ? expr_param(ctx, axis->size) : expr_integer(ctx, axis->last - axis->first + 1);
}
