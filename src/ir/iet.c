#include "ir/iet.h"

#include <math.h>
#include <string.h>

#include "ir/print.h"

enum { LINE_WIDTH = 110 };

const char *c_number(Context *ctx, Number number) {
  const char *text = number_text(ctx, number);
  if (number.type == TYPE_U64) return format(ctx, "%sUL", text);
  if (number.type == TYPE_I64) {
    if (number.integer == INT64_MIN) return "(-9223372036854775807L - 1)";
    return number.integer < -INT32_MAX || number.integer > INT32_MAX ? format(ctx, "%sL", text) : text;
  }
  if (!isfinite(number.real))
    return format(ctx, "(%s)%s", TYPES[number.type].c_name,
                  isnan(number.real) ? "NAN"
                  : number.real < 0  ? "-INFINITY"
                                     : "INFINITY");
  return format(ctx, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", number.type == TYPE_F32 ? "f" : "");
}

// Prints `head`, the items and `tail` on one line if they fit, and otherwise as many to a line as fit.
static void print_items(Text *out, const char *head, StringList items, const char *tail) {
  Text line = {.ctx = out->ctx};
  text_add(&line, "%s", head);
  EACH (i, items) {
    if (i && 2 * (size_t)out->indent + line.length + strlen(items.items[i]) + 4 > LINE_WIDTH) {
      text_line(out, "%s,", text_string(&line));
      line = (Text){.ctx = out->ctx};
      text_add(&line, "    %s", items.items[i]);
    } else {
      text_add(&line, "%s%s", i ? ", " : "", items.items[i]);
    }
  }
  text_line(out, "%s%s", text_string(&line), tail);
}

static void print_body(Text *out, NodeList body) {
  out->indent++;
  print_nodes(out, body);
  out->indent--;
}

static void print_compound(Text *out, const Node *node) {
  if (node->kind == NODE_FOR)
    text_line(out, "for (%s %s = %s; %s; %s) {", node->type, node->name, node->value, node->condition,
              node->step);
  else if (node->kind == NODE_BLOCK)
    text_line(out, "{");
  else
    text_line(out, "%s (%s) {", node->kind == NODE_IF ? "if" : "while", node->condition);
  print_body(out, node->body);
  if (node->otherwise.count) text_line(out, "} else {");
  print_body(out, node->otherwise);
  text_line(out, "}");
}

static void print_node(Text *out, const Node *node) {
  const char *value = node->value ? node->value : "";
  switch (node->kind) {
  case NODE_DECLARE: text_line(out, "%s %s%s%s;", node->type, node->name, *value ? " = " : "", value); break;
  case NODE_ARRAY:
    print_items(out, format(out->ctx, "%s %s[] = {", node->type, node->name), node->items, "};");
    break;
  case NODE_ASSIGN: text_line(out, "%s = %s;", node->name, value); break;
  case NODE_CALL: print_items(out, format(out->ctx, "%s(", node->name), node->items, ");"); break;
  case NODE_BREAK: text_line(out, "break;"); break;
  case NODE_RETURN: text_line(out, "return%s%s;", *value ? " " : "", value); break;
  case NODE_PREFIX: text_line(out, "%s", value); break;
  case NODE_COMMENT: text_line(out, "// %s", value); break;
  default: print_compound(out, node);
  }
}

void print_nodes(Text *out, NodeList nodes) {
  EACH (i, nodes) print_node(out, nodes.items[i]);
}

void print_unit(Text *out, const Unit *unit) {
  EACH (i, unit->elementals) {
    const Elemental *elemental = unit->elementals.items[i];
    StringList inputs = {0};
    EACH (b, elemental->buffers) PUSH(out->ctx, inputs, elemental->buffers.items[b].name);
    EACH (s, elemental->scalars)
      if (elemental->scalars.items[s].name) PUSH(out->ctx, inputs, elemental->scalars.items[s].name);
    print_items(out, format(out->ctx, "elemental %s(", elemental->name), inputs, ")");
    print_body(out, elemental->body);
  }
  EACH (i, unit->functions) {
    text_line(out, "function %s", unit->functions.items[i].name);
    print_body(out, unit->functions.items[i].body);
  }
}

static const char *broken_rule(Context *ctx, NodeList nodes, bool in_loop) {
  Map declared = {0};
  EACH (i, nodes) {
    const Node *node = nodes.items[i];
    const bool loops = node->kind == NODE_FOR || node->kind == NODE_WHILE;
    if (node->kind <= NODE_FOR && !node->name) return "a node has no name";
    if ((loops || node->kind == NODE_IF) && !node->condition) return "a loop or a choice has no condition";
    if (node->kind == NODE_BREAK && !in_loop) return "a break is outside any loop";
    if (node->kind <= NODE_ARRAY) {
      void **slot = map_slot(ctx, &declared, node->name, strlen(node->name));
      if (*slot) return "a name is declared twice";
      *slot = ctx;
    }
    const char *inner = broken_rule(ctx, node->body, in_loop || loops);
    if (!inner) inner = broken_rule(ctx, node->otherwise, in_loop);
    if (inner) return inner;
  }
  return NULL;
}

static void verify_function(Context *ctx, const char *name, NodeList body) {
  const char *rule = broken_rule(ctx, body, false);
  if (rule) error_run(ctx, "internal error in %s: %s", name, rule);
}

void verify_unit(const Unit *unit) {
  Context *ctx = unit->program->ctx;
  EACH (i, unit->elementals)
    verify_function(ctx, unit->elementals.items[i]->name, unit->elementals.items[i]->body);
  EACH (i, unit->streams)
    verify_function(ctx, unit->streams.items[i]->elemental->name, unit->streams.items[i]->elemental->body);
  EACH (i, unit->functions)
    verify_function(ctx, unit->functions.items[i].name, unit->functions.items[i].body);
}
