// Runs the front end on text, in a temporary folder.
#ifndef STENCILC_TEST_FRONT_FIXTURE_H
#define STENCILC_TEST_FRONT_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front/front.h"
#include "front/limits.h"

typedef struct {
  Context ctx;
  char folder[32];
  FrontOptions options;
  StringList files;
  Checked *checked;
} Front;

// A model, and part of the message that refuses it.
typedef struct {
  const char *text, *message;
} Refusal;

static inline const char *path_in(Front *front, const char *name) {
  return format(&front->ctx, "%s/%s", front->folder, name);
}

static inline int front_set_up(void **state) {
  Front *front = *state = calloc(1, sizeof *front);
  if (!front) return -1;
  *front = (Front){.folder = "/tmp/stencilc-front-XXXXXX"};
  if (!mkdtemp(front->folder)) return -1;
  front->options.path = path_in(front, "model.stn");
  return 0;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static inline int front_tear_down(void **state) {
  Front *front = *state;
  const int failed = nftw(front->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  context_release(&front->ctx);
  free(front);
  return failed;
}

#define FRONT_TEST(test) cmocka_unit_test_setup_teardown(test, front_set_up, front_tear_down)

static inline void write_bytes(Front *front, const char *name, const char *bytes, size_t length) {
  FILE *file = fopen(path_in(front, name), "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(bytes, 1, length, file), length);
  assert_int_equal(fclose(file), 0);
}

static inline void write_text(Front *front, const char *name, const char *text) {
  write_bytes(front, name, text, strlen(text));
}

static inline void run_checker(Context *ctx, void *argument) {
  Front *front = argument;
  front->files = (StringList){0};
  front->checked = front_check(ctx, &front->options, &front->files);
}

// With NULL for the text, these check the model's file as it is.
static inline int status_of(Front *front, const char *text) {
  if (text) write_text(front, "model.stn", text);
  return context_try(&front->ctx, run_checker, front);
}

static inline Checked *accepted(Front *front, const char *text) {
  if (status_of(front, text)) fail_msg("%s", front->ctx.message);
  return front->checked;
}

static inline void refused_with(Front *front, const char *text, int status, const char *message) {
  const int found = status_of(front, text);
  if (!found) fail_msg("accepted, though '%s' was expected", message);
  if (!strstr(front->ctx.message, message)) fail_msg("expected '%s' in: %s", message, front->ctx.message);
  assert_int_equal(found, status);
}

static inline void refused(Front *front, const char *text, const char *message) {
  refused_with(front, text, 1, message);
}

// Each model is `prelude`, then its own text on line 2.
static inline void all_refused(Front *front, const char *prelude, const Refusal *cases, int count) {
  for (int i = 0; i < count; i++)
    refused(front, format(&front->ctx, "%s\n%s", prelude, cases[i].text), cases[i].message);
}

static inline FieldDecl *field_named(const Checked *checked, const char *name) {
  EACH (i, checked->fields)
    if (same_text(checked->fields.items[i]->field->name, name)) return checked->fields.items[i];
  fail_msg("no field '%s'", name);
  abort();
}

// The value of the model's last parameter, which must be a constant.
static inline double last_default(Front *front, const char *text) {
  const Checked *checked = accepted(front, text);
  return number_to_double(term_value(&front->ctx, checked, LAST(checked->defaults)));
}

#endif
