// Other programs. No shell is involved, so every word of a command arrives as it is.
#ifndef STENCILC_DRIVER_PROCESS_H
#define STENCILC_DRIVER_PROCESS_H

#include "support/list.h"

// Adds the words of an environment variable, split and unquoted as a shell would. False if it has none.
bool add_words_of_variable(Context *ctx, StringList *words, const char *variable);

// Where $PATH finds a program, or NULL.
const char *find_program(Context *ctx, const char *name);

// Runs a command on `input`, with all its output on standard error. Returns its exit status, or 128 plus
// the signal that ended it; -1, with errno set, if it could not start.
int run_command(Context *ctx, StringList command, const char *input);

// Becomes the program at `path`. Returns only on failure, with errno set.
void replace_process(Context *ctx, const char *path, StringList command);

#endif
