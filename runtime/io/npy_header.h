// The header of a .npy file, in format versions 1 to 3.
#ifndef STENCILC_IO_NPY_HEADER_H
#define STENCILC_IO_NPY_HEADER_H

#include <stdio.h>

#include "io/npy.h"

// Fills in the encoding, shape and entries from the contents. Returns NULL, or else what is wrong.
const char *stn_parse_npy_header(stn_array_file *file);

// A failure shows in the stream's error flag.
void stn_write_npy_header(FILE *stream, stn_type type, const stn_extents *shape);

// How this machine stores a type.
stn_encoding stn_native_encoding(stn_type type);

#endif
