// Cross-iteration redundancy: a value that a nest computes at several shifts, such as an inner derivative,
// is computed once for each point by a nest of its own, into an array with margins.
#include "passes/clusters/variation.h"

enum {
  ARRAY_COST = 24, // of storing a value and loading it again, in additions
  MOST_ROUNDS = 12,
  WIDEST_MARGIN = 24
};

// The work of one point. Invariants count as one load, since they can be hoisted; so do members of `cut`.
static int work_of(Variation *variation, const Expr *e, const Family *cut, Map *seen) {
  if (!e->vars || !map_add_pointer(variation->ctx, seen, e)) return 0;
  if (e->kind == EXPR_READ || is_invariant(variation, e) || (cut && expr_list_has(cut->members, e))) return 1;
  int work = node_cost(e);
  for (int i = 0; i < e->count; i++) work += work_of(variation, e->args[i], cut, seen);
  return work;
}

static int nest_work(Variation *variation, EquationList equations, const Family *cut) {
  Map seen = {0};
  int work = 0;
  EACH (i, equations) work += work_of(variation, equations.items[i].value, cut, &seen);
  return work;
}

static FamilyList find_families(Variation *variation, EquationList equations) {
  const Graph graph = graph_of_values(variation->ctx, equations);
  FamilyList families = {0};
  Map by_class = {0};
  EACH (i, graph.nodes) {
    const Expr *e = graph.nodes.items[i];
    if (e->vars != nest_vars(variation->nest) || e->kind == EXPR_READ || !type_is_real(e->type) ||
        is_invariant(variation, e))
      continue;
    void **slot = map_pointer_slot(variation->ctx, &by_class, shape_of(variation, e)->class);
    if (!*slot) {
      *slot = NEW(variation->ctx, (Family){0});
      PUSH(variation->ctx, families, *slot);
    }
    family_add(variation, *slot, e);
  }
  return families;
}

static bool margins_fit(const Nest *nest, const Family *family) {
  for (int d = 0; d < nest->rank; d++)
    for (int side = LOW; side <= HIGH; side++)
      if (nest->dimensions[d].margin[side] + family->margin[d][side] > WIDEST_MARGIN) return false;
  return true;
}

// The family that saves most, if any saves more than its array costs.
static const Family *best_family(Variation *variation, EquationList equations) {
  const FamilyList families = find_families(variation, equations);
  const Family *best = NULL;
  int most = ARRAY_COST, own = 0;
  EACH (i, families) {
    const Family *family = families.items[i];
    const int repeats = family->members.count - 1;
    if (repeats * family->nearest->size <= most || !margins_fit(variation->nest, family)) continue;
    const int work = work_of(variation, family->nearest, NULL, &(Map){0});
    if (repeats * (work - 1) <= most) continue;
    most = repeats * (work - 1);
    own = work;
    best = family;
  }
  if (!best) return NULL;
  return nest_work(variation, equations, NULL) - nest_work(variation, equations, best) - own > ARRAY_COST
             ? best
             : NULL;
}

static Stmt *producer_of(Site *site, const Family *family, Field *array) {
  Context *ctx = site->program->ctx;
  const Stmt *consumer = site->list->items[site->at];
  const Expr *indices[MOST_RANK] = {0};
  for (int d = 0; d < consumer->nest->rank; d++)
    indices[d] = expr_var(ctx, consumer->nest->dimensions[d].var);
  Stmt *producer = stmt_nest(ctx, consumer->pos, consumer->nest,
                             one_equation(ctx, expr_read(ctx, array, 0, indices), family->nearest));
  for (int d = 0; d < producer->nest->rank; d++)
    for (int side = LOW; side <= HIGH; side++) {
      const Expr **bound = &producer->nest->boxes.items[0].bounds[d][side];
      *bound = expr_plus(ctx, *bound, side == LOW ? -family->margin[d][side] : family->margin[d][side]);
      producer->nest->dimensions[d].margin[side] += family->margin[d][side];
    }
  return producer;
}

// Producers over the same box share a nest, unless one needs the other.
static void add_producer(Site *site, Stmt *producer, int earlier) {
  Context *ctx = site->program->ctx;
  const Accesses own = analyse_stmt(ctx, producer);
  for (int i = site->at - 1; i >= site->at - earlier; i--) {
    Stmt *other = site->list->items[i];
    const Accesses others = analyse_stmt(ctx, other);
    if (accesses_conflict(&own, &others)) break;
    if (!same_domain(other->nest, producer->nest)) continue;
    PUSH(ctx, *nest_equations(other), nest_equations(producer)->items[0]);
    return;
  }
  list_insert(ctx, site->list, site->at++, producer);
}

static void eliminate(Site *site) {
  Stmt *s = site->list->items[site->at];
  const int start = site->at;
  for (int round = 0; round < MOST_ROUNDS && covers_much(s); round++) {
    const Family *family = best_family(&site->variation, *nest_equations(s));
    if (!family) break;
    const Var *vars[MOST_RANK] = {0};
    const int rank = vars_in_order(s->nest, family->nearest, vars);
    Field *array = program_add_array(site->program, "shared", s->pos, ORIGIN_TEMPORARY, family->nearest->type,
                                     rank, vars);
    add_producer(site, producer_of(site, family, array), site->at - start);
    Rewriter rewriter = {.ctx = site->program->ctx};
    read_family_from(&site->variation, family, array, &rewriter);
    stmt_rewrite(s, &rewriter);
    Accesses loop = site->loop ? analyse_stmt(site->program->ctx, site->loop) : (Accesses){0};
    if (site->loop) site->variation.loop = NEW(site->program->ctx, loop);
    program_remark(site->program, "cire", s->pos, "%s holds a value that was computed at %d shifts",
                   array->name, family->members.count);
  }
}

void cire(Program *program, const PassOptions *options) {
  (void)options;
  visit_clusters(program, eliminate, NULL);
}
