// Values that are computed beforehand, by nests of their own, into scratch arrays. Reductions and scans
// are cut at fixed places, so their results do not depend on threads or tiles.
#include "front/lower/lowering.h"
#include "ir/access.h"

enum { CHUNK = 1024 }; // entries in each partial result along one axis

static bool has_shape(const Field *field, Type type, int rank, const Var *const *vars) {
  if (field->type != type || field->rank != rank) return false;
  for (int d = 0; d < rank; d++)
    if (field->axes[d] != vars[d]->axis) return false;
  return true;
}

static Field *take_scratch(Lowering *l, Pos pos, Type type, int rank, const Var *const *vars) {
  EACH (i, l->scratch) {
    Scratch *scratch = &l->scratch.items[i];
    if (scratch->busy || !has_shape(scratch->field, type, rank, vars)) continue;
    scratch->busy = true;
    return scratch->field;
  }
  PUSH(l->ctx, l->scratch,
       (Scratch){program_add_array(l->program, "scratch", pos, ORIGIN_TEMPORARY, type, rank, vars), true});
  return LAST(l->scratch).field;
}

void release_scratch(Lowering *l) {
  EACH (i, l->scratch) l->scratch.items[i].busy = false;
}

// The dimensions of a domain that are among `vars`, as independent ones.
static Nest project(Context *ctx, const Nest *domain, VarSet vars) {
  Nest part = {0};
  EACH (i, domain->boxes) PUSH(ctx, part.boxes, domain->boxes.items[i]);
  for (int d = 0; d < domain->rank; d++) {
    if (!(domain->dimensions[d].var->bit & vars)) continue;
    EACH (i, part.boxes)
      for (int side = LOW; side <= HIGH; side++)
        part.boxes.items[i].bounds[part.rank][side] = domain->boxes.items[i].bounds[d][side];
    part.dimensions[part.rank++] = (Dimension){.var = domain->dimensions[d].var};
  }
  if (!part.rank) part.boxes.count = 1;
  return part;
}

static Nest extend(Context *ctx, const Nest *domain, const Var *var, int direction, Range range) {
  Nest wider = project(ctx, domain, ~(VarSet)0);
  EACH (i, wider.boxes) {
    wider.boxes.items[i].bounds[wider.rank][LOW] = range.first;
    wider.boxes.items[i].bounds[wider.rank][HIGH] = range.last;
  }
  wider.dimensions[wider.rank++] = (Dimension){.var = var, .direction = direction};
  return wider;
}

static Nest point_domain(Context *ctx) {
  Nest domain = {0};
  PUSH(ctx, domain.boxes, (Box){.bounds = {{NULL}}});
  return domain;
}

// The entry of a new scratch array that belongs to each point of a domain.
static const Expr *scratch_entry(Lowering *l, Pos pos, Type type, const Nest *domain) {
  const Var *vars[MOST_RANK] = {0};
  const Expr *indices[MOST_RANK] = {0};
  int rank = 0;
  for (int d = 0; d < domain->rank; d++) {
    if (nest_is_pinned(domain, d)) continue;
    vars[rank] = domain->dimensions[d].var;
    indices[rank++] = expr_var(l->ctx, domain->dimensions[d].var);
  }
  return expr_read(l->ctx, take_scratch(l, pos, type, rank, vars), 0, indices);
}

const Expr *stage(Lowering *l, Pos pos, const Expr *e, const Nest *domain) {
  const Nest part = project(l->ctx, domain, e->vars);
  const Expr *entry = scratch_entry(l, pos, e->type, &part);
  emit_stmt(l, stmt_nest(l->ctx, pos, &part, one_equation(l->ctx, entry, e)));
  return entry;
}

// What surrounds an expression.
typedef struct {
  Lowering *l;
  Pos pos;
  const Nest *domain; // the variables over which a value can be staged
  VarSet repeating;   // every variable that takes several values
} Surroundings;

static const Expr *stage_loop(Rewriter *rewriter, const Expr *e);

static const Expr *stage_within(Lowering *l, Pos pos, const Expr *e, const Nest *domain, VarSet repeating) {
  for (int d = 0; d < domain->rank; d++)
    if (!nest_is_pinned(domain, d)) repeating |= domain->dimensions[d].var->bit;
  Surroundings around = {l, pos, domain, repeating};
  return e->loops ? rewrite(&(Rewriter){.ctx = l->ctx, .replace = stage_loop, .data = &around}, e) : e;
}

const Expr *stage_loops(Lowering *l, Pos pos, const Expr *e, const Nest *domain) {
  return stage_within(l, pos, e, domain, 0);
}

static Range loop_range(const Expr *e) { return (Range){e->args[REDUCE_FIRST], e->args[REDUCE_LAST]}; }

// A reduction that stays where it is, with the loops inside it staged.
static const Expr *stage_operand(const Surroundings *around, const Expr *e) {
  Context *ctx = around->l->ctx;
  const Range range = loop_range(e);
  Nest domain = project(ctx, around->domain, ~e->var->bit);
  if (e->var->axis && domain.rank < MOST_RANK && !range.first->vars && !range.last->vars)
    domain = extend(ctx, &domain, e->var, 0, range);
  const Expr *operand =
      stage_within(around->l, around->pos, e->args[REDUCE_OPERAND], &domain, around->repeating | e->var->bit);
  return expr_reduce(ctx, e->op, e->var, operand, range.first, range.last);
}

typedef struct {
  const Var *var;
  Range range; // of the chunks that a loop touches
  Range part;  // of the loop, within one chunk
} Chunks;

static Chunks chunks_of(Lowering *l, Pos pos, const Expr *loop) {
  Context *ctx = l->ctx;
  const Expr *length = expr_integer(ctx, CHUNK);
  const Expr *count =
      expr_binary(ctx, OP_IDIV, expr_plus(ctx, axis_size(ctx, loop->var->axis), CHUNK - 1), length);
  Axis *axis = hidden_axis(l, "chunk", pos, 0, count);
  const Var *var = NEW(ctx, (Var){"chunk", axis, (VarSet)1 << CHUNK_BIT, 0, (int64_t)1 << 40});
  const Expr *start = expr_binary(ctx, OP_MUL, expr_var(ctx, var), length);
  return (Chunks){var, axis_range(ctx, axis, NULL),
                  range_meet(ctx, loop_range(loop), (Range){start, expr_plus(ctx, start, CHUNK - 1)})};
}

// A reduction to one value: partial results in parallel, then a short serial loop over them.
static const Expr *stage_partials(const Surroundings *around, const Expr *e) {
  Context *ctx = around->l->ctx;
  const Nest point = point_domain(ctx);
  e = stage_operand(&(Surroundings){around->l, around->pos, &point, 0}, e);
  const Expr *partial = e->args[REDUCE_OPERAND];
  const Var *var = e->var;
  Range range = loop_range(e);
  if (partial->kind != EXPR_REDUCE || !partial->var->axis || !partial->var->axis->size) {
    const Chunks chunks = chunks_of(around->l, around->pos, e);
    partial = expr_reduce(ctx, e->op, var, partial, chunks.part.first, chunks.part.last);
    var = chunks.var;
    range = chunks.range;
  }
  const Nest domain = extend(ctx, &point, var, 0, range);
  return expr_reduce(ctx, e->op, var, stage(around->l, around->pos, partial, &domain), range.first,
                     range.last);
}

const Expr *scan_as_reduction(Context *ctx, const Expr *scan) {
  const Expr *last = expr_binary(ctx, OP_MIN, scan->args[REDUCE_LAST], scan->args[SCAN_UNTIL]);
  return expr_reduce(ctx, scan->op, scan->var, scan->args[REDUCE_OPERAND], scan->args[REDUCE_FIRST], last);
}

// The total of a running array up to `until`, which may lie outside the range that was computed.
static const Expr *total_until(Context *ctx, Op op, const Expr *entry, const Var *var, Range range,
                               const Expr *until) {
  const Expr *index = expr_binary(ctx, OP_MIN, until, range.last);
  const Expr *total = expr_substitute(ctx, entry, var, expr_binary(ctx, OP_MAX, index, expr_integer(ctx, 0)));
  return expr_where(ctx, expr_binary(ctx, OP_GE, index, range.first), total,
                    expr_identity(ctx, op, entry->type));
}

// Emits the running totals of `term` along `var`, for each point of a domain. Returns their entry.
static const Expr *stage_running(Lowering *l, Pos pos, Op op, const Expr *term, const Nest *outer,
                                 const Var *var, Range range) {
  Context *ctx = l->ctx;
  const Nest domain = extend(ctx, outer, var, 1, range);
  const Expr *entry = scratch_entry(l, pos, term->type, &domain);
  const Expr *before = total_until(ctx, op, entry, var, range, expr_plus(ctx, expr_var(ctx, var), -1));
  emit_stmt(l, stmt_nest(ctx, pos, &domain, one_equation(ctx, entry, expr_binary(ctx, op, before, term))));
  return entry;
}

// A scan with no other axis: chunks run in parallel, and then take the total of those before them.
static const Expr *stage_chunked_scan(const Surroundings *around, const Expr *scan, const Expr *operand) {
  Lowering *l = around->l;
  Context *ctx = l->ctx;
  const Chunks chunks = chunks_of(l, around->pos, scan);
  const Range whole = loop_range(scan);
  Axis *axis = hidden_axis(l, "offset", around->pos, CHUNK, NULL);
  const Var *offset = NEW(ctx, (Var){"offset", axis, (VarSet)1 << OFFSET_BIT, 0, CHUNK - 1});
  const Range offsets = axis_range(ctx, axis, NULL);
  const Expr *length = expr_integer(ctx, CHUNK), *identity = expr_identity(ctx, scan->op, scan->type);
  const Expr *start = expr_binary(ctx, OP_MUL, expr_var(ctx, chunks.var), length);
  const Expr *index = expr_binary(ctx, OP_ADD, start, expr_var(ctx, offset));
  const Expr *safe =
      expr_binary(ctx, OP_MAX, expr_binary(ctx, OP_MIN, index, whole.last), expr_integer(ctx, 0));
  const Expr *term = expr_substitute(ctx, operand, scan->var, expr_entry(ctx, scan->var->axis, safe));
  term = expr_where(ctx, expr_between(ctx, index, whole.first, whole.last), term, identity);

  const Nest point = point_domain(ctx), by_chunk = extend(ctx, &point, chunks.var, 0, chunks.range);
  const Expr *within = stage_running(l, around->pos, scan->op, term, &by_chunk, offset, offsets);
  const Expr *chunk_total = expr_substitute(ctx, within, offset, offsets.last);
  const Expr *carried =
      stage_running(l, around->pos, scan->op, chunk_total, &point, chunks.var, chunks.range);

  const Expr *until = expr_binary(ctx, OP_MIN, scan->args[SCAN_UNTIL], whole.last);
  const Expr *stored = expr_binary(ctx, OP_MAX, until, expr_integer(ctx, 0));
  const Expr *chunk = expr_binary(ctx, OP_IDIV, stored, length);
  within = expr_substitute(ctx, expr_substitute(ctx, within, chunks.var, chunk), offset,
                           expr_binary(ctx, OP_MOD, stored, length));
  carried = total_until(ctx, scan->op, carried, chunks.var, chunks.range, expr_plus(ctx, chunk, -1));
  return expr_where(ctx, expr_binary(ctx, OP_GE, until, whole.first),
                    expr_binary(ctx, scan->op, carried, within), identity);
}

static const Expr *stage_scan(Rewriter *rewriter, const Expr *scan) {
  const Surroundings *around = rewriter->data;
  Context *ctx = rewriter->ctx;
  const Range range = loop_range(scan);
  const Expr *whole =
      expr_reduce(ctx, scan->op, scan->var, scan->args[REDUCE_OPERAND], range.first, range.last);
  const Nest outer = project(ctx, around->domain, whole->vars);
  if (around->l->inlining || nest_vars(&outer) != whole->vars || outer.rank == MOST_RANK)
    return rewrite(rewriter, scan_as_reduction(ctx, scan));
  scan = expr_scan(ctx, stage_operand(&(Surroundings){around->l, around->pos, &outer, whole->vars}, whole),
                   rewrite(rewriter, scan->args[SCAN_UNTIL]));
  const Expr *operand = scan->args[REDUCE_OPERAND];
  if (!outer.rank && scan->var->axis->size) return stage_chunked_scan(around, scan, operand);
  const Expr *entry = stage_running(around->l, around->pos, scan->op, operand, &outer, scan->var, range);
  return total_until(ctx, scan->op, entry, scan->var, range, scan->args[SCAN_UNTIL]);
}

static const Expr *stage_loop(Rewriter *rewriter, const Expr *e) {
  const Surroundings *around = rewriter->data;
  if (!e->loops) return e;
  if (e->kind == EXPR_SCAN) return stage_scan(rewriter, e);
  if (e->kind != EXPR_REDUCE) return NULL;
  const Nest own = project(rewriter->ctx, around->domain, e->vars);
  const bool is_long = e->var->axis && e->var->axis->size, repeats = (around->repeating & ~e->vars) != 0;
  if (!is_long || around->l->inlining || nest_vars(&own) != e->vars || (e->vars && !repeats))
    return stage_operand(around, e);
  const Surroundings alone = {around->l, around->pos, &own, e->vars};
  e = e->vars || e->args[REDUCE_LAST]->loops ? stage_operand(&alone, e) : stage_partials(&alone, e);
  return repeats ? stage(around->l, around->pos, e, &own) : e;
}

static bool reads_arrays(Context *ctx, const Expr *e) {
  const Accesses accesses = analyse_expr(ctx, e);
  EACH (i, accesses.buffers)
    if (accesses.buffers.items[i]->field->rank) return true;
  return false;
}

const Expr *stage_for_host(Lowering *l, Pos pos, const Expr *e, bool kept) {
  const Nest point = point_domain(l->ctx);
  e = stage_loops(l, pos, e, &point);
  if (!e->reads) return e;
  if (l->inlining) {
    const Accesses accesses = analyse_expr(l->ctx, e);
    EACH (i, accesses.buffers)
      l->inlining->failed |=
          kept && map_get_pointer(&l->inlining->assigned, accesses.buffers.items[i]->field);
    return e;
  }
  if (!kept) return reads_arrays(l->ctx, e) ? stage(l, pos, e, &point) : e;
  const Expr *entry = expr_read(
      l->ctx, program_add_array(l->program, "bound", pos, ORIGIN_TEMPORARY, e->type, 0, NULL), 0, NULL);
  emit_stmt(l, stmt_nest(l->ctx, pos, NULL, one_equation(l->ctx, entry, e)));
  return entry;
}
