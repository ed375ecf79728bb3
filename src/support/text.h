// Strings that grow in the arena. A zeroed Text with its context set is empty.
#ifndef STENCILC_SUPPORT_TEXT_H
#define STENCILC_SUPPORT_TEXT_H

#include <stdarg.h>

#include "support/context.h"

typedef struct {
  Context *ctx;
  char *bytes;
  size_t length, capacity;
  int indent; // in steps of two spaces, for text_line
} Text;

void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_add_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// Adds the indentation, the formatted text and a newline.
void text_line(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

const char *text_string(const Text *text);

const char *format(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

// Any bytes as a C string literal, quotes included, that is plain ASCII and safe inside a comment.
const char *c_string(Context *ctx, const char *bytes);

bool same_text(const char *a, const char *b);

#endif
