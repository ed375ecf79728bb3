// The table that tells the OpenCL runtime which launches each stream replaces, and what it costs.
#include "backends/opencl.h"
#include "passes/shapes/stream.h"

enum { LOCAL_ACCESS_COST = 2 }; // in additions

static const char *nest_ids(const Unit *unit, const Stream *stream) {
  Text ids = {.ctx = unit->program->ctx};
  EACH (i, stream->nests)
    EACH (e, unit->elementals)
      if (unit->elementals.items[e]->stmt == stream->nests.items[i]) text_add(&ids, "%s%d", i ? ", " : "", e);
  return text_string(&ids);
}

static void print_arguments(Text *out, const StreamKernel *kernel) {
  static const char *const ROLES[] = {"STN_READS", "STN_WRITES", "STN_REPLACES"};
  text_line(out, ".buffer_count = %d, .buffers = (const stn_stream_buffer[]){", kernel->buffers.count);
  EACH (i, kernel->buffers) {
    const StreamBuffer *buffer = &kernel->buffers.items[i];
    text_line(out, "  {%d, %d, %s}, // %s", buffer->launch, buffer->access, ROLES[buffer->role],
              buffer->name);
  }
  text_line(out, "},");
  print_scalar_types(out, kernel->elemental);
  if (kernel->scalars) text_line(out, ".evaluate = %s,", kernel->scalars);
}

static int signal_operations(Context *ctx, const Signal *signal) {
  int operations = signal->slots ? LOCAL_ACCESS_COST : 0;
  if (signal->kind == SIGNAL_FORMULA) operations += expr_cost(ctx, signal->formula);
  EACH (t, signal->taps) {
    const Tap *tap = &signal->taps.items[t];
    operations += (signal->kind != SIGNAL_FORMULA) + (tap->offset[Y] || tap->signal->queue < 0);
  }
  return operations;
}

static void print_costs(Text *out, const Stream *stream) {
  const int entry = TYPES[stream->layout->type].bytes;
  int operations[2] = {0}, bytes[2] = {entry * stream->outputs.count, 0}, planes[2][2] = {{0}};
  EACH (i, stream->signals) {
    const Signal *signal = stream->signals.items[i];
    const int rows = signal->extent[Y][LOW] + signal->extent[Y][HIGH];
    const int columns = signal->extent[Z][LOW] + signal->extent[Z][HIGH];
    const int in_rim = !is_inner(stream, signal);
    operations[in_rim] += signal_operations(out->ctx, signal);
    if (signal->kind == SIGNAL_INPUT) bytes[in_rim] += entry;
    planes[1][1] += signal->slots;
    planes[1][0] += signal->slots * columns;
    planes[0][1] += signal->slots * rows;
    planes[0][0] += signal->slots * rows * columns;
  }
  text_line(out, ".registers = %d, .local_vectors = {{%d, %d}, {%d, %d}},", stream->registers, planes[0][0],
            planes[0][1], planes[1][0], planes[1][1]);
  text_line(out, ".operations = {%d, %d}, .bytes = {%d, %d},", operations[0], operations[1], bytes[0],
            bytes[1]);
}

static void print_stream(Text *out, const Unit *unit, const StreamKernel *kernel) {
  const Stream *stream = kernel->stream;
  text_line(out, "{.name = \"%s\", .staged = %s, .depth = %d, .rows = %d, .layout = %d,",
            kernel->elemental->name, stream->shape == SHAPE_STAGED ? "true" : "false", stream->depth,
            stream->rows, stream->layout->id);
  out->indent++;
  text_line(out, ".nests = {%d, (const int[]){%s}},", stream->nests.count, nest_ids(unit, stream));
  print_arguments(out, kernel);
  text_line(out, ".rim = {{%d, %d}, {%d, %d}}, .extra_turns = %d, .reach = {%d, %d, %d},",
            stream->rim[Y][LOW], stream->rim[Y][HIGH], stream->rim[Z][LOW], stream->rim[Z][HIGH],
            stream->last_turn - stream->first_turn, stream->reach[X], stream->reach[Y], stream->reach[Z]);
  print_costs(out, stream);
  out->indent--;
  text_line(out, "},");
}

void print_stream_members(Text *out, const Unit *unit) {
  if (!unit->streams.count) return;
  text_line(out, ".forces_streams = %s, .stream_count = %d, .streams = (const stn_stream[]){",
            unit->program->forces_streams ? "true" : "false", unit->streams.count);
  out->indent++;
  EACH (i, unit->streams) print_stream(out, unit, unit->streams.items[i]);
  out->indent--;
  text_line(out, "},");
}
