#include "driver/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "support/diagnostics.h"
#include "support/text.h"

bool add_words_of_variable(Context *ctx, StringList *words, const char *variable) {
  const char *value = getenv(variable);
  if (!value) return false;
  wordexp_t split;
  if (wordexp(value, &split, WRDE_NOCMD))
    error_usage(ctx, "$%s is not a list of words; check its quotes: %s", variable, value);
  const size_t count = split.we_wordc;
  for (size_t i = 0; i < count; i++) PUSH(ctx, *words, format(ctx, "%s", split.we_wordv[i]));
  wordfree(&split);
  return count > 0;
}

const char *find_program(Context *ctx, const char *name) {
  if (strchr(name, '/')) return access(name, X_OK) ? NULL : name;
  for (const char *at = getenv("PATH"); at && *at;) {
    const int length = (int)strcspn(at, ":");
    const char *path = length ? format(ctx, "%.*s/%s", length, at, name) : name;
    if (!access(path, X_OK)) return path;
    at += length + (at[length] == ':');
  }
  return NULL;
}

static char *const *argument_vector(Context *ctx, StringList command) {
  char **vector = NEW_ARRAY(ctx, char *, command.count + 1);
  EACH (i, command) vector[i] = (char *)command.items[i];
  return vector;
}

// Returns an error number, like posix_spawn.
static int start(char *const *arguments, int input, pid_t *child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (!error) error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int run_command(Context *ctx, StringList command, const char *input) {
  char *const *arguments = argument_vector(ctx, command);
  const int file = memfd_create("input", MFD_CLOEXEC);
  if (file < 0) return -1;
  pid_t child = 0;
  const int error = pwrite(file, input, strlen(input), 0) < 0 ? errno : start(arguments, file, &child);
  close(file);
  errno = error;
  int status = 0;
  if (error || waitpid(child, &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void replace_process(Context *ctx, const char *path, StringList command) {
  char *const *arguments = argument_vector(ctx, command);
  if (!fflush(stdout)) execv(path, arguments);
}
