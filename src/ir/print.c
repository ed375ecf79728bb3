#include "ir/print.h"

#include <stdlib.h>

enum { ATOM = 9, LARGEST_REPEATED = 12 };

// Large shared expressions are printed once, under a name.
typedef struct {
  Context *ctx;
  Text *out;
  Graph graph;
  Map names;
} Printer;

const char *number_text(Context *ctx, Number number) {
  if (number.type == TYPE_U64) return format(ctx, "%llu", (unsigned long long)number.integer);
  if (number.type == TYPE_I64) return format(ctx, "%lld", (long long)number.integer);
  for (int digits = 6;; digits++) {
    const char *text = format(ctx, "%.*g", digits, number.real);
    if (digits == 17 || (number.type == TYPE_F32 ? strtof(text, NULL) : strtod(text, NULL)) == number.real)
      return text;
  }
}

const char *level_text(Context *ctx, const Field *field, int level) {
  return level ? format(ctx, "%s[t%+d]", field->name, level) : field->name;
}

const char *buffer_text(Context *ctx, const Field *field, int buffer) {
  const int way = field->direction < 0 ? -1 : 1;
  if (buffer > field->depth) return level_text(ctx, field, way);
  const char *text = level_text(ctx, field, -way * buffer);
  if (!field->in_place || buffer < field->depth) return text;
  return format(ctx, "%s = %s", level_text(ctx, field, way), text);
}

static const char *expr_text(Printer *printer, const Expr *e, int precedence);

static const char *operands_text(Printer *printer, const Expr *e) {
  Text text = {.ctx = printer->ctx};
  for (int i = 0; i < e->count; i++)
    text_add(&text, "%s%s", i ? ", " : "", expr_text(printer, e->args[i], 0));
  return text_string(&text);
}

static const char *read_text(Printer *printer, const Expr *e) {
  const char *indices = operands_text(printer, e);
  if (e->field->kind != FIELD_LEVELS)
    return e->count ? format(printer->ctx, "%s[%s]", e->field->name, indices) : e->field->name;
  const char *level = e->level ? format(printer->ctx, "t%+d", e->level) : "t";
  return format(printer->ctx, "%s[%s%s%s]", e->field->name, level, e->count ? ", " : "", indices);
}

static const char *operator_text(Printer *printer, const Expr *e) {
  const OpInfo *op = &OPS[e->op];
  const char *a = expr_text(printer, e->args[0], op->precedence + (e->count == 1));
  if (e->count == 1) return format(printer->ctx, "%s%s", op->symbol, a);
  const SplitIndex split = index_split(e);
  if (e->type == TYPE_I64 && split.offset) return format(printer->ctx, "%s%+lld", a, (long long)split.offset);
  return format(printer->ctx, "%s %s %s", a, op->symbol, expr_text(printer, e->args[1], op->precedence + 1));
}

static const char *reduction_text(Printer *printer, const Expr *e) {
  const char *name = e->op == OP_ADD ? "sum" : e->op == OP_MUL ? "prod" : OPS[e->op].name;
  const char *first = expr_text(printer, e->args[REDUCE_FIRST], 0);
  const char *last = expr_text(printer, e->args[REDUCE_LAST], 0);
  const char *operand = expr_text(printer, e->args[REDUCE_OPERAND], 0);
  return format(printer->ctx, "%s(%s = %s..%s: %s)", name, e->var->name, first, last, operand);
}

static const char *node_text(Printer *printer, const Expr *e) {
  static const char *const LOOKUPS[] = {"source_of", "sign_of", "outside", "entry_sign_of", "resolved"};
  Context *ctx = printer->ctx;
  const char *function = NULL;
  switch (e->kind) {
  case EXPR_NUMBER: return number_text(ctx, expr_value(e));
  case EXPR_PARAM: return e->param->hidden ? format(ctx, "{%s}", e->param->name) : e->param->name;
  case EXPR_VAR: return e->var->name;
  case EXPR_READ: return read_text(printer, e);
  case EXPR_ENTRY: return expr_text(printer, e->args[0], ATOM);
  case EXPR_TABLE: return format(ctx, "%s[%s]", e->table->name, operands_text(printer, e));
  case EXPR_REDUCE:
  case EXPR_SCAN: return reduction_text(printer, e);
  case EXPR_CAST: function = TYPES[e->stored].name; break;
  case EXPR_FOREIGN: function = e->foreign->name; break;
  case EXPR_LOOKUP: function = LOOKUPS[e->lookup.part]; break;
  case EXPR_OP:
    if (OPS[e->op].symbol) return operator_text(printer, e);
    function = OPS[e->op].name;
  }
  return format(ctx, "%s(%s)", function, operands_text(printer, e));
}

static const char *expr_text(Printer *printer, const Expr *e, int precedence) {
  void **name = map_pointer_slot(printer->ctx, &printer->names, e);
  if (*name) return *name;
  const char *text = node_text(printer, e);
  if (e->size > LARGEST_REPEATED && e->kind != EXPR_READ && graph_uses(&printer->graph, e) > 1) {
    int named = 1;
    EACH (i, printer->graph.nodes)
      named += map_get_pointer(&printer->names, printer->graph.nodes.items[i]) != NULL;
    *name = (void *)format(printer->ctx, "$%d", named);
    text_line(printer->out, "let %s = %s", (const char *)*name, text);
    return *name;
  }
  const bool loose = e->kind == EXPR_OP && OPS[e->op].symbol && OPS[e->op].precedence < precedence;
  return loose ? format(printer->ctx, "(%s)", text) : text;
}

static const char *value_text(Text *out, const Expr *e) {
  Printer printer = {out->ctx, out, graph_of(out->ctx, e), {0}};
  return expr_text(&printer, e, 0);
}

static void print_equations(Text *out, EquationList equations) {
  Printer printer = {.ctx = out->ctx, .out = out};
  EACH (i, equations) {
    graph_add(out->ctx, &printer.graph, equations.items[i].value);
    if (equations.items[i].guard) graph_add(out->ctx, &printer.graph, equations.items[i].guard);
  }
  EACH (i, equations) {
    const Equation *equation = &equations.items[i];
    const char *target = read_text(&printer, equation->target),
               *value = expr_text(&printer, equation->value, 0);
    const char *guard =
        equation->guard ? format(out->ctx, " if %s", expr_text(&printer, equation->guard, 0)) : "";
    text_line(out, "%s%s = %s%s", i ? "and " : "", target, value, guard);
  }
}

const char *schedule_text(Context *ctx, const Nest *nest) {
  static const char *const PLACINGS[] = {"", ", tiled", ", tiled by point", ", tiled by cell"};
  Text text = {.ctx = ctx};
  text_add(&text, "%s", nest->rank ? "" : "one point");
  for (int d = 0; d < nest->rank; d++) {
    const Dimension *dimension = &nest->dimensions[d];
    const char *order = dimension->direction > 0 ? "rising" : dimension->direction ? "falling" : "parallel";
    text_add(&text, "%s%s %s", d ? ", " : "", dimension->var->name, order);
  }
  if (nest->vector_layout)
    text_add(&text, ", %s", nest->vector_layout->kind == LAYOUT_FOLDED ? "folded vectors" : "row vectors");
  text_add(&text, "%s%s%s", nest->shares_subexpressions ? ", cse" : "", nest->blocked ? ", blocked" : "",
           nest->relaxed ? ", main and remainder" : "");
  text_add(&text, "%s%s%s", nest->prefetches ? ", prefetched" : "", nest->threaded ? ", threaded" : "",
           PLACINGS[nest->placing]);
  return text_string(&text);
}

static const char *boxes_text(Text *out, const Nest *nest) {
  Text text = {.ctx = out->ctx};
  EACH (i, nest->boxes) {
    text_add(&text, "%s[", i ? " || " : "");
    for (int d = 0; d < nest->rank; d++) {
      const char *first = value_text(out, nest->boxes.items[i].bounds[d][LOW]);
      const char *last = value_text(out, nest->boxes.items[i].bounds[d][HIGH]);
      text_add(&text, "%s%s = %s..%s", d ? ", " : "", nest->dimensions[d].var->name, first, last);
    }
    text_add(&text, "]");
  }
  return text_string(&text);
}

static void print_list(Text *out, StmtList list);

static void print_block(Text *out, const char *head, StmtList body) {
  text_line(out, "%s", head);
  out->indent++;
  print_list(out, body);
  out->indent--;
}

static void print_stmt(Text *out, const Stmt *s) {
  Context *ctx = out->ctx;
  Text values = {.ctx = ctx};
  const char *separator = s->kind == STMT_STEPS || s->kind == STMT_FOR ? ".." : ", ";
  EACH (i, s->values) text_add(&values, "%s%s", i ? separator : "", value_text(out, s->values.items[i]));
  const char *shown = text_string(&values);
  switch (s->kind) {
  case STMT_NEST:
    print_block(out,
                format(ctx, "nest %s (%s), line %d", boxes_text(out, s->nest), schedule_text(ctx, s->nest),
                       s->pos.line),
                s->nest->body);
    break;
  case STMT_ASSIGN: print_equations(out, s->equations); break;
  case STMT_STEPS:
  case STMT_FOR:
    print_block(out, format(ctx, "for %s = %s%s", s->var->name, shown, s->direction < 0 ? " reverse" : ""),
                s->body);
    break;
  case STMT_FOREVER: print_block(out, "forever", s->body); break;
  case STMT_IF:
    print_block(out, format(ctx, "if %s", shown), s->body);
    if (s->otherwise.count) print_block(out, "else", s->otherwise);
    break;
  case STMT_BREAK: text_line(out, "break"); break;
  case STMT_ADVANCE: text_line(out, "advance %s", s->field->name); break;
  case STMT_DERIVE: text_line(out, "derive %s", s->field->name); break;
  case STMT_PRINT:
  case STMT_STOP:
    text_line(out, "%s %s%s%s", s->kind == STMT_PRINT ? "print" : "stop", c_string(ctx, s->text),
              *shown ? ", " : "", shown);
  }
}

static void print_list(Text *out, StmtList list) {
  EACH (i, list) print_stmt(out, list.items[i]);
}

static void print_field(Text *out, const Field *field) {
  static const char *const ORIGINS[] = {"field", "temporary", "derived", "table"};
  Text head = {.ctx = out->ctx};
  text_add(&head, "%s %s(", field->kind == FIELD_HISTORY ? "history" : ORIGINS[field->origin], field->name);
  for (int d = 0; d < field->rank; d++)
    text_add(&head, "%s%s%s", d ? ", " : "", field->axes[d]->name, field->staggered[d] ? "+1/2" : "");
  text_add(&head, "): %s", TYPES[field->type].name);
  if (field->kind == FIELD_LEVELS) {
    const int buffers = field_buffer_count(field);
    text_add(&head, ", %d buffer%s%s", buffers, buffers > 1 ? "s" : "", field->in_place ? ", in place" : "");
  }
  if (field->layout && field->layout->kind == LAYOUT_FOLDED) text_add(&head, ", folded");
  print_block(out, text_string(&head), field->initial);
}

void print_program(Program *program, Text *out) {
  EACH (i, program->model->fields) print_field(out, program->model->fields.items[i]);
  if (program->checks.count) print_block(out, "checks", program->checks);
  EACH (i, program->kernels)
    print_block(out, format(out->ctx, "kernel %s", program->kernels.items[i].name),
                program->kernels.items[i].body);
  if (program->uses_vector_math) text_line(out, "functions take whole vectors");
  if (program->flushes_denormals) text_line(out, "denormals are flushed");
}
