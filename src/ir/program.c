#include "ir/program.h"

#include <string.h>

#include "support/text.h"

const Var *program_axis_var(Program *program, Axis *axis) {
  void **slot = map_pointer_slot(program->ctx, &program->axis_vars, axis);
  if (*slot) return *slot;
  const bool has_margins = axis->kind == AXIS_SPACE;
  const int64_t high = axis->size ? (int64_t)1 << 40 : axis->last - axis->first;
  Var var = {axis->name, axis, (VarSet)1 << axis->id, has_margins ? -MOST_HALO : 0, high};
  return *slot = NEW(program->ctx, var);
}

Param *program_hidden_param(Program *program, const char *description, Pos pos, ParamRole role,
                            const Expr *value) {
  const int key[] = {value->id, (int)role};
  void **slot = map_slot(program->ctx, &program->hidden_params, key, sizeof key);
  if (*slot) return *slot;
  const Type type = role == ROLE_ANY ? value->type : TYPE_I64;
  const Param param = {
      .name = description, .pos = pos, .type = type, .role = role, .hidden = true, .value = value};
  return *slot = model_add_param(program->ctx, program->model, param);
}

Field *program_add_array(Program *program, const char *name, Pos pos, FieldOrigin origin, Type type, int rank,
                         const Var *const *vars) {
  int earlier = 0;
  EACH (i, program->model->fields) {
    const Field *other = program->model->fields.items[i];
    earlier += other->origin == origin && strncmp(other->name, name, strlen(name)) == 0;
  }
  Field field = {.name = format(program->ctx, "%s%d", name, earlier + 1), .pos = pos, .origin = origin};
  field.type = type;
  field.rank = rank;
  for (int d = 0; d < rank; d++) field.axes[d] = vars[d]->axis;
  return model_add_field(program->ctx, program->model, field);
}

void program_remark(Program *program, const char *pass, Pos pos, const char *format, ...) {
  Text text = {.ctx = program->ctx};
  va_list arguments;
  va_start(arguments, format);
  text_add_list(&text, format, arguments);
  va_end(arguments);
  PUSH(program->ctx, program->remarks, (Remark){pass, text_string(&text), pos});
}

Stmt *stmt_nest(Context *ctx, Pos pos, const Nest *like, EquationList equations) {
  Nest *nest = NEW(ctx, (Nest){0});
  if (like) {
    nest->rank = like->rank;
    nest->spread = like->spread;
    memcpy(nest->dimensions, like->dimensions, sizeof nest->dimensions);
    EACH (i, like->boxes) PUSH(ctx, nest->boxes, like->boxes.items[i]);
  } else {
    PUSH(ctx, nest->boxes, (Box){.bounds = {{NULL}}});
  }
  nest->body = list_of(ctx, NEW(ctx, (Stmt){.kind = STMT_ASSIGN, .pos = pos, .equations = equations}));
  return NEW(ctx, (Stmt){.kind = STMT_NEST, .pos = pos, .nest = nest});
}

Stmt *stmt_if(Context *ctx, Pos pos, const Expr *condition, StmtList body) {
  Stmt *s = NEW(ctx, (Stmt){.kind = STMT_IF, .pos = pos, .body = body});
  PUSH(ctx, s->values, condition);
  return s;
}

EquationList one_equation(Context *ctx, const Expr *target, const Expr *value) {
  EquationList equations = {0};
  PUSH(ctx, equations, (Equation){target, value, NULL});
  return equations;
}

static Stmt *main_loop(Stmt *s, Stmt *around) {
  return s->kind == STMT_STEPS || (!around && stmt_is_loop(s)) ? s : around;
}

static void visit_inside(Program *program, StmtList *list, Stmt *loop, ListVisitor *visit, void *data) {
  EACH (i, *list) {
    Stmt *s = list->items[i], *inner = main_loop(s, loop);
    if (s->body.count) visit_inside(program, &s->body, inner, visit, data);
    if (s->otherwise.count) visit_inside(program, &s->otherwise, inner, visit, data);
  }
  visit(program, list, loop, data);
}

void visit_lists(Program *program, StmtList *list, ListVisitor *visit, void *data) {
  visit_inside(program, list, NULL, visit, data);
}

void program_visit_lists(Program *program, ListVisitor *visit, void *data) {
  EACH (i, program->model->fields)
    visit_lists(program, &program->model->fields.items[i]->initial, visit, data);
  EACH (i, program->kernels) visit_lists(program, &program->kernels.items[i].body, visit, data);
}

static void collect_nests(Context *ctx, StmtList list, Stmt *loop, NestList *nests) {
  EACH (i, list) {
    Stmt *s = list.items[i], *inner = main_loop(s, loop);
    if (s->kind == STMT_NEST) PUSH(ctx, *nests, (PlacedNest){s, loop});
    collect_nests(ctx, s->body, inner, nests);
    collect_nests(ctx, s->otherwise, inner, nests);
  }
}

NestList program_nests(Program *program) {
  NestList nests = {0};
  EACH (i, program->model->fields)
    collect_nests(program->ctx, program->model->fields.items[i]->initial, NULL, &nests);
  EACH (i, program->kernels) collect_nests(program->ctx, program->kernels.items[i].body, NULL, &nests);
  return nests;
}

static void collect_statements(Context *ctx, StmtList list, StmtList *all) {
  EACH (i, list) {
    Stmt *s = list.items[i];
    PUSH(ctx, *all, s);
    collect_statements(ctx, s->nest ? s->nest->body : s->body, all);
    collect_statements(ctx, s->otherwise, all);
  }
}

StmtList all_statements(Context *ctx, StmtList list) {
  StmtList all = {0};
  collect_statements(ctx, list, &all);
  return all;
}

void stmt_rewrite(Stmt *s, Rewriter *rewriter) {
  const StmtList all = all_statements(rewriter->ctx, list_of(rewriter->ctx, s));
  EACH (i, all) {
    Stmt *inner = all.items[i];
    EACH (v, inner->values) inner->values.items[v] = rewrite(rewriter, inner->values.items[v]);
    EACH (e, inner->equations) {
      Equation *equation = &inner->equations.items[e];
      equation->target = rewrite_operands(rewriter, equation->target);
      equation->value = rewrite(rewriter, equation->value);
      if (equation->guard) equation->guard = rewrite(rewriter, equation->guard);
    }
  }
}

StmtList list_of(Context *ctx, Stmt *s) {
  StmtList list = {0};
  PUSH(ctx, list, s);
  return list;
}

void list_insert(Context *ctx, StmtList *list, int at, Stmt *s) {
  PUSH(ctx, *list, s);
  memmove(list->items + at + 1, list->items + at, (size_t)(list->count - 1 - at) * sizeof(Stmt *));
  list->items[at] = s;
}

void list_remove(StmtList *list, int at) {
  memmove(list->items + at, list->items + at + 1, (size_t)(--list->count - at) * sizeof(Stmt *));
}

EquationList *nest_equations(const Stmt *s) {
  if (s->kind != STMT_NEST || s->nest->body.count != 1 || s->nest->body.items[0]->kind != STMT_ASSIGN)
    return NULL;
  return nest_is_ordered(s->nest) ? NULL : &s->nest->body.items[0]->equations;
}

static bool stores_at_vars(const Nest *nest, const Expr *target) {
  const int skipped = target->field->kind == FIELD_HISTORY && expr_is_uniform(target->args[0]);
  if (target->count - skipped != nest->rank) return false;
  for (int d = 0; d < nest->rank; d++)
    if (nest_dimension(nest, target->args[d + skipped]) != d) return false;
  return true;
}

EquationList *map_equations(const Stmt *s) {
  EquationList *equations = nest_equations(s);
  for (int i = 0; equations && i < equations->count; i++)
    if (equations->items[i].guard || !stores_at_vars(s->nest, equations->items[i].target)) return NULL;
  return equations;
}

bool same_domain(const Nest *a, const Nest *b) {
  if (a->rank != b->rank || a->boxes.count != b->boxes.count) return false;
  for (int d = 0; d < a->rank; d++) {
    if (a->dimensions[d].var != b->dimensions[d].var) return false;
    EACH (i, a->boxes)
      for (int side = LOW; side <= HIGH; side++)
        if (a->boxes.items[i].bounds[d][side] != b->boxes.items[i].bounds[d][side]) return false;
  }
  return true;
}

int nest_dimension(const Nest *nest, const Expr *index) {
  for (int d = 0; index->kind == EXPR_VAR && d < nest->rank; d++)
    if (nest->dimensions[d].var == index->var) return d;
  return -1;
}

bool nest_is_ordered(const Nest *nest) {
  for (int d = 0; d < nest->rank; d++)
    if (nest->dimensions[d].direction) return true;
  return false;
}

VarSet nest_vars(const Nest *nest) {
  VarSet vars = 0;
  for (int d = 0; d < nest->rank; d++) vars |= nest->dimensions[d].var->bit;
  return vars;
}

// True if `bound` is `index` itself, or `index` cut by further bounds with `cut`.
static bool is_cut_from(const Expr *bound, Op cut, const Expr *index) {
  if (bound == index) return true;
  return expr_is_op(bound, cut) &&
         (is_cut_from(bound->args[0], cut, index) || is_cut_from(bound->args[1], cut, index));
}

static bool bounds_meet(const Expr *first, const Expr *last) {
  if (is_cut_from(last, OP_MIN, first)) return true;
  return expr_is_op(first, OP_MAX) &&
         (bounds_meet(first->args[0], last) || bounds_meet(first->args[1], last));
}

bool nest_is_pinned(const Nest *nest, int dimension) {
  const Expr *const *bounds = nest->boxes.items[0].bounds[dimension];
  return nest->boxes.count == 1 && bounds_meet(bounds[LOW], bounds[HIGH]);
}
