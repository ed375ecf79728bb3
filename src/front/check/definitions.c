// -D: values for constants, and macros for imported headers.
#include <stdlib.h>
#include <string.h>

#include "front/check/check.h"
#include "front/syntax/syntax.h"

static size_t name_length(const char *definition) { return strcspn(definition, "="); }

// As in a C compiler, a name alone means 1, and the last definition of a name wins.
void definitions_read(Checker *checker) {
  Context *ctx = checker->ctx;
  EACH (i, checker->options->definitions) {
    const char *written = checker->options->definitions.items[i];
    const size_t length = name_length(written);
    if (!length || strchr(written, '\n')) error_usage(ctx, "-D takes NAME=VALUE, not '%s'", written);
    *map_slot(ctx, &checker->defined, written, length) =
        (void *)(written[length] ? written : format(ctx, "%s=1", written));
  }
}

Number definitions_apply(Checker *checker, const char *name, Number own) {
  const char *given = map_get(&checker->defined, name, strlen(name));
  const char *text = given ? given + strlen(name) + 1 : NULL;
  Number value = own;
  if (text && !syntax_number(text, &value))
    error_usage(checker->ctx, "the value of '%s' must be a number, not '%s'", name, text);
  text_line(&checker->definitions, "%s=%s", name, syntax_number_text(checker->ctx, value));
  return value;
}

static int alphabetically(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

StringList definitions_unclaimed(Checker *checker) {
  StringList unclaimed = {0};
  Map seen = {0};
  EACH (i, checker->options->definitions) {
    const char *written = checker->options->definitions.items[i];
    const char *last = map_get(&checker->defined, written, name_length(written));
    if (!map_get(&checker->constants, written, name_length(written)) &&
        map_add_pointer(checker->ctx, &seen, last))
      PUSH(checker->ctx, unclaimed, last);
  }
  if (unclaimed.count)
    qsort((void *)unclaimed.items, (size_t)unclaimed.count, sizeof(char *), alphabetically);
  return unclaimed;
}

void definitions_settle(Checker *checker) {
  Context *ctx = checker->ctx;
  const StringList unclaimed = definitions_unclaimed(checker);
  EACH (i, unclaimed) {
    const char *name = format(ctx, "%.*s", (int)name_length(unclaimed.items[i]), unclaimed.items[i]);
    if (!checker->importer)
      error_usage(ctx, "-D %s: the model has no const number '%s'%s", name, name,
                  suggestion(ctx, name, checker->constant_names));
    text_line(&checker->definitions, "%s", unclaimed.items[i]);
  }
  checker->model->definitions = text_string(&checker->definitions);
}
