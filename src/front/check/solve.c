// Rearranges `solve` into an assignment.
#include <math.h>

#include "front/check/check.h"

enum { TIME_PLACE = MOST_RANK };

// Cells from the evaluation point along each of the target's axes, then along t; NaN if not a constant.
typedef struct {
  double along[MOST_RANK + 1];
} Offsets;

// A term as `slope * target + rest`. The slope is NULL if the term does not involve the target.
typedef struct {
  const Term *slope, *rest;
} Linear;

typedef struct {
  Checker *checker;
  const Field *target;
  FieldDeclList together;
  Offsets wanted;
  Map splits;
} Solver;

static const Linear *split(Solver *solver, const Term *term, const Offsets *offsets);

static _Noreturn void cannot_solve(const Solver *solver, Pos pos, const char *reason) {
  error_at(solver->checker->ctx, pos, "cannot solve for '%s': %s", solver->target->name, reason);
}

static void move(const Solver *solver, Offsets *offsets, const Axis *axis, double cells) {
  const int place = axis->kind == AXIS_TIME ? TIME_PLACE : field_dimension(solver->target, axis);
  if (place >= 0) offsets->along[place] += cells;
}

static void move_by_entries(const Solver *solver, Offsets *offsets, EntryList entries) {
  EACH (i, entries) {
    const Entry *entry = &entries.items[i];
    const bool known = entry->offset && term_is_constant(entry->offset);
    move(solver, offsets, entry->axis,
         known ? number_to_double(term_constant(solver->checker, entry->offset)) + 0.5 * entry->half : NAN);
  }
}

// Where a term evaluates its arguments.
static const Offsets *offsets_inside(const Solver *solver, const Term *term, const Offsets *outside) {
  if (term->kind == TERM_OP) return outside;
  Checker *checker = solver->checker;
  Offsets *offsets = arena_copy(checker->ctx, outside, sizeof *outside);
  move_by_entries(solver, offsets, term->entries);
  if (term->kind == TERM_DIFF || term->kind == TERM_SCAN) move(solver, offsets, term->axis, NAN);
  const AxisList visited = term->kind == TERM_SAMPLE ? checker_axes(checker, checker->space) : term->axes;
  EACH (i, visited) move(solver, offsets, visited.items[i], NAN);
  return offsets;
}

static bool reads_target(const Solver *solver, const Term *read, const Offsets *offsets) {
  const Field *field = read->field->field;
  bool unknown = false;
  EACH (i, solver->together) unknown |= solver->together.items[i] == read->field;
  if (!unknown) return false;
  if (field->kind != FIELD_PLAIN && offsets->along[TIME_PLACE] != solver->wanted.along[TIME_PLACE])
    return false;
  if (field != solver->target)
    cannot_solve(solver, read->pos,
                 format(solver->checker->ctx, "its equation involves the unknown '%s'", field->name));
  for (int d = 0; d < field->rank; d++)
    if (offsets->along[d] != solver->wanted.along[d])
      cannot_solve(solver, read->pos, "the equation is implicit, it involves the target's neighbours");
  return true;
}

// The argument of a linear operation that is a factor or a condition, so is the same in the slope: -1 if
// there is none. `involved` has a bit for each argument that involves the target.
static int shared_argument(const Solver *solver, const Term *term, unsigned involved) {
  if (term->kind == TERM_SHIFT || (term->kind == TERM_REDUCE && term->reduction == REDUCE_SUM)) return -1;
  const Op op = term->kind == TERM_OP ? term->op : OP_COUNT;
  if (op == OP_ADD || op == OP_SUB || op == OP_NEG) return -1;
  if ((op == OP_MUL || op == OP_DIV) && involved == 1) return 1;
  if ((op == OP_MUL || op == OP_WHERE) && !(involved & 1)) return 0;
  cannot_solve(solver, term->pos, "the equation is not linear in it");
}

static void combine(const Solver *solver, const Term *term, const Linear *const *parts, Linear *result) {
  Checker *checker = solver->checker;
  unsigned involved = 0;
  EACH (i, term->args) involved |= parts[i]->slope ? 1U << (i < 2 ? i : 2) : 0;
  if (!involved) return;
  const int shared = shared_argument(solver, term, involved);
  TermList slopes = {0}, rests = {0};
  EACH (i, term->args) {
    const Term *slope = i == shared ? parts[i]->rest : parts[i]->slope;
    PUSH(checker->ctx, slopes, slope ? slope : term_integer(checker, term->pos, 0));
    PUSH(checker->ctx, rests, parts[i]->rest);
  }
  result->slope = term_with_args(checker, term, slopes);
  result->rest = term_with_args(checker, term, rests);
}

static void **split_slot(Solver *solver, const Term *term, const Offsets *offsets) {
  const struct {
    uint64_t term;
    Offsets offsets;
  } key = {(uintptr_t)term, *offsets};
  return map_slot(solver->checker->ctx, &solver->splits, &key, sizeof key);
}

static const Linear *split(Solver *solver, const Term *term, const Offsets *offsets) {
  Checker *checker = solver->checker;
  void **slot = split_slot(solver, term, offsets);
  if (*slot) return *slot;
  checker_spend(checker, term->pos);
  Linear *result = *slot = NEW(checker->ctx, (Linear){NULL, term});
  if (!term->reads_fields) return result;
  if (term->kind == TERM_READ && reads_target(solver, term, offsets)) {
    result->slope = term_number(checker, term->pos, number_real(1));
    result->rest = term_integer(checker, term->pos, 0);
  }
  const Offsets *inside = offsets_inside(solver, term, offsets);
  const Linear **parts = NEW_ARRAY(checker->ctx, const Linear *, term->args.count);
  EACH (i, term->args) parts[i] = split(solver, term->args.items[i], inside);
  EACH (i, term->entries)
    if (split(solver, term->entries.items[i].index, offsets)->slope)
      cannot_solve(solver, term->pos, "the equation is not linear in it");
  combine(solver, term, parts, result);
  return result;
}

const Term *solve_isolate(Checker *checker, const Term *residual, const Store *target,
                          FieldDeclList together) {
  Solver solver = {.checker = checker, .target = target->field->field, .together = together};
  move_by_entries(&solver, &solver.wanted, target->entries);
  for (int i = 0; i < COUNT_OF(solver.wanted.along); i++)
    if (isnan(solver.wanted.along[i])) solver.wanted.along[i] = 0;
  const Linear *linear = split(&solver, residual, &(Offsets){{0}});
  const Pos pos = residual->pos;
  if (!linear->slope) cannot_solve(&solver, pos, "the equation does not involve the target");
  const Term *moved =
      term_binary(checker, pos, OP_SUB, term_number(checker, pos, number_real(0)), linear->rest);
  return term_binary(checker, pos, OP_DIV, moved, linear->slope);
}
