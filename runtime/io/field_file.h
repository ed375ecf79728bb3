// Moves a field between a model and a file, a piece at a time.
#ifndef STENCILC_IO_FIELD_FILE_H
#define STENCILC_IO_FIELD_FILE_H

#include <stdio.h>

#include "io/npy.h"

stn_type stn_type_of_field(const stn_model *model, int field);

// The file has the field's shape.
int stn_fill_from_file(stn_model *model, stn_item item, const stn_array_file *file);

// Writes a .npy file, or with `raw` only its entries. A failed write shows in the stream's error flag.
int stn_copy_to_stream(stn_model *model, stn_item item, FILE *stream, bool raw);

// Raises "'name' has shape (3, 4) (nx = 3, ny = 4), but " followed by `finding`.
int stn_fail_on_shape(stn_model *model, const char *name, int field, const char *finding, ...)
    __attribute__((format(printf, 4, 5)));

#endif
