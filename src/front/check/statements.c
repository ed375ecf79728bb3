// Blocks and control flow.
#include "front/check/check.h"

static const Term *single_value(const Site *site, const Node *node, const char *problem) {
  const Value *value = check_value(site, node, 0);
  if (value->rank)
    error_at(site->checker->ctx, node->pos, "expected a scalar, found a %s", value_kind(value));
  check_use(site, value_at(value, 0), 0, problem);
  return value_at(value, 0);
}

// Starts a statement with its operands, which have no free axes.
static void add_values(const Site *site, Statement *statement, NodeList nodes, const char *problem) {
  EACH (i, nodes) PUSH(site->checker->ctx, statement->values, single_value(site, nodes.items[i], problem));
  statement->mentions = check_mentions(site, statement->pos, statement->values, (FieldDeclList){0});
}

static void check_message(const Site *site, const Node *node, Statement *statement) {
  statement->kind = node->kind == NODE_ASSERT ? STATEMENT_ASSERT : STATEMENT_PRINT;
  statement->text = node->name->text;
  add_values(
      site, statement, node->items,
      format(site->checker->ctx, "an operand of '%s' can have no free axes", ast_kind_name(node->kind)));
}

static void check_control(const Site *site, const Node *node, Statement *statement) {
  statement->kind = node->kind == NODE_IF      ? STATEMENT_IF
                    : node->kind == NODE_WHILE ? STATEMENT_WHILE
                                               : STATEMENT_REPEAT;
  const Node *condition = node->first;
  add_values(site, statement, (NodeList){&condition, 1, 1},
             "a condition or count can have no free axes; use 'where' for masks");
  Site inner = *site;
  inner.in_loop |= node->kind != NODE_IF;
  statement->body = check_block(&inner, node->body);
  if (node->second) statement->otherwise = check_block(site, node->second);
}

static void check_loop(const Site *site, const Node *node, Statement *loop) {
  Context *ctx = site->checker->ctx;
  Axis *axis = resolve_axis(site, node->name);
  if (site->bound & axis_bit(axis)) error_at(ctx, node->pos, "loops over '%s' cannot be nested", axis->name);
  if (node->items.count && axis->kind != AXIS_TIME)
    error_at(ctx, node->items.items[0]->pos, "only a time loop takes a range; limit a sweep with 'on'");
  loop->kind = STATEMENT_FOR;
  loop->axis = axis;
  loop->direction = node->flag ? -1 : 1;
  add_values(site, loop, node->items, "the first or last step can have no free axes");
  EACH (i, loop->values)
    if (!loop->values.items[i]->integral)
      error_at(ctx, loop->values.items[i]->pos,
               "the first and last steps must be integers ('/' gives a real; see idiv)");
  Site inner = *site;
  inner.bound |= axis_bit(axis);
  inner.in_loop = true;
  if (axis->kind == AXIS_TIME) inner.time_loop = loop;
  loop->body = check_block(&inner, node->body);
}

static void check_proc_call(const Site *site, const Node *node, Statement *statement) {
  const Symbol *proc = resolve_symbol(site, node);
  if (proc->kind != SYMBOL_PROC) error_at(site->checker->ctx, node->pos, "'%s' is not a proc", node->text);
  Site inner = *site;
  inner.scope = template_bind(site, node, proc);
  statement->kind = STATEMENT_BLOCK;
  statement->body = check_block(&inner, proc->body);
}

static void check_statement(const Site *site, const Node *node, Statement *statement) {
  statement->pos = node->pos;
  switch (node->kind) {
  case NODE_ASSIGN: *statement = check_assignment(site, node); break;
  case NODE_SOLVE: *statement = check_solve(site, node); break;
  case NODE_FOR: check_loop(site, node, statement); break;
  case NODE_CALL: check_proc_call(site, node, statement); break;
  case NODE_ASSERT:
  case NODE_PRINT: check_message(site, node, statement); break;
  case NODE_IF:
  case NODE_WHILE:
  case NODE_REPEAT: check_control(site, node, statement); break;
  case NODE_ON:
    statement->kind = STATEMENT_ON;
    statement->region = check_region(site, node->first);
    statement->body = check_block(site, node->body);
    break;
  case NODE_BREAK:
    if (!site->in_loop) error_at(site->checker->ctx, node->pos, "'break' is outside any loop");
    statement->kind = STATEMENT_BREAK;
    break;
  default: *statement = declare_temporaries(site, node);
  }
}

static void refuse_new_levels(const Site *site, const Statement *statement, const Field *history) {
  EACH (i, statement->stores) {
    const Store *store = &statement->stores.items[i];
    if (store->level == site->time_loop->direction)
      error_at(site->checker->ctx, store->pos,
               "this statement cannot assign the new time level of '%s': it mentions the history '%s', which "
               "declares 'every'",
               store->field->field->name, history->name);
  }
  EACH (i, statement->body) refuse_new_levels(site, statement->body.items[i], history);
  EACH (i, statement->otherwise) refuse_new_levels(site, statement->otherwise.items[i], history);
}

// A statement that skips steps must not assign a new time level.
static void check_advance(const Site *site, const Statement *statement) {
  const FieldDeclList histories = statement->mentions.histories;
  EACH (i, histories) {
    if (!site->time_loop || !histories.items[i]->every) continue;
    refuse_new_levels(site, statement, histories.items[i]->field);
    return;
  }
}

StatementList check_block(const Site *site, const Node *block) {
  Checker *checker = site->checker;
  if (++checker->block_depth > MOST_BLOCK_DEPTH)
    error_at(checker->ctx, block->pos, "blocks are nested too deeply; the limit is %d", MOST_BLOCK_DEPTH);
  Site inner = *site;
  inner.scope = scope_inside(checker->ctx, site->scope);
  StatementList body = {0};
  EACH (i, block->items) {
    const Node *node = block->items.items[i];
    checker_spend(checker, node->pos);
    if (node->kind == NODE_LET) {
      template_declare(&inner, node);
      continue;
    }
    PUSH(checker->ctx, body, NEW_ARRAY(checker->ctx, Statement, 1));
    check_statement(&inner, node, LAST(body));
    check_advance(&inner, LAST(body));
  }
  checker->block_depth--;
  return body;
}
