// Declares a header's names, and works out what one means when a model first uses it.
#include "front/import/import.h"

#include <string.h>

#include "front/check/resolve.h"
#include "front/import/print.h"
#include "front/syntax/syntax.h"
#include "tuning/hash.h"

struct Importer {
  const Clang *clang;
  CLibrary library;
  Map files; // those already listed and digested
};

typedef struct {
  Importer *importer;
  const Unit *unit;
  StringList macros;
  const Unit *probed; // the header read again with a probe of every macro, once one is used
} Import;

struct Imported {
  Import *import;
  CName name;
  const Symbol *loaded;
};

// Plain char is signed on every machine, as it is in OpenCL.
static StringList compiler_arguments(const Checker *checker, const char *path, StringList macros) {
  Context *ctx = checker->ctx;
  StringList arguments =
      words_split(ctx, "-x c -std=gnu11 -fsigned-char -w -ferror-limit=0 -fno-spell-checking -include");
  PUSH(ctx, arguments, path);
  EACH (i, checker->options->include_folders) {
    PUSH(ctx, arguments, "-I");
    PUSH(ctx, arguments, checker->options->include_folders.items[i]);
  }
  EACH (i, macros) PUSH(ctx, arguments, format(ctx, "-D%s", macros.items[i]));
  return arguments;
}

static void note_file(Checker *checker, const char *path) {
  void **slot = map_slot(checker->ctx, &checker->importer->files, path, strlen(path));
  if (*slot) return;
  *slot = checker;
  const Source *source = source_read(checker->ctx, path);
  PUSH(checker->ctx, *checker->files, path);
  checker->digest = stn_extend_hash(checker->digest, source->text, source->length);
}

// A name that the language does not promise goes outside the model's scope, so it never gets in the way.
static void declare_imported(const Site *site, Import *import, CName name) {
  Context *ctx = site->checker->ctx;
  Scope *scope = name.exported ? site->scope : site->checker->outermost;
  if (scope_declares(scope, name.name) || (!name.exported && builtin_knows(name.name))) return;
  const Symbol symbol = {.kind = SYMBOL_IMPORTED,
                         .imported = NEW(ctx, (Imported){.import = import, .name = name})};
  scope_declare(ctx, scope, name.name, import->unit->header->pos, arena_copy(ctx, &symbol, sizeof symbol));
  if (name.kind == C_NAME_MACRO) PUSH(ctx, import->macros, name.name);
}

void import_header(const Site *site, Pos pos, const char *path, StringList macros) {
  Checker *checker = site->checker;
  Context *ctx = checker->ctx;
  if (!checker->importer)
    checker->importer = NEW(ctx, (Importer){.clang = libclang_open(ctx, pos), .library.code.ctx = ctx});
  const Header *header = NEW(ctx, (Header){checker->importer->clang, pos, source_read(ctx, path),
                                           compiler_arguments(checker, path, macros)});
  Import *import =
      NEW(ctx, (Import){.importer = checker->importer, .unit = unit_read(header, (StringList){0})});
  EACH (i, import->unit->files) note_file(checker, import->unit->files.items[i]);
  EACH (i, macros) {
    const char *name = format(ctx, "%.*s", (int)strcspn(macros.items[i], "=("), macros.items[i]);
    declare_imported(site, import, (CName){.kind = C_NAME_MACRO, .name = name});
  }
  EACH (i, import->unit->names) declare_imported(site, import, import->unit->names.items[i]);
}

// NULL if the unit has no probe of the macro.
static const Symbol *probed_symbol(Context *ctx, CUse use) {
  const Number *number = map_get(&use.unit->values, use.name, strlen(use.name));
  if (number) return NEW(ctx, (Symbol){.kind = SYMBOL_NUMBER, .number = *number});
  const CFunction *probe = unit_probe(use.unit, use.name);
  return probe ? NEW(ctx, (Symbol){.kind = SYMBOL_FORMULA, .foreign = cprint_function(&use, probe)}) : NULL;
}

// One that fails among all the others is probed alone, since a macro such as `{` spoils those after it.
static const Symbol *load_macro(Context *ctx, Import *import, CUse use) {
  const Header *header = import->unit->header;
  if (!import->probed) import->probed = unit_read(header, import->macros);
  use.unit = import->probed;
  const Symbol *symbol = probed_symbol(ctx, use);
  if (symbol) return symbol;
  use.unit = unit_read(header, (StringList){&use.name, 1, 1});
  symbol = probed_symbol(ctx, use);
  if (!symbol)
    error_at(ctx, use.pos, "cannot use '%s': this macro is not a number (%s)", use.name,
             header->source->path);
  return symbol;
}

static const Symbol *load(const Imported *imported, Pos pos) {
  Import *import = imported->import;
  Context *ctx = import->importer->clang->ctx;
  const CName *name = &imported->name;
  const CUse use = {&import->importer->library, import->unit, name->name, pos};
  switch (name->kind) {
  case C_NAME_MACRO: return load_macro(ctx, import, use);
  case C_NAME_NUMBER: return NEW(ctx, (Symbol){.kind = SYMBOL_NUMBER, .number = name->number});
  case C_NAME_FUNCTION:
    return NEW(ctx, (Symbol){.kind = SYMBOL_FUNCTION,
                             .foreign = cprint_function(&use, unit_function(use.unit, use.name))});
  default:
    error_at(ctx, pos, "cannot use '%s': %s (%s)", use.name, name->reason, use.unit->header->source->path);
  }
}

const Symbol *import_load(Imported *imported, Pos use) {
  if (!imported->loaded) imported->loaded = load(imported, use);
  return imported->loaded;
}

// A comparison that always holds is the header's business, and cannot be written so that no compiler warns.
const char *import_code(const Importer *importer) {
  if (!importer || !importer->library.code.length) return "";
  return format(importer->clang->ctx,
                "#pragma GCC diagnostic push\n"
                "#pragma GCC diagnostic ignored \"-Wtautological-compare\"\n"
                "#pragma GCC diagnostic ignored \"-Wtype-limits\"\n\n"
                "%s#pragma GCC diagnostic pop\n",
                text_string(&importer->library.code));
}
