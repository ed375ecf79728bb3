// Writes a stream's kernel, over the vocabulary of stencilc/device_stream.h.
#ifndef STENCILC_PASSES_SHAPES_WRITER_H
#define STENCILC_PASSES_SHAPES_WRITER_H

#include "passes/iet/emitter.h"
#include "passes/shapes/stream.h"

typedef struct {
  Emitter em;
  Context *ctx;
  const Stream *stream;
  StreamKernel *kernel;
  const char *vector;   // the type
  const char **stems;   // by signal: what its names start with
  const char **buffers; // by signal, for inputs
  const char **targets; // by output
  Map names;            // of what lasts from turn to turn
  Map loaded;           // names of other work-items' values, in the block at hand
  NodeList counters;    // what moves the rings on at the end of a turn
  int boxes;
} Writer;

// ---- taps.c

// A name that is the same whenever it is asked for with the same text. `fresh` says if it is new.
const char *lasting_name(Writer *w, const char *wanted, bool *fresh);

// Declares a constant before the loop, unless it has been.
const char *invariant(Writer *w, const char *type, const char *wanted, const char *value);

// A variable that is declared before the loop, and starts at zero.
const char *carried(Writer *w, const char *wanted);

// The register that holds a row of a signal, some turns after it was computed.
const char *queued(Writer *w, const Signal *signal, int age, int row);

// The slot of a ring that was written `age` turns ago; and an entry of it, from the work-item's first row.
const char *ring_slot(Writer *w, const Signal *signal, int age);
const char *ring_entry(Writer *w, const Signal *signal, int age, int row, int column);

// The value of one of a signal's taps for a row of the work-item, without its factor.
const char *tap_value(Writer *w, const Signal *signal, const Tap *tap, int row);

// A sum, as text.
const char *plus(Context *ctx, const char *text, int number);

// `stn_x`, which is the turn's place along x, less a time.
const char *plane_at(Writer *w, int time);

// "LOW, HIGH, LOW, HIGH" along y and z.
const char *sides_text(Context *ctx, const int (*sides)[SIDES]);

// ---- values.c

// Declares the signal's plane of this turn.
void compute_signal(Writer *w, const Signal *signal);

// After that, passes each of its running sums to the next, with the taps of that turn added.
void advance_sums(Writer *w, const Signal *signal);

#endif
