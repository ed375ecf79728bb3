#include "driver/explain.h"

#include "ir/layout.h"
#include "ir/print.h"

static void explain_layout(Text *out, const Program *program, const Layout *layout) {
  static const char *const KINDS[] = {"scalar", "rows", "folded"};
  Text halo = {.ctx = out->ctx}, fields = {.ctx = out->ctx};
  for (int d = 0; d < layout->rank; d++)
    if (layout->halo[d][LOW] || layout->halo[d][HIGH])
      text_add(&halo, "%s %s %d..%d", halo.length ? "," : ", halo", layout->axes[d]->name,
               -layout->halo[d][LOW], layout->halo[d][HIGH]);
  EACH (i, program->model->fields) {
    const Field *field = program->model->fields.items[i];
    if (field->layout != layout || field->origin == ORIGIN_RUNTIME) continue;
    const int buffers = field_buffer_count(field);
    text_add(&fields, "%s%s", fields.length ? ", " : "", field->name);
    if (field->direction)
      text_add(&fields, " (%d level%s%s)", buffers, buffers > 1 ? "s" : "",
               field->in_place ? ", in place" : "");
    if (field->region.count) text_add(&fields, " (on a region)");
  }
  if (fields.length)
    text_line(out, "  %s(%s), %s%s: %s", TYPES[layout->type].name, layout->name, KINDS[layout->kind],
              text_string(&halo), text_string(&fields));
}

// Runs of consecutive offsets, such as `-4..4` or `-1, 1`.
static void add_offsets(Text *text, IntList offsets) {
  for (int i = 0, end = 0; i < offsets.count; i = end + 1) {
    for (end = i; end + 1 < offsets.count && offsets.items[end + 1] == offsets.items[end] + 1;) end++;
    text_add(text, "%s%d", i ? "," : "", offsets.items[i]);
    if (end > i) text_add(text, "..%d", offsets.items[end]);
  }
}

static void explain_access(Text *out, const Access *access) {
  static const char *const MODES[] = {"R", "W", "R/W", "RR", "WR"};
  const Field *field = access->field;
  Text axes = {.ctx = out->ctx};
  for (int d = 0; d < field->rank; d++) {
    bool general = false;
    const IntList offsets = access_offsets(out->ctx, access, d, &general);
    text_add(&axes, "  %s: ", field->axes[d]->name);
    add_offsets(&axes, offsets);
    if (general) text_add(&axes, "%s%s", offsets.count ? "," : "", d < slot_rank(field) ? "slot" : "any");
  }
  text_line(out, "  %-3s %s%s", MODES[access_mode(access)], buffer_text(out->ctx, field, access->buffer),
            text_string(&axes));
}

static void explain_nest(Text *out, const Elemental *elemental) {
  const Nest *nest = elemental->stmt->nest;
  const Accesses accesses = analyse(out->ctx, nest->body);
  text_add(out, "\n%s, %s\n", elemental->name, pos_text(out->ctx, elemental->stmt->pos));
  text_line(out, "  schedule: %s", schedule_text(out->ctx, nest));
  text_line(out, "  for each point: %d operations, %d bytes", elemental->operations, elemental->bytes);
  EACH (i, accesses.buffers)
    if (accesses.buffers.items[i]->field->origin != ORIGIN_RUNTIME)
      explain_access(out, accesses.buffers.items[i]);
  Text values = {.ctx = out->ctx};
  EACH (i, accesses.values) text_add(&values, "%s%s", i ? ", " : "", accesses.values.items[i]->name);
  if (values.length) text_line(out, "  axes used as values: %s", text_string(&values));
}

void explain(Text *out, const Unit *unit) {
  const Program *program = unit->program;
  text_line(out, "layouts");
  EACH (i, program->layouts) explain_layout(out, program, program->layouts.items[i]);
  EACH (i, unit->elementals) explain_nest(out, unit->elementals.items[i]);
  if (program->remarks.count) text_add(out, "\nremarks\n");
  EACH (i, program->remarks) {
    const Remark *remark = &program->remarks.items[i];
    text_line(out, "  %s: %s: %s", pos_text(out->ctx, remark->pos), remark->pass, remark->text);
  }
}
