// From a file to its text, its tokens and its syntax tree.
#ifndef STENCILC_FRONT_SYNTAX_SYNTAX_H
#define STENCILC_FRONT_SYNTAX_SYNTAX_H

#include "front/syntax/ast.h"

typedef struct {
  int kind; // as grammar/parser.h numbers it; 0 ends the file
  const char *text;
  Pos pos;
} Token;

typedef LIST(Token) TokenList;

// Reads a file as UTF-8 text, dropping a byte order mark and making every line end in '\n'.
const Source *source_read(Context *ctx, const char *path);

// Moves a position past some text.
Pos source_advance(Pos pos, const char *text, size_t length);

// In grammar/lexer.l.
TokenList syntax_tokens(Context *ctx, const Source *source);

// In grammar/parser.y.
const Node *syntax_parse(Context *ctx, TokenList tokens);

// Digits alone are an integer, if they fit in 64 bits. Returns false if the text is not a number.
bool syntax_number(const char *text, Number *number);

// The shortest text that syntax_number reads back as the same number.
const char *syntax_number_text(Context *ctx, Number number);

// Explains text that starts no token.
_Noreturn void syntax_bad_token(Context *ctx, Token token);

// Explains a token that the grammar does not allow. `expected` holds the grammar's names of those it does.
_Noreturn void syntax_unexpected(Context *ctx, Token found, bool reserved, StringList expected);

#endif
