// C functions, copied from libclang's syntax tree into the arena so that they outlive it.
#ifndef STENCILC_FRONT_IMPORT_TREE_H
#define STENCILC_FRONT_IMPORT_TREE_H

#include "front/import/libclang.h"
#include "ir/types.h"
#include "support/map.h"

typedef struct {
  Type type; // a _Bool is an I64 that holds 0 or 1
  bool is_bool;
  int64_t length;    // of an array; 0 for a scalar
  const char *other; // the spelling of a type that is neither a number nor an array of them
} CType;

// Every constant is given this kind: literals, enumerators, `sizeof`, and `const` globals.
#define C_CONSTANT CXCursor_IntegerLiteral

// The kind of a node that the reader could not accept; its text says why.
#define C_REFUSED CXCursor_NotImplemented

typedef struct CNode CNode;
typedef LIST(CNode *) CNodeList;

struct CNode {
  enum CXCursorKind kind;
  CType type; // of a function, its result
  CPlace place;
  unsigned start, end; // offsets in its file
  const char *text;    // a name or an operator
  Number number;
  CNodeList children; // a call's arguments; a variable's initial values; a function's parameters and body
  CNode *variable;    // that a name refers to
  bool postfix;
  bool is_global; // a variable: a `const` array outside the function
  bool is_read;   // a variable
  int clause;     // a child of `for`: how many semicolons come before it
};

typedef struct {
  CNode *node;
  CNodeList calls, globals;
  CNodeList unspelt;    // its operators and `for` loops, in order, which tree_spell completes
  const CNode *refusal; // the first reason why it cannot be used, or NULL
} CFunction;

CFunction *tree_read_function(const Clang *clang, CXCursor definition);

// False unless an expression is a constant number.
bool tree_evaluate(const Clang *clang, CXCursor expression, Number *number);

// False unless a variable is `const` and holds a constant number.
bool tree_constant_variable(const Clang *clang, CXCursor variable, Number *number);

// libclang does not say which operator a node is, or which clauses a `for` has, and where macros are used
// the source does not show it. So they are read off `twin`: the same function parsed from `text`, in which
// macros are expanded. Returns false if the two do not match.
bool tree_spell(Context *ctx, CFunction *function, const CFunction *twin, const char *text);

#endif
