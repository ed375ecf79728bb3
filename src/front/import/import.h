// `import`: the numbers and pure functions of a C header.
#ifndef STENCILC_FRONT_IMPORT_IMPORT_H
#define STENCILC_FRONT_IMPORT_IMPORT_H

#include "front/check/checker.h"

// Declares those of a header's names that are still free. Each of `macros` is `NAME=VALUE`.
void import_header(const Site *site, Pos pos, const char *path, StringList macros);

// The number or function that an imported name stands for. If it is neither, the error is at `use`.
const Symbol *import_load(Imported *imported, Pos use);

// The definitions of the functions that were loaded, callees first. `importer` may be NULL.
const char *import_code(const Importer *importer);

#endif
