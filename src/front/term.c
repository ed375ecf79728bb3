// Questions about terms.
#include "front/checked.h"
#include "support/map.h"

bool entry_is_effective(const Term *shift, const Entry *entry) {
  const Term *operand = shift->args.items[0];
  return (operand->free & axis_bit(entry->axis)) || (entry->axis->kind == AXIS_TIME && operand->reads_levels);
}

bool term_home(const Axis *axis, TermList terms) {
  bool exact[2] = {false}, averaged[2] = {false};
  EACH (i, terms)
    for (int half = 0; half < 2; half++) {
      exact[half] |= (terms.items[i]->lying.exact[half] & axis_bit(axis)) != 0;
      averaged[half] |= (terms.items[i]->lying.averaged[half] & axis_bit(axis)) != 0;
    }
  const bool *deciding = exact[0] || exact[1] ? exact : averaged;
  return deciding[1] && !deciding[0];
}

bool term_samples_between(const Term *diff, bool half) {
  return diff->side == SIDE_HALF || (diff->args.items[0]->lying.any[!half] & axis_bit(diff->axis));
}

// False if a shift replaces the axis by an index that does not depend on it.
static bool keeps_axis(const Term *term, const Axis *axis) {
  EACH (i, term->entries)
    if (term->entries.items[i].axis == axis) return term->entries.items[i].index->free & axis_bit(axis);
  return true;
}

static bool finds_periodic(Context *ctx, Map *seen, const Term *term, const Axis *axis) {
  if (!((term->lying.any[0] | term->lying.any[1]) & axis_bit(axis))) return false;
  if (!map_add_pointer(ctx, seen, term)) return false;
  if (term->kind == TERM_READ)
    return field_is_periodic(term->field->field, field_dimension(term->field->field, axis));
  EACH (i, term->args)
    if (keeps_axis(term, axis) && finds_periodic(ctx, seen, term->args.items[i], axis)) return true;
  EACH (i, term->entries) {
    const Entry *entry = &term->entries.items[i];
    if (entry_is_effective(term, entry) && finds_periodic(ctx, seen, entry->index, axis)) return true;
  }
  return false;
}

bool term_is_periodic(Context *ctx, const Term *term, const Axis *axis) {
  Map seen = {0};
  return finds_periodic(ctx, &seen, term, axis);
}
