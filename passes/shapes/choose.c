// Finds the streams that could replace the flat kernels of each loop. It offers several depths, and the
// runtime, which knows the device and the sizes, takes one of them or none.
#include "passes/shapes/stream.h"

enum {
  MOST_VECTORS = 28,  // that a work-item holds; each takes 4 of the 168 registers that a group of 384 allows
  MOST_ROWS = 4,      // for each work-item
  MOST_PLANES = 48,   // in local memory; more would leave too small a tile
  WIDEST_BLOCKED = 2, // the reach of one step; a wider one loses more to the rim than it saves
  LEAST_INTENSITY = 3 // operations for each byte; below it, a lone nest's flat kernel keeps up with memory
};

static const int PLANE_DEPTHS[] = {2, 4, 6, 8, 12}, VOLUME_DEPTHS[] = {2, 3, 4};

typedef struct {
  Program *program;
  KernelShape forced;
  Stmt *loop;
  Accesses accesses;
  Map *recomputed;
  StmtList *derivations; // to go before it
} Loop;

static bool is_wanted(const Loop *loop, KernelShape shape) { return !loop->forced || loop->forced == shape; }

static int widest_reach(const Stream *stream) {
  const int across = stream->reach[Y] > stream->reach[Z] ? stream->reach[Y] : stream->reach[Z];
  return across > stream->reach[X] ? across : stream->reach[X];
}

static int count_planes(const Stream *stream) {
  int planes = 0;
  EACH (i, stream->signals) planes += stream->signals.items[i]->slots;
  return planes;
}

// Gives NULL, and the reason, if the nests do not fit.
static Stream *plan(const Run *run, KernelShape shape, int depth, int rows, const char **obstacle) {
  Context *ctx = run->program->ctx;
  Stream *stream =
      NEW(ctx, (Stream){.shape = shape, .depth = depth, .rows = rows, .grid = first_dense(run->body)});
  *obstacle = find_signals(stream, run);
  if (*obstacle) return NULL;
  if (recompute_angles(stream, run)) return plan(run, shape, depth, rows, obstacle);
  retime(ctx, stream);
  place_signals(ctx, stream);
  if (stream->registers > MOST_VECTORS)
    *obstacle = "it would hold too many planes in registers";
  else if (count_planes(stream) > MOST_PLANES)
    *obstacle = "it would hold too many planes in local memory";
  return *obstacle ? NULL : stream;
}

static void derive_inputs(const Loop *loop, const Stream *stream) {
  Context *ctx = loop->program->ctx;
  EACH (i, stream->signals) {
    const Use *source = &stream->signals.items[i]->source;
    bool wanted = source->launch < 0;
    EACH (d, *loop->derivations) wanted &= loop->derivations->items[d]->field != source->field;
    const Stmt derive = {.kind = STMT_DERIVE, .pos = loop->loop->pos, .field = (Field *)source->field};
    if (wanted) PUSH(ctx, *loop->derivations, arena_copy(ctx, &derive, sizeof derive));
  }
}

static void offer(const Loop *loop, Stream *stream) {
  Program *program = loop->program;
  PUSH(program->ctx, program->streams, stream);
  derive_inputs(loop, stream);
  program_remark(program, "shape", stream->nests.items[0]->pos,
                 "%s, %d step%s: a work-item has %d row%s and holds %d vectors; a group holds %d planes",
                 stream->shape == SHAPE_BLOCKED ? "blocked" : "staged", stream->depth,
                 stream->depth > 1 ? "s" : "", stream->rows, stream->rows > 1 ? "s" : "", stream->registers,
                 count_planes(stream));
}

static void decline(const Loop *loop, Pos pos, const char *what, const char *obstacle) {
  program_remark(loop->program, "shape", pos, "not %s: %s", what, obstacle);
}

// ---- Staged streams

static void offer_staged(const Loop *loop, const Run *run, int depth) {
  const char *obstacle = first_dense(run->body)->rank == MOST_GRID ? NULL : "the grid has two axes";
  int offered = 0;
  for (int rows = 1; rows <= 2 && !obstacle; rows++) {
    Stream *stream = plan(run, SHAPE_STAGED, depth, rows, &obstacle);
    if (stream) offer(loop, stream);
    offered += stream != NULL;
  }
  if (!offered)
    decline(loop, run->body.items[0]->pos, depth == 1 ? "staged" : "staged over two steps", obstacle);
}

// The statement after the last that reads what the producers from `first` on make.
static int end_of_run(Context *ctx, StmtList body, int first) {
  int end = first + 1;
  for (int i = first; i < end; i++) {
    if (!is_producer(body.items[i])) continue;
    const Accesses made = analyse_stmt(ctx, body.items[i]);
    for (int later = end; later < body.count; later++) {
      const Accesses used = analyse_stmt(ctx, body.items[later]);
      EACH (a, made.buffers)
        if (made.buffers.items[a]->writes.count && access_of(&used, made.buffers.items[a]->field, 0))
          end = later + 1;
    }
  }
  return end;
}

static bool is_worth_staging(const Loop *loop, const Nest *nest) {
  Context *ctx = loop->program->ctx;
  const Accesses accesses = analyse(ctx, nest->body);
  const int operations =
      operations_per_iteration(ctx, nest->body) * TYPES[nest->vector_layout->type].bytes / 4;
  return nest->rank == MOST_GRID &&
         (loop->forced || operations >= LEAST_INTENSITY * bytes_per_iteration(&accesses, nest));
}

static void offer_single_steps(const Loop *loop) {
  const StmtList body = loop->loop->body;
  for (int first = 0, end = 0; first < body.count; first = end) {
    end = end_of_run(loop->program->ctx, body, first);
    const Run run = {
        loop->program, &loop->accesses, {body.items + first, end - first, 0}, {0}, loop->recomputed};
    bool dense = true;
    EACH (i, run.body) dense &= is_dense(run.body.items[i]);
    if (dense && (run.body.count > 1 || is_worth_staging(loop, run.body.items[0]->nest)))
      offer_staged(loop, &run, 1);
  }
}

// ---- Several steps

static void offer_blocked(const Loop *loop, const Run *run) {
  const bool has_rows = first_dense(run->body)->rank == MOST_GRID;
  const int *depths = has_rows ? VOLUME_DEPTHS : PLANE_DEPTHS;
  const int count = has_rows ? COUNT_OF(VOLUME_DEPTHS) : COUNT_OF(PLANE_DEPTHS);
  const char *obstacle = NULL;
  for (int i = 0; i < count && !obstacle; i++) {
    const int depth = depths[i];
    Stream *stream = plan(run, SHAPE_BLOCKED, depth, 1, &obstacle);
    if (stream && has_rows && widest_reach(stream) > WIDEST_BLOCKED * depth)
      obstacle = "a step reaches further than two points";
    if (obstacle && !i) decline(loop, loop->loop->pos, "blocked", obstacle);
    if (obstacle) return;
    const int rows = has_rows ? MOST_VECTORS / (stream->registers ? stream->registers : 1) : 1;
    if (rows > 1) stream = plan(run, SHAPE_BLOCKED, depth, rows < MOST_ROWS ? rows : MOST_ROWS, &obstacle);
    if (stream) offer(loop, stream);
  }
}

// The runtime runs a nest over points apart from the stream, and needs to know which entries it uses.
static bool stays_near_points(const Loop *loop, const Stmt *s, const Layout *layout) {
  const Nest *nest = s->nest;
  if (nest->placing != PLACED_BY_POINT && nest->placing != PLACED_BY_CELL) return false;
  bool near = nest->grid_rank == layout->rank;
  for (int g = 0; near && g < layout->rank; g++) near = nest->anchors[g].axis == layout->axes[g];
  const Accesses accesses = analyse(loop->program->ctx, nest->body);
  EACH (i, accesses.buffers) {
    const Access *access = accesses.buffers.items[i];
    Reach reach[MOST_GRID];
    if (access->field->layout == layout && accesses_write_field(&loop->accesses, access->field))
      near = near && access_is_local(nest, access, reach);
  }
  return near;
}

// A nest under a condition is no obstacle: when it runs, the runtime leaves the steps around it flat.
static const char *obstacle_to_depth(const Loop *loop, const Layout *layout) {
  Context *ctx = loop->program->ctx;
  EACH (i, loop->loop->body) {
    Stmt *s = loop->loop->body.items[i];
    if (s->nest && !is_dense(s) && !stays_near_points(loop, s, layout))
      return format(ctx, "line %d is not a stencil over the grid, an injection or a sample", s->pos.line);
    const StmtList inside = all_statements(ctx, list_of(ctx, s));
    EACH (k, inside) {
      const Stmt *inner = inside.items[k];
      if (stmt_is_loop(inner) || inner->kind == STMT_BREAK || (k && inner->kind == STMT_ADVANCE))
        return "the loop holds another loop, or a break";
    }
  }
  EACH (i, loop->accesses.buffers) {
    const Access *access = loop->accesses.buffers.items[i];
    if (access->writes.count && access->field->layout == layout && field_has_images(access->field))
      return format(ctx, "'%s' has a mirror, edge or periodic side", access->field->name);
  }
  return NULL;
}

static void offer_several_steps(const Loop *loop) {
  const StmtList body = loop->loop->body;
  const Nest *grid = first_dense(body);
  if (!grid) return;
  int end = 0;
  EACH (i, body)
    if (body.items[i]->nest) end = i + 1;
  const char *obstacle = obstacle_to_depth(loop, grid->vector_layout);
  if (obstacle) {
    decline(loop, loop->loop->pos, "blocked, or staged over two steps", obstacle);
    return;
  }
  const Run run = {loop->program,
                   &loop->accesses,
                   {body.items, end, 0},
                   {body.items + end, body.count - end, 0},
                   loop->recomputed};
  if (is_wanted(loop, SHAPE_BLOCKED)) offer_blocked(loop, &run);
  if (is_wanted(loop, SHAPE_STAGED)) offer_staged(loop, &run, 2);
}

static void shape_list(Program *program, StmtList *list, Stmt *outer, void *data) {
  (void)outer;
  EACH (i, *list) {
    if (!stmt_is_loop(list->items[i])) continue;
    StmtList derivations = {0};
    const Loop loop = {program,        *(KernelShape *)data,
                       list->items[i], analyse_stmt(program->ctx, list->items[i]),
                       &(Map){0},      &derivations};
    if (is_wanted(&loop, SHAPE_STAGED)) offer_single_steps(&loop);
    offer_several_steps(&loop);
    EACH (d, derivations) list_insert(program->ctx, list, i++, derivations.items[d]);
  }
}

void choose_shapes(Program *program, const PassOptions *options) {
  KernelShape forced = options->shape;
  if (!options->on_device || forced == SHAPE_FLAT) return;
  program->forces_streams = forced != SHAPE_ANY;
  EACH (i, program->kernels) visit_lists(program, &program->kernels.items[i].body, shape_list, &forced);
}
