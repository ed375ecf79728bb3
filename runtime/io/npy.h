// Array files: NumPy's .npy, and the same bytes with no header.
#ifndef STENCILC_IO_NPY_H
#define STENCILC_IO_NPY_H

#include "io/shape.h"

// How the entries of a file are stored.
typedef struct {
  char kind; // as in NumPy: b, i, u or f
  size_t width;
  bool swapped; // in the other byte order than this machine's
  bool fortran; // first axis fastest
} stn_encoding;

// A file that is open for reading. A regular file is mapped, not copied.
typedef struct {
  bool raw; // it has neither a shape nor an encoding until stn_assume_raw_layout
  stn_encoding encoding;
  stn_extents shape;
  const unsigned char *entries;
  size_t bytes; // from `entries` to the end of the file

  void *contents;
  size_t length; // of `contents`
  bool mapped;
} stn_array_file;

// True if a name ends in the extension, in either case.
bool stn_has_extension(const char *path, const char *extension);

// True for .bin and .raw.
bool stn_is_raw_name(const char *path);

// Returns NULL, or else why the file cannot be read. Either way it can be closed.
const char *stn_open_array(stn_array_file *file, const char *path);

// Says what a raw file holds. Its length must agree.
void stn_assume_raw_layout(stn_array_file *file, stn_type type, const stn_extents *shape);

// True if the file's entries are of this type, in either byte order.
bool stn_holds_type(const stn_array_file *file, stn_type type);

// Does nothing to a file that is zeroed or already closed.
void stn_close_array(stn_array_file *file);

#endif
