// The elemental function of a nest: loops over a box on the host, or one work-item on a device.
#include "passes/iet/emitter.h"

static const char *buffer_name(Emitter *em, const Access *access) {
  const Field *field = access->field;
  if (field_buffer_count(field) == 1 || access->buffer == 0) return local_name(&em->names, field->name);
  const bool is_new = access->buffer > field->depth ||
                      (access->writes.count && access->writes.items[0]->level == field->direction);
  const char *age = is_new ? "new" : access->buffer == 1 ? "old" : format(em->ctx, "old%d", access->buffer);
  return local_name(&em->names, format(em->ctx, "%s_%s", field->name, age));
}

static int only_slot(Emitter *em, const Access *access) {
  if (!slot_rank(access->field)) return -1;
  const Expr *slot = (access->writes.count ? access->writes : access->reads).items[0]->args[0];
  bool only = expr_is_uniform(slot);
  EACH (i, access->reads) only = only && access->reads.items[i]->args[0] == slot;
  EACH (i, access->writes) only = only && access->writes.items[i]->args[0] == slot;
  return only ? scalar_index(em, slot) : -1;
}

static void name_buffers(Emitter *em) {
  EACH (i, em->accesses.buffers) {
    const Access *access = em->accesses.buffers.items[i];
    Buffer buffer = {.access = access, .name = buffer_name(em, access), .slot = only_slot(em, access)};
    if (access->field->region.count)
      buffer.pages = local_name(&em->names, format(em->ctx, "%s_pages", buffer.name));
    if (slot_rank(access->field))
      buffer.slot_stride = local_name(&em->names, format(em->ctx, "%s_slot", buffer.name));
    buffer.local = access_is_local(em->nest, access, buffer.reach);
    PUSH(em->ctx, em->elemental->buffers, buffer);
  }
}

// ---- Assignments

typedef struct {
  const char *address, *value;  // no address if each lane has its own
  const char *condition, *mask; // NULL for none
  const Expr *target;
} Pending;

// True if another thread may be writing the lanes of a cut brick that lie outside the box: images, or the
// margin of the next row. A guard's lanes may lie in the page of zeros, so they are left alone too.
static bool shares_bricks(const Emitter *em, const Field *field) {
  const int *margin = em->nest->dimensions[em->nest->rank - 1].margin;
  return field_has_images(field) || (em->layout->kind == LAYOUT_ROWS && (margin[LOW] || margin[HIGH]));
}

static void add_store(Emitter *em, const Pending *store) {
  Node choice = {.kind = NODE_IF, .condition = store->condition};
  if (store->condition) enter_scope(em, &choice.body, 0);
  if (!store->address) {
    store_lane_by_lane(em, store->target, store->value, store->mask);
  } else if (em->layout) {
    const bool alone = store->mask || shares_bricks(em, store->target->field);
    const char *mask = store->mask ? format(em->ctx, "inside & %s", store->mask) : "inside";
    add_call(em, vector_function(em, alone ? "store_alone" : "store"), 4,
             (const char *[]){store->address, store->value, store->mask ? "1" : "cut", mask});
  } else {
    add_node(em, (Node){.kind = NODE_ASSIGN, .name = store->address, .value = store->value});
  }
  if (!store->condition) return;
  leave_scope(em);
  add_node(em, choice);
}

static const char *stored_value(Emitter *em, const Equation *equation, bool kept) {
  const Form form = em->layout ? FORM_VECTOR : FORM_SCALAR;
  const Type type = equation->target->field->type;
  const Code code =
      kept ? (Code){emit_named(em, equation->value, form), ATOM} : emit(em, equation->value, form);
  if (type == equation->value->type) return code.text;
  return format(em->ctx, "(%s)%s", TYPES[type].c_name, parenthesised(em->ctx, code, UNARY));
}

// With `kept`, no part of the store reads a field when it is at last made.
static Pending prepare_store(Emitter *em, const Equation *equation, const Expr *guard, bool kept) {
  const Expr *target = equation->target;
  const bool scattered = em->layout && !is_vector_load(target, em->layout, em->lanes);
  Pending store = {.target = target, .value = stored_value(em, equation, kept || scattered)};
  for (int d = 0; kept && d < target->count; d++)
    if (target->args[d]->reads) (void)emit_named(em, index_split(target->args[d]).base, FORM_SCALAR);
  if (!scattered) store.address = em->layout ? vector_address(em, target) : scalar_entry(em, target);
  if (guard && (guard->vars & em->lanes))
    store.mask = emit_named(em, guard, FORM_MASK);
  else if (guard)
    store.condition = emit_named(em, guard, FORM_SCALAR);
  return store;
}

static ExprList roots_of(Context *ctx, EquationList equations) {
  ExprList roots = {0};
  EACH (i, equations) {
    const Equation *equation = &equations.items[i];
    PUSH(ctx, roots, equation->value);
    for (int d = 0; d < equation->target->count; d++) PUSH(ctx, roots, equation->target->args[d]);
    if (equation->guard) PUSH(ctx, roots, equation->guard);
  }
  return roots;
}

static bool is_used_later(Context *ctx, EquationList equations, int own) {
  const Expr *target = equations.items[own].target;
  const Accesses later =
      analyse_equations(ctx, (EquationList){equations.items + own + 1, equations.count - own - 1, 0});
  return access_of(&later, target->field, target->level);
}

// Equations are simultaneous, so a store waits if a later one uses its buffer. On a device all wait, so
// that every load is under way before the first store.
static void emit_equations(Emitter *em, EquationList equations) {
  LIST(Pending) waiting = {0};
  bool any_waits = em->options->on_device && equations.count > 1;
  enter_statement(em, roots_of(em->ctx, equations));
  if (em->layout && em->nest->shares_subexpressions && !em->options->on_device)
    emit_sums_in_order(em, equations);
  EACH (i, equations) {
    const bool waits = any_waits || is_used_later(em->ctx, equations, i);
    const Pending store = prepare_store(em, &equations.items[i], equations.items[i].guard, waits);
    any_waits = waits;
    if (waits)
      PUSH(em->ctx, waiting, store);
    else
      add_store(em, &store);
  }
  EACH (i, waiting) add_store(em, &waiting.items[i]);
  leave_scope(em);
}

static void emit_assignment(Emitter *em, const Stmt *s) {
  Equation first = s->equations.items[0];
  if (s->equations.count > 1 || !first.guard || (first.guard->vars & em->lanes)) {
    emit_equations(em, s->equations);
    return;
  }
  // Nothing is computed, or read, where a lone equation stores nothing.
  enter_statement(em, (ExprList){&first.guard, 1, 1});
  Node choice = {.kind = NODE_IF, .condition = emit_text(em, first.guard, FORM_SCALAR, 0)};
  leave_scope(em);
  first.guard = NULL;
  enter_scope(em, &choice.body, 0);
  emit_equations(em, (EquationList){&first, 1, 1});
  leave_scope(em);
  add_node(em, choice);
}

// ---- Loops

static void declare_mask(Emitter *em) {
  Text ends = {.ctx = em->ctx};
  for (int l = 0; l < em->layout->rank; l++)
    for (int d = 0; d < em->nest->rank; d++) {
      const Var *var = em->nest->dimensions[d].var;
      if (var->axis != em->layout->axes[l] || !(var->bit & em->lanes)) continue;
      const char *const *bounds = em->elemental->bounds[d];
      text_add(&ends, "%s%s - %s, %s - %s", ends.length ? ", " : "", bounds[LOW], var_name(em, var),
               bounds[HIGH], var_name(em, var));
    }
  const char *function = vector_function(em, em->layout->kind == LAYOUT_ROWS ? "row_mask" : "brick_mask");
  declare(em, format(em->ctx, "const %s", vector_function(em, "mask")), "inside",
          format(em->ctx, "%s(%s)", function, text_string(&ends)));
  if (em->options->on_device) declare(em, "const int", "cut", "!all(inside)");
}

static const char *first_brick(const Emitter *em, int d) {
  const char *first = em->elemental->bounds[d][LOW], *brick = em->elemental->brick[d];
  return brick ? format(em->ctx, "stn_brick_start(%s, %s)", first, brick) : first;
}

static void emit_loops(Emitter *em, int d) {
  Context *ctx = em->ctx;
  const Nest *nest = em->nest;
  if (d == nest->rank) {
    if (nest->prefetches) add_prefetches(em);
    emit_statements(em, nest->body, emit_assignment);
    return;
  }
  const Dimension *dimension = &nest->dimensions[d];
  if (em->options->on_device && !dimension->direction) {
    emit_loops(em, d + 1);
    return;
  }
  const char *var = var_name(em, dimension->var),
             *brick = em->elemental->brick[d], *const *bounds = em->elemental->bounds[d];
  const bool falls = dimension->direction < 0;
  Node loop = {
      .kind = NODE_FOR, .type = "stn_index", .name = var, .value = falls ? bounds[HIGH] : first_brick(em, d)};
  loop.condition = format(ctx, "%s %s %s", var, falls ? ">=" : "<=", bounds[!falls]);
  loop.step = brick ? format(ctx, "%s += %s", var, brick) : format(ctx, "%s%s", var, falls ? "--" : "++");
  enter_scope(em, &loop.body, dimension->var->bit);
  if (brick && !(em->lanes & ~em->scope->vars)) declare_mask(em);
  emit_loops(em, d + 1);
  leave_scope(em);
  add_node(em, loop);
}

static const char *item_count(const Emitter *em, int d) {
  const char *const *bounds = em->elemental->bounds[d], *brick = em->elemental->brick[d];
  if (!brick) return format(em->ctx, "%s - %s + 1", bounds[HIGH], bounds[LOW]);
  return format(em->ctx, "(%s - %s) / %s + 1", bounds[HIGH], first_brick(em, d), brick);
}

// Finds a work-item's own point: the last two parallel dimensions have a count each, and the rest share one.
static void locate_item(Emitter *em) {
  Context *ctx = em->ctx;
  const char *counts[] = {"1", "1", "1"}, *own[MOST_RANK] = {0}, *outer = "item.outer";
  int found = 0, parallel = 0;
  for (int d = 0; d < em->nest->rank; d++) parallel += !em->nest->dimensions[d].direction;
  for (int d = em->nest->rank - 1; d >= 0; d--) {
    if (em->nest->dimensions[d].direction) continue;
    const char *count = item_count(em, d);
    if (found < 2) {
      own[d] = found ? "item.middle" : "item.inner";
      counts[found++] = count;
      continue;
    }
    own[d] = ++found == parallel ? outer : format(ctx, "%s %% (%s)", outer, count);
    outer = format(ctx, "%s / (%s)", outer, count);
    counts[2] = found == 3 ? count : format(ctx, "(%s) * (%s)", counts[2], count);
  }
  declare(em, "const stn_item", "item",
          format(ctx, "stn_locate(%s, %s, %s)", counts[0], counts[1], counts[2]));
  Node *outside = add_node(em, (Node){.kind = NODE_IF, .condition = "!item.inside"});
  PUSH(ctx, outside->body, NEW(ctx, (Node){.kind = NODE_RETURN}));
  for (int d = 0; d < em->nest->rank; d++) {
    if (!own[d]) continue;
    const char *brick = em->elemental->brick[d],
               *offset = brick ? format(ctx, "%s * %s", own[d], brick) : own[d];
    declare(em, "const stn_index", var_name(em, em->nest->dimensions[d].var),
            format(ctx, "%s + %s", first_brick(em, d), offset));
    em->scope->vars |= em->nest->dimensions[d].var->bit;
  }
  if (em->layout) declare_mask(em);
}

static void name_dimensions(Emitter *em) {
  for (int d = 0; d < em->nest->rank; d++) {
    const Var *var = em->nest->dimensions[d].var;
    (void)name_var(em, var, var->name);
    em->elemental->bounds[d][LOW] = local_name(&em->names, format(em->ctx, "%s_first", var->name));
    em->elemental->bounds[d][HIGH] = local_name(&em->names, format(em->ctx, "%s_last", var->name));
    for (int l = 0; (var->bit & em->lanes) && l < em->layout->rank; l++)
      if (em->layout->axes[l] == var->axis && spans_lanes(em->layout, em->layout->kind, l))
        em->elemental->brick[d] = fold_macro(em->ctx, em->layout, l);
  }
}

static const char *first_target(const Accesses *accesses) {
  EACH (i, accesses->buffers)
    if (accesses->buffers.items[i]->writes.count) return accesses->buffers.items[i]->field->name;
  return "";
}

Elemental *outline_nest(const Emitter *host, const Stmt *s, const char *kernel) {
  Context *ctx = host->ctx;
  const Nest *nest = s->nest;
  Elemental *elemental = NEW(ctx, (Elemental){.stmt = s});
  Emitter em = {.ctx = ctx,
                .unit = host->unit,
                .options = host->options,
                .globals = host->globals,
                .names = {ctx, {0}}};
  em.elemental = elemental;
  em.nest = nest;
  em.accesses = analyse(ctx, nest->body);
  em.layout = nest->vector_layout;
  em.lanes = em.layout ? lane_vars(nest, em.layout, em.layout->kind) : 0;
  elemental->name =
      global_name(em.globals, "nest_", format(ctx, "%s_%s", kernel, first_target(&em.accesses)));
  elemental->operations = operations_per_iteration(ctx, nest->body);
  elemental->bytes = bytes_per_iteration(&em.accesses, nest);
  elemental->window = window_bytes(&em.accesses, nest);
  name_dimensions(&em);
  name_buffers(&em);
  for (int g = 0; g < MOST_GRID; g++) {
    const Expr *offset =
        nest->placing == PLACED_BY_INDEX && g < nest->grid_rank ? nest->anchors[g].offset : NULL;
    elemental->anchor_offsets[g] = offset ? scalar_index(&em, offset) : -1;
  }
  enter_scope(&em, &elemental->body, 0);
  if (em.options->on_device) locate_item(&em);
  emit_loops(&em, 0);
  return elemental;
}
