#include "front/check/scope.h"

#include <limits.h>
#include <string.h>

#include "support/map.h"

typedef struct {
  const Symbol *symbol;
  int place; // among the table's names
} Binding;

typedef struct {
  Map bindings;
  StringList names;
} Table;

struct Scope {
  const Scope *outer;
  Table *table;
  int visible; // how many of the table's names it sees
};

Scope *scope_inside(Context *ctx, const Scope *outer) {
  return NEW(ctx, (Scope){outer, NEW_ARRAY(ctx, Table, 1), INT_MAX});
}

Scope *scope_frozen(Context *ctx, const Scope *scope) {
  return NEW(ctx, (Scope){scope->outer, scope->table, scope->table->names.count});
}

void scope_declare(Context *ctx, Scope *scope, const char *name, Pos pos, const Symbol *symbol) {
  void **slot = map_slot(ctx, &scope->table->bindings, name, strlen(name));
  if (*slot) error_at(ctx, pos, "'%s' is already declared", name);
  *slot = NEW(ctx, (Binding){symbol, scope->table->names.count});
  PUSH(ctx, scope->table->names, name);
}

bool scope_declares(const Scope *scope, const char *name) {
  return map_get(&scope->table->bindings, name, strlen(name)) != NULL;
}

const Symbol *scope_find(const Scope *scope, const char *name) {
  for (; scope; scope = scope->outer) {
    const Binding *binding = map_get(&scope->table->bindings, name, strlen(name));
    if (binding && binding->place < scope->visible) return binding->symbol;
  }
  return NULL;
}

StringList scope_names(Context *ctx, const Scope *scope) {
  StringList names = {0};
  for (; scope; scope = scope->outer)
    EACH (i, scope->table->names)
      if (i < scope->visible) PUSH(ctx, names, scope->table->names.items[i]);
  return names;
}
