// Regions: boxes, `interior`, names of regions, and unions of them.
#include "front/check/check.h"

void check_range(const Site *site, const Entry *entry) {
  const char *problem = "the ends of a range can have no free axes";
  check_use(site, entry->index, 0, problem);
  if (entry->last) check_use(site, entry->last, 0, problem);
}

static EntryList interior_box(const Site *site, const Node *node) {
  Checker *checker = site->checker;
  const Pos pos = node->pos;
  if (node->kind == NODE_CALL && (node->items.count != 1 || node->options.count))
    error_at(checker->ctx, pos, "'interior' takes one argument");
  const Term *one = term_integer(checker, pos, 1);
  const Term *width = node->kind == NODE_CALL ? resolve_scalar(site, node->items.items[0]) : one;
  const AxisList space = checker_axes(checker, checker->space);
  EntryList box = {0};
  EACH (i, space) {
    const Term *end = term_binary(checker, pos, OP_SUB, term_param(checker, pos, space.items[i]->size), one);
    const Term *last = term_binary(checker, pos, OP_SUB, end, width);
    PUSH(checker->ctx, box, (Entry){.axis = space.items[i], .index = width, .last = last, .interior = true});
  }
  return box;
}

static void add_box(const Site *site, Pos pos, EntryList box, Region *region) {
  Context *ctx = site->checker->ctx;
  EACH (i, box) {
    if (box.items[i].half) error_at(ctx, box.items[i].index->pos, "the bounds of a box must be integers");
    check_range(site, &box.items[i]);
  }
  if (region->count == MOST_BOXES) error_at(ctx, pos, "a region can have at most %d boxes", MOST_BOXES);
  PUSH(ctx, *region, box);
}

static bool is_interior(const Site *site, const Node *node) {
  return (node->kind == NODE_NAME || node->kind == NODE_CALL) && same_text(node->text, "interior") &&
         !scope_find(site->scope, node->text);
}

static void add_boxes(const Site *site, const Node *written, Region *region) {
  Site inner = *site;
  const Node *node = template_expand(&inner, written);
  checker_spend(site->checker, written->pos);
  checker_descend(site->checker, written->pos);
  if (node->kind == NODE_BINARY && node->op == OP_OR) {
    add_boxes(&inner, node->first, region);
    add_boxes(&inner, node->second, region);
  } else if (node->kind == NODE_BOX) {
    add_box(site, node->pos, resolve_entries(&inner, node->items), region);
  } else if (is_interior(&inner, node)) {
    add_box(site, node->pos, interior_box(&inner, node), region);
  } else {
    const Symbol *symbol = node->kind == NODE_NAME ? resolve_symbol(&inner, node) : NULL;
    if (!symbol || symbol->kind != SYMBOL_REGION)
      error_at(site->checker->ctx, written->pos, "expected a region");
    inner.scope = symbol->scope;
    add_boxes(&inner, symbol->body, region);
  }
  checker_ascend(site->checker);
}

Region check_region(const Site *site, const Node *node) {
  Region region = {0};
  add_boxes(site, node, &region);
  return region;
}
