#include "io/tune.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tuning/tuning.h"

#define LEAST_TRIAL_SECONDS 0.1
#define CLEAR_GAIN 0.98 // a smaller gain is taken for noise

enum { MOST_TRIALS = 30, FIRST_STEPS = 16, TILES_IN_A_TRIAL = 4, SIZE_COLUMN = 7 };

typedef struct {
  stn_index tile[1 + STN_RANK];
  double seconds; // for each step
} trial;

typedef struct {
  stn_model *model;
  const stn_command *command;
  int length;                     // of a tile
  stn_index limit[1 + STN_RANK];  // a larger size would change nothing
  const char *name[1 + STN_RANK]; // of each size
  int count;
  trial trials[MOST_TRIALS], best; // the first is where the search began
} search;

static int measure(const search *s, trial *candidate) {
  int code = stn_tile(s->model, s->length, candidate->tile);
  // A device builds a kernel for each tile, the first time that it is used.
  if (!code && !s->model->program->backend->on_host)
    code = stn_run_kernels(s->model, s->command, &candidate->seconds);
  stn_index steps_before = s->model->steps_done;
  if (!code) code = stn_run_kernels(s->model, s->command, &candidate->seconds);
  candidate->seconds /= (double)stn_max_i64(1, s->model->steps_done - steps_before);
  return code;
}

// Keeps the better of two timings, since disturbances only ever add time.
static int measure_again(const search *s, trial *candidate) {
  double earlier = candidate->seconds;
  int code = measure(s, candidate);
  candidate->seconds = fmin(earlier, candidate->seconds);
  return code;
}

static void describe_sizes(search *s) {
  const stn_program *program = s->model->program;
  s->name[0] = "depth";
  s->limit[0] = program->time < 0 ? 1 : s->model->params[program->axes[program->time].size].i64;
  for (int axis = 0, i = 1; i < s->length; axis++) {
    if (program->axes[axis].kind != STN_SPACE) continue;
    s->name[i] = program->axes[axis].name;
    s->limit[i++] = s->model->params[program->axes[axis].size].i64;
  }
}

// Unless --steps says otherwise, a trial covers a few tiles and takes long enough to time. These runs
// also touch all memory for the first time, and show which sizes the scheduler starts from.
static int choose_steps(search *s) {
  double seconds;
  if (s->command->given[STN_OPTION_STEPS]) return stn_run_kernels(s->model, s->command, &seconds);
  for (stn_index steps = FIRST_STEPS;; steps *= 2) {
    int code = stn_steps(s->model, 0, steps - 1);
    if (!code) code = stn_run_kernels(s->model, s->command, &seconds);
    if (code || steps >= s->limit[0]) return code;
    if (seconds >= LEAST_TRIAL_SECONDS && steps >= TILES_IN_A_TRIAL * s->model->tile_in_use[0]) {
      s->limit[0] = steps;
      return STN_OK;
    }
  }
}

static void print_row(const search *s, const trial *row, const char *note) {
  for (int i = 0; i < s->length; i++) printf("%*" PRId64, SIZE_COLUMN, row->tile[i]);
  printf(" %12.4f %8.2fx%s\n", 1e3 * row->seconds, s->trials[0].seconds / row->seconds, note);
  fflush(stdout);
}

static int start_search(search *s) {
  trial *start = &s->trials[s->count++];
  for (int i = 0; i < s->length; i++) start->tile[i] = stn_min_i64(s->model->tile_in_use[i], s->limit[i]);
  int code = measure(s, start);
  if (!code) code = measure_again(s, start);
  if (code) return code;
  s->best = *start;
  for (int i = 0; i < s->length; i++) printf("%*s", SIZE_COLUMN, s->name[i]);
  printf(" %12s %9s\n", "ms a step", "speed");
  print_row(s, start, "  start");
  return STN_OK;
}

static bool was_tried(const search *s, const trial *candidate) {
  for (int i = 0; i < s->count; i++)
    if (!memcmp(s->trials[i].tile, candidate->tile, sizeof candidate->tile)) return true;
  return false;
}

// Scales one size of the best tile by a factor, for as long as that clearly helps.
static int descend(search *s, int which, double factor) {
  while (s->count < MOST_TRIALS && s->best.tile[which]) {
    trial candidate = s->best;
    stn_index size = llround(factor * (double)candidate.tile[which]);
    candidate.tile[which] = stn_max_i64(1, stn_min_i64(size, s->limit[which]));
    if (was_tried(s, &candidate)) break;
    int code = measure(s, &candidate);
    if (!code && candidate.seconds < CLEAR_GAIN * s->best.seconds) code = measure_again(s, &s->best);
    if (code) return code;
    bool better = candidate.seconds < CLEAR_GAIN * s->best.seconds;
    s->trials[s->count++] = candidate;
    print_row(s, &candidate, better ? "  best so far" : "");
    if (!better) break;
    s->best = candidate;
  }
  return STN_OK;
}

// Coarse moves until none helps, then fine ones.
static int explore(search *s) {
  static const double factors[][2] = {{2, 0.5}, {1.5, 0.75}};
  int code = STN_OK;
  for (size_t level = 0; !code && level < sizeof factors / sizeof *factors;) {
    int count_before = s->count;
    for (int which = 0; which < s->length; which++)
      for (int way = 0; !code && way < 2; way++) code = descend(s, which, factors[level][way]);
    if (s->count == count_before) level++;
  }
  return code;
}

// The machine may have been busier at the start, so the winner must beat the start again, side by side.
static int confirm_best(search *s) {
  trial *start = &s->trials[0];
  if (!memcmp(start->tile, s->best.tile, sizeof start->tile)) return STN_OK;
  int code = measure_again(s, start);
  if (!code) code = measure_again(s, &s->best);
  if (code) return code;
  if (s->best.seconds >= CLEAR_GAIN * start->seconds) s->best = *start;
  print_row(s, start, "  start, timed again");
  return STN_OK;
}

// An axis that is best left uncut stays so at the larger sizes of its class.
static void widen_uncut_axes(search *s) {
  for (int i = 1; i < s->length; i++)
    if (s->best.tile[i] >= s->limit[i]) s->best.tile[i] = 2 * s->limit[i];
}

static int store_best(search *s) {
  widen_uncut_axes(s);
  printf("fastest: --tile ");
  for (int i = 0; i < s->length; i++) printf("%s%" PRId64, i ? "," : "", s->best.tile[i]);
  putchar('\n');
  char *path = stn_tuning_store(s->model, s->best.tile);
  if (!path)
    return stn_fail(s->model, STN_ERROR_FILE,
                    "cannot store the tile sizes in the cache: %s; STENCILC_CACHE names another folder",
                    strerror(errno));
  printf("stored in %s\n", path);
  free(path);
  return STN_OK;
}

static bool uses_tiles(const search *s) {
  for (int i = 0; i < s->length; i++)
    if (s->model->tile_in_use[i]) return true;
  return false;
}

int stn_tune(stn_model *model, const stn_command *command) {
  search s = {.model = model, .command = command, .length = stn_tile_length(model->program)};
  if (command->output_count || command->save) puts("tuning leaves out --out, --plot, --print and --save");
  describe_sizes(&s);
  int code = choose_steps(&s);
  if (code) return code;
  if (!uses_tiles(&s)) {
    puts("nothing to tune: no loop of this run is cut into tiles");
    return STN_OK;
  }
  code = start_search(&s);
  if (!code) code = explore(&s);
  if (!code) code = confirm_best(&s);
  return code ? code : store_best(&s);
}
