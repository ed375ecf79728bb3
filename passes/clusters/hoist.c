// Computes time invariants before the loop, into derived fields. Each array is one more stream through the
// cache, so a value is hoisted only if that saves streams, or work that costs more than one.
#include "passes/clusters/variation.h"

enum {
  STREAM_COST = 12, // in additions; a division is 10
  BY_LANE = 6,      // how much more an operation costs if it is not on the nest's own vectors
  MOST_TRIALS = 200
};

typedef struct {
  Variation *variation;
  EquationList equations;
  bool whole_arrays; // may be made; otherwise only those over fewer axes
  Map chosen;        // classes; a value of NULL is not chosen
} Choice;

static bool is_chosen(Choice *choice, const Expr *e) {
  return e->vars && map_get_pointer(&choice->chosen, shape_of(choice->variation, e)->class);
}

static void set_chosen(Choice *choice, const Expr *e, bool chosen) {
  *map_pointer_slot(choice->variation->ctx, &choice->chosen, shape_of(choice->variation, e)->class) =
      chosen ? choice : NULL;
}

static bool is_whole(const Choice *choice, const Expr *e) {
  return e->vars == nest_vars(choice->variation->nest);
}

static Type nest_type(const Choice *choice) { return choice->equations.items[0].target->type; }

static bool is_condition(const Expr *e) { return e->kind == EXPR_OP && OPS[e->op].result == GIVES_TRUTH; }

static bool can_hoist(Choice *choice, const Expr *e) {
  if (!e->vars || (e->vars & ~nest_vars(choice->variation->nest)) || e->kind == EXPR_READ ||
      !type_is_real(is_condition(e) ? nest_type(choice) : e->type))
    return false;
  // One array can serve every multiple of itself.
  if (expr_is_op(e, OP_MUL) && expr_is_uniform(e->args[0])) return false;
  const Nest *nest = choice->variation->nest;
  for (int d = 0; d < nest->rank; d++)
    if ((nest->dimensions[d].var->bit & e->vars) && nest->dimensions[d].var->axis->kind == AXIS_TIME)
      return false;
  return (choice->whole_arrays || !is_whole(choice, e)) && is_invariant(choice->variation, e);
}

static int own_cost(const Choice *choice, const Expr *e) {
  bool gathers = false;
  for (int d = 0; e->kind == EXPR_READ && d < e->count; d++)
    gathers |= e->args[d]->vars && (e->args[d]->reads || e->args[d]->kind == EXPR_LOOKUP);
  if (gathers) return 2 * BY_LANE;
  const bool by_lane = e->count && e->op < OP_AND && e->args[e->count - 1]->type != nest_type(choice);
  return node_cost(e) * (by_lane && is_whole(choice, e) ? BY_LANE : 1);
}

static int work_in(const Choice *choice, const Expr *e) {
  const Graph graph = graph_of(choice->variation->ctx, e);
  int work = 0;
  EACH (i, graph.nodes) work += own_cost(choice, graph.nodes.items[i]);
  return work;
}

static int cost_from(Choice *choice, const Expr *e, Map *seen) {
  Context *ctx = choice->variation->ctx;
  if (!e->vars || !map_add_pointer(ctx, seen, e)) return 0;
  const bool chosen = is_chosen(choice, e);
  if (chosen || e->kind == EXPR_READ) {
    const uintptr_t key[] = {(uintptr_t)(chosen ? shape_of(choice->variation, e)->class : e->field),
                             chosen ? 0 : (uintptr_t)field_buffer(e->field, e->level)};
    void **stream = map_slot(ctx, seen, key, sizeof key);
    const bool is_new = is_whole(choice, e) && !*stream;
    if (is_new) *stream = choice;
    return (is_new ? STREAM_COST : 0) + (chosen ? 0 : own_cost(choice, e));
  }
  int cost = own_cost(choice, e);
  for (int i = 0; i < e->count; i++) cost += cost_from(choice, e->args[i], seen);
  return cost;
}

static int total_cost(Choice *choice) {
  Map seen = {0};
  int cost = 0;
  EACH (i, choice->equations) cost += cost_from(choice, choice->equations.items[i].value, &seen);
  return cost;
}

// Chooses the largest invariants in `e` that cost at least `least`, and lists those that are new.
static void choose_within(Choice *choice, const Expr *e, int least, ExprList *added, Map *seen) {
  Context *ctx = choice->variation->ctx;
  if (!e->vars || e->kind == EXPR_READ || !map_add_pointer(ctx, seen, e) || is_chosen(choice, e)) return;
  if (can_hoist(choice, e) && (!is_whole(choice, e) || work_in(choice, e) >= least)) {
    set_chosen(choice, e, true);
    PUSH(ctx, *added, e);
    return;
  }
  for (int i = 0; i < e->count; i++) choose_within(choice, e->args[i], least, added, seen);
}

// Starts from the largest invariants, then gives up each for its costly parts where that is no worse.
static int descend(Choice *choice, int least) {
  ExprList queue = {0};
  Map seen = {0};
  EACH (i, choice->equations) choose_within(choice, choice->equations.items[i].value, least, &queue, &seen);
  int cost = total_cost(choice);
  for (int i = 0; i < queue.count && i < MOST_TRIALS; i++) {
    const Expr *e = queue.items[i];
    const int before = queue.count;
    set_chosen(choice, e, false);
    seen = (Map){0};
    for (int a = 0; a < e->count; a++) choose_within(choice, e->args[a], STREAM_COST, &queue, &seen);
    const int trial = total_cost(choice);
    if (trial <= cost && is_whole(choice, e)) {
      cost = trial;
      continue;
    }
    while (queue.count > before) set_chosen(choice, queue.items[--queue.count], false);
    set_chosen(choice, e, true);
  }
  return cost;
}

static void gather(Choice *choice, const Expr *e, FamilyList *families, Map *seen) {
  Context *ctx = choice->variation->ctx;
  if (!e->vars || e->kind == EXPR_READ || !map_add_pointer(ctx, seen, e)) return;
  if (!is_chosen(choice, e)) {
    for (int i = 0; i < e->count; i++) gather(choice, e->args[i], families, seen);
    return;
  }
  void **slot = map_pointer_slot(ctx, seen, shape_of(choice->variation, e)->class);
  if (!*slot) {
    *slot = NEW(ctx, (Family){0});
    PUSH(ctx, *families, *slot);
  }
  family_add(choice->variation, *slot, e);
}

static Field *new_derived_field(Program *program, Pos pos, const Nest *nest, const Expr *value) {
  Context *ctx = program->ctx;
  const Var *vars[MOST_RANK] = {0};
  const Expr *indices[MOST_RANK] = {0};
  Nest domain = {.rank = vars_in_order(nest, value, vars)};
  Field *field = program_add_array(program, "hoisted", pos, ORIGIN_DERIVED, value->type, domain.rank, vars);
  for (int d = 0; d < domain.rank; d++) {
    domain.dimensions[d].var = vars[d];
    indices[d] = expr_var(ctx, vars[d]);
  }
  PUSH(ctx, domain.boxes, (Box){.bounds = {{NULL}}});
  field->initial =
      list_of(ctx, stmt_nest(ctx, pos, &domain, one_equation(ctx, expr_read(ctx, field, 0, indices), value)));
  return field;
}

// The field is computed over its whole axes, and as far beyond them as any nest reads it.
static void cover(Context *ctx, Nest *derived, const Nest *user, const Family *family) {
  for (int d = 0; d < derived->rank; d++) {
    Dimension *dimension = &derived->dimensions[d];
    const int own = nest_dimension(user, expr_var(ctx, dimension->var));
    for (int side = LOW; side <= HIGH; side++) {
      const int needed = user->dimensions[own].margin[side] + family->margin[own][side];
      if (needed > dimension->margin[side]) dimension->margin[side] = needed;
    }
    derived->boxes.items[0].bounds[d][LOW] = expr_integer(ctx, -dimension->margin[LOW]);
    derived->boxes.items[0].bounds[d][HIGH] =
        expr_plus(ctx, axis_size(ctx, dimension->var->axis), dimension->margin[HIGH] - 1);
  }
}

typedef struct {
  Map fields;      // by value
  Map derivations; // StmtLists, by the loop that they go before
} Hoisting;

static void derive_before(Context *ctx, Hoisting *hoisting, Stmt *loop, Field *field) {
  void **slot = map_pointer_slot(ctx, &hoisting->derivations, loop);
  StmtList *list = *slot ? *slot : (*slot = NEW(ctx, (StmtList){0}));
  EACH (i, *list)
    if (list->items[i]->field == field) return;
  PUSH(ctx, *list, NEW(ctx, (Stmt){.kind = STMT_DERIVE, .pos = loop->pos, .field = field}));
}

static void hoist_from_nest(Site *site) {
  Context *ctx = site->program->ctx;
  Stmt *s = site->list->items[site->at];
  Hoisting *hoisting = site->data;
  if (!site->loop || !map_equations(s)) return;
  Choice eager = {&site->variation, *nest_equations(s), covers_much(s), {0}}, frugal = eager;
  Choice *choice = descend(&eager, 1) < descend(&frugal, STREAM_COST) ? &eager : &frugal;
  FamilyList families = {0};
  Map seen = {0};
  EACH (i, choice->equations) gather(choice, choice->equations.items[i].value, &families, &seen);
  Rewriter rewriter = {.ctx = ctx};
  EACH (i, families) {
    const Family *family = families.items[i];
    // A condition is kept as reals, which vectors can compare.
    const Expr *value =
        is_condition(family->nearest) ? expr_cast(ctx, nest_type(choice), family->nearest) : family->nearest;
    void **slot = map_pointer_slot(ctx, &hoisting->fields, value);
    Field *field = *slot ? *slot : (*slot = new_derived_field(site->program, s->pos, s->nest, value));
    cover(ctx, field->initial.items[0]->nest, s->nest, family);
    read_family_from(&site->variation, family, field, &rewriter);
    derive_before(ctx, hoisting, site->loop, field);
    program_remark(site->program, "hoist", s->pos, "%s saves %d operations a point", field->name,
                   expr_cost(ctx, family->nearest));
  }
  if (families.count) stmt_rewrite(s, &rewriter);
}

static void insert_derivations(Program *program, StmtList *list, Stmt *loop, void *data) {
  const Hoisting *hoisting = data;
  (void)loop;
  for (int at = list->count - 1; at >= 0; at--) {
    const StmtList *derivations = map_get_pointer(&hoisting->derivations, list->items[at]);
    for (int i = 0; derivations && i < derivations->count; i++)
      list_insert(program->ctx, list, at + i, derivations->items[i]);
  }
}

void hoist(Program *program, const PassOptions *options) {
  (void)options;
  Hoisting hoisting = {0};
  visit_clusters(program, hoist_from_nest, &hoisting);
  program_visit_lists(program, insert_derivations, &hoisting);
}
