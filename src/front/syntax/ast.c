// The shape of each kind of node, and what follows from it: children, heights and the verifier.
#include "front/syntax/ast.h"

#include "front/limits.h"

typedef enum { NO_MEMBER, NAME, FIRST, SECOND, BODY, ITEMS, VALUES, OPTIONS, MEMBER_COUNT } Member;

enum { MOST_PARTS = 3 };

typedef struct {
  Member member;
  uint64_t kinds; // a bit for each kind of node that it may hold
  int fewest;
} PartShape;

typedef struct {
  const char *name;
  PartShape parts[MOST_PARTS];
} Shape;

#define ONLY(kind) ((uint64_t)1 << NODE_##kind)
#define FROM_TO(first, last) (2 * ONLY(last) - ONLY(first))
#define EXPRESSION FROM_TO(NUMBER, CALL)
#define STATEMENT (FROM_TO(ASSIGN, TENSOR) | ONLY(CALL))
#define DECLARATION FROM_TO(LET, PROC)
// clang-format off
#define A_NAME {NAME, ONLY(WORD), 1}
#define A_STRING {NAME, ONLY(STRING), 1}
#define A_VALUE {FIRST, EXPRESSION, 1}
#define A_BLOCK {BODY, ONLY(BLOCK), 1}
#define ARGUMENTS {ITEMS, ONLY(WORD), 0}
#define AXES {ITEMS, ONLY(WORD), 1}, {OPTIONS, ONLY(ATTRIBUTE), 0}
#define FIELDS {ITEMS, ONLY(HEAD), 1}, {OPTIONS, ONLY(ATTRIBUTE), 0}, {FIRST, EXPRESSION, 0}
// clang-format on

static const Shape SHAPES[NODE_KIND_COUNT] = {
    [NODE_NUMBER] = {.name = "number"},
    [NODE_NAME] = {.name = "name"},
    [NODE_LIST] = {"list", {{ITEMS, EXPRESSION, 1}}},
    [NODE_TUPLE] = {"tuple", {{ITEMS, EXPRESSION, 2}}},
    [NODE_BOX] = {"box", {{ITEMS, ONLY(SUBSCRIPT), 1}}},
    [NODE_UNARY] = {"unary", {A_VALUE}},
    [NODE_BINARY] = {"binary", {A_VALUE, {SECOND, EXPRESSION, 1}}},
    [NODE_INDEX] = {"index", {A_VALUE, {ITEMS, ONLY(SUBSCRIPT), 1}}},
    [NODE_COMPONENT] = {"component", {A_VALUE, A_NAME}},
    [NODE_CALL] = {"call", {{ITEMS, EXPRESSION, 0}, {OPTIONS, ONLY(OPTION), 0}}},
    [NODE_WORD] = {.name = "word"},
    [NODE_STRING] = {.name = "string"},
    [NODE_SUBSCRIPT] = {"at", {{NAME, ONLY(NAME), 0}, A_VALUE, {SECOND, EXPRESSION, 0}}},
    [NODE_OPTION] = {"option", {A_VALUE}},
    [NODE_ATTRIBUTE] = {"attribute", {{ITEMS, EXPRESSION, 0}}},
    [NODE_HEAD] = {"head", {A_NAME, {ITEMS, ONLY(FIELD_AXIS), 0}}},
    [NODE_FIELD_AXIS] = {"axis", {{NAME, ONLY(NAME), 1}}},
    [NODE_SIDE] = {"side", {{FIRST, ONLY(NAME), 1}, {NAME, ONLY(WORD), 0}}},
    [NODE_BLOCK] = {"block", {{ITEMS, STATEMENT, 0}}},
    [NODE_FILE] = {"file", {{ITEMS, DECLARATION, 0}}},
    [NODE_ASSIGN] = {"assign", {{ITEMS, EXPRESSION, 1}, {VALUES, EXPRESSION, 1}}},
    [NODE_SOLVE] = {"solve", {A_VALUE, {VALUES, EXPRESSION, 2}}},
    [NODE_FOR] = {"for", {{NAME, ONLY(NAME), 1}, {ITEMS, EXPRESSION, 0}, A_BLOCK}},
    [NODE_ON] = {"on", {A_VALUE, A_BLOCK}},
    [NODE_IF] = {"if", {A_VALUE, A_BLOCK, {SECOND, ONLY(BLOCK), 0}}},
    [NODE_WHILE] = {"while", {A_VALUE, A_BLOCK}},
    [NODE_REPEAT] = {"repeat", {A_VALUE, A_BLOCK}},
    [NODE_BREAK] = {.name = "break"},
    [NODE_ASSERT] = {"assert", {{ITEMS, EXPRESSION, 1}, A_STRING}},
    [NODE_PRINT] = {"print", {A_STRING, {ITEMS, EXPRESSION, 0}}},
    [NODE_LET] = {"let", {A_NAME, ARGUMENTS, A_VALUE}},
    [NODE_FIELD] = {"field", {FIELDS}},
    [NODE_VECTOR] = {"vector", {FIELDS}},
    [NODE_TENSOR] = {"tensor", {FIELDS}},
    [NODE_HISTORY] = {"history", {FIELDS}},
    [NODE_PRECISION] = {"precision", {A_NAME}},
    [NODE_ORDER] = {"order", {A_VALUE}},
    [NODE_CONST] = {"const", {A_NAME, ARGUMENTS, A_VALUE}},
    [NODE_PARAM] = {"param", {A_NAME, {SECOND, ONLY(WORD), 0}, A_VALUE}},
    [NODE_SPACE] = {"space", {AXES}},
    [NODE_TIME] = {"time", {AXES}},
    [NODE_AXIS] = {"axis", {AXES}},
    [NODE_POINTS] = {"points", {AXES, {FIRST, EXPRESSION, 0}}},
    [NODE_REGION] = {"region", {A_NAME, A_VALUE}},
    [NODE_BOUNDARY] = {"boundary", {{ITEMS, EXPRESSION, 0}, A_VALUE, {VALUES, ONLY(SIDE), 0}}},
    [NODE_INCLUDE] = {"include", {A_STRING}},
    [NODE_IMPORT] = {"import", {A_STRING}},
    [NODE_KERNEL] = {"kernel", {A_NAME, A_BLOCK}},
    [NODE_PROC] = {"proc", {A_NAME, ARGUMENTS, A_BLOCK}},
};

static NodePart single(const Node *const *child) { return (NodePart){child, *child != NULL, false}; }
static NodePart several(NodeList list) { return (NodePart){list.items, list.count, true}; }

static NodePart member_of(const Node *node, Member member) {
  switch (member) {
  case NAME: return single(&node->name);
  case FIRST: return single(&node->first);
  case SECOND: return single(&node->second);
  case BODY: return single(&node->body);
  case ITEMS: return several(node->items);
  case VALUES: return several(node->values);
  default: return several(node->options);
  }
}

int ast_part_count(const Node *node) {
  int count = 0;
  while (count < MOST_PARTS && SHAPES[node->kind].parts[count].member) count++;
  return count;
}

NodePart ast_part(const Node *node, int index) {
  return member_of(node, SHAPES[node->kind].parts[index].member);
}

const char *ast_kind_name(NodeKind kind) { return SHAPES[kind].name; }

Node *ast_node(Context *ctx, Node node) {
  for (int p = 0; p < ast_part_count(&node); p++) {
    const NodePart part = ast_part(&node, p);
    EACH (i, part)
      if (part.items[i]->height >= node.height) node.height = part.items[i]->height + 1;
  }
  if (node.height > MOST_DEPTH)
    error_at(ctx, node.pos, "this is nested too deeply; the limit is %d levels", MOST_DEPTH);
  return NEW(ctx, node);
}

static PartShape shape_of(const Node *node, Member member) {
  for (int p = 0; p < MOST_PARTS; p++)
    if (SHAPES[node->kind].parts[p].member == member) return SHAPES[node->kind].parts[p];
  return (PartShape){member, 0, 0};
}

void ast_verify(Context *ctx, const Node *node) {
  const char *name = ast_kind_name(node->kind);
  if (!node->pos.source) error_run(ctx, "internal error: a '%s' node has no position", name);
  for (Member member = NAME; member < MEMBER_COUNT; member++) {
    const PartShape shape = shape_of(node, member);
    const NodePart part = member_of(node, member);
    if (part.count < shape.fewest) error_at(ctx, node->pos, "internal error: a '%s' node lacks a part", name);
    EACH (i, part) {
      if (!(shape.kinds >> part.items[i]->kind & 1))
        error_at(ctx, node->pos, "internal error: a '%s' node holds a '%s' node", name,
                 ast_kind_name(part.items[i]->kind));
      ast_verify(ctx, part.items[i]);
    }
  }
}
