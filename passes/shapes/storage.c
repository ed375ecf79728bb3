// Where the planes of a stream's signals are needed, and where they are kept.
#include <limits.h>
#include <string.h>

#include "passes/shapes/stream.h"

enum { QUEUED_VECTORS = 16, QUEUED_FOR_EACH_ROW = 8 }; // beyond this, a staged stream holds planes locally

static int divide_up(int a, int b) { return a > 0 ? (a + b - 1) / b : 0; }

// Rows stay rows, and entries along z become vectors.
static int in_items(const Stream *stream, int along, int entries) {
  return divide_up(entries, along == Z ? stream_lanes(stream) : 1);
}

int stream_lookahead(const Stream *stream) { return stream->layout->rank == MOST_GRID ? 1 : 4; }

bool is_inner(const Stream *stream, const Signal *signal) {
  return stream->shape == SHAPE_STAGED && !signal->margin[Y][LOW] && !signal->margin[Y][HIGH] &&
         !signal->margin[Z][LOW] && !signal->margin[Z][HIGH] && signal->shared_age < 0;
}

static void find_margins(Stream *stream) {
  for (int i = stream->signals.count - 1; i >= 0; i--) {
    const Signal *signal = stream->signals.items[i];
    for (int g = X; g <= Z; g++)
      for (int side = LOW; side <= HIGH; side++) {
        EACH (t, signal->taps) {
          const Tap *tap = &signal->taps.items[t];
          raise_to(&tap->signal->margin[g][side], signal->margin[g][side] + tap_toward(tap, g, side));
          if (tap_is_shared(tap)) raise_to(&tap->signal->shared_reach[g][side], tap_toward(tap, g, side));
        }
      }
  }
}

static bool reads_old_plane(const Stream *stream, const Signal *signal, const Tap *tap, const Signal *held) {
  return tap->signal == held && tap_age(stream, signal, tap) > 0;
}

// If the rim needs only an input's newest plane, a copy of it without a rim holds the older ones.
static void hold_without_rim(Context *ctx, Stream *stream, int at) {
  Signal *input = stream->signals.items[at];
  if (!is_fetched(stream, input) || is_inner(stream, input) || input->shared_age >= 0 || input->own_age < 2)
    return;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    EACH (t, signal->taps)
      if (reads_old_plane(stream, signal, &signal->taps.items[t], input) && !is_inner(stream, signal)) return;
  }
  Signal *copy = NEW(ctx, (Signal){.kind = SIGNAL_SUM,
                                   .time = input->time,
                                   .start = input->time,
                                   .own_age = input->own_age,
                                   .shared_age = -1});
  memcpy(copy->margin[X], input->margin[X], sizeof copy->margin[X]);
  PUSH(ctx, copy->taps, (Tap){.signal = input});
  input->own_age = 0;
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    EACH (t, signal->taps)
      if (reads_old_plane(stream, signal, &signal->taps.items[t], input)) signal->taps.items[t].signal = copy;
  }
  PUSH(ctx, stream->signals, copy);
  Signal **later = stream->signals.items + at + 1;
  memmove(later + 1, later, (size_t)(stream->signals.count - at - 2) * sizeof(Signal *));
  *later = copy;
  EACH (i, stream->signals) stream->signals.items[i]->id = i;
}

// Work-items cover all that they compute or load for themselves. In a staged stream, each lies wholly in
// the tile or wholly in the rim.
static void find_rim(Stream *stream) {
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    if (is_fetched(stream, signal) && signal->shared_age >= 0) continue;
    for (int g = Y; g <= Z; g++)
      for (int side = LOW; side <= HIGH; side++)
        raise_to(&stream->rim[g][side], in_items(stream, g, signal->margin[g][side]));
  }
  for (int side = LOW; stream->shape == SHAPE_STAGED && side <= HIGH; side++)
    stream->rim[Y][side] = divide_up(stream->rim[Y][side], stream->rows) * stream->rows;
}

static void find_turns(Stream *stream) {
  stream->first_turn = INT_MAX;
  stream->last_turn = INT_MIN;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    const int early = signal->kind == SIGNAL_INPUT ? stream_lookahead(stream) : 0;
    const int first = signal->start - signal->margin[X][LOW] - early;
    if (first < stream->first_turn) stream->first_turn = first;
  }
  EACH (i, stream->outputs) raise_to(&stream->last_turn, stream->outputs.items[i].signal->time);
}

// A work-item writes a computed plane over one that only it still reads, once it has read it.
static int slots_for(const Stream *stream, const Signal *signal, bool queued) {
  const int own = queued ? 0 : signal->own_age;
  if (is_fetched(stream, signal))
    return stream_lookahead(stream) + 1 + (own > signal->shared_age ? own : signal->shared_age);
  return own > signal->shared_age ? own : signal->shared_age + 1;
}

static int count_registers(const Stream *stream) {
  int planes = 0;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    planes += signal->time - signal->start + (signal->queue > 0 ? signal->queue : 0);
    if (signal->kind == SIGNAL_INPUT && !is_fetched(stream, signal)) planes += stream_lookahead(stream);
  }
  return planes * stream->rows;
}

static int count_old_reads(const Stream *stream, const Signal *held) {
  int reads = 0;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    EACH (t, signal->taps) {
      const Tap *tap = &signal->taps.items[t];
      reads += !tap_is_shared(tap) && reads_old_plane(stream, signal, tap, held);
    }
  }
  return reads;
}

// The queue that frees most registers for the local memory and the loads that it would take instead.
static Signal *cheapest_to_move(const Stream *stream) {
  Signal *best = NULL;
  double least = 0;
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    if (signal->queue <= 0) continue;
    const int slots = slots_for(stream, signal, false) - slots_for(stream, signal, true);
    const double price = (slots + 0.5 * count_old_reads(stream, signal)) / signal->queue;
    if (best && price >= least) continue;
    best = signal;
    least = price;
  }
  return best;
}

static void choose_queues(Stream *stream) {
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    signal->queue = signal->own_age;
    if (stream->shape == SHAPE_BLOCKED) raise_to(&signal->queue, signal->shared_age);
    if (signal->queue <= 0) signal->queue = is_fetched(stream, signal) ? -1 : 0;
  }
  const int most = QUEUED_VECTORS + QUEUED_FOR_EACH_ROW * (stream->rows - 1);
  while (stream->shape == SHAPE_STAGED && count_registers(stream) > most) {
    Signal *signal = cheapest_to_move(stream);
    if (!signal) break;
    signal->queue = is_fetched(stream, signal) ? -1 : 0;
  }
  stream->registers = count_registers(stream);
}

// A ring holds what any work-item addresses in it, even where the value is not needed.
static void size_rings(Stream *stream) {
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    signal->slots = slots_for(stream, signal, signal->queue >= signal->own_age);
    for (int g = Y; g <= Z; g++)
      for (int side = LOW; side <= HIGH; side++) {
        const int rim = is_inner(stream, signal) ? 0 : stream->rim[g][side];
        raise_to(&signal->extent[g][side], rim);
        EACH (t, signal->taps) {
          const Tap *tap = &signal->taps.items[t];
          raise_to(&tap->signal->extent[g][side], rim + in_items(stream, g, tap_toward(tap, g, side)));
        }
      }
  }
}

// A buffer is overwritten in place if each entry is read, if at all, only by the work-item that later
// writes it. Deeper streams leave their inputs alone, for the runtime to go over the steps again near points.
static bool can_overwrite(const Stream *stream, const Output *output) {
  bool alone = stream->depth == 1;
  EACH (i, stream->signals) {
    const Signal *input = stream->signals.items[i];
    if (input->kind == SIGNAL_INPUT && input->source.launch == output->target.launch &&
        input->source.access == output->target.access)
      alone &= is_inner(stream, input) && !input->margin[X][LOW] && !input->margin[X][HIGH] &&
               input->time <= output->signal->time;
  }
  return alone;
}

void place_signals(Context *ctx, Stream *stream) {
  find_margins(stream);
  EACH (i, stream->signals) hold_without_rim(ctx, stream, i);
  find_rim(stream);
  find_turns(stream);
  choose_queues(stream);
  size_rings(stream);
  EACH (i, stream->outputs)
    stream->outputs.items[i].in_place = can_overwrite(stream, &stream->outputs.items[i]);
}
