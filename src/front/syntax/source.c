// Reads files as editors save them.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "front/limits.h"
#include "front/syntax/syntax.h"

enum { FIRST_READ_BYTES = 1 << 14 };

// Stops soon after the limit, since the path may name a pipe or a device.
static Text read_bytes(Context *ctx, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) error_run(ctx, "cannot read %s: %s", path, strerror(errno));
  Text text = {.ctx = ctx};
  while (text.length == text.capacity && text.length <= MOST_FILE_BYTES) {
    text.capacity = text.capacity ? 2 * text.capacity : FIRST_READ_BYTES;
    char *larger = arena_allocate(ctx, text.capacity + 1);
    text.bytes = text.length ? memcpy(larger, text.bytes, text.length) : larger;
    text.length += fread(text.bytes + text.length, 1, text.capacity - text.length, file);
  }
  const int failure = ferror(file) ? errno : 0;
  (void)fclose(file);
  if (failure) error_run(ctx, "cannot read %s: %s", path, strerror(failure));
  if (text.length > MOST_FILE_BYTES)
    error_run(ctx, "%s is too large; the limit is %d MiB", path, MOST_FILE_BYTES >> 20);
  return text;
}

static void check_encoding(Context *ctx, const char *path, Text text) {
  const char *b = text.bytes;
  const bool marked = strncmp(b, "\xff\xfe", 2) == 0 || strncmp(b, "\xfe\xff", 2) == 0;
  const bool alternating = text.length >= 4 && !b[0] != !b[1] && !b[0] == !b[2] && !b[1] == !b[3];
  const Source empty = {path, "", 0};
  const Pos start = {&empty, 1, 1};
  if (marked || alternating) error_at(ctx, start, "this file is UTF-16; save it as UTF-8");
  if (memchr(b, 0, text.length)) error_at(ctx, start, "this is not a text file: it holds a zero byte");
}

const Source *source_read(Context *ctx, const char *path) {
  const Text text = read_bytes(ctx, path);
  check_encoding(ctx, path, text);
  const size_t mark = strncmp(text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  size_t length = 0;
  for (const char *at = text.bytes + mark; *at; at++) {
    if (*at != '\r')
      text.bytes[length++] = *at;
    else if (at[1] != '\n')
      text.bytes[length++] = '\n';
  }
  text.bytes[length] = '\0';
  return NEW(ctx, (Source){path, text.bytes, length});
}

Pos source_advance(Pos pos, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\n')
      pos = (Pos){pos.source, pos.line + 1, 1};
    else
      pos.column += ((unsigned char)text[i] & 0xc0) != 0x80;
  }
  return pos;
}
