// Finds what the host names, and offers the nearest name when there is none.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/state.h"

#define LONGEST_COMPARED 64

// A search through candidates for the first `length` bytes of `wanted`.
typedef struct {
  const char *wanted;
  size_t length;
  int found;
  const char *nearest;
  int distance;
} name_search;

static name_search begin_search(const char *wanted, size_t length) {
  return (name_search){wanted, length, -1, NULL, 3 + (int)(length < LONGEST_COMPARED ? length / 3 : 0)};
}

static int edit_distance(const char *a, size_t a_length, const char *b) {
  int row[LONGEST_COMPARED + 1];
  for (size_t i = 0; i <= a_length; i++) row[i] = (int)i;
  for (; *b; b++) {
    int diagonal = row[0]++;
    for (size_t i = 1; i <= a_length; i++) {
      const int replaced = diagonal + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)*b));
      diagonal = row[i];
      row[i] = (int)stn_min_i64(replaced, 1 + stn_min_i64(row[i], row[i - 1]));
    }
  }
  return row[a_length];
}

static void consider(name_search *search, const char *name, int id) {
  if (!name || search->found >= 0) return;
  if (strncmp(name, search->wanted, search->length) == 0 && name[search->length] == '\0') {
    search->found = id;
  } else if (search->length <= LONGEST_COMPARED) {
    const int distance = edit_distance(search->wanted, search->length, name);
    if (distance >= search->distance) return;
    search->distance = distance;
    search->nearest = name;
  }
}

static int end_search(stn_model *model, const name_search *search, const char *what, int *id) {
  *id = search->found;
  if (search->found >= 0) return STN_OK;
  const int length = (int)stn_min_u64(search->length, STN_MESSAGE);
  if (!search->nearest)
    return stn_fail(model, STN_ERROR_NAME, "the model has no %s '%.*s'", what, length, search->wanted);
  return stn_fail(model, STN_ERROR_NAME, "the model has no %s '%.*s'; did you mean '%s'?", what, length,
                  search->wanted, search->nearest);
}

static bool begin_call_on(stn_model *model, const char *name) {
  if (stn_begin_call(model) && !name) stn_fail(model, STN_ERROR_NAME, "the name is a null pointer");
  return stn_running(model);
}

int stn_find_param(stn_model *model, const char *name, int *param) {
  if (!begin_call_on(model, name)) return stn_status(model);
  const stn_program *program = model->program;
  name_search search = begin_search(name, strlen(name));
  for (int i = 0; i < program->param_count; i++)
    if (!program->params[i].hidden) consider(&search, program->params[i].name, i);
  return end_search(model, &search, "parameter", param);
}

int stn_find_kernel(stn_model *model, const char *name, int *kernel) {
  if (!begin_call_on(model, name)) return stn_status(model);
  name_search search = begin_search(name, strlen(name));
  for (int i = 0; i < model->program->kernel_count; i++)
    consider(&search, model->program->kernels[i].name, i);
  return end_search(model, &search, "kernel", kernel);
}

// Steps over `word` and the spaces before it, if it comes next.
static bool take_word(const char **text, const char *word) {
  *text += strspn(*text, " ");
  if (strncmp(*text, word, strlen(word)) != 0) return false;
  *text += strlen(word);
  return true;
}

// Reads "[t]", "[t-2]" or "[t + 1]".
static bool parse_level(const char *text, const char *time, long *level) {
  if (!take_word(&text, "[") || !take_word(&text, time)) return false;
  const int sign = take_word(&text, "+") ? 1 : take_word(&text, "-") ? -1 : 0;
  *level = 0;
  if (sign) {
    if (!take_word(&text, "") || !isdigit((unsigned char)*text)) return false;
    char *end = NULL;
    *level = sign * strtol(text, &end, 10);
    text = end;
  }
  return take_word(&text, "]") && take_word(&text, "") && *text == '\0';
}

static int find_level(stn_model *model, const char *name, const char *brackets, stn_item *item) {
  const stn_field_info *info = &model->program->fields[item->field];
  if (info->kind != STN_LEVELS)
    return stn_fail(model, STN_ERROR_NAME, "'%s' is not a time level: '%s' has none", name, info->name);
  const char *time = model->program->axes[model->program->time].name;
  const long back = info->direction < 0 ? 1 : -1;
  long level = 0;
  if (parse_level(brackets, time, &level) && level * back >= 0 && level * back <= info->depth) {
    item->age = (int)(level * back);
    return STN_OK;
  }
  char oldest[STN_MESSAGE] = "";
  if (info->depth) stn_append(oldest, sizeof oldest, " to %s[%s%+ld]", info->name, time, back * info->depth);
  return stn_fail(model, STN_ERROR_NAME,
                  "'%s' is not a time level that the host can reach; the model keeps %s[%s]%s", name,
                  info->name, time, oldest);
}

int stn_find_item(stn_model *model, const char *name, stn_item *item) {
  if (!begin_call_on(model, name)) return stn_status(model);
  const stn_program *program = model->program;
  const char *brackets = strchr(name, '[');
  size_t length = brackets ? (size_t)(brackets - name) : strlen(name);
  while (brackets && length > 0 && name[length - 1] == ' ') length--;
  name_search search = begin_search(name, length);
  for (int i = 0; i < program->field_count; i++) {
    if (program->fields[i].origin != STN_DECLARED) continue;
    consider(&search, program->fields[i].name, i);
    consider(&search, program->fields[i].alias, i);
  }
  item->age = STN_EVERY_LEVEL;
  if (end_search(model, &search, "field, component, history or points named", &item->field))
    return STN_ERROR_NAME;
  return brackets ? find_level(model, name, brackets, item) : STN_OK;
}
