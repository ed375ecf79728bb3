// The OpenCL backend, on small programs written by hand. The tests run on the default device, and then this
// program runs itself under Oclgrind, which poses as a GPU and reports races and stray accesses.
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/inspect.h"
#include "opencl/devices.h"
#include "opencl/session.h"

enum { NX, NY, NZ, NT, OUTSIDE, REGION, PARAMS = REGION + 8 };
enum { SLOTS = 3, HALO = 2, OUTSIDE_VALUE = 7, WIDE_BRICK = 4 };

// One field over x, y and z, and one nest.
typedef struct {
  stn_param_info params[PARAMS];
  stn_layout_info layout;
  stn_field_info field;
  stn_access access;
  stn_nest nest;
  const stn_nest *nests[1];
  stn_program program;
  stn_model *model;
} fixture;

static const char *const source[] = {
    "#define AT(x, y, z) (STN_ORIGIN_0 + (x) * STN_STRIDE_0_0 + (y) * STN_STRIDE_0_1 + (z))",
    "#define BOX long x0, long x1, long y0, long y1, long z0, long z1",
    "kernel void add(global float *u, float a, long b, BOX) {",
    "  const stn_item item = stn_locate((z1 >> 2) - (z0 >> 2) + 1, y1 - y0 + 1, x1 - x0 + 1);",
    "  if (!item.inside) return;",
    "  const long z = 4 * ((z0 >> 2) + item.inner);",
    "  for (long k = max(z, z0); k <= min(z + 3, z1); k++)",
    "    u[AT(x0 + item.outer, y0 + item.middle, k)] += a * b;",
    "}",
    "kernel void sweep(global float *u, float a, long b, BOX) {",
    "  const stn_item item = stn_locate(z1 - z0 + 1, x1 - x0 + 1, 1);",
    "  if (!item.inside) return;",
    "  for (long y = y0; y <= y1; y++) u[AT(x0 + item.middle, y, z0 + item.inner)] += a * b;",
    "}",
    "kernel void measure(global float *u, float a, long b, BOX) {",
    "  if (stn_locate(1, 1, 1).inside) u[AT(0, 0, 0)] = sizeof(stn_index);",
    "}",
    "kernel void poke(global float *u, global const int *pages, long stride, float a, long slot, BOX) {",
    "  const long at = AT(x0, y0, z0);",
    "  if (stn_locate(1, 1, 1).inside)",
    "    u[slot * stride + pages[at / STN_PAGE] * STN_PAGE + at % STN_PAGE] = a;",
    "}",
    NULL};

static void describe(fixture *f, const char *kernel) {
  static const char *const names[PARAMS] = {"nx", "ny", "nz", "nt", "c",  "t0", "t1",
                                            "x0", "x1", "y0", "y1", "z0", "z1"};
  static const stn_axis_info axes[] = {{"x", STN_PLAIN, NX, -1, -1},
                                       {"y", STN_PLAIN, NY, -1, -1},
                                       {"z", STN_PLAIN, NZ, -1, -1},
                                       {"t", STN_TIME, NT, -1, -1}};
  static const stn_type scalar_types[] = {STN_F32, STN_I64};
  *f = (fixture){.layout = {3, {0, 1, 2}, STN_F32, {{HALO, HALO}, {HALO, HALO}, {HALO, HALO}}, {1, 1, 1}},
                 .field = {.name = "u", .where = "", .buffers = 1, .every = -1},
                 .access = {.read = true, .written = true, .slot = -1, .follows = {0, 1, 2}},
                 .nest = {.name = kernel,
                          .where = "",
                          .rank = 3,
                          .brick = {1, 1, 1},
                          .access_count = 1,
                          .scalar_count = 2,
                          .accesses = &f->access,
                          .scalar_types = scalar_types,
                          .bytes = 8},
                 .nests = {&f->nest},
                 .program = {.version = STN_PROGRAM_VERSION,
                             .name = "test",
                             .digest = "",
                             .definitions = "",
                             .time = 3,
                             .param_count = PARAMS,
                             .axis_count = 4,
                             .layout_count = 1,
                             .field_count = 1,
                             .nest_count = 1,
                             .params = f->params,
                             .axes = axes,
                             .layouts = &f->layout,
                             .fields = &f->field,
                             .nests = f->nests,
                             .backend = &stn_opencl_backend,
                             .device_source = source}};
  for (int i = 0; i < PARAMS; i++)
    f->params[i] = (stn_param_info){
        .name = names[i], .where = "", .type = STN_I64, .role = i <= NT ? STN_SIZE : STN_WHOLE};
  if (!strcmp(kernel, "add")) f->nest.brick[2] = WIDE_BRICK;
  if (!strcmp(kernel, "sweep")) f->nest.ordered[1] = true;
}

static void make_paged_history(fixture *f) {
  static const int region[] = {REGION,     REGION + 1, REGION + 2, REGION + 3,
                               REGION + 4, REGION + 5, REGION + 6, REGION + 7};
  f->field.kind = STN_HISTORY;
  f->field.region_boxes = 1;
  f->field.region = region;
}

static void start(fixture *f, stn_index nx, stn_index ny, stn_index nz) {
  const stn_index values[PARAMS] = {nx, ny, nz,     SLOTS, OUTSIDE_VALUE, 0, SLOTS - 1, 0,
                                    1,  0,  ny - 1, 0,     nz - 1};
  f->model = stn_create(&f->program);
  for (int i = 0; i < PARAMS; i++) stn_set_param(f->model, i, STN_I64, (stn_value){.i64 = values[i]});
}

static stn_index entries_of(const fixture *f) {
  const stn_extents extents = stn_extents_of(f->model, 0);
  stn_index entries = 1;
  for (int d = 0; d < extents.rank; d++) entries *= extents.size[d];
  return entries;
}

// Gives neighbouring entries different values, none of them zero.
static int write_pattern(fixture *f) {
  const stn_type type = f->layout.type;
  const size_t count = entries_of(f), size = stn_type_size(type);
  char *data = malloc(count * size);
  for (size_t i = 0; i < count; i++)
    stn_store_value(type, data + i * size,
                    stn_convert_value(type, STN_I64, (stn_value){.i64 = 1 + (int64_t)i % 113}));
  const int code = stn_write(f->model, "u", data, count * size);
  free(data);
  return code;
}

static void launch(fixture *f, float a, stn_index b, const stn_box *box) {
  stn_opencl_backend.launch(f->model, &f->nest, (stn_value[]){{.f32 = a}, {.i64 = b}}, 1, box);
}

static void end(fixture *f) {
  assert_string_equal(stn_error(f->model), "");
  stn_destroy(f->model);
}

static void end_with_error(fixture *f, const char *text) {
  const char *message = stn_error(f->model);
  if (!strstr(message, text)) fail_msg("'%s' lacks '%s'", message, text);
  stn_destroy(f->model);
}

// ---- The buffer as the device holds it, halo included

typedef struct {
  char *data;
  int32_t *pages;
} snapshot;

static snapshot take_snapshot(const fixture *f) {
  const stn_field *field = &f->model->fields[0];
  snapshot copy = {0};
  void *const memory[] = {field->buffers[0], field->pages};
  void *data[2] = {0};
  stn_opencl_backend.finish(f->model);
  for (int i = 0; i < 2 && memory[i]; i++) {
    size_t bytes = 0;
    clGetMemObjectInfo(memory[i], CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    data[i] = malloc(bytes);
    stn_opencl_backend.download(f->model, memory[i], 0, data[i], bytes);
  }
  copy.data = data[0];
  copy.pages = data[1];
  return copy;
}

static void free_snapshot(snapshot *copy) {
  free(copy->data);
  free(copy->pages);
}

static stn_value value_at(const fixture *f, const snapshot *copy, stn_index slot, const stn_index at[3]) {
  const stn_field *field = &f->model->fields[0];
  stn_index offset = field->geometry.origin, lanes = 1;
  for (int d = 2; d >= 0; lanes *= f->layout.fold[d--])
    offset += stn_idiv_i64(at[d], f->layout.fold[d]) * field->geometry.stride[d] +
              stn_mod_i64(at[d], f->layout.fold[d]) * lanes;
  if (copy->pages) offset = (stn_index)copy->pages[offset / STN_PAGE] * STN_PAGE + offset % STN_PAGE;
  offset += slot * field->slot_stride;
  return stn_load_value(f->layout.type, copy->data + offset * stn_type_size(f->layout.type));
}

// Gives each position in turn, halo included, and false after the last.
static bool position_of(const fixture *f, stn_index number, stn_index at[3]) {
  for (int d = 2; d >= 0; d--) {
    const stn_index count = f->model->fields[0].geometry.size[d] + 2 * (stn_index)f->layout.halo[d][0];
    at[d] = number % count - f->layout.halo[d][0];
    number /= count;
  }
  return number == 0;
}

// ---- Launches

static bool holds(const stn_box *box, const stn_index at[3]) {
  for (int d = 0; d < 3; d++)
    if (at[d] < box->first[d] || at[d] > box->last[d]) return false;
  return true;
}

// Launches `times` times, and counts the entries that did not gain exactly what they should.
static int count_misses(fixture *f, const stn_box *box, int times) {
  if (write_pattern(f) != STN_OK) return -1;
  snapshot before = take_snapshot(f);
  int total = 0, misses = 0;
  for (int i = 0; i < times; total += 1 + i++ / 2) launch(f, 0.5F, 2 + i / 2 * 2, box);
  snapshot after = take_snapshot(f);
  stn_index at[3];
  for (stn_index i = 0; position_of(f, i, at); i++)
    misses +=
        value_at(f, &after, 0, at).f64 - value_at(f, &before, 0, at).f64 != (holds(box, at) ? total : 0);
  free_snapshot(&before);
  free_snapshot(&after);
  return misses;
}

static void each_iteration_runs_once(void **state) {
  (void)state;
  static const stn_box boxes[] = {{{0, 0, 0}, {4, 69, 20}},
                                  {{-2, -1, -2}, {6, 70, 21}},
                                  {{3, 5, 7}, {3, 5, 7}},
                                  {{0, 0, 20}, {4, 69, 20}},
                                  {{2, 0, 3}, {2, 69, 4}}};
  for (int variant = 0; variant < 3; variant++) {
    fixture f;
    describe(&f, variant ? "add" : "sweep");
    if (variant == 2) f.nest.bytes = 1 << 20; // makes panels
    start(&f, 5, 70, 21);
    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++)
      assert_int_equal(count_misses(&f, &boxes[i], 1), 0);
    end(&f);
  }
}

static void an_axis_may_need_more_groups_than_one_launch_has(void **state) {
  (void)state;
  fixture f;
  describe(&f, "add");
  memset(f.layout.halo, 0, sizeof f.layout.halo);
  start(&f, 70001, 1, 2);
  assert_int_equal(count_misses(&f, &(stn_box){{0, 0, 0}, {70000, 0, 1}}, 1), 0);
  end(&f);
}

static void long_loops_pass_the_arguments_that_change(void **state) {
  (void)state;
  fixture f;
  describe(&f, "add");
  start(&f, 2, 2, 2);
  assert_int_equal(count_misses(&f, &(stn_box){{0, 0, 0}, {1, 0, 1}}, 700), 0);
  assert_true(f.model->bytes_to_device > 0 && f.model->bytes_from_device > 0);
  assert_non_null(stn_opencl_backend.describe(f.model));
  end(&f);
}

static float index_bytes(fixture *f) {
  float bytes = 0;
  assert_int_equal(write_pattern(f), STN_OK);
  launch(f, 0, 0, &(stn_box){0});
  assert_int_equal(stn_read(f->model, "u", &bytes, sizeof bytes), STN_OK);
  return bytes;
}

static void indices_widen_when_an_axis_passes_31_bits(void **state) {
  (void)state;
  fixture f;
  describe(&f, "measure");
  start(&f, 1, 1, 1);
  assert_true(index_bytes(&f) == 4);
  stn_set(f.model, "nt", 0x1p31);
  assert_true(index_bytes(&f) == 8);
  end(&f);
}

static void *run_an_instance(void *misses) {
  fixture f;
  describe(&f, "add");
  start(&f, 5, 70, 21);
  *(int *)misses = count_misses(&f, &(stn_box){{0, 0, 0}, {4, 69, 20}}, 20);
  stn_destroy(f.model);
  return NULL;
}

// This comes first, so that the threads also race to start the driver.
static void instances_run_on_several_threads(void **state) {
  (void)state;
  enum { THREADS = 4 };
  pthread_t threads[THREADS];
  int misses[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, run_an_instance, &misses[i]), 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < THREADS; i++) assert_int_equal(misses[i], 0);
}

// ---- Boundaries

static stn_value value_by_the_rules(const fixture *f, const snapshot *copy, stn_index slot,
                                    const stn_index at[3]) {
  const stn_type type = f->layout.type;
  stn_index source_at[3];
  stn_found found = {0};
  stn_value value = {0};
  int sign = 1, entry_sign = 1;
  for (int d = 0; d < 3 && !found.ending; d++) {
    const stn_boundary *side = &f->field.boundary[d];
    found = stn_look_up(at[d], f->model->fields[0].geometry.size[d], side->rule[0], side->rule[1],
                        side->staggered);
    source_at[d] = found.index;
    sign *= found.sign;
    entry_sign *= found.entry_sign;
    if (found.ending && side->rule[found.ending > 0] == STN_VALUE)
      value = stn_convert_value(type, STN_I64, (stn_value){.i64 = OUTSIDE_VALUE});
  }
  if (!found.ending) value = value_at(f, copy, slot, source_at);
  if (!found.ending) sign *= entry_sign;
  if (stn_is_real(type)) return (stn_value){.f64 = sign * value.f64};
  return stn_convert_value(type, STN_I64, (stn_value){.i64 = stn_mul_i64(sign, value.i64)});
}

static void assert_rules_hold(const fixture *f) {
  snapshot copy = take_snapshot(f);
  stn_index at[3];
  for (stn_index slot = 0; slot < f->model->fields[0].slots; slot++)
    for (stn_index i = 0; position_of(f, i, at); i++) {
      const stn_value found = value_at(f, &copy, slot, at), expected = value_by_the_rules(f, &copy, slot, at);
      if (stn_is_real(f->layout.type) ? found.f64 != expected.f64 : found.i64 != expected.i64)
        fail_msg("%s entry (%d, %d, %d) of slot %d is wrong", stn_type_name(f->layout.type), (int)at[0],
                 (int)at[1], (int)at[2], (int)slot);
    }
  free_snapshot(&copy);
}

static void set_rules(fixture *f, int choice) {
  static const stn_boundary rules[] = {{.rule = {STN_ODD, STN_VALUE}, .value = {OUTSIDE, OUTSIDE}},
                                       {.rule = {STN_PERIODIC, STN_PERIODIC}},
                                       {.rule = {STN_EVEN, STN_ODD}, .staggered = true},
                                       {.rule = {STN_ZERO, STN_EDGE}},
                                       {.rule = {STN_EVEN_FACE, STN_ODD_FACE}}};
  for (int d = 0; d < 3; d++) f->field.boundary[d] = rules[(choice + 3 * d) % 5];
}

static void every_type_follows_the_rules(void **state) {
  (void)state;
  for (int type = STN_F32; type <= STN_U64; type++) {
    fixture f;
    describe(&f, "add");
    f.layout.type = type;
    f.layout.fold[2] = type % 2 ? 1 : WIDE_BRICK;
    set_rules(&f, type);
    start(&f, 1 + type % 3, 4, 5);
    assert_int_equal(write_pattern(&f), STN_OK);
    assert_rules_hold(&f);
    end(&f);
  }
}

static void a_launch_refreshes_what_it_wrote(void **state) {
  (void)state;
  for (int choice = 0; choice < 5; choice++) {
    fixture f;
    describe(&f, "add");
    set_rules(&f, choice);
    start(&f, 3, 4, 5);
    assert_int_equal(write_pattern(&f), STN_OK);
    launch(&f, 1, 1000, &(stn_box){{0, 0, 0}, {2, 3, 4}});
    assert_rules_hold(&f);
    end(&f);
  }
}

static void a_paged_history_is_written_and_refreshed(void **state) {
  (void)state;
  fixture f;
  describe(&f, "poke");
  make_paged_history(&f);
  f.access.slot = 1;
  f.field.boundary[0] = (stn_boundary){.rule = {STN_ODD, STN_EDGE}};
  f.field.boundary[2] = (stn_boundary){.rule = {STN_EVEN, STN_ODD}, .staggered = true};
  start(&f, 9, 3, 5);
  assert_int_equal(write_pattern(&f), STN_OK);
  launch(&f, 500, 2, &(stn_box){{1, 2, 3}, {1, 2, 3}});
  assert_rules_hold(&f);
  snapshot copy = take_snapshot(&f);
  assert_true(value_at(&f, &copy, 2, (stn_index[]){-1, 2, 4}).f64 == 500);
  assert_true(value_at(&f, &copy, 2, (stn_index[]){6, 2, 3}).f64 == 0);
  free_snapshot(&copy);
  end(&f);
}

// ---- Errors

static void an_unknown_device_is_named(void **state) {
  (void)state;
  fixture f;
  describe(&f, "add");
  start(&f, 1, 1, 1);
  assert_int_equal(stn_select_device(f.model, "abacus"), STN_OK);
  assert_int_equal(write_pattern(&f), STN_ERROR_DEVICE);
  end_with_error(&f, "no OpenCL device matches 'abacus'");
}

static void a_failed_build_shows_the_log(void **state) {
  (void)state;
  fixture f;
  describe(&f, "add");
  f.program.device_source = (const char *const[]){"kernel void add(void) { int a = undeclared_name; }", NULL};
  start(&f, 1, 1, 1);
  assert_int_equal(write_pattern(&f), STN_OK);
  launch(&f, 0, 0, &(stn_box){0});
  end_with_error(&f, "undeclared_name");
}

static void too_much_memory_is_refused(void **state) {
  (void)state;
  fixture f;
  describe(&f, "add");
  start(&f, 1, 1, 1);
  assert_null(stn_opencl_backend.allocate(f.model, (size_t)1 << 50));
  end_with_error(&f, "out of device memory");
}

static void the_list_marks_the_default_device(void **state) {
  (void)state;
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  assert_int_equal(stn_opencl_list_devices(out), 0);
  fclose(out);
  assert_non_null(strstr(text, " (default)\n"));
  assert_non_null(strstr(text, "compute units"));
  free(text);
}

// ---- The cache

static glob_t files_in_cache(void) {
  char pattern[256];
  glob_t files = {0};
  snprintf(pattern, sizeof pattern, "%s/*", getenv("STENCILC_CACHE"));
  glob(pattern, 0, NULL, &files);
  return files;
}

static void empty_cache(void) {
  glob_t files = files_in_cache();
  for (size_t i = 0; i < files.gl_pathc; i++) unlink(files.gl_pathv[i]);
  globfree(&files);
}

// Runs a model, and returns how many cached binaries it wrote. Each is left with the time 0.
static int binaries_written(stn_index ny, bool force_compile) {
  fixture f;
  describe(&f, "add");
  memset(f.layout.halo, 0, sizeof f.layout.halo);
  start(&f, 2, ny, 2);
  f.model->force_compile = force_compile;
  assert_int_equal(count_misses(&f, &(stn_box){{0, 0, 0}, {1, 1, 1}}, 1), 0);
  end(&f);
  glob_t files = files_in_cache();
  int written = 0;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    struct stat status;
    written += !stat(files.gl_pathv[i], &status) && status.st_mtime != 0;
    utimensat(AT_FDCWD, files.gl_pathv[i], (struct timespec[2]){0}, 0);
  }
  globfree(&files);
  return written;
}

static void binaries_are_reused_unless_damaged_or_forced(void **state) {
  (void)state;
  empty_cache();
  assert_int_equal(binaries_written(2, false), 1);
  assert_int_equal(binaries_written(2, false), 0);
  assert_int_equal(binaries_written(2, true), 1);
  glob_t files = files_in_cache();
  FILE *file = fopen(files.gl_pathv[0], "r+b");
  fseek(file, 100, SEEK_SET);
  fputs("damage", file);
  fclose(file);
  utimensat(AT_FDCWD, files.gl_pathv[0], (struct timespec[2]){0}, 0);
  assert_int_equal(binaries_written(2, false), 1);
  assert_int_equal(truncate(files.gl_pathv[0], 50), 0);
  utimensat(AT_FDCWD, files.gl_pathv[0], (struct timespec[2]){0}, 0);
  assert_int_equal(binaries_written(2, false), 1);
  assert_int_equal(binaries_written(40, false), 1);
  globfree(&files);
}

// ---- Oclgrind

static void oclgrind_finds_nothing(void **state) {
  (void)state;
  char log[] = "/tmp/stencilc-oclgrind-XXXXXX";
  const int descriptor = mkstemp(log);
  char *const command[] = {"oclgrind", "--data-races",          "--uniform-writes", "--log",
                           log,        program_invocation_name, "--under-oclgrind", NULL};
  pid_t child;
  int status;
  char report[2000] = "";
  unsetenv("STENCILC_DEVICE");
  assert_int_equal(posix_spawnp(&child, command[0], NULL, NULL, command, environ), 0);
  waitpid(child, &status, 0);
  const ssize_t length = read(descriptor, report, sizeof report - 1);
  close(descriptor);
  unlink(log);
  assert_string_equal(report, "");
  assert_int_equal(length, 0);
  assert_int_equal(status, 0);
}

#define TESTS_FOR_ANY_DEVICE                                                                                 \
  cmocka_unit_test(each_iteration_runs_once), cmocka_unit_test(long_loops_pass_the_arguments_that_change),   \
      cmocka_unit_test(indices_widen_when_an_axis_passes_31_bits),                                           \
      cmocka_unit_test(every_type_follows_the_rules), cmocka_unit_test(a_launch_refreshes_what_it_wrote),    \
      cmocka_unit_test(a_paged_history_is_written_and_refreshed),                                            \
      cmocka_unit_test(an_unknown_device_is_named), cmocka_unit_test(a_failed_build_shows_the_log),          \
      cmocka_unit_test(too_much_memory_is_refused), cmocka_unit_test(the_list_marks_the_default_device)

int main(int argc, char **argv) {
  (void)argv;
  const struct CMUnitTest native[] = {cmocka_unit_test(instances_run_on_several_threads),
                                      TESTS_FOR_ANY_DEVICE,
                                      cmocka_unit_test(an_axis_may_need_more_groups_than_one_launch_has),
                                      cmocka_unit_test(oclgrind_finds_nothing)};
  const struct CMUnitTest simulated[] = {TESTS_FOR_ANY_DEVICE,
                                         cmocka_unit_test(binaries_are_reused_unless_damaged_or_forced)};
  char cache[] = "/tmp/stencilc-cache-XXXXXX";
  if (!mkdtemp(cache) || setenv("STENCILC_CACHE", cache, 1)) return 1;
  const int failures =
      argc > 1 ? cmocka_run_group_tests(simulated, NULL, NULL) : cmocka_run_group_tests(native, NULL, NULL);
  empty_cache();
  rmdir(cache);
  return failures;
}
