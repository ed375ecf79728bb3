// The syntax tree: a file as it was written, with no name looked up.
#ifndef STENCILC_FRONT_SYNTAX_AST_H
#define STENCILC_FRONT_SYNTAX_AST_H

#include "ir/types.h"
#include "support/diagnostics.h"
#include "support/text.h"

// Each comment names the members in use; `?` marks one that may be NULL.
typedef enum {
  NODE_NUMBER,    // text, number
  NODE_NAME,      // text: a name to look up
  NODE_LIST,      // items
  NODE_TUPLE,     // items
  NODE_BOX,       // items (subscripts)
  NODE_UNARY,     // text, op (OP_ADD for `+`), first
  NODE_BINARY,    // text, op, first, second
  NODE_INDEX,     // first, items (subscripts)
  NODE_COMPONENT, // first, name
  NODE_CALL,      // text, items, options

  NODE_WORD,       // text: a name being declared, or a word that is not looked up
  NODE_STRING,     // text, without the quotes
  NODE_SUBSCRIPT,  // name? (the axis), first, second? (the end of a range)
  NODE_OPTION,     // text, first
  NODE_ATTRIBUTE,  // text, items (none, a value, or the ends of a range)
  NODE_HEAD,       // name, items (a field's axes)
  NODE_FIELD_AXIS, // name, flag (staggered)
  NODE_SIDE,       // first (the axis), name? (low or high)
  NODE_BLOCK,      // items
  NODE_FILE,       // items

  NODE_ASSIGN, // items (targets), text, op, flag (`+=` and the like), values
  NODE_SOLVE,  // first (the target), values (the two sides)
  NODE_FOR,    // name, items (the first and last steps, if given), flag (reverse), body
  NODE_ON,     // first, body
  NODE_IF,     // first, body, second? (the block after `else`)
  NODE_WHILE,  // first, body
  NODE_REPEAT, // first, body
  NODE_BREAK,
  NODE_ASSERT, // name (the message), items
  NODE_PRINT,  // name (the message), items

  NODE_LET,    // name, items (arguments), first
  NODE_FIELD,  // items (heads), options (attributes), first? (the initial value)
  NODE_VECTOR, // likewise
  NODE_TENSOR, // likewise

  NODE_HISTORY,   // likewise
  NODE_PRECISION, // name
  NODE_ORDER,     // first
  NODE_CONST,     // name, items (a table's axes), first
  NODE_PARAM,     // name, second? (the type), first
  NODE_SPACE,     // items (names), options (attributes)
  NODE_TIME,      // likewise
  NODE_AXIS,      // likewise
  NODE_POINTS,    // likewise, and first? (the coordinates)
  NODE_REGION,    // name, first
  NODE_BOUNDARY,  // items (fields), first (the rule), values (sides)
  NODE_INCLUDE,   // name
  NODE_IMPORT,    // name
  NODE_KERNEL,    // name, body
  NODE_PROC,      // name, items (arguments), body
  NODE_KIND_COUNT
} NodeKind;

typedef struct Node Node;
typedef LIST(const Node *) NodeList;

struct Node {
  NodeKind kind;
  Op op;
  Pos pos;
  const char *text;
  Number number;
  bool flag, parenthesised;
  int height; // of the tree under it
  const Node *name, *first, *second, *body;
  NodeList items, values, options;
};

// The children that one member of a node holds.
typedef struct {
  const Node *const *items;
  int count;
  bool is_list;
} NodePart;

// Copies a node into the arena. Refuses one that is nested past MOST_DEPTH, so that walks may recurse.
Node *ast_node(Context *ctx, Node node);

// A node's parts are numbered in the order in which they are written.
int ast_part_count(const Node *node);
NodePart ast_part(const Node *node, int index);

const char *ast_kind_name(NodeKind kind);

// Raises an error unless every node has just the parts that its kind calls for.
void ast_verify(Context *ctx, const Node *node);

// Prints a file in prefix form, a declaration or statement a line.
void ast_print(const Node *file, Text *out);

#endif
