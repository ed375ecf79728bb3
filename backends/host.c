// The targets whose nests are C functions: `c`, and `openmp`, which gives the runtime a team of threads.
#include "backends/backend.h"

static void print_inputs(Text *out, const Elemental *elemental) {
  EACH (i, elemental->buffers) {
    const Buffer *buffer = &elemental->buffers.items[i];
    text_line(out, "%s%s *restrict const %s = call->views[%d].data;",
              buffer->access->writes.count ? "" : "const ", TYPES[buffer->access->field->type].c_name,
              buffer->name, i);
    if (buffer->pages) text_line(out, "const int32_t *const %s = call->views[%d].pages;", buffer->pages, i);
    if (buffer->slot_stride)
      text_line(out, "const stn_index %s = call->views[%d].slot_stride;", buffer->slot_stride, i);
  }
  EACH (i, elemental->strides) {
    const Stride *stride = &elemental->strides.items[i];
    text_line(out, "const stn_index %s = call->views[%d].stride[%d];", stride->name, stride->buffer,
              stride->dimension);
  }
  EACH (i, elemental->scalars) {
    const Scalar *scalar = &elemental->scalars.items[i];
    const TypeInfo *type = &TYPES[scalar->value->type];
    if (scalar->name)
      text_line(out, "const %s %s = call->scalars[%d].%s;", type->c_name, scalar->name, i, type->name);
  }
  for (int d = 0; d < elemental->stmt->nest->rank; d++)
    text_line(out, "const stn_index %s = box->first[%d], %s = box->last[%d];", elemental->bounds[d][LOW], d,
              elemental->bounds[d][HIGH], d);
  if (!elemental->stmt->nest->rank) text_line(out, "(void)box;");
}

static void print_elemental(Text *out, const Elemental *elemental) {
  static const char PARAMETERS[] = "const stn_call *call, const stn_box *box";
  const Nest *nest = elemental->stmt->nest;
  const char *name = elemental->name;
  print_nest_comment(out, elemental);
  if (nest->vector_layout)
    text_line(out, "STN_INLINE void %s_body(%s, const int cut) {", name, PARAMETERS);
  else
    text_line(out, "static void %s_run(%s) {", name, PARAMETERS);
  out->indent++;
  print_inputs(out, elemental);
  print_nodes(out, elemental->body);
  out->indent--;
  text_line(out, "}");
  if (nest->vector_layout)
    text_line(out, "static void %s_run(%s) { %s_body(call, box, 1); }", name, PARAMETERS, name);
  if (nest->relaxed)
    text_line(out, "static void %s_main(%s) { %s_body(call, box, 0); }", name, PARAMETERS, name);
}

static void print_nests(Text *out, const Unit *unit) {
  if (unit->program->uses_vector_math) text_line(out, "#define STN_VECTOR_MATH");
  text_line(out, "#include <stencilc/vector.h>");
  print_constants(out, unit, true, true, "static const");
  EACH (i, unit->elementals) print_elemental(out, unit->elementals.items[i]);
}

static void print_nest_members(Text *out, const Elemental *elemental) {
  text_line(out, ".run = %s_run,", elemental->name);
  if (elemental->stmt->nest->relaxed) text_line(out, ".run_whole = %s_main,", elemental->name);
}

static void print_serial_members(Text *out, const Unit *unit) {
  (void)unit;
  text_line(out, ".backend = &stn_host_backend,");
}

static void print_threaded_nests(Text *out, const Unit *unit) {
  text_line(out, "#include <stencilc/openmp.h>");
  print_nests(out, unit);
}

static void print_threaded_members(Text *out, const Unit *unit) {
  print_serial_members(out, unit);
  text_line(out, ".team = stn_openmp_team, .most_threads = omp_get_max_threads,");
}

const Backend C_BACKEND = {"c", false, false, print_nests, print_nest_members, print_serial_members, NULL};
const Backend OPENMP_BACKEND = {
    "openmp", false, true, print_threaded_nests, print_nest_members, print_threaded_members, NULL};
