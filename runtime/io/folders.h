// Paths and folders. Functions that return false or NULL set errno.
#ifndef STENCILC_IO_FOLDERS_H
#define STENCILC_IO_FOLDERS_H

#include <stdbool.h>
#include <sys/types.h>

// "folder/name", which the caller frees.
char *stn_join_path(const char *folder, const char *name);

// Creates a folder and those above it, where they are missing.
bool stn_make_folders(const char *path, mode_t mode);

// True if files can be created in a folder, once stn_make_folders has run. Changes nothing.
bool stn_can_fill_folder(const char *path);

// Waits until the names in a folder are on the disk.
bool stn_sync_folder(const char *path);

#endif
