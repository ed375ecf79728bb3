// Lets and procs: syntax that is substituted where it is used, but read in the scope where it was written.
// Uses with the same arguments get the same scope, which is what lets their values be memoised.
#include "front/check/resolve.h"

static const Symbol UNKNOWN = {.kind = SYMBOL_UNKNOWN};

// A walk that demands that everything mentioned is declared already.
typedef struct {
  Checker *checker;
  const char *owner; // the let or proc whose body this is
} NameCheck;

static void declare_in(Checker *checker, Scope *scope, const Node *node);

static bool is_side_word(Context *ctx, const char *word) {
  return words_find(words_split(ctx, SIDE_WORDS), word) >= 0;
}

static void check_name(const NameCheck *check, const Scope *scope, const Node *node, bool sides) {
  Context *ctx = check->checker->ctx;
  const char *name = node->text;
  if (scope_find(scope, name) || builtin_knows(name)) return;
  if (sides && is_side_word(ctx, name)) return;
  if (same_text(name, check->owner))
    error_at(ctx, node->pos, "'%s' is not declared; recursion is not allowed", name);
  resolve_undeclared(ctx, scope, node);
}

// With `sides`, the node is an argument, which may be passed on to `side=`.
static void check_names(const NameCheck *check, Scope *scope, const Node *node, bool sides) {
  Context *ctx = check->checker->ctx;
  checker_spend(check->checker, node->pos);
  if (node->kind == NODE_OPTION && same_text(node->text, "side")) return;
  if (node->kind == NODE_ATTRIBUTE && same_text(node->text, "mean")) return;
  if (node->kind == NODE_LET) {
    declare_in(check->checker, scope, node);
    return;
  }
  if (node->kind == NODE_BLOCK) scope = scope_inside(ctx, scope);
  if (node->kind == NODE_NAME || node->kind == NODE_CALL) check_name(check, scope, node, sides);
  sides |= node->kind == NODE_CALL && scope_find(scope, node->text);
  for (int p = 0; p < ast_part_count(node); p++) {
    const NodePart part = ast_part(node, p);
    EACH (i, part) check_names(check, scope, part.items[i], sides);
  }
  EACH (i, node->items) {
    const Node *item = node->items.items[i];
    if (item->kind == NODE_HEAD) scope_declare(ctx, scope, item->name->text, item->pos, &UNKNOWN);
  }
}

static void declare_in(Checker *checker, Scope *scope, const Node *node) {
  Context *ctx = checker->ctx;
  const bool is_let = node->kind == NODE_LET;
  Symbol *symbol = NEW(ctx, (Symbol){.kind = is_let ? SYMBOL_LET : SYMBOL_PROC,
                                     .formals = node->items,
                                     .body = is_let ? node->first : node->body,
                                     .scope = scope_frozen(ctx, scope)});
  Scope *inner = scope_inside(ctx, symbol->scope);
  EACH (i, node->items)
    scope_declare(ctx, inner, node->items.items[i]->text, node->items.items[i]->pos, &UNKNOWN);
  check_names(&(NameCheck){checker, node->name->text}, inner, symbol->body, false);
  scope_declare(ctx, scope, node->name->text, node->name->pos, symbol);
}

void template_declare(const Site *site, const Node *node) { declare_in(site->checker, site->scope, node); }

// One symbol stands for every argument that is sure to mean the same.
static const Symbol *argument_symbol(const Site *site, const Node *actual) {
  Checker *checker = site->checker;
  const Symbol *named = actual->kind == NODE_NAME ? scope_find(site->scope, actual->text) : NULL;
  const bool is_axis = named && (named->kind == SYMBOL_AXIS || named->is_axis);
  const bool keeps_meaning = named && (!is_axis || named->in_brackets || !site->in_brackets);
  if (keeps_meaning && named->kind == SYMBOL_ARGUMENT && !is_side_word(checker->ctx, actual->text))
    return named;
  const bool is_leaf = actual->kind == NODE_NAME || actual->kind == NODE_NUMBER;
  const uintptr_t key[] = {(uintptr_t)actual, is_leaf ? (uintptr_t)named : (uintptr_t)site->scope,
                           site->in_brackets};
  void **slot = map_slot(checker->ctx, &checker->arguments, key, sizeof key);
  if (*slot) return *slot;
  check_names(&(NameCheck){checker, ""}, site->scope, actual, true);
  return *slot = NEW(checker->ctx, (Symbol){.kind = SYMBOL_ARGUMENT,
                                            .body = actual,
                                            .scope = site->scope,
                                            .in_brackets = site->in_brackets,
                                            .is_axis = is_axis});
}

Scope *template_bind(const Site *site, const Node *use, const Symbol *template) {
  Context *ctx = site->checker->ctx;
  const NodeList formals = template->formals;
  if (use->options.count || use->items.count != formals.count)
    error_at(ctx, use->pos, "'%s' takes %d argument(s) and no options", use->text, formals.count);
  if (!formals.count) return template->scope;
  LIST(const Symbol *) key = {0};
  EACH (i, use->items) PUSH(ctx, key, argument_symbol(site, use->items.items[i]));
  PUSH(ctx, key, template);
  void **slot =
      map_slot(ctx, &site->checker->bindings, (const void *)key.items, (size_t)key.count * sizeof(void *));
  if (*slot) return *slot;
  Scope *scope = scope_inside(ctx, template->scope);
  EACH (i, formals) scope_declare(ctx, scope, formals.items[i]->text, formals.items[i]->pos, key.items[i]);
  return *slot = scope;
}

const Node *template_expand(Site *site, const Node *node) {
  while (node->kind == NODE_NAME || node->kind == NODE_CALL) {
    const Symbol *let = scope_find(site->scope, node->text);
    if (!let || (let->kind != SYMBOL_LET && let->kind != SYMBOL_ARGUMENT)) break;
    if (node->kind == NODE_CALL && !let->formals.count)
      error_at(site->checker->ctx, node->pos, "'%s' takes no arguments", node->text);
    checker_spend(site->checker, node->pos);
    site->scope = template_bind(site, node, let);
    site->in_brackets = let->in_brackets || (let->is_axis && site->in_brackets);
    node = let->body;
  }
  return node;
}
