#include "io/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/atomic.h"
#include "io/field_file.h"
#include "io/folders.h"
#include "io/plot.h"
#include "io/state.h"
#include "io/summary.h"

typedef struct {
  const stn_transfer *transfer;
  stn_summary summary;
  stn_section section; // of a plot
  stn_atomic_file file;
} output;

static int cannot_write(stn_model *model, const stn_transfer *transfer) {
  return stn_fail(model, STN_ERROR_FILE, "cannot write '%s' to %s: %s", transfer->name, transfer->path,
                  strerror(errno));
}

int stn_check_outputs(stn_model *model, const stn_command *command) {
  for (int i = 0; i < command->output_count; i++) {
    const stn_transfer *out = &command->outputs[i];
    const char *obstacle = out->option == STN_OPTION_PLOT ? stn_plot_obstacle() : NULL;
    if (obstacle) return stn_fail(model, STN_ERROR_FILE, "--plot needs libpng: %s", obstacle);
    if (out->path && !stn_atomic_can_write(out->path)) return cannot_write(model, out);
  }
  return command->save && !stn_can_fill_folder(command->save) ? stn_cannot_save(model, command->save)
                                                              : STN_OK;
}

static bool start_section(const stn_model *model, output *out, const stn_extents *shape) {
  const stn_program *program = model->program;
  const stn_layout_info *layout = &program->layouts[program->fields[out->transfer->item.field].layout];
  bool is_space[STN_RANK] = {false};
  for (int dimension = 0; dimension < layout->rank; dimension++)
    is_space[shape->rank - layout->rank + dimension] =
        program->axes[layout->axes[dimension]].kind == STN_SPACE;
  return stn_start_section(&out->section, shape, is_space);
}

static int examine_entries(void *context, void *entries, size_t count) {
  output *out = context;
  stn_summarise(&out->summary, entries, count);
  if (out->section.values) stn_gather_section(&out->section, out->summary.type, entries, count);
  return STN_OK;
}

static int write_file(stn_model *model, output *out) {
  const stn_transfer *transfer = out->transfer;
  if (!stn_atomic_open(&out->file, transfer->path)) return cannot_write(model, transfer);
  if (transfer->option == STN_OPTION_PLOT) {
    if (!stn_write_plot(out->file.stream, &out->section)) return cannot_write(model, transfer);
  } else {
    int code = stn_copy_to_stream(model, transfer->item, out->file.stream, stn_is_raw_name(transfer->path));
    if (code) return code;
  }
  return stn_atomic_close(&out->file, false) ? STN_OK : cannot_write(model, transfer);
}

// Does everything but give the file its name.
static int stage(stn_model *model, output *out) {
  const stn_transfer *transfer = out->transfer;
  stn_extents shape = stn_extents_of(model, transfer->item.field);
  out->summary.type = stn_type_of_field(model, transfer->item.field);
  if (transfer->option == STN_OPTION_PLOT && !start_section(model, out, &shape))
    return cannot_write(model, transfer);
  int code = stn_read_chunks(model, transfer->item, examine_entries, out);
  if (!code && transfer->path) code = write_file(model, out);
  if (!code && !transfer->path) stn_print_summary(stdout, transfer->name, &shape, &out->summary);
  free(out->section.values);
  return code;
}

static bool is_first_not_finite(const output *outputs, int index) {
  for (int i = 0; i < index; i++)
    if (!strcmp(outputs[i].transfer->name, outputs[index].transfer->name)) return false;
  return outputs[index].summary.not_finite;
}

// The model keeps one error, so all but the last of these are shown here.
static int check_finite(stn_model *model, const output *outputs, int count) {
  int code = STN_OK;
  for (int i = 0; i < count; i++) {
    if (!is_first_not_finite(outputs, i)) continue;
    if (code) stn_show_error(model);
    code = stn_fail(model, STN_ERROR_RUN, "'%s' holds a NaN or an infinity", outputs[i].transfer->name);
  }
  return code;
}

int stn_write_outputs(stn_model *model, const stn_command *command, const bool *from_file) {
  int count = command->output_count, code = STN_OK;
  output *outputs = calloc((size_t)count + 1, sizeof *outputs);
  if (!outputs) return stn_fail(model, STN_ERROR_MEMORY, "out of memory");
  for (int i = 0; i < count; i++) outputs[i].transfer = &command->outputs[i];
  for (int i = 0; !code && i < count; i++) code = stage(model, &outputs[i]);
  if (!code && command->save) code = stn_save_state(model, command->save, from_file);
  for (int i = 0; !code && i < count; i++)
    if (!stn_atomic_commit(&outputs[i].file)) code = cannot_write(model, outputs[i].transfer);
  for (int i = 0; i < count; i++) stn_atomic_discard(&outputs[i].file);
  if (!code) code = check_finite(model, outputs, count);
  free(outputs);
  return code;
}
