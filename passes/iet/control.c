// Loops and choices, which are the same on the host and inside a sweep's nest.
#include "passes/iet/emitter.h"

typedef void Leaf(Emitter *em, const Stmt *s);

static void emit_body(Emitter *em, NodeList *body, VarSet vars, StmtList list, Leaf *leaf) {
  enter_scope(em, body, vars);
  emit_statements(em, list, leaf);
  leave_scope(em);
}

// The host's loops end at the first error.
static const char *while_running(const Emitter *em, const char *condition) {
  if (em->nest) return condition ? condition : "1";
  return condition ? format(em->ctx, "%s && stn_running(model)", condition) : "stn_running(model)";
}

static void emit_for(Emitter *em, const Stmt *s, Leaf *leaf) {
  Context *ctx = em->ctx;
  const char *ends[2] = {0};
  enter_statement(em, s->values);
  for (int side = LOW; side <= HIGH; side++) {
    const char *value = emit_text(em, s->values.items[side], FORM_SCALAR, 0);
    ends[side] = local_name(&em->names, format(ctx, "%s_%s", s->var->name, side == LOW ? "first" : "last"));
    declare(em, s->kind == STMT_STEPS ? "stn_index" : "const int64_t", ends[side], value);
  }
  leave_scope(em);
  if (s->kind == STMT_STEPS)
    add_call(em, "stn_begin_steps", 3,
             (const char *[]){"model", format(ctx, "&%s", ends[LOW]), format(ctx, "&%s", ends[HIGH])});
  const bool rises = s->direction > 0;
  Node loop = {
      .kind = NODE_FOR, .type = "int64_t", .name = name_var(em, s->var, s->var->name), .value = ends[!rises]};
  loop.condition = while_running(em, format(ctx, "%s %s %s", loop.name, rises ? "<=" : ">=", ends[rises]));
  loop.step = format(ctx, "%s%s", loop.name, rises ? "++" : "--");
  enter_scope(em, &loop.body, s->var->bit);
  emit_statements(em, s->body, leaf);
  if (s->kind == STMT_STEPS) add_call(em, "stn_end_step", 1, (const char *[]){"model"});
  leave_scope(em);
  add_node(em, loop);
}

static void emit_if(Emitter *em, const Stmt *s, Leaf *leaf) {
  enter_statement(em, s->values);
  Node choice = {.kind = NODE_IF, .condition = emit_text(em, s->values.items[0], FORM_SCALAR, 0)};
  leave_scope(em);
  emit_body(em, &choice.body, 0, s->body, leaf);
  emit_body(em, &choice.otherwise, 0, s->otherwise, leaf);
  add_node(em, choice);
}

static void emit_forever(Emitter *em, const Stmt *s, Leaf *leaf) {
  Node loop = {.kind = NODE_WHILE, .condition = while_running(em, NULL)};
  emit_body(em, &loop.body, 0, s->body, leaf);
  add_node(em, loop);
}

void emit_statements(Emitter *em, StmtList list, Leaf *leaf) {
  EACH (i, list) {
    const Stmt *s = list.items[i];
    switch (s->kind) {
    case STMT_STEPS:
    case STMT_FOR: emit_for(em, s, leaf); break;
    case STMT_IF: emit_if(em, s, leaf); break;
    case STMT_FOREVER: emit_forever(em, s, leaf); break;
    case STMT_BREAK: add_node(em, (Node){.kind = NODE_BREAK}); break;
    default: leaf(em, s);
    }
  }
}
