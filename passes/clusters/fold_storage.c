// Lets a field's new level take the memory of its oldest, if in every loop the oldest is last read where
// the new one is first written. Readers that come later are moved up where that is legal.
#include "ir/print.h"
#include "passes/clusters/levels.h"

typedef struct {
  Context *ctx;
  Field *field;
  const char *obstacle; // why the field needs another buffer
  Pos pos;
} Folding;

static int oldest_level(const Field *field) { return -field->depth * field->direction; }

// With one level kept, a copy to the new one will vanish.
static bool vanishes(const Equation *equation, const Field *field) {
  return !field->depth && is_level_copy(equation, field);
}

static bool assigns_new_level(Context *ctx, Stmt *s, const Field *field) {
  const EquationList *equations = nest_equations(s);
  if (!equations) {
    const Accesses accesses = analyse_stmt(ctx, s);
    const Access *access = access_of(&accesses, field, field->direction);
    return access && access->writes.count;
  }
  EACH (i, *equations) {
    const Expr *target = equations->items[i].target;
    if (target->field == field && target->level == field->direction && !vanishes(&equations->items[i], field))
      return true;
  }
  return false;
}

static bool reads_oldest_in_place(const Accesses *accesses, Stmt *writer, const Field *field) {
  const Access *oldest = access_of(accesses, field, oldest_level(field));
  const Access *fresh = access_of(accesses, field, field->direction);
  if (!oldest) return true;
  if (!nest_equations(writer) || fresh->writes.count != 1) return false;
  EACH (i, oldest->reads)
    for (int d = 0; d < field->rank; d++)
      if (oldest->reads.items[i]->args[d] != fresh->writes.items[0]->args[d]) return false;
  return true;
}

// Only nests can move, perhaps under a test of the step; anything else may end the loop or be seen.
static bool is_quiet(Context *ctx, Stmt *s) {
  const StmtList all = all_statements(ctx, list_of(ctx, s));
  EACH (i, all)
    if (all.items[i]->kind != STMT_NEST && all.items[i]->kind != STMT_ASSIGN && all.items[i]->kind != STMT_IF)
      return false;
  return true;
}

static bool can_move_up(Context *ctx, StmtList body, int from, int to) {
  const Accesses own = analyse_stmt(ctx, body.items[from]);
  const Accesses passed = analyse(ctx, (StmtList){body.items + to, from - to, 0});
  for (int i = to; i <= from; i++)
    if (!is_quiet(ctx, body.items[i])) return false;
  return !accesses_conflict(&own, &passed);
}

static void fold_in_loop(Folding *folding, StmtList *body) {
  Context *ctx = folding->ctx;
  const Field *field = folding->field;
  int writer = -1;
  for (int i = 0; i < body->count && !folding->obstacle; i++) {
    Stmt *s = body->items[i];
    const Accesses accesses = analyse_stmt(ctx, s);
    const Access *oldest = access_of(&accesses, field, oldest_level(field));
    folding->pos = s->pos;
    if (oldest && oldest->writes.count) {
      folding->obstacle = "is assigned here";
    } else if (writer < 0 && assigns_new_level(ctx, s, field)) {
      writer = i;
      if (!reads_oldest_in_place(&accesses, s, field))
        folding->obstacle = "is read here at other points than are written";
    } else if (writer >= 0 && oldest && can_move_up(ctx, *body, i, writer)) {
      list_remove(body, i);
      list_insert(ctx, body, writer++, s);
    } else if (writer >= 0 && oldest) {
      folding->obstacle = "is read here after the new level is written";
    }
  }
}

static void fold_in_list(Program *program, StmtList *list, Stmt *loop, void *data) {
  (void)loop;
  Folding *folding = data;
  EACH (i, *list)
    if (list->items[i]->kind == STMT_STEPS && advances(program->ctx, list->items[i], folding->field))
      fold_in_loop(folding, &list->items[i]->body);
}

static void remove_self_copies(Program *program, StmtList *list, Stmt *loop, void *data) {
  (void)program, (void)loop, (void)data;
  for (int i = list->count - 1; i >= 0; i--) {
    EquationList *equations = nest_equations(list->items[i]);
    if (!equations) continue;
    int kept = 0;
    EACH (e, *equations) {
      const Equation *equation = &equations->items[e];
      if (!equation->target->field->in_place || !vanishes(equation, equation->target->field))
        equations->items[kept++] = *equation;
    }
    equations->count = kept;
    if (!kept) list_remove(list, i);
  }
}

void fold_storage(Program *program, const PassOptions *options) {
  (void)options;
  FieldList folded = {0};
  EACH (i, program->model->fields) {
    Field *field = program->model->fields.items[i];
    if (!field->direction) continue;
    Folding folding = {.ctx = program->ctx, .field = field};
    program_visit_lists(program, fold_in_list, &folding);
    field->in_place = !folding.obstacle;
    if (field->in_place)
      PUSH(program->ctx, folded, field);
    else
      program_remark(program, "fold-storage", folding.pos, "declined: %s %s",
                     level_text(program->ctx, field, oldest_level(field)), folding.obstacle);
  }
  if (folded.count) program_visit_lists(program, remove_self_copies, NULL);
}
