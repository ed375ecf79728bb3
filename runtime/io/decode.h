// Converts the entries of a file to a field's type and order.
#ifndef STENCILC_IO_DECODE_H
#define STENCILC_IO_DECODE_H

#include "io/npy.h"

// Gives `count` entries from entry `first` on, counted with the last axis fastest, each converted as by a
// store.
void stn_decode(const stn_array_file *file, size_t first, size_t count, stn_type type, void *target);

#endif
