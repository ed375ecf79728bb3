#include "front/import/tree.h"

#include <string.h>

#include "front/limits.h"
#include "support/text.h"

typedef struct {
  const Clang *clang;
  CFunction *function;
  Map variables; // by name and place
  int depth;
} Reader;

static CNode *read_node(Reader *reader, CXCursor cursor);

static bool is_unsigned(enum CXTypeKind kind) { return kind >= CXType_Char_U && kind <= CXType_ULongLong; }
static bool is_signed(enum CXTypeKind kind) { return kind >= CXType_Char_S && kind <= CXType_LongLong; }

static CType read_type(const Clang *clang, CXType written) {
  CXType type = clang->getCanonicalType(written);
  int64_t length = 0;
  if (type.kind == CXType_ConstantArray && clang->getArraySize(type) > 0) {
    length = clang->getArraySize(type);
    type = clang->getCanonicalType(clang->getArrayElementType(type));
  }
  if (type.kind == CXType_Enum)
    type = clang->getCanonicalType(clang->getEnumDeclIntegerType(clang->getTypeDeclaration(type)));
  if (type.kind == CXType_Bool) return (CType){TYPE_I64, true, length, NULL};
  const bool real = type.kind == CXType_Float || type.kind == CXType_Double;
  for (Type t = 0; t < TYPE_COUNT && (real || is_signed(type.kind) || is_unsigned(type.kind)); t++)
    if (TYPES[t].real == real && TYPES[t].is_signed != is_unsigned(type.kind) &&
        TYPES[t].bytes == clang->Type_getSizeOf(type))
      return (CType){t, false, length, NULL};
  return (CType){.other = libclang_text(clang, clang->getTypeSpelling(written))};
}

bool tree_evaluate(const Clang *clang, CXCursor expression, Number *number) {
  CXEvalResult result = clang->Cursor_Evaluate(expression);
  if (!result) return false;
  const CXEvalResultKind kind = clang->EvalResult_getKind(result);
  if (kind == CXEval_Float) *number = number_real(clang->EvalResult_getAsDouble(result));
  if (kind == CXEval_Int) *number = number_integer(clang->EvalResult_getAsLongLong(result));
  if (kind == CXEval_Int && clang->EvalResult_isUnsignedInt(result)) {
    *number = number_integer((int64_t)clang->EvalResult_getAsUnsigned(result));
    if (number->integer < 0) number->type = TYPE_U64;
  }
  clang->EvalResult_dispose(result);
  return kind == CXEval_Float || kind == CXEval_Int;
}

static bool is_unchanging(const Clang *clang, CXCursor variable) {
  const CXType type = clang->getCanonicalType(clang->getCursorType(variable));
  return clang->isConstQualifiedType(type) && !clang->isVolatileQualifiedType(type) &&
         !clang->Cursor_isNull(clang->Cursor_getVarDeclInitializer(variable));
}

bool tree_constant_variable(const Clang *clang, CXCursor variable, Number *number) {
  return is_unchanging(clang, variable) && tree_evaluate(clang, variable, number);
}

static CNode *start_node(const Reader *reader, CXCursor cursor) {
  const Clang *clang = reader->clang;
  CNode *node = NEW_ARRAY(clang->ctx, CNode, 1);
  node->kind = cursor.kind;
  node->type = read_type(clang, clang->getCursorType(cursor));
  node->place = libclang_place(clang, clang->getCursorLocation(cursor));
  const CXSourceRange extent = clang->getCursorExtent(cursor);
  clang->getExpansionLocation(clang->getRangeStart(extent), NULL, NULL, NULL, &node->start);
  clang->getExpansionLocation(clang->getRangeEnd(extent), NULL, NULL, NULL, &node->end);
  return node;
}

static void refuse(const Reader *reader, CNode *node, const char *reason) {
  node->kind = C_REFUSED;
  node->text = reason;
  if (!reader->function->refusal) reader->function->refusal = node;
}

static CNode *read_constant(const Reader *reader, CXCursor cursor) {
  CNode *node = start_node(reader, cursor);
  node->kind = C_CONSTANT;
  if (!tree_evaluate(reader->clang, cursor, &node->number)) refuse(reader, node, "it needs a constant here");
  return node;
}

static void **variable_slot(Reader *reader, CXCursor variable) {
  const Clang *clang = reader->clang;
  const CPlace place = libclang_place(clang, clang->getCursorLocation(variable));
  const char *key = format(clang->ctx, "%s %u", libclang_name(clang, variable), place.offset);
  return map_slot(clang->ctx, &reader->variables, key, strlen(key));
}

static void read_initial(Reader *reader, CXCursor initial, CNode *variable, bool constant) {
  const Clang *clang = reader->clang;
  const bool listed = initial.kind == CXCursor_InitListExpr;
  const CursorList items = listed ? libclang_children(clang, initial) : (CursorList){&initial, 1, 1};
  if (variable->type.length && !listed) refuse(reader, variable, "it uses a string");
  EACH (i, items)
    if (i == 0 || i < variable->type.length)
      PUSH(clang->ctx, variable->children,
           constant ? read_constant(reader, items.items[i]) : read_node(reader, items.items[i]));
}

static CNode *read_variable(Reader *reader, CXCursor cursor) {
  const Clang *clang = reader->clang;
  CNode *variable = *variable_slot(reader, cursor) = start_node(reader, cursor);
  const char *name = variable->text = libclang_name(clang, cursor);
  if (cursor.kind == CXCursor_ParmDecl) return variable;
  const bool lasting = clang->Cursor_hasVarDeclGlobalStorage(cursor) == 1;
  const CXCursor initial = clang->Cursor_getVarDeclInitializer(cursor);
  if (lasting && !is_unchanging(clang, cursor))
    refuse(reader, variable, format(clang->ctx, "it is not pure: '%s' keeps its value between calls", name));
  else if (variable->type.length > MOST_RANGE_LENGTH)
    refuse(reader, variable, format(clang->ctx, "'%s' has more than %d entries", name, MOST_RANGE_LENGTH));
  else if (!clang->Cursor_isNull(initial) && !variable->type.other)
    read_initial(reader, initial, variable, lasting);
  return variable;
}

static void read_global(Reader *reader, CXCursor declaration, CNode *node) {
  const Clang *clang = reader->clang;
  const CXCursor variable = clang->getCursorDefinition(declaration);
  if (variable.kind != CXCursor_VarDecl || !is_unchanging(clang, variable)) {
    refuse(reader, node, format(clang->ctx, "it is not pure: it uses the global variable '%s'", node->text));
  } else if (!node->type.length && tree_constant_variable(clang, variable, &node->number)) {
    node->kind = C_CONSTANT;
  } else {
    node->variable = *variable_slot(reader, declaration) = read_variable(reader, variable);
    node->variable->is_global = true;
    PUSH(clang->ctx, reader->function->globals, node->variable);
  }
}

static void read_name(Reader *reader, CXCursor cursor, CNode *node) {
  const Clang *clang = reader->clang;
  const CXCursor declaration = clang->getCursorReferenced(cursor);
  node->text = libclang_name(clang, declaration);
  node->variable = *variable_slot(reader, declaration);
  if (node->variable) return;
  if (declaration.kind == CXCursor_VarDecl)
    read_global(reader, declaration, node);
  else if (declaration.kind == CXCursor_EnumConstantDecl)
    *node = *read_constant(reader, cursor);
  else
    refuse(reader, node, format(clang->ctx, "it takes the address of '%s'", node->text));
}

static void read_call(Reader *reader, CXCursor cursor, CNode *node) {
  static const char *const CONSTANTS[] = {"__builtin_inf", "__builtin_nan", "__builtin_huge_val"};
  const Clang *clang = reader->clang;
  const CXCursor callee = clang->getCursorReferenced(cursor);
  if (callee.kind != CXCursor_FunctionDecl) {
    refuse(reader, node, "it calls through a pointer");
    return;
  }
  node->text = libclang_name(clang, callee);
  for (int i = 0; i < COUNT_OF(CONSTANTS); i++) {
    if (strncmp(node->text, CONSTANTS[i], strlen(CONSTANTS[i])) != 0) continue;
    *node = *read_constant(reader, cursor);
    return;
  }
  PUSH(clang->ctx, reader->function->calls, node);
  const CursorList children = libclang_children(clang, cursor);
  for (int i = 1; i < children.count; i++)
    PUSH(clang->ctx, node->children, read_node(reader, children.items[i]));
}

// Types and attributes that the children mention are left out.
static void read_children(Reader *reader, CXCursor cursor, CNode *node) {
  const Clang *clang = reader->clang;
  const CursorList children = libclang_children(clang, cursor);
  EACH (i, children) {
    const CXCursor child = children.items[i];
    const bool is_label = node->kind == CXCursor_CaseStmt && i < children.count - 1;
    const bool in_type = node->kind == CXCursor_CStyleCastExpr && i < children.count - 1;
    if (child.kind == CXCursor_VarDecl)
      PUSH(clang->ctx, node->children, read_variable(reader, child));
    else if (!in_type && (clang->isExpression(child.kind) || clang->isStatement(child.kind)))
      PUSH(clang->ctx, node->children, is_label ? read_constant(reader, child) : read_node(reader, child));
  }
}

// Parentheses, attributes of statements and the decay of an array carry nothing. libclang shows an implicit
// conversion as an unexposed expression, and a variable is always read through one.
static CNode *simplified(CNode *node) {
  CNode *only = node->children.count == 1 ? node->children.items[0] : NULL;
  if (!only) return node;
  if (node->kind == CXCursor_UnexposedExpr && only->type.length) return only;
  if (node->kind == CXCursor_UnexposedExpr) node->kind = CXCursor_CStyleCastExpr;
  const CNode *named = only->kind == CXCursor_ArraySubscriptExpr ? only->children.items[0] : only;
  if (node->kind == CXCursor_CStyleCastExpr && named->variable) named->variable->is_read = true;
  return node->kind == CXCursor_ParenExpr || node->kind == CXCursor_UnexposedStmt ? only : node;
}

static CNode *read_node(Reader *reader, CXCursor cursor) {
  Context *ctx = reader->clang->ctx;
  const enum CXCursorKind kind = cursor.kind;
  if (kind == CXCursor_IntegerLiteral || kind == CXCursor_FloatingLiteral ||
      kind == CXCursor_CharacterLiteral || kind == CXCursor_UnaryExpr)
    return read_constant(reader, cursor);
  CNode *node = start_node(reader, cursor);
  if (kind == CXCursor_UnaryOperator || kind == CXCursor_BinaryOperator ||
      kind == CXCursor_CompoundAssignOperator || kind == CXCursor_ForStmt)
    PUSH(ctx, reader->function->unspelt, node);
  if (++reader->depth > MOST_IMPORT_DEPTH)
    refuse(reader, node, format(ctx, "it is nested too deeply; the limit is %d levels", MOST_IMPORT_DEPTH));
  else if (kind == CXCursor_DeclRefExpr)
    read_name(reader, cursor, node);
  else if (kind == CXCursor_CallExpr)
    read_call(reader, cursor, node);
  else
    read_children(reader, cursor, node);
  reader->depth--;
  return simplified(node);
}

CFunction *tree_read_function(const Clang *clang, CXCursor definition) {
  Reader reader = {.clang = clang, .function = NEW_ARRAY(clang->ctx, CFunction, 1)};
  CNode *node = reader.function->node = start_node(&reader, definition);
  node->text = libclang_name(clang, definition);
  node->type = read_type(clang, clang->getCursorResultType(definition));
  const CursorList children = libclang_children(clang, definition);
  EACH (i, children) {
    const CXCursor child = children.items[i];
    if (child.kind == CXCursor_ParmDecl) PUSH(clang->ctx, node->children, read_variable(&reader, child));
    if (child.kind == CXCursor_CompoundStmt) PUSH(clang->ctx, node->children, read_node(&reader, child));
  }
  if (node->children.count > 1 && clang->Cursor_isVariadic(definition))
    refuse(&reader, start_node(&reader, definition), "it takes a variable number of arguments");
  return reader.function;
}

// What lies between two offsets, less spaces and parentheses.
static const char *text_between(Context *ctx, const char *text, unsigned start, unsigned end) {
  Text kept = {.ctx = ctx};
  for (unsigned i = start; i < end; i++)
    if (!strchr(" \n()", text[i])) text_add(&kept, "%c", text[i]);
  return text_string(&kept);
}

static void spell_clauses(Context *ctx, CNode *loop, const CNode *twin, const char *text) {
  int semicolons = 0;
  unsigned from = twin->start;
  EACH (i, twin->children) {
    const CNode *child = twin->children.items[i];
    for (const char *at = text_between(ctx, text, from, child->start); *at; at++) semicolons += *at == ';';
    loop->children.items[i]->clause = semicolons;
    semicolons += child->kind == CXCursor_DeclStmt;
    from = child->end;
  }
}

static void spell_operator(Context *ctx, CNode *node, const CNode *twin, const char *text) {
  const CNode *first = twin->children.items[0];
  if (twin->children.count > 1) {
    node->text = text_between(ctx, text, first->end, twin->children.items[1]->start);
    return;
  }
  node->text = text_between(ctx, text, twin->start, first->start);
  node->postfix = !*node->text;
  if (node->postfix) node->text = text_between(ctx, text, first->end, twin->end);
}

bool tree_spell(Context *ctx, CFunction *function, const CFunction *twin, const char *text) {
  if (twin->refusal || twin->unspelt.count != function->unspelt.count) return false;
  EACH (i, function->unspelt) {
    CNode *node = function->unspelt.items[i];
    const CNode *other = twin->unspelt.items[i];
    if (node->kind != other->kind || node->children.count != other->children.count) return false;
    (node->kind == CXCursor_ForStmt ? spell_clauses : spell_operator)(ctx, node, other, text);
  }
  return true;
}
