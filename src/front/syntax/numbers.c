// Numbers as they are written in a model and after -D.
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "front/syntax/syntax.h"

static bool read_integer(const char *text, Number *number) {
  const char *digits = text + (*text == '-' || *text == '+');
  if (!*digits || digits[strspn(digits, "0123456789")]) return false;
  errno = 0;
  *number = number_integer(*text == '-' ? strtoll(text, NULL, 10) : (int64_t)strtoull(text, NULL, 10));
  if (*text != '-' && number->integer < 0) number->type = TYPE_U64;
  return errno == 0;
}

bool syntax_number(const char *text, Number *number) {
  if (read_integer(text, number)) return true;
  char *end = NULL;
  *number = number_real(strtod(text, &end));
  return end != text && !*end && !strpbrk(text, "xX");
}

const char *syntax_number_text(Context *ctx, Number number) {
  if (number.type == TYPE_U64) return format(ctx, "%" PRIu64, (uint64_t)number.integer);
  if (!type_is_real(number.type)) return format(ctx, "%" PRId64, number.integer);
  const char *text = format(ctx, "%.*g", DBL_DIG, number.real);
  for (int digits = DBL_DIG + 1; digits <= DBL_DECIMAL_DIG && strtod(text, NULL) != number.real; digits++)
    text = format(ctx, "%.*g", digits, number.real);
  return strpbrk(text, ".en") ? text : format(ctx, "%s.0", text);
}
