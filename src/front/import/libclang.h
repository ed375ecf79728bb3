// libclang, loaded only when a model imports, so that other compiles do not pay for it.
#ifndef STENCILC_FRONT_IMPORT_LIBCLANG_H
#define STENCILC_FRONT_IMPORT_LIBCLANG_H

#include <clang-c/Index.h>

#include "support/diagnostics.h"

// clang-format off
#define LIBCLANG_FUNCTIONS(X)                                                                                \
  X(createIndex) X(disposeIndex) X(toggleCrashRecovery) X(parseTranslationUnit) X(disposeTranslationUnit)    \
  X(getCString) X(disposeString) X(getInclusions) X(getFileName)                                             \
  X(getNumDiagnostics) X(getDiagnostic) X(disposeDiagnostic) X(getDiagnosticSeverity)                        \
  X(getDiagnosticLocation) X(getDiagnosticSpelling)                                                          \
  X(getExpansionLocation) X(getLocationForOffset) X(getRangeStart) X(getRangeEnd)                            \
  X(Location_isInSystemHeader)                                                                               \
  X(getTranslationUnitCursor) X(visitChildren) X(getCursorSpelling) X(getCursorLocation) X(getCursorExtent)  \
  X(getCursorReferenced) X(getCursorDefinition) X(isCursorDefinition) X(Cursor_isNull) X(isExpression)       \
  X(isStatement) X(Cursor_getStorageClass) X(Cursor_isFunctionInlined) X(Cursor_isMacroFunctionLike)         \
  X(Cursor_isVariadic) X(Cursor_getVarDeclInitializer) X(Cursor_hasVarDeclGlobalStorage)                     \
  X(getCursorType) X(getCursorResultType) X(getCanonicalType) X(getTypeDeclaration) X(getTypeSpelling)       \
  X(getEnumDeclIntegerType) X(getArrayElementType) X(getArraySize) X(Type_getSizeOf)                         \
  X(isConstQualifiedType) X(isVolatileQualifiedType) X(getEnumConstantDeclValue)                             \
  X(Cursor_Evaluate) X(EvalResult_getKind) X(EvalResult_getAsDouble) X(EvalResult_getAsLongLong)             \
  X(EvalResult_isUnsignedInt) X(EvalResult_getAsUnsigned) X(EvalResult_dispose)                              \
  X(getCursorPrintingPolicy) X(PrintingPolicy_setProperty) X(PrintingPolicy_dispose)                         \
  X(getCursorPrettyPrinted)
// clang-format on

// Each member is the function of that name after `clang_`.
typedef struct {
  Context *ctx;
#define LIBCLANG_MEMBER(name) __typeof__(clang_##name) *name;
  LIBCLANG_FUNCTIONS(LIBCLANG_MEMBER)
#undef LIBCLANG_MEMBER
} Clang;

typedef LIST(CXCursor) CursorList;

// A place in a file. Text that comes from a macro is where the macro is used.
typedef struct {
  const char *path; // NULL for what the compiler itself defines
  unsigned line, column, offset;
} CPlace;

// A failure is reported at `pos`.
const Clang *libclang_open(Context *ctx, Pos pos);

// Moves a string to the arena.
const char *libclang_text(const Clang *clang, CXString string);

const char *libclang_name(const Clang *clang, CXCursor cursor);
CursorList libclang_children(const Clang *clang, CXCursor cursor);
CPlace libclang_place(const Clang *clang, CXSourceLocation location);

#endif
