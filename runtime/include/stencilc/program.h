// What generated code and the runtime say to each other: constant tables that describe a model, and
// the calls that its kernels make. Hosts use stencilc.h instead.
#ifndef STENCILC_PROGRAM_H
#define STENCILC_PROGRAM_H

#include <stdbool.h>

#include "../stencilc.h"
#include "scalar.h"

#define STN_PROGRAM_VERSION 1 // changes whenever these tables do
#define STN_GRID 3            // the most axes that tiles cut
#define STN_PAGE 16           // entries in a page of a field that is stored on a region

typedef int64_t stn_index;

// Reals of either type are in f64 and integers in i64 or u64, except for the scalars of a call.
typedef union {
  double f64;
  float f32;
  int64_t i64;
  uint64_t u64;
} stn_value;

// Indices into another table.
typedef struct {
  int count;
  const int *items;
} stn_ids;

// ---- Declarations. Every `where` is "file:line:column". Whatever depends on parameters is itself a
// parameter, hidden if the model does not name it.

typedef enum {
  STN_ANY,   // converted as by a store
  STN_WHOLE, // a default that is not a whole number is an error
  STN_COUNT, // whole, and at least 0
  STN_SIZE   // whole, and at least 1
} stn_role;

typedef struct {
  const char *name, *where; // the name of a hidden one describes it in messages: "'every' of 'saved'"
  stn_type type;
  stn_role role;
  bool hidden;           // one with no default is the size of a table, and the runtime sets it
  bool has_default;      // given by stn_program.evaluate
  stn_type default_type; // STN_F64, STN_I64 or STN_U64
  stn_ids reads;         // the parameters that the default reads; all come earlier
} stn_param_info;

typedef enum { STN_SPACE, STN_TIME, STN_PLAIN, STN_RANGE, STN_POINTS } stn_axis_kind;

typedef struct {
  const char *name;
  stn_axis_kind kind;
  int size;            // a parameter; indices run from 0, on a range axis too
  int spacing, origin; // parameters, of a space axis
} stn_axis_info;

// How the fields with the same axes (time aside) and type lie in memory. One vector register holds a
// brick of `fold` entries along each dimension: {1, 1, 16} is rows, {4, 4, 1} is folded, all ones is
// scalar code. Folds are powers of two. Entry (i0, i1...) lies, counted from entry 0, at the sum of
//   floor(i / fold[d]) * stride[d] + (i mod fold[d]) * (the product of the later folds)
// and the last stride is the size of a brick. Every brick that holds an index from -halo[d][0] to
// size - 1 + halo[d][1] exists. Outside the grid, those entries hold what the boundary rules give.
typedef struct {
  int rank;
  int axes[STN_RANK];
  stn_type type;
  int halo[STN_RANK][2];
  int fold[STN_RANK];
} stn_layout_info;

typedef enum { STN_FIELD, STN_LEVELS, STN_HISTORY } stn_field_kind;

typedef enum {
  STN_DECLARED,  // the host can read and write it
  STN_TEMPORARY, // statements give it its values; its memory starts as zeros
  STN_DERIVED,   // stn_derive computes it, halo included
  STN_TABLE      // the runtime makes it from points
} stn_origin;

typedef struct {
  stn_rule rule[2]; // low and high
  int value[2];     // parameters, for STN_VALUE
  bool staggered;
} stn_boundary;

// A field with a region is paged: an entry at offset i by the layout lies at
//   pages[floor(i / STN_PAGE)] * STN_PAGE + i mod STN_PAGE
// from the start of its slot, and pages that hold nothing all map to one page of zeros.
typedef struct {
  const char *name, *alias, *where; // `alias` is a second name, or NULL
  stn_field_kind kind;
  stn_origin origin;
  int layout;                      // a history is a run of slots that each have this layout
  stn_boundary boundary[STN_RANK]; // by dimension of the layout
  int direction;                   // +1 or -1 for one that advances, else 0
  int depth;                       // the host reaches levels 0 to -depth * direction
  int buffers;                     // a ring: depth + 1, and one more if the new level has its own
  int every;                       // a parameter, or -1 for a history of every step
  int region_boxes;
  const int *region; // parameters: box by axis (time first, for a history) by first and last index
  // Launches the nests that put the initial value at time `step` into level 0. NULL for zero.
  void (*initialise)(stn_model *model, stn_index step);
  stn_ids reads_params, reads_fields; // what `initialise` reads
} stn_field_info;

typedef struct {
  int axis;             // of kind STN_POINTS
  int field;            // f64 coordinates, count by space axes; it has the name of the axis
  bool has_coordinates; // false if only the host can give them
  int sinc;             // the radius; 0 for linear weights, whose radius is 1
  stn_ids space;
} stn_points_info;

// Tables for `sample` along one space axis.
typedef struct {
  int points, axis;
  bool staggered;
  int base;    // an i64 field over the points: floor(q)
  int weights; // an f64 field over the points and 2 * radius entries, from base + 1 - radius on
} stn_footprint_info;

// Tables for `inject`: every entry that receives something (a cell), in index order, and for each its
// contributions in point order. The target's boundary rules are already applied.
typedef struct {
  int points, target;
  stn_ids axes;                // the target's axes that the points have, in the target's order
  int cell_count, entry_count; // hidden parameters
  int cells;                   // an i64 field, cell_count by (axes + 2): the indices, then the first
                               // contribution and the one after the last
  int sources, weights;        // i64 and f64 fields over entry_count: the point and its weight
} stn_spread_info;

// ---- Nests: loops over a box, which are all that touches a field.

typedef struct {
  stn_index first[STN_RANK], last[STN_RANK]; // both included
} stn_box;

// One buffer of a call, on the host.
typedef struct {
  void *data;              // entry 0 of slot 0; for a paged field, the start of slot 0
  const int32_t *pages;    // of a paged field, indexed from entry 0
  const stn_index *stride; // of its layout
  stn_index slot_stride;   // of a history
} stn_view;

typedef struct {
  const stn_view *views; // one for each access
  const stn_value *scalars;
} stn_call;

typedef struct {
  int field;
  int buffer; // counted back from the latest level; the new level is the last
  bool read, written;
  int slot; // the scalar that holds the one slot of a history in use, or -1
  // For a write: the nest's dimension that is the index along each dimension of the layout, or -1.
  int8_t follows[STN_RANK];
  // If `local`, every entry in use lies within `reach` (down, then up) of the iteration's grid position.
  bool local;
  int reach[STN_GRID][2];
} stn_access;

// Where an iteration lies along one grid axis: scale * (its index in `dimension`) + offset.
typedef struct {
  int axis;
  int dimension; // unused when scale is 0
  int scale;
  int offset; // a scalar of the call, or -1 for none
} stn_anchor;

typedef enum {
  STN_BY_NOTHING, // the nest cannot be tiled
  STN_BY_INDEX,   // its anchors say where
  STN_BY_POINT,   // dimension 0 runs over the points `list`
  STN_BY_CELL     // dimension 0 runs over the cells of the spread `list`
} stn_placing;

typedef struct {
  const char *name, *where;
  int id; // its place in stn_program.nests
  int rank;
  bool ordered[STN_RANK]; // iterations along this dimension depend on each other
  int brick[STN_RANK];    // iterations in one vector; a cut between threads falls on a multiple
  int access_count, scalar_count;
  const stn_access *accesses;
  const stn_type *scalar_types;
  int operations, bytes; // for each iteration
  int window;            // bytes that it holds for each point of a plane while it moves to the next
  bool threaded, blocked;
  stn_placing placing;
  int list, grid_rank;
  stn_anchor anchors[STN_GRID];
  void (*run)(const stn_call *call, const stn_box *box);       // any box that is not empty
  void (*run_whole)(const stn_call *call, const stn_box *box); // whole bricks only; may be NULL
} stn_nest;

// ---- Streams: device kernels that each do the work of several launches. docs/opencl.md describes them.

typedef enum {
  STN_READS,
  STN_WRITES,
  STN_REPLACES // it writes a spare buffer, which then takes this one's place
} stn_stream_role;

typedef struct {
  int launch, access; // one use of it, among the launches that the stream replaces; or -1 and a derived field
  stn_stream_role role;
} stn_stream_buffer;

// Its axes are x, y and z, and a grid of two has no y. Along z it counts vectors, except in `reach`.
typedef struct {
  const char *name;
  bool staged;
  int depth, rows; // its steps, and the rows of one work-item
  int layout;
  stn_ids nests; // the launches of one step; those over points are left for the runtime to run
  int buffer_count, scalar_count;
  const stn_stream_buffer *buffers;
  const stn_type *scalar_types;
  void (*evaluate)(const stn_value *params, stn_value *scalars);
  int rim[2][2];               // of work-items around a tile, along y and z
  int extra_turns;             // beyond one for each plane of a tile
  int reach[STN_GRID];         // how far a change to an input can travel
  int registers;               // vectors that a work-item holds
  int local_vectors[2][2];     // [i][j] counts once for each (rows ^ i) * (vectors ^ j) of a tile
  int operations[2], bytes[2]; // for each point: in the tile alone, and in the rim too
} stn_stream;

typedef struct {
  const char *name;
  void (*run)(stn_model *model);
} stn_kernel_info;

typedef struct stn_backend stn_backend;
extern const stn_backend stn_host_backend, stn_opencl_backend;

typedef struct {
  int version; // STN_PROGRAM_VERSION
  const char *name, *digest, *definitions;
  int time; // the time axis, or -1
  int param_count, axis_count, layout_count, field_count, points_count, footprint_count, spread_count;
  int nest_count, kernel_count;
  const stn_param_info *params;
  const stn_axis_info *axes;
  const stn_layout_info *layouts;
  const stn_field_info *fields; // an initial value reads only earlier fields, and tables
  const stn_points_info *points;
  const stn_footprint_info *footprints;
  const stn_spread_info *spreads;
  const stn_nest *const *nests;
  const stn_kernel_info *kernels;
  stn_value (*evaluate)(const stn_value *params, int param); // a default
  // Raises errors that depend on parameters alone, once all are known. May be NULL.
  void (*check)(stn_model *model);
  const stn_backend *backend;
  const char *const *device_source; // lines, ended by NULL
  int stream_count;
  const stn_stream *streams;
  bool forces_streams; // they run even where flat kernels would be faster
  // Calls `work` once on each of `threads` threads, or fewer. NULL on targets with one thread.
  void (*team)(int threads, void (*work)(void *), void *argument);
  int (*most_threads)(void);
  bool flush_denormals;
} stn_program;

// NULL only when out of memory.
stn_model *stn_create(const stn_program *program);

// The whole of a program made with --main: parses the run options and returns the exit status.
// It destroys the model, which may be NULL.
int stn_main(stn_model *model, int argc, char **argv);

// ---- Calls that kernels make. After an error they do nothing, and stn_running turns false.

bool stn_running(const stn_model *model);
const stn_value *stn_params(const stn_model *model);

// Runs a nest over a union of boxes, now or later. Each box is a first and a last index for each of the
// nest's dimensions, and may be empty.
void stn_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int boxes,
                const stn_index *bounds);

// Brings a derived field up to date.
void stn_derive(stn_model *model, int field);

// The value of a field with no axes.
stn_value stn_peek(stn_model *model, int field, int buffer);

// Makes the new level of a field its latest.
void stn_advance(stn_model *model, int field);

// Cuts the steps of a time loop to those that the host allows, and starts its progress report.
void stn_begin_steps(stn_model *model, stn_index *first, stn_index *last);
void stn_end_step(stn_model *model);

// `types` has a letter for each value: f (an f64 to show as f32), d, i or u.
void stn_print(stn_model *model, const char *text, const char *types, const stn_value *values);

// Ends the run with "where: error: text". Each `{}` in the text shows the next value; with `types` NULL
// the text is taken as it is.
void stn_stop(stn_model *model, const char *where, const char *text, const char *types,
              const stn_value *values);

#endif
