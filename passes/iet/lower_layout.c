// Gives fields on the same axes and of the same type one layout, with a halo as wide as any read needs.
#include "ir/layout.h"
#include "passes/passes.h"

static Layout *layout_for(Program *program, Map *known, const Field *field) {
  Layout layout = {.id = program->layouts.count, .type = field->type, .rank = field->rank - slot_rank(field)};
  int key[MOST_RANK + 1] = {(int)field->type};
  Text name = {.ctx = program->ctx};
  for (int d = 0; d < layout.rank; d++) {
    layout.axes[d] = field->axes[d + slot_rank(field)];
    key[d + 1] = layout.axes[d]->id;
    text_add(&name, "%s%s", d ? ", " : "", layout.axes[d]->name);
  }
  void **slot = map_slot(program->ctx, known, key, (size_t)(layout.rank + 1) * sizeof key[0]);
  if (*slot) return *slot;
  layout.name = text_string(&name);
  PUSH(program->ctx, program->layouts, NEW(program->ctx, layout));
  return *slot = LAST(program->layouts);
}

// A nest that passes the end of an axis runs whole bricks there, and reads whole bricks beyond them.
static int halo_needed(int margin, int reach) {
  return margin ? whole_bricks(margin) + whole_bricks(reach) : reach;
}

static void widen_halo(const Nest *nest, const Access *access) {
  Layout *layout = access->field->layout;
  for (int d = 0; d < layout->rank; d++) {
    if (!layout->axes[d]->size) continue;
    const Reach reach = access_reach(access, d + slot_rank(access->field));
    const Dimension *own = &(Dimension){0};
    for (int n = 0; n < nest->rank; n++)
      if (nest->dimensions[n].var->axis == layout->axes[d]) own = &nest->dimensions[n];
    const int needed[] = {halo_needed(own->margin[LOW], -reach.low),
                          halo_needed(own->margin[HIGH], reach.high)};
    for (int side = LOW; side <= HIGH; side++)
      if (needed[side] > layout->halo[d][side]) layout->halo[d][side] = needed[side];
  }
}

void lower_layout(Program *program, const PassOptions *options) {
  (void)options;
  Map known = {0};
  EACH (i, program->model->fields) {
    Field *field = program->model->fields.items[i];
    field->layout = layout_for(program, &known, field);
  }
  const NestList nests = program_nests(program);
  EACH (i, nests) {
    const Accesses accesses = analyse_stmt(program->ctx, nests.items[i].stmt);
    EACH (a, accesses.buffers) widen_halo(nests.items[i].stmt->nest, accesses.buffers.items[a]);
  }
}
