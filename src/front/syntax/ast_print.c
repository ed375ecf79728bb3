// The syntax tree as text: `(kind parts...)`, with lists in square brackets and `_` for a missing part.
#include "front/syntax/ast.h"

static void print_node(const Node *node, Text *out);

static void print_lines(NodeList nodes, Text *out) {
  EACH (i, nodes) {
    text_add(out, "%*s", 2 * out->indent, "");
    print_node(nodes.items[i], out);
    text_add(out, "\n");
  }
}

static void print_block(const Node *block, Text *out) {
  text_add(out, "{\n");
  out->indent++;
  print_lines(block->items, out);
  out->indent--;
  text_add(out, "%*s}", 2 * out->indent, "");
}

static void print_part(NodePart part, Text *out) {
  text_add(out, " %s", part.is_list ? "[" : part.count ? "" : "_");
  EACH (i, part) {
    if (i) text_add(out, " ");
    print_node(part.items[i], out);
  }
  if (part.is_list) text_add(out, "]");
}

static void print_branch(const Node *node, Text *out) {
  const bool is_operator = node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_ASSIGN;
  text_add(out, "(%s", is_operator ? node->text : ast_kind_name(node->kind));
  if (node->text && !is_operator) text_add(out, " %s", node->text);
  if (node->flag && !is_operator) text_add(out, " %s", node->kind == NODE_FOR ? "reverse" : "staggered");
  int count = ast_part_count(node);
  while (count && !ast_part(node, count - 1).count) count--;
  for (int p = 0; p < count; p++) print_part(ast_part(node, p), out);
  text_add(out, ")");
}

static void print_node(const Node *node, Text *out) {
  switch (node->kind) {
  case NODE_NUMBER:
  case NODE_NAME:
  case NODE_WORD: text_add(out, "%s", node->text); break;
  case NODE_STRING: text_add(out, "\"%s\"", node->text); break;
  case NODE_BLOCK: print_block(node, out); break;
  default: print_branch(node, out);
  }
}

void ast_print(const Node *file, Text *out) { print_lines(file->items, out); }
