// What one reading of a header finds in it, and in the headers that it includes, system headers aside.
#ifndef STENCILC_FRONT_IMPORT_UNIT_H
#define STENCILC_FRONT_IMPORT_UNIT_H

#include "front/import/tree.h"

typedef struct {
  const Clang *clang;
  Pos pos; // of the import
  const Source *source;
  StringList arguments; // for the C compiler
} Header;

typedef enum { C_NAME_MACRO, C_NAME_NUMBER, C_NAME_FUNCTION, C_NAME_UNUSABLE } CNameKind;

typedef struct {
  CNameKind kind;
  const char *name;
  bool exported; // the language promises it: a macro, an enumerator or a `static inline` function
  Number number;
  const char *reason; // why it is unusable
} CName;

typedef struct {
  const Header *header;
  LIST(CName) names;
  StringList files;
  Map functions; // CFunction by name, for those that it defines
  Map values;    // Number by name, for the probed macros that are constants
} Unit;

// A fault in the header is raised at its place there. A macro's meaning is found by a probe: a function
// that returns it. One that is not a number has no probe in the result, and may spoil those after it.
const Unit *unit_read(const Header *header, StringList probed_macros);

const CFunction *unit_function(const Unit *unit, const char *name);
const CFunction *unit_probe(const Unit *unit, const char *macro);

#endif
