// Chooses rows or folded bricks for each layout, and the nests that compute a whole brick at a time.
#include "ir/layout.h"
#include "passes/passes.h"

enum { LEAST_FOLDED_REACH = 2 }; // a shorter stencil has too few loads to save, and its tiles would lean more

// The layout of a nest's targets, if they have one and each is stored at the nest's own lanes.
static const Layout *target_layout(const Nest *nest, const Accesses *accesses, LayoutKind kind) {
  const Layout *layout = NULL;
  EACH (i, accesses->buffers) {
    const Access *access = accesses->buffers.items[i];
    EACH (w, access->writes) {
      const Layout *own = access->field->layout;
      const VarSet lanes = own->rank > (kind == LAYOUT_FOLDED) ? lane_vars(nest, own, kind) : 0;
      if ((layout && layout != own) || !lanes) return NULL;
      layout = own;
      for (int d = -slot_rank(access->field); d < own->rank; d++) {
        const Expr *index = access->writes.items[w]->args[d + slot_rank(access->field)];
        const bool spanned = d >= 0 && spans_lanes(own, kind, d);
        if (spanned ? index->kind != EXPR_VAR || index->var->axis != own->axes[d]
                    : (index->vars & lanes) != 0)
          return NULL;
      }
    }
  }
  return layout;
}

static bool allows_rows(const Layout *layout) {
  if (!type_is_real(layout->type) || !layout->rank) return false;
  const AxisKind last = layout->axes[layout->rank - 1]->kind;
  return last == AXIS_SPACE || last == AXIS_PLAIN;
}

static bool allows_folding(const Layout *layout) {
  if (!allows_rows(layout) || layout->rank < 2) return false;
  for (int d = first_folded(layout); d < layout->rank; d++)
    if (layout->axes[d]->kind != AXIS_SPACE) return false;
  return true;
}

static VarSet innermost_var(const Nest *nest) { return nest->dimensions[nest->rank - 1].var->bit; }

// Reads in the innermost loop that take a load for each lane.
static int count_gathers(const Nest *nest, const Accesses *accesses, const Layout *layout) {
  const VarSet lanes = lane_vars(nest, layout, layout->kind);
  int gathers = 0;
  EACH (i, accesses->buffers)
    EACH (r, accesses->buffers.items[i]->reads) {
      const Expr *read = accesses->buffers.items[i]->reads.items[r];
      gathers +=
          (read->vars & lanes) && (read->vars & innermost_var(nest)) && !is_vector_load(read, layout, lanes);
    }
  return gathers;
}

static int reach_across_rows(const Accesses *accesses, const Layout *layout) {
  int widest = 0;
  EACH (i, accesses->buffers) {
    const Access *access = accesses->buffers.items[i];
    if (access->field->layout != layout) continue;
    const Reach reach = access_reach(access, first_folded(layout) + slot_rank(access->field));
    if (reach.high - reach.low > widest) widest = reach.high - reach.low;
  }
  return (widest + 1) / 2;
}

static bool has_pinned_dimension(const Nest *nest) {
  for (int d = 0; d < nest->rank; d++)
    if (nest_is_pinned(nest, d)) return true;
  return false;
}

// Above zero if a nest does better with its layout folded, and below zero if it does better with rows.
static int folding_gain(const Nest *nest, const Accesses *accesses, Layout *layout) {
  enum { DECISIVE = 100 };
  if (has_pinned_dimension(nest)) return 0;
  const bool as_rows = target_layout(nest, accesses, LAYOUT_ROWS) == layout;
  const bool as_bricks = target_layout(nest, accesses, LAYOUT_FOLDED) == layout;
  if (as_rows != as_bricks) return as_bricks ? DECISIVE : -DECISIVE;
  if (!as_rows) return 0;
  layout->kind = LAYOUT_FOLDED;
  const int folded_gathers = count_gathers(nest, accesses, layout);
  layout->kind = LAYOUT_ROWS;
  if (folded_gathers > count_gathers(nest, accesses, layout)) return -DECISIVE;
  return layout->rank > 2 && reach_across_rows(accesses, layout) >= LEAST_FOLDED_REACH;
}

static LayoutKind choose_kind(Layout *layout, NestList nests, const Accesses *accesses,
                              const PassOptions *options) {
  if (options->on_device || options->layout == LAYOUT_ROWS || !allows_folding(layout)) return LAYOUT_ROWS;
  if (options->layout == LAYOUT_FOLDED) return LAYOUT_FOLDED;
  bool any_loop = false;
  EACH (i, nests) any_loop |= nests.items[i].loop != NULL;
  int gain = 0;
  EACH (i, nests)
    if (nests.items[i].loop || !any_loop)
      gain += folding_gain(nests.items[i].stmt->nest, &accesses[i], layout);
  return gain > 0 ? LAYOUT_FOLDED : LAYOUT_ROWS;
}

// A nest whose lanes would all be computed one by one is left as it is.
static bool gains_from_vectors(const Nest *nest, const Accesses *accesses, const Layout *layout) {
  const VarSet lanes = lane_vars(nest, layout, layout->kind);
  bool any_read = false;
  EACH (i, accesses->buffers)
    EACH (r, accesses->buffers.items[i]->reads) {
      const Expr *read = accesses->buffers.items[i]->reads.items[r];
      if (is_vector_load(read, layout, lanes)) return true;
      any_read |= (read->vars & lanes) != 0;
    }
  return !any_read;
}

// Control flow inside a sweep must be the same for every lane.
static bool lanes_agree(Context *ctx, const Nest *nest, VarSet lanes) {
  const StmtList all = all_statements(ctx, nest->body);
  EACH (i, all)
    EACH (v, all.items[i]->values)
      if (all.items[i]->values.items[v]->vars & lanes) return false;
  return true;
}

// Tiles are cut on the bricks of the grid's own layouts. A slice or a coarser copy has other bricks.
static bool suits_tiles(const Nest *nest, const Layout *layout) {
  for (int g = 0; nest->placing && g < nest->grid_rank; g++)
    if (nest->placing != PLACED_BY_INDEX || nest->anchors[g].offset) return false;
  return !nest->placing || layout->rank >= nest->grid_rank;
}

// A brick at the end of an axis loads whole bricks beyond it.
static void round_halo(Layout *layout) {
  for (int d = first_folded(layout); d <= first_folded(layout) + 1; d++)
    for (int side = LOW; side <= HIGH; side++) layout->halo[d][side] = whole_bricks(layout->halo[d][side]);
}

// The type of all a nest's targets, if that is real and each is at the variable's own index.
static bool has_real_columns(const Accesses *accesses, const Var *var, Type *type) {
  *type = TYPE_COUNT;
  EACH (i, accesses->buffers)
    EACH (w, accesses->buffers.items[i]->writes) {
      const Expr *target = accesses->buffers.items[i]->writes.items[w];
      const int own = field_dimension(target->field, var->axis);
      if (own < 0 || target->args[own]->kind != EXPR_VAR ||
          (*type != TYPE_COUNT && *type != target->field->type))
        return false;
      *type = target->field->type;
      for (int d = 0; d < target->count; d++)
        if (target->args[d]->reads) return false;
    }
  return type_is_real(*type);
}

// A sweep along rows has no neighbours in memory to work on at once. Its lanes are then neighbouring
// columns, gathered one entry at a time, so that their recurrences overlap.
static const Layout *across_columns(Context *ctx, const Nest *nest, const Accesses *accesses) {
  int d = nest->rank - 1;
  if (d < 1 || !nest->dimensions[d].direction) return NULL;
  while (d > 0 && nest->dimensions[d].direction) d--;
  const Var *var = nest->dimensions[d].var;
  Layout layout = {.kind = LAYOUT_ROWS, .rank = 1, .axes = {var->axis}};
  if (nest->dimensions[d].direction || !has_real_columns(accesses, var, &layout.type) ||
      !allows_rows(&layout))
    return NULL;
  return lanes_agree(ctx, nest, var->bit) ? NEW(ctx, layout) : NULL;
}

void vectorize(Program *program, const PassOptions *options) {
  Context *ctx = program->ctx;
  const NestList nests = program_nests(program);
  Accesses *accesses = NEW_ARRAY(ctx, Accesses, nests.count);
  EACH (i, nests) accesses[i] = analyse(ctx, nests.items[i].stmt->nest->body);
  EACH (i, program->layouts)
    if (allows_rows(program->layouts.items[i])) program->layouts.items[i]->kind = LAYOUT_ROWS;
  EACH (i, program->layouts) {
    Layout *layout = program->layouts.items[i];
    if (layout->kind) layout->kind = choose_kind(layout, nests, accesses, options);
    if (layout->kind == LAYOUT_FOLDED) round_halo(layout);
  }
  EACH (i, nests) {
    Nest *nest = nests.items[i].stmt->nest;
    for (LayoutKind kind = LAYOUT_ROWS; kind <= LAYOUT_FOLDED; kind++) {
      const Layout *layout = target_layout(nest, &accesses[i], kind);
      if (layout && layout->kind == kind && suits_tiles(nest, layout) &&
          gains_from_vectors(nest, &accesses[i], layout) &&
          lanes_agree(ctx, nest, lane_vars(nest, layout, kind)))
        nest->vector_layout = layout;
    }
    if (!nest->vector_layout && !options->on_device)
      nest->vector_layout = across_columns(ctx, nest, &accesses[i]);
    if (!nest->vector_layout && nests.items[i].loop && nest->rank > 1 && !nest->spread)
      program_remark(
          program, "vectorize", nests.items[i].stmt->pos,
          "declined: its targets are not reals of one layout, or its reads do not lie along their rows");
  }
}
