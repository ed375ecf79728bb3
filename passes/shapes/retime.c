// When each signal of a stream is computed. A value that is made early must be held, and one that is made
// late holds its operands, so this starts from the latest times and moves whatever lowers the total.
#include "passes/shapes/stream.h"

// What one plane costs. A running sum cannot move to local memory, and a fetched plane has a wider rim.
enum { HELD_COST = 100, SUM_COST = 102, FETCHED_COST = 120, EDGES_COST = 30, MOST_ROUNDS = 64 };

typedef struct {
  int time, start;
} Times;

// The turns from a plane of the tap's signal to the first in which it can be used. Other work-items see a
// computed value only after the next barrier.
static int tap_delay(const Stream *stream, const Tap *tap) {
  return tap->offset[X] + (tap_is_shared(tap) && !is_fetched(stream, tap->signal));
}

static int ready_time(const Stream *stream, const Tap *tap) {
  return tap->signal->time + tap_delay(stream, tap);
}

int tap_time(const Stream *stream, const Signal *signal, const Tap *tap) {
  const int ready = ready_time(stream, tap);
  return ready > signal->start ? ready : signal->start;
}

int tap_age(const Stream *stream, const Signal *signal, const Tap *tap) {
  return tap_time(stream, signal, tap) - tap->offset[X] - tap->signal->time;
}

static void set_time(Signal *signal, int time) {
  if (signal->kind != SIGNAL_SUM || signal->start > time || signal->start == signal->time)
    signal->start = time;
  signal->time = time;
}

static void pull_operands(Stream *stream) {
  for (int i = stream->signals.count - 1; i >= 0; i--) {
    const Signal *signal = stream->signals.items[i];
    EACH (t, signal->taps) {
      const Tap *tap = &signal->taps.items[t];
      if (ready_time(stream, tap) > signal->time)
        set_time(tap->signal, signal->time - tap_delay(stream, tap));
    }
  }
}

static void push_users(Stream *stream) {
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    EACH (t, signal->taps) {
      const int ready = ready_time(stream, &signal->taps.items[t]);
      if (ready > signal->time) set_time(signal, ready);
    }
  }
}

static void find_ages(Stream *stream) {
  EACH (i, stream->signals) {
    Signal *signal = stream->signals.items[i];
    int start = signal->time;
    signal->own_age = signal->shared_age = -1;
    EACH (t, signal->taps) {
      const Tap *tap = &signal->taps.items[t];
      const int time = tap_time(stream, signal, tap), age = tap_age(stream, signal, tap);
      int *oldest = tap_is_shared(tap) ? &tap->signal->shared_age : &tap->signal->own_age;
      if (age > *oldest) *oldest = age;
      if (time < start) start = time;
    }
    signal->start = start;
  }
}

static int planes_cost(Stream *stream) {
  find_ages(stream);
  int cost = 0;
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    const int own = signal->own_age > 0 ? signal->own_age : 0;
    const int shared = signal->shared_age > 0 ? signal->shared_age : 0;
    cost += SUM_COST * (signal->time - signal->start);
    if (stream->shape == SHAPE_BLOCKED)
      cost += HELD_COST * (own > shared ? own : shared) + EDGES_COST * shared;
    else
      cost += HELD_COST * own + (is_fetched(stream, signal) ? FETCHED_COST : HELD_COST) * shared;
  }
  return cost;
}

static void save(const Stream *stream, Times *times) {
  EACH (i, stream->signals)
    times[i] = (Times){stream->signals.items[i]->time, stream->signals.items[i]->start};
}

static void restore(Stream *stream, const Times *times) {
  EACH (i, stream->signals) {
    stream->signals.items[i]->time = times[i].time;
    stream->signals.items[i]->start = times[i].start;
  }
}

static void move(Stream *stream, Signal *signal, int by, bool start_alone) {
  if (start_alone) {
    signal->start = signal->start + by < signal->time ? signal->start + by : signal->time;
    return;
  }
  set_time(signal, signal->time + by);
  if (by < 0)
    pull_operands(stream);
  else
    push_users(stream);
}

// Keeps each move of one signal that lowers the cost. `best` holds the times that have that cost.
static int improve(Stream *stream, Signal *signal, Times *best, int cost) {
  static const int MOVES[] = {-1, 1, -2, 2, -4, 4};
  for (int start_alone = signal->kind == SIGNAL_SUM; start_alone >= 0; start_alone--)
    for (int m = 0; m < COUNT_OF(MOVES); m++) {
      move(stream, signal, MOVES[m], start_alone);
      const int trial = planes_cost(stream);
      if (trial < cost)
        save(stream, best);
      else
        restore(stream, best);
      if (trial < cost) cost = trial;
    }
  return cost;
}

void retime(Context *ctx, Stream *stream) {
  const int late = MOST_HALO * stream->signals.count;
  EACH (i, stream->signals) stream->signals.items[i]->time = stream->signals.items[i]->start = late;
  EACH (i, stream->outputs) set_time(stream->outputs.items[i].signal, 0);
  pull_operands(stream);
  Times *best = NEW_ARRAY(ctx, Times, stream->signals.count);
  int cost = planes_cost(stream), before = cost + 1;
  save(stream, best);
  for (int round = 0; round < MOST_ROUNDS && cost < before; round++) {
    before = cost;
    EACH (i, stream->signals) cost = improve(stream, stream->signals.items[i], best, cost);
  }
  find_ages(stream);
}
