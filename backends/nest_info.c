// The stn_nest of an elemental function.
#include "backends/backend.h"
#include "ir/layout.h"

// The nest's dimension whose variable every write uses as this index, or -1.
static int followed_dimension(const Nest *nest, const Access *access, int dimension) {
  int followed = -1;
  EACH (w, access->writes) {
    const int own = nest_dimension(nest, access->writes.items[w]->args[dimension + slot_rank(access->field)]);
    if (w && own != followed) return -1;
    followed = own;
  }
  return followed;
}

static void print_access(Text *out, const Nest *nest, const Buffer *buffer) {
  const Access *access = buffer->access;
  Text line = {.ctx = out->ctx};
  text_add(&line, "{.field = %d, .buffer = %d, .slot = %d%s", access->field->id, access->buffer, buffer->slot,
           access->reads.count ? ", .read = true" : "");
  if (access->writes.count) {
    text_add(&line, ", .written = true");
    const int rank = access->field->layout->rank;
    for (int d = 0; d < rank; d++)
      text_add(&line, "%s%d%s", d ? ", " : ", .follows = {", followed_dimension(nest, access, d),
               d == rank - 1 ? "}" : "");
  }
  for (int g = 0; buffer->local && g < nest->grid_rank; g++)
    text_add(&line, "%s{%d, %d}%s", g ? ", " : ", .local = true, .reach = {", -buffer->reach[g].low,
             buffer->reach[g].high, g == nest->grid_rank - 1 ? "}" : "");
  text_line(out, "  %s}, // %s", text_string(&line), buffer->name);
}

static void print_dimensions(Text *out, const Elemental *elemental) {
  const Nest *nest = elemental->stmt->nest;
  Text ordered = {.ctx = out->ctx}, brick = {.ctx = out->ctx};
  for (int d = 0; d < nest->rank; d++) {
    text_add(&ordered, "%s%s", d ? ", " : "", nest->dimensions[d].direction ? "true" : "false");
    text_add(&brick, "%s%s", d ? ", " : "", elemental->brick[d] ? elemental->brick[d] : "1");
  }
  if (nest->rank)
    text_line(out, ".rank = %d, .ordered = {%s}, .brick = {%s},", nest->rank, text_string(&ordered),
              text_string(&brick));
}

static void print_placing(Text *out, const Program *program, const Elemental *elemental) {
  static const char *const PLACINGS[] = {"NOTHING", "INDEX", "POINT", "CELL"};
  const Nest *nest = elemental->stmt->nest;
  if (!nest->placing) return;
  int list = nest->spread ? nest->spread->id : 0;
  if (nest->placing == PLACED_BY_POINT) list = points_index(program->model, nest->dimensions[0].var->axis);
  Text anchors = {.ctx = out->ctx};
  for (int g = 0; g < nest->grid_rank; g++) {
    const Anchor *anchor = &nest->anchors[g];
    text_add(&anchors, "%s{%d, %d, %d, %d}", g ? ", " : "", anchor->axis->id, anchor->dimension,
             anchor->scale, elemental->anchor_offsets[g]);
  }
  text_line(out, ".placing = STN_BY_%s, .list = %d, .grid_rank = %d, .anchors = {%s},",
            PLACINGS[nest->placing], list, nest->grid_rank, text_string(&anchors));
}

void print_scalar_types(Text *out, const Elemental *elemental) {
  Context *ctx = out->ctx;
  Text types = {.ctx = ctx};
  EACH (i, elemental->scalars)
    text_add(&types, "%s%s", i ? ", " : "", type_constant(ctx, elemental->scalars.items[i].value->type));
  if (types.length)
    text_line(out, ".scalar_count = %d, .scalar_types = (const stn_type[]){%s},", elemental->scalars.count,
              text_string(&types));
}

void print_nest_info(Text *out, const Unit *unit, int index, const Backend *backend) {
  Context *ctx = out->ctx;
  const Elemental *elemental = unit->elementals.items[index];
  const Nest *nest = elemental->stmt->nest;
  text_add(out, "\nstatic const stn_nest %s_info = {\n", elemental->name);
  out->indent++;
  text_line(out, ".name = \"%s\", .where = %s, .id = %d,", elemental->name,
            c_string(ctx, pos_text(ctx, elemental->stmt->pos)), index);
  print_dimensions(out, elemental);
  text_line(out, ".access_count = %d, .accesses = (const stn_access[]){", elemental->buffers.count);
  EACH (i, elemental->buffers) print_access(out, nest, &elemental->buffers.items[i]);
  text_line(out, "},");
  print_scalar_types(out, elemental);
  text_line(out, ".operations = %d, .bytes = %d,%s%s", elemental->operations, elemental->bytes,
            nest->threaded ? " .threaded = true," : "",
            nest->blocked ? format(ctx, " .blocked = true, .window = %d,", elemental->window) : "");
  print_placing(out, unit->program, elemental);
  backend->print_nest_members(out, elemental);
  out->indent--;
  text_line(out, "};");
}
