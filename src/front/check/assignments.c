// Assignments and `solve`, as simultaneous scalar stores.
#include "front/check/check.h"

typedef LIST(Store) StoreList;

static AxisSet stored_axes(const Field *field) { return checker_axis_set(field->axes, field->rank); }

// The field and entries of a target, with its time level still among them.
static Store target_of(Checker *checker, const Term *term, Pos pos) {
  Context *ctx = checker->ctx;
  Store store = {.pos = pos};
  for (; term->kind == TERM_SHIFT; term = term->args.items[0])
    EACH (i, term->entries) PUSH(ctx, store.entries, term->entries.items[i]);
  if (term->kind != TERM_READ)
    error_at(ctx, pos, "cannot assign to %s: a target must be a field",
             term->kind == TERM_PARAM ? format(ctx, "the parameter '%s'", term->param->name) : "this");
  store.field = term->field;
  const AxisSet own = term->free | (term->reads_levels ? checker_time(checker) : 0);
  AxisSet seen = 0;
  EACH (i, store.entries) {
    const Axis *axis = store.entries.items[i].axis;
    if (!(own & axis_bit(axis)))
      error_at(ctx, pos, "'%s' has no axis '%s'", term->field->field->name, axis->name);
    if (store.entries.items[i].half || (seen & axis_bit(axis)))
      error_at(ctx, pos, "a target takes one integer index or range for '%s'", axis->name);
    seen |= axis_bit(axis);
  }
  return store;
}

// A target and a value for each component; of a symmetric tensor, for the upper triangle.
static StoreList pair_components(const Site *site, const Node *target, const Node *value) {
  Checker *checker = site->checker;
  const Value *left = resolve_value(site, target);
  Store *all = NEW_ARRAY(checker->ctx, Store, left->terms.count);
  EACH (i, left->terms) all[i] = target_of(checker, value_at(left, i), target->pos);
  const Value *right = check_value(site, value, stored_axes(all[0].field->field));
  value_check_shape(checker, value->pos, left, right);
  StoreList stores = {0};
  EACH (i, left->terms) {
    const int size = left->axes.count, mirror = left->rank == 2 ? i % size * size + i / size : i;
    all[i].value = value_at(right, i);
    if (mirror >= i || all[mirror].field != all[i].field) PUSH(checker->ctx, stores, all[i]);
  }
  return stores;
}

// Moves the time level out of a store's entries.
static void take_level(const Site *site, Store *store) {
  Checker *checker = site->checker;
  EntryList others = {0};
  EACH (i, store->entries) {
    const Entry *entry = &store->entries.items[i];
    if (entry->axis->kind != AXIS_TIME) {
      PUSH(checker->ctx, others, *entry);
      continue;
    }
    store->level = levels_of_entry(checker, entry).items[0];
    if (entry->offset->free)
      error_at(checker->ctx, store->pos, "the time level of a target must be t plus a constant");
  }
  const bool unnamed = others.count == store->entries.count;
  PUSH(checker->ctx, checker->level_uses,
       (LevelUse){store->pos, store->field, store->level, site->time_loop, true, unnamed});
  store->entries = others;
}

// Checks a target's indices. Returns the axes that the store runs over.
static AxisSet check_indices(const Site *site, const Store *store, bool injects) {
  const AxisSet own = stored_axes(store->field->field);
  AxisSet whole = own, scattered = 0;
  EACH (i, store->entries) {
    const Entry *entry = &store->entries.items[i];
    if (!entry->last) whole &= ~axis_bit(entry->axis);
    if (entry->last || (injects && entry->axis->kind == AXIS_SPACE)) {
      check_range(site, entry);
      continue;
    }
    scattered |= entry->index->free;
    const AxisSet forbidden = entry->index->clock ? 0 : checker_time(site->checker) & ~own;
    check_use(site, entry->index, ~forbidden, "this is outside a time loop");
  }
  return whole | scattered;
}

// Replaces `inject(e)` by `e` and its points. Returns the axes along which it spreads.
static AxisSet take_points(Context *ctx, Store *store) {
  const Term *inject = store->value;
  if (inject->axes.count != 1)
    error_at(ctx, inject->pos, "the operand of 'inject' must have one points axis; it has %d",
             inject->axes.count);
  store->points = inject->axes.items[0];
  store->value = inject->args.items[0];
  const Field *field = store->field->field;
  const AxisSet spread =
      stored_axes(field) & checker_axis_set(store->points->space.items, store->points->space.count);
  if (!spread)
    error_at(ctx, store->pos, "cannot inject into '%s': it has no space axis of the points '%s'", field->name,
             store->points->name);
  return spread;
}

static void add_store(const Site *site, Statement *statement, Store store) {
  Checker *checker = site->checker;
  const Field *field = store.field->field;
  if (field->kind == FIELD_LEVELS) take_level(site, &store);
  const bool injects =
      store.value->kind == TERM_INJECT && store.updates && (store.op == OP_ADD || store.op == OP_SUB);
  AxisSet runs = check_indices(site, &store, injects);
  if (injects) {
    runs &= ~take_points(checker->ctx, &store);
    runs |= axis_bit(store.points);
  }
  check_use(
      site, store.value, stored_axes(field) | runs,
      format(checker->ctx, "it is neither an axis of the target '%s' nor bound by a 'for'", field->name));
  store.runs = checker_axes(checker, runs & ~site->bound);
  checker->notes.items[field->id].assigned = true;
  PUSH(checker->ctx, statement->stores, store);
}

static const void *signature_of_every(Checker *checker, const FieldDecl *field) {
  return signature_of_term(checker,
                           field->every ? field->every : term_integer(checker, field->field->pos, 1));
}

// What sets apart the points or steps at which two fields are assigned, or NULL.
static const char *difference(Checker *checker, const FieldDecl *a, const FieldDecl *b) {
  if (signature_of_region(checker, a->region) != signature_of_region(checker, b->region)) return "region";
  return signature_of_every(checker, a) != signature_of_every(checker, b) ? "'every'" : NULL;
}

// Simultaneous targets must run at the same points and steps, and must not repeat.
static void check_together(Checker *checker, const Statement *statement) {
  Context *ctx = checker->ctx;
  const FieldDecl *first = statement->stores.items[0].field;
  Map seen = {0};
  EACH (i, statement->stores) {
    const Store *store = &statement->stores.items[i];
    const char *name = store->field->field->name, *what = difference(checker, first, store->field);
    if (what)
      error_at(ctx, store->pos,
               "the simultaneous targets '%s' and '%s' differ in %s; separate statements were probably meant",
               first->field->name, name, what);
    const intptr_t key[] = {(intptr_t)store->field, store->level,
                            (intptr_t)signature_of_entries(checker, store->entries)};
    void **slot = map_slot(ctx, &seen, key, sizeof key);
    if (*slot)
      error_at(ctx, store->pos,
               "'%s' is assigned twice in one statement; another field, level or index was probably meant",
               name);
    *slot = store->field;
  }
}

static void finish(const Site *site, Statement *statement, const Node *first_target) {
  Context *ctx = site->checker->ctx;
  if (statement->stores.count > 1) check_together(site->checker, statement);
  TermList read = {0};
  FieldDeclList targets = {0};
  EACH (i, statement->stores) {
    const Store *store = &statement->stores.items[i];
    PUSH(ctx, targets, store->field);
    PUSH(ctx, read, store->value);
    EACH (j, store->entries) PUSH(ctx, read, store->entries.items[j].index);
  }
  statement->mentions = check_mentions(site, first_target->pos, read, targets);
}

Statement check_assignment(const Site *site, const Node *node) {
  if (node->items.count != node->values.count)
    error_at(site->checker->ctx, node->pos, "%d target(s) but %d value(s)", node->items.count,
             node->values.count);
  Statement statement = {.kind = STATEMENT_ASSIGN, .pos = node->pos};
  EACH (i, node->items) {
    const StoreList stores = pair_components(site, node->items.items[i], node->values.items[i]);
    EACH (j, stores) {
      stores.items[j].updates = node->flag;
      stores.items[j].op = node->op;
      add_store(site, &statement, stores.items[j]);
    }
  }
  finish(site, &statement, node->items.items[0]);
  return statement;
}

Statement check_solve(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const StoreList lefts = pair_components(site, node->first, node->values.items[0]);
  const StoreList rights = pair_components(site, node->first, node->values.items[1]);
  FieldDeclList together = {0};
  EACH (i, lefts) PUSH(checker->ctx, together, lefts.items[i].field);
  Statement statement = {.kind = STATEMENT_ASSIGN, .pos = node->pos};
  for (int i = 0; i < lefts.count && i < rights.count; i++) {
    Store store = lefts.items[i];
    const Term *residual = term_binary(checker, node->pos, OP_SUB, store.value, rights.items[i].value);
    store.value = solve_isolate(checker, residual, &store, together);
    add_store(site, &statement, store);
  }
  finish(site, &statement, node->first);
  return statement;
}
