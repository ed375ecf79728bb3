// Prints imported functions as self-contained C that is also OpenCL C. It needs only stencilc/scalar.h.
#ifndef STENCILC_FRONT_IMPORT_PRINT_H
#define STENCILC_FRONT_IMPORT_PRINT_H

#include "front/import/unit.h"
#include "ir/model.h"
#include "support/text.h"

// Everything that has been printed for one model.
typedef struct {
  Text code;
  Map functions; // by header and name
  Map names;     // in the code
} CLibrary;

// A model's use of an imported name.
typedef struct {
  CLibrary *library;
  const Unit *unit;
  const char *name;
  Pos pos;
} CUse;

// The printing of one function.
typedef struct {
  Context *ctx;
  const CUse *use;
  const CFunction *function;
  int depth; // of calls
  Text out;
} CPrinter;

// ---- print_functions.c

// Adds a function to the library, after those that it calls, unless it is there already.
const Foreign *cprint_function(const CUse *use, const CFunction *function);

// The printed name of a function that has been added.
const char *cprint_callee(const CPrinter *printer, const char *name);

// Adds a one-line function to the library, once.
void cprint_helper(const CPrinter *printer, const char *name, const char *definition);

_Noreturn void cprint_refuse(const CPrinter *printer, const CNode *node, const char *reason);

// ---- print_statements.c

void cprint_variable(CPrinter *printer, const CNode *variable);
void cprint_statements(CPrinter *printer, const CNode *statement);

// ---- print_expressions.c

// A name from the header, with a prefix, in plain ASCII.
const char *cprint_name(Context *ctx, const char *prefix, const char *name);
const char *cprint_variable_name(const CPrinter *printer, const CNode *variable);

// Refuses a type that is not a number or an array of them.
const char *cprint_type(const CPrinter *printer, const CNode *node);

// An expression that may stand alone: as an argument, after `=`, or between parentheses.
const char *cprint_value(const CPrinter *printer, const CNode *node);
const char *cprint_converted(const CPrinter *printer, const CNode *node, CType type);
const char *cprint_condition(const CPrinter *printer, const CNode *node);

// An expression whose value is not used.
const char *cprint_effect(const CPrinter *printer, const CNode *node);

// ---- print_calls.c

// True for the functions of <math.h> and <stdlib.h> that every target has.
bool cprint_is_standard(const char *name);
const char *cprint_call(const CPrinter *printer, const CNode *call);

// A call that stands for an integer operator which C leaves undefined for some operands; otherwise NULL.
const char *cprint_guarded(const CPrinter *printer, const char *symbol, Type type, const char *a,
                           const char *b);

#endif
