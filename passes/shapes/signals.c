// Follows the buffers through the steps of a stream, and breaks each nest's values into signals.
#include <stdlib.h>

#include "ir/layout.h"
#include "passes/shapes/stream.h"

enum { MOST_SIGNALS = 400, MOST_TAPS = 1000 }; // retiming takes time as their product

// What one buffer holds at some place in the run.
typedef struct {
  Use use;
  int position;                // in the field's ring, before any step
  Signal *inside, *everywhere; // on the grid, and outside it too; NULL until it is used
  bool written;
} Version;

typedef struct {
  Context *ctx;
  const Run *run;
  Stream *stream;
  const char *obstacle;
  int tap_count;
  int *advances; // of each field so far
  LIST(Version *) versions;
  Map by_buffer, known;
  ExprList plain; // the parts of formulas that are not streamed

  // The nest at hand
  const Nest *nest;
  Graph graph;
  Map taps, streamed;
} Builder;

bool is_dense(const Stmt *s) {
  const Layout *layout = s->nest && map_equations(s) ? s->nest->vector_layout : NULL;
  if (!layout || layout->rank != s->nest->rank || layout->rank < 2 || layout->rank > MOST_GRID) return false;
  for (int d = 0; d < layout->rank; d++)
    if (layout->axes[d] != s->nest->dimensions[d].var->axis || !layout->axes[d]->size) return false;
  return true;
}

const Nest *first_dense(StmtList list) {
  EACH (i, list)
    if (is_dense(list.items[i])) return list.items[i]->nest;
  return NULL;
}

bool is_producer(const Stmt *s) {
  for (int d = 0; s->nest && d < s->nest->rank; d++)
    if (s->nest->dimensions[d].margin[LOW] || s->nest->dimensions[d].margin[HIGH]) return true;
  return false;
}

const Expr *stream_operand(Program *program, const Stream *stream, int tap) {
  const int key[] = {stream->layout->id, tap};
  void **slot = map_slot(program->ctx, &program->stream_operands, key, sizeof key);
  if (*slot) return *slot;
  Field field = {.name = "tap", .id = -1, .type = stream->layout->type, .rank = stream->layout->rank};
  const Expr *indices[MOST_RANK] = {0};
  for (int d = 0; d < field.rank; d++) indices[d] = expr_var(program->ctx, stream->grid->dimensions[d].var);
  return *slot = (void *)expr_read(program->ctx, NEW(program->ctx, field), 0, indices);
}

static void decline(Builder *b, const char *reason) {
  if (!b->obstacle) b->obstacle = reason;
}

// ---- Signals

static Signal *add_signal(Builder *b, Signal signal) {
  signal.id = b->stream->signals.count;
  b->tap_count += signal.taps.count;
  if (signal.id == MOST_SIGNALS || b->tap_count > MOST_TAPS) decline(b, "it has too many terms");
  EACH (i, signal.taps)
    for (int g = X; g <= Z; g++)
      for (int side = LOW; side <= HIGH; side++) {
        const Tap *tap = &signal.taps.items[i];
        raise_to(&signal.reach[g][side], tap->signal->reach[g][side] + tap_toward(tap, g, side));
        raise_to(&b->stream->reach[g], signal.reach[g][side]);
      }
  PUSH(b->ctx, b->stream->signals, NEW(b->ctx, signal));
  return LAST(b->stream->signals);
}

// Equal signals are one, so that a value at several shifts is computed once.
static Signal *computed(Builder *b, Signal signal) {
  Text key = {.ctx = b->ctx};
  text_add(&key, "%d %d %p", signal.kind, signal.formula ? signal.formula->id : -1, (const void *)signal.box);
  EACH (i, signal.taps) {
    const Tap *tap = &signal.taps.items[i];
    text_add(&key, ";%d %d %d %d %d %d", tap->signal->id, tap->offset[X], tap->offset[Y], tap->offset[Z],
             tap->factor ? tap->factor->id : -1, tap->negated);
  }
  void **slot = map_slot(b->ctx, &b->known, key.bytes, key.length);
  return *slot ? *slot : (*slot = add_signal(b, signal));
}

static bool same_box(const Box *a, const Box *b, int rank) {
  for (int d = 0; a && b && d < rank; d++)
    if (a->bounds[d][LOW] != b->bounds[d][LOW] || a->bounds[d][HIGH] != b->bounds[d][HIGH]) return false;
  return !a == !b;
}

static Signal *cut(Builder *b, const Box *box, Signal *inside, Signal *outside) {
  const int rank = b->stream->layout->rank;
  if (box && inside->kind == SIGNAL_CUT && same_box(inside->box, box, rank))
    inside = inside->taps.items[0].signal;
  if (box && outside->kind == SIGNAL_CUT && same_box(outside->box, box, rank))
    outside = outside->taps.items[1].signal;
  Signal signal = {.kind = SIGNAL_CUT, .box = box};
  PUSH(b->ctx, signal.taps, (Tap){.signal = inside});
  if (outside) PUSH(b->ctx, signal.taps, (Tap){.signal = outside});
  return computed(b, signal);
}

static Signal *sum_of_one(Builder *b, Tap tap) {
  Signal signal = {.kind = SIGNAL_SUM};
  PUSH(b->ctx, signal.taps, tap);
  return computed(b, signal);
}

// ---- Buffers

static void **version_slot(Builder *b, const Field *field, int buffer, int *position) {
  const int count = field_buffer_count(field);
  *position = (buffer + count - b->advances[field->id] % count) % count;
  const int key[] = {field->id, *position};
  return map_slot(b->ctx, &b->by_buffer, key, sizeof key);
}

// NULL if no launch so far has used the buffer.
static Version *version_of(Builder *b, const Field *field, int level) {
  int position = 0;
  return *version_slot(b, field, field_buffer(field, level), &position);
}

static Version *note_use(Builder *b, Use use, int buffer) {
  Version version = {.use = use};
  void **slot = version_slot(b, use.field, buffer, &version.position);
  if (!*slot) PUSH(b->ctx, b->versions, *slot = NEW(b->ctx, version));
  return *slot;
}

static Version *version_read(Builder *b, const Expr *read) {
  return note_use(b, (Use){-1, read->field->id, read->field}, field_buffer(read->field, read->level));
}

static Signal *held_in(Builder *b, Version *version) {
  const Field *field = version->use.field;
  if (version->written && field_has_images(field))
    decline(b, format(b->ctx, "'%s' has a mirror, edge or periodic side", field->name));
  if (!version->everywhere)
    version->everywhere = add_signal(b, (Signal){.kind = SIGNAL_INPUT, .source = version->use});
  return version->everywhere;
}

// ---- Expressions

static bool is_simple(const Field *field) { return field->kind != FIELD_HISTORY && !field->region.count; }

static bool is_shifted_read(const Builder *b, const Expr *e) {
  if (e->kind != EXPR_READ || e->field->layout != b->stream->layout || !is_simple(e->field)) return false;
  for (int d = 0; d < e->count; d++) {
    const SplitIndex split = index_split(e->args[d]);
    if (!split.base || nest_dimension(b->nest, split.base) != d || llabs(split.offset) > MOST_HALO)
      return false;
  }
  return true;
}

static bool is_streamed(Builder *b, const Expr *e) {
  if (!e->reads) return false;
  void **slot = map_pointer_slot(b->ctx, &b->streamed, e);
  if (*slot) return *(bool *)*slot;
  bool streamed = is_shifted_read(b, e);
  for (int i = 0; !streamed && i < e->count; i++) streamed = is_streamed(b, e->args[i]);
  *slot = NEW(b->ctx, streamed);
  return streamed;
}

// Any work-item must be able to compute it, in any step.
static void check_plain(Builder *b, const Expr *e) {
  const Accesses accesses = analyse_expr(b->ctx, e);
  EACH (i, accesses.buffers) {
    const Field *field = accesses.buffers.items[i]->field;
    if (!is_simple(field))
      decline(b, format(b->ctx, "'%s' is a history, or is stored on a region", field->name));
    if (field->direction || accesses_write_field(b->run->loop, field))
      decline(b, format(b->ctx, "'%s' changes, and is not read at a shift on the grid", field->name));
  }
  PUSH(b->ctx, b->plain, e);
}

static bool is_linear(const Expr *e) {
  if (expr_is_op(e, OP_MUL)) return expr_is_uniform(e->args[0]) || expr_is_uniform(e->args[1]);
  return expr_is_op(e, OP_ADD) || expr_is_op(e, OP_SUB) || expr_is_op(e, OP_NEG);
}

static Tap tap_of(Builder *b, const Expr *e);

static void add_terms(Builder *b, TapList *terms, const Expr *e, const Expr *factor, bool negated, bool top) {
  if (terms->count > MOST_TAPS) {
    decline(b, "it has too many terms");
  } else if (!top && (!is_linear(e) || !is_streamed(b, e) || graph_uses(&b->graph, e) > 1)) {
    Tap tap = tap_of(b, e);
    tap.factor = factor;
    tap.negated = negated;
    PUSH(b->ctx, *terms, tap);
  } else if (e->op == OP_MUL) {
    const int uniform = expr_is_uniform(e->args[1]);
    factor = factor ? expr_binary(b->ctx, OP_MUL, factor, e->args[uniform]) : e->args[uniform];
    add_terms(b, terms, e->args[!uniform], factor, negated, false);
  } else {
    for (int i = 0; i < e->count; i++)
      add_terms(b, terms, e->args[i], factor, negated != (e->op != OP_ADD && i == e->count - 1), false);
  }
}

// True if the emitter has a vector form for a node whose operands are vectors.
static bool works_on_vectors(const Builder *b, const Expr *e) {
  const Type real = b->stream->layout->type;
  if (e->kind == EXPR_CAST) return e->type == real && e->args[0]->type == TYPE_I64;
  if (e->kind != EXPR_OP) return false;
  return OPS[e->op].result == GIVES_TRUTH ? e->op >= OP_AND || e->args[0]->type == real : e->type == real;
}

// Replaces the streamed reals under a node by taps, and keeps conditions and what is not streamed.
static const Expr *with_operands(Builder *b, Signal *signal, const Expr *e, bool top) {
  if (!is_streamed(b, e)) {
    check_plain(b, e);
    if (e->vars) signal->box = &b->nest->boxes.items[0];
    return e;
  }
  if (!top && e->type == b->stream->layout->type) {
    PUSH(b->ctx, signal->taps, tap_of(b, e));
    return stream_operand(b->run->program, b->stream, signal->taps.count - 1);
  }
  if (!works_on_vectors(b, e) || signal->taps.count > MOST_TAPS) {
    decline(b, "it converts, reduces or indexes by a value on the grid, or passes one to a C function");
    return e;
  }
  const Expr *args[e->count];
  for (int i = 0; i < e->count; i++) args[i] = with_operands(b, signal, e->args[i], false);
  return expr_with_args(b->ctx, e, args);
}

// A formula whose operands all have one shift is that shift of the formula without it.
static Tap formula_tap(Builder *b, const Expr *e) {
  Signal signal = {.kind = SIGNAL_FORMULA};
  signal.formula = with_operands(b, &signal, e, true);
  Tap tap = {0};
  bool alike = signal.taps.count && !signal.box;
  EACH (i, signal.taps)
    for (int g = X; g <= Z; g++) alike &= signal.taps.items[i].offset[g] == signal.taps.items[0].offset[g];
  for (int g = X; alike && g <= Z; g++) {
    tap.offset[g] = signal.taps.items[0].offset[g];
    EACH (i, signal.taps) signal.taps.items[i].offset[g] = 0;
  }
  tap.signal = computed(b, signal);
  return tap;
}

static Tap tap_of(Builder *b, const Expr *e) {
  // A uniform value has a signal for each use, so that it is never held for a later one.
  if (expr_is_uniform(e))
    return (Tap){.signal = add_signal(b, (Signal){.kind = SIGNAL_FORMULA, .formula = e})};
  void **slot = map_pointer_slot(b->ctx, &b->taps, e);
  if (*slot) return *(Tap *)*slot;
  Tap tap = {0};
  if (is_shifted_read(b, e)) {
    const Expr *recomputed = map_get_pointer(b->run->recomputed, e->field);
    tap.signal = recomputed ? tap_of(b, recomputed).signal : held_in(b, version_read(b, e));
    for (int g = X; g <= Z; g++) {
      const int d = stream_dimension(b->stream, g);
      if (d >= 0) tap.offset[g] = (int)index_split(e->args[d]).offset;
    }
  } else if (map_get_pointer(b->run->recomputed, e)) {
    Signal inverse = {.kind = SIGNAL_INVERSE};
    PUSH(b->ctx, inverse.taps, tap_of(b, e->args[1]));
    tap.signal = computed(b, inverse);
  } else if (is_linear(e) && is_streamed(b, e)) {
    Signal sum = {.kind = SIGNAL_SUM};
    add_terms(b, &sum.taps, e, NULL, false, true);
    tap.signal = computed(b, sum);
  } else {
    tap = formula_tap(b, e);
  }
  *slot = NEW(b->ctx, tap);
  return tap;
}

// ---- Nests

static bool covers_grid(Context *ctx, const Nest *nest) {
  Box whole = {0};
  for (int d = 0; d < nest->rank; d++) {
    whole.bounds[d][LOW] = expr_integer(ctx, 0);
    whole.bounds[d][HIGH] = expr_plus(ctx, axis_size(ctx, nest->dimensions[d].var->axis), -1);
  }
  return nest->boxes.count == 1 && same_box(&whole, &nest->boxes.items[0], nest->rank);
}

// A buffer that holds the field's constants outside the grid, or NULL if they are all zero.
static Signal *constants_of(Builder *b, Version *version) {
  const Field *field = version->use.field;
  bool zero = true;
  for (int d = 0; d < field->rank; d++)
    zero &= field->rules[d][LOW].kind != RULE_VALUE && field->rules[d][HIGH].kind != RULE_VALUE;
  if (zero || field_has_images(field)) return NULL;
  Version *latest = version_of(b, field, 0);
  return held_in(b, latest ? latest : version);
}

static Version assigned(Builder *b, const Stmt *s, const Equation *equation) {
  Version *before = version_of(b, equation->target->field, equation->target->level);
  const Tap tap = tap_of(b, equation->value);
  Signal *value = tap.offset[X] || tap_is_shared(&tap) ? sum_of_one(b, tap) : tap.signal;
  if (is_producer(s)) return (Version){.everywhere = value};
  if (covers_grid(b->ctx, s->nest))
    return (Version){.inside = value, .everywhere = cut(b, NULL, value, constants_of(b, before))};
  const bool around = s->nest->hole != NULL;
  if (!around && s->nest->boxes.count > 1) decline(b, "a nest runs over a union of boxes");
  value = around ? cut(b, s->nest->hole, held_in(b, before), value)
                 : cut(b, &s->nest->boxes.items[0], value, held_in(b, before));
  return (Version){.inside = value, .everywhere = value};
}

static void check_dense(Builder *b, const Stmt *s, EquationList equations) {
  if (s->nest->vector_layout != b->stream->layout) decline(b, "its nests have different grids or types");
  bool fixed = true;
  EACH (i, s->nest->boxes)
    for (int d = 0; d < s->nest->rank; d++)
      for (int side = LOW; side <= HIGH; side++)
        fixed &= expr_is_fixed(s->nest->boxes.items[i].bounds[d][side]);
  EACH (i, equations) {
    const Field *field = equations.items[i].target->field;
    fixed &= !equations.items[i].value->on_host_var;
    if (!is_simple(field))
      decline(b, format(b->ctx, "'%s' is a history, or is stored on a region", field->name));
  }
  if (!fixed) decline(b, "a nest over the grid depends on the step");
}

static void follow_nest(Builder *b, const Stmt *s) {
  const EquationList equations = *nest_equations(s);
  check_dense(b, s, equations);
  if (b->obstacle) return;
  b->nest = s->nest;
  b->graph = (Graph){0};
  b->taps = b->streamed = (Map){0};
  EACH (i, equations) graph_add(b->ctx, &b->graph, equations.items[i].value);
  Version *results = NEW_ARRAY(b->ctx, Version, equations.count);
  EACH (i, equations) results[i] = assigned(b, s, &equations.items[i]);
  EACH (i, equations) {
    Version *version = version_of(b, equations.items[i].target->field, equations.items[i].target->level);
    version->inside = results[i].inside;
    version->everywhere = results[i].everywhere;
    version->written = true;
  }
}

static void follow_advances(Builder *b, StmtList list) {
  EACH (i, list)
    if (list.items[i]->kind == STMT_ADVANCE) b->advances[list.items[i]->field->id]++;
}

static void follow_step(Builder *b, int step) {
  int launch = step * b->stream->nests.count;
  if (step) follow_advances(b, b->run->after);
  EACH (i, b->run->body) {
    Stmt *s = b->run->body.items[i];
    follow_advances(b, (StmtList){&s, 1, 1});
    if (!s->nest || b->obstacle) continue;
    const Accesses accesses = analyse(b->ctx, s->nest->body);
    EACH (a, accesses.buffers)
      (void)note_use(b, (Use){launch, a, accesses.buffers.items[a]->field},
                     accesses.buffers.items[a]->buffer);
    launch++;
    if (is_dense(s)) follow_nest(b, s);
  }
}

// ---- Results

// True if the next advance drops the level, and nothing reads it before then.
static bool is_dropped(Builder *b, const Version *version) {
  const Field *field = version->use.field;
  const int buffer = (version->position + b->advances[field->id]) % field_buffer_count(field);
  const Accesses later = analyse(b->ctx, b->run->after);
  int advances = 0;
  EACH (i, b->run->after) advances += b->run->after.items[i]->field == field;
  return advances == 1 && !field->in_place && buffer == field->depth &&
         !access_of(&later, field, -field->depth * field->direction);
}

static void find_outputs(Builder *b) {
  EACH (i, b->versions) {
    const Version *version = b->versions.items[i];
    if (!version->inside || is_dropped(b, version)) continue;
    Signal *signal = version->inside;
    if (signal->kind == SIGNAL_INPUT) signal = sum_of_one(b, (Tap){.signal = signal});
    PUSH(b->ctx, b->stream->outputs, (Output){.signal = signal, .target = version->use});
  }
  if (!b->stream->outputs.count) decline(b, "it stores nothing");
}

static void drop_unused(Context *ctx, Stream *stream) {
  bool *used = NEW_ARRAY(ctx, bool, stream->signals.count);
  EACH (i, stream->outputs) used[stream->outputs.items[i].signal->id] = true;
  for (int i = stream->signals.count - 1; i >= 0; i--)
    EACH (t, stream->signals.items[i]->taps)
      used[stream->signals.items[i]->taps.items[t].signal->id] |= used[i];
  int kept = 0;
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    if (!used[i]) continue;
    signal->id = kept;
    stream->signals.items[kept++] = signal;
  }
  stream->signals.count = kept;
}

static void find_plain_uses(Builder *b) {
  Stmt all = {.kind = STMT_IF, .values = b->plain};
  const Accesses accesses = b->stream->plain_accesses = analyse_stmt(b->ctx, &all);
  EACH (i, accesses.buffers)
    PUSH(b->ctx, b->stream->plain, version_of(b, accesses.buffers.items[i]->field, 0)->use);
}

const char *find_signals(Stream *stream, const Run *run) {
  Context *ctx = run->program->ctx;
  Builder b = {.ctx = ctx, .run = run, .stream = stream};
  b.advances = NEW_ARRAY(ctx, int, run->program->model->fields.count);
  EACH (i, run->body)
    if (run->body.items[i]->nest) PUSH(ctx, stream->nests, run->body.items[i]);
  stream->layout = stream->grid->vector_layout;
  for (int step = 0; step < stream->depth && !b.obstacle; step++) follow_step(&b, step);
  if (!b.obstacle) find_outputs(&b);
  if (b.obstacle) return b.obstacle;
  drop_unused(ctx, stream);
  find_plain_uses(&b);
  return NULL;
}
