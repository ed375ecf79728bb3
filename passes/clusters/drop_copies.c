// The new level starts as a copy of the current one. Where the first statement to assign it covers a box,
// only what lies outside that box is copied.
#include "passes/clusters/levels.h"

bool advances(Context *ctx, Stmt *s, const Field *field) {
  const StmtList all = all_statements(ctx, list_of(ctx, s));
  EACH (i, all)
    if (all.items[i]->kind == STMT_ADVANCE && all.items[i]->field == field) return true;
  return false;
}

bool is_level_copy(const Equation *equation, const Field *field) {
  const Expr *target = equation->target, *value = equation->value;
  if (target->field != field || target->level != field->direction) return false;
  if (value->kind != EXPR_READ || value->field != field || value->level != 0) return false;
  for (int d = 0; d < target->count; d++)
    if (target->args[d] != value->args[d]) return false;
  return true;
}

static const Expr *read_current_level(Rewriter *rewriter, const Expr *e) {
  const Field *field = rewriter->data;
  if (!e->reads) return e;
  if (e->kind != EXPR_READ || e->field != field || e->level != field->direction) return NULL;
  e = rewrite_operands(rewriter, e);
  return expr_read(rewriter->ctx, e->field, 0, e->args);
}

// The parts of `whole` outside `hole`: a slab on each side along each axis, each within the earlier axes
// of the hole. An empty hole leaves overlapping slabs that cover everything.
static BoxList box_minus(Context *ctx, int rank, Box whole, const Box *hole) {
  BoxList slabs = {0};
  for (int d = 0; d < rank; d++)
    for (int side = LOW; side <= HIGH; side++) {
      if (hole->bounds[d][side] == whole.bounds[d][side]) continue;
      Box slab = whole;
      const Expr *beside = expr_plus(ctx, hole->bounds[d][side], side == LOW ? -1 : 1);
      slab.bounds[d][!side] = expr_binary(ctx, side == LOW ? OP_MIN : OP_MAX, beside, whole.bounds[d][!side]);
      PUSH(ctx, slabs, slab);
    }
  return slabs;
}

// Cuts from a copy what a nest assigns. False if that is not known.
static bool subtract(Context *ctx, Nest *copy, const Stmt *writer, const Accesses *accesses) {
  const Nest *nest = writer->nest;
  if (!map_equations(writer) || nest->rank != copy->rank) return false;
  if (same_domain(copy, nest)) {
    copy->boxes.count = 0;
    return true;
  }
  if (copy->boxes.count != 1 || nest->boxes.count != 1) return false;
  for (int d = 0; d < nest->rank; d++)
    for (int side = LOW; side <= HIGH; side++)
      if (reads_written(ctx, nest->boxes.items[0].bounds[d][side], accesses)) return false;
  copy->hole = arena_copy(ctx, &nest->boxes.items[0], sizeof(Box));
  copy->boxes = box_minus(ctx, copy->rank, copy->boxes.items[0], &nest->boxes.items[0]);
  return true;
}

static bool writes(const Accesses *accesses, const Field *field, int level) {
  const Access *access = access_of(accesses, field, level);
  return access && access->writes.count;
}

// Moves the copy at `at` down to the first statement that needs it, and shrinks it there.
static void sink_copy(Context *ctx, StmtList *body, int at) {
  Stmt *copy = body->items[at];
  Field *field = nest_equations(copy)->items[0].target->field;
  Rewriter current = {.ctx = ctx, .replace = read_current_level, .data = field};
  list_remove(body, at);
  for (;; at++) {
    Stmt *s = body->items[at];
    const Accesses accesses = analyse_stmt(ctx, s);
    const bool assigns = writes(&accesses, field, field->direction),
               uses = access_of(&accesses, field, field->direction);
    if (writes(&accesses, field, 0) || (uses && !nest_equations(s)) || advances(ctx, s, field)) break;
    if (assigns && !subtract(ctx, copy->nest, s, &accesses)) break;
    if (uses) stmt_rewrite(s, &current);
    if (!assigns) continue;
    // Where the copy and the statement are disjoint, the order is the one that lets storage fold.
    at += field->depth > 0;
    break;
  }
  copy->nest->copies_level = false;
  if (copy->nest->boxes.count) list_insert(ctx, body, at, copy);
}

static void drop_in_list(Program *program, StmtList *list, Stmt *loop, void *data) {
  (void)loop, (void)data;
  for (int i = list->count - 1; i >= 0; i--)
    if (list->items[i]->nest && list->items[i]->nest->copies_level) sink_copy(program->ctx, list, i);
}

void drop_copies(Program *program, const PassOptions *options) {
  (void)options;
  program_visit_lists(program, drop_in_list, NULL);
}
