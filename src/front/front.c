#include "front/front.h"

#include <inttypes.h>

#include "front/check/check.h"
#include "front/import/import.h"
#include "front/syntax/syntax.h"
#include "tuning/hash.h"

enum { DEFAULT_ORDER = 2 };

// `precision` may be declared after a field.
static void settle_types(const Checker *checker) {
  EACH (i, checker->notes)
    if (!checker->notes.items[i].typed) checker->model->fields.items[i]->type = checker->model->precision;
}

Checked *front_check(Context *ctx, const FrontOptions *options, StringList *files) {
  Model *model = NEW(ctx, (Model){.precision = TYPE_F32});
  Checker checker = {.ctx = ctx,
                     .options = options,
                     .checked = NEW(ctx, (Checked){.model = model, .order = DEFAULT_ORDER}),
                     .model = model,
                     .files = files,
                     .outermost = scope_inside(ctx, NULL),
                     .digest = STN_EMPTY_HASH,
                     .definitions = {.ctx = ctx}};
  definitions_read(&checker);
  declare_file(&(Site){.checker = &checker, .scope = scope_inside(ctx, checker.outermost)}, options->path);
  settle_types(&checker);
  levels_settle(&checker);
  boundaries_settle(&checker);
  definitions_settle(&checker);
  model->foreign_code = import_code(checker.importer);
  model->digest = format(ctx, "%016" PRIx64, checker.digest);
  return checker.checked;
}

void front_print_ast(Context *ctx, const FrontOptions *options, Text *out) {
  ast_print(syntax_parse(ctx, syntax_tokens(ctx, source_read(ctx, options->path))), out);
}
