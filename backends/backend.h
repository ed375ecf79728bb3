// A target is a table of callbacks for the one C printer.
#ifndef STENCILC_BACKENDS_BACKEND_H
#define STENCILC_BACKENDS_BACKEND_H

#include "ir/iet.h"

typedef struct {
  const char *name;
  bool on_device, has_threads;
  // Prints what comes before the tables: headers, then each nest's code or the source that holds it.
  void (*print_nests)(Text *out, const Unit *unit);
  // Prints this target's members of a nest's stn_nest, and of the stn_program.
  void (*print_nest_members)(Text *out, const Elemental *elemental);
  void (*print_program_members)(Text *out, const Unit *unit);
  // The text of out.cl; the callback is NULL on targets that have none.
  const char *(*device_source)(const Unit *unit);
} Backend;

extern const Backend C_BACKEND, OPENMP_BACKEND, OPENCL_BACKEND;

typedef struct {
  const char *header_name; // NULL if there is no header
  bool with_main;
} PrintOptions;

const char *print_c_file(const Unit *unit, const Backend *backend, const PrintOptions *options);
const char *print_header(const Unit *unit);

// ---- For the backends

void print_banner(Text *out, const Unit *unit);

// The imported functions and the constant tables that the host, the nests or both use.
void print_constants(Text *out, const Unit *unit, bool on_host, bool in_nests, const char *qualifier);

// The comment over a nest, which says where it came from.
void print_nest_comment(Text *out, const Elemental *elemental);

// The place of a points axis among all of them.
int points_index(const Model *model, const Axis *points);

// STN_F32 and so on.
const char *type_constant(Context *ctx, Type type);

// The members that count an elemental's scalars and give their types, if it has any.
void print_scalar_types(Text *out, const Elemental *elemental);

// The constant tables that describe a model to the runtime, ending with `model_program`.
void print_nest_info(Text *out, const Unit *unit, int index, const Backend *backend);
void print_program_info(Text *out, const Unit *unit, const Backend *backend);

#endif
