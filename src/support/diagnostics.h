// Errors. Each ends the enclosing context_try with a message and an exit status.
#ifndef STENCILC_SUPPORT_DIAGNOSTICS_H
#define STENCILC_SUPPORT_DIAGNOSTICS_H

#include "support/list.h"

typedef struct {
  const char *path; // as the user wrote it, for messages
  const char *text; // without a byte order mark
  size_t length;
} Source;

typedef struct {
  const Source *source;
  int line, column; // from 1; a column counts characters, not bytes
} Pos;

// A fault in the model, status 1: `file:line:column: error: ...`, the line and a caret.
_Noreturn void error_at(Context *ctx, Pos pos, const char *format, ...) PRINTF_LIKE(3, 4);

// A fault with no place in the model, status 1.
_Noreturn void error_run(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

// A wrong command line, status 2.
_Noreturn void error_usage(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

// "; did you mean 'NAME'?" for the candidate nearest to a misspelt word, or "" if none is near.
const char *suggestion(Context *ctx, const char *word, StringList candidates);

// `file:line:column` with the file's base name only, which is the same in every folder.
const char *pos_text(Context *ctx, Pos pos);

#endif
