// One operation on a whole brick as C. Whatever has no vector form is computed lane by lane.
#include "passes/iet/emitter.h"

const char *vector_function(const Emitter *em, const char *name) {
  return format(em->ctx, "stn_%s_%s", name, TYPES[em->layout->type].name);
}

static const char *lane_count(const Emitter *em) {
  return em->layout->type == TYPE_F32 ? "STN_LANES_F32" : "STN_LANES_F64";
}

static Code apply(const Emitter *em, const char *name, const char *arguments) {
  return (Code){format(em->ctx, "%s(%s)", vector_function(em, name), arguments), ATOM};
}

static const char *declare_lanes(Emitter *em) {
  const char *name = local_name(&em->names, "lanes");
  declare(em, TYPES[em->layout->type].c_name, format(em->ctx, "%s[%s]", name, lane_count(em)), NULL);
  return name;
}

// Lanes outside the box take the nearest index inside it, so that they read nothing out of bounds.
static void declare_lane_index(Emitter *em, int dimension) {
  const Var *var = em->nest->dimensions[dimension].var;
  const Layout *layout = em->layout;
  const char *across = fold_macro(em->ctx, layout, first_folded(layout) + 1), *brick = var_name(em, var);
  const char *offset = layout->kind == LAYOUT_ROWS
                           ? "lane"
                           : format(em->ctx, "lane %s %s",
                                    var->axis == layout->axes[first_folded(layout)] ? "/" : "%", across);
  const char *const *bounds = em->elemental->bounds[dimension];
  declare(em, "const stn_index", name_var(em, var, format(em->ctx, "%s_lane", var->name)),
          format(em->ctx, "stn_lane_index(%s + %s, cut, %s, %s)", brick, offset, bounds[LOW], bounds[HIGH]));
}

typedef struct {
  Node node;
  const char *bricks[MOST_RANK]; // the variables' names outside it
} LaneLoop;

static void enter_lanes(Emitter *em, LaneLoop *loop, VarSet vars) {
  loop->node = (Node){.kind = NODE_FOR, .type = "int", .name = "lane", .value = "0", .step = "lane++"};
  loop->node.condition = format(em->ctx, "lane < %s", lane_count(em));
  enter_scope(em, &loop->node.body, 0)->in_lanes = true;
  for (int d = 0; d < em->nest->rank; d++) {
    loop->bricks[d] = var_name(em, em->nest->dimensions[d].var);
    if (em->nest->dimensions[d].var->bit & em->lanes & vars) declare_lane_index(em, d);
  }
}

static void leave_lanes(Emitter *em, const LaneLoop *loop) {
  for (int d = 0; d < em->nest->rank; d++)
    *map_pointer_slot(em->ctx, &em->var_names, em->nest->dimensions[d].var) = (void *)loop->bricks[d];
  leave_scope(em);
  add_node(em, loop->node);
}

void store_lane_by_lane(Emitter *em, const Expr *target, const char *value, const char *mask) {
  LaneLoop loop;
  enter_lanes(em, &loop, target->vars);
  Node store = {
      .kind = NODE_ASSIGN, .name = scalar_entry(em, target), .value = format(em->ctx, "%s[lane]", value)};
  const char *condition = mask ? format(em->ctx, "inside[lane] & %s[lane]", mask) : "!cut || inside[lane]";
  Node *choice = add_node(em, (Node){.kind = NODE_IF, .condition = condition});
  PUSH(em->ctx, choice->body, NEW(em->ctx, store));
  leave_lanes(em, &loop);
}

static Code lane_by_lane(Emitter *em, const Expr *e) {
  const char *lanes = declare_lanes(em);
  LaneLoop loop;
  enter_lanes(em, &loop, e->vars);
  const char *value = emit_text(em, e, FORM_SCALAR, 0);
  add_node(em, (Node){.kind = NODE_ASSIGN, .name = format(em->ctx, "%s[lane]", lanes), .value = value});
  leave_lanes(em, &loop);
  const char *name = new_temporary(em);
  declare(em, format(em->ctx, "const %s", vector_function(em, "vector")), name,
          apply(em, "from_lanes", lanes).text);
  return (Code){name, ATOM};
}

static bool is_arithmetic(Op op) {
  return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_DIV || op == OP_NEG;
}

Code vector_operation(Emitter *em, Op op, const Code *operands) {
  Context *ctx = em->ctx;
  const OpInfo *info = &OPS[op];
  if (!is_arithmetic(op))
    return apply(em, format(ctx, "v%s", info->name),
                 info->arity == 1 ? operands[0].text
                                  : format(ctx, "%s, %s", operands[0].text, operands[1].text));
  if (op == OP_NEG) return (Code){format(ctx, "-%s", parenthesised(ctx, operands[0], ATOM)), UNARY};
  return (Code){format(ctx, "%s %s %s", parenthesised(ctx, operands[0], info->precedence), info->symbol,
                       parenthesised(ctx, operands[1], info->precedence + 1)),
                info->precedence};
}

static bool varies(const Emitter *em, const Expr *e) { return (e->vars & em->lanes) != 0; }

static Code select_lanes(Emitter *em, const Expr *condition, const Expr *a, const Expr *b) {
  const bool by_lane = varies(em, condition);
  const char *test = emit_text(em, condition, by_lane ? FORM_MASK : FORM_SCALAR, by_lane ? 0 : CHOICE + 1);
  const char *yes = emit_text(em, a, FORM_VECTOR, CHOICE + 1),
             *no = emit_text(em, b, FORM_VECTOR, CHOICE + 1);
  if (by_lane) return apply(em, "select", format(em->ctx, "%s, %s, %s", test, yes, no));
  return (Code){format(em->ctx, "%s ? %s : %s", test, yes, no), CHOICE};
}

// True if a condition compares the nest's own reals somewhere, so that its mask is cheap.
static bool compares_vectors(const Emitter *em, const Expr *e) {
  if (e->kind != EXPR_OP || OPS[e->op].result != GIVES_TRUTH || !varies(em, e)) return false;
  if (e->op < OP_AND) return e->args[0]->type == em->layout->type;
  return e->reads;
}

static Code make_operation(Emitter *em, const Expr *e) {
  if (e->op == OP_WHERE) return select_lanes(em, e->args[0], e->args[1], e->args[2]);
  Code operands[2] = {0};
  for (int i = 0; i < e->count; i++)
    operands[i] =
        emit(em, e->args[i], is_arithmetic(e->op) && !varies(em, e->args[i]) ? FORM_SCALAR : FORM_VECTOR);
  return vector_operation(em, e->op, operands);
}

Code make_vector(Emitter *em, const Expr *e) {
  if (!varies(em, e)) return apply(em, "splat", emit_text(em, e, FORM_SCALAR, 0));
  if (e->kind == EXPR_OP) return make_operation(em, e);
  if (e->kind == EXPR_READ && is_vector_load(e, em->layout, em->lanes))
    return (Code){vector_load(em, e), ATOM};
  if (e->kind == EXPR_CAST && compares_vectors(em, e->args[0]))
    return select_lanes(em, e->args[0], expr_real(em->ctx, e->type, 1), expr_real(em->ctx, e->type, 0));
  if (e->kind == EXPR_REDUCE && !varies(em, e->args[REDUCE_FIRST]) && !varies(em, e->args[REDUCE_LAST]))
    return emit_reduction(em, e, FORM_VECTOR);
  return lane_by_lane(em, e);
}

Code make_mask(Emitter *em, const Expr *e) {
  Context *ctx = em->ctx;
  const Type real = em->layout->type;
  const char *mask = vector_function(em, "mask");
  if (!compares_vectors(em, e)) {
    const char *truth = emit_text(em, expr_cast(ctx, real, expr_truth(ctx, e)), FORM_VECTOR, SUM);
    return (Code){
        format(ctx, "(%s)(%s != %s)", mask, truth, c_number(ctx, number_convert(number_real(0), real))),
        UNARY};
  }
  if (e->op == OP_NOT) return (Code){format(ctx, "~%s", emit_text(em, e->args[0], FORM_MASK, UNARY)), UNARY};
  const Form form = e->op < OP_AND ? FORM_VECTOR : FORM_MASK;
  const int precedence = form == FORM_VECTOR ? SUM : UNARY;
  const char *a = emit_text(em, e->args[0], form, precedence),
             *b = emit_text(em, e->args[1], form, precedence);
  if (form == FORM_VECTOR) return (Code){format(ctx, "(%s)(%s %s %s)", mask, a, OPS[e->op].symbol, b), UNARY};
  return (Code){format(ctx, "%s %s %s", a, e->op == OP_AND ? "&" : "|", b), CHOICE + 1};
}
