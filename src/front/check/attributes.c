// The attributes after the colon of a declaration.
#include "front/check/check.h"

static const AttributeRule *rule_for(Context *ctx, const Node *attribute, const AttributeRule *rules,
                                     int count) {
  StringList words = {0};
  for (int i = 0; i < count; i++) {
    if (same_text(rules[i].word, attribute->text)) return &rules[i];
    PUSH(ctx, words, rules[i].word);
  }
  error_at(ctx, attribute->pos, "unknown attribute '%s'; expected one of: %s%s", attribute->text,
           words_join(ctx, words), suggestion(ctx, attribute->text, words));
}

void attributes_check(Context *ctx, const Node *declaration, const AttributeRule *rules, int count) {
  static const char *const TAKES[] = {"no value", "one value", "FIRST..LAST"};
  LIST(const AttributeRule *) given = {0};
  EACH (i, declaration->options) {
    const Node *attribute = declaration->options.items[i];
    const AttributeRule *rule = rule_for(ctx, attribute, rules, count);
    if (attribute->items.count != rule->values)
      error_at(ctx, attribute->pos, "'%s' takes %s", rule->word, TAKES[rule->values]);
    EACH (j, given)
      if (given.items[j] == rule || (given.items[j]->exclusive && rule->exclusive))
        error_at(ctx, attribute->pos, "'%s' conflicts with the earlier '%s'", rule->word,
                 given.items[j]->word);
    PUSH(ctx, given, rule);
  }
}

const Node *attribute_find(const Node *declaration, const char *word) {
  EACH (i, declaration->options)
    if (same_text(declaration->options.items[i]->text, word)) return declaration->options.items[i];
  return NULL;
}

const Term *attribute_value(const Site *site, const Node *declaration, const char *word) {
  const Node *attribute = attribute_find(declaration, word);
  if (!attribute) return NULL;
  return check_of_parameters(site, resolve_scalar(site, attribute->items.items[0]),
                             format(site->checker->ctx, "'%s'", word));
}
