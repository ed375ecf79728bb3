#include "front/import/unit.h"

#include <string.h>

#include "front/syntax/syntax.h"

// The header is read through -include, and this file, which is only in memory, follows it.
#define OWN_FILE "<import>"
#define PROBE_PREFIX "stn_probe_"
#define TWIN_PREFIX "stn_twin_"

typedef struct {
  CPlace place;
  const char *message;
} Fault;

typedef struct {
  Unit *unit;
  CXIndex index;
  CXTranslationUnit tree;
  Fault fault;        // the first in the header
  Map faulty_lines;   // of the file in memory
  Text undefinitions; // of every macro
  Text twins;
  LIST(CFunction *) functions;
} Reading;

static void *find(const Map *map, const char *name) { return map_get(map, name, strlen(name)); }
static void keep(Context *ctx, Map *map, const char *name, void *value) {
  *map_slot(ctx, map, name, strlen(name)) = value;
}
static bool is_in_memory(CPlace place) { return place.path && same_text(place.path, OWN_FILE); }
static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

const CFunction *unit_function(const Unit *unit, const char *name) { return find(&unit->functions, name); }

const CFunction *unit_probe(const Unit *unit, const char *macro) {
  return unit_function(unit, format(unit->header->clang->ctx, PROBE_PREFIX "%s", macro));
}

static void close_tree(Reading *reading) {
  const Clang *clang = reading->unit->header->clang;
  if (reading->tree) clang->disposeTranslationUnit(reading->tree);
  clang->disposeIndex(reading->index);
  clang->toggleCrashRecovery(false);
}

// Returns what the translation unit declares, macros included.
static CursorList open_tree(Reading *reading, const char *text) {
  const Header *header = reading->unit->header;
  const Clang *clang = header->clang;
  struct CXUnsavedFile file = {OWN_FILE, text, strlen(text)};
  reading->index = clang->createIndex(false, false);
  reading->tree =
      clang->parseTranslationUnit(reading->index, OWN_FILE, header->arguments.items, header->arguments.count,
                                  &file, 1, CXTranslationUnit_DetailedPreprocessingRecord);
  if (reading->tree) return libclang_children(clang, clang->getTranslationUnitCursor(reading->tree));
  close_tree(reading);
  error_at(clang->ctx, header->pos, "libclang cannot read %s", header->source->path);
}

static void note_faults(Reading *reading) {
  const Clang *clang = reading->unit->header->clang;
  const unsigned count = clang->getNumDiagnostics(reading->tree);
  for (unsigned i = 0; i < count; i++) {
    CXDiagnostic diagnostic = clang->getDiagnostic(reading->tree, i);
    const Fault fault = {libclang_place(clang, clang->getDiagnosticLocation(diagnostic)),
                         libclang_text(clang, clang->getDiagnosticSpelling(diagnostic))};
    const bool is_error = clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
    clang->disposeDiagnostic(diagnostic);
    if (is_error && !reading->fault.message) reading->fault = fault;
    if (is_error && is_in_memory(fault.place))
      *map_slot(clang->ctx, &reading->faulty_lines, &fault.place.line, sizeof fault.place.line) = reading;
  }
}

// A fault that shows only after the header, such as a brace left open, is put at its end.
static _Noreturn void raise_fault(const Header *header, Fault fault) {
  Context *ctx = header->clang->ctx;
  if (!fault.place.path)
    error_at(ctx, header->pos, "cannot read %s: %s", header->source->path, fault.message);
  const bool after = is_in_memory(fault.place);
  const Source *source = after ? header->source : source_read(ctx, fault.place.path);
  Pos pos = {source, 1, 1};
  const char *at = source->text;
  while (*at && at[1] && (after || pos.line < (int)fault.place.line)) pos = source_advance(pos, at++, 1);
  const size_t length = strcspn(at, "\n"), before = after ? length : fault.place.column - 1;
  error_at(ctx, source_advance(pos, at, before < length ? before : length), "%s", fault.message);
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack;
  Reading *reading = data;
  const Clang *clang = reading->unit->header->clang;
  const CXSourceLocation start = clang->getLocationForOffset(reading->tree, file, 0);
  const CPlace place = libclang_place(clang, start);
  if (depth && place.path && !clang->Location_isInSystemHeader(start))
    PUSH(clang->ctx, reading->unit->files, place.path);
}

static void add_name(Reading *reading, CXCursor cursor, CName name) {
  const Clang *clang = reading->unit->header->clang;
  name.name = libclang_name(clang, cursor);
  PUSH(clang->ctx, reading->unit->names, name);
}

static void add_unusable(Reading *reading, CXCursor cursor, const char *reason) {
  add_name(reading, cursor, (CName){.kind = C_NAME_UNUSABLE, .reason = reason});
}

static void add_macro(Reading *reading, CXCursor cursor) {
  const Clang *clang = reading->unit->header->clang;
  const CXSourceRange extent = clang->getCursorExtent(cursor);
  const unsigned length = libclang_place(clang, clang->getRangeEnd(extent)).offset -
                          libclang_place(clang, clang->getRangeStart(extent)).offset;
  if (clang->Cursor_isMacroFunctionLike(cursor))
    add_unusable(reading, cursor, "it is a macro with arguments; wrap it in a static inline function");
  else if (length == strlen(libclang_name(clang, cursor)))
    add_unusable(reading, cursor, "it is a macro with no value");
  else
    add_name(reading, cursor, (CName){.kind = C_NAME_MACRO, .exported = true});
}

static void add_variable(Reading *reading, CXCursor cursor) {
  Number number;
  if (tree_constant_variable(reading->unit->header->clang, cursor, &number))
    add_name(reading, cursor, (CName){.kind = C_NAME_NUMBER, .number = number});
  else
    add_unusable(reading, cursor, "it is a variable, not a constant number");
}

static void add_enumerators(Reading *reading, CXCursor cursor) {
  const Clang *clang = reading->unit->header->clang;
  const CursorList children = libclang_children(clang, cursor);
  EACH (i, children) {
    const CXCursor child = children.items[i];
    if (child.kind == CXCursor_EnumConstantDecl)
      add_name(reading, child,
               (CName){.kind = C_NAME_NUMBER,
                       .exported = true,
                       .number = number_integer(clang->getEnumConstantDeclValue(child))});
    else if (child.kind == CXCursor_EnumDecl || child.kind == CXCursor_StructDecl ||
             child.kind == CXCursor_UnionDecl)
      add_enumerators(reading, child);
  }
}

// The function with its macros expanded, under another name.
static void add_twin(Reading *reading, CXCursor cursor, const char *name) {
  const Clang *clang = reading->unit->header->clang;
  CXPrintingPolicy policy = clang->getCursorPrintingPolicy(cursor);
  clang->PrintingPolicy_setProperty(policy, CXPrintingPolicy_Bool, false);
  const char *text = libclang_text(clang, clang->getCursorPrettyPrinted(cursor, policy));
  clang->PrintingPolicy_dispose(policy);
  text_add(&reading->twins, "#define %s " TWIN_PREFIX "%s\n%s\n#undef %s\n", name, name, text, name);
}

static void add_definition(Reading *reading, CXCursor cursor) {
  const Clang *clang = reading->unit->header->clang;
  CFunction *function = tree_read_function(clang, cursor);
  keep(clang->ctx, &reading->unit->functions, function->node->text, function);
  if (function->refusal || !function->unspelt.count) return;
  PUSH(clang->ctx, reading->functions, function);
  add_twin(reading, cursor, function->node->text);
}

static void add_function(Reading *reading, CXCursor cursor) {
  const Clang *clang = reading->unit->header->clang;
  if (clang->Cursor_isNull(clang->getCursorDefinition(cursor)))
    add_unusable(reading, cursor, "the header only declares it; define it there as static inline");
  if (!clang->isCursorDefinition(cursor)) return;
  const bool exported =
      clang->Cursor_getStorageClass(cursor) == CX_SC_Static && clang->Cursor_isFunctionInlined(cursor);
  add_name(reading, cursor, (CName){.kind = C_NAME_FUNCTION, .exported = exported});
  add_definition(reading, cursor);
}

static void add_probe(Reading *reading, CXCursor cursor, unsigned line) {
  const Clang *clang = reading->unit->header->clang;
  const char *name = libclang_name(clang, cursor);
  if (!starts_with(name, PROBE_PREFIX) || map_get(&reading->faulty_lines, &line, sizeof line)) return;
  CXCursor returned = cursor;
  while (!clang->isExpression(returned.kind)) {
    const CursorList children = libclang_children(clang, returned);
    if (!children.count) return;
    returned = LAST(children);
  }
  Number *number = NEW_ARRAY(clang->ctx, Number, 1);
  if (tree_evaluate(clang, returned, number))
    keep(clang->ctx, &reading->unit->values, name + strlen(PROBE_PREFIX), number);
  else
    add_definition(reading, cursor);
}

static void add_declaration(Reading *reading, CXCursor cursor) {
  const Clang *clang = reading->unit->header->clang;
  if (cursor.kind == CXCursor_MacroDefinition)
    text_line(&reading->undefinitions, "#undef %s", libclang_name(clang, cursor));
  const CXSourceLocation location = clang->getCursorLocation(cursor);
  if (clang->Location_isInSystemHeader(location)) return;
  const CPlace place = libclang_place(clang, location);
  if (is_in_memory(place) && cursor.kind == CXCursor_FunctionDecl) add_probe(reading, cursor, place.line);
  if (!place.path || is_in_memory(place)) return;
  switch (cursor.kind) {
  case CXCursor_MacroDefinition: add_macro(reading, cursor); break;
  case CXCursor_VarDecl: add_variable(reading, cursor); break;
  case CXCursor_FunctionDecl: add_function(reading, cursor); break;
  default: add_enumerators(reading, cursor);
  }
}

static void spell_functions(Reading *reading) {
  const Clang *clang = reading->unit->header->clang;
  Context *ctx = clang->ctx;
  const char *text = format(ctx, "%s%s", text_string(&reading->undefinitions), text_string(&reading->twins));
  const CursorList cursors = open_tree(reading, text);
  Map twins = {0};
  EACH (i, cursors) {
    const char *name =
        cursors.items[i].kind == CXCursor_FunctionDecl ? libclang_name(clang, cursors.items[i]) : "";
    if (starts_with(name, TWIN_PREFIX))
      keep(ctx, &twins, name + strlen(TWIN_PREFIX), tree_read_function(clang, cursors.items[i]));
  }
  close_tree(reading);
  EACH (i, reading->functions) {
    CFunction *function = reading->functions.items[i];
    const CFunction *twin = find(&twins, function->node->text);
    if (twin && tree_spell(ctx, function, twin, text)) continue;
    function->refusal = NEW(ctx, (CNode){.kind = C_REFUSED,
                                         .place = function->node->place,
                                         .text = "it cannot be written out as plain C"});
  }
}

const Unit *unit_read(const Header *header, StringList probed_macros) {
  const Clang *clang = header->clang;
  Context *ctx = clang->ctx;
  Text probes = {.ctx = ctx};
  EACH (i, probed_macros) {
    const char *name = probed_macros.items[i];
    text_line(&probes, "static inline __typeof__((%s) * 1) " PROBE_PREFIX "%s(void) { return %s; }", name,
              name, name);
  }
  Reading reading = {
      .unit = NEW(ctx, (Unit){.header = header}), .undefinitions = {.ctx = ctx}, .twins = {.ctx = ctx}};
  const CursorList cursors = open_tree(&reading, text_string(&probes));
  note_faults(&reading);
  if (reading.fault.message && !probed_macros.count) {
    close_tree(&reading);
    raise_fault(header, reading.fault);
  }
  clang->getInclusions(reading.tree, note_file, &reading);
  EACH (i, cursors) add_declaration(&reading, cursors.items[i]);
  close_tree(&reading);
  if (reading.functions.count) spell_functions(&reading);
  return reading.unit;
}
