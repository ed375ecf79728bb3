/* Text to tokens. */
%option reentrant 8bit nodefault never-interactive noyywrap noinput nounput

%{
#include "grammar/parser.h"

#define YY_DECL static int scan(yyscan_t yyscanner)

enum { BLANK = -1, BAD = -2 };
%}

DIGITS   [0-9]+
EXPONENT [eE][-+]?{DIGITS}
/* No-break and typographic spaces come with text that is copied from a page. */
SPACE    [ \t\n\r\f\v]|\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80

%%

{SPACE}+                     |
"//"[^\n]*                   |
"/*"([^*]|"*"+[^*/])*"*"+"/" return BLANK;

"precision" return TOKEN_PRECISION;
"order"     return TOKEN_ORDER;
"const"     return TOKEN_CONST;
"param"     return TOKEN_PARAM;
"let"       return TOKEN_LET;
"space"     return TOKEN_SPACE;
"time"      return TOKEN_TIME;
"axis"      return TOKEN_AXIS;
"points"    return TOKEN_POINTS;
"field"     return TOKEN_FIELD;
"history"   return TOKEN_HISTORY;
"vector"    return TOKEN_VECTOR;
"tensor"    return TOKEN_TENSOR;
"boundary"  return TOKEN_BOUNDARY;
"region"    return TOKEN_REGION;
"kernel"    return TOKEN_KERNEL;
"proc"      return TOKEN_PROC;
"include"   return TOKEN_INCLUDE;
"import"    return TOKEN_IMPORT;
"for"       return TOKEN_FOR;
"on"        return TOKEN_ON;
"if"        return TOKEN_IF;
"else"      return TOKEN_ELSE;
"while"     return TOKEN_WHILE;
"repeat"    return TOKEN_REPEAT;
"break"     return TOKEN_BREAK;
"solve"     return TOKEN_SOLVE;
"assert"    return TOKEN_ASSERT;
"print"     return TOKEN_PRINT;
"reverse"   return TOKEN_REVERSE;
"at"        return TOKEN_AT;

[A-Za-z_][A-Za-z_0-9]*                         return TOKEN_NAME;
\"[^"\n]*\"                                    return TOKEN_STRING;
{DIGITS}/".."                                  return TOKEN_NUMBER;
({DIGITS}("."[0-9]*)?|"."{DIGITS}){EXPONENT}?  return TOKEN_NUMBER;

","      return TOKEN_COMMA;
":"      return TOKEN_COLON;
";"      return TOKEN_SEMICOLON;
".."     return TOKEN_DOTS;
"."      return TOKEN_DOT;
"("      return TOKEN_OPEN;
")"      return TOKEN_CLOSE;
"["      return TOKEN_OPEN_SQUARE;
"]"      return TOKEN_CLOSE_SQUARE;
"{"      return TOKEN_OPEN_CURLY;
"}"      return TOKEN_CLOSE_CURLY;
"="      return TOKEN_ASSIGN;
"+="     return TOKEN_ADD_ASSIGN;
"-="     return TOKEN_SUB_ASSIGN;
"*="     return TOKEN_MUL_ASSIGN;
"/="     return TOKEN_DIV_ASSIGN;
"||"     return TOKEN_OR;
"&&"     return TOKEN_AND;
"=="     return TOKEN_EQ;
"!="     return TOKEN_NE;
"<"      return TOKEN_LT;
"<="     return TOKEN_LE;
">"      return TOKEN_GT;
">="     return TOKEN_GE;
"+"      return TOKEN_PLUS;
"-"      return TOKEN_MINUS;
"*"      return TOKEN_TIMES;
"/"      return TOKEN_DIVIDE;
"%"      return TOKEN_MODULO;
"!"      return TOKEN_NOT;
"^"|"**" return TOKEN_POWER;

"/*"|[\xc2-\xf4][\x80-\xbf]{1,3}|. return BAD;

%%

TokenList syntax_tokens(Context *ctx, const Source *source) {
  yyscan_t scanner = NULL;
  if (yylex_init(&scanner)) error_run(ctx, "out of memory");
  yy_scan_bytes(source->text, (int)source->length, scanner);
  TokenList tokens = {0};
  Pos pos = {source, 1, 1};
  int kind = scan(scanner);
  for (; kind != TOKEN_END; kind = scan(scanner)) {
    const char *text = yyget_text(scanner);
    const size_t length = (size_t)yyget_leng(scanner);
    if (kind != BLANK) PUSH(ctx, tokens, (Token){kind, arena_copy(ctx, text, length + 1), pos});
    if (kind == BAD) break;
    pos = source_advance(pos, text, length);
  }
  yylex_destroy(scanner);
  if (kind == BAD) syntax_bad_token(ctx, LAST(tokens));
  PUSH(ctx, tokens, (Token){TOKEN_END, "", pos});
  return tokens;
}
