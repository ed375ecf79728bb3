// The C file and its header, the same for every target.

#include "backends/backend.h"
#include "ir/print.h"
#include "stencilc.h"

void print_banner(Text *out, const Unit *unit) {
  text_line(out, "// The model '%s', compiled by stencilc %s. Edit the model, not this file.",
            unit->program->model->name, STN_VERSION);
}

void print_constants(Text *out, const Unit *unit, bool on_host, bool in_nests, const char *qualifier) {
  const char *foreign = unit->program->model->foreign_code;
  if (foreign && *foreign) text_add(out, "\n%s", foreign);
  EACH (i, unit->tables) {
    const NamedTable *named = &unit->tables.items[i];
    if (!(on_host && named->on_host) && !(in_nests && named->in_nests)) continue;
    const Table *table = named->table;
    Node array = {.kind = NODE_ARRAY,
                  .type = format(out->ctx, "%s %s", qualifier, TYPES[table->values[0].type].c_name),
                  .name = named->name};
    for (int k = 0; k < table->count; k++) PUSH(out->ctx, array.items, c_number(out->ctx, table->values[k]));
    text_add(out, "\n");
    print_nodes(out, (NodeList){(Node *[]){&array}, 1, 1});
  }
}

void print_nest_comment(Text *out, const Elemental *elemental) {
  const Stmt *s = elemental->stmt;
  text_add(out, "\n// From %s: %s.\n", c_string(out->ctx, pos_text(out->ctx, s->pos)),
           schedule_text(out->ctx, s->nest));
}

static void print_function(Text *out, const Function *function) {
  text_add(out, "\nstatic %s %s(%s) {\n", function->result, function->name, function->parameters);
  out->indent++;
  print_nodes(out, function->body);
  out->indent--;
  text_line(out, "}");
}

const char *print_c_file(const Unit *unit, const Backend *backend, const PrintOptions *options) {
  Text out = {.ctx = unit->program->ctx};
  const char *name = unit->program->model->name;
  print_banner(&out, unit);
  if (options->header_name) text_add(&out, "#include \"%s\"\n\n", options->header_name);
  text_line(&out, "#include <stencilc/program.h>");
  backend->print_nests(&out, unit);
  EACH (i, unit->elementals) print_nest_info(&out, unit, i, backend);
  EACH (i, unit->functions) print_function(&out, &unit->functions.items[i]);
  print_program_info(&out, unit, backend);
  text_add(&out, "\nstn_model *%s_create(void) { return stn_create(&model_program); }\n", name);
  if (options->with_main)
    text_add(&out, "\nint main(int argc, char **argv) { return stn_main(%s_create(), argc, argv); }\n", name);
  return text_string(&out);
}

const char *print_header(const Unit *unit) {
  Text out = {.ctx = unit->program->ctx};
  const char *name = unit->program->model->name;
  print_banner(&out, unit);
  text_add(&out, "#ifndef STN_MODEL_%s_H\n#define STN_MODEL_%s_H\n\n#include <stencilc.h>\n\n", name, name);
  text_add(&out, "#ifdef __cplusplus\nextern \"C\"\n#endif\n");
  text_add(&out, "stn_model *%s_create(void); // NULL only when out of memory\n\n#endif\n", name);
  return text_string(&out);
}
