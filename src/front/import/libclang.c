#include "front/import/libclang.h"

#include <dlfcn.h>
#include <string.h>

#include "support/text.h"

static void *find_function(Context *ctx, Pos pos, void *library, const char *name) {
  void *function = dlsym(library, name);
  if (!function) error_at(ctx, pos, "'import' needs a newer libclang: %s", dlerror());
  return function;
}

// The library stays loaded, since LLVM does not support being unloaded.
const Clang *libclang_open(Context *ctx, Pos pos) {
  void *library = dlopen(LIBCLANG_PATH, RTLD_LAZY | RTLD_LOCAL);
  if (!library) error_at(ctx, pos, "'import' needs libclang (Debian's libclang-dev): %s", dlerror());
  Clang *clang = NEW(ctx, (Clang){.ctx = ctx});
#define LIBCLANG_LOAD(name)                                                                                  \
  clang->name = (__typeof__(clang->name))find_function(ctx, pos, library, "clang_" #name);
  LIBCLANG_FUNCTIONS(LIBCLANG_LOAD)
#undef LIBCLANG_LOAD
  return clang;
}

const char *libclang_text(const Clang *clang, CXString string) {
  const char *bytes = clang->getCString(string);
  const char *text = bytes ? arena_copy(clang->ctx, bytes, strlen(bytes) + 1) : "";
  clang->disposeString(string);
  return text;
}

const char *libclang_name(const Clang *clang, CXCursor cursor) {
  return libclang_text(clang, clang->getCursorSpelling(cursor));
}

typedef struct {
  Context *ctx;
  CursorList cursors;
} Collector;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  Collector *collector = data;
  PUSH(collector->ctx, collector->cursors, cursor);
  return CXChildVisit_Continue;
}

CursorList libclang_children(const Clang *clang, CXCursor cursor) {
  Collector collector = {.ctx = clang->ctx};
  clang->visitChildren(cursor, collect, &collector);
  return collector.cursors;
}

CPlace libclang_place(const Clang *clang, CXSourceLocation location) {
  CPlace place = {0};
  CXFile file = NULL;
  clang->getExpansionLocation(location, &file, &place.line, &place.column, &place.offset);
  if (file) place.path = libclang_text(clang, clang->getFileName(file));
  if (file && strncmp(place.path, "./", 2) == 0) place.path += 2;
  return place;
}
