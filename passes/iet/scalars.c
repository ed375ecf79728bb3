// One scalar operation as C.
#include <math.h>

#include "passes/iet/emitter.h"

static Code call(Context *ctx, const char *name, int count, const Code *operands) {
  Text text = {.ctx = ctx};
  for (int i = 0; i < count; i++) text_add(&text, "%s%s", i ? ", " : "", operands[i].text);
  return (Code){format(ctx, "%s(%s)", name, text_string(&text)), ATOM};
}

static Code cast(Context *ctx, Type type, Code code) {
  return (Code){format(ctx, "(%s)%s", TYPES[type].c_name, parenthesised(ctx, code, UNARY)), UNARY};
}

static bool fits_int(const Expr *e) { return e->low >= INT32_MIN && e->high <= INT32_MAX; }

static Code infix(Context *ctx, const Expr *e, const char *symbol, int precedence, const Code *operands) {
  Code a = operands[0];
  if (e->count == 1) return (Code){format(ctx, "%s%s", symbol, parenthesised(ctx, a, ATOM)), UNARY};
  const bool logical = e->op == OP_AND || e->op == OP_OR, truth = OPS[e->op].result == GIVES_TRUTH;
  // Literals and comparisons are ints in C.
  if (!truth && !type_is_real(e->type) && !fits_int(e) && fits_int(e->args[0]) && fits_int(e->args[1]))
    a = cast(ctx, e->type, a);
  int left = precedence, right = precedence + 1;
  if (logical) left = right = OPS[OP_EQ].precedence;
  if (logical && expr_is_op(e->args[0], e->op)) left = precedence;
  if (truth && !logical) left = expr_is_op(e->args[0], OP_NOT) ? ATOM : right;
  if (e->op == OP_ADD && operands[1].text[0] == '-' && e->args[1]->kind == EXPR_NUMBER)
    return (Code){format(ctx, "%s - %s", parenthesised(ctx, a, left), operands[1].text + 1), precedence};
  return (Code){
      format(ctx, "%s %s %s", parenthesised(ctx, a, left), symbol, parenthesised(ctx, operands[1], right)),
      precedence};
}

static Code real_function(const Emitter *em, const Expr *e, const Code *operands) {
  const bool own =
      e->op == OP_MOD || e->op == OP_IDIV || e->op == OP_MIN || e->op == OP_MAX || e->op == OP_SIGN;
  const bool overloaded = em->nest && em->options->on_device;
  const char *name = e->op == OP_ABS ? "fabs" : OPS[e->op].name;
  name = own ? format(em->ctx, "stn_%s_%s", name, TYPES[e->type].name)
             : format(em->ctx, "%s%s", name, e->type == TYPE_F32 && !overloaded ? "f" : "");
  return call(em->ctx, name, e->count, operands);
}

static Code integer_operation(Context *ctx, const Expr *e, const Code *operands) {
  const bool divides = e->op == OP_MOD || e->op == OP_IDIV;
  if (divides && e->args[0]->low >= 0 && e->args[1]->low > 0)
    return infix(ctx, e, e->op == OP_MOD ? "%" : "/", PRODUCT, operands);
  if (e->type == TYPE_U64 && e->op == OP_ABS) return operands[0];
  if (OPS[e->op].symbol && !divides && (e->type == TYPE_U64 || isfinite(e->high)))
    return infix(ctx, e, OPS[e->op].symbol, OPS[e->op].precedence, operands);
  return call(ctx, format(ctx, "stn_%s_%s", OPS[e->op].name, TYPES[e->type].name), e->count, operands);
}

Code scalar_operation(Emitter *em, const Expr *e, const Code *operands) {
  Context *ctx = em->ctx;
  const OpInfo *op = &OPS[e->op];
  if (e->op == OP_WHERE)
    return (Code){format(ctx, "%s ? %s : %s", parenthesised(ctx, operands[0], CHOICE + 1),
                         parenthesised(ctx, operands[1], CHOICE + 1),
                         parenthesised(ctx, operands[2], CHOICE)),
                  CHOICE};
  if (op->result != GIVES_TRUTH && !type_is_real(e->type)) return integer_operation(ctx, e, operands);
  if (op->symbol && e->op != OP_MOD) return infix(ctx, e, op->symbol, op->precedence, operands);
  return real_function(em, e, operands);
}

static Code make_cast(Emitter *em, const Expr *e) {
  Context *ctx = em->ctx;
  // A choice between two constants is cheaper than a conversion, and C compilers vectorise it.
  if (type_is_real(e->stored) && expr_truth(ctx, e->args[0]) == e->args[0])
    return emit(em, expr_where(ctx, e->args[0], expr_real(ctx, e->type, 1), expr_real(ctx, e->type, 0)),
                FORM_SCALAR);
  const Code operand = emit(em, e->args[0], FORM_SCALAR);
  if (type_is_real(e->stored) || !type_is_real(e->args[0]->type)) {
    const Code stored = cast(ctx, e->stored, operand);
    return e->stored == e->type ? stored : cast(ctx, e->type, stored);
  }
  const bool is_signed = TYPES[e->stored].is_signed;
  const Number most = number_convert(number_real(INFINITY), e->stored);
  const Code arguments[] = {operand, {c_number(ctx, most), ATOM}};
  const Code code = call(ctx, is_signed ? "stn_saturate_signed" : "stn_saturate_unsigned", 2, arguments);
  return is_signed || e->type == TYPE_U64 ? code : cast(ctx, e->type, code);
}

static Code make_lookup(Emitter *em, const Expr *e) {
  static const char *const PARTS[] = {"index", "sign", "ending", "entry_sign", "stored"};
  const int key[] = {e->args[0]->id, e->args[1]->id, e->lookup.low, e->lookup.high, e->lookup.staggered};
  void **found = map_slot(em->ctx, &em->scope->bound, key, sizeof key);
  if (!*found) {
    const char *index = emit_text(em, e->args[0], FORM_SCALAR, 0),
               *size = emit_text(em, e->args[1], FORM_SCALAR, 0);
    *found = (void *)new_temporary(em);
    declare(em, "const stn_found", *found,
            format(em->ctx, "stn_look_up(%s, %s, %s, %s, %d)", index, size, RULE_CONSTANTS[e->lookup.low],
                   RULE_CONSTANTS[e->lookup.high], e->lookup.staggered));
  }
  return (Code){format(em->ctx, "%s.%s", (const char *)*found, PARTS[e->lookup.part]), ATOM};
}

static const char *table_name(Emitter *em, const Table *table) {
  Unit *unit = em->unit;
  int i = 0;
  while (i < unit->tables.count && unit->tables.items[i].table != table) i++;
  if (i == unit->tables.count)
    PUSH(em->ctx, unit->tables,
         (NamedTable){.table = table, .name = global_name(em->globals, "table_", table->name)});
  *(em->nest ? &unit->tables.items[i].in_nests : &unit->tables.items[i].on_host) = true;
  return unit->tables.items[i].name;
}

static const char *value_member(Type type) { return type_is_real(type) ? "f64" : TYPES[type].name; }

static Code parameter(Emitter *em, const Expr *e) {
  void **name = map_pointer_slot(em->ctx, &em->inputs, e);
  if (*name) return (Code){*name, ATOM};
  *name = (void *)local_name(&em->names, e->param->name);
  const Node node = {.kind = NODE_DECLARE,
                     .type = format(em->ctx, "const %s", TYPES[e->type].c_name),
                     .name = *name,
                     .value = format(em->ctx, "%sparams[%d].%s", e->type == TYPE_F32 ? "(float)" : "",
                                     e->param->id, value_member(e->type))};
  PUSH(em->ctx, em->parameters, arena_copy(em->ctx, &node, sizeof node));
  return (Code){*name, ATOM};
}

static Code make_read(Emitter *em, const Expr *e) {
  if (em->nest) {
    const Code entry = {scalar_entry(em, e), ATOM};
    return e->field->type == e->type ? entry : cast(em->ctx, e->type, entry);
  }
  const Code peek = {format(em->ctx, "stn_peek(model, %d, %d).%s", e->field->id,
                            field_buffer(e->field, e->level), value_member(e->type)),
                     ATOM};
  return e->type == TYPE_F32 ? cast(em->ctx, TYPE_F32, peek) : peek;
}

static Code make_variable(Emitter *em, const Var *var) {
  const Code name = {var_name(em, var), ATOM};
  em->uses_step |= var == em->unit->program->step;
  // A device counts in 32 bits where it can.
  return em->nest && em->options->on_device ? cast(em->ctx, TYPE_I64, name) : name;
}

Code make_scalar(Emitter *em, const Expr *e) {
  Context *ctx = em->ctx;
  switch (e->kind) {
  case EXPR_NUMBER: {
    const char *text = c_number(ctx, expr_value(e));
    return (Code){text, text[0] == '-' || text[0] == '(' ? UNARY : ATOM};
  }
  case EXPR_PARAM: return parameter(em, e);
  case EXPR_VAR: return make_variable(em, e->var);
  case EXPR_READ: return make_read(em, e);
  case EXPR_CAST: return make_cast(em, e);
  case EXPR_ENTRY: return emit(em, e->args[0], FORM_SCALAR);
  case EXPR_LOOKUP: return make_lookup(em, e);
  case EXPR_REDUCE: return emit_reduction(em, e, FORM_SCALAR);
  default: break;
  }
  Code *operands = NEW_ARRAY(ctx, Code, e->count);
  for (int i = 0; i < e->count; i++) operands[i] = emit(em, e->args[i], FORM_SCALAR);
  if (e->kind == EXPR_TABLE)
    return (Code){format(ctx, "%s[%s]", table_name(em, e->table), operands[0].text), ATOM};
  if (e->kind != EXPR_FOREIGN) return scalar_operation(em, e, operands);
  const Code result = call(ctx, e->foreign->name, e->count, operands);
  return e->foreign->result == e->type ? result : cast(ctx, e->type, result);
}
