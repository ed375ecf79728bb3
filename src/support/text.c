#include "support/text.h"

#include <stdio.h>
#include <string.h>

void text_add_list(Text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const size_t room = text->capacity - text->length;
  const size_t added = (size_t)vsnprintf(room ? text->bytes + text->length : NULL, room, format, again);
  va_end(again);
  if (added >= room) {
    text->capacity = 2 * text->length + added + 1;
    char *larger = arena_allocate(text->ctx, text->capacity);
    text->bytes = text->length ? memcpy(larger, text->bytes, text->length) : larger;
    (void)vsnprintf(text->bytes + text->length, added + 1, format, arguments);
  }
  text->length += added;
}

void text_add(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_add_list(text, format, arguments);
  va_end(arguments);
}

void text_line(Text *text, const char *format, ...) {
  text_add(text, "%*s", 2 * text->indent, "");
  va_list arguments;
  va_start(arguments, format);
  text_add_list(text, format, arguments);
  va_end(arguments);
  text_add(text, "\n");
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

const char *format(Context *ctx, const char *format, ...) {
  Text text = {.ctx = ctx};
  va_list arguments;
  va_start(arguments, format);
  text_add_list(&text, format, arguments);
  va_end(arguments);
  return text_string(&text);
}

const char *c_string(Context *ctx, const char *bytes) {
  Text text = {.ctx = ctx};
  text_add(&text, "\"");
  for (const char *at = bytes; *at; at++) {
    const unsigned char c = (unsigned char)*at;
    const bool after = at > bytes;
    const bool trigraph = after && c == '?' && at[-1] == '?';
    const bool comment = after && ((c == '/' && at[-1] == '*') || (c == '*' && at[-1] == '/'));
    if (c == '"' || c == '\\' || trigraph)
      text_add(&text, "\\%c", c);
    else if (c == '\n')
      text_add(&text, "\\n");
    else if (c < ' ' || c > '~' || comment)
      text_add(&text, "\\%03o", c);
    else
      text_add(&text, "%c", c);
  }
  text_add(&text, "\"");
  return text_string(&text);
}

bool same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }
