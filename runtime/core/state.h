// What the files of the core keep of a model, and their calls to each other. Functions that return false
// or NULL have raised an error.
#ifndef STENCILC_CORE_STATE_H
#define STENCILC_CORE_STATE_H

#include "core/inspect.h"
#include "core/storage.h"

#define STN_MESSAGE 8192 // bytes in an error message

// A reading of the model's clock, which ticks at each change. What was computed at one reading is stale
// once an input has a later one.
typedef int64_t stn_stamp;

typedef struct {
  bool given;
  stn_value given_value;
  int blocker; // the parameter, perhaps itself, whose missing or bad value leaves it unknown; or -1
  stn_stamp changed_at;
} stn_param_state;

typedef struct {
  stn_storage *storage; // at the present sizes
  stn_storage *earlier; // assigned data from before a change of size or region, until it is carried over
  stn_stamp fitted_at;  // the parameters that `storage` was last compared with
  stn_stamp stored_at;  // when `storage` or its constants were made
  stn_stamp given_at;   // the last change by the host or an initial value
  stn_stamp changed_at; // the last change of any kind
  stn_stamp computed_at;
  bool partly_written; // the host has just given some levels; the rest still follow the initial value
  int64_t visited_in;  // the last call that brought it up to date
} stn_field_state;

typedef struct {
  stn_box *boxes;
  int count, capacity;
} stn_box_list;

typedef struct {
  stn_index done, steps;       // of the present time loop
  stn_index reported, between; // steps done at the last report, and steps from one report to the next
  double reported_at;          // in seconds
} stn_progress;

typedef struct stn_state {
  int status;  // of the present call
  int waiting; // the code of the error in `message`, until it is fetched
  int64_t call;
  bool other_version; // the program is of another STN_PROGRAM_VERSION, and has been replaced by an empty one
  bool checking;      // stn_program.check is running
  int initialising;   // how many stn_field_info.initialise calls are running

  stn_stamp clock, params_at, checked_at, fitted_at;
  bool unsettled; // a parameter was set since the defaults were evaluated
  stn_param_state *params;
  stn_field_state *fields;
  stn_stamp *tables_at; // for each list of points, the newest input of its tables when they were built
  stn_sites *sites;     // for each nest

  stn_index first_step, last_step;
  stn_progress progress;
  stn_box_list launched; // scratch for unions
  bool has_allocated;
  unsigned mappings; // large host buffers so far
  char message[STN_MESSAGE];
} stn_state;

static inline stn_stamp stn_tick(stn_model *model) { return ++model->state->clock; }

static inline stn_index stn_axis_size(const stn_model *model, int axis) {
  return model->params[model->program->axes[axis].size].i64;
}

// ---- errors.c

// Starts a call from the host: earlier errors no longer stop work. False if the model can do nothing.
bool stn_begin_call(stn_model *model);
static inline int stn_status(const stn_model *model) { return model->state->status; }

// As stn_fail, for a fault at a place in the model's text. Returns false.
bool stn_fail_at(stn_model *model, int code, const char *where, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Zeroed memory for free(), even when `count` is 0.
void *stn_new_array(stn_model *model, size_t count, size_t size);

// Appends to a string of at most `size` bytes, cutting what does not fit.
void stn_append(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

// ---- params.c

void stn_settle_params(stn_model *model);
bool stn_need_param(stn_model *model, int param);
bool stn_need_all_params(stn_model *model); // and runs the program's check
void stn_set_table_size(stn_model *model, int param, stn_index size);

// ---- fit.c

bool stn_need_extents(stn_model *model, int field, stn_extents *extents);

// "(3, 4)"
#define STN_SHAPE_TEXT (STN_RANK * 22 + 3)
const char *stn_format_extents(char text[STN_SHAPE_TEXT], const stn_extents *extents);

// Gives a field storage for the present parameters. If that is new, its levels are all pending.
bool stn_fit_field(stn_model *model, int field);
bool stn_fit_all_fields(stn_model *model);

// Makes sure that a buffer of a fitted field exists, with its constant ghosts.
bool stn_need_buffer(stn_model *model, int field, int buffer);

// ---- initial.c

// Leaves no level of a declared field pending or stale.
bool stn_bring_field(stn_model *model, int field);
bool stn_bring_all_fields(stn_model *model);
void stn_reset_field(stn_model *model, int field);

// ---- data.c

// Dense entries: all at `data`, or else through a handler.
typedef struct {
  void *data;
  stn_chunk_handler handler;
  void *context;
} stn_dense;

bool stn_read_dense(stn_model *model, stn_item item, stn_dense dense);
bool stn_write_dense(stn_model *model, stn_item item, stn_dense dense);

// Copies every slot of one buffer of `from` into the same buffer of the field's present storage.
bool stn_carry_over(stn_model *model, const stn_storage *from, int buffer);

// ---- points.c

// The list of points that a field holds the coordinates or a table of, or -1.
int stn_points_of(const stn_program *program, int field);

// Brings the coordinates up to date, checks them, and rebuilds tables and sites that are stale.
bool stn_bring_points(stn_model *model, int points);

// ---- steps.c

double stn_steady_seconds(void);

#endif
