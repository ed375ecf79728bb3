// The iteration/expression tree: functions of loops, conditions, declarations and calls, whose leaves are
// C expressions over the vocabulary of the runtime's headers. Backends wrap it and print it.
#ifndef STENCILC_IR_IET_H
#define STENCILC_IR_IET_H

#include "ir/access.h"
#include "support/text.h"

typedef struct Node Node;
typedef LIST(Node *) NodeList;

typedef enum {
  NODE_DECLARE, // type name = value; the value may be NULL
  NODE_ARRAY,   // type name[] = items
  NODE_ASSIGN,  // name = value
  NODE_CALL,    // name(items)
  NODE_FOR,     // for (type name = value; condition; step) body
  NODE_WHILE,   // condition, body
  NODE_IF,      // condition, body, otherwise
  NODE_BLOCK,   // body
  NODE_BREAK,
  NODE_RETURN, // the value may be NULL
  NODE_PREFIX, // value: a pragma for the next node
  NODE_COMMENT // value
} NodeKind;

struct Node {
  NodeKind kind;
  const char *type, *name, *value, *condition, *step;
  StringList items;
  NodeList body, otherwise;
};

// One access of a nest, and the names under which its body uses it.
typedef struct {
  const Access *access;
  const char *name;
  const char *pages, *slot_stride; // NULL if the field has none
  int slot;                        // the scalar that holds the one slot in use, or -1
  bool local;
  Reach reach[MOST_GRID];
} Buffer;

// A value that the host computes for each launch.
typedef struct {
  const Expr *value;
  const char *name; // NULL if only the runtime uses it
} Scalar;

typedef struct {
  const char *name;
  int buffer, dimension; // some buffer with the layout
} Stride;

// The elemental function of a nest. Its body uses `cut`, which says whether bricks may lie partly outside
// the box, if it has vectors; a backend declares everything else that is named here.
typedef struct {
  const Stmt *stmt;
  const char *name;
  LIST(Buffer) buffers;
  LIST(Scalar) scalars;
  LIST(Stride) strides;
  const char *bounds[MOST_RANK][2];
  const char *brick[MOST_RANK];  // iterations in one vector along each dimension; NULL for one
  int anchor_offsets[MOST_GRID]; // scalars, or -1
  int operations, bytes, window;
  NodeList body;
} Elemental;

typedef enum { STREAM_READS, STREAM_WRITES, STREAM_REPLACES } StreamRole; // the order is stn_stream_role's

typedef struct {
  const char *name;
  const Field *field;
  int launch, access; // one use of it, among the launches that the stream replaces
  StreamRole role;
} StreamBuffer;

// The kernel of a stream. The elemental's own buffers are the first of `buffers`.
typedef struct {
  const Stream *stream;
  Elemental *elemental;
  LIST(StreamBuffer) buffers;
  const char *scalars; // the host's function that computes them; NULL if there are none
} StreamKernel;

// A function of the host's control flow.
typedef struct {
  const char *name, *result, *parameters;
  NodeList body;
} Function;

typedef struct {
  const Table *table;
  const char *name;
  bool on_host, in_nests;
} NamedTable;

typedef struct {
  Program *program;
  LIST(NamedTable) tables;
  LIST(Elemental *) elementals;
  LIST(StreamKernel *) streams;
  LIST(Function) functions;
  const char **initialisers; // by Field.id; NULL for none
  StringList kernels;        // in the program's order
  const char *evaluate, *check;
} Unit;

// Prints nodes as C.
void print_nodes(Text *out, NodeList nodes);

// Prints a unit without any backend's wrapping, for --emit=iet.
void print_unit(Text *out, const Unit *unit);

// Raises an internal error if a node lacks a part, a break has no loop, or a name is declared twice.
void verify_unit(const Unit *unit);

// A literal of the number's type, in C and in OpenCL C.
const char *c_number(Context *ctx, Number number);

#endif
