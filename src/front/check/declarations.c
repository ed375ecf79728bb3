// Reads files, and checks each of their declarations in turn.
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "front/check/check.h"
#include "front/import/import.h"
#include "front/syntax/syntax.h"
#include "tuning/hash.h"

static void declare_name(const Site *site, const Node *name, Symbol symbol) {
  scope_declare(site->checker->ctx, site->scope, name->text, name->pos, NEW(site->checker->ctx, symbol));
}

static void declare_precision(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Node *word = node->name;
  const Type type = same_text(word->text, "f64") ? TYPE_F64 : TYPE_F32;
  if (!same_text(word->text, TYPES[type].name))
    error_at(checker->ctx, word->pos, "the precision must be f32 or f64, not '%s'", word->text);
  if (checker->precision_declared && checker->model->precision != type)
    error_at(checker->ctx, word->pos, "'precision' is already declared with another value");
  checker->precision_declared = true;
  checker->model->precision = type;
}

static void declare_order(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Pos pos = node->first->pos;
  const int64_t order = resolve_whole(site, node->first, "the order", INT64_MIN, MOST_ORDER);
  if (order % 2 || order < 2)
    error_at(checker->ctx, pos, "the order must be even and positive, not %" PRId64, order);
  if (checker->order_declared && checker->checked->order != order)
    error_at(checker->ctx, pos, "'order' is already declared with another value");
  checker->order_declared = true;
  checker->checked->order = (int)order;
}

// A whole real, as from floor, becomes an integer so that it can be an index.
static Number constant_value(Checker *checker, const Term *term) {
  const Number value = term_constant(checker, term);
  if (term->integral && fabs(number_to_double(value)) < 0x1p63) return number_convert(value, TYPE_I64);
  return type_is_real(value.type) ? number_real(value.real) : value;
}

// The entries take one type: real if any is real, otherwise unsigned if any is.
static const Number *table_entries(Checker *checker, ValueList items) {
  Number *entries = NEW_ARRAY(checker->ctx, Number, items.count);
  Type type = TYPE_I64;
  EACH (i, items) {
    entries[i] = constant_value(checker, value_at(items.items[i], 0));
    if (type != TYPE_F64 && entries[i].type != TYPE_I64) type = entries[i].type;
  }
  EACH (i, items) entries[i] = number_convert(entries[i], type);
  return entries;
}

static void declare_table(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Node *word = node->items.items[0];
  Axis *axis = resolve_axis(site, &(Node){.kind = NODE_NAME, .pos = word->pos, .text = word->text});
  const ValueList items = resolve_items(site, node->first);
  if (node->items.count != 1 || axis->kind != AXIS_RANGE)
    error_at(checker->ctx, word->pos, "a table is over one range axis");
  const int64_t size = axis->last - axis->first + 1;
  bool suits = items.count == size;
  EACH (i, items) suits &= !items.items[i]->rank && term_is_constant(value_at(items.items[i], 0));
  if (!suits)
    error_at(checker->ctx, node->first->pos,
             "the table '%s' needs a list of %" PRId64 " compile-time constants", node->name->text, size);
  declare_name(site, node->name,
               (Symbol){.kind = SYMBOL_TABLE, .axis = axis, .table = table_entries(checker, items)});
}

static void declare_const(const Site *site, const Node *node) {
  if (node->items.count) {
    declare_table(site, node);
    return;
  }
  Checker *checker = site->checker;
  const char *name = node->name->text;
  const Term *term = resolve_constant(site, node->first, format(checker->ctx, "the value of '%s'", name));
  const Number value = definitions_apply(checker, name, constant_value(checker, term));
  declare_name(site, node->name, (Symbol){.kind = SYMBOL_NUMBER, .number = value});
}

Param *declare_param(const Site *site, const char *name, Pos pos, Type type, const Term *value) {
  Context *ctx = site->checker->ctx;
  Param *param = model_add_param(ctx, site->checker->model, (Param){.name = name, .pos = pos, .type = type});
  PUSH(ctx, site->checker->checked->defaults, value);
  scope_declare(ctx, site->scope, name, pos, NEW(ctx, (Symbol){.kind = SYMBOL_PARAM, .param = param}));
  return param;
}

static Type type_named(Context *ctx, const Node *word) {
  StringList names = {0};
  for (Type type = 0; type < TYPE_COUNT; type++) {
    if (same_text(TYPES[type].name, word->text)) return type;
    PUSH(ctx, names, TYPES[type].name);
  }
  error_at(ctx, word->pos, "unknown type '%s'; expected one of: %s", word->text, words_join(ctx, names));
}

static void declare_written_param(const Site *site, const Node *node) {
  Context *ctx = site->checker->ctx;
  const Type type = node->second ? type_named(ctx, node->second) : TYPE_F64;
  const char *name = node->name->text;
  const Term *value =
      check_of_parameters(site, resolve_scalar(site, node->first), format(ctx, "the default of '%s'", name));
  declare_param(site, name, node->name->pos, type, value);
}

static void declare_region(const Site *site, const Node *node) {
  check_region(site, node->first);
  Scope *scope = scope_frozen(site->checker->ctx, site->scope);
  declare_name(site, node->name, (Symbol){.kind = SYMBOL_REGION, .body = node->first, .scope = scope});
}

static void declare_kernel(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Node *name = node->name;
  void **slot = map_slot(checker->ctx, &checker->kernels, name->text, strlen(name->text));
  if (*slot) error_at(checker->ctx, name->pos, "the kernel '%s' is already declared", name->text);
  *slot = checker;
  PUSH(checker->ctx, checker->checked->kernels,
       (KernelDecl){name->text, name->pos, check_block(site, node->body)});
}

static bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Looks beside the file that names it, then in each -I folder.
static const char *find_file(Checker *checker, const Node *string) {
  Context *ctx = checker->ctx;
  const char *name = string->text, *beside = string->pos.source->path, *slash = strrchr(beside, '/');
  const char *path =
      slash && *name != '/' ? format(ctx, "%.*s/%s", (int)(slash - beside), beside, name) : name;
  const StringList folders = checker->options->include_folders;
  for (int i = 0; i < folders.count && *name != '/' && !is_file(path); i++)
    path = format(ctx, "%s/%s", folders.items[i], name);
  if (!is_file(path)) error_at(ctx, string->pos, "cannot find \"%s\"", name);
  return path;
}

// True only the first time that it is asked about a file, by whatever path.
static bool is_new_file(Checker *checker, const char *path) {
  char *real = arena_allocate(checker->ctx, PATH_MAX);
  const char *key = realpath(path, real) ? real : path;
  void **slot = map_slot(checker->ctx, &checker->real_paths, key, strlen(key));
  const bool is_new = !*slot;
  *slot = checker;
  return is_new;
}

static void declare_include(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  if (++checker->include_depth > MOST_INCLUDE_DEPTH)
    error_at(checker->ctx, node->pos, "includes are nested too deeply; the limit is %d", MOST_INCLUDE_DEPTH);
  declare_file(site, find_file(checker, node->name));
  checker->include_depth--;
}

static void declare_import(const Site *site, const Node *node) {
  const char *path = find_file(site->checker, node->name);
  if (is_new_file(site->checker, path))
    import_header(site, node->name->pos, path, definitions_unclaimed(site->checker));
}

// Notes them before any declaration is checked, so that an earlier `import` leaves their -D alone.
static void note_constants(Checker *checker, const Node *file) {
  EACH (i, file->items) {
    const Node *node = file->items.items[i];
    if (node->kind != NODE_CONST || node->items.count) continue;
    *map_slot(checker->ctx, &checker->constants, node->name->text, strlen(node->name->text)) = checker;
    PUSH(checker->ctx, checker->constant_names, node->name->text);
  }
}

void declare_file(const Site *site, const char *path) {
  static void (*const DECLARE[NODE_KIND_COUNT])(const Site *, const Node *) = {
      [NODE_PRECISION] = declare_precision, [NODE_ORDER] = declare_order,     [NODE_CONST] = declare_const,
      [NODE_PARAM] = declare_written_param, [NODE_LET] = template_declare,    [NODE_PROC] = template_declare,
      [NODE_SPACE] = declare_space,         [NODE_TIME] = declare_time,       [NODE_AXIS] = declare_axes,
      [NODE_POINTS] = declare_points,       [NODE_FIELD] = declare_fields,    [NODE_HISTORY] = declare_fields,
      [NODE_VECTOR] = declare_fields,       [NODE_TENSOR] = declare_fields,   [NODE_REGION] = declare_region,
      [NODE_BOUNDARY] = declare_boundary,   [NODE_INCLUDE] = declare_include, [NODE_IMPORT] = declare_import,
      [NODE_KERNEL] = declare_kernel};
  Checker *checker = site->checker;
  if (!is_new_file(checker, path)) return;
  const TokenList tokens = syntax_tokens(checker->ctx, source_read(checker->ctx, path));
  PUSH(checker->ctx, *checker->files, path);
  EACH (i, tokens)
    checker->digest =
        stn_extend_hash(checker->digest, tokens.items[i].text, strlen(tokens.items[i].text) + 1);
  const Node *file = syntax_parse(checker->ctx, tokens);
  note_constants(checker, file);
  EACH (i, file->items) DECLARE[file->items.items[i]->kind](site, file->items.items[i]);
}
