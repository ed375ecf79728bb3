// Splits a nest that runs more streams at once than the first cache level can hold, between equations that
// share no arithmetic. Their common inputs are then read twice, but from a tile that is already in cache.
#include "passes/clusters/variation.h"

enum { MOST_STREAMS = 40 };

// Rows that a nest walks along: one for each buffer and offset across rows, in bricks of two.
static int count_streams(Context *ctx, const Nest *nest, EquationList equations) {
  const Accesses accesses = analyse_equations(ctx, equations);
  int streams = 0;
  EACH (i, accesses.buffers) {
    const Access *access = accesses.buffers.items[i];
    if (access->field->rank < nest->rank) continue;
    streams++;
    for (int d = 0; d < access->field->rank - 1; d++) {
      const Reach reach = access_reach(access, d);
      streams += (reach.high + 1) / 2 + (1 - reach.low) / 2;
    }
  }
  return streams;
}

static bool share_arithmetic(const Graph *a, const Graph *b) {
  enum { SMALLEST_SHARED = 24 }; // nodes; less is cheap to compute again
  EACH (i, a->nodes) {
    const Expr *e = a->nodes.items[i];
    if (e->kind == EXPR_OP && e->vars && e->size >= SMALLEST_SHARED && graph_uses(b, e)) return true;
  }
  return false;
}

// Gives each equation the number of the first one that it must stay with.
static int *find_parts(Context *ctx, EquationList equations) {
  int *part = NEW_ARRAY(ctx, int, equations.count);
  Graph *graphs = NEW_ARRAY(ctx, Graph, equations.count);
  Accesses *accesses = NEW_ARRAY(ctx, Accesses, equations.count);
  EACH (i, equations) {
    part[i] = i;
    graphs[i] = graph_of(ctx, equations.items[i].value);
    accesses[i] = analyse_equations(ctx, (EquationList){&equations.items[i], 1, 1});
    for (int j = 0; j < i; j++) {
      if (part[j] == part[i] ||
          !(accesses_conflict(&accesses[i], &accesses[j]) || share_arithmetic(&graphs[i], &graphs[j])))
        continue;
      const int kept = part[i] < part[j] ? part[i] : part[j], dropped = part[i] + part[j] - kept;
      for (int k = 0; k <= i; k++) part[k] = part[k] == dropped ? kept : part[k];
    }
  }
  return part;
}

static EquationList joined(Context *ctx, EquationList start, EquationList equations, const int *parts,
                           int part) {
  EquationList list = {0};
  EACH (i, start) PUSH(ctx, list, start.items[i]);
  EACH (i, equations)
    if (parts[i] == part) PUSH(ctx, list, equations.items[i]);
  return list;
}

static void split_nest(Site *site) {
  Context *ctx = site->program->ctx;
  Stmt *s = site->list->items[site->at];
  const EquationList *equations = map_equations(s);
  if (!site->loop || !equations || equations->count < 2) return;
  const int streams = count_streams(ctx, s->nest, *equations);
  if (streams <= MOST_STREAMS) return;
  const int *parts = find_parts(ctx, *equations), start = site->at;
  EquationList current = {0};
  EACH (i, *equations) {
    if (parts[i] != i) continue;
    const EquationList wider = joined(ctx, current, *equations, parts, i);
    const bool fits = !current.count || count_streams(ctx, s->nest, wider) <= MOST_STREAMS;
    if (!fits) list_insert(ctx, site->list, site->at++, stmt_nest(ctx, s->pos, s->nest, current));
    current = fits ? wider : joined(ctx, (EquationList){0}, *equations, parts, i);
  }
  *nest_equations(s) = current;
  if (site->at > start)
    program_remark(site->program, "fission", s->pos, "%d streams are split between %d nests", streams,
                   site->at - start + 1);
  else
    program_remark(site->program, "fission", s->pos,
                   "declined: the equations of these %d streams share their arithmetic", streams);
}

void fission(Program *program, const PassOptions *options) {
  if (!options->on_device) visit_clusters(program, split_nest, NULL);
}
