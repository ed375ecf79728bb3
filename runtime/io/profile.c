#include "io/profile.h"

#include <inttypes.h>

#include "tuning/tuning.h"
#include <string.h>

static double billions_a_second(double count, double seconds) {
  return seconds > 0 ? 1e-9 * count / seconds : 0;
}

static int widen(int width, const char *text) {
  return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static bool has_run(const stn_nest_profile *measured) { return measured->launches || measured->iterations; }

void stn_print_profile(FILE *stream, const stn_model *model, double seconds) {
  const stn_program *program = model->program;
  int name_width = widen(0, "total"), where_width = widen(0, "where");
  for (int i = 0; i < program->nest_count; i++) {
    if (!has_run(&model->profile[i])) continue;
    name_width = widen(name_width, program->nests[i]->name);
    where_width = widen(where_width, program->nests[i]->where);
  }
  fprintf(stream, "%-*s  %-*s %12s\n", name_width, "nest", where_width, "where", "time");
  double most_iterations = 0;
  for (int i = 0; i < program->nest_count; i++) {
    const stn_nest *nest = program->nests[i];
    double iterations = (double)model->profile[i].iterations, time = model->profile[i].seconds;
    if (!has_run(&model->profile[i])) continue;
    fprintf(stream, "%-*s  %-*s %10.6f s %9.3f GPts/s %9.2f GB/s\n", name_width, nest->name, where_width,
            nest->where, time, billions_a_second(iterations, time),
            billions_a_second(iterations * nest->bytes, time));
    most_iterations = fmax(most_iterations, iterations);
  }
  fprintf(stream, "%-*s %10.6f s %9.3f GPts/s\n", name_width + 2 + where_width, "total", seconds,
          billions_a_second(most_iterations, seconds));
  fprintf(stream, "deepest tile: %d steps", model->deepest_tile > 1 ? model->deepest_tile : 1);
  for (int i = 0; model->tile_in_use[0] && i < stn_tile_length(model->program); i++)
    fprintf(stream, "%s%" PRId64, i ? "," : ", last with --tile ", model->tile_in_use[i]);
  fputc('\n', stream);
  fprintf(stream, "device: %" PRId64 " bytes to it, %" PRId64 " bytes from it\n", model->bytes_to_device,
          model->bytes_from_device);
}
