// Statements of imported functions. Every body has braces, and every variable an initial value.
#include <inttypes.h>

#include "front/import/print.h"

static void print_statement(CPrinter *printer, const CNode *node);

void cprint_variable(CPrinter *printer, const CNode *variable) {
  Context *ctx = printer->ctx;
  const char *type = cprint_type(printer, variable), *name = cprint_variable_name(printer, variable);
  Text values = {.ctx = ctx};
  EACH (i, variable->children)
    text_add(&values, "%s%s", i ? ", " : "",
             cprint_converted(printer, variable->children.items[i], variable->type));
  const char *initial = values.length ? text_string(&values) : "0";
  if (variable->type.length)
    text_line(&printer->out, "%s%s %s[%" PRId64 "] = {%s};", variable->is_global ? "const " : "", type, name,
              variable->type.length, initial);
  else
    text_line(&printer->out, "%s %s = %s;", type, name, initial);
  if (!variable->is_read) text_line(&printer->out, "(void)%s;", name);
}

static bool is_label(const CNode *node) {
  return node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt;
}

static bool ends_in_jump(const CNode *node) {
  if ((is_label(node) || node->kind == CXCursor_CompoundStmt) && node->children.count)
    return ends_in_jump(LAST(node->children));
  return node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt ||
         node->kind == CXCursor_ReturnStmt;
}

void cprint_statements(CPrinter *printer, const CNode *statement) {
  if (statement->kind != CXCursor_CompoundStmt) {
    print_statement(printer, statement);
    return;
  }
  const CNodeList body = statement->children;
  EACH (i, body) {
    if (i && is_label(body.items[i]) && !ends_in_jump(body.items[i - 1]))
      text_line(&printer->out, "// fall through");
    print_statement(printer, body.items[i]);
  }
}

// Prints `head {` and the statements, leaving the brace open.
static void open_block(CPrinter *printer, const char *head, const CNode *body) {
  text_line(&printer->out, "%s%s{", head, *head ? " " : "");
  printer->out.indent++;
  cprint_statements(printer, body);
  printer->out.indent--;
}

static void print_block(CPrinter *printer, const char *head, const CNode *body) {
  open_block(printer, head, body);
  text_line(&printer->out, "}");
}

static void print_if(CPrinter *printer, const CNode *node, const char *before) {
  CNode *const *parts = node->children.items;
  open_block(printer, format(printer->ctx, "%sif (%s)", before, cprint_condition(printer, parts[0])),
             parts[1]);
  if (node->children.count == 2)
    text_line(&printer->out, "}");
  else if (parts[2]->kind == CXCursor_IfStmt)
    print_if(printer, parts[2], "} else ");
  else
    print_block(printer, "} else", parts[2]);
}

// Declarations go before the loop, in a block of their own.
static void print_for(CPrinter *printer, const CNode *node) {
  const bool declares = node->children.count > 1 && node->children.items[0]->kind == CXCursor_DeclStmt;
  if (declares) {
    open_block(printer, "", node->children.items[0]);
    printer->out.indent++;
  }
  const char *clauses[3] = {"", "", ""};
  for (int i = declares; i < node->children.count - 1; i++) {
    const CNode *clause = node->children.items[i];
    if (clause->clause >= COUNT_OF(clauses))
      cprint_refuse(printer, clause, "it cannot be written out as plain C");
    clauses[clause->clause] = (clause->clause == 1 ? cprint_condition : cprint_effect)(printer, clause);
  }
  print_block(printer, format(printer->ctx, "for (%s; %s; %s)", clauses[0], clauses[1], clauses[2]),
              LAST(node->children));
  if (!declares) return;
  printer->out.indent--;
  text_line(&printer->out, "}");
}

static void print_label(CPrinter *printer, const CNode *node) {
  if (node->children.count > 2) cprint_refuse(printer, node, "it uses a range of cases");
  const CNode *statement = LAST(node->children);
  const char *label = node->kind == CXCursor_DefaultStmt
                          ? "default"
                          : format(printer->ctx, "case %s", cprint_value(printer, node->children.items[0]));
  const bool is_empty = statement->kind == CXCursor_NullStmt;
  printer->out.indent--;
  text_line(&printer->out, "%s:%s", label, is_empty ? ";" : "");
  printer->out.indent++;
  print_statement(printer, statement);
}

static void print_loop_or_switch(CPrinter *printer, const CNode *node) {
  Context *ctx = printer->ctx;
  const CNode *first = node->children.items[0], *second = node->children.items[1];
  if (node->kind == CXCursor_DoStmt) {
    open_block(printer, "do", first);
    text_line(&printer->out, "} while (%s);", cprint_condition(printer, second));
  } else if (node->kind == CXCursor_WhileStmt) {
    print_block(printer, format(ctx, "while (%s)", cprint_condition(printer, first)), second);
  } else {
    // The cast keeps compilers from warning of a switch on a comparison.
    print_block(printer,
                format(ctx, "switch ((%s)(%s))", cprint_type(printer, first), cprint_value(printer, first)),
                second);
  }
}

static void print_statement(CPrinter *printer, const CNode *node) {
  Text *out = &printer->out;
  switch (node->kind) {
  case CXCursor_NullStmt: break;
  case CXCursor_CompoundStmt: print_block(printer, "", node); break;
  case CXCursor_IfStmt: print_if(printer, node, ""); break;
  case CXCursor_ForStmt: print_for(printer, node); break;
  case CXCursor_DoStmt:
  case CXCursor_WhileStmt:
  case CXCursor_SwitchStmt: print_loop_or_switch(printer, node); break;
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt: print_label(printer, node); break;
  case CXCursor_BreakStmt: text_line(out, "break;"); break;
  case CXCursor_ContinueStmt: text_line(out, "continue;"); break;
  case CXCursor_GotoStmt:
  case CXCursor_LabelStmt: cprint_refuse(printer, node, "it uses 'goto'");
  case CXCursor_DeclStmt:
    EACH (i, node->children) cprint_variable(printer, node->children.items[i]);
    break;
  case CXCursor_ReturnStmt:
    text_line(out, "return %s;", node->children.count ? cprint_value(printer, node->children.items[0]) : "0");
    break;
  default: text_line(out, "%s;", cprint_effect(printer, node));
  }
}
