// The loop of a stream's kernel. Each turn meets at one barrier, requests planes for a later turn, computes
// a plane of every signal, stores those that are results, and ages the rest.
#include <string.h>

#include "passes/shapes/writer.h"

static void call(Writer *w, const char *name, const char *arguments) {
  add_call(&w->em, name, 1, &arguments);
}

static void assign(Writer *w, const char *name, const char *value) {
  add_node(&w->em, (Node){.kind = NODE_ASSIGN, .name = name, .value = value});
}

static Node *open_choice(Writer *w, const char *condition) {
  Node *choice = NEW(w->ctx, (Node){.kind = NODE_IF, .condition = condition});
  enter_scope(&w->em, &choice->body, 0);
  return choice;
}

static void close_choice(Writer *w, const Node *choice) {
  leave_scope(&w->em);
  if (choice->body.count) add_node(&w->em, *choice);
}

static const char *row_offset(Writer *w, int row) {
  return invariant(w, "const int", format(w->ctx, "offset%d", row),
                   format(w->ctx, "%s(%s, stn_own.z)",
                          w->stream->shape == SHAPE_STAGED ? "stn_offset" : "stn_nearest_offset",
                          plus(w->ctx, "stn_own.y", row)));
}

static const char *add_argument(Writer *w, Use use, const char *suffix, StreamRole role) {
  const char *name = local_name(&w->em.names, format(w->ctx, "%s%s", use.field->name, suffix));
  PUSH(w->ctx, w->kernel->buffers, (StreamBuffer){name, use.field, use.launch, use.access, role});
  return name;
}

// ---- Inputs

static const Output *overwriter_of(const Stream *stream, const Signal *input) {
  EACH (i, stream->outputs) {
    const Output *output = &stream->outputs.items[i];
    if (output->in_place && !memcmp(&output->target, &input->source, sizeof(Use))) return output;
  }
  return NULL;
}

static void fetch_together(Writer *w, const Signal *signal, const char *x, int age) {
  Context *ctx = w->ctx;
  const char *extent = sides_text(ctx, signal->extent), *margin = sides_text(ctx, signal->margin);
  bool fresh = false;
  const char *shares = lasting_name(w, format(ctx, "shares %s %s", extent, margin), &fresh);
  Node *plan = NEW(ctx, (Node){.kind = NODE_CALL, .name = "STN_SHARE_OUT"});
  PUSH(ctx, plan->items, format(ctx, "%s, %s, %s", shares, extent, margin));
  if (fresh) PUSH(ctx, w->em.elemental->body, plan);
  call(w, "STN_FETCH_SHARES",
       format(ctx, "%s, %s, %s, %s", ring_slot(w, signal, age), w->buffers[signal->id], x, shares));
}

static void fetch(Writer *w, const Signal *signal) {
  Context *ctx = w->ctx;
  const int early = stream_lookahead(w->stream);
  const char *x = plane_at(w, signal->time - early);
  const char *buffer = w->buffers[signal->id];
  Node *needed = open_choice(
      w, format(ctx, "stn_needs(stn_own, %s, %d, %d)", x, signal->margin[X][LOW], signal->margin[X][HIGH]));
  if (signal->shared_age >= 0) fetch_together(w, signal, x, -early);
  for (int row = 0; signal->shared_age < 0 && row < w->stream->rows; row++) {
    Node *own =
        open_choice(w, is_inner(w->stream, signal) ? format(ctx, "stn_stores(stn_own, %d)", row)
                                                   : format(ctx, "%s != STN_NOWHERE", row_offset(w, row)));
    call(w, "stn_fetch",
         format(ctx, "&%s, %s + stn_at(%s, %s)", ring_entry(w, signal, -early, row, 0), buffer, x,
                row_offset(w, row)));
    close_choice(w, own);
  }
  close_choice(w, needed);
}

static void load(Writer *w, const Signal *signal) {
  Context *ctx = w->ctx;
  const int early = stream_lookahead(w->stream);
  for (int row = 0; row < w->stream->rows; row++) {
    const char *name = queued(w, signal, 0, row), *last = NULL;
    for (int turn = 1; turn <= early; turn++) {
      const char *ahead = carried(w, format(ctx, "%s_ahead%d", name, turn));
      if (last)
        assign(w, last, ahead);
      else
        declare(&w->em, format(ctx, "const %s", w->vector), name, ahead);
      last = ahead;
    }
    assign(w, last,
           format(ctx, "%s(%s + stn_at(stn_nearest_plane(%s), %s))", vector_function(&w->em, "load"),
                  w->buffers[signal->id], plane_at(w, signal->time - early), row_offset(w, row)));
  }
}

static void request_inputs(Writer *w) {
  EACH (i, w->stream->signals) {
    const Signal *signal = w->stream->signals.items[i];
    if (signal->kind == SIGNAL_INPUT) (is_fetched(w->stream, signal) ? fetch : load)(w, signal);
  }
}

// ---- Signals

// With shuffles, a row that only its neighbours along z read need not pass through local memory.
static void publish(Writer *w, const Signal *signal) {
  const int *reach = signal->shared_reach[Y], rows = w->stream->rows;
  const bool sideways = signal->shared_reach[Z][LOW] || signal->shared_reach[Z][HIGH];
  for (int row = 0; row < rows; row++) {
    const bool always = w->stream->shape == SHAPE_STAGED || row < reach[HIGH] || row >= rows - reach[LOW];
    if (!always && !sideways) continue;
    Node *portable = always ? NULL : open_choice(w, "!STN_SHUFFLES");
    assign(w, ring_entry(w, signal, 0, row, 0), queued(w, signal, 0, row));
    if (portable) close_choice(w, portable);
  }
}

// True if the turn reads the slot that it then writes.
static bool reuses_slot(const Signal *signal) {
  return signal->queue < signal->own_age && signal->slots == signal->own_age;
}

static void store(Writer *w, const Output *output, const char *buffer) {
  const char *x = plane_at(w, output->signal->time);
  Node *needed = open_choice(w, format(w->ctx, "stn_needs(stn_own, %s, 0, 0)", x));
  for (int row = 0; row < w->stream->rows; row++)
    call(w, "stn_put",
         format(w->ctx, "%s + stn_at(%s, %s), %s, stn_own, %d", buffer, x, row_offset(w, row),
                queued(w, output->signal, 0, row), row));
  close_choice(w, needed);
}

static void make_signals(Writer *w, bool inner) {
  const Stream *stream = w->stream;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    if (is_inner(stream, signal) != inner) continue;
    for (int row = 0; is_fetched(stream, signal) && signal->queue >= 0 && row < stream->rows; row++)
      declare(&w->em, format(w->ctx, "const %s", w->vector), queued(w, signal, 0, row),
              ring_entry(w, signal, 0, row, 0));
    compute_signal(w, signal);
    if (signal->slots && !is_fetched(stream, signal) && !reuses_slot(signal)) publish(w, signal);
    EACH (o, stream->outputs)
      if (stream->outputs.items[o].signal == signal) store(w, &stream->outputs.items[o], w->targets[o]);
  }
}

// True if moving the running sums of the tile, or of the rim too, reads a signal's oldest plane.
static bool sums_read_oldest(const Stream *stream, bool inner, const Signal *held) {
  EACH (i, stream->signals) {
    const Signal *sum = stream->signals.items[i];
    EACH (t, sum->taps) {
      const Tap *tap = &sum->taps.items[t];
      if (tap->signal == held && is_inner(stream, sum) == inner && tap_time(stream, sum, tap) < sum->time &&
          tap_age(stream, sum, tap) == held->own_age)
        return true;
    }
  }
  return false;
}

static void refill_rings(Writer *w, bool inner, bool after_sums) {
  EACH (i, w->stream->signals) {
    const Signal *signal = w->stream->signals.items[i];
    if (is_inner(w->stream, signal) == inner && !is_fetched(w->stream, signal) && reuses_slot(signal) &&
        sums_read_oldest(w->stream, inner, signal) == after_sums)
      publish(w, signal);
  }
}

// The running sums have the widest stencils, and so come last, when fewest other values are in registers.
static void prepare_next_turn(Writer *w, bool inner) {
  const Stream *stream = w->stream;
  refill_rings(w, inner, false);
  EACH (i, stream->signals)
    if (is_inner(stream, stream->signals.items[i]) == inner) advance_sums(w, stream->signals.items[i]);
  refill_rings(w, inner, true);
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    for (int row = 0; is_inner(stream, signal) == inner && row < stream->rows; row++)
      for (int age = signal->queue; age > 0; age--)
        assign(w, queued(w, signal, age, row), queued(w, signal, age - 1, row));
  }
}

static Node *write_loop(Writer *w) {
  Context *ctx = w->ctx;
  const Stream *stream = w->stream;
  Node *loop = NEW(ctx, (Node){.kind = NODE_FOR, .type = "uint", .name = "stn_turn", .value = "0"});
  loop->condition = format(ctx, "stn_turn < stn_turns(stn_own, %d)", stream->last_turn - stream->first_turn);
  loop->step = "stn_turn++";
  enter_scope(&w->em, &loop->body, 0);
  declare(&w->em, "const int", "stn_x", plus(ctx, "stn_own.x + (int)stn_turn", stream->first_turn));
  call(w, "stn_meet", "");
  request_inputs(w);
  make_signals(w, false);
  Node *inner = open_choice(w, "stn_own.in_tile");
  make_signals(w, true);
  prepare_next_turn(w, true);
  close_choice(w, inner);
  if (inner->body.count) w->loaded = (Map){0};
  prepare_next_turn(w, false);
  EACH (i, w->counters) PUSH(ctx, loop->body, w->counters.items[i]);
  leave_scope(&w->em);
  return loop;
}

// ---- The kernel

static void name_arguments(Writer *w) {
  const Stream *stream = w->stream;
  EACH (i, stream->plain) {
    const Buffer buffer = {.access = stream->plain_accesses.buffers.items[i],
                           .name = add_argument(w, stream->plain.items[i], "", STREAM_READS),
                           .slot = -1};
    PUSH(w->ctx, w->em.elemental->buffers, buffer);
  }
  w->targets = NEW_ARRAY(w->ctx, const char *, stream->outputs.count);
  EACH (i, stream->outputs) {
    const Output *output = &stream->outputs.items[i];
    w->targets[i] =
        add_argument(w, output->target, "_new", output->in_place ? STREAM_WRITES : STREAM_REPLACES);
  }
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    w->stems[i] = format(w->ctx, "s%d", i);
    if (signal->kind != SIGNAL_INPUT) continue;
    const Output *output = overwriter_of(stream, signal);
    w->stems[i] = w->buffers[i] = output ? w->targets[output - stream->outputs.items]
                                         : add_argument(w, signal->source, "", STREAM_READS);
  }
}

// A GPU gives the groups that lie clear of every edge a copy of the loop that tests for none.
static void add_loops(Writer *w, Node *loop) {
  const Stream *stream = w->stream;
  Node *unroll = NEW(w->ctx, (Node){.kind = NODE_PREFIX, .value = "STN_UNROLL_TURNS"});
  Node choice = {.kind = stream->layout->rank == MOST_GRID ? NODE_BLOCK : NODE_IF};
  choice.condition = format(w->ctx, "stn_meets_edge(stn_own, %d)", stream->reach[X]);
  for (int at_edge = choice.kind == NODE_BLOCK; at_edge <= 1; at_edge++) {
    NodeList *body = at_edge ? &choice.body : &choice.otherwise;
    enter_scope(&w->em, body, 0);
    declare(&w->em, "const bool", "stn_at_edge", at_edge ? "true" : "false");
    PUSH(w->ctx, *body, unroll);
    PUSH(w->ctx, *body, loop);
    leave_scope(&w->em);
  }
  add_node(&w->em, choice);
}

StreamKernel *outline_stream(const Emitter *host, const Stream *stream) {
  Context *ctx = host->ctx;
  Elemental *elemental = NEW(ctx, (Elemental){.stmt = stream->nests.items[0]});
  Writer w = {.em = *host, .ctx = ctx, .stream = stream};
  w.em.elemental = elemental;
  w.em.nest = stream->grid;
  w.em.accesses = stream->plain_accesses;
  w.em.layout = stream->layout;
  w.em.lanes = lane_vars(stream->grid, stream->layout, LAYOUT_ROWS);
  w.kernel = NEW(ctx, (StreamKernel){.stream = stream, .elemental = elemental});
  w.vector = vector_function(&w.em, "vector");
  w.stems = NEW_ARRAY(ctx, const char *, stream->signals.count);
  w.buffers = NEW_ARRAY(ctx, const char *, stream->signals.count);
  elemental->name = global_name(host->globals, "nest_",
                                format(ctx, "%s%d_%s", stream->shape == SHAPE_BLOCKED ? "blocked" : "staged",
                                       stream->depth, stream->outputs.items[0].target.field->name));
  name_arguments(&w);
  enter_scope(&w.em, &elemental->body, 0);
  declare(&w.em, "const stn_place", "stn_own", "stn_find_place(stn_planes)");
  declare(&w.em, "const int", "cut", "1");
  add_loops(&w, write_loop(&w));
  return w.kernel;
}
