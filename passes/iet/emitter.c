#include "passes/iet/emitter.h"

#include <string.h>

enum { LONGEST_TEXT = 84, LARGEST_REPEATED = 32, SMALLEST_HOISTED = 5 };

Node *add_node(Emitter *em, Node node) {
  PUSH(em->ctx, *em->scope->body, NEW(em->ctx, node));
  return LAST(*em->scope->body);
}

void add_call(Emitter *em, const char *name, int count, const char *const *arguments) {
  Node *call = add_node(em, (Node){.kind = NODE_CALL, .name = name});
  for (int i = 0; i < count; i++) PUSH(em->ctx, call->items, arguments[i]);
}

void declare(Emitter *em, const char *type, const char *name, const char *value) {
  add_node(em, (Node){.kind = NODE_DECLARE, .type = type, .name = name, .value = value});
}

Scope *enter_scope(Emitter *em, NodeList *body, VarSet vars) {
  Scope *outer = em->scope;
  return em->scope = NEW(em->ctx, (Scope){.outer = outer,
                                          .body = body,
                                          .vars = vars | (outer ? outer->vars : 0),
                                          .in_lanes = outer && outer->in_lanes});
}

void enter_statement(Emitter *em, ExprList roots) {
  enter_scope(em, em->scope->body, 0)->is_statement = true;
  em->graph = (Graph){0};
  EACH (i, roots) graph_add(em->ctx, &em->graph, roots.items[i]);
}

void leave_scope(Emitter *em) { em->scope = em->scope->outer; }

Scope *scope_for(const Emitter *em, VarSet vars, Form form, bool may_change) {
  const bool by_lane = form == FORM_SCALAR && (vars & em->lanes);
  Scope *scope = em->scope;
  while (scope->outer && !(vars & ~scope->outer->vars) && !(scope->is_statement && may_change) &&
         (!by_lane || scope->outer->in_lanes))
    scope = scope->outer;
  return scope;
}

const char *name_var(Emitter *em, const Var *var, const char *wanted) {
  return *map_pointer_slot(em->ctx, &em->var_names, var) = (void *)local_name(&em->names, wanted);
}

const char *var_name(const Emitter *em, const Var *var) { return map_get_pointer(&em->var_names, var); }

const char *new_temporary(Emitter *em) {
  return local_name(&em->names, format(em->ctx, "v%d", ++em->temporaries));
}

const char *type_name(const Emitter *em, Type type, Form form) {
  return form == FORM_SCALAR ? TYPES[type].c_name
                             : vector_function(em, form == FORM_VECTOR ? "vector" : "mask");
}

const char *parenthesised(Context *ctx, Code code, int precedence) {
  return code.precedence < precedence ? format(ctx, "(%s)", code.text) : code.text;
}

int scalar_index(Emitter *em, const Expr *uniform) {
  void **slot = map_pointer_slot(em->ctx, &em->inputs, uniform);
  if (!*slot) {
    *slot = NEW(em->ctx, (int){em->elemental->scalars.count});
    PUSH(em->ctx, em->elemental->scalars, (Scalar){uniform, NULL});
  }
  return *(int *)*slot;
}

static const char *scalar_name(Emitter *em, const Expr *uniform) {
  const int index = scalar_index(em, uniform);
  const Expr *plain = uniform->kind == EXPR_CAST ? uniform->args[0] : uniform;
  const char *wanted = plain->kind == EXPR_VAR ? plain->var->name
                       : plain->kind == EXPR_PARAM && !plain->param->hidden
                           ? plain->param->name
                           : format(em->ctx, "c%d", index + 1);
  Scalar *scalar = &em->elemental->scalars.items[index];
  if (!scalar->name) scalar->name = local_name(&em->names, wanted);
  return scalar->name;
}

static bool may_change(Emitter *em, const Expr *e) {
  if (!em->nest) return true;
  if (!e->reads) return false;
  const int key[] = {e->id};
  void **slot = map_slot(em->ctx, &em->inputs, key, sizeof key);
  if (!*slot) {
    const Access *access = e->kind == EXPR_READ ? access_of(&em->accesses, e->field, e->level) : NULL;
    bool changes = access && access->writes.count;
    for (int i = 0; i < e->count && !changes; i++) changes = may_change(em, e->args[i]);
    *slot = NEW(em->ctx, (bool){changes});
  }
  return *(bool *)*slot;
}

static bool is_worth_a_name(const Emitter *em, const Expr *e, Code code, bool hoisted) {
  if (!strpbrk(code.text, " ([") || e->kind == EXPR_VAR) return false;
  if (strlen(code.text) > LONGEST_TEXT) return true;
  if (!e->reads && e->size < SMALLEST_HOISTED && !hoisted) return false;
  const bool shares = !em->nest || em->nest->shares_subexpressions;
  if (hoisted && (e->reads || e->size >= SMALLEST_HOISTED)) return true;
  return graph_uses(&em->graph, e) > 1 && (shares || e->size > LARGEST_REPEATED);
}

static const char *bound_name(const Scope *scope, const void *key, size_t bytes) {
  const char *name = map_get(&scope->bound, key, bytes);
  return name || !scope->outer ? name : bound_name(scope->outer, key, bytes);
}

static Code emit_value(Emitter *em, const Expr *e, Form form, bool named) {
  if (em->nest && form == FORM_SCALAR && expr_is_uniform(e) && e->kind != EXPR_NUMBER)
    return (Code){scalar_name(em, e), ATOM};
  const int key[] = {e->id, (int)form};
  const char *known = bound_name(em->scope, key, sizeof key);
  if (known) return (Code){known, ATOM};
  Scope *here = em->scope, *home = scope_for(em, e->vars, form, may_change(em, e));
  em->scope = home;
  Code code = form == FORM_SCALAR   ? make_scalar(em, e)
              : form == FORM_VECTOR ? make_vector(em, e)
                                    : make_mask(em, e);
  const bool is_splat = form == FORM_VECTOR && !(e->vars & em->lanes);
  const bool hoisted = home->vars != here->vars || home->in_lanes != here->in_lanes;
  if (named || (!is_splat && is_worth_a_name(em, e, code, hoisted))) {
    const char *name = new_temporary(em);
    declare(em, format(em->ctx, "const %s", type_name(em, e->type, form)), name, code.text);
    code = (Code){name, ATOM};
  }
  // A loop leaves its result under a name, which must be found again instead of a second loop.
  if (!strpbrk(code.text, " ([-.") && e->count)
    *map_slot(em->ctx, &home->bound, key, sizeof key) = (void *)code.text;
  em->scope = here;
  return code;
}

Code emit(Emitter *em, const Expr *e, Form form) { return emit_value(em, e, form, false); }

const char *emit_named(Emitter *em, const Expr *e, Form form) { return emit_value(em, e, form, true).text; }

void emit_held(Emitter *em, const Expr *e) {
  const char *name = emit_named(em, e, FORM_VECTOR);
  Node *last = em->scope->body->count ? LAST(*em->scope->body) : NULL;
  if (last && last->name == name)
    last->value = format(em->ctx, "%s(%s)", vector_function(em, "held"), last->value);
}

const char *emit_text(Emitter *em, const Expr *e, Form form, int precedence) {
  return parenthesised(em->ctx, emit(em, e, form), precedence);
}

Code emit_reduction(Emitter *em, const Expr *e, Form form) {
  Context *ctx = em->ctx;
  const char *first = emit_text(em, e->args[REDUCE_FIRST], FORM_SCALAR, 0);
  const char *last = emit_text(em, e->args[REDUCE_LAST], FORM_SCALAR, SUM);
  const char *total = new_temporary(em), *outer_name = var_name(em, e->var);
  const char *identity = emit_text(em, expr_identity(ctx, e->op, e->type), form, 0);
  const char *var = name_var(em, e->var, e->var->name);
  Node loop = {.kind = NODE_FOR, .type = "stn_index", .name = var, .value = first};
  loop.condition = format(ctx, "%s <= %s", var, last);
  loop.step = format(ctx, "%s++", var);
  enter_scope(em, &loop.body, e->var->bit);
  const Code operands[] = {{total, ATOM}, emit(em, e->args[REDUCE_OPERAND], form)};
  const Expr step = {
      .kind = EXPR_OP, .type = e->type, .op = e->op, .count = 2, .args = e->args, .high = e->high};
  const Code next =
      form == FORM_SCALAR ? scalar_operation(em, &step, operands) : vector_operation(em, e->op, operands);
  add_node(em, (Node){.kind = NODE_ASSIGN, .name = total, .value = next.text});
  leave_scope(em);
  *map_pointer_slot(ctx, &em->var_names, e->var) = (void *)outer_name;
  declare(em, type_name(em, e->type, form), total, identity);
  add_node(em, loop);
  return (Code){total, ATOM};
}
