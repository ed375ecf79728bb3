#include "io/manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/folders.h"
#include "io/state_folder.h"

#define TITLE "stencilc state "
#define ENDING "\nend\n"
#define DEFINE "define "

enum { FORMAT_VERSION = 1, MOST_BYTES = 1 << 24 };

static const char *const source_words[] = {"default", "set", "file"};
static const char *const contents_words[] = {"initial", "assigned", "input"};

bool stn_start_manifest(stn_manifest *manifest, const stn_program *program) {
  *manifest = (stn_manifest){.params = calloc((size_t)program->param_count + 1, sizeof(stn_saved_param)),
                             .fields = calloc((size_t)program->field_count + 1, sizeof(stn_saved_field))};
  return manifest->params && manifest->fields;
}

void stn_free_manifest(stn_manifest *manifest) {
  free(manifest->params);
  free(manifest->fields);
}

static int line_length(const char *line) { return (int)strcspn(line, "\n"); }

static const char *next_line(const char *line) {
  line += line_length(line);
  return *line ? line + 1 : line;
}

static const char *definitions_of(const stn_program *program) {
  return program->definitions ? program->definitions : "";
}

void stn_write_manifest(FILE *stream, const stn_program *program, const stn_manifest *manifest) {
  fprintf(stream, TITLE "%d\nmodel %s\n", FORMAT_VERSION, program->digest);
  for (const char *line = definitions_of(program); *line; line = next_line(line))
    fprintf(stream, DEFINE "%.*s\n", line_length(line), line);
  fprintf(stream, "generation %" PRId64 "\n", manifest->generation);
  for (int i = 0; i < program->param_count; i++) {
    const stn_saved_param *param = &manifest->params[i];
    char number[STN_NUMBER_TEXT];
    if (!program->params[i].hidden)
      fprintf(stream, "param %s %s %016" PRIx64 " %s\n", program->params[i].name, source_words[param->source],
              param->value.u64, stn_format_value(number, program->params[i].type, param->value));
  }
  for (int i = 0; i < program->field_count; i++) {
    const stn_saved_field *field = &manifest->fields[i];
    if (field->levels)
      fprintf(stream, "field %s %s %d %s\n", program->fields[i].name,
              contents_words[field->written ? 2 : field->assigned], field->levels, field->shape.text);
  }
  fputs("end\n", stream);
}

// ---- Reading

typedef struct {
  stn_model *model;
  const char *folder, *text;
} reader;

// What follows the keyword and the first `length` bytes of `name` on the first line that starts with them
// and then has `separator`; NULL if there is none.
static const char *find_entry(const char *text, const char *keyword, const char *name, size_t length,
                              char separator) {
  size_t skip = strlen(keyword);
  for (const char *line = text; *line; line = next_line(line))
    if (!strncmp(line, keyword, skip) && !strncmp(line + skip, name, length) &&
        line[skip + length] == separator)
      return line + skip + length + 1;
  return NULL;
}

static const char *find_named(const reader *r, const char *keyword, const char *name) {
  return find_entry(r->text, keyword, name, strlen(name), ' ');
}

static bool same_line(const char *a, const char *b) {
  return line_length(a) == line_length(b) && !strncmp(a, b, (size_t)line_length(a));
}

// Moves past one of three words and the space after it. -1 if there is none.
static int take_word(const char **text, const char *const words[3]) {
  for (int i = 0; *text && i < 3; i++) {
    size_t length = strlen(words[i]);
    if (strncmp(*text, words[i], length) != 0 || (*text)[length] != ' ') continue;
    *text += length + 1;
    return i;
  }
  return -1;
}

static int damaged(const reader *r, const char *entry) {
  return stn_fail(r->model, STN_ERROR_FILE, "cannot load from %s: " STN_MANIFEST_NAME " is damaged at '%s'",
                  r->folder, entry);
}

// Compares the saved value of the name that starts a `NAME=VALUE` line with the program's.
static int check_definition(const reader *r, const char *line) {
  size_t length = strcspn(line, "=\n");
  const char *then = find_entry(r->text, DEFINE, line, length, '=');
  const char *now = find_entry(definitions_of(r->model->program), "", line, length, '=');
  then = then ? then : "undefined";
  now = now ? now : "undefined";
  if (same_line(then, now)) return STN_OK;
  return stn_fail(r->model, STN_ERROR_VALUE,
                  "%s was saved with other -D values: '%.*s' was %.*s and is now %.*s; give the same ones",
                  r->folder, (int)length, line, line_length(then), then, line_length(now), now);
}

static int check_origin(const reader *r) {
  const char *digest = find_named(r, "", "model");
  if (!digest) return damaged(r, "model");
  if (!same_line(digest, r->model->program->digest))
    return stn_fail(
        r->model, STN_ERROR_VALUE,
        "%s is the state of another model; load it with the one that saved it, or use --out and --in",
        r->folder);
  int code = STN_OK;
  for (const char *line = definitions_of(r->model->program); !code && *line; line = next_line(line))
    code = check_definition(r, line);
  for (const char *line = r->text; !code && *line; line = next_line(line))
    if (!strncmp(line, DEFINE, strlen(DEFINE))) code = check_definition(r, line + strlen(DEFINE));
  return code;
}

static int check_format(const reader *r) {
  size_t length = strlen(r->text);
  if (strncmp(r->text, TITLE, strlen(TITLE)) != 0) return damaged(r, "stencilc state");
  const char *version = r->text + strlen(TITLE);
  if (strtol(version, NULL, 10) != FORMAT_VERSION)
    return stn_fail(r->model, STN_ERROR_FILE,
                    "cannot load from %s: its format is version %.*s, and this stencilc reads version %d",
                    r->folder, line_length(version), version, FORMAT_VERSION);
  return strcmp(r->text + length - strlen(ENDING), ENDING) ? damaged(r, "end") : STN_OK;
}

static int read_param(const reader *r, const stn_param_info *info, stn_saved_param *param) {
  enum { HEX_DIGITS = 16 };
  const char *entry = find_named(r, "param ", info->name);
  int source = take_word(&entry, source_words);
  if (source < 0 || strspn(entry, "0123456789abcdef") != HEX_DIGITS) return damaged(r, info->name);
  *param = (stn_saved_param){(stn_param_source)source, {.u64 = strtoull(entry, NULL, 16)}};
  return STN_OK;
}

static int read_field(const reader *r, const stn_field_info *info, stn_saved_field *field) {
  const char *entry = find_named(r, "field ", info->name);
  int contents = take_word(&entry, contents_words);
  if (contents < 0) return damaged(r, info->name);
  char *shape;
  if (strtol(entry, &shape, 10) <= info->depth || *shape++ != ' ') return damaged(r, info->name);
  *field = (stn_saved_field){.assigned = contents >= 1, .written = contents == 2, .levels = info->depth + 1};
  snprintf(field->shape.text, sizeof field->shape.text, "%.*s", line_length(shape), shape);
  return STN_OK;
}

static int parse(const reader *r, stn_manifest *manifest) {
  const stn_program *program = r->model->program;
  int code = check_format(r);
  if (!code) code = check_origin(r);
  if (code) return code;
  const char *generation = find_named(r, "", "generation");
  manifest->generation = generation ? strtoll(generation, NULL, 10) : 0;
  if (manifest->generation < 1) return damaged(r, "generation");
  for (int i = 0; !code && i < program->param_count; i++)
    if (!program->params[i].hidden) code = read_param(r, &program->params[i], &manifest->params[i]);
  for (int i = 0; !code && i < program->field_count; i++)
    if (program->fields[i].origin == STN_DECLARED)
      code = read_field(r, &program->fields[i], &manifest->fields[i]);
  return code;
}

// A file without its carriage returns, which the caller frees. NULL, with errno set, on failure.
static char *read_text(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) return NULL;
  char *text = calloc(MOST_BYTES, 1);
  size_t length = 0;
  for (int byte; text && length < MOST_BYTES - 1 && (byte = getc(file)) != EOF;)
    if (byte != '\r') text[length++] = (char)byte;
  fclose(file);
  return text;
}

int stn_read_manifest(stn_model *model, const char *folder, stn_manifest *manifest) {
  char *path = stn_join_path(folder, STN_MANIFEST_NAME), *text = path ? read_text(path) : NULL;
  int code = text ? parse(&(reader){model, folder, text}, manifest)
                  : stn_fail(model, STN_ERROR_FILE, "cannot load from %s: " STN_MANIFEST_NAME ": %s", folder,
                             strerror(errno));
  free(text);
  free(path);
  return code;
}
