// The stn_program of a model, and the tables of its declarations.
#include "backends/backend.h"
#include "ir/layout.h"
#include "stencilc/program.h"

typedef struct {
  Context *ctx;
  const Unit *unit;
  const Program *program;
  Model *model;
  Text *out;
  Text members; // of the stn_program
} Printer;

const char *type_constant(Context *ctx, Type type) {
  return format(ctx, "STN_%c%s", TYPES[type].name[0] - 'a' + 'A', TYPES[type].name + 1);
}

static const char *numbers(Context *ctx, IntList list) {
  Text text = {.ctx = ctx};
  EACH (i, list) text_add(&text, "%s%d", i ? ", " : "", list.items[i]);
  return text_string(&text);
}

static const char *ids(Context *ctx, IntList list) {
  return list.count ? format(ctx, "{%d, (const int[]){%s}}", list.count, numbers(ctx, list)) : "{0, NULL}";
}

static const char *axis_ids(Context *ctx, AxisList axes) {
  IntList list = {0};
  EACH (i, axes) PUSH(ctx, list, axes.items[i]->id);
  return ids(ctx, list);
}

static const char *where(Context *ctx, Pos pos) { return c_string(ctx, pos_text(ctx, pos)); }
static int id_of(const Param *param) { return param ? param->id : -1; }

// Prints the array `model_PLURAL`, and names it in the stn_program. An empty one is left out.
static void print_table(Printer *p, const char *type, const char *plural, const char *count,
                        StringList rows) {
  if (!rows.count) return;
  text_add(p->out, "\nstatic const %s model_%s[] = {\n", type, plural);
  EACH (i, rows) text_line(p->out, "  %s,", rows.items[i]);
  text_line(p->out, "};");
  text_line(&p->members, "  .%s_count = %d, .%s = model_%s,", count, rows.count, plural, plural);
}

// What some expressions read, of the things that a host can change.
typedef struct {
  IntList params, fields;
  Map seen;
} Sources;

static void add_source(Context *ctx, Sources *sources, IntList *list, const void *thing, int id) {
  if (map_add_pointer(ctx, &sources->seen, thing)) PUSH(ctx, *list, id);
}

static void add_field_source(Printer *p, Sources *sources, const Field *field) {
  if (field->origin != ORIGIN_RUNTIME) add_source(p->ctx, sources, &sources->fields, field, field->id);
  for (int d = 0; d < field->rank; d++)
    for (int side = LOW; side <= HIGH; side++)
      if (field->rules[d][side].value)
        add_source(p->ctx, sources, &sources->params, field->rules[d][side].value,
                   field->rules[d][side].value->id);
  EACH (i, p->program->footprints) {
    const Footprint *footprint = &p->program->footprints.items[i];
    if (footprint->base != field) continue;
    add_field_source(p, sources, footprint->points->coordinates);
    add_source(p->ctx, sources, &sources->params, footprint->axis->origin, footprint->axis->origin->id);
    add_source(p->ctx, sources, &sources->params, footprint->axis->spacing, footprint->axis->spacing->id);
  }
}

static Sources sources_of(Printer *p, const Graph *graph, const Accesses *own) {
  Sources sources = {0};
  EACH (i, graph->nodes) {
    const Expr *e = graph->nodes.items[i];
    if (e->kind == EXPR_PARAM) add_source(p->ctx, &sources, &sources.params, e->param, e->param->id);
    if (e->kind == EXPR_READ && !accesses_write_field(own, e->field)) add_field_source(p, &sources, e->field);
  }
  return sources;
}

static Sources initial_sources(Printer *p, const Field *field) {
  Graph graph = {0};
  const StmtList all = all_statements(p->ctx, field->initial);
  EACH (i, all) {
    const Nest *nest = all.items[i]->nest;
    EACH (e, all.items[i]->equations) graph_add(p->ctx, &graph, all.items[i]->equations.items[e].value);
    for (int b = 0; nest && b < nest->boxes.count; b++)
      for (int d = 0; d < nest->rank; d++)
        for (int side = LOW; side <= HIGH; side++)
          graph_add(p->ctx, &graph, nest->boxes.items[b].bounds[d][side]);
  }
  const Accesses own = analyse(p->ctx, field->initial);
  return sources_of(p, &graph, &own);
}

static void print_params(Printer *p) {
  static const char *const ROLES[] = {"STN_ANY", "STN_WHOLE", "STN_COUNT", "STN_SIZE"};
  Context *ctx = p->ctx;
  StringList rows = {0};
  EACH (i, p->model->params) {
    const Param *param = p->model->params.items[i];
    Text row = {.ctx = ctx};
    text_add(&row, "{.name = %s, .where = %s, .type = %s, .role = %s%s", c_string(ctx, param->name),
             where(ctx, param->pos), type_constant(ctx, param->type), ROLES[param->role],
             param->hidden ? ", .hidden = true" : "");
    if (param->value) {
      const Graph graph = graph_of(ctx, param->value);
      const Type type = type_is_real(param->value->type) ? TYPE_F64 : param->value->type;
      text_add(&row, ",\n   .has_default = true, .default_type = %s, .reads = %s", type_constant(ctx, type),
               ids(ctx, sources_of(p, &graph, NULL).params));
    }
    PUSH(ctx, rows, format(ctx, "%s}", text_string(&row)));
  }
  print_table(p, "stn_param_info", "params", "param", rows);
}

static void print_axes(Printer *p) {
  static const char *const KINDS[] = {"STN_SPACE", "STN_TIME", "STN_PLAIN", "STN_RANGE", "STN_POINTS"};
  StringList rows = {0};
  EACH (i, p->model->axes) {
    const Axis *axis = p->model->axes.items[i];
    PUSH(p->ctx, rows,
         format(p->ctx, "{.name = \"%s\", .kind = %s, .size = %d, .spacing = %d, .origin = %d}", axis->name,
                KINDS[axis->kind], axis->count->id, id_of(axis->spacing), id_of(axis->origin)));
  }
  print_table(p, "stn_axis_info", "axes", "axis", rows);
}

static void print_layouts(Printer *p) {
  Context *ctx = p->ctx;
  StringList rows = {0};
  EACH (i, p->program->layouts) {
    const Layout *layout = p->program->layouts.items[i];
    Text axes = {.ctx = ctx}, halo = {.ctx = ctx}, fold = {.ctx = ctx};
    for (int d = 0; d < layout->rank; d++) {
      const char *macro = fold_macro(ctx, layout, d), *comma = d ? ", " : "";
      text_add(&axes, "%s%d", comma, layout->axes[d]->id);
      text_add(&halo, "%s{%d, %d}", comma, layout->halo[d][LOW], layout->halo[d][HIGH]);
      text_add(&fold, "%s%s", comma, macro ? macro : "1");
    }
    const char *shape = format(ctx, ", .axes = {%s}, .halo = {%s}, .fold = {%s}", text_string(&axes),
                               text_string(&halo), text_string(&fold));
    PUSH(ctx, rows,
         format(ctx, "{.type = %s, .rank = %d%s}", type_constant(ctx, layout->type), layout->rank,
                layout->rank ? shape : ""));
  }
  print_table(p, "stn_layout_info", "layouts", "layout", rows);
}

static void add_boundaries(Text *row, const Field *field) {
  for (int d = slot_rank(field); d < field->rank; d++) {
    const Rule *rules = field->rules[d];
    if (rules[LOW].kind || rules[HIGH].kind || field->staggered[d])
      text_add(row, ",\n   .boundary[%d] = {{%s, %s}, {%d, %d}, %s}", d - slot_rank(field),
               RULE_CONSTANTS[rules[LOW].kind], RULE_CONSTANTS[rules[HIGH].kind], id_of(rules[LOW].value),
               id_of(rules[HIGH].value), field->staggered[d] ? "true" : "false");
  }
}

static void add_region(Text *row, const Field *field) {
  IntList bounds = {0};
  EACH (i, field->region)
    for (int d = 0; d < field->rank; d++)
      for (int side = LOW; side <= HIGH; side++)
        PUSH(row->ctx, bounds, field->region.items[i].bounds[d][side]->id);
  if (bounds.count)
    text_add(row, ",\n   .region_boxes = %d, .region = (const int[]){%s}", field->region.count,
             numbers(row->ctx, bounds));
}

static const char *field_row(Printer *p, const Field *field) {
  static const char *const KINDS[] = {"STN_FIELD", "STN_LEVELS", "STN_HISTORY"};
  static const char *const ORIGINS[] = {"STN_DECLARED", "STN_TEMPORARY", "STN_DERIVED", "STN_TABLE"};
  Context *ctx = p->ctx;
  Text row = {.ctx = ctx};
  text_add(
      &row,
      "{.name = \"%s\", .where = %s, .kind = %s, .origin = %s,\n   .layout = %d, .buffers = %d, .every = %d",
      field->name, where(ctx, field->pos), KINDS[field->kind], ORIGINS[field->origin], field->layout->id,
      field_buffer_count(field), id_of(field->every));
  if (field->alias) text_add(&row, ", .alias = \"%s\"", field->alias);
  if (field->direction || field->depth)
    text_add(&row, ", .direction = %d, .depth = %d", field->direction, field->depth);
  add_boundaries(&row, field);
  add_region(&row, field);
  if (p->unit->initialisers[field->id]) {
    const Sources sources = initial_sources(p, field);
    text_add(&row, ",\n   .initialise = %s, .reads_params = %s,\n   .reads_fields = %s",
             p->unit->initialisers[field->id], ids(ctx, sources.params), ids(ctx, sources.fields));
  }
  return format(ctx, "%s}", text_string(&row));
}

int points_index(const Model *model, const Axis *points) {
  int index = 0;
  for (int i = 0; i < points->id; i++) index += model->axes.items[i]->kind == AXIS_POINTS;
  return index;
}

static void print_points(Printer *p) {
  Context *ctx = p->ctx;
  StringList points = {0}, footprints = {0}, spreads = {0};
  EACH (i, p->model->axes) {
    const Axis *axis = p->model->axes.items[i];
    if (axis->kind == AXIS_POINTS)
      PUSH(ctx, points,
           format(ctx, "{.axis = %d, .field = %d, .has_coordinates = %s, .sinc = %d, .space = %s}", i,
                  axis->coordinates->id, axis->coordinates->initial.count ? "true" : "false", axis->sinc,
                  axis_ids(ctx, axis->space)));
  }
  EACH (i, p->program->footprints) {
    const Footprint *f = &p->program->footprints.items[i];
    PUSH(ctx, footprints,
         format(ctx, "{.points = %d, .axis = %d, .staggered = %s, .base = %d, .weights = %d}",
                points_index(p->model, f->points), f->axis->id, f->staggered ? "true" : "false", f->base->id,
                f->weights->id));
  }
  EACH (i, p->program->spreads) {
    const Spread *s = p->program->spreads.items[i];
    PUSH(ctx, spreads,
         format(ctx,
                "{.points = %d, .target = %d, .axes = %s,\n   .cell_count = %d, .entry_count = %d, .cells = "
                "%d, .sources = %d, .weights = %d}",
                points_index(p->model, s->points), s->target->id, axis_ids(ctx, s->axes),
                s->cells->axes[0]->size->id, s->sources->axes[0]->size->id, s->cells->id, s->sources->id,
                s->weights->id));
  }
  print_table(p, "stn_points_info", "points", "points", points);
  print_table(p, "stn_footprint_info", "footprints", "footprint", footprints);
  print_table(p, "stn_spread_info", "spreads", "spread", spreads);
}

static void print_tables(Printer *p) {
  Context *ctx = p->ctx;
  StringList fields = {0}, nests = {0}, kernels = {0};
  print_params(p);
  print_axes(p);
  print_layouts(p);
  EACH (i, p->model->fields) PUSH(ctx, fields, field_row(p, p->model->fields.items[i]));
  print_table(p, "stn_field_info", "fields", "field", fields);
  print_points(p);
  EACH (i, p->unit->elementals) PUSH(ctx, nests, format(ctx, "&%s_info", p->unit->elementals.items[i]->name));
  print_table(p, "stn_nest *const", "nests", "nest", nests);
  EACH (i, p->unit->kernels)
    PUSH(ctx, kernels,
         format(ctx, "{\"%s\", %s}", p->program->kernels.items[i].name, p->unit->kernels.items[i]));
  print_table(p, "stn_kernel_info", "kernels", "kernel", kernels);
}

void print_program_info(Text *out, const Unit *unit, const Backend *backend) {
  Context *ctx = out->ctx;
  const Model *model = unit->program->model;
  Printer p = {ctx, unit, unit->program, unit->program->model, out, {.ctx = ctx}};
  print_tables(&p);
  text_add(out, "\nstatic const stn_program model_program = {\n");
  out->indent++;
  text_line(out, ".version = %d, .name = \"%s\", .digest = \"%s\",", STN_PROGRAM_VERSION, model->name,
            model->digest);
  text_line(out, ".definitions = %s,", c_string(ctx, model->definitions ? model->definitions : ""));
  text_line(out, ".time = %d, .evaluate = %s, .check = %s, .flush_denormals = %s,",
            model->time ? model->time->id : -1, unit->evaluate, unit->check ? unit->check : "NULL",
            unit->program->flushes_denormals ? "true" : "false");
  text_add(out, "%s", text_string(&p.members));
  backend->print_program_members(out, unit);
  out->indent--;
  text_line(out, "};");
}
