// The text that describes a saved state.
#ifndef STENCILC_IO_MANIFEST_H
#define STENCILC_IO_MANIFEST_H

#include <stdio.h>

#include "io/shape.h"

typedef enum { STN_BY_DEFAULT, STN_BY_HOST, STN_BY_FILE } stn_param_source;

typedef struct {
  stn_param_source source;
  stn_value value;
} stn_saved_param;

typedef struct {
  bool assigned, written;
  int levels; // 0 for a field that is not saved
  stn_shape_text shape;
} stn_saved_field;

// Its tables are indexed like the program's.
typedef struct {
  int64_t generation;
  stn_saved_param *params;
  stn_saved_field *fields;
} stn_manifest;

// Zeroed tables. False when out of memory; it must be freed either way.
bool stn_start_manifest(stn_manifest *manifest, const stn_program *program);
void stn_free_manifest(stn_manifest *manifest);

void stn_write_manifest(FILE *stream, const stn_program *program, const stn_manifest *manifest);

// Fills a started manifest from a folder's. Refuses one that is damaged, of a later version, of another
// model, or made with other -D values.
int stn_read_manifest(stn_model *model, const char *folder, stn_manifest *manifest);

#endif
