// Time levels: which ones each statement uses, and so which way each field advances and how many it keeps.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "front/check/check.h"
#include "front/syntax/syntax.h"

static void check_distance(Context *ctx, Pos pos, double level) {
  if (!(fabs(level) <= MOST_LEVELS))
    error_at(ctx, pos, "a time level can be at most %d steps from t; a history keeps other steps",
             MOST_LEVELS);
}

IntList levels_of_entry(Checker *checker, const Entry *entry) {
  Context *ctx = checker->ctx;
  if (!entry->offset || !entry->offset->compile_time)
    error_at(ctx, entry->index->pos, "a time level must be t plus a constant; a history keeps other steps");
  IntList levels = {0};
  if (entry->offset->free) {
    levels = term_integer_values(ctx, checker->checked, entry->offset);
    EACH (i, levels) check_distance(ctx, entry->index->pos, levels.items[i]);
    return levels;
  }
  const double level = number_to_double(term_constant(checker, entry->offset));
  check_distance(ctx, entry->index->pos, level);
  PUSH(ctx, levels, (int)level);
  return levels;
}

static bool first_visit(const Site *site, const Term *term, int level) {
  const intptr_t key[] = {(intptr_t)term, (intptr_t)site->time_loop, level};
  void **slot = map_slot(site->checker->ctx, &site->checker->noted_levels, key, sizeof key);
  if (*slot) return false;
  checker_spend(site->checker, term->pos);
  *slot = site->checker;
  return true;
}

// The entry by which a term moves the levels that its operand reads, or NULL.
static const Entry *level_entry(const Term *term) {
  EACH (i, term->entries)
    if (term->entries.items[i].axis->kind == AXIS_TIME && term->args.items[0]->reads_levels)
      return &term->entries.items[i];
  return NULL;
}

void levels_note_reads(const Site *site, const Term *term, int level) {
  Checker *checker = site->checker;
  if (!term->reads_levels || !first_visit(site, term, level)) return;
  if (term->kind == TERM_READ) {
    check_distance(checker->ctx, term->pos, level);
    PUSH(checker->ctx, checker->level_uses,
         (LevelUse){term->pos, term->field, level, site->time_loop, false, false});
  }
  const Entry *entry = level_entry(term);
  const IntList offsets = entry ? levels_of_entry(checker, entry) : (IntList){0};
  EACH (i, offsets) levels_note_reads(site, term->args.items[0], level + offsets.items[i]);
  for (int i = entry != NULL; i < term_child_count(term); i++)
    levels_note_reads(site, term_child(term, i), level);
}

// Set if the loop of a use advances its field.
static void **advance_slot(Context *ctx, Map *advances, const LevelUse *use) {
  const void *const key[] = {use->loop, use->field};
  return map_slot(ctx, advances, (const void *)key, sizeof key);
}

static int by_field(const void *a, const void *b) {
  return ((const LevelUse *)a)->field->field->id - ((const LevelUse *)b)->field->field->id;
}

static Map find_advances(Checker *checker) {
  Context *ctx = checker->ctx;
  Map advances = {0};
  LIST(LevelUse) firsts = {0};
  EACH (i, checker->level_uses) {
    const LevelUse *use = &checker->level_uses.items[i];
    Field *field = use->field->field;
    if (!use->writes || !use->loop || use->level != use->loop->direction) continue;
    if (field->direction == -use->level)
      error_at(ctx, use->pos, "'%s' advances both forward and in reverse", field->name);
    field->direction = use->level;
    void **slot = advance_slot(ctx, &advances, use);
    if (!*slot) PUSH(ctx, firsts, *use);
    *slot = field;
  }
  if (firsts.count) qsort(firsts.items, (size_t)firsts.count, sizeof(LevelUse), by_field);
  EACH (i, firsts) PUSH(ctx, firsts.items[i].loop->fields, firsts.items[i].field);
  return advances;
}

static int steps_ahead(const Field *field, int level) { return field->direction < 0 ? -level : level; }

static void keep_level(Field *field, int level) {
  if (-steps_ahead(field, level) > field->depth) field->depth = -steps_ahead(field, level);
}

static void check_level_use(Checker *checker, const LevelUse *use, bool advancing) {
  Context *ctx = checker->ctx;
  const Field *field = use->field->field;
  const char *name = field->name, *t = checker->model->time->name;
  const int ahead = steps_ahead(field, use->level);
  if (ahead > 1)
    error_at(ctx, use->pos, "'%s[%s%+d]' is further ahead than the new level of '%s'", name, t, use->level,
             name);
  if (!advancing && (ahead == 1 || (use->level && use->writes && use->loop)))
    error_at(ctx, use->pos, "'%s[%s%+d]' is the new level of '%s' only in a %s time loop that assigns it",
             name, t, use->level, name, use->level > 0 ? "forward" : "reverse");
  if (advancing && use->unnamed)
    error_at(
        ctx, use->pos,
        "this loop advances '%s', so a target must name its level; '%s[%s%+d]' was probably meant, or write "
        "'%s[%s]'",
        name, name, t, field->direction, name, t);
}

// A vector or tensor passes if any of its components advances.
static void check_all_advance(Checker *checker) {
  const FieldList fields = checker->model->fields;
  bool *advances = NEW_ARRAY(checker->ctx, bool, fields.count);
  EACH (i, fields) advances[checker->notes.items[i].first_component] |= fields.items[i]->direction != 0;
  EACH (i, fields)
    if (fields.items[i]->kind == FIELD_LEVELS && !advances[checker->notes.items[i].first_component])
      error_at(checker->ctx, fields.items[i]->pos,
               "'%s' has the time axis, but no loop advances it; a 'history' was probably meant",
               fields.items[i]->name);
}

// Reads the end of `u[t-2]`, after the bracket. Returns false if it is not a level.
static bool read_level(const Axis *time, char *text, Number *level) {
  const size_t length = strlen(text), axis = strlen(time->name);
  if (strncmp(text, time->name, axis) != 0 || text[length - 1] != ']') return false;
  text[length - 1] = '\0';
  return (text[axis] == '-' || text[axis] == '+') && syntax_number(text + axis, level) &&
         level->type == TYPE_I64;
}

static void keep_named_level(Checker *checker, const char *written) {
  char *name = arena_allocate(checker->ctx, strlen(written) + 1), *end = name;
  for (const char *at = written; *at; at++)
    if (*at != ' ') *end++ = *at;
  char *bracket = strchr(name, '[');
  Number level;
  if (!bracket || !checker->model->time || !read_level(checker->model->time, bracket + 1, &level)) return;
  *bracket = '\0';
  EACH (i, checker->model->fields) {
    Field *field = checker->model->fields.items[i];
    const bool named = same_text(field->name, name) || (field->alias && same_text(field->alias, name));
    if (!named || field->kind != FIELD_LEVELS) continue;
    if (fabs(number_to_double(level)) > MOST_LEVELS)
      error_usage(checker->ctx, "'%s': a time level can be at most %d steps from t", written, MOST_LEVELS);
    keep_level(field, (int)level.integer);
  }
}

void levels_settle(Checker *checker) {
  Map advances = find_advances(checker);
  EACH (i, checker->level_uses) {
    const LevelUse *use = &checker->level_uses.items[i];
    check_level_use(checker, use, *advance_slot(checker->ctx, &advances, use) != NULL);
    keep_level(use->field->field, use->level);
  }
  check_all_advance(checker);
  EACH (i, checker->options->kept_levels) keep_named_level(checker, checker->options->kept_levels.items[i]);
}
