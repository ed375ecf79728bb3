// Expressions of imported functions. Every conversion is written out, as OpenCL's overloads need.
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "front/import/print.h"
#include "front/syntax/syntax.h"

typedef enum {
  TIGHT,    // it can be any operand
  LOOSE,    // it needs parentheses as an operand
  TRUTH,    // likewise, and it is 0 or 1
  ASSIGNING // likewise, and it can be a statement
} Form;

typedef struct {
  const char *text;
  Form form;
} Printed;

static Printed print(const CPrinter *printer, const CNode *node);

const char *cprint_name(Context *ctx, const char *prefix, const char *name) {
  Text text = {.ctx = ctx};
  text_add(&text, "%s", prefix);
  for (const unsigned char *at = (const unsigned char *)name; *at; at++)
    text_add(&text, isalnum(*at) || *at == '_' ? "%c" : "_x%02x", *at);
  return text_string(&text);
}

const char *cprint_variable_name(const CPrinter *printer, const CNode *variable) {
  return cprint_name(printer->ctx, variable->is_global ? "table_" : "c_", variable->text);
}

const char *cprint_type(const CPrinter *printer, const CNode *node) {
  if (node->type.other)
    cprint_refuse(printer, node,
                  format(printer->ctx, "it uses the type '%s', which is not a number that every target has",
                         node->type.other));
  return TYPES[node->type.type].c_name;
}

static bool is_one_of(const char *symbol, const char *spaced) {
  const size_t length = strlen(symbol);
  for (const char *at = spaced; at; at = strchr(at, ' ') ? strchr(at, ' ') + 1 : NULL)
    if (strcspn(at, " ") == length && strncmp(at, symbol, length) == 0) return true;
  return false;
}

static const char *tight(Context *ctx, Printed printed) {
  return printed.form == TIGHT ? printed.text : format(ctx, "(%s)", printed.text);
}

static const char *operand(const CPrinter *printer, const CNode *node) {
  return tight(printer->ctx, print(printer, node));
}

static Printed truth(Context *ctx, Printed printed) {
  return printed.form == TRUTH ? printed : (Printed){format(ctx, "%s != 0", tight(ctx, printed)), TRUTH};
}

static const char *real_text(Context *ctx, Number number) {
  if (!isfinite(number.real))
    return format(ctx, "(%s)%s", TYPES[number.type].c_name,
                  isnan(number.real) ? "NAN"
                  : number.real < 0  ? "-INFINITY"
                                     : "INFINITY");
  if (number.type == TYPE_F64) return syntax_number_text(ctx, number);
  const char *text = format(ctx, "%.*g", FLT_DIG, number.real);
  if (strtof(text, NULL) != (float)number.real) text = format(ctx, "%.*g", FLT_DECIMAL_DIG, number.real);
  return format(ctx, "%s%sf", text, strpbrk(text, ".e") ? "" : ".0");
}

static const char *integer_text(Context *ctx, int64_t value, Type type) {
  const char *size = TYPES[type].bytes == 8 ? "L" : "";
  if (type == TYPE_U32 || type == TYPE_U64) return format(ctx, "%" PRIu64 "U%s", (uint64_t)value, size);
  const bool is_least = value == (type == TYPE_I64 ? INT64_MIN : INT32_MIN);
  return format(ctx, "%" PRId64 "%s%s", value + is_least, size, is_least ? " - 1" : "");
}

static Printed constant(Context *ctx, Number number, CType type) {
  if (type.is_bool) number = number_integer(number_to_double(number) != 0);
  number = number_convert(number, type.type);
  const char *text =
      type_is_real(type.type) ? real_text(ctx, number) : integer_text(ctx, number.integer, type.type);
  return (Printed){text, *text == '-' ? LOOSE : TIGHT};
}

static Printed cast(Context *ctx, Printed printed, CType from, CType to) {
  if (from.type == to.type && (from.is_bool || !to.is_bool)) return printed;
  if (to.is_bool) printed = truth(ctx, printed);
  return (Printed){format(ctx, "(%s)%s", TYPES[to.type].c_name, tight(ctx, printed)), TIGHT};
}

static Printed converted(const CPrinter *printer, const CNode *node, CType type) {
  if (node->kind == C_CONSTANT) return constant(printer->ctx, node->number, type);
  return cast(printer->ctx, print(printer, node), node->type, type);
}

// An index outside the array is moved to its nearest end, so that no read or write strays.
static Printed subscript(const CPrinter *printer, const CNode *node) {
  const CNode *array = node->children.items[0], *index = node->children.items[1];
  if (!array->variable || !array->type.length)
    cprint_refuse(printer, node, "it indexes something other than a plain array of numbers");
  return (Printed){format(printer->ctx, "%s[stn_max_i64(0, stn_min_i64(%s, %" PRId64 "))]",
                          cprint_variable_name(printer, array->variable),
                          cprint_converted(printer, index, (CType){.type = TYPE_I64}),
                          array->type.length - 1),
                   TIGHT};
}

static Printed unary(const CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  const CNode *inner = node->children.items[0];
  const char *symbol = node->text;
  if (is_one_of(symbol, "+ __extension__")) return print(printer, inner);
  if (same_text(symbol, "!")) return (Printed){format(ctx, "%s == 0", operand(printer, inner)), TRUTH};
  if (is_one_of(symbol, "- ~")) return (Printed){format(ctx, "%s%s", symbol, operand(printer, inner)), LOOSE};
  if (!is_one_of(symbol, "++ --") || node->type.is_bool)
    cprint_refuse(printer, node,
                  format(ctx, "it uses the operator '%s' on %s", symbol,
                         node->type.is_bool ? "a bool" : "something other than a number"));
  return (Printed){format(ctx, "%s%s%s", node->postfix ? "" : symbol, operand(printer, inner),
                          node->postfix ? symbol : ""),
                   ASSIGNING};
}

static Printed arithmetic(const CPrinter *printer, const char *symbol, Type type, Printed a, Printed b) {
  Context *ctx = printer->ctx;
  const char *guarded = cprint_guarded(printer, symbol, type, a.text, b.text);
  if (guarded) return (Printed){guarded, TIGHT};
  return (Printed){format(ctx, "%s %s %s", tight(ctx, a), symbol, tight(ctx, b)),
                   is_one_of(symbol, "== != < <= > >= && ||") ? TRUTH : LOOSE};
}

static Printed binary(const CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  const CNode *left = node->children.items[0], *right = node->children.items[1];
  const char *symbol = node->text;
  if (same_text(symbol, ",")) {
    const char *effect = cprint_effect(printer, left);
    return (Printed){format(ctx, "(%s, %s)", effect, cprint_value(printer, right)), TIGHT};
  }
  const Printed a = print(printer, left), b = print(printer, right);
  if (same_text(symbol, "="))
    return (Printed){
        format(ctx, "%s = %s", a.text, same_text(a.text, b.text) ? format(ctx, "+%s", b.text) : b.text),
        ASSIGNING};
  if (is_one_of(symbol, "&& ||"))
    return arithmetic(printer, symbol, node->type.type, truth(ctx, a), truth(ctx, b));
  return arithmetic(printer, symbol, node->type.type, a, b);
}

static bool has_effects(const CNode *node) {
  if (node->kind == CXCursor_CompoundAssignOperator) return true;
  if ((node->kind == CXCursor_UnaryOperator || node->kind == CXCursor_BinaryOperator) &&
      is_one_of(node->text, "= ++ --"))
    return true;
  EACH (i, node->children)
    if (has_effects(node->children.items[i])) return true;
  return false;
}

// `a op= b` is written as `a = a op b` where the operator is guarded or the result must be made a truth.
static Printed update(const CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  const CNode *left = node->children.items[0], *right = node->children.items[1];
  const Printed a = print(printer, left), b = print(printer, right);
  if (!left->type.is_bool && (type_is_real(right->type.type) || !is_one_of(node->text, "/= %= <<= >>=")))
    return (Printed){format(ctx, "%s %s %s", a.text, node->text, b.text), ASSIGNING};
  if (has_effects(left))
    cprint_refuse(printer, node, format(ctx, "it changes a variable within the target of '%s'", node->text));
  CType type = {.type = is_one_of(node->text, "<<= >>=") ? left->type.type : right->type.type};
  if (TYPES[type.type].bytes < TYPES[TYPE_I32].bytes) type.type = TYPE_I32;
  const char *symbol = format(ctx, "%.*s", (int)strlen(node->text) - 1, node->text);
  const Printed result = arithmetic(printer, symbol, type.type, cast(ctx, a, left->type, type), b);
  return (Printed){format(ctx, "%s = %s", a.text, cast(ctx, result, type, left->type).text), ASSIGNING};
}

static Printed choice(const CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  const char *condition = cprint_condition(printer, node->children.items[0]);
  const char *chosen = operand(printer, node->children.items[1]);
  return (Printed){format(ctx, "%s ? %s : %s", condition, chosen, operand(printer, node->children.items[2])),
                   LOOSE};
}

static Printed print(const CPrinter *printer, const CNode *node) {
  if (node->kind < CXCursor_FirstStmt) cprint_type(printer, node);
  if (node->type.length) cprint_refuse(printer, node, "it uses an array as a pointer");
  switch (node->kind) {
  case C_CONSTANT: return constant(printer->ctx, node->number, node->type);
  case CXCursor_DeclRefExpr: return (Printed){cprint_variable_name(printer, node->variable), TIGHT};
  case CXCursor_CallExpr: return (Printed){cprint_call(printer, node), TIGHT};
  case CXCursor_CStyleCastExpr: return converted(printer, node->children.items[0], node->type);
  case CXCursor_ArraySubscriptExpr: return subscript(printer, node);
  case CXCursor_UnaryOperator: return unary(printer, node);
  case CXCursor_BinaryOperator: return binary(printer, node);
  case CXCursor_CompoundAssignOperator: return update(printer, node);
  case CXCursor_ConditionalOperator: return choice(printer, node);
  case CXCursor_MemberRefExpr: cprint_refuse(printer, node, "it uses a struct or a union");
  default: cprint_refuse(printer, node, "it uses a part of C that not every target has");
  }
}

const char *cprint_value(const CPrinter *printer, const CNode *node) { return print(printer, node).text; }

const char *cprint_converted(const CPrinter *printer, const CNode *node, CType type) {
  return converted(printer, node, type).text;
}

const char *cprint_condition(const CPrinter *printer, const CNode *node) {
  return truth(printer->ctx, print(printer, node)).text;
}

const char *cprint_effect(const CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  if (node->kind == CXCursor_CStyleCastExpr) return cprint_effect(printer, node->children.items[0]);
  if (node->kind == CXCursor_BinaryOperator && same_text(node->text, ",")) {
    const char *first = cprint_effect(printer, node->children.items[0]);
    return format(ctx, "%s, %s", first, cprint_effect(printer, node->children.items[1]));
  }
  const Printed printed = print(printer, node);
  return printed.form == ASSIGNING ? printed.text : format(ctx, "(void)%s", tight(ctx, printed));
}
