// Whole functions: their order, their names and their signatures.
#include <string.h>

#include "front/import/print.h"
#include "front/limits.h"

void cprint_refuse(const CPrinter *printer, const CNode *node, const char *reason) {
  Context *ctx = printer->ctx;
  const CUse *use = printer->use;
  const char *within =
      printer->depth ? format(ctx, "in '%s', which it calls, ", printer->function->node->text) : "";
  const bool is_probe = printer->function == unit_probe(use->unit, use->name);
  const char *place = is_probe || !node->place.path
                          ? use->unit->header->source->path
                          : format(ctx, "%s:%u:%u", node->place.path, node->place.line, node->place.column);
  error_at(ctx, use->pos, "cannot use '%s': %s%s (%s)", use->name, within, reason, place);
}

// Its Foreign has no name until the function has been printed.
static void **function_slot(const CPrinter *printer, const char *name) {
  const char *key = format(printer->ctx, "%p %s", (const void *)printer->use->unit->header, name);
  return map_slot(printer->ctx, &printer->use->library->functions, key, strlen(key));
}

const char *cprint_callee(const CPrinter *printer, const char *name) {
  const Foreign *foreign = *function_slot(printer, name);
  return foreign->name;
}

static bool claim_name(const CPrinter *printer, const char *name) {
  void **slot = map_slot(printer->ctx, &printer->use->library->names, name, strlen(name));
  const bool is_new = !*slot;
  *slot = printer->ctx;
  return is_new;
}

void cprint_helper(const CPrinter *printer, const char *name, const char *definition) {
  if (claim_name(printer, name)) text_add(&printer->use->library->code, "STN_INLINE %s\n\n", definition);
}

// Two headers may each have a function of one name.
static const char *unique_name(const CPrinter *printer) {
  const char *plain = cprint_name(printer->ctx, "imported_",
                                  printer->depth ? printer->function->node->text : printer->use->name);
  const char *name = plain;
  for (int n = 2; !claim_name(printer, name); n++) name = format(printer->ctx, "%s_%d", plain, n);
  return name;
}

static void check_signature(const CPrinter *printer, Foreign *foreign) {
  const CNode *node = printer->function->node;
  if (node->type.other)
    cprint_refuse(printer, node, format(printer->ctx, "it returns '%s', not a number", node->type.other));
  foreign->result = node->type.type;
  for (int i = 0; i < node->children.count - 1; i++) {
    const CNode *parameter = node->children.items[i];
    if (parameter->type.other || parameter->type.length)
      cprint_refuse(
          printer, parameter,
          format(printer->ctx, "its argument '%s' is not a number that every target has", parameter->text));
    PUSH(printer->ctx, foreign->parameters, parameter->type.type);
  }
}

static void print_head(CPrinter *printer, const char *name) {
  const CNode *node = printer->function->node;
  const int count = node->children.count - 1;
  text_add(&printer->out, "STN_INLINE %s %s(%s", cprint_type(printer, node), name, count ? "" : "void");
  for (int i = 0; i < count; i++) {
    CNode *parameter = node->children.items[i];
    if (!*parameter->text) parameter->text = format(printer->ctx, "%d", i);
    text_add(&printer->out, "%s%s %s", i ? ", " : "", cprint_type(printer, parameter),
             cprint_variable_name(printer, parameter));
  }
  text_add(&printer->out, ") {\n");
}

static void print_body(CPrinter *printer) {
  const CNodeList children = printer->function->node->children;
  const CNode *body = LAST(children);
  printer->out.indent++;
  for (int i = 0; i < children.count - 1; i++) {
    const char *name = cprint_variable_name(printer, children.items[i]);
    if (children.items[i]->type.is_bool) text_line(&printer->out, "%s = %s != 0;", name, name);
    if (!children.items[i]->is_read) text_line(&printer->out, "(void)%s;", name);
  }
  EACH (i, printer->function->globals) cprint_variable(printer, printer->function->globals.items[i]);
  cprint_statements(printer, body);
  if (!body->children.count || LAST(body->children)->kind != CXCursor_ReturnStmt)
    text_line(&printer->out, "return 0;");
  printer->out.indent--;
  text_line(&printer->out, "}\n");
}

static const Foreign *add_function(const CUse *use, const CFunction *function, int depth);

static void add_callee(const CPrinter *printer, const CNode *call) {
  Context *ctx = printer->ctx;
  const CFunction *callee = unit_function(printer->use->unit, call->text);
  if (!callee && cprint_is_standard(call->text)) return;
  if (!callee)
    cprint_refuse(
        printer, call,
        format(
            ctx,
            "it calls '%s', which is neither defined in the header nor a pure function that every target has",
            call->text));
  if (printer->depth == MOST_IMPORT_DEPTH)
    cprint_refuse(printer, call,
                  format(ctx, "calls are nested too deeply; the limit is %d", MOST_IMPORT_DEPTH));
  const Foreign *foreign = add_function(printer->use, callee, printer->depth + 1);
  if (!foreign->name) cprint_refuse(printer, call, format(ctx, "its call of '%s' is recursive", call->text));
  if (foreign->parameters.count != call->children.count)
    cprint_refuse(printer, call, format(ctx, "it gives '%s' the wrong number of arguments", call->text));
}

static const Foreign *add_function(const CUse *use, const CFunction *function, int depth) {
  Context *ctx = use->library->code.ctx;
  CPrinter printer = {ctx, use, function, depth, {.ctx = ctx}};
  void **slot = function_slot(&printer, function->node->text);
  if (*slot) return *slot;
  Foreign *foreign = *slot = NEW_ARRAY(ctx, Foreign, 1);
  check_signature(&printer, foreign);
  EACH (i, function->calls) add_callee(&printer, function->calls.items[i]);
  if (function->refusal) cprint_refuse(&printer, function->refusal, function->refusal->text);
  foreign->name = unique_name(&printer);
  print_head(&printer, foreign->name);
  print_body(&printer);
  text_add(&use->library->code, "%s", text_string(&printer.out));
  return foreign;
}

const Foreign *cprint_function(const CUse *use, const CFunction *function) {
  return add_function(use, function, 0);
}
