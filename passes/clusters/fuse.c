// Merges nests over the same boxes when every dependence between them stays within one point. A value
// that the first stores and the second reads is passed on directly, so a cluster's equations stay
// simultaneous.
#include "passes/passes.h"

enum { FARTHEST_MOVE = 16, MOST_EQUATIONS = 64, LARGEST_CLUSTER = 4000, DEEPEST_VALUE = 100 };

static bool only_at(ExprList uses, const Expr *entry) {
  EACH (i, uses)
    if (!same_entry(uses.items[i], entry)) return false;
  return true;
}

// True if whatever `writer` writes, `other` uses only at the point being written.
static bool meet_pointwise(const Accesses *writer, const Accesses *other) {
  EACH (i, writer->buffers) {
    const Access *written = writer->buffers.items[i];
    if (!written->writes.count) continue;
    const Expr *target = written->writes.items[0];
    const Access *used = access_of(other, target->field, target->level);
    if (!used) continue;
    if (!only_at(written->writes, target) || !only_at(used->reads, target) || !only_at(used->writes, target))
      return false;
    for (int d = 0; d < target->count; d++)
      if (field_mirrors_last(target->field, d) && used->reads.count) return false;
  }
  return true;
}

static void merge(Context *ctx, EquationList *first, Stmt *second) {
  Rewriter forward = {.ctx = ctx};
  EACH (i, *first) rewriter_set(&forward, first->items[i].target, first->items[i].value);
  stmt_rewrite(second, &forward);
  const EquationList *later = nest_equations(second);
  EACH (i, *later) {
    int at = 0;
    while (at < first->count && first->items[at].target != later->items[i].target) at++;
    if (at == first->count) PUSH(ctx, *first, later->items[i]);
    first->items[at] = later->items[i];
  }
}

// Bounds the depth of forwarded values, and the time that a C compiler takes over a cluster.
static bool has_room(Context *ctx, const EquationList *equations) {
  Graph graph = {0};
  EACH (i, *equations) {
    if (equations->items[i].value->depth > DEEPEST_VALUE) return false;
    graph_add(ctx, &graph, equations->items[i].value);
  }
  return equations->count < MOST_EQUATIONS && graph.nodes.count < LARGEST_CLUSTER;
}

typedef struct {
  Stmt *stmt;
  Accesses accesses;
} Known;

// The earlier nest that `own` can join, or NULL.
static Known *find_partner(Context *ctx, Known *earlier, int count, const Known *own) {
  for (int i = count - 1; i >= 0 && i >= count - FARTHEST_MOVE && earlier[i].stmt->nest; i--) {
    Known *other = &earlier[i];
    const EquationList *equations = map_equations(other->stmt);
    if (equations && !other->stmt->nest->copies_level && same_domain(other->stmt->nest, own->stmt->nest) &&
        meet_pointwise(&other->accesses, &own->accesses) &&
        meet_pointwise(&own->accesses, &other->accesses) && has_room(ctx, equations))
      return other;
    if (accesses_conflict(&other->accesses, &own->accesses)) break;
  }
  return NULL;
}

static void fuse_list(Program *program, StmtList *list, Stmt *loop, void *data) {
  (void)loop, (void)data;
  Context *ctx = program->ctx;
  LIST(Known) kept = {0};
  EACH (i, *list) {
    Known own = {.stmt = list->items[i]};
    if (own.stmt->nest) own.accesses = analyse_stmt(ctx, own.stmt);
    const bool movable = own.stmt->nest && map_equations(own.stmt) && !own.stmt->nest->copies_level;
    Known *partner = movable ? find_partner(ctx, kept.items, kept.count, &own) : NULL;
    if (!partner) {
      PUSH(ctx, kept, own);
      continue;
    }
    merge(ctx, nest_equations(partner->stmt), own.stmt);
    partner->accesses = analyse_stmt(ctx, partner->stmt);
    program_remark(program, "fuse", own.stmt->pos, "joins the nest of line %d", partner->stmt->pos.line);
  }
  list->count = kept.count;
  EACH (i, kept) list->items[i] = kept.items[i].stmt;
}

void fuse(Program *program, const PassOptions *options) {
  (void)options;
  program_visit_lists(program, fuse_list, NULL);
}
