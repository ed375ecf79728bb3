#include "ir/verify.h"

#include "ir/access.h"

typedef struct {
  Context *ctx;
  const char *stage;
  Pos pos;
  Map checked;
} Verifier;

// Where a statement stands.
typedef struct {
  VarSet bound;
  bool in_nest, in_loop;
} Surroundings;

static void require(const Verifier *verifier, bool holds, const char *rule) {
  if (!holds) error_at(verifier->ctx, verifier->pos, "internal error after '%s': %s", verifier->stage, rule);
}

static void verify_operands(const Verifier *verifier, const Expr *e) {
  const bool logical = e->op == OP_AND || e->op == OP_OR || e->op == OP_NOT;
  for (int i = 0; i < e->count; i++) {
    const bool condition = logical || (e->op == OP_WHERE && i == 0);
    const Type wanted = condition ? TYPE_I64 : e->args[e->count - 1]->type;
    require(verifier, e->args[i]->type == wanted, "the operands of an operation differ in type");
  }
  require(verifier, OPS[e->op].result != GIVES_REAL || type_is_real(e->type),
          "a real function has an integer operand");
}

static void verify_read(const Verifier *verifier, const Expr *e) {
  const Field *field = e->field;
  const int ahead = field->direction < 0 ? -e->level : e->level;
  require(verifier, ahead >= -field->depth && ahead <= (field->direction != 0), "a level is not kept");
  for (int d = 0; d < e->count; d++)
    require(verifier, e->args[d]->type == TYPE_I64, "an index is not an i64");
}

static void verify_expr(Verifier *verifier, const Expr *e) {
  if (!map_add_pointer(verifier->ctx, &verifier->checked, e)) return;
  require(verifier, e->kind != EXPR_SCAN, "a scan was not lowered");
  if (e->kind == EXPR_OP) verify_operands(verifier, e);
  if (e->kind == EXPR_READ) verify_read(verifier, e);
  for (int i = 0; i < e->count; i++) verify_expr(verifier, e->args[i]);
}

static void verify_value(Verifier *verifier, const Expr *e, Surroundings around) {
  verify_expr(verifier, e);
  require(verifier, !(e->vars & ~around.bound), "a variable is used outside its loop");
  if (around.in_nest || !e->reads) return;
  const Accesses accesses = analyse_expr(verifier->ctx, e);
  EACH (i, accesses.buffers)
    require(verifier, !accesses.buffers.items[i]->field->rank, "the host reads an array");
}

static void verify_list(Verifier *verifier, StmtList list, Surroundings around);

static void verify_nest(Verifier *verifier, const Nest *nest, Surroundings around) {
  require(verifier, !around.in_nest, "a nest is inside another");
  require(verifier, nest->boxes.count > 0 && nest->body.count > 0, "a nest is empty");
  EACH (i, nest->boxes)
    for (int d = 0; d < nest->rank; d++)
      for (int side = LOW; side <= HIGH; side++)
        verify_value(verifier, nest->boxes.items[i].bounds[d][side], around);
  verify_list(verifier, nest->body, (Surroundings){nest_vars(nest), true, false});
}

static void verify_stmt(Verifier *verifier, const Stmt *s, Surroundings around) {
  verifier->pos = s->pos;
  const bool host_only = s->kind == STMT_STEPS || s->kind >= STMT_ADVANCE;
  require(verifier, around.in_nest ? !host_only : s->kind != STMT_ASSIGN,
          "a statement is on the wrong side of a nest");
  require(verifier, s->kind != STMT_BREAK || around.in_loop, "a break is outside any loop");
  EACH (i, s->values) verify_value(verifier, s->values.items[i], around);
  EACH (i, s->equations) {
    const Equation *equation = &s->equations.items[i];
    require(verifier, equation->target->kind == EXPR_READ, "a target is not a field");
    require(verifier, equation->target->type == equation->value->type,
            "a value has not the type of its target");
    verify_value(verifier, equation->target, around);
    verify_value(verifier, equation->value, around);
    if (equation->guard) verify_value(verifier, equation->guard, around);
  }
  if (s->nest) verify_nest(verifier, s->nest, around);
  around.in_loop |= stmt_is_loop(s);
  if (s->var) around.bound |= s->var->bit;
  verify_list(verifier, s->body, around);
  verify_list(verifier, s->otherwise, around);
}

static void verify_list(Verifier *verifier, StmtList list, Surroundings around) {
  EACH (i, list) verify_stmt(verifier, list.items[i], around);
}

void verify_program(Program *program, const char *stage) {
  Verifier verifier = {.ctx = program->ctx, .stage = stage};
  const Surroundings outside = {0};
  EACH (i, program->model->fields) verify_list(&verifier, program->model->fields.items[i]->initial, outside);
  verify_list(&verifier, program->checks, outside);
  EACH (i, program->kernels) verify_list(&verifier, program->kernels.items[i].body, outside);
}
