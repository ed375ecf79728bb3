// Where a work-item finds a signal: in its registers, in a neighbour's, or in a ring in local memory.
#include <stdlib.h>
#include <string.h>

#include "passes/shapes/writer.h"

const char *lasting_name(Writer *w, const char *wanted, bool *fresh) {
  void **slot = map_slot(w->ctx, &w->names, wanted, strlen(wanted));
  *fresh = !*slot;
  return *slot ? *slot : (*slot = (void *)local_name(&w->em.names, wanted));
}

const char *invariant(Writer *w, const char *type, const char *wanted, const char *value) {
  bool fresh = false;
  const char *name = lasting_name(w, wanted, &fresh);
  Node node = {.kind = NODE_DECLARE, .type = type, .name = name, .value = value};
  if (fresh) PUSH(w->ctx, w->em.elemental->body, NEW(w->ctx, node));
  return name;
}

const char *carried(Writer *w, const char *wanted) { return invariant(w, w->vector, wanted, "0"); }

const char *queued(Writer *w, const Signal *signal, int age, int row) {
  const char *stem = w->stems[signal->id];
  const char *wanted =
      w->stream->rows > 1 ? format(w->ctx, "%s_row%d", stem, row) : format(w->ctx, "%s_row", stem);
  bool fresh = false;
  return age ? carried(w, format(w->ctx, "%s_age%d", wanted, age)) : lasting_name(w, wanted, &fresh);
}

const char *sides_text(Context *ctx, const int (*sides)[SIDES]) {
  return format(ctx, "%d, %d, %d, %d", sides[Y][LOW], sides[Y][HIGH], sides[Z][LOW], sides[Z][HIGH]);
}

const char *plus(Context *ctx, const char *text, int number) {
  return number ? format(ctx, "%s %c %d", text, number < 0 ? '-' : '+', abs(number)) : text;
}

const char *plane_at(Writer *w, int time) { return plus(w->ctx, "stn_x", -time); }

// The turn, modulo the slots of a ring. A division at each use would cost more than a counter.
static const char *ring_counter(Writer *w, int slots) {
  if (!(slots & (slots - 1))) return "stn_turn";
  const int known = w->em.elemental->body.count;
  const char *name = invariant(w, "uint", format(w->ctx, "turn_mod%d", slots), "0");
  Node next = {
      .kind = NODE_ASSIGN, .name = name, .value = format(w->ctx, "stn_slot(%s + 1, %d)", name, slots)};
  if (w->em.elemental->body.count > known) PUSH(w->ctx, w->counters, NEW(w->ctx, next));
  return name;
}

const char *ring_slot(Writer *w, const Signal *signal, int age) {
  bool fresh = false;
  const char *ring = lasting_name(w, format(w->ctx, "%s_ring", w->stems[signal->id]), &fresh);
  const char *size =
      format(w->ctx, "%s[%d][STN_PLANE(%s)]", ring, signal->slots, sides_text(w->ctx, signal->extent));
  Node node = {.kind = NODE_DECLARE, .type = format(w->ctx, "local %s", w->vector), .name = size};
  if (fresh) PUSH(w->ctx, w->em.elemental->body, NEW(w->ctx, node));
  const int ahead = (signal->slots - age % signal->slots) % signal->slots;
  return format(w->ctx, "%s[stn_slot(%s, %d)]", ring, plus(w->ctx, ring_counter(w, signal->slots), ahead),
                signal->slots);
}

const char *ring_entry(Writer *w, const Signal *signal, int age, int row, int column) {
  Context *ctx = w->ctx;
  const int(*extent)[SIDES] = signal->extent;
  const char *pitch = format(ctx, "STN_PITCH(%d)", extent[Z][LOW] + extent[Z][HIGH]);
  const char *place = invariant(w, "const int", format(ctx, "place%d", extent[Z][LOW] + extent[Z][HIGH]),
                                format(ctx, "stn_own.row * %s + stn_own.column", pitch));
  row += extent[Y][LOW];
  if (row) place = format(ctx, "%s * %s", plus(ctx, place, row), pitch);
  return format(ctx, "%s[%s]", ring_slot(w, signal, age), plus(ctx, place, column + extent[Z][LOW]));
}

// The vector `column` vectors along z from one of the work-item's rows, or from a row above or below them.
static const char *vector_at(Writer *w, const Signal *signal, int age, int row, int column) {
  const bool in_a_queue = row >= 0 && row < w->stream->rows && age <= signal->queue;
  if (in_a_queue && !column) return queued(w, signal, age, row);
  const int key[] = {signal->id, age, row, column};
  void **name = map_slot(w->ctx, &w->loaded, key, sizeof key);
  if (*name) return *name;
  const char *value = ring_entry(w, signal, age, row, column);
  if (in_a_queue && w->stream->shape == SHAPE_BLOCKED)
    value = format(w->ctx, "STN_BESIDE(%s, %d, %d, %s)", queued(w, signal, age, row), column,
                   signal->shared_reach[Z][column > 0], value);
  *name = (void *)new_temporary(&w->em);
  declare(&w->em, format(w->ctx, "const %s", w->vector), *name, value);
  return *name;
}

const char *tap_value(Writer *w, const Signal *signal, const Tap *tap, int row) {
  const int lanes = stream_lanes(w->stream), age = tap_age(w->stream, signal, tap);
  const int shift = (tap->offset[Z] % lanes + lanes) % lanes, column = (tap->offset[Z] - shift) / lanes;
  const char *near = vector_at(w, tap->signal, age, row + tap->offset[Y], column);
  if (!shift) return near;
  const char *far = vector_at(w, tap->signal, age, row + tap->offset[Y], column + 1);
  return format(w->ctx, "%s(%s, %s, %d)", vector_function(&w->em, "slide"), near, far, shift);
}
