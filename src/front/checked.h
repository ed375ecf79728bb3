// A checked model: scalar expression graphs and statements, with names, lets, procs, vectors and `solve`
// gone. Shifts, derivatives and staggering are still as written; lowering resolves them.
#ifndef STENCILC_FRONT_CHECKED_H
#define STENCILC_FRONT_CHECKED_H

#include "ir/model.h"

typedef struct Term Term;
typedef struct FieldDecl FieldDecl;
typedef struct Statement Statement;
typedef LIST(const Term *) TermList;
typedef LIST(FieldDecl *) FieldDeclList;
typedef LIST(Statement *) StatementList;

// One subscript: `axis = index + half/2`, or the range `index..last`.
typedef struct {
  Axis *axis;
  const Term *index;
  const Term *offset; // set if `index` is the axis itself plus this
  const Term *last;   // NULL unless it is a range
  bool half;
  bool interior; // in a box: the range depends on how what it limits is stored
  bool home;     // a fixed index evaluates its operand half a cell past the node
} Entry;

typedef LIST(Entry) EntryList;  // also a box
typedef LIST(EntryList) Region; // a union of boxes

typedef enum {
  TERM_NUMBER,       // number; `structural` marks an off-diagonal zero of `diag`
  TERM_PARAM,        // param
  TERM_AXIS,         // axis, as_index (else the coordinate), in_brackets
  TERM_TABLE,        // axis, table
  TERM_READ,         // field
  TERM_OP,           // op, args: as many as OPS says, so `min(a, b, c)` nests
  TERM_FOREIGN,      // foreign, args
  TERM_SHIFT,        // args[0], entries, field (the history whose slots a t entry counts, or NULL)
  TERM_TIME_SPACING, // field (likewise): the time between neighbours in a time derivative
  TERM_DIFF,         // args[0], then any weights; axis (space), degree, order (0: the model's), side
  TERM_REDUCE,       // args[0], reduction, axes
  TERM_SCAN,         // args[0], reduction (sum or prod), axis, exclusive
  TERM_SAMPLE,       // args[0], axis (points)
  TERM_INJECT        // never reaches lowering: Store.points replaces it
} TermKind;

typedef enum { SIDE_CENTER, SIDE_HALF, SIDE_LEFT, SIDE_RIGHT } Side;
typedef enum { REDUCE_SUM, REDUCE_PROD, REDUCE_MIN, REDUCE_MAX, REDUCE_ARGMIN, REDUCE_ARGMAX } Reduction;

// The axes along which some field of a term lies on the nodes ([0]), or between them ([1]).
typedef struct {
  AxisSet any[2];
  AxisSet exact[2], averaged[2]; // fields without and with a mean, less those under a `diff` along the axis
} Lying;

// Terms are immutable and shared, so every walk over them is memoised.
struct Term {
  TermKind kind;
  Pos pos;
  TermList args;
  Number number;
  const Number *table; // an entry for each index of the axis, all of one type
  Param *param;
  Axis *axis;
  AxisList axes;
  FieldDecl *field;
  const Foreign *foreign;
  EntryList entries;
  Op op;
  Reduction reduction;
  Side side;
  int degree, order;
  bool structural, as_index, in_brackets, exclusive;

  // Worked out when the term is made.
  AxisSet free;       // the axes over which it varies; a history makes t free, a time level does not
  FieldDecl *clock;   // the first history that makes t free, or NULL
  bool reads_levels;  // it reads a field that advances
  bool reads_fields;  // it reads any field, or samples
  bool scalars_alone; // made of coordinates, parameters, scalars and constants, so computed in f64
  bool compile_time;  // it needs only constants and range axes; an imported function is not constant
  bool integral;      // it can be an index
  bool reads_histories;
  bool reads_f64;  // it reads an array that is declared f64
  bool unfinished; // it holds an `inject`, a range, or a `sample` with no points; never so in lowering
  int depth;       // of the graph under it; at most MOST_DEPTH
  Lying lying;
};

struct FieldDecl {
  Field *field;
  const Term *every;
  Region region;
  const Term *initial;                   // or NULL
  TermList initial_items;                // a list in its place
  const Term *rule_values[MOST_RANK][2]; // of RULE_VALUE
  bool has_rule[MOST_RANK];              // on either side, by its own declaration or a default that it takes
};

// What a statement mentions that decides when and how it runs.
typedef struct {
  Pos pos;
  FieldDeclList histories; // targets first
  bool f64;                // a target, or an array that it reads, is f64
} Mentions;

// One scalar assignment.
typedef struct {
  Pos pos;
  FieldDecl *field;
  int level;
  EntryList entries; // without the time level
  bool updates;      // `+=` and the like, with `op`
  Op op;
  const Term *value; // for `inject`, its operand
  AxisList runs;     // the axes to run over, in the order of their declarations; none that a `for` binds
  Axis *points;      // set for `inject`
} Store;

typedef enum {
  STATEMENT_ASSIGN,      // stores (simultaneous), mentions
  STATEMENT_TEMPORARIES, // fields, mentions
  STATEMENT_ASSERT,      // text, values[0], mentions
  STATEMENT_PRINT,       // text, values, mentions
  STATEMENT_BLOCK,       // body: an inlined proc
  STATEMENT_ON,          // region, body
  STATEMENT_FOR,         // axis, direction, values (the first and last steps, if given), mentions, body,
                         // fields (those that it advances, in the order of their declarations)
  STATEMENT_IF,          // values[0], mentions, body, otherwise
  STATEMENT_WHILE,       // values[0], mentions, body
  STATEMENT_REPEAT,      // values[0], mentions, body
  STATEMENT_BREAK
} StatementKind;

struct Statement {
  StatementKind kind;
  Pos pos;
  Mentions mentions;
  LIST(Store) stores;
  FieldDeclList fields;
  const char *text;
  TermList values;
  Region region;
  Axis *axis;
  int direction;
  StatementList body, otherwise;
};

// A field that the host can see, or points.
typedef struct {
  FieldDecl *field;
  Axis *points;
  TermList coordinates; // one formula for each space axis or, if `listed`, that many for each point in turn
  bool listed;
} Stored;

typedef struct {
  const char *name;
  Pos pos;
  StatementList body;
} KernelDecl;

// Model.fields holds the declared fields and the temporaries, with their final types, rules, directions
// and depths. Each axis's size parameter has its role.
typedef struct {
  Model *model;
  int order;
  TermList defaults;    // by Param.id; NULL where there is none
  FieldDeclList fields; // by Field.id
  LIST(Stored) stored;  // as declared
  LIST(KernelDecl) kernels;
  LIST(Mentions) untimed; // of everything outside time loops, initial values included
} Checked;

// ---- Questions about terms, answered in term.c.

// True if a shift's operand depends on the entry's axis.
bool entry_is_effective(const Term *shift, const Entry *entry);

// Where to evaluate terms along an axis that the target lacks: true for half a cell past the nodes.
bool term_home(const Axis *axis, TermList terms);

// True if a derivative's sample points lie an odd number of half cells from where it is evaluated.
bool term_samples_between(const Term *diff, bool half);

// True if some field that makes `axis` free in the term is periodic along it.
bool term_is_periodic(Context *ctx, const Term *term, const Axis *axis);

// ---- Constants, answered by lowering so that folding exists once.

// The value of a compile-time term with no free axes.
Number term_value(Context *ctx, const Checked *checked, const Term *term);

// The distinct values, in rising order, of a compile-time integer term over its free range axes.
IntList term_integer_values(Context *ctx, const Checked *checked, const Term *term);

#endif
