#include "ir/layout.h"

#include "support/text.h"

bool spans_lanes(const Layout *layout, LayoutKind kind, int dimension) {
  if (kind == LAYOUT_FOLDED)
    return dimension == first_folded(layout) || dimension == first_folded(layout) + 1;
  return kind == LAYOUT_ROWS && dimension == layout->rank - 1;
}

const char *fold_macro(Context *ctx, const Layout *layout, int dimension) {
  if (!spans_lanes(layout, layout->kind, dimension)) return NULL;
  const char *what = layout->kind == LAYOUT_ROWS         ? "LANES"
                     : dimension == first_folded(layout) ? "FOLD_X"
                                                         : "FOLD_Y";
  return format(ctx, "STN_%s_%s", what, layout->type == TYPE_F32 ? "F32" : "F64");
}

VarSet lane_vars(const Nest *nest, const Layout *layout, LayoutKind kind) {
  VarSet vars = 0;
  for (int d = 0; d < layout->rank; d++) {
    if (!spans_lanes(layout, kind, d)) continue;
    int n = 0;
    while (n < nest->rank && nest->dimensions[n].var->axis != layout->axes[d]) n++;
    if (n == nest->rank || nest->dimensions[n].direction) return 0;
    vars |= nest->dimensions[n].var->bit;
  }
  return vars;
}

// True if an index is a lane's own variable plus something that all lanes share.
static bool moves_with_lanes(const Expr *index, const Axis *axis, VarSet lanes, bool constant_shift) {
  index = index_split(index).base;
  while (index && !constant_shift && (expr_is_op(index, OP_ADD) || expr_is_op(index, OP_SUB)) &&
         !(index->args[1]->vars & lanes))
    index = index->args[0];
  return index && index->kind == EXPR_VAR && index->var->axis == axis && (index->var->bit & lanes);
}

bool is_vector_load(const Expr *read, const Layout *layout, VarSet lanes) {
  const Field *field = read->field;
  const Layout *own = field->layout;
  if (own->type != layout->type || own->kind != layout->kind) return false;
  if (slot_rank(field) && (read->args[0]->vars & lanes)) return false;
  const int apart =
      layout->kind == LAYOUT_ROWS ? layout->rank - own->rank : first_folded(layout) - first_folded(own);
  const bool constant_shift = layout->kind == LAYOUT_FOLDED || field->region.count;
  for (int d = 0; d < own->rank; d++) {
    const Expr *index = read->args[d + slot_rank(field)];
    if (!spans_lanes(own, own->kind, d)
            ? (index->vars & lanes) != 0
            : !moves_with_lanes(index, layout->axes[d + apart], lanes, constant_shift))
      return false;
  }
  return true;
}
