// Files that appear whole or not at all: written under a temporary name, then renamed. A symbolic link
// is followed and an old file's permissions are kept. Devices, pipes and standard output are written
// directly. Functions that return false set errno.
#ifndef STENCILC_IO_ATOMIC_H
#define STENCILC_IO_ATOMIC_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream;           // NULL once closed
  char *path, *temporary; // NULL for a file that is written directly
} stn_atomic_file;

// Starts a file. One that has started must end in stn_atomic_commit or stn_atomic_discard.
bool stn_atomic_open(stn_atomic_file *file, const char *path);

// Closes the stream and reports any failed write, so that several files can be completed before the
// first is committed. With `durable`, waits until the contents are on the disk.
bool stn_atomic_close(stn_atomic_file *file, bool durable);

// Closes the stream if it is open and gives the file its name. A failure discards it.
bool stn_atomic_commit(stn_atomic_file *file);

// Leaves the path as it was. Keeps errno, and does nothing to a file that is zeroed or has ended.
void stn_atomic_discard(stn_atomic_file *file);

// Opens, writes and commits.
bool stn_atomic_write(const char *path, const void *data, size_t bytes);

// True if stn_atomic_open would succeed now. Changes nothing.
bool stn_atomic_can_write(const char *path);

#endif
