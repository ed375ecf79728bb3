// The things that a model declares, and those that the compiler adds to them.
#ifndef STENCILC_IR_MODEL_H
#define STENCILC_IR_MODEL_H

#include "ir/types.h"
#include "support/diagnostics.h"

enum { MOST_AXES = 64, MOST_RANK = 8 };

typedef struct Expr Expr;
typedef struct Field Field;
typedef struct Layout Layout;
typedef struct Stmt Stmt;
typedef LIST(const Expr *) ExprList;
typedef LIST(Stmt *) StmtList;
typedef LIST(Field *) FieldList;

// What the runtime demands of a parameter's value. The order is stn_role's.
typedef enum { ROLE_ANY, ROLE_WHOLE, ROLE_COUNT, ROLE_SIZE } ParamRole;

typedef struct {
  const char *name;
  Pos pos;
  int id; // its place in Model.params
  Type type;
  ParamRole role;
  bool hidden;       // made by the compiler; `name` then describes it in messages
  const Expr *value; // the default, once lowered; NULL if there is none
} Param;

typedef enum { AXIS_SPACE, AXIS_TIME, AXIS_PLAIN, AXIS_RANGE, AXIS_POINTS } AxisKind;

// Bit `id` stands for a declared axis.
typedef uint64_t AxisSet;

typedef struct Axis Axis;
typedef LIST(Axis *) AxisList;

struct Axis {
  const char *name;
  Pos pos;
  int id; // its place in Model.axes; below MOST_AXES for a declared axis
  AxisKind kind;
  Param *size;         // NULL for a range axis
  Param *count;        // the size as the runtime sees it, once lowered: hidden for a range axis
  int64_t first, last; // of a range axis
  Param *spacing;      // space and time
  Param *origin;       // space
  bool by_extent;      // space: declared with `extent`
  int sinc;            // points: the radius, or 0 for linear weights
  AxisList space;      // points: the axes of their coordinates
  Field *coordinates;  // points: count by space axes, once lowered
};

static inline AxisSet axis_bit(const Axis *axis) { return (AxisSet)1 << axis->id; }

// The order is stn_rule's.
typedef enum {
  RULE_ZERO,
  RULE_VALUE,
  RULE_EDGE,
  RULE_PERIODIC,
  RULE_EVEN,
  RULE_ODD,
  RULE_EVEN_FACE,
  RULE_ODD_FACE,
  RULE_COUNT
} RuleKind;

extern const char *const RULE_CONSTANTS[RULE_COUNT]; // their names in generated code

enum { LOW, HIGH };

typedef struct {
  RuleKind kind;
  Param *value; // of RULE_VALUE, once lowered
} Rule;

typedef enum { FIELD_PLAIN, FIELD_LEVELS, FIELD_HISTORY } FieldKind;
typedef enum { MEAN_NONE, MEAN_ARITHMETIC, MEAN_HARMONIC } Mean;

// Who gives a field its values. The order is stn_origin's.
typedef enum {
  ORIGIN_DECLARED,  // the host can read and write it
  ORIGIN_TEMPORARY, // statements only
  ORIGIN_DERIVED,   // its initial value, computed again whenever something that it reads has changed
  ORIGIN_RUNTIME    // a table that the runtime makes from points
} FieldOrigin;

// Inclusive bounds on each axis of a field.
typedef struct {
  Param *bounds[MOST_RANK][2];
} RegionBox;

struct Field {
  const char *name;  // `v.x` for a component
  const char *alias; // `s.yx` for `s.xy` of a symmetric tensor; otherwise NULL
  Pos pos;
  int id; // its place in Model.fields
  FieldKind kind;
  FieldOrigin origin;
  Type type;
  Mean mean;
  int rank;
  Axis *axes[MOST_RANK]; // of the stored array, so with t for a history only
  bool staggered[MOST_RANK];
  Rule rules[MOST_RANK][2];
  int direction; // +1 if it advances forward, -1 in reverse, 0 if it never does
  int depth;     // levels kept behind the latest

  // Set by lowering and by the passes.
  bool in_place;          // the new level takes the memory of the oldest
  Param *every;           // of a history that declares it
  LIST(RegionBox) region; // where it is stored; empty for everywhere
  StmtList initial;       // writes level 0, with the step as its time; empty for zero
  Layout *layout;
};

// A C function from an imported header.
typedef struct {
  const char *name; // as generated code calls it
  Type result;
  LIST(Type) parameters;
} Foreign;

typedef struct {
  const char *name; // of the constructor: NAME_create
  Type precision;
  Axis *time; // NULL if there is none
  AxisList axes;
  LIST(Param *) params;
  FieldList fields;         // in the order of their initial values
  const char *foreign_code; // definitions of the imported functions in use, in C that is also OpenCL C
  const char *digest;       // of the text, without comments and spacing, and of imported headers
  const char *definitions;  // `NAME=VALUE` for everything that -D can give, one a line
} Model;

// These copy their argument into the arena, number it and append it to the model.
Param *model_add_param(Context *ctx, Model *model, Param param);
Axis *model_add_axis(Context *ctx, Model *model, Axis axis);
Field *model_add_field(Context *ctx, Model *model, Field field);

// The place of an axis among a field's, or -1.
int field_dimension(const Field *field, const Axis *axis);

bool field_is_periodic(const Field *field, int dimension);

// True if the last entry lies beyond a high mirror, and so repeats the one before it.
bool field_mirrors_last(const Field *field, int dimension);

// True if some entry outside the grid repeats one inside, so that writes must refresh it.
bool field_has_images(const Field *field);

int field_buffer_count(const Field *field);

// Which of the field's buffers holds a level, counted back from the latest.
int field_buffer(const Field *field, int level);

#endif
