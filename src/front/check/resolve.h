// Turns expression syntax into scalar terms: looks up names, substitutes lets, expands vectors.
#ifndef STENCILC_FRONT_CHECK_RESOLVE_H
#define STENCILC_FRONT_CHECK_RESOLVE_H

#include "front/check/checker.h"

typedef LIST(const Value *) ValueList;

// The words that `side=` takes, in the order of Side.
#define SIDE_WORDS "center half left right"

// ---- templates.c: lets and procs

void template_declare(const Site *site, const Node *node);

// The scope in which the body of a let or proc is read, with the arguments of one use.
Scope *template_bind(const Site *site, const Node *use, const Symbol *template);

// Substitutes lets until the node is something else, and moves the site to where that was written.
const Node *template_expand(Site *site, const Node *node);

// ---- expressions.c

// What a name or the name of a call means. Never SYMBOL_IMPORTED.
const Symbol *resolve_symbol(const Site *site, const Node *node);
_Noreturn void resolve_undeclared(Context *ctx, const Scope *scope, const Node *node);

const Value *resolve_value(const Site *site, const Node *node);
const Term *resolve_scalar(const Site *site, const Node *node);
Axis *resolve_axis(const Site *site, const Node *node);

// Empty unless the node is a list.
ValueList resolve_items(const Site *site, const Node *node);

// `what` describes the value in messages.
const Term *resolve_constant(const Site *site, const Node *node, const char *what);
int64_t resolve_whole(const Site *site, const Node *node, const char *what, int64_t least, int64_t most);

// ---- indexing.c

EntryList resolve_entries(const Site *site, NodeList subscripts);
const Value *resolve_index(const Site *site, const Node *node);

// ---- calls.c

// True for a built-in function; `builtin_knows` is true for `pi` and `interior` too.
bool builtin_exists(const char *name);
bool builtin_knows(const char *name);
void builtin_add_names(Context *ctx, StringList *names);
const Value *resolve_call(const Site *site, const Node *call);

// The value of an option of a call, or NULL.
const Node *call_option(const Node *call, const char *name);

// ---- calculus.c: each takes a call and the value of its first argument

const Value *builtin_diff(const Site *site, const Node *call, const Value *value);
const Value *builtin_laplace(const Site *site, const Node *call, const Value *value);
const Value *builtin_grad(const Site *site, const Node *call, const Value *value);
const Value *builtin_div(const Site *site, const Node *call, const Value *value);
const Value *builtin_curl(const Site *site, const Node *call, const Value *value);
const Value *builtin_dot(const Site *site, const Node *call, const Value *value);
const Value *builtin_transpose(const Site *site, const Node *call, const Value *value);
const Value *builtin_trace(const Site *site, const Node *call, const Value *value);
const Value *builtin_diag(const Site *site, const Node *call, const Value *value);

#endif
