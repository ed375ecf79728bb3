// A statement reads everything before it writes anything. Where its nests would not, values go through
// scratch arrays.
#include "front/lower/lowering.h"
#include "ir/access.h"

typedef struct {
  Lowering *l;
  const Piece *pieces;
  int count;
  bool together; // one nest does all the stores
} Group;

const Expr *domain_holds(Context *ctx, const Nest *domain) {
  const Expr *any = expr_integer(ctx, 0);
  EACH (i, domain->boxes) {
    const Expr *all = expr_integer(ctx, 1);
    for (int d = 0; d < domain->rank; d++) {
      const Expr *const *bounds = domain->boxes.items[i].bounds[d];
      const Expr *var = expr_var(ctx, domain->dimensions[d].var);
      all = expr_binary(ctx, OP_AND, all, expr_between(ctx, var, bounds[LOW], bounds[HIGH]));
    }
    any = expr_binary(ctx, OP_OR, any, all);
  }
  return any;
}

void equation_restrict(Context *ctx, Equation *equation, const Expr *guard) {
  if (equation->guard) guard = expr_binary(ctx, OP_AND, guard, equation->guard);
  equation->guard = expr_is(guard, 1) ? NULL : guard;
}

static bool same_buffer(const Expr *a, const Expr *b) { return a->field == b->field && a->level == b->level; }

static bool can_run_together(const Piece *pieces, int count) {
  for (int i = 1; i < count; i++) {
    if (!same_domain(&pieces[0].domain, &pieces[i].domain) || nest_is_ordered(&pieces[0].domain) ||
        nest_is_ordered(&pieces[i].domain))
      return false;
    for (int j = 0; j < i; j++)
      if (same_buffer(pieces[i].equation.target, pieces[j].equation.target)) return false;
  }
  return true;
}

// True if a read lies in another slice than the one that a piece writes. Images are refreshed as soon as
// the cells around them are written, so a read that may be one must stay in its own column.
static bool in_another_slice(const Piece *piece, const Expr *read) {
  const Expr *target = piece->equation.target;
  int slices = 0, others = 0;
  for (int d = 0; d < target->count; d++) {
    const SplitIndex mine = index_split(index_before_lookup(read->args[d])),
                     written = index_split(target->args[d]);
    const int dimension = nest_dimension(&piece->domain, target->args[d]);
    const bool one_index =
        dimension >= 0 ? nest_is_pinned(&piece->domain, dimension) && read->args[d]->kind != EXPR_LOOKUP
                       : target->field->axes[d]->kind == AXIS_TIME && expr_is_uniform(target->args[d]);
    // A slot that is out of range is read at slot 0, but that value is not used.
    if (one_index && mine.base == written.base && mine.offset != written.offset)
      slices++;
    else
      others += read->args[d] != target->args[d];
  }
  return slices && (!others || !field_has_images(target->field));
}

// True if some store that runs before or beside piece `own` can change what `e` reads.
static bool is_hazard(const Group *group, int own, const Expr *e) {
  if (!e->reads) return false;
  const Accesses accesses = analyse_expr(group->l->ctx, e);
  for (int i = 0; i < (group->together ? group->count : own + 1); i++) {
    const Piece *writer = &group->pieces[i];
    const Expr *target = writer->equation.target;
    const Access *access = access_of(&accesses, target->field, target->level);
    if (!access) continue;
    if ((i != own && !group->together) || nest_is_ordered(&writer->domain)) return true;
    EACH (r, access->reads)
      if (access->reads.items[r] != target && !in_another_slice(writer, access->reads.items[r])) return true;
  }
  return false;
}

static const Expr *made_safe(const Group *group, int own, const Expr *e) {
  const Piece *piece = &group->pieces[own];
  e = stage_loops(group->l, piece->pos, e, &piece->domain);
  return !group->l->inlining && is_hazard(group, own, e) ? stage(group->l, piece->pos, e, &piece->domain) : e;
}

static Equation safe_equation(const Group *group, int own) {
  const Piece *piece = &group->pieces[own];
  Equation equation = piece->equation;
  const Expr *indices[MOST_RANK] = {0};
  for (int d = 0; d < equation.target->count; d++)
    indices[d] = made_safe(group, own, equation.target->args[d]);
  equation.target = expr_with_args(group->l->ctx, equation.target, indices);
  equation.value = made_safe(group, own, equation.value);
  if (equation.guard) equation.guard = made_safe(group, own, equation.guard);
  if (piece->accumulates)
    equation.value = updated(group->l->ctx, equation.target, piece->op, equation.value, piece->real);
  return equation;
}

void emit_pieces(Lowering *l, Piece *pieces, int count) {
  Group group = {l, pieces, count, can_run_together(pieces, count)};
  if (l->inlining) {
    // Within one column, stores are simultaneous as they stand.
    for (int i = 0; i < count; i++)
      l->inlining->failed |=
          nest_is_ordered(&pieces[i].domain) || !same_domain(&pieces[0].domain, &pieces[i].domain);
    group.together = true;
  }
  EquationList equations = {0};
  for (int i = 0; i < count; i++) PUSH(l->ctx, equations, safe_equation(&group, i));
  for (int i = 0; i < (group.together ? 1 : count); i++) {
    const EquationList own = group.together ? equations : (EquationList){&equations.items[i], 1, 1};
    emit_stmt(l, stmt_nest(l->ctx, pieces[i].pos, &pieces[i].domain, own));
  }
}
