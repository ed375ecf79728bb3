// Canonical pointers for terms, subscripts and regions, so that "written alike" is a pointer test.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "front/check/checker.h"

typedef LIST(uint64_t) Key;

// The first word of a key that does not start with a term's kind.
enum { KEY_INTEGER = TERM_INJECT + 1, KEY_REAL, KEY_ENTRY, KEY_SET };

static void add(Checker *checker, Key *key, uint64_t word) { PUSH(checker->ctx, *key, word); }
static void add_pointer(Checker *checker, Key *key, const void *pointer) {
  add(checker, key, (uintptr_t)pointer);
}

static void *intern(Checker *checker, Key key) {
  return (void *)map_slot(checker->ctx, &checker->signature_keys, key.items,
                          (size_t)key.count * sizeof(uint64_t));
}

// A whole real is the same as the integer.
static void add_number(Checker *checker, Key *key, Number number) {
  if (type_is_real(number.type) && number.real == floor(number.real) && fabs(number.real) < 0x1p63)
    number = number_convert(number, TYPE_I64);
  add(checker, key, type_is_real(number.type) ? KEY_REAL : KEY_INTEGER);
  add(checker, key, (uint64_t)number.integer);
}

static const void *signature_of_entry(Checker *checker, const Entry *entry) {
  Key key = {0};
  add(checker, &key, KEY_ENTRY);
  add_pointer(checker, &key, entry->axis);
  add(checker, &key, (uint64_t)entry->half << 1 | entry->interior);
  add_pointer(checker, &key, signature_of_term(checker, entry->index));
  add_pointer(checker, &key, signature_of_term(checker, entry->last ? entry->last : entry->index));
  return intern(checker, key);
}

static void add_members(Checker *checker, Key *key, const Term *term) {
  const int numbers[] = {term->kind,   term->op,    term->reduction, term->side,
                         term->degree, term->order, term->as_index,  term->exclusive};
  const void *const pointers[] = {term->param, term->axis, term->field, term->foreign};
  for (int i = 0; i < COUNT_OF(numbers); i++) add(checker, key, (uint64_t)numbers[i]);
  for (int i = 0; i < COUNT_OF(pointers); i++) add_pointer(checker, key, pointers[i]);
  add(checker, key, checker_axis_set(term->axes.items, term->axes.count));
  if (term->kind != TERM_TABLE) return;
  for (int64_t i = 0; i <= term->axis->last - term->axis->first; i++)
    add_number(checker, key, term->table[i]);
}

const void *signature_of_term(Checker *checker, const Term *term) {
  void **slot = map_pointer_slot(checker->ctx, &checker->signatures, term);
  if (*slot) return *slot;
  Key key = {0};
  if (term_is_constant(term)) {
    add_number(checker, &key, term_constant(checker, term));
    return *slot = intern(checker, key);
  }
  add_members(checker, &key, term);
  EACH (i, term->args) add_pointer(checker, &key, signature_of_term(checker, term->args.items[i]));
  EACH (i, term->entries) add_pointer(checker, &key, signature_of_entry(checker, &term->entries.items[i]));
  return *slot = intern(checker, key);
}

static int compare_words(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

// Order and repeats do not count.
static const void *signature_of_set(Checker *checker, Key members) {
  if (members.count) qsort(members.items, (size_t)members.count, sizeof(uint64_t), compare_words);
  Key key = {0};
  add(checker, &key, KEY_SET);
  EACH (i, members)
    if (members.items[i] != LAST(key)) add(checker, &key, members.items[i]);
  return intern(checker, key);
}

static bool stays(Checker *checker, const Entry *entry) {
  return entry->offset && term_is_constant(entry->offset) &&
         number_to_double(term_constant(checker, entry->offset)) == 0;
}

const void *signature_of_entries(Checker *checker, EntryList entries) {
  Key members = {0};
  EACH (i, entries)
    if (!stays(checker, &entries.items[i]))
      add_pointer(checker, &members, signature_of_entry(checker, &entries.items[i]));
  return signature_of_set(checker, members);
}

const void *signature_of_region(Checker *checker, Region region) {
  Key members = {0};
  EACH (i, region) add_pointer(checker, &members, signature_of_entries(checker, region.items[i]));
  return signature_of_set(checker, members);
}
