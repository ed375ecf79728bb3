// The `opencl` target: each nest is a kernel, in a source that the C file embeds.
#include "backends/opencl.h"

#include <string.h>

static const char *pointer_parameter(Context *ctx, const Field *field, bool written, const char *name) {
  return format(ctx, "global %s%s *restrict %s", written ? "" : "const ", TYPES[field->type].c_name, name);
}

static void add_scalars(Context *ctx, StringList *list, const Elemental *elemental) {
  EACH (i, elemental->scalars) {
    const Scalar *scalar = &elemental->scalars.items[i];
    const char *name = scalar->name ? scalar->name : format(ctx, "stn_unused%d", i);
    PUSH(ctx, *list, format(ctx, "const %s %s", TYPES[scalar->value->type].c_name, name));
  }
}

// Arguments are in the order that runtime/opencl sets them.
static StringList kernel_parameters(Context *ctx, const Elemental *elemental) {
  StringList list = {0};
  EACH (i, elemental->buffers) {
    const Buffer *buffer = &elemental->buffers.items[i];
    PUSH(ctx, list,
         pointer_parameter(ctx, buffer->access->field, buffer->access->writes.count, buffer->name));
    if (buffer->pages) PUSH(ctx, list, format(ctx, "global const int *restrict %s", buffer->pages));
    if (buffer->slot_stride) PUSH(ctx, list, format(ctx, "const long %s", buffer->slot_stride));
  }
  add_scalars(ctx, &list, elemental);
  for (int d = 0; d < elemental->stmt->nest->rank; d++)
    PUSH(ctx, list, format(ctx, "const long stn_first%d, const long stn_last%d", d, d));
  return list;
}

static void open_kernel(Text *out, const char *kind, const Elemental *elemental, StringList parameters) {
  text_add(out, "%s %s(", kind, elemental->name);
  EACH (i, parameters) text_add(out, "%s\n    %s", i ? "," : "", parameters.items[i]);
  text_add(out, ") {\n");
  out->indent++;
  EACH (i, elemental->strides) {
    const Stride *stride = &elemental->strides.items[i];
    const Layout *layout = elemental->buffers.items[stride->buffer].access->field->layout;
    text_line(out, "const stn_index %s = STN_STRIDE_%d_%d;", stride->name, layout->id, stride->dimension);
  }
}

static void move_to_origin(Text *out, const Field *field, const char *name) {
  if (field->layout->rank)
    text_line(out, "%s += STN_ORIGIN_%d%s;", name, field->layout->id,
              field->region.count ? " / STN_PAGE" : "");
}

static void close_kernel(Text *out, const Elemental *elemental) {
  print_nodes(out, elemental->body);
  out->indent--;
  text_line(out, "}");
}

static void print_kernel(Text *out, const Elemental *elemental) {
  print_nest_comment(out, elemental);
  open_kernel(out, "kernel void", elemental, kernel_parameters(out->ctx, elemental));
  EACH (i, elemental->buffers) {
    const Buffer *buffer = &elemental->buffers.items[i];
    move_to_origin(out, buffer->access->field, buffer->pages ? buffer->pages : buffer->name);
  }
  for (int d = 0; d < elemental->stmt->nest->rank; d++)
    text_line(out, "const stn_index %s = stn_first%d, %s = stn_last%d;", elemental->bounds[d][LOW], d,
              elemental->bounds[d][HIGH], d);
  close_kernel(out, elemental);
}

static void print_stream_kernel(Text *out, const StreamKernel *kernel) {
  Context *ctx = out->ctx;
  StringList parameters = {0};
  EACH (i, kernel->buffers) {
    const StreamBuffer *buffer = &kernel->buffers.items[i];
    PUSH(ctx, parameters, pointer_parameter(ctx, buffer->field, buffer->role != STREAM_READS, buffer->name));
  }
  add_scalars(ctx, &parameters, kernel->elemental);
  PUSH(ctx, parameters, "const int stn_planes");
  text_line(out, "// From %s on.", c_string(ctx, pos_text(ctx, kernel->elemental->stmt->pos)));
  open_kernel(out, "STN_STREAM_KERNEL", kernel->elemental, parameters);
  EACH (i, kernel->buffers)
    move_to_origin(out, kernel->buffers.items[i].field, kernel->buffers.items[i].name);
  close_kernel(out, kernel->elemental);
}

static const char *device_source(const Unit *unit) {
  Text out = {.ctx = unit->program->ctx};
  print_banner(&out, unit);
  text_line(
      &out,
      "// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.");
  print_constants(&out, unit, false, true, "constant");
  if (unit->streams.count) text_add(&out, "\n#ifndef STN_STREAM\n");
  EACH (i, unit->elementals) print_kernel(&out, unit->elementals.items[i]);
  EACH (i, unit->streams) {
    text_add(&out, "\n#elif STN_STREAM == %d\n\n", i);
    print_stream_kernel(&out, unit->streams.items[i]);
  }
  if (unit->streams.count) text_add(&out, "\n#endif\n");
  return text_string(&out);
}

static void print_nests(Text *out, const Unit *unit) {
  text_line(out, "#include <stencilc/device_lanes.h>");
  print_constants(out, unit, true, false, "static const");
  text_add(out, "\nstatic const char *const model_source[] = {\n");
  for (const char *line = device_source(unit); *line;) {
    const int length = (int)strcspn(line, "\n") + 1;
    text_line(out, "  %s,", c_string(out->ctx, format(out->ctx, "%.*s", length, line)));
    line += length;
  }
  text_line(out, "  NULL};");
}

static void print_nest_members(Text *out, const Elemental *elemental) { (void)out, (void)elemental; }

static void print_program_members(Text *out, const Unit *unit) {
  text_line(out, ".backend = &stn_opencl_backend, .device_source = model_source,");
  print_stream_members(out, unit);
}

const Backend OPENCL_BACKEND = {
    "opencl", true, false, print_nests, print_nest_members, print_program_members, device_source};
