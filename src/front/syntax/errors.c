// The wording of syntax errors.
#include <string.h>

#include "front/syntax/syntax.h"

typedef struct {
  const char *text, *message;
} Mistake;

#define DASH "this is a typographic minus or dash; write '-'"
#define QUOTE "this is a typographic quote; write '\"'"

static const Mistake MISTAKES[] = {
    {"/*", "unterminated comment"},
    {"\"", "unterminated string; it must end on the line where it starts"},
    {"#", "unexpected character '#'; a comment starts with //"},
    {"'", "unexpected character \"'\"; a string is written in double quotes"},
    {"&", "unexpected character '&'; did you mean '&&'?"},
    {"|", "unexpected character '|'; did you mean '||'?"},
    {"?", "unexpected character '?'; a choice is written where(c, a, b)"},
    {"\u2212", DASH},
    {"\u2010", DASH},
    {"\u2011", DASH},
    {"\u2013", DASH},
    {"\u2014", DASH},
    {"\u2018", QUOTE},
    {"\u2019", QUOTE},
    {"\u201c", QUOTE},
    {"\u201d", QUOTE},
    {"\u201e", QUOTE},
    {"\u00d7", "this is a typographic multiplication sign; write '*'"},
    {"\u200b", "there is an invisible zero-width space here; delete it"},
};

void syntax_bad_token(Context *ctx, Token token) {
  for (int i = 0; i < COUNT_OF(MISTAKES); i++)
    if (same_text(token.text, MISTAKES[i].text)) error_at(ctx, token.pos, "%s", MISTAKES[i].message);
  const unsigned char first = (unsigned char)token.text[0];
  if (token.text[1])
    error_at(ctx, token.pos, "unexpected character '%s'; only comments and strings can go beyond ASCII",
             token.text);
  if (first < ' ' || first > '~') error_at(ctx, token.pos, "unexpected byte 0x%02x", first);
  error_at(ctx, token.pos, "unexpected character '%c'", first);
}

static bool has(StringList names, const char *name) {
  EACH (i, names)
    if (same_text(names.items[i], name)) return true;
  return false;
}

// A whole class of tokens is described by what it starts.
static const char *class_name(StringList expected, Token found) {
  if (has(expected, "kernel")) return "a declaration";
  if (has(expected, "for")) return found.kind ? "a statement" : "'}'";
  if (has(expected, "number")) return has(expected, ";") ? "a value, ',' or ';'" : "an expression";
  return NULL;
}

// Leaves out the tokens that would only make the operand before them longer, and words that are also names.
static bool worth_naming(Context *ctx, StringList expected, const char *name) {
  const char *spaced = format(ctx, " %s ", name);
  if (has(expected, "name") && strstr(" reverse at ", spaced)) return false;
  if (has(expected, "[") && has(expected, ".") && strstr(" [ . ( ", spaced)) return false;
  if (!has(expected, "*")) return true;
  return !strstr(has(expected, "<") ? " + - * / % ^ == != < <= > >= && || " : " + - * / % ^ && || ", spaced);
}

static const char *alternatives(Context *ctx, StringList expected) {
  StringList names = {0};
  EACH (i, expected)
    if (worth_naming(ctx, expected, expected.items[i])) PUSH(ctx, names, expected.items[i]);
  Text text = {.ctx = ctx};
  EACH (i, names) {
    const char *name = names.items[i];
    text_add(&text, "%s", i == 0 ? "" : i == names.count - 1 ? " or " : ", ");
    if (same_text(name, "name") || same_text(name, "string"))
      text_add(&text, "a %s", name);
    else
      text_add(&text, "'%s'", name);
  }
  return text_string(&text);
}

void syntax_unexpected(Context *ctx, Token found, bool reserved, StringList expected) {
  const char *wanted = class_name(expected, found);
  if (!wanted) wanted = alternatives(ctx, expected);
  if (!found.kind) error_at(ctx, found.pos, "expected %s, found the end of the file", wanted);
  const bool misspelt_keyword = has(expected, "kernel") && strlen(found.text) > 2;
  const char *note = reserved           ? ", a reserved word"
                     : misspelt_keyword ? suggestion(ctx, found.text, expected)
                                        : "";
  error_at(ctx, found.pos, "expected %s, found '%s'%s", wanted, found.text, note);
}
