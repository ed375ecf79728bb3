// Parameters, the attributes of fields, points and initial values; then the kernels.
#include "front/lower/lowering.h"

static const Expr *remove_scan(Rewriter *rewriter, const Expr *e) {
  if (!e->loops) return e;
  return e->kind == EXPR_SCAN ? rewrite(rewriter, scan_as_reduction(rewriter->ctx, e)) : NULL;
}

// An expression of parameters. The host computes it alone, so none of it is staged.
static const Expr *lower_fixed(Lowering *l, const Term *term) {
  const Place place = place_start(l->ctx);
  return rewrite(&(Rewriter){.ctx = l->ctx, .replace = remove_scan}, lower_term(l, term, &place));
}

static Param *describe(Lowering *l, const Field *field, const char *what, ParamRole role, const Expr *value) {
  return program_hidden_param(l->program, format(l->ctx, "%s of '%s'", what, field->name), field->pos, role,
                              value);
}

static RegionBox lower_region_box(Lowering *l, const Field *field, EntryList entries) {
  Context *ctx = l->ctx;
  RegionBox box = {0};
  for (int d = 0; d < field->rank; d++) {
    const Axis *axis = field->axes[d];
    const Range whole = axis_range(ctx, axis, expr_integer(ctx, 1));
    // The time axis is left open, so that raising nt does not change the region.
    const Expr *bounds[] = {whole.first,
                            axis->kind == AXIS_TIME ? expr_integer(ctx, INT64_MAX / 4) : whole.last};
    EACH (i, entries) {
      const Entry *entry = &entries.items[i];
      if (entry->axis != axis || (entry->interior && field_is_periodic(field, d))) continue;
      const int64_t offsets[] = {-axis->first - (entry->interior && field->staggered[d]), -axis->first};
      for (int side = LOW; side <= HIGH; side++) {
        const Expr *end = lower_fixed(l, side == HIGH && entry->last ? entry->last : entry->index);
        bounds[side] =
            typed_op(ctx, OP_ADD, (const Expr *[]){end, expr_integer(ctx, offsets[side])}, TYPE_F64);
      }
    }
    for (int side = LOW; side <= HIGH; side++)
      box.bounds[d][side] = describe(l, field, "a bound", ROLE_WHOLE, bounds[side]);
  }
  return box;
}

static void lower_attributes(Lowering *l, const FieldDecl *decl) {
  Field *field = decl->field;
  if (decl->every) field->every = describe(l, field, "'every'", ROLE_SIZE, lower_fixed(l, decl->every));
  EACH (i, decl->region) PUSH(l->ctx, field->region, lower_region_box(l, field, decl->region.items[i]));
  for (int d = 0; d < field->rank; d++)
    for (int side = LOW; side <= HIGH; side++) {
      Rule *rule = &field->rules[d][side];
      if (rule->kind == RULE_PERIODIC) l->periodic |= axis_bit(field->axes[d]);
      if (rule->kind == RULE_VALUE)
        rule->value =
            describe(l, field, "a boundary value", ROLE_ANY, lower_fixed(l, decl->rule_values[d][side]));
    }
}

static Piece whole_piece(Lowering *l, FieldDecl *decl, int level, const Term *value, const Place *place) {
  const Field *field = decl->field;
  Store store = {.pos = field->pos, .field = decl, .level = level, .value = value};
  for (int d = 0; d < field->rank; d++) PUSH(l->ctx, store.runs, field->axes[d]);
  return lower_store(l, &store, place, true);
}

Piece whole_field_piece(Lowering *l, Field *field, int level, const Place *place) {
  return whole_piece(l, NEW(l->ctx, (FieldDecl){.field = field}), level, NULL, place);
}

// Item `index` of a list: a table of its constants, and a choice for each other item.
static const Expr *list_item(Context *ctx, ExprList items, const Expr *index) {
  Number *values = NEW_ARRAY(ctx, Number, items.count);
  EACH (i, items)
    values[i] = items.items[i]->kind == EXPR_NUMBER ? expr_value(items.items[i])
                                                    : (Number){.type = items.items[i]->type};
  const Table *table = NEW(ctx, (Table){"list", items.count, values});
  const Expr *item =
      expr_table(ctx, table, expr_binary(ctx, OP_MIN, index, expr_integer(ctx, items.count - 1)));
  EACH (i, items)
    if (items.items[i]->kind != EXPR_NUMBER)
      item = expr_where(ctx, expr_binary(ctx, OP_EQ, index, expr_integer(ctx, i)), items.items[i], item);
  return item;
}

static void check_list_length(Lowering *l, Pos pos, const Expr *size, int count, const char *text) {
  const Expr *differs = expr_binary(l->ctx, OP_NE, size, expr_integer(l->ctx, count));
  ExprList shown = {0};
  PUSH(l->ctx, shown, size);
  emit_stop_if(l, pos, differs, text, shown);
}

static const Expr *listed_value(Lowering *l, const FieldDecl *decl, const Expr *index, const Place *place) {
  const Field *field = decl->field;
  const Expr *size =
      expr_plus(l->ctx, axis_range(l->ctx, field->axes[0], field_every(l->ctx, field)).last, 1);
  ExprList items = {0};
  EACH (i, decl->initial_items)
    PUSH(l->ctx, items,
         expr_cast(l->ctx, field->type, lower_single_value(l, decl->initial_items.items[i], place)));
  check_list_length(l, field->pos, size, items.count,
                    format(l->ctx, "'%s' has {} entries, but its list has %d", field->name, items.count));
  return list_item(l->ctx, items, index);
}

void lower_initial_value(Lowering *l, FieldDecl *decl, const Place *place, bool zero) {
  Piece piece = whole_piece(l, decl, 0, zero ? NULL : decl->initial, place);
  const Expr *target = piece.equation.target;
  if (!zero && decl->initial_items.count)
    piece.equation.value = listed_value(l, decl, target->args[0], place);
  else if (zero || !decl->initial)
    piece.equation.value = expr_real(l->ctx, target->type, 0);
  emit_pieces(l, &piece, 1);
}

static void lower_coordinates(Lowering *l, const Stored *stored) {
  Context *ctx = l->ctx;
  Axis *points = stored->points;
  const int rank = points->space.count, count = stored->coordinates.count / rank;
  if (count < 1) return;
  const Var *var = program_axis_var(l->program, points);
  const Range range = axis_range(ctx, points, NULL);
  if (stored->listed)
    check_list_length(l, points->pos, axis_size(ctx, points), count,
                      format(ctx, "'%s' lists %d points, but n%s is {}", points->name, count, points->name));
  Nest domain = {.rank = 1, .dimensions = {{.var = var}}};
  PUSH(ctx, domain.boxes, (Box){.bounds = {{range.first, range.last}}});
  Place place = place_start(ctx);
  place_move(ctx, &place, points, expr_var(ctx, var), false, NULL);
  EquationList equations = {0};
  for (int c = 0; c < rank; c++) {
    ExprList items = {0};
    for (int i = 0; i < count; i++)
      PUSH(ctx, items,
           expr_cast(ctx, TYPE_F64, lower_term(l, stored->coordinates.items[i * rank + c], &place)));
    const Expr *at[] = {expr_var(ctx, var), expr_integer(ctx, c)};
    const Expr *value =
        stage_loops(l, points->pos, count > 1 ? list_item(ctx, items, at[0]) : LAST(items), &domain);
    PUSH(ctx, equations, (Equation){expr_read(ctx, points->coordinates, 0, at), value, NULL});
  }
  emit_stmt(l, stmt_nest(ctx, points->pos, &domain, equations));
}

// Gives points their fields, and puts the fields in the order of their initial values.
static void order_fields(Lowering *l) {
  Model *model = l->checked->model;
  FieldList ordered = {0};
  EACH (i, l->checked->stored) {
    const Stored *stored = &l->checked->stored.items[i];
    Axis *points = stored->points;
    if (points) {
      Axis *columns = hidden_axis(l, "column", points->pos, points->space.count, NULL);
      const Field field = {
          .name = points->name, .pos = points->pos, .type = TYPE_F64, .rank = 2, .axes = {points, columns}};
      points->coordinates = model_add_field(l->ctx, model, field);
    }
    PUSH(l->ctx, ordered, points ? points->coordinates : stored->field->field);
  }
  EACH (i, model->fields)
    if (model->fields.items[i]->origin != ORIGIN_DECLARED) PUSH(l->ctx, ordered, model->fields.items[i]);
  EACH (i, ordered) ordered.items[i]->id = i;
  model->fields = ordered;
}

static void lower_stored(Lowering *l, const Stored *stored) {
  FieldDecl *decl = stored->field;
  l->out = stored->points ? &stored->points->coordinates->initial : &decl->field->initial;
  Place place = place_start(l->ctx);
  if (stored->points) {
    lower_coordinates(l, stored);
  } else if (decl->initial || decl->initial_items.count) {
    if (decl->field->kind == FIELD_LEVELS)
      place.moment = moment_of_step(l->ctx, expr_var(l->ctx, l->program->step));
    lower_initial_value(l, decl, &place, false);
  }
  release_scratch(l);
}

static void check_same_every(Lowering *l, const Mentions *mentions) {
  for (int i = 1; i < mentions->histories.count; i++) {
    const Field *a = mentions->histories.items[0]->field, *b = mentions->histories.items[i]->field;
    ExprList every = {0};
    PUSH(l->ctx, every, field_every(l->ctx, a));
    PUSH(l->ctx, every, field_every(l->ctx, b));
    const char *text =
        format(l->ctx,
               "outside a time loop, histories used together need the same 'every': '%s' has {}, '%s' has {}",
               a->name, b->name);
    if (a->every != b->every)
      emit_stop_if(l, mentions->pos, expr_binary(l->ctx, OP_NE, every.items[0], every.items[1]), text, every);
  }
}

Program *lower(Context *ctx, const Checked *checked) {
  Program *program = NEW(ctx, (Program){.ctx = ctx, .model = checked->model});
  // Initial values take negative steps for the older levels.
  program->step = host_var(ctx, "step", -((int64_t)1 << 20));
  Lowering l = {.ctx = ctx, .checked = checked, .program = program, .out = &program->checks};
  EACH (i, checked->defaults)
    if (checked->defaults.items[i])
      checked->model->params.items[i]->value = lower_fixed(&l, checked->defaults.items[i]);
  EACH (i, checked->fields) lower_attributes(&l, checked->fields.items[i]);
  EACH (i, checked->untimed) check_same_every(&l, &checked->untimed.items[i]);
  order_fields(&l);
  EACH (i, checked->stored) lower_stored(&l, &checked->stored.items[i]);
  const Place start = place_start(ctx);
  EACH (i, checked->kernels) {
    Kernel kernel = {.name = checked->kernels.items[i].name, .pos = checked->kernels.items[i].pos};
    lower_block(&l, checked->kernels.items[i].body, &start, &kernel.body);
    PUSH(ctx, program->kernels, kernel);
  }
  EACH (i, checked->model->axes) {
    Axis *axis = checked->model->axes.items[i];
    axis->count = axis->size ? axis->size
                             : program_hidden_param(program, "the size of a range", axis->pos, ROLE_SIZE,
                                                    axis_size(ctx, axis));
  }
  return program;
}
