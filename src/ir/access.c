#include "ir/access.h"

// Where an expression stands.
enum { IN_REDUCTION = 1, IN_INDEX = 2 };

typedef struct {
  Context *ctx;
  Accesses accesses;
  Map seen, listed;
} Analysis;

static Access *access_for(Analysis *analysis, Field *field, int level) {
  const int key[] = {field->id, field_buffer(field, level)};
  void **slot = map_slot(analysis->ctx, &analysis->accesses.index, key, sizeof key);
  if (!*slot) {
    *slot = NEW(analysis->ctx, (Access){.field = field, .buffer = key[1]});
    PUSH(analysis->ctx, analysis->accesses.buffers, *slot);
  }
  return *slot;
}

// True the first time that it is called with this expression and tag.
static bool first_time(Context *ctx, Map *map, const Expr *e, int tag) {
  const int key[] = {e->id, tag};
  void **slot = map_slot(ctx, map, key, sizeof key);
  const bool first = !*slot;
  *slot = map;
  return first;
}

static void note_expr(Analysis *analysis, const Expr *e, int place) {
  if (expr_is_uniform(e) || !first_time(analysis->ctx, &analysis->seen, e, place)) return;
  if (e->kind == EXPR_VAR && e->var->axis && !(place & IN_INDEX)) {
    if (map_add_pointer(analysis->ctx, &analysis->listed, e->var->axis))
      PUSH(analysis->ctx, analysis->accesses.values, e->var->axis);
  } else if (e->kind == EXPR_READ) {
    Access *access = access_for(analysis, e->field, e->level);
    access->read_directly |= !(place & IN_REDUCTION);
    if (first_time(analysis->ctx, &analysis->listed, e, 0)) PUSH(analysis->ctx, access->reads, e);
    place |= IN_INDEX;
  } else if (e->kind == EXPR_LOOKUP) {
    place |= IN_INDEX;
  } else if (e->kind == EXPR_REDUCE && e->var->axis) {
    place |= IN_REDUCTION;
  }
  for (int i = 0; i < e->count; i++) note_expr(analysis, e->args[i], place);
}

static void note_equation(Analysis *analysis, const Equation *equation, const Nest *nest) {
  const Expr *target = equation->target;
  note_expr(analysis, equation->value, 0);
  if (equation->guard) note_expr(analysis, equation->guard, IN_INDEX);
  bool scattered = false;
  for (int d = 0; d < target->count; d++) {
    note_expr(analysis, target->args[d], IN_INDEX);
    scattered |= target->args[d]->reads;
  }
  Access *access = access_for(analysis, target->field, target->level);
  const Expr *value = equation->value->kind == EXPR_CAST ? equation->value->args[0] : equation->value;
  access->accumulated |= (nest && nest->spread) || (scattered && expr_list_has(access->reads, target)) ||
                         (value->kind == EXPR_REDUCE && value->var->axis);
  if (first_time(analysis->ctx, &analysis->listed, target, 1)) PUSH(analysis->ctx, access->writes, target);
}

static void note_list(Analysis *analysis, StmtList list, const Nest *nest);

static void note_nest(Analysis *analysis, const Nest *nest) {
  EACH (i, nest->boxes)
    for (int d = 0; d < nest->rank; d++)
      for (int side = LOW; side <= HIGH; side++) note_expr(analysis, nest->boxes.items[i].bounds[d][side], 0);
  note_list(analysis, nest->body, nest);
}

static void note_list(Analysis *analysis, StmtList list, const Nest *nest) {
  EACH (i, list) {
    const Stmt *s = list.items[i];
    EACH (v, s->values) note_expr(analysis, s->values.items[v], 0);
    EACH (e, s->equations) note_equation(analysis, &s->equations.items[e], nest);
    if (s->nest) note_nest(analysis, s->nest);
    note_list(analysis, s->body, nest);
    note_list(analysis, s->otherwise, nest);
  }
}

Accesses analyse(Context *ctx, StmtList statements) {
  Analysis analysis = {.ctx = ctx};
  note_list(&analysis, statements, NULL);
  return analysis.accesses;
}

Accesses analyse_stmt(Context *ctx, Stmt *s) { return analyse(ctx, (StmtList){&s, 1, 1}); }

Accesses analyse_equations(Context *ctx, EquationList equations) {
  return analyse_stmt(ctx, &(Stmt){.kind = STMT_ASSIGN, .equations = equations});
}

Accesses analyse_expr(Context *ctx, const Expr *e) {
  Analysis analysis = {.ctx = ctx};
  note_expr(&analysis, e, 0);
  return analysis.accesses;
}

static const Access *access_of_buffer(const Accesses *accesses, const Field *field, int buffer) {
  const int key[] = {field->id, buffer};
  return map_get(&accesses->index, key, sizeof key);
}

const Access *access_of(const Accesses *accesses, const Field *field, int level) {
  return access_of_buffer(accesses, field, field_buffer(field, level));
}

Mode access_mode(const Access *access) {
  if (access->accumulated) return MODE_WR;
  if (access->writes.count) return access->reads.count ? MODE_RW : MODE_W;
  return access->read_directly ? MODE_R : MODE_RR;
}

bool accesses_conflict(const Accesses *a, const Accesses *b) {
  EACH (i, a->buffers) {
    const Access *mine = a->buffers.items[i], *other = access_of_buffer(b, mine->field, mine->buffer);
    if (other && (mine->writes.count || other->writes.count)) return true;
  }
  return false;
}

bool accesses_write_field(const Accesses *accesses, const Field *field) {
  for (int buffer = 0; buffer < field_buffer_count(field); buffer++) {
    const Access *access = access_of_buffer(accesses, field, buffer);
    if (access && access->writes.count) return true;
  }
  return false;
}

bool reads_written(Context *ctx, const Expr *e, const Accesses *accesses) {
  if (!e->reads) return false;
  const Accesses own = analyse_expr(ctx, e);
  return accesses_conflict(&own, accesses);
}

bool same_entry(const Expr *a, const Expr *b) {
  if (a->field != b->field || field_buffer(a->field, a->level) != field_buffer(b->field, b->level))
    return false;
  for (int d = 0; d < a->count; d++)
    if (a->args[d] != b->args[d]) return false;
  return true;
}

static const Expr *use(const Access *access, int i) {
  return i < access->reads.count ? access->reads.items[i] : access->writes.items[i - access->reads.count];
}

IntList access_offsets(Context *ctx, const Access *access, int dimension, bool *general) {
  bool used[2 * MOST_HALO + 1] = {false};
  *general = false;
  for (int i = 0; i < access->reads.count + access->writes.count; i++) {
    const Expr *index = index_before_lookup(use(access, i)->args[dimension]);
    Reach reach = {1, 0};
    *general |= !index_shifted_entry(index, access->field->axes[dimension], &reach);
    for (int offset = reach.low; offset <= reach.high; offset++) used[offset + MOST_HALO] = true;
  }
  IntList offsets = {0};
  for (int offset = -MOST_HALO; offset <= MOST_HALO; offset++)
    if (used[offset + MOST_HALO]) PUSH(ctx, offsets, offset);
  return offsets;
}

Reach access_reach(const Access *access, int dimension) {
  Reach widest = {0, 0};
  for (int i = 0; i < access->reads.count + access->writes.count; i++) {
    Reach reach = {0, 0};
    (void)index_shifted_entry(use(access, i)->args[dimension], access->field->axes[dimension], &reach);
    if (reach.low < widest.low) widest.low = reach.low;
    if (reach.high > widest.high) widest.high = reach.high;
  }
  return widest;
}

int bytes_per_iteration(const Accesses *accesses, const Nest *nest) {
  int bytes = 0;
  EACH (i, accesses->buffers) {
    const Access *access = accesses->buffers.items[i];
    const bool streams = nest->rank && !(nest_vars(nest) & ~use(access, 0)->vars);
    const int passes = (access->reads.count > 0) + (access->writes.count > 0);
    if (streams) bytes += passes * TYPES[access->field->type].bytes;
  }
  return bytes;
}

int window_bytes(const Accesses *accesses, const Nest *nest) {
  int bytes = 0;
  for (int i = 0; nest->rank > 2 && i < accesses->buffers.count; i++) {
    const Access *access = accesses->buffers.items[i];
    const int d = field_dimension(access->field, nest->dimensions[nest->rank - 3].var->axis);
    if (d < 0 || (nest_vars(nest) & ~use(access, 0)->vars)) continue;
    const Reach reach = access_reach(access, d);
    bytes += (reach.high - reach.low + 2) * TYPES[access->field->type].bytes;
  }
  return bytes;
}

int operations_per_iteration(Context *ctx, StmtList body) {
  Graph graph = {0};
  const StmtList all = all_statements(ctx, body);
  EACH (i, all)
    EACH (e, all.items[i]->equations) graph_add(ctx, &graph, all.items[i]->equations.items[e].value);
  return graph_cost(&graph);
}
