#include "front/import/import.h"

void import_header(const Site *site, Pos pos, const char *path, StringList macros) {
  (void)macros;
  error_at(site->checker->ctx, pos, "cannot import %s: 'import' is not supported yet", path);
}

const Symbol *import_load(Imported *imported, Pos use) {
  (void)imported, (void)use;
  return NULL;
}

const char *import_code(const Importer *importer) {
  (void)importer;
  return "";
}
