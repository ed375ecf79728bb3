// What a kernel says: `print`, and the errors that end a run.
#include <stdio.h>
#include <string.h>

#include "core/state.h"

static const char *format_lettered(char text[STN_NUMBER_TEXT], char letter, stn_value value) {
  const stn_type type = letter == 'f' ? STN_F32 : letter == 'd' ? STN_F64 : letter == 'u' ? STN_U64 : STN_I64;
  return stn_format_value(text, type, value);
}

void stn_print(stn_model *model, const char *text, const char *types, const stn_value *values) {
  if (!stn_running(model)) return;
  char number[STN_NUMBER_TEXT];
  flockfile(stdout); // lines from models on other threads stay whole
  (void)fputs(text, stdout);
  for (; types && *types; types++) (void)printf(" %s", format_lettered(number, *types, *values++));
  (void)putchar('\n');
  (void)fflush(stdout);
  funlockfile(stdout);
}

void stn_stop(stn_model *model, const char *where, const char *text, const char *types,
              const stn_value *values) {
  if (!stn_running(model)) return;
  model->program->backend->finish(model); // the statements before the fault take effect
  char start[STN_MESSAGE] = "", number[STN_NUMBER_TEXT];
  for (; types && *types && strstr(text, "{}"); types++) {
    const char *gap = strstr(text, "{}");
    stn_append(start, sizeof start, "%.*s%s", (int)(gap - text), text,
               format_lettered(number, *types, *values++));
    text = gap + 2;
  }
  stn_fail_at(model, model->state->checking ? STN_ERROR_VALUE : STN_ERROR_RUN, where, "%s%s", start, text);
}
