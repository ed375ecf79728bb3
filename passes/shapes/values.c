// The code that computes one plane of a signal, for each of a work-item's rows.
#include <string.h>

#include "passes/shapes/writer.h"

enum { LONGEST_SUM = 64 };

static void define(Writer *w, const char *name, const char *value) {
  declare(&w->em, format(w->ctx, "const %s", w->vector), name, value);
}

// ---- Sums

static const char *running_sum(Writer *w, const Signal *signal, int time, int row) {
  return carried(w, format(w->ctx, "%s_part%d_%d", w->stems[signal->id], time - signal->start, row));
}

static const char *add_tap(Writer *w, const char *sum, const Signal *signal, const Tap *tap, int row) {
  if (sum && strlen(sum) > LONGEST_SUM) {
    const char *name = new_temporary(&w->em);
    define(w, name, sum);
    sum = name;
  }
  const char *term = tap_value(w, signal, tap, row);
  if (tap->factor) term = format(w->ctx, "%s * %s", emit_text(&w->em, tap->factor, FORM_SCALAR, ATOM), term);
  if (!sum) return tap->negated ? format(w->ctx, "-%s", term) : term;
  return format(w->ctx, "%s %c %s", sum, tap->negated ? '-' : '+', term);
}

static const char *sum_until(Writer *w, const Signal *signal, int time, int row) {
  const char *sum = time > signal->start ? running_sum(w, signal, time - 1, row) : NULL;
  EACH (t, signal->taps)
    if (tap_time(w->stream, signal, &signal->taps.items[t]) == time)
      sum = add_tap(w, sum, signal, &signal->taps.items[t], row);
  return sum;
}

void advance_sums(Writer *w, const Signal *signal) {
  for (int time = signal->time - 1; time >= signal->start; time--)
    for (int row = 0; row < w->stream->rows; row++) {
      const char *sum = sum_until(w, signal, time, row);
      add_node(&w->em, (Node){.kind = NODE_ASSIGN, .name = running_sum(w, signal, time, row), .value = sum});
    }
}

// ---- Formulas

static const char *bound_text(Writer *w, const Box *box, int along, int side) {
  const int d = stream_dimension(w->stream, along);
  return d < 0 ? "0" : format(w->ctx, "(int)%s", emit_text(&w->em, box->bounds[d][side], FORM_SCALAR, UNARY));
}

static const char *bounds_text(Writer *w, const Box *box, int along) {
  const char *low = bound_text(w, box, along, LOW);
  return format(w->ctx, "%s, %s", low, bound_text(w, box, along, HIGH));
}

// Outside the box nothing uses the value, so the nearest place inside it serves.
static void declare_coordinates(Writer *w, const Signal *signal, int row) {
  Emitter *em = &w->em;
  const char *places[] = {plane_at(w, signal->time), format(w->ctx, "stn_own.y + %d", row), "stn_own.z"};
  for (int g = X; g <= Z; g++) {
    const int d = stream_dimension(w->stream, g);
    const Var *var = d < 0 ? NULL : w->stream->grid->dimensions[d].var;
    if (!var) continue;
    for (int side = LOW; side <= HIGH; side++)
      em->elemental->bounds[d][side] = bound_text(w, signal->box, g, side);
    declare(em, "const stn_index", name_var(em, var, var->name),
            format(w->ctx, "%s(%s, %s)", g == Z ? "stn_nearest_vector" : "clamp", places[g],
                   bounds_text(w, signal->box, g)));
  }
}

static void compute_formula(Writer *w, const Signal *signal, int row) {
  Emitter *em = &w->em;
  Map operands = {0};
  EACH (t, signal->taps) {
    const int key[] = {stream_operand(em->unit->program, w->stream, t)->id, FORM_VECTOR};
    *map_slot(w->ctx, &operands, key, sizeof key) = (void *)tap_value(w, signal, &signal->taps.items[t], row);
  }
  if (signal->box) declare_coordinates(w, signal, row);
  enter_scope(em, em->scope->body, nest_vars(w->stream->grid))->bound = operands;
  const Expr *formula = signal->formula;
  enter_statement(em, (ExprList){&formula, 1, 1});
  define(w, queued(w, signal, 0, row), emit_text(em, formula, FORM_VECTOR, 0));
  leave_scope(em);
  leave_scope(em);
}

// ---- Cuts

static const char *lanes_inside(Writer *w, const Box *box) {
  const char *rows = bounds_text(w, box, Y), *columns = bounds_text(w, box, Z);
  const char *value = format(w->ctx, "stn_lanes_within(stn_own, %s, %s)", rows, columns);
  void **name = map_slot(w->ctx, &w->names, value, strlen(value));
  if (!*name) *name = (void *)invariant(w, "const uint", format(w->ctx, "box%d", ++w->boxes), value);
  return *name;
}

// Most work-items lie wholly inside, and choose nothing.
static void compute_cut(Writer *w, const Signal *signal) {
  Emitter *em = &w->em;
  const char *plane = plane_at(w, signal->time), *inside = new_temporary(em);
  const char *planes = signal->box ? bounds_text(w, signal->box, X) : "0, STN_SIZE_X - 1";
  const char *lanes = signal->box ? lanes_inside(w, signal->box) : "stn_own.inside";
  declare(em, "const uint", inside, format(w->ctx, "stn_between(%s, %s) ? %s : 0", plane, planes, lanes));
  Node choice = {.kind = NODE_IF};
  choice.condition = format(w->ctx, "%s%s != STN_ALL_LANES", signal->box ? "" : "stn_at_edge && ", inside);
  for (int row = 0; row < w->stream->rows; row++) {
    const char *name = queued(w, signal, 0, row);
    const char *other = signal->taps.count > 1 ? tap_value(w, signal, &signal->taps.items[1], row) : "0";
    declare(em, w->vector, name, tap_value(w, signal, &signal->taps.items[0], row));
    const char *value = format(w->ctx, "stn_choose(%s, %d, %s, %s, %s)", inside, row,
                               signal->box ? "false" : "STN_WHOLE_VECTORS", name, other);
    PUSH(w->ctx, choice.body, NEW(w->ctx, (Node){.kind = NODE_ASSIGN, .name = name, .value = value}));
  }
  add_node(em, choice);
}

void compute_signal(Writer *w, const Signal *signal) {
  if (signal->kind == SIGNAL_CUT) compute_cut(w, signal);
  for (int row = 0; row < w->stream->rows; row++) {
    if (signal->kind == SIGNAL_FORMULA) compute_formula(w, signal, row);
    if (signal->kind == SIGNAL_SUM)
      define(w, queued(w, signal, 0, row), sum_until(w, signal, signal->time, row));
    if (signal->kind == SIGNAL_INVERSE)
      define(w, queued(w, signal, 0, row),
             format(w->ctx, "stn_inverse(%s)", tap_value(w, signal, signal->taps.items, row)));
  }
}
