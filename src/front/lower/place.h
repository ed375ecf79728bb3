// Where and when an expression is evaluated, and the boxes that limit it.
#ifndef STENCILC_FRONT_LOWER_PLACE_H
#define STENCILC_FRONT_LOWER_PLACE_H

#include "ir/expr.h"

// How a target or a reduced operand lies along an axis. `interior` keeps more of each than of the one before.
typedef enum { LATTICE_NODES, LATTICE_STAGGERED, LATTICE_PERIODIC, LATTICE_COUNT } Lattice;

typedef struct {
  const Expr *first, *last;
} Range;

typedef struct {
  const Axis *axis;
  Range on[LATTICE_COUNT];
} Span;

typedef LIST(Span) SpanList;   // a box; it has no limit along other axes
typedef LIST(SpanList) Limits; // a union of boxes

// A place along t, in each of the ways it is counted. It holds only pointers, so it can be a key.
typedef struct {
  const Expr *step;       // t is step * dt
  const Expr *index;      // index(t): the step in a time loop, otherwise the slot
  const Expr *level;      // of a field that advances
  const Expr *unit;       // steps for each index
  const Expr *subscript;  // t in the brackets of a history, or NULL
  const Expr *slot_step;  // if set, a history's slot is this step over its `every`...
  const Expr *slot;       // ...plus this
  const Expr *slot_every; // `slot` alone is known to be a slot of histories with this `every`
} Moment;

// An index for some of the declared axes, by their ids. Indices count stored entries from 0.
typedef struct {
  const Expr *along[MOST_AXES];
} Position;

// Axes of a target that are fixed at one index, and the variables that stand for them.
typedef struct {
  Position value, var;
} Pins;

typedef struct {
  Position index;
  AxisSet half;    // evaluated half a cell past the index
  AxisSet shifted; // moved by a shift or a derivative
  AxisSet swept;
  AxisSet lattices[LATTICE_COUNT]; // of what the limits apply to; nodes where an axis is in no set
  Moment moment;
  const Limits *limits; // NULL for none
  const Pins *pins;     // NULL for none
  bool single;          // real arithmetic is in f32
  int depth;            // of the reductions around it
} Place;

Place place_start(Context *ctx);
Moment moment_of_step(Context *ctx, const Expr *step);
const Expr *moment_slot(Context *ctx, const Moment *moment, const Expr *every);

// Moves along one axis; along t, `index` is a slot of histories with `every`.
void place_move(Context *ctx, Place *place, const Axis *axis, const Expr *index, bool half,
                const Expr *every);

static inline bool place_is_half(const Place *place, const Axis *axis) { return place->half >> axis->id & 1; }
void place_set_half(Place *place, const Axis *axis, bool half);
Lattice place_lattice(const Place *place, const Axis *axis);
void place_set_lattice(Place *place, const Axis *axis, Lattice lattice);
Lattice field_lattice(const Field *field, int dimension);

const Expr *field_every(Context *ctx, const Field *field);

// All the entries of an axis; along t, the slots of histories with `every`.
Range axis_range(Context *ctx, const Axis *axis, const Expr *every);

Range range_meet(Context *ctx, Range a, Range b);
const Span *span_along(SpanList box, const Axis *axis);
const Limits *limits_meet(Context *ctx, Pos pos, const Limits *a, const Limits *b);

// The least range that holds what the place's limits keep of `whole`.
Range limits_hull(Context *ctx, const Place *place, const Axis *axis, Range whole);

// Whether a position is in a box, or in some box. Axes that the position lacks do not count.
const Expr *box_holds(Context *ctx, SpanList box, const Place *place, const Position *position);
const Expr *limits_hold(Context *ctx, const Limits *limits, const Place *place, const Position *position);

// Where a field is stored; NULL for everywhere.
const Limits *field_limits(Context *ctx, const Field *field);

#endif
