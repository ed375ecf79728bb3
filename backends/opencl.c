// The `opencl` target: each nest is a kernel, in a source that the C file embeds.
#include <string.h>

#include "backends/backend.h"

static const char *pointer_type(Context *ctx, const Buffer *buffer) {
  return format(ctx, "global %s%s *restrict", buffer->access->writes.count ? "" : "const ",
                TYPES[buffer->access->field->type].c_name);
}

// Arguments are in the order that runtime/opencl sets them.
static StringList kernel_parameters(Context *ctx, const Elemental *elemental) {
  StringList list = {0};
  EACH (i, elemental->buffers) {
    const Buffer *buffer = &elemental->buffers.items[i];
    PUSH(ctx, list, format(ctx, "%s %s", pointer_type(ctx, buffer), buffer->name));
    if (buffer->pages) PUSH(ctx, list, format(ctx, "global const int *restrict %s", buffer->pages));
    if (buffer->slot_stride) PUSH(ctx, list, format(ctx, "const long %s", buffer->slot_stride));
  }
  EACH (i, elemental->scalars) {
    const Scalar *scalar = &elemental->scalars.items[i];
    const char *name = scalar->name ? scalar->name : format(ctx, "stn_unused%d", i);
    PUSH(ctx, list, format(ctx, "const %s %s", TYPES[scalar->value->type].c_name, name));
  }
  for (int d = 0; d < elemental->stmt->nest->rank; d++)
    PUSH(ctx, list, format(ctx, "const long stn_first%d, const long stn_last%d", d, d));
  return list;
}

static void print_inputs(Text *out, const Elemental *elemental) {
  EACH (i, elemental->buffers) {
    const Buffer *buffer = &elemental->buffers.items[i];
    const Layout *layout = buffer->access->field->layout;
    if (!layout->rank) continue;
    if (buffer->pages)
      text_line(out, "%s += STN_ORIGIN_%d / STN_PAGE;", buffer->pages, layout->id);
    else
      text_line(out, "%s += STN_ORIGIN_%d;", buffer->name, layout->id);
  }
  EACH (i, elemental->strides) {
    const Stride *stride = &elemental->strides.items[i];
    const Layout *layout = elemental->buffers.items[stride->buffer].access->field->layout;
    text_line(out, "const stn_index %s = STN_STRIDE_%d_%d;", stride->name, layout->id, stride->dimension);
  }
  for (int d = 0; d < elemental->stmt->nest->rank; d++)
    text_line(out, "const stn_index %s = stn_first%d, %s = stn_last%d;", elemental->bounds[d][LOW], d,
              elemental->bounds[d][HIGH], d);
}

static void print_kernel(Text *out, const Elemental *elemental) {
  const StringList parameters = kernel_parameters(out->ctx, elemental);
  print_nest_comment(out, elemental);
  text_add(out, "kernel void %s(", elemental->name);
  EACH (i, parameters) text_add(out, "%s\n    %s", i ? "," : "", parameters.items[i]);
  text_add(out, ") {\n");
  out->indent++;
  print_inputs(out, elemental);
  print_nodes(out, elemental->body);
  out->indent--;
  text_line(out, "}");
}

static const char *device_source(const Unit *unit) {
  Text out = {.ctx = unit->program->ctx};
  print_banner(&out, unit);
  text_line(
      &out,
      "// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.");
  print_constants(&out, unit, false, true, "constant");
  EACH (i, unit->elementals) print_kernel(&out, unit->elementals.items[i]);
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

static void print_program_members(Text *out) {
  text_line(out, ".backend = &stn_opencl_backend, .device_source = model_source,");
}

const Backend OPENCL_BACKEND = {
    "opencl", true, false, print_nests, print_nest_members, print_program_members, device_source};
