// A stream is some consecutive nests, over one step or several, as one device kernel. A group of work-items
// covers a tile of y and z, with a rim, and moves along x a plane at a time. Each work-item has a few rows
// of one vector. The nests become signals: values over the grid, each made from shifts of earlier ones.
#ifndef STENCILC_PASSES_SHAPES_STREAM_H
#define STENCILC_PASSES_SHAPES_STREAM_H

#include "passes/passes.h"

enum { X, Y, Z, SIDES = 2 }; // a grid of two axes has no Y

typedef struct Signal Signal;

typedef struct {
  Signal *signal;
  int offset[MOST_GRID];
  const Expr *factor; // in a sum: a uniform value, or NULL for one
  bool negated;
} Tap;

typedef LIST(Tap) TapList;

// A buffer, as the access of one of the launches that the stream replaces. If `launch` is -1, it is a
// derived field that only streams read, and `access` is its number.
typedef struct {
  int launch, access;
  const Field *field;
} Use;

typedef enum {
  SIGNAL_INPUT,   // what `source` holds before the first launch
  SIGNAL_SUM,     // of its taps
  SIGNAL_FORMULA, // `formula`, in which stream_operand stands for each tap
  SIGNAL_INVERSE, // of its tap, which is at least 1
  SIGNAL_CUT      // its first tap inside `box`; outside it the second, or zero
} SignalKind;

struct Signal {
  SignalKind kind;
  int id;
  TapList taps;
  const Expr *formula;
  const Box *box; // NULL for the whole grid. A formula has one if it uses coordinates, which stay inside it.
  Use source;
  int reach[MOST_GRID][SIDES]; // to the furthest input that it depends on

  // Plane p is complete in turn p + time. A sum may start earlier, and takes each tap once it is ready.
  int time, start;

  // The age of the oldest plane that a work-item reads at its own points, and at others'; -1 if none.
  int own_age, shared_age;
  int shared_reach[MOST_GRID][SIDES];
  int margin[MOST_GRID][SIDES]; // how far beyond a group's own block it is needed
  int queue;                    // it keeps ages 0 to this in registers; -1 for none
  int slots;                    // the planes of its ring in local memory
  int extent[MOST_GRID][SIDES]; // the rows and vectors by which those pass the tile
};

typedef struct {
  Signal *signal;
  Use target;
  bool in_place; // otherwise it goes to a spare buffer, which then takes the target's place
} Output;

struct Stream {
  KernelShape shape;
  int depth, rows;
  StmtList nests; // of one step
  const Layout *layout;
  const Nest *grid;       // one of the nests over the layout's axes
  LIST(Signal *) signals; // each after those that it taps
  LIST(Output) outputs;
  LIST(Use) plain; // the buffers that formulas read by themselves, in the order of `plain_accesses`
  Accesses plain_accesses;

  int rim[MOST_GRID][SIDES]; // the rows and vectors of work-items around the tile
  int first_turn, last_turn; // counted from a block's first and last planes
  int reach[MOST_GRID];      // how far a change to an input can travel
  int registers;             // vectors that a work-item holds from turn to turn
};

static inline int stream_lanes(const Stream *stream) { return 16 / TYPES[stream->layout->type].bytes; }

// The layout's dimension along X, Y or Z, or -1.
static inline int stream_dimension(const Stream *stream, int along) {
  return stream->layout->rank == MOST_GRID || along == X ? along : along == Z ? 1 : -1;
}

// True if it arrives in local memory, and not in registers.
static inline bool is_fetched(const Stream *stream, const Signal *signal) {
  return stream->shape == SHAPE_STAGED && signal->kind == SIGNAL_INPUT;
}

static inline bool tap_is_shared(const Tap *tap) { return tap->offset[Y] || tap->offset[Z]; }

static inline int tap_toward(const Tap *tap, int along, int side) {
  return side == LOW ? -tap->offset[along] : tap->offset[along];
}

static inline void raise_to(int *value, int least) {
  if (*value < least) *value = least;
}

// ---- signals.c

// The statements from which a stream is made. `after` is what the loop does between the last nest of one
// step and the first of the next.
typedef struct {
  Program *program;
  const Accesses *loop;
  StmtList body, after;
  Map *recomputed; // the values that stand for some derived fields, and the inverses in those values
} Run;

// True if a nest computes vectors of one layout over a grid of two or three axes.
bool is_dense(const Stmt *s);

const Nest *first_dense(StmtList list); // NULL if there is none

// True if a nest fills one of cire's arrays, which only its neighbours in the list read.
bool is_producer(const Stmt *s);

// Fills in the nests, signals and outputs for `depth` steps. Gives the reason if it cannot, and else NULL.
const char *find_signals(Stream *stream, const Run *run);

// What stands for a tap in a formula.
const Expr *stream_operand(Program *program, const Stream *stream, int tap);

// ---- angles.c

// True if it has added to `run->recomputed`, so that the signals should be found again.
bool recompute_angles(const Stream *stream, const Run *run);

// ---- retime.c

// Chooses each signal's times so that few planes are held, and sets its ages.
void retime(Context *ctx, Stream *stream);

// The turn, counted as a signal's time is, in which it takes a tap; and the age of that plane then.
int tap_time(const Stream *stream, const Signal *signal, const Tap *tap);
int tap_age(const Stream *stream, const Signal *signal, const Tap *tap);

// ---- storage.c

// Finds margins, and puts each signal's planes in registers or local memory, for the stream's `rows`.
void place_signals(Context *ctx, Stream *stream);

// True if only the work-items of the tile itself compute it, and those of the rim do not.
bool is_inner(const Stream *stream, const Signal *signal);

// How many turns early an input is requested.
int stream_lookahead(const Stream *stream);

#endif
