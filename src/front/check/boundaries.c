// Boundary declarations, and the rule that each side of each field ends up with.
#include "front/check/check.h"

// In the order of RuleKind.
#define RULE_WORDS "zero value edge periodic even odd even_face odd_face"

static RuleKind rule_kind(Context *ctx, const Node *node) {
  StringList words = words_split(ctx, RULE_WORDS);
  const char *name = node->kind == NODE_NAME || node->kind == NODE_CALL ? node->text : NULL;
  const int kind = name ? words_find(words, name) : -1;
  if (kind >= 0 && node->items.count == (kind == RULE_VALUE) && !node->options.count) return (RuleKind)kind;
  const char *hint = name && kind < 0 ? suggestion(ctx, name, words) : "";
  words.items[RULE_VALUE] = "value(c)";
  error_at(ctx, node->pos, "bad boundary rule%s; expected one of: %s%s",
           name ? format(ctx, " '%s'", name) : "", words_join(ctx, words), hint);
}

static void add_side(const Site *site, RuleDecl *rule, const Node *side) {
  Context *ctx = site->checker->ctx;
  const StringList ends = words_split(ctx, "low high");
  const Node *end = side->name;
  if (end && words_find(ends, end->text) < 0)
    error_at(ctx, end->pos, "a side is low or high, not '%s'%s", end->text, suggestion(ctx, end->text, ends));
  const Axis *axis = resolve_axis(site, side->first);
  for (int i = LOW; i <= HIGH; i++)
    if (!end || words_find(ends, end->text) == i) rule->sides[i] |= axis_bit(axis);
}

static const RuleDecl *read_rule(const Site *site, const Node *node) {
  Context *ctx = site->checker->ctx;
  RuleDecl *rule = NEW(ctx, (RuleDecl){.pos = node->first->pos, .kind = rule_kind(ctx, node->first)});
  if (rule->kind == RULE_VALUE)
    rule->value =
        check_of_parameters(site, resolve_scalar(site, node->first->items.items[0]), "a boundary value");
  EACH (i, node->values) add_side(site, rule, node->values.items[i]);
  if (rule->kind == RULE_PERIODIC && rule->sides[LOW] != rule->sides[HIGH])
    error_at(ctx, rule->pos, "'periodic' applies to both sides of an axis");
  if ((rule->sides[LOW] | rule->sides[HIGH]) & checker_time(site->checker))
    error_at(ctx, rule->pos, "the time axis has no boundary");
  return rule;
}

static bool applies(const RuleDecl *rule, const Axis *axis, int side) {
  const bool lists_sides = rule->sides[LOW] || rule->sides[HIGH];
  return lists_sides ? (rule->sides[side] & axis_bit(axis)) != 0 : axis->kind == AXIS_SPACE;
}

static void apply_rule(Checker *checker, const RuleDecl *rule, const Term *read, Pos pos) {
  Context *ctx = checker->ctx;
  if (read->kind != TERM_READ) error_at(ctx, pos, "a boundary rule applies to a field");
  const Field *field = read->field->field;
  bool applied = false;
  for (int d = 0; d < field->rank; d++)
    for (int side = LOW; side <= HIGH; side++) {
      if (!applies(rule, field->axes[d], side)) continue;
      checker->notes.items[field->id].rules[d][side] = rule;
      applied = true;
    }
  if (applied) return;
  const char *own = checker_axis_names(checker, field->axes, field->rank, checker_time(checker));
  error_at(ctx, pos, "this boundary applies to no axis of '%s'; %s was probably meant", field->name,
           *own ? format(ctx, "'at' one of its own (%s)", own) : "another field");
}

void declare_boundary(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const RuleDecl *rule = read_rule(site, node);
  if (!node->items.count) PUSH(checker->ctx, checker->default_rules, rule);
  EACH (i, node->items) {
    const Value *fields = resolve_value(site, node->items.items[i]);
    EACH (j, fields->terms) apply_rule(checker, rule, value_at(fields, j), node->items.items[i]->pos);
  }
}

static void check_rule_suits(Context *ctx, const RuleDecl *rule, const Field *field, int dimension) {
  const Axis *axis = field->axes[dimension];
  if ((rule->kind == RULE_EVEN_FACE || rule->kind == RULE_ODD_FACE) && field->staggered[dimension])
    error_at(ctx, rule->pos, "'%s' is not for '%s', which is staggered along '%s'",
             words_split(ctx, RULE_WORDS).items[rule->kind], field->name, axis->name);
  if (rule->kind == RULE_PERIODIC && axis->by_extent)
    error_at(ctx, rule->pos,
             "'%s' is periodic along '%s', which is declared with 'extent'; 'period' was probably meant",
             field->name, axis->name);
}

static void settle_side(Checker *checker, FieldDecl *decl, int dimension, int side,
                        const RuleDecl *by_default) {
  Field *field = decl->field;
  const FieldNotes *notes = &checker->notes.items[field->id];
  const bool material = field->mean && field->kind == FIELD_PLAIN && !notes->assigned;
  const RuleDecl *rule = notes->rules[dimension][side];
  if (!rule && by_default && (!material || by_default->kind == RULE_PERIODIC)) rule = by_default;
  field->rules[dimension][side].kind = rule ? rule->kind : material ? RULE_EDGE : RULE_ZERO;
  if (!rule) return;
  check_rule_suits(checker->ctx, rule, field, dimension);
  decl->has_rule[dimension] = true;
  decl->rule_values[dimension][side] = rule->value;
}

void boundaries_settle(Checker *checker) {
  const RuleDecl *defaults[MOST_AXES][2] = {{NULL}};
  EACH (i, checker->default_rules)
    EACH (a, checker->model->axes)
      for (int side = LOW; side <= HIGH; side++)
        if (applies(checker->default_rules.items[i], checker->model->axes.items[a], side))
          defaults[a][side] = checker->default_rules.items[i];
  EACH (i, checker->checked->fields) {
    FieldDecl *decl = checker->checked->fields.items[i];
    for (int d = 0; d < decl->field->rank; d++)
      for (int side = LOW; side <= HIGH; side++)
        settle_side(checker, decl, d, side, defaults[decl->field->axes[d]->id][side]);
  }
}
