#include "support/diagnostics.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

enum { LONGEST_WORD = 64, LONGEST_ECHO = 400 };

static _Noreturn void raise_error(Text *message, int status) {
  message->ctx->message = text_string(message);
  message->ctx->status = status;
  longjmp(message->ctx->on_error, 1);
}

// Adds the source line and, under it, a caret. Tabs are repeated so that the caret lines up.
static void add_excerpt(Text *message, Pos pos) {
  const char *line = pos.source->text;
  for (int n = 1; n < pos.line && strchr(line, '\n'); n++) line = strchr(line, '\n') + 1;
  const size_t length = strcspn(line, "\r\n");
  if (length > LONGEST_ECHO) return;
  text_add(message, "%.*s\n", (int)length, line);
  for (int i = 0, column = 1; column < pos.column && i < (int)length; i++) {
    if (((unsigned char)line[i] & 0xc0) == 0x80) continue;
    text_add(message, "%c", line[i] == '\t' ? '\t' : ' ');
    column++;
  }
  text_add(message, "^\n");
}

#define ADD_FORMATTED(message, format)                                                                       \
  do {                                                                                                       \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    text_add_list(message, format, arguments);                                                               \
    va_end(arguments);                                                                                       \
    text_add(message, "\n");                                                                                 \
  } while (0)

void error_at(Context *ctx, Pos pos, const char *format, ...) {
  Text message = {.ctx = ctx};
  text_add(&message, "%s:%d:%d: error: ", pos.source->path, pos.line, pos.column);
  ADD_FORMATTED(&message, format);
  add_excerpt(&message, pos);
  raise_error(&message, 1);
}

void error_run(Context *ctx, const char *format, ...) {
  Text message = {.ctx = ctx};
  text_add(&message, "stencilc: error: ");
  ADD_FORMATTED(&message, format);
  raise_error(&message, 1);
}

void error_usage(Context *ctx, const char *format, ...) {
  Text message = {.ctx = ctx};
  text_add(&message, "stencilc: error: ");
  ADD_FORMATTED(&message, format);
  raise_error(&message, 2);
}

static int least(int a, int b) { return a < b ? a : b; }

// Insertions, deletions, changes and swaps of neighbours that turn one word into the other, ignoring case.
static int edit_distance(const char *a, int m, const char *b, int n) {
  int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (int i = 0; i <= m; i++)
    for (int j = 0; j <= n; j++) {
      if (!i || !j) {
        cost[i][j] = i + j;
        continue;
      }
      const bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
      cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[m][n];
}

const char *suggestion(Context *ctx, const char *word, StringList candidates) {
  const size_t length = strlen(word);
  const char *nearest = NULL;
  int limit = (int)(length + 1) / 3 + 1;
  EACH (i, candidates) {
    const size_t other = strlen(candidates.items[i]);
    if (length > LONGEST_WORD || other > LONGEST_WORD) continue;
    const int distance = edit_distance(word, (int)length, candidates.items[i], (int)other);
    if (distance >= limit) continue;
    limit = distance;
    nearest = candidates.items[i];
  }
  return nearest ? format(ctx, "; did you mean '%s'?", nearest) : "";
}

const char *pos_text(Context *ctx, Pos pos) {
  const char *slash = strrchr(pos.source->path, '/');
  return format(ctx, "%s:%d:%d", slash ? slash + 1 : pos.source->path, pos.line, pos.column);
}
