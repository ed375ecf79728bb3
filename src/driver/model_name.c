#include "driver/model_name.h"

#include <ctype.h>
#include <string.h>

#include "driver/files.h"
#include "support/diagnostics.h"
#include "support/text.h"

static bool starts_well(const char *name) { return isalpha((unsigned char)*name) || *name == '_'; }

static bool belongs_to_runtime(const char *name) {
  return same_text(name, "stn") || !strncmp(name, "stn_", 4);
}

const char *default_model_name(Context *ctx, const char *path) {
  const char *base = base_name(path), *dot = strrchr(base, '.');
  Text text = {.ctx = ctx};
  for (const char *at = base; *at && at != dot; at++) {
    const unsigned char c = (unsigned char)*at;
    const bool continues_character = (c & 0xc0) == 0x80;
    if (!continues_character) text_add(&text, "%c", isalnum(c) ? c : '_');
  }
  const char *name = text_string(&text);
  if (!*name) return "model";
  return starts_well(name) && !belongs_to_runtime(name) ? name : format(ctx, "model_%s", name);
}

void check_model_name(Context *ctx, const char *name) {
  bool valid = starts_well(name);
  for (const char *at = name; *at; at++) valid = valid && (isalnum((unsigned char)*at) || *at == '_');
  if (!valid) error_usage(ctx, "--name '%s' is not a C identifier", name);
  if (belongs_to_runtime(name)) error_usage(ctx, "--name '%s' has the runtime's prefix, stn_", name);
}
