#include "driver/make_rule.h"

#include <string.h>

#include "support/diagnostics.h"
#include "support/text.h"

static const char *for_make(Context *ctx, const char *path) {
  if (strpbrk(path, "\n;")) error_run(ctx, "a make rule cannot name '%s'", path);
  Text text = {.ctx = ctx};
  for (const char *at = path; *at; at++)
    text_add(&text, "%s%c", *at == '$' ? "$" : strchr(" \t#:", *at) ? "\\" : "", *at);
  return text_string(&text);
}

const char *make_rule(Context *ctx, const char *target, StringList inputs, bool phony) {
  Text rule = {.ctx = ctx};
  text_add(&rule, "%s:", for_make(ctx, target));
  EACH (i, inputs) text_add(&rule, "%s %s", i ? " \\\n" : "", for_make(ctx, inputs.items[i]));
  text_add(&rule, "\n");
  for (int i = 1; phony && i < inputs.count; i++) text_add(&rule, "%s:\n", for_make(ctx, inputs.items[i]));
  return text_string(&rule);
}
