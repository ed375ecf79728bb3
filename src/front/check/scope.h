// What names mean. Scopes chain outwards, and freezing one costs the same however many names it has.
#ifndef STENCILC_FRONT_CHECK_SCOPE_H
#define STENCILC_FRONT_CHECK_SCOPE_H

#include "front/checked.h"
#include "front/syntax/ast.h"

typedef struct Scope Scope;
typedef struct Value Value;
typedef struct Imported Imported;

typedef enum {
  SYMBOL_UNKNOWN,  // only known to exist, while the names in a let or proc are checked
  SYMBOL_NUMBER,   // number
  SYMBOL_PARAM,    // param
  SYMBOL_AXIS,     // axis
  SYMBOL_TABLE,    // axis, table
  SYMBOL_FIELDS,   // fields: a read of each component
  SYMBOL_LET,      // formals, body, scope
  SYMBOL_ARGUMENT, // body, scope, in_brackets, is_axis
  SYMBOL_PROC,     // formals, body, scope
  SYMBOL_REGION,   // body, scope
  SYMBOL_FUNCTION, // foreign
  SYMBOL_FORMULA,  // foreign, with no parameters: a macro that is a number but not a constant
  SYMBOL_IMPORTED  // imported: a number or a function, read from its header when it is used
} SymbolKind;

typedef struct {
  SymbolKind kind;
  Number number;
  Param *param;
  Axis *axis;
  const Number *table;
  const Value *fields;
  const Foreign *foreign;
  Imported *imported;
  NodeList formals;
  const Node *body;
  Scope *scope;     // in which the body was written
  bool in_brackets; // it was written there
  bool is_axis;     // it is a bare axis, so it is the index wherever it is used in brackets
} Symbol;

// An empty scope inside another, which may be NULL.
Scope *scope_inside(Context *ctx, const Scope *outer);

// A view of a scope that does not see its later declarations.
Scope *scope_frozen(Context *ctx, const Scope *scope);

// Raises an error if the innermost scope has the name already.
void scope_declare(Context *ctx, Scope *scope, const char *name, Pos pos, const Symbol *symbol);

// True if the innermost scope has the name.
bool scope_declares(const Scope *scope, const char *name);

// NULL if the name is not declared.
const Symbol *scope_find(const Scope *scope, const char *name);

// Every visible name, innermost first.
StringList scope_names(Context *ctx, const Scope *scope);

#endif
