// Declarations of fields, histories, vectors and tensors, in the model or in a block.
#include "front/check/check.h"

static void check_field_attributes(Context *ctx, const Node *node) {
  LIST(AttributeRule) rules = {0};
  for (Type type = 0; type < TYPE_COUNT; type++) PUSH(ctx, rules, (AttributeRule){TYPES[type].name, 0, true});
  PUSH(ctx, rules, (AttributeRule){"mean", 1, false});
  PUSH(ctx, rules, (AttributeRule){"on", 1, false});
  if (node->kind == NODE_HISTORY) PUSH(ctx, rules, (AttributeRule){"every", 1, false});
  if (node->kind == NODE_VECTOR || node->kind == NODE_TENSOR)
    PUSH(ctx, rules, (AttributeRule){"staggered", 0, false});
  if (node->kind == NODE_TENSOR) PUSH(ctx, rules, (AttributeRule){"symmetric", 0, false});
  attributes_check(ctx, node, rules.items, rules.count);
}

// Sets a field's kind and its stored axes.
static void set_axes(const Site *site, const Node *node, const Node *head, Field *field) {
  Context *ctx = site->checker->ctx;
  AxisSet seen = 0;
  EACH (i, head->items) {
    const Node *written = head->items.items[i];
    Axis *axis = resolve_axis(site, written->name);
    if (seen & axis_bit(axis)) error_at(ctx, written->pos, "axis '%s' is listed twice", axis->name);
    if (axis->kind == AXIS_TIME && seen)
      error_at(ctx, written->pos, "the time axis '%s' must come first", axis->name);
    if (written->flag && axis->kind != AXIS_SPACE)
      error_at(ctx, written->pos, "'%s' is not a space axis, so it cannot be staggered", axis->name);
    seen |= axis_bit(axis);
    if (axis->kind == AXIS_TIME) field->kind = node->kind == NODE_HISTORY ? FIELD_HISTORY : FIELD_LEVELS;
    if (axis->kind == AXIS_TIME && field->kind == FIELD_LEVELS) continue;
    if (field->rank == MOST_RANK) error_at(ctx, written->pos, "a field can have at most %d axes", MOST_RANK);
    field->staggered[field->rank] = written->flag;
    field->axes[field->rank++] = axis;
  }
  if (node->kind == NODE_HISTORY && field->kind != FIELD_HISTORY)
    error_at(ctx, head->pos, "the history '%s' needs the time axis first", field->name);
}

// TYPE_COUNT if the declaration gives none.
static Type declared_type(const Node *node) {
  Type type = 0;
  while (type < TYPE_COUNT && !attribute_find(node, TYPES[type].name)) type++;
  return type;
}

static Mean mean_of(Context *ctx, const Node *word, const Field *field) {
  const StringList means = words_split(ctx, "arithmetic harmonic");
  const char *text = word->kind == NODE_NAME ? word->text : "";
  if (words_find(means, text) < 0)
    error_at(ctx, word->pos, "expected 'mean arithmetic' or 'mean harmonic'%s", suggestion(ctx, text, means));
  if (!type_is_real(field->type))
    error_at(ctx, word->pos, "'%s' is an integer field; only a real one can have a mean", field->name);
  return (Mean)(MEAN_ARITHMETIC + words_find(means, text));
}

static Region region_of(const Site *site, const Node *node, const Field *field) {
  Context *ctx = site->checker->ctx;
  const Region region = check_region(site, node);
  EACH (i, region) {
    EntryList box = {0};
    EACH (j, region.items[i]) {
      const Entry entry = region.items[i].items[j];
      const bool stored = field_dimension(field, entry.axis) >= 0;
      if (!stored && entry.interior) continue;
      if (!stored)
        error_at(ctx, node->pos, "'%s' is not stored along '%s', an axis of its region", field->name,
                 entry.axis->name);
      check_of_parameters(site, entry.index, "the region of a field");
      if (entry.last) check_of_parameters(site, entry.last, "the region of a field");
      PUSH(ctx, box, entry);
    }
    region.items[i] = box;
  }
  return region;
}

// What the components of one name have in common.
static FieldDecl pattern_of(const Site *site, const Node *node, const Node *head, FieldOrigin origin) {
  Checker *checker = site->checker;
  const Type type = declared_type(node);
  Field *field = NEW(checker->ctx, (Field){.name = head->name->text,
                                           .pos = head->pos,
                                           .origin = origin,
                                           .type = type == TYPE_COUNT ? checker->model->precision : type});
  set_axes(site, node, head, field);
  const Node *mean = attribute_find(node, "mean"), *on = attribute_find(node, "on");
  if (mean) field->mean = mean_of(checker->ctx, mean->items.items[0], field);
  FieldDecl pattern = {.field = field};
  if (on) pattern.region = region_of(site, on->items.items[0], field);
  pattern.every = attribute_value(site, node, "every");
  return pattern;
}

static void make_vector_component(Context *ctx, const Node *node, Field *field, const Axis *axis) {
  field->name = format(ctx, "%s.%s", field->name, axis->name);
  if (attribute_find(node, "staggered")) field->staggered[field_dimension(field, axis)] = true;
}

static void make_tensor_component(Context *ctx, const Node *node, Field *field, const Axis *row,
                                  const Axis *column) {
  const char *tensor = field->name;
  field->name = format(ctx, "%s.%s%s", tensor, row->name, column->name);
  if (row == column) return;
  if (attribute_find(node, "symmetric"))
    field->alias = format(ctx, "%s.%s%s", tensor, column->name, row->name);
  if (!attribute_find(node, "staggered")) return;
  field->staggered[field_dimension(field, row)] = true;
  field->staggered[field_dimension(field, column)] = true;
}

static const Term *add_field(Checker *checker, FieldDecl decl, Field field, FieldNotes notes) {
  Context *ctx = checker->ctx;
  if (field.origin == ORIGIN_TEMPORARY && field.kind != FIELD_PLAIN)
    error_at(ctx, field.pos, "'%s' is a temporary, declared in a block, so it cannot have the time axis",
             field.name);
  decl.field = model_add_field(ctx, checker->model, field);
  PUSH(ctx, checker->checked->fields, NEW(ctx, decl));
  PUSH(ctx, checker->notes, notes);
  return term_read(checker, field.pos, LAST(checker->checked->fields));
}

// Adds the fields of one name to the model. Returns a read of each component.
static const Value *add_components(const Site *site, const Node *node, const Node *head, FieldOrigin origin) {
  Checker *checker = site->checker;
  const FieldDecl pattern = pattern_of(site, node, head, origin);
  const int rank = node->kind == NODE_TENSOR ? 2 : node->kind == NODE_VECTOR;
  const AxisList space =
      checker_axes(checker, checker_axis_set(pattern.field->axes, pattern.field->rank) & checker->space);
  if (rank && !space.count)
    error_at(checker->ctx, head->pos, "a %s needs a space axis", ast_kind_name(node->kind));
  const FieldNotes notes = {.first_component = checker->model->fields.count,
                            .typed = declared_type(node) != TYPE_COUNT};
  Value *reads = value_blank(checker, rank, space);
  EACH (i, reads->terms) {
    const int row = rank == 2 ? i / space.count : 0, column = rank ? i % space.count : 0;
    Field field = *pattern.field;
    if (rank == 1) make_vector_component(checker->ctx, node, &field, space.items[column]);
    if (rank == 2) make_tensor_component(checker->ctx, node, &field, space.items[row], space.items[column]);
    reads->terms.items[i] = row > column && field.alias ? value_at(reads, column * space.count + row)
                                                        : add_field(checker, pattern, field, notes);
  }
  return reads;
}

static void set_initial_items(const Site *site, const Value *reads, const Node *node, ValueList items) {
  Context *ctx = site->checker->ctx;
  FieldDecl *decl = value_at(reads, 0)->field;
  EACH (i, items)
    if (reads->rank || decl->field->rank != 1 || items.items[i]->rank)
      error_at(ctx, node->pos, "a list can only give scalars to a field with one axis");
  EACH (i, items) {
    check_use(site, value_at(items.items[i], 0), 0, "an item of a list cannot vary over it");
    PUSH(ctx, decl->initial_items, value_at(items.items[i], 0));
  }
}

static void set_initial(const Site *site, const Value *reads, const Node *node) {
  Checker *checker = site->checker;
  const ValueList items = resolve_items(site, node);
  if (items.count) {
    set_initial_items(site, reads, node, items);
    return;
  }
  const Value *value = check_value(site, node, value_free(reads));
  value_check_shape(checker, node->pos, reads, value);
  EACH (i, reads->terms) {
    const Term *read = value_at(reads, i);
    if (read->field->initial) continue; // the upper triangle of a symmetric tensor comes first
    check_use(site, value_at(value, i), read->free | (read->reads_levels ? checker_time(checker) : 0),
              format(checker->ctx, "it is not an axis of '%s'", read->field->field->name));
    read->field->initial = value_at(value, i);
  }
}

// Declares the names of one declaration, and returns their distinct components.
static FieldDeclList declare_all(const Site *site, const Node *node, FieldOrigin origin) {
  Checker *checker = site->checker;
  Context *ctx = checker->ctx;
  check_field_attributes(ctx, node);
  const int first = checker->checked->fields.count;
  ValueList names = {0};
  EACH (i, node->items) PUSH(ctx, names, add_components(site, node, node->items.items[i], origin));
  EACH (i, names)
    if (node->first) set_initial(site, names.items[i], node->first);
  EACH (i, names) {
    const Node *name = node->items.items[i]->name;
    scope_declare(ctx, site->scope, name->text, name->pos,
                  NEW(ctx, (Symbol){.kind = SYMBOL_FIELDS, .fields = names.items[i]}));
  }
  FieldDeclList fields = {0};
  for (int i = first; i < checker->checked->fields.count; i++)
    PUSH(ctx, fields, checker->checked->fields.items[i]);
  return fields;
}

static TermList initial_values(Context *ctx, FieldDeclList fields) {
  TermList values = {0};
  EACH (i, fields) {
    if (fields.items[i]->initial) PUSH(ctx, values, fields.items[i]->initial);
    EACH (j, fields.items[i]->initial_items) PUSH(ctx, values, fields.items[i]->initial_items.items[j]);
  }
  return values;
}

void declare_fields(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const FieldDeclList fields = declare_all(site, node, ORIGIN_DECLARED);
  EACH (i, fields) {
    const Field *field = fields.items[i]->field;
    const AxisSet space = checker_axis_set(field->axes, field->rank) & checker->space;
    if (!checker->grids[__builtin_popcountll(space)]) checker->grids[__builtin_popcountll(space)] = space;
    PUSH(checker->ctx, checker->checked->stored, (Stored){.field = fields.items[i]});
    const FieldDeclList one = {&fields.items[i], 1, 1};
    check_mentions(site, field->pos, initial_values(checker->ctx, one), one);
  }
}

Statement declare_temporaries(const Site *site, const Node *node) {
  const FieldDeclList fields = declare_all(site, node, ORIGIN_TEMPORARY);
  const Mentions mentions =
      check_mentions(site, node->pos, initial_values(site->checker->ctx, fields), (FieldDeclList){0});
  return (Statement){.kind = STATEMENT_TEMPORARIES, .pos = node->pos, .fields = fields, .mentions = mentions};
}
