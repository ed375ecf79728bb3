// The order in which a large cluster's sums are computed. Taken one equation at a time, values that they
// share stay live throughout, and spill. Here a value's other users follow as soon as that frees a register.
#include "passes/iet/emitter.h"

typedef struct {
  ExprList users;
  int waiting; // users that are not yet computed
  bool done;
} Value;

typedef struct {
  Emitter *em;
  Map values;
  ExprList sums;
} Ordering;

static bool is_vector_arithmetic(const Emitter *em, const Expr *e) {
  return e->kind == EXPR_OP && e->op <= OP_DIV && e->type == em->layout->type && (e->vars & em->lanes) &&
         e->reads;
}

static Value *value_of(Ordering *ordering, const Expr *e) {
  Context *ctx = ordering->em->ctx;
  void **slot = map_pointer_slot(ctx, &ordering->values, e);
  if (*slot) return *slot;
  *slot = NEW(ctx, (Value){.done = !(e->vars & ordering->em->lanes)});
  for (int i = 0; is_vector_arithmetic(ordering->em, e) && i < e->count; i++) {
    Value *operand = value_of(ordering, e->args[i]);
    PUSH(ctx, operand->users, e);
    operand->waiting++;
  }
  return *slot;
}

// True if computing `e` now needs nothing but loads, and ends the life of a value.
static bool frees_a_register(Ordering *ordering, const Expr *e) {
  bool frees = false;
  for (int i = 0; i < e->count; i++) {
    const Expr *arg = e->args[i];
    const Value *operand = value_of(ordering, arg);
    if (!operand->done && arg->kind != EXPR_READ) return false;
    frees |= operand->done && operand->waiting == 1 && (arg->vars & ordering->em->lanes);
  }
  return frees;
}

static void compute(Ordering *ordering, const Expr *e);

static void follow_users(Ordering *ordering, const Expr *e) {
  const Value *value = value_of(ordering, e);
  for (int i = 0; value->waiting == 1 && i < value->users.count; i++) {
    const Expr *user = value->users.items[i];
    if (!value_of(ordering, user)->done && frees_a_register(ordering, user)) compute(ordering, user);
  }
}

static void compute(Ordering *ordering, const Expr *e) {
  Value *value = value_of(ordering, e);
  if (value->done || !is_vector_arithmetic(ordering->em, e)) {
    value->done = true;
    return;
  }
  const int larger = e->args[1]->size > e->args[0]->size;
  compute(ordering, e->args[larger]);
  compute(ordering, e->args[!larger]);
  if (value->done) return;
  value->done = true;
  if (e->op == OP_ADD || e->op == OP_SUB) PUSH(ordering->em->ctx, ordering->sums, e);
  for (int i = 0; i < e->count; i++) value_of(ordering, e->args[i])->waiting--;
  follow_users(ordering, e);
  for (int i = 0; i < e->count; i++)
    if (e->args[i]->vars & ordering->em->lanes) follow_users(ordering, e->args[i]);
}

void emit_sums_in_order(Emitter *em, EquationList equations) {
  enum { FEWEST_SUMS = 10, DEEPEST_VALUE = 100 };
  Ordering ordering = {.em = em};
  EACH (i, equations)
    if (equations.items[i].value->depth <= DEEPEST_VALUE) (void)value_of(&ordering, equations.items[i].value);
  EACH (i, equations)
    if (equations.items[i].value->depth <= DEEPEST_VALUE) compute(&ordering, equations.items[i].value);
  for (int i = 0; ordering.sums.count >= FEWEST_SUMS && i < ordering.sums.count; i++)
    emit_held(em, ordering.sums.items[i]);
}
