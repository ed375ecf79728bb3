// Places the nests of each loop on its grid, so that the runtime can run them in skewed tiles. The runtime
// works out the lags from the distances that access_is_local gives, on the buffers really in use, and ends
// a tile wherever a dependence is not local; the remarks say where that will happen.
#include <stdlib.h>

#include "ir/print.h"
#include "passes/passes.h"

enum { LARGEST_SCALE = 1 << 20 };

typedef struct {
  Program *program;
  Accesses accesses; // of the whole loop
  AxisList grid;
} Loop;

// The last space axes of the field with most of them that the loop both reads and writes.
static AxisList find_grid(Context *ctx, const Accesses *accesses) {
  AxisList best = {0};
  EACH (i, accesses->buffers) {
    const Field *field = accesses->buffers.items[i]->field;
    AxisList own = {0};
    for (int d = 0; d < field->rank; d++)
      if (field->axes[d]->kind == AXIS_SPACE) PUSH(ctx, own, field->axes[d]);
    if (accesses->buffers.items[i]->reads.count && accesses_write_field(accesses, field) &&
        own.count > best.count)
      best = own;
  }
  const int extra = best.count > MOST_GRID ? best.count - MOST_GRID : 0;
  return extra ? (AxisList){best.items + extra, MOST_GRID, 0} : best;
}

static bool spans_grid(const Field *field, AxisList grid) {
  EACH (g, grid)
    if (field_dimension(field, grid.items[g]) < 0) return false;
  return true;
}

// A use of a field that changes in the loop and covers its grid; a write if there is one.
static const Expr *leading_use(const Loop *loop, const Accesses *accesses) {
  const Expr *read = NULL;
  EACH (i, accesses->buffers) {
    const Access *access = accesses->buffers.items[i];
    if (!spans_grid(access->field, loop->grid) || !accesses_write_field(&loop->accesses, access->field))
      continue;
    if (access->writes.count) return access->writes.items[0];
    if (!read) read = access->reads.items[0];
  }
  return read;
}

// Reads `index` as scale * variable + offset.
static bool anchor_by_index(Context *ctx, const Nest *nest, const Expr *index, Anchor *anchor) {
  for (int d = 0; d < nest->rank; d++) {
    const Var *var = nest->dimensions[d].var;
    if (var->axis != anchor->axis) continue;
    *anchor = (Anchor){anchor->axis, expr_var(ctx, var), d, 1, NULL};
    return true;
  }
  anchor->position = anchor->offset = index;
  if (expr_is_uniform(index)) return true;
  const SplitIndex split = index_split(index);
  const Expr *var = split.base;
  int64_t scale = 1;
  if (expr_is_op(var, OP_MUL)) {
    const int factor = var->args[1]->kind == EXPR_NUMBER;
    scale = var->args[factor]->kind == EXPR_NUMBER ? var->args[factor]->integer : 0;
    var = var->args[!factor];
  }
  anchor->dimension = nest_dimension(nest, var);
  anchor->scale = (int)scale;
  anchor->offset = expr_integer(ctx, split.offset);
  return anchor->dimension >= 0 && scale > 0 && scale <= LARGEST_SCALE;
}

// The entry of a sample's table from which an index counts, if it belongs to the nest's own point.
static const Expr *footprint_base(Context *ctx, const Nest *nest, const Expr *index) {
  const Graph graph = graph_of(ctx, index);
  EACH (i, graph.nodes) {
    const Expr *e = graph.nodes.items[i];
    if (e->kind == EXPR_READ && e->field->origin == ORIGIN_RUNTIME && e->count == 1 &&
        nest_dimension(nest, e->args[0]) == 0)
      return e;
  }
  return NULL;
}

static Placing place_nest(const Loop *loop, Nest *nest, const Expr *use) {
  Context *ctx = loop->program->ctx;
  const Axis *first = nest->rank ? nest->dimensions[0].var->axis : NULL;
  const bool by_point = first && first->kind == AXIS_POINTS && field_dimension(use->field, first) < 0;
  nest->grid_rank = loop->grid.count;
  EACH (g, loop->grid) {
    Anchor *anchor = &nest->anchors[g];
    *anchor = (Anchor){.axis = loop->grid.items[g]};
    const Expr *index = index_before_lookup(use->args[field_dimension(use->field, anchor->axis)]);
    if (nest->spread)
      anchor->position = index->kind == EXPR_ENTRY ? index : NULL;
    else if (by_point)
      anchor->position = footprint_base(ctx, nest, index);
    else if (!anchor_by_index(ctx, nest, index, anchor))
      anchor->position = NULL;
    if (!anchor->position) return PLACED_NOWHERE;
  }
  return nest->spread ? PLACED_BY_CELL : by_point ? PLACED_BY_POINT : PLACED_BY_INDEX;
}

// How far an index lies from an anchor. A point's place is its node cut to the grid, which is within one
// cell of where its footprint counts from, or two below it on a staggered axis.
static bool distance_from(const Nest *nest, const Anchor *anchor, const Expr *index, Reach *reach) {
  if (nest->placing != PLACED_BY_POINT) return index_distance(index, anchor->position, reach);
  const Expr *base = index;
  while (base->kind == EXPR_OP && base->op == OP_ADD) base = base->args[0];
  if (base->kind != EXPR_READ || base->field->origin != ORIGIN_RUNTIME ||
      base->args[0] != anchor->position->args[0])
    return false;
  if (base != anchor->position || !index_distance(index, base, reach)) return false;
  *reach = (Reach){reach->low - 2, reach->high + 1};
  return true;
}

// An image is written with its source, which lies as far inside the grid as the image lies outside.
static Reach with_images(const Nest *nest, const Anchor *anchor, const Field *field, int d, Reach reach) {
  if (field->rules[d][LOW].kind <= RULE_VALUE && field->rules[d][HIGH].kind <= RULE_VALUE) return reach;
  const bool by_index = nest->placing == PLACED_BY_INDEX && anchor->scale;
  const int *margin = by_index ? nest->dimensions[anchor->dimension].margin : (int[]){0, 0};
  int most = -reach.low > reach.high ? -reach.low : reach.high;
  most += 2 * (margin[LOW] > margin[HIGH] ? margin[LOW] : margin[HIGH]) + field_mirrors_last(field, d);
  return (Reach){-most, most};
}

bool access_is_local(const Nest *nest, const Access *access, Reach reach[MOST_GRID]) {
  if (nest->placing == PLACED_NOWHERE) return false;
  for (int g = 0; g < nest->grid_rank; g++) {
    const Anchor *anchor = &nest->anchors[g];
    const int d = field_dimension(access->field, anchor->axis);
    Reach own = {0, 0};
    if (d < 0) return false;
    reach[g] = own;
    EACH (w, access->writes)
      if (access->writes.items[w]->args[d] != anchor->position) return false;
    EACH (r, access->reads) {
      if (!distance_from(nest, anchor, index_before_lookup(access->reads.items[r]->args[d]), &own))
        return false;
      own = with_images(nest, anchor, access->field, d, own);
      reach[g] = (Reach){own.low < reach[g].low ? own.low : reach[g].low,
                         own.high > reach[g].high ? own.high : reach[g].high};
    }
  }
  return true;
}

// Says why a tile cannot run past a nest, if it cannot.
static void remark_on_nest(const Loop *loop, const Stmt *s, const Accesses *accesses) {
  Program *program = loop->program;
  EACH (i, accesses->buffers) {
    const Access *access = accesses->buffers.items[i];
    const Field *field = access->field;
    Reach reach[MOST_GRID];
    if (!accesses_write_field(&loop->accesses, field) || access_is_local(s->nest, access, reach)) continue;
    if (spans_grid(field, loop->grid))
      program_remark(program, "time-tile", s->pos,
                     "a tile ends here: '%s' is swept, reduced or used far from each point", field->name);
    else if (s->nest->placing && access->writes.count && field->kind != FIELD_HISTORY)
      program_remark(program, "time-tile", s->pos,
                     "a tile ends here: '%s' is not on the grid, and changes at every step", field->name);
  }
}

static void tile_loop(Program *program, Stmt *s) {
  Context *ctx = program->ctx;
  Loop loop = {program, analyse_stmt(ctx, s), {0}};
  loop.grid = find_grid(ctx, &loop.accesses);
  if (!loop.grid.count) {
    program_remark(program, "time-tile", s->pos, "declined: the loop updates no field on space axes");
    return;
  }
  const StmtList all = all_statements(ctx, s->body);
  EACH (i, all) {
    Stmt *inner = all.items[i];
    bool host_reads = false;
    EACH (v, inner->values) host_reads |= inner->values.items[v]->reads;
    if (host_reads)
      program_remark(program, "time-tile", inner->pos,
                     "a tile ends here: the host needs the value of a field");
    if (!inner->nest) continue;
    const Accesses accesses = analyse(ctx, inner->nest->body);
    const Expr *use = nest_equations(inner) ? leading_use(&loop, &accesses) : NULL;
    if (use) inner->nest->placing = place_nest(&loop, inner->nest, use);
    remark_on_nest(&loop, inner, &accesses);
  }
}

static void tile_list(Program *program, StmtList *list, Stmt *loop, void *data) {
  (void)data;
  EACH (i, *list)
    if (!loop && stmt_is_loop(list->items[i])) tile_loop(program, list->items[i]);
}

void time_tile(Program *program, const PassOptions *options) {
  const int remarks = program->remarks.count;
  program_visit_lists(program, tile_list, NULL);
  // A device has no skewed tiles, but its streams need the places of the nests over points.
  if (options->on_device) program->remarks.count = remarks;
}
