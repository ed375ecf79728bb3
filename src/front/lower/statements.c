// Control flow, boxes and time loops.
#include "front/lower/lowering.h"
#include "ir/access.h"

void emit_stmt(Lowering *l, Stmt *s) { PUSH(l->ctx, *l->out, s); }

const Var *host_var(Context *ctx, const char *name, int64_t low) {
  return NEW(ctx, (Var){name, NULL, 0, low, (int64_t)1 << 48});
}

static char type_letter(const Expr *value) {
  return (char)(value->type == TYPE_U64 ? 'u' : value->type == TYPE_I64 ? 'i' : 'd');
}

void emit_stop_if(Lowering *l, Pos pos, const Expr *condition, const char *text, ExprList values) {
  if (expr_is(condition, 0)) return;
  char *types = values.count ? NEW_ARRAY(l->ctx, char, values.count + 1) : NULL;
  EACH (i, values) types[i] = type_letter(values.items[i]);
  Stmt *stop =
      NEW(l->ctx, (Stmt){.kind = STMT_STOP, .pos = pos, .text = text, .types = types, .values = values});
  Stmt *check = stmt_if(l->ctx, pos, condition, list_of(l->ctx, stop));
  if (!l->inlining) {
    emit_stmt(l, check);
    return;
  }
  l->inlining->failed |= !expr_is_fixed(condition);
  PUSH(l->ctx, l->inlining->before, check);
}

const Expr *lower_whole(Lowering *l, const Term *term, const Place *place, bool kept) {
  const Expr *value = stage_for_host(l, term->pos, lower_single_value(l, term, place), kept);
  if (type_is_real(value->type) && !term->integral) {
    const Expr *fractional = expr_binary(l->ctx, OP_GT, value, expr_unary(l->ctx, OP_FLOOR, value));
    emit_stop_if(l, term->pos, fractional, "this must be an integer", (ExprList){0});
  }
  return expr_cast(l->ctx, TYPE_I64, value);
}

Span lower_span(Lowering *l, const Entry *entry, const Place *place, bool kept) {
  Context *ctx = l->ctx;
  const Expr *first = expr_plus(ctx, lower_whole(l, entry->index, place, kept), -entry->axis->first);
  const Expr *last =
      entry->last ? expr_plus(ctx, lower_whole(l, entry->last, place, kept), -entry->axis->first) : first;
  const Range range = {first, last};
  if (!entry->interior) return (Span){entry->axis, {range, range, range}};
  return (Span){entry->axis, {range, {expr_plus(ctx, first, -1), last}, axis_range(ctx, entry->axis, NULL)}};
}

static void lower_on(Lowering *l, const Statement *s, const Place *place) {
  Limits *own = NEW(l->ctx, (Limits){0});
  EACH (i, s->region) {
    SpanList box = {0};
    EACH (e, s->region.items[i]) PUSH(l->ctx, box, lower_span(l, &s->region.items[i].items[e], place, true));
    PUSH(l->ctx, *own, box);
  }
  Place *inside = arena_copy(l->ctx, place, sizeof *place);
  inside->limits = limits_meet(l->ctx, s->pos, place->limits, own);
  lower_slice(l, s, inside, l->out);
}

// Takes on a statement's precision and, outside time loops, the slots of its histories.
static Place *entered(Lowering *l, const Mentions *mentions, const Place *place) {
  Place *inside = arena_copy(l->ctx, place, sizeof *place);
  if (!l->time_loop && mentions->histories.count)
    inside->moment.unit = field_every(l->ctx, mentions->histories.items[0]->field);
  inside->single = l->checked->model->precision == TYPE_F32 && !mentions->f64;
  return inside;
}

// Whether every history that a statement mentions has a slot for this step.
static const Expr *is_due(Lowering *l, const Mentions *mentions) {
  const Expr *due = expr_integer(l->ctx, 1), *zero = expr_integer(l->ctx, 0);
  for (int i = 0; l->time_loop && i < mentions->histories.count; i++) {
    const Expr *every = field_every(l->ctx, mentions->histories.items[i]->field);
    const Expr *phase = expr_binary(l->ctx, OP_MOD, expr_var(l->ctx, l->program->step), every);
    due = expr_binary(l->ctx, OP_AND, due, expr_binary(l->ctx, OP_EQ, phase, zero));
  }
  return due;
}

static void lower_assign(Lowering *l, const Statement *s, const Place *place) {
  Piece *pieces = NEW_ARRAY(l->ctx, Piece, s->stores.count);
  EACH (i, s->stores) pieces[i] = lower_store(l, &s->stores.items[i], place, false);
  emit_pieces(l, pieces, s->stores.count);
}

static void lower_temporaries(Lowering *l, const Statement *s, Place *place, bool zero) {
  place->single = false;
  EACH (i, s->fields) lower_initial_value(l, s->fields.items[i], place, zero);
}

// A value is shown as an f32 if it comes from f32 fields alone.
static char printed_type(Context *ctx, const Expr *value) {
  const Accesses accesses = analyse_expr(ctx, value);
  bool single = false, wide = false;
  EACH (i, accesses.buffers) {
    const Field *field = accesses.buffers.items[i]->field;
    single |= field->type == TYPE_F32;
    wide |= field->type == TYPE_F64 && field->origin != ORIGIN_RUNTIME;
  }
  if (type_is_real(value->type) && single && !wide) return 'f';
  return type_letter(value);
}

static void lower_print(Lowering *l, const Statement *s, const Place *place) {
  char *types = NEW_ARRAY(l->ctx, char, s->values.count + 1);
  Stmt *print = NEW(l->ctx, (Stmt){.kind = STMT_PRINT, .pos = s->pos, .text = s->text, .types = types});
  EACH (i, s->values) {
    const Expr *value = lower_single_value(l, s->values.items[i], place);
    types[i] = printed_type(l->ctx, value);
    if (value->type == TYPE_F32) value = expr_cast(l->ctx, TYPE_F64, value);
    PUSH(l->ctx, print->values, stage_for_host(l, s->pos, value, false));
  }
  emit_stmt(l, print);
}

static const Expr *lower_condition(Lowering *l, const Statement *s, const Place *place) {
  const Expr *value = expr_truth(l->ctx, lower_single_value(l, s->values.items[0], place));
  const Expr *condition = expr_truth(l->ctx, stage_for_host(l, s->pos, value, false));
  release_scratch(l);
  return condition;
}

static void lower_loop_body(Lowering *l, const Statement *s, const Place *place, StmtList *out) {
  const Statement *outer = l->inner_loop;
  l->inner_loop = s;
  lower_block(l, s->body, place, out);
  l->inner_loop = outer;
}

static void lower_while(Lowering *l, const Statement *s, const Place *place, const Place *own) {
  Stmt *loop = NEW(l->ctx, (Stmt){.kind = STMT_FOREVER, .pos = s->pos});
  emit_stmt(l, loop);
  l->out = &loop->body;
  const Expr *done = expr_unary(l->ctx, OP_NOT, lower_condition(l, s, own));
  emit_stmt(l, stmt_if(l->ctx, s->pos, done,
                       list_of(l->ctx, NEW(l->ctx, (Stmt){.kind = STMT_BREAK, .pos = s->pos}))));
  lower_loop_body(l, s, place, &loop->body);
}

static void lower_repeat(Lowering *l, const Statement *s, const Place *place, const Place *own) {
  Stmt *loop = NEW(
      l->ctx, (Stmt){.kind = STMT_FOR, .pos = s->pos, .var = host_var(l->ctx, "round", 1), .direction = 1});
  PUSH(l->ctx, loop->values, expr_integer(l->ctx, 1));
  PUSH(l->ctx, loop->values, lower_whole(l, s->values.items[0], own, false));
  release_scratch(l);
  emit_stmt(l, loop);
  lower_loop_body(l, s, place, &loop->body);
}

static void emit_advances(Lowering *l, const Statement *loop) {
  EACH (i, loop->fields)
    emit_stmt(l, NEW(l->ctx,
                     (Stmt){.kind = STMT_ADVANCE, .pos = loop->pos, .field = loop->fields.items[i]->field}));
}

static void emit_level_copy(Lowering *l, Pos pos, Field *field, const Place *place) {
  Piece piece = whole_field_piece(l, field, field->direction, place);
  const Expr *target = piece.equation.target;
  piece.equation.value = expr_read(l->ctx, field, 0, target->args);
  piece.pos = pos;
  emit_pieces(l, &piece, 1);
  LAST(*l->out)->nest->copies_level = true;
}

static void lower_time_loop(Lowering *l, const Statement *s, const Place *place) {
  Context *ctx = l->ctx;
  Range steps = axis_range(ctx, s->axis, expr_integer(ctx, 1));
  if (s->values.count) {
    const Place *own = entered(l, &s->mentions, place);
    const Expr *first = lower_whole(l, s->values.items[0], own, false);
    steps = range_meet(ctx, steps, (Range){first, lower_whole(l, s->values.items[1], own, false)});
  }
  release_scratch(l);
  Stmt *loop =
      NEW(ctx, (Stmt){.kind = STMT_STEPS, .pos = s->pos, .var = l->program->step, .direction = s->direction});
  PUSH(ctx, loop->values, steps.first);
  PUSH(ctx, loop->values, steps.last);
  emit_stmt(l, loop);
  Place *inside = arena_copy(ctx, place, sizeof *place);
  inside->moment = moment_of_step(ctx, expr_var(ctx, l->program->step));
  l->time_loop = s;
  l->out = &loop->body;
  EACH (i, s->fields) emit_level_copy(l, s->pos, s->fields.items[i]->field, inside);
  lower_loop_body(l, s, inside, &loop->body);
  emit_advances(l, s);
  l->time_loop = NULL;
}

static void lower_if(Lowering *l, const Statement *s, const Place *place, const Place *own) {
  Stmt *choice = stmt_if(l->ctx, s->pos, lower_condition(l, s, own), (StmtList){0});
  emit_stmt(l, choice);
  lower_block(l, s->body, place, &choice->body);
  lower_block(l, s->otherwise, place, &choice->otherwise);
}

// A statement that the histories it mentions can skip.
static void lower_guarded(Lowering *l, const Statement *s, const Place *place) {
  const Expr *due = is_due(l, &s->mentions);
  Place *own = entered(l, &s->mentions, place);
  if (!expr_is(due, 1)) {
    Stmt *guard = stmt_if(l->ctx, s->pos, due, (StmtList){0});
    emit_stmt(l, guard);
    l->out = &guard->otherwise;
    if (s->kind == STATEMENT_TEMPORARIES) lower_temporaries(l, s, own, true);
    l->out = &guard->body;
  }
  switch (s->kind) {
  case STATEMENT_ASSIGN: lower_assign(l, s, own); break;
  case STATEMENT_TEMPORARIES: lower_temporaries(l, s, own, false); break;
  case STATEMENT_PRINT: lower_print(l, s, own); break;
  case STATEMENT_IF: lower_if(l, s, place, own); break;
  case STATEMENT_WHILE: lower_while(l, s, place, own); break;
  case STATEMENT_REPEAT: lower_repeat(l, s, place, own); break;
  default:
    emit_stop_if(l, s->mentions.pos, expr_unary(l->ctx, OP_NOT, lower_condition(l, s, own)), s->text,
                 (ExprList){0});
  }
}

static void lower_statement(Lowering *l, const Statement *s, const Place *place) {
  const bool is_time_loop = s->kind == STATEMENT_FOR && s->axis->kind == AXIS_TIME;
  if (l->inlining && (is_time_loop || s->kind == STATEMENT_PRINT || s->kind == STATEMENT_ASSERT)) {
    l->inlining->failed = true;
  } else if (is_time_loop) {
    lower_time_loop(l, s, place);
  } else if (s->kind == STATEMENT_FOR) {
    lower_sweep(l, s, place);
  } else if (s->kind == STATEMENT_BLOCK) {
    lower_block(l, s->body, place, l->out);
  } else if (s->kind == STATEMENT_ON) {
    lower_on(l, s, place);
  } else if (s->kind == STATEMENT_BREAK) {
    if (l->inner_loop == l->time_loop) emit_advances(l, l->time_loop);
    emit_stmt(l, NEW(l->ctx, (Stmt){.kind = STMT_BREAK, .pos = s->pos}));
  } else {
    lower_guarded(l, s, place);
  }
}

void lower_block(Lowering *l, StatementList body, const Place *place, StmtList *out) {
  StmtList *outer = l->out;
  EACH (i, body) {
    l->out = out;
    lower_statement(l, body.items[i], place);
    release_scratch(l);
  }
  l->out = outer;
}
