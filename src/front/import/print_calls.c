// Calls in imported functions, and the integer operators that become calls.
#include <string.h>

#include "front/import/print.h"

typedef enum { OF_REALS, ROUNDS_TO_INTEGER, TESTS_A_REAL, OF_AN_INTEGER, GIVES_ITS_FIRST } StandardKind;

typedef struct {
  const char *names; // in the header, without a suffix for float
  StandardKind kind;
  const char *printed; // NULL for the same name
} Standard;

static const Standard STANDARD[] = {
    {" acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim"
     " floor fma fmax fmin fmod hypot ilogb ldexp lgamma log log10 log1p log2 logb nextafter pow remainder"
     " rint round sin sinh sqrt tan tanh tgamma trunc ",
     OF_REALS, NULL},
    {" nearbyint ", OF_REALS, "rint"},
    {" scalbn ", OF_REALS, "ldexp"},
    {" lround llround ", ROUNDS_TO_INTEGER, "round"},
    {" lrint llrint ", ROUNDS_TO_INTEGER, "rint"},
    {" isnan isinf isfinite isnormal signbit ", TESTS_A_REAL, NULL},
    {" isinf_sign ", TESTS_A_REAL, "isinf"},
    {" abs labs llabs ", OF_AN_INTEGER, "stn_abs_i64"},
    {" expect ", GIVES_ITS_FIRST, NULL},
};

// The macros of <math.h> and <tgmath.h> expand to names with these prefixes.
static const char *without_prefix(const char *name) {
  static const char *const PREFIXES[] = {"__builtin_", "__tg_"};
  for (int i = 0; i < COUNT_OF(PREFIXES); i++)
    if (strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0) return name + strlen(PREFIXES[i]);
  return name;
}

static const Standard *find_exactly(const char *name, size_t length) {
  for (int i = 0; i < COUNT_OF(STANDARD); i++)
    for (const char *at = STANDARD[i].names; at[1]; at = strchr(at + 1, ' '))
      if (strncmp(at + 1, name, length) == 0 && at[length + 1] == ' ') return &STANDARD[i];
  return NULL;
}

// The length of a name without its suffix for float.
static size_t stem_length(const char *name) {
  const size_t length = strlen(name);
  return length - (length > 1 && name[length - 1] == 'f' && !find_exactly(name, length));
}

bool cprint_is_standard(const char *name) {
  name = without_prefix(name);
  return find_exactly(name, stem_length(name)) != NULL;
}

static const char *arguments_of(const CPrinter *printer, const CNode *call) {
  Text text = {.ctx = printer->ctx};
  EACH (i, call->children)
    text_add(&text, "%s%s", i ? ", " : "", cprint_value(printer, call->children.items[i]));
  return text_string(&text);
}

const char *cprint_call(const CPrinter *printer, const CNode *call) {
  Context *ctx = printer->ctx;
  const char *arguments = arguments_of(printer, call), *type = cprint_type(printer, call);
  if (unit_function(printer->use->unit, call->text))
    return format(ctx, "%s(%s)", cprint_callee(printer, call->text), arguments);
  if (!call->children.count)
    cprint_refuse(printer, call, format(ctx, "it gives '%s' no arguments", call->text));
  const char *written = without_prefix(call->text);
  const Standard *standard = find_exactly(written, stem_length(written));
  const char *name =
      standard->printed ? standard->printed : format(ctx, "%.*s", (int)stem_length(written), written);
  const CNode *first = call->children.items[0];
  const char *typed = first->type.type == TYPE_F32 ? format(ctx, "STN_SINGLE(%s)", name) : name;
  switch (standard->kind) {
  case OF_REALS: return format(ctx, "%s(%s)", typed, arguments);
  case TESTS_A_REAL: return format(ctx, "(%s(%s) != 0)", name, arguments);
  case GIVES_ITS_FIRST: return format(ctx, "(%s)", cprint_value(printer, first));
  default: return format(ctx, "(%s)%s(%s)", type, typed, arguments);
  }
}

// A zero divisor gives 0, the quotient of the least integer by -1 wraps, and a shift count is taken modulo
// the width, as in OpenCL.
static const char *guarded_body(Context *ctx, const char *symbol, const TypeInfo *type) {
  const char *name = type->c_name, *u = type->is_signed ? "u" : "";
  const int mask = 8 * type->bytes - 1;
  if (same_text(symbol, "<<")) return format(ctx, "(%s)((%s%s)a << (b & %d))", name, u, name, mask);
  if (same_text(symbol, ">>")) return format(ctx, "a >> (b & %d)", mask);
  if (!type->is_signed) return format(ctx, "b == 0 ? 0 : a %s b", symbol);
  if (same_text(symbol, "%")) return "b == 0 || b == -1 ? 0 : a % b";
  return format(ctx, "b == 0 ? 0 : b == -1 ? (%s)(0 - (u%s)a) : a / b", name, name);
}

const char *cprint_guarded(const CPrinter *printer, const char *symbol, Type type, const char *a,
                           const char *b) {
  static const char *const GUARDED[][2] = {{"/", "div"}, {"%", "rem"}, {"<<", "shl"}, {">>", "shr"}};
  Context *ctx = printer->ctx;
  for (int i = 0; i < COUNT_OF(GUARDED) && !type_is_real(type); i++) {
    if (!same_text(symbol, GUARDED[i][0])) continue;
    const char *name = format(ctx, "stn_c_%s_%s", GUARDED[i][1], TYPES[type].name),
               *c_name = TYPES[type].c_name;
    cprint_helper(printer, name,
                  format(ctx, "%s %s(%s a, %s b) { return %s; }", c_name, name, c_name, c_name,
                         guarded_body(ctx, symbol, &TYPES[type])));
    return format(ctx, "%s(%s, %s)", name, a, b);
  }
  return NULL;
}
