#include "passes/iet/names.h"

#include <ctype.h>
#include <string.h>

#include "ir/types.h"
#include "support/text.h"

// Keywords, macros and types of the three languages, and what generated functions declare themselves.
static const char TAKEN[] =
    " alignas alignof and asm auto bitand bitor bool break case catch char class compl complex const "
    "constant "
    "constexpr continue default defined delete do double else enum errno explicit export extern fabs false "
    "float for friend generic global goto half i386 if imaginary inline int isfinite isinf isnan kernel "
    "linux "
    "local long main math_errhandling mutable namespace new not nullptr offsetof operator or pipe private "
    "protected public quad read_only read_write register restrict return short signbit signed sizeof static "
    "struct switch template this throw true try typedef typeid typename typeof uchar uint ulong uniform "
    "union "
    "unix unsigned ushort using vec_step virtual void volatile while write_only xor "
    "box boxes call cut inside item lane model param params scalars values ";

static const char *const TAKEN_PREFIXES[] = {"stn",     "cl_",      "get_",   "imported_", "nest_",
                                             "kernel_", "initial_", "table_", "model_"};

static bool is_listed(Context *ctx, const char *name, int length) {
  return strstr(TAKEN, format(ctx, " %.*s ", length, name));
}

static bool is_function(const char *name) {
  for (int op = 0; op < OP_COUNT; op++) {
    const size_t length = strlen(OPS[op].name);
    if (!OPS[op].symbol && !strncmp(name, OPS[op].name, length) &&
        (!name[length] || same_text(name + length, "f")))
      return true;
  }
  return same_text(name, "fabsf");
}

static bool is_taken(Context *ctx, const char *name) {
  int length = (int)strlen(name);
  if (isupper((unsigned char)name[0]) && length > 1) return true; // it may be a macro
  if ((length > 2 && same_text(name + length - 2, "_t")) || is_function(name) || is_listed(ctx, name, length))
    return true;
  while (length && isdigit((unsigned char)name[length - 1])) length--; // float4
  return length > 2 && is_listed(ctx, name, length);
}

static char *identifier(Context *ctx, const char *wanted) {
  char *name = NEW_ARRAY(ctx, char, strlen(wanted) + 1), *end = name;
  for (; *wanted; wanted++) {
    const bool plain = isalnum((unsigned char)*wanted);
    if (plain || (end > name && end[-1] != '_' && wanted[1])) *end++ = (char)(plain ? *wanted : '_');
  }
  return name;
}

static const char *unused(Names *names, const char *name) {
  void **slot = map_slot(names->ctx, &names->used, name, strlen(name));
  if (*slot) return unused(names, format(names->ctx, "%s_%d", name, ++*(int *)*slot));
  *slot = NEW(names->ctx, (int){1});
  return name;
}

const char *local_name(Names *names, const char *wanted) {
  const char *name = identifier(names->ctx, wanted);
  bool needs_prefix = !isalpha((unsigned char)name[0]) || !strncmp(name, "STN", 3);
  for (int i = 0; i < COUNT_OF(TAKEN_PREFIXES); i++)
    needs_prefix |= !strncmp(name, TAKEN_PREFIXES[i], strlen(TAKEN_PREFIXES[i]));
  if (needs_prefix) name = format(names->ctx, "my_%s", name);
  return unused(names, is_taken(names->ctx, name) ? format(names->ctx, "%s_", name) : name);
}

const char *global_name(Names *names, const char *prefix, const char *wanted) {
  return unused(names, format(names->ctx, "%s%s", prefix, identifier(names->ctx, wanted)));
}
