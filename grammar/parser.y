/* Tokens to a syntax tree. No name is looked up here. */
%require "3.6"
%expect 0
%locations
%define api.pure full
%define api.location.type {Pos}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define parse.error custom
%define parse.lac full
%param {Parser *parser}

%code requires {
#include "front/syntax/syntax.h"

typedef struct {
  Context *ctx;
  const Token *next;
  const Node *file;
} Parser;
}

%code {
#include <string.h>

#include "front/limits.h"
#include "support/map.h"

// An error leaves the parser by a jump, so its stacks start at their full size and never reach the heap.
#define YYINITDEPTH YYMAXDEPTH
#define YYMAXDEPTH (4 * MOST_DEPTH)
#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))

#define NODE(type, ...) ast_node(parser->ctx, (Node){.kind = NODE_##type, .pos = __VA_ARGS__})
#define BINARY(at, symbol, operation, left, right) \
  NODE(BINARY, at, .text = symbol, .op = operation, .first = left, .second = right)
#define NONE ((NodeList){0})
#define ONE(node) append(parser, NONE, node)
#define TWO(a, b) append(parser, ONE(a), b)

static int yylex(YYSTYPE *value, Pos *pos, Parser *parser);
static void yyerror(const Pos *pos, Parser *parser, const char *message);
static NodeList append(Parser *parser, NodeList list, const Node *node);
static Node *call(Parser *parser, Pos pos, const char *name, NodeList arguments);
static bool is_one_half(const Node *node);
}

%token END 0 "end of file"
%token <const char *> NAME "name" NUMBER "number" STRING "string"
%token REVERSE "reverse" AT "at"
%token PRECISION "precision" ORDER "order" CONST "const" PARAM "param" LET "let" SPACE "space" TIME "time"
%token AXIS "axis" POINTS "points" FIELD "field" HISTORY "history" VECTOR "vector" TENSOR "tensor"
%token BOUNDARY "boundary" REGION "region" KERNEL "kernel" PROC "proc" INCLUDE "include" IMPORT "import"
%token FOR "for" ON "on" IF "if" ELSE "else" WHILE "while" REPEAT "repeat" BREAK "break" SOLVE "solve"
%token ASSERT "assert" PRINT "print"
%token ASSIGN "=" ADD_ASSIGN "+=" SUB_ASSIGN "-=" MUL_ASSIGN "*=" DIV_ASSIGN "/="
%token COMMA "," COLON ":" DOTS ".." DOT "." SEMICOLON ";"
%token OPEN "(" CLOSE ")" OPEN_SQUARE "[" CLOSE_SQUARE "]" OPEN_CURLY "{" CLOSE_CURLY "}"
%token OR "||" AND "&&" EQ "==" NE "!=" LT "<" LE "<=" GT ">" GE ">="
%token PLUS "+" MINUS "-" TIMES "*" DIVIDE "/" MODULO "%" NOT "!" POWER "^"

%nterm <const char *> identifier
%nterm <Node *> declaration local_declaration initial type attribute head field_axis side region box
%nterm <Node *> block statement if otherwise condition
%nterm <Node *> expression conjunction comparison sum product unary postfix primary atom call argument
%nterm <Node *> subscript name word string
%nterm <NodeList> declarations formals proc_formals words attributes attribute_list heads field_axes
%nterm <NodeList> bounded sides side_list statements steps targets expressions arguments subscripts
%nterm <NodeKind> axis_keyword field_keyword
%nterm <Op> update comparator multiplier
%nterm <bool> reverse

%initial-action { @$ = parser->next->pos; }

%%

file: declarations { parser->file = NODE(FILE, @$, .items = $1); (void)yynerrs; };

/* Declarations */

declarations
  : %empty                   { $$ = NONE; }
  | declarations declaration { $$ = append(parser, $1, $2); };

declaration
  : local_declaration
  | "precision" word ";"                    { $$ = NODE(PRECISION, @1, .name = $2); }
  | "order" expression ";"                  { $$ = NODE(ORDER, @1, .first = $2); }
  | "const" word formals "=" expression ";" { $$ = NODE(CONST, @1, .name = $2, .items = $3, .first = $5); }
  | "param" word type "=" expression ";"    { $$ = NODE(PARAM, @1, .name = $2, .second = $3, .first = $5); }
  | axis_keyword words attributes ";"
    { $$ = ast_node(parser->ctx, (Node){.kind = $1, .pos = @1, .items = $2, .options = $3}); }
  | "points" words attributes initial ";"   { $$ = NODE(POINTS, @1, .items = $2, .options = $3, .first = $4); }
  | "history" heads attributes initial ";"  { $$ = NODE(HISTORY, @1, .items = $2, .options = $3, .first = $4); }
  | "region" word "=" region ";"            { $$ = NODE(REGION, @1, .name = $2, .first = $4); }
  | "boundary" bounded ":" atom sides ";"   { $$ = NODE(BOUNDARY, @1, .items = $2, .first = $4, .values = $5); }
  | "include" string ";"                    { $$ = NODE(INCLUDE, @1, .name = $2); }
  | "import" string ";"                     { $$ = NODE(IMPORT, @1, .name = $2); }
  | "kernel" word block                     { $$ = NODE(KERNEL, @1, .name = $2, .body = $3); }
  | "proc" word proc_formals block          { $$ = NODE(PROC, @1, .name = $2, .items = $3, .body = $4); };

local_declaration
  : "let" word formals "=" expression ";" { $$ = NODE(LET, @1, .name = $2, .items = $3, .first = $5); }
  | field_keyword heads attributes initial ";"
    { $$ = ast_node(parser->ctx, (Node){.kind = $1, .pos = @1, .items = $2, .options = $3, .first = $4}); };

axis_keyword:  "space" { $$ = NODE_SPACE; } | "time" { $$ = NODE_TIME; } | "axis" { $$ = NODE_AXIS; };
field_keyword: "field" { $$ = NODE_FIELD; } | "vector" { $$ = NODE_VECTOR; } | "tensor" { $$ = NODE_TENSOR; };

formals:      %empty { $$ = NONE; } | "(" words ")" { $$ = $2; };
proc_formals: formals | "(" ")" { $$ = NONE; };
words:        word { $$ = ONE($1); } | words "," word { $$ = append(parser, $1, $3); };
type:         %empty { $$ = NULL; } | ":" word { $$ = $2; };
initial:      %empty { $$ = NULL; } | "=" expression { $$ = $2; };

attributes:     %empty { $$ = NONE; } | ":" attribute_list { $$ = $2; };
attribute_list: attribute { $$ = ONE($1); } | attribute_list "," attribute { $$ = append(parser, $1, $3); };
attribute
  : identifier                            { $$ = NODE(ATTRIBUTE, @1, .text = $1); }
  | identifier expression                 { $$ = NODE(ATTRIBUTE, @1, .text = $1, .items = ONE($2)); }
  | identifier expression ".." expression { $$ = NODE(ATTRIBUTE, @1, .text = $1, .items = TWO($2, $4)); }
  | "on" region                           { $$ = NODE(ATTRIBUTE, @1, .text = "on", .items = ONE($2)); };

heads: head { $$ = ONE($1); } | heads "," head { $$ = append(parser, $1, $3); };
head
  : word                    { $$ = NODE(HEAD, @1, .name = $1); }
  | word "(" field_axes ")" { $$ = NODE(HEAD, @1, .name = $1, .items = $3); };
field_axes: field_axis { $$ = ONE($1); } | field_axes "," field_axis { $$ = append(parser, $1, $3); };
field_axis
  : name { $$ = NODE(FIELD_AXIS, @1, .name = $1); }
  | name "+" expression {
      if (!is_one_half($3)) error_at(parser->ctx, @2, "an axis can only be staggered by +1/2");
      $$ = NODE(FIELD_AXIS, @1, .name = $1, .flag = true);
    };

bounded:   %empty { $$ = NONE; } | targets;
sides:     %empty { $$ = NONE; } | "at" side_list { $$ = $2; };
side_list: side { $$ = ONE($1); } | side_list "," side { $$ = append(parser, $1, $3); };
side
  : name          { $$ = NODE(SIDE, @1, .first = $1); }
  | name "." word { $$ = NODE(SIDE, @1, .first = $1, .name = $3); };

region: box | region "||" box { $$ = BINARY(@2, "||", OP_OR, $1, $3); };
box:    atom | "[" subscripts "]" { $$ = NODE(BOX, @1, .items = $2); };

/* Statements */

block:      "{" statements "}" { $$ = NODE(BLOCK, @1, .items = $2); };
statements: %empty { $$ = NONE; } | statements statement { $$ = append(parser, $1, $2); };

statement
  : local_declaration
  | if
  | call ";"
  | targets "=" expressions ";" { $$ = NODE(ASSIGN, @1, .text = "=", .items = $1, .values = $3); }
  | targets update expressions ";" {
      const char *symbol = format(parser->ctx, "%s=", OPS[$2].symbol);
      $$ = NODE(ASSIGN, @1, .text = symbol, .op = $2, .flag = true, .items = $1, .values = $3);
    }
  | "solve" postfix ":" sum "==" sum ";"       { $$ = NODE(SOLVE, @1, .first = $2, .values = TWO($4, $6)); }
  | "for" name steps reverse block { $$ = NODE(FOR, @1, .name = $2, .items = $3, .flag = $4, .body = $5); }
  | "on" region block                          { $$ = NODE(ON, @1, .first = $2, .body = $3); }
  | "while" condition block                    { $$ = NODE(WHILE, @1, .first = $2, .body = $3); }
  | "repeat" condition block                   { $$ = NODE(REPEAT, @1, .first = $2, .body = $3); }
  | "break" ";"                                { $$ = NODE(BREAK, @1); }
  | "assert" "(" expression "," string ")" ";" { $$ = NODE(ASSERT, @1, .name = $5, .items = ONE($3)); }
  | "print" "(" string ")" ";"                 { $$ = NODE(PRINT, @1, .name = $3); }
  | "print" "(" string "," expressions ")" ";" { $$ = NODE(PRINT, @1, .name = $3, .items = $5); };

if: "if" condition block otherwise { $$ = NODE(IF, @1, .first = $2, .body = $3, .second = $4); };
otherwise
  : %empty       { $$ = NULL; }
  | "else" block { $$ = $2; }
  | "else" if    { $$ = NODE(BLOCK, @2, .items = ONE($2)); };

condition: "(" expression ")" { $$ = $2; };
steps:     %empty { $$ = NONE; } | "=" expression ".." expression { $$ = TWO($2, $4); };
reverse:   %empty { $$ = false; } | "reverse" { $$ = true; };
targets:   postfix { $$ = ONE($1); } | targets "," postfix { $$ = append(parser, $1, $3); };
update:    "+=" { $$ = OP_ADD; } | "-=" { $$ = OP_SUB; } | "*=" { $$ = OP_MUL; } | "/=" { $$ = OP_DIV; };

/* Expressions, from loosest to tightest */

expression:  conjunction | expression "||" conjunction { $$ = BINARY(@2, "||", OP_OR, $1, $3); };
conjunction: comparison | conjunction "&&" comparison { $$ = BINARY(@2, "&&", OP_AND, $1, $3); };

comparison
  : sum
  | sum comparator sum { $$ = BINARY(@2, OPS[$2].symbol, $2, $1, $3); }
  | sum comparator sum comparator
    { error_at(parser->ctx, @4, "comparisons do not chain; use && or parentheses"); };
comparator
  : "==" { $$ = OP_EQ; } | "!=" { $$ = OP_NE; }
  | "<"  { $$ = OP_LT; } | "<=" { $$ = OP_LE; }
  | ">"  { $$ = OP_GT; } | ">=" { $$ = OP_GE; };

sum
  : product
  | sum "+" product { $$ = BINARY(@2, "+", OP_ADD, $1, $3); }
  | sum "-" product { $$ = BINARY(@2, "-", OP_SUB, $1, $3); };

product:    unary | product multiplier unary { $$ = BINARY(@2, OPS[$2].symbol, $2, $1, $3); };
multiplier: "*" { $$ = OP_MUL; } | "/" { $$ = OP_DIV; } | "%" { $$ = OP_MOD; };

unary
  : postfix
  | postfix "^" unary { $$ = BINARY(@2, "^", OP_POW, $1, $3); }
  | "-" unary         { $$ = NODE(UNARY, @1, .text = "-", .op = OP_NEG, .first = $2); }
  | "+" unary         { $$ = NODE(UNARY, @1, .text = "+", .op = OP_ADD, .first = $2); }
  | "!" unary         { $$ = NODE(UNARY, @1, .text = "!", .op = OP_NOT, .first = $2); };

postfix
  : primary
  | postfix "[" subscripts "]" { $$ = NODE(INDEX, $1->pos, .first = $1, .items = $3); }
  | postfix "." word           { $$ = NODE(COMPONENT, $1->pos, .first = $1, .name = $3); };

primary: atom | "[" expressions "]" { $$ = NODE(LIST, @1, .items = $2); };

atom
  : name
  | call
  | NUMBER                             { $$ = NODE(NUMBER, @1, .text = $1); syntax_number($1, &$$->number); }
  | "(" expression ")"                 { $$ = $2; $$->parenthesised = true; }
  | "(" expressions "," expression ")" { $$ = NODE(TUPLE, @1, .items = append(parser, $2, $4)); };

call
  : identifier "(" ")"           { $$ = call(parser, @1, $1, NONE); }
  | identifier "(" arguments ")" { $$ = call(parser, @1, $1, $3); };
arguments: argument { $$ = ONE($1); } | arguments "," argument { $$ = append(parser, $1, $3); };
argument
  : expression
  | identifier "=" expression { $$ = NODE(OPTION, @1, .text = $1, .first = $3); }
  | "order" "=" expression    { $$ = NODE(OPTION, @1, .text = "order", .first = $3); };

subscripts: subscript { $$ = ONE($1); } | subscripts "," subscript { $$ = append(parser, $1, $3); };
subscript
  : expression                          { $$ = NODE(SUBSCRIPT, $1->pos, .first = $1); }
  | name "=" expression                 { $$ = NODE(SUBSCRIPT, @1, .name = $1, .first = $3); }
  | name "=" expression ".." expression { $$ = NODE(SUBSCRIPT, @1, .name = $1, .first = $3, .second = $5); };

expressions: expression { $$ = ONE($1); } | expressions "," expression { $$ = append(parser, $1, $3); };

identifier: NAME | "reverse" { $$ = "reverse"; } | "at" { $$ = "at"; };
name:       identifier { $$ = NODE(NAME, @1, .text = $1); };
word:       identifier { $$ = NODE(WORD, @1, .text = $1); };
string:     STRING { $$ = NODE(STRING, @1, .text = format(parser->ctx, "%.*s", (int)strlen($1) - 2, $1 + 1)); };

%%

static int yylex(YYSTYPE *value, Pos *pos, Parser *parser) {
  const Token *token = parser->next++;
  value->TOKEN_NAME = token->text;
  *pos = token->pos;
  return token->kind;
}

// Syntax errors go to yyreport_syntax_error, so this hears only of a full stack.
static void yyerror(const Pos *pos, Parser *parser, const char *message) {
  (void)message;
  error_at(parser->ctx, *pos, "this is nested too deeply; the limit is %d levels", MOST_DEPTH);
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
  yysymbol_kind_t symbols[YYNTOKENS];
  const int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
  StringList expected = {0};
  for (int i = 0; i < count; i++) PUSH(parser->ctx, expected, yysymbol_name(symbols[i]));
  const yysymbol_kind_t found = yypcontext_token(context);
  const bool reserved = found >= YYSYMBOL_PRECISION && found <= YYSYMBOL_PRINT;
  syntax_unexpected(parser->ctx, parser->next[-1], reserved, expected);
}

static NodeList append(Parser *parser, NodeList list, const Node *node) {
  PUSH(parser->ctx, list, node);
  return list;
}

static Node *call(Parser *parser, Pos pos, const char *name, NodeList arguments) {
  NodeList items = {0}, options = {0};
  Map given = {0};
  EACH (i, arguments) {
    const Node *argument = arguments.items[i];
    if (argument->kind != NODE_OPTION) {
      PUSH(parser->ctx, items, argument);
      continue;
    }
    void **seen = map_slot(parser->ctx, &given, argument->text, strlen(argument->text));
    if (*seen) error_at(parser->ctx, argument->pos, "option '%s' is given twice", argument->text);
    *seen = parser;
    PUSH(parser->ctx, options, argument);
  }
  return NODE(CALL, pos, .text = name, .items = items, .options = options);
}

static bool is_written(const Node *node, const char *text) { return node->text && same_text(node->text, text); }

static bool is_one_half(const Node *node) {
  return is_written(node, "/") && is_written(node->first, "1") && is_written(node->second, "2");
}

const Node *syntax_parse(Context *ctx, TokenList tokens) {
  Parser parser = {.ctx = ctx, .next = tokens.items};
  yyparse(&parser);
  ast_verify(ctx, parser.file);
  return parser.file;
}
