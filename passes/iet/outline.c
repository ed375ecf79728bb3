// The host's functions: kernels, initial values, parameters' defaults and checks. They launch the nests.
#include "passes/iet/emitter.h"

typedef struct {
  Emitter em; // first, so that a leaf can find the rest
  const char *owner;
  bool uses_model;
} Host;

static const char *value_item(Emitter *em, const Expr *e) {
  return format(em->ctx, "{.%s = %s}", TYPES[e->type].name, emit_text(em, e, FORM_SCALAR, 0));
}

// Declares an array, and gives its name; or gives NULL, as text, if it would be empty.
static const char *add_array(Emitter *em, const char *type, const char *name, StringList items) {
  if (items.count) add_node(em, (Node){.kind = NODE_ARRAY, .type = type, .name = name, .items = items});
  return items.count ? name : "NULL";
}

static void emit_launch(Host *host, const Stmt *s) {
  Emitter *em = &host->em;
  Context *ctx = em->ctx;
  Elemental *elemental = outline_nest(em, s, host->owner);
  PUSH(ctx, em->unit->elementals, elemental);
  ExprList roots = {0};
  EACH (i, elemental->scalars) PUSH(ctx, roots, elemental->scalars.items[i].value);
  EACH (i, s->nest->boxes)
    for (int d = 0; d < s->nest->rank; d++)
      for (int side = LOW; side <= HIGH; side++) PUSH(ctx, roots, s->nest->boxes.items[i].bounds[d][side]);
  enter_statement(em, roots);
  StringList scalars = {0}, bounds = {0};
  EACH (i, roots) {
    if (i < elemental->scalars.count)
      PUSH(ctx, scalars, value_item(em, roots.items[i]));
    else
      PUSH(ctx, bounds, emit_text(em, roots.items[i], FORM_SCALAR, 0));
  }
  const char *arguments[] = {"model", format(ctx, "&%s_info", elemental->name), NULL,
                             format(ctx, "%d", s->nest->boxes.count), NULL};
  arguments[2] = add_array(em, "const stn_value", "scalars", scalars);
  arguments[4] = add_array(em, "const stn_index", "boxes", bounds);
  add_call(em, "stn_launch", COUNT_OF(arguments), arguments);
  leave_scope(em);
}

static void emit_message(Emitter *em, const Stmt *s) {
  Context *ctx = em->ctx;
  enter_statement(em, s->values);
  StringList items = {0};
  EACH (i, s->values) PUSH(ctx, items, value_item(em, s->values.items[i]));
  const char *values = add_array(em, "const stn_value", "values", items), *text = c_string(ctx, s->text);
  const char *types = s->types ? c_string(ctx, s->types) : "NULL";
  if (s->kind == STMT_PRINT)
    add_call(em, "stn_print", 4, (const char *[]){"model", text, types, values});
  else
    add_call(em, "stn_stop", 5,
             (const char *[]){"model", c_string(ctx, pos_text(ctx, s->pos)), text, types, values});
  leave_scope(em);
}

static void emit_host_statement(Emitter *em, const Stmt *s) {
  Host *host = (Host *)em;
  host->uses_model = true;
  if (s->kind == STMT_ADVANCE || s->kind == STMT_DERIVE) {
    const char *field = format(em->ctx, "%d /* %s */", s->field->id, s->field->name);
    add_call(em, s->kind == STMT_ADVANCE ? "stn_advance" : "stn_derive", 2, (const char *[]){"model", field});
    return;
  }
  Node block = {.kind = NODE_BLOCK};
  enter_scope(em, &block.body, 0);
  if (s->kind == STMT_NEST)
    emit_launch(host, s);
  else
    emit_message(em, s);
  leave_scope(em);
  add_node(em, block);
}

static Host *start_function(const Emitter *common, const char *owner, NodeList *body) {
  Host *host = NEW(common->ctx, (Host){.em = *common, .owner = owner});
  enter_scope(&host->em, body, 0);
  return host;
}

static void mark_unused(Emitter *em, const char *name) { add_call(em, "(void)", 1, &name); }

// Puts the parameters that a body uses before it.
static const char *add_function(Emitter *em, Function function, bool has_params) {
  NodeList body = {0};
  enter_scope(em, &body, 0);
  if (!has_params && em->parameters.count)
    declare(em, "const stn_value *const", "params", "stn_params(model)");
  if (has_params && !em->parameters.count) mark_unused(em, "params");
  EACH (i, em->parameters) PUSH(em->ctx, body, em->parameters.items[i]);
  EACH (i, function.body) PUSH(em->ctx, body, function.body.items[i]);
  function.body = body;
  PUSH(em->ctx, em->unit->functions, function);
  return function.name;
}

static const char *outline_control(const Emitter *common, const char *name, const char *owner, StmtList list,
                                   bool takes_step) {
  Function function = {
      name, "void", takes_step ? "stn_model *model, stn_index step" : "stn_model *model", {0}};
  Host *host = start_function(common, owner, &function.body);
  Emitter *em = &host->em;
  if (takes_step) (void)name_var(em, em->unit->program->step, "step");
  emit_statements(em, list, emit_host_statement);
  if (takes_step && !em->uses_step) mark_unused(em, "step");
  if (!host->uses_model) mark_unused(em, "model");
  return add_function(em, function, false);
}

static const char *outline_defaults(const Emitter *common) {
  Context *ctx = common->ctx;
  Function function = {"model_default", "stn_value", "const stn_value *params, int param", {0}};
  Emitter *em = &start_function(common, NULL, &function.body)->em;
  const Model *model = em->unit->program->model;
  EACH (i, model->params) {
    const Expr *value = model->params.items[i]->value;
    if (!value) continue;
    if (value->type == TYPE_F32) value = expr_cast(ctx, TYPE_F64, value);
    Node choice = {.kind = NODE_IF, .condition = format(ctx, "param == %d", i)};
    enter_scope(em, &choice.body, 0);
    enter_statement(em, (ExprList){&value, 1, 1});
    const char *item = value_item(em, value);
    add_node(em, (Node){.kind = NODE_RETURN, .value = format(ctx, "(stn_value)%s", item)});
    leave_scope(em);
    leave_scope(em);
    add_node(em, choice);
  }
  if (!function.body.count) mark_unused(em, "param");
  add_node(em, (Node){.kind = NODE_RETURN, .value = "(stn_value){0}"});
  return add_function(em, function, true);
}

static const char *outline_scalars(const Emitter *common, const Elemental *elemental) {
  Context *ctx = common->ctx;
  Function function = {
      format(ctx, "%s_scalars", elemental->name), "void", "const stn_value *params, stn_value *scalars", {0}};
  Emitter *em = &start_function(common, NULL, &function.body)->em;
  ExprList roots = {0};
  EACH (i, elemental->scalars) PUSH(ctx, roots, elemental->scalars.items[i].value);
  enter_statement(em, roots);
  EACH (i, roots) {
    const char *value = emit_text(em, roots.items[i], FORM_SCALAR, 0);
    const char *member = format(ctx, "scalars[%d].%s", i, TYPES[roots.items[i]->type].name);
    add_node(em, (Node){.kind = NODE_ASSIGN, .name = member, .value = value});
  }
  return add_function(em, function, true);
}

Unit *outline(Program *program, const PassOptions *options) {
  Context *ctx = program->ctx;
  const FieldList fields = program->model->fields;
  Unit *unit =
      NEW(ctx, (Unit){.program = program, .initialisers = NEW_ARRAY(ctx, const char *, fields.count)});
  Names *globals = NEW(ctx, (Names){.ctx = ctx});
  const Emitter common = {
      .ctx = ctx, .unit = unit, .options = options, .globals = globals, .names = {.ctx = ctx}};
  unit->evaluate = outline_defaults(&common);
  if (program->checks.count)
    unit->check = outline_control(&common, "model_check", "check", program->checks, false);
  EACH (i, fields) {
    const Field *field = fields.items[i];
    if (field->initial.count)
      unit->initialisers[i] = outline_control(&common, global_name(globals, "initial_", field->name),
                                              "initial", field->initial, true);
  }
  EACH (i, program->kernels) {
    const Kernel *kernel = &program->kernels.items[i];
    PUSH(ctx, unit->kernels,
         outline_control(&common, global_name(globals, "kernel_", kernel->name), kernel->name, kernel->body,
                         false));
  }
  EACH (i, program->streams) {
    StreamKernel *kernel = outline_stream(&common, program->streams.items[i]);
    if (kernel->elemental->scalars.count) kernel->scalars = outline_scalars(&common, kernel->elemental);
    PUSH(ctx, unit->streams, kernel);
  }
  return unit;
}
