// Run options, atomic files, saved states and the tuning store, on a small model given as tables.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/atomic.h"
#include "io/command.h"
#include "io/state_folder.h"
#include "tuning/tuning.h"

// space x; param c; param id: u64; field a(x); kernel rest {}
enum { NX, DX, OX, C, ID, PARAMS };
static const stn_param_info params[PARAMS] = {
    [NX] = {.name = "nx", .where = "m:1:1", .type = STN_I64, .role = STN_SIZE},
    [DX] = {.name = "dx", .where = "m:1:1", .type = STN_F64, .has_default = true, .default_type = STN_I64},
    [OX] = {.name = "ox", .where = "m:1:1", .type = STN_F64, .has_default = true, .default_type = STN_I64},
    [C] = {.name = "c", .where = "m:2:1", .type = STN_F64, .has_default = true, .default_type = STN_I64},
    [ID] = {.name = "id", .where = "m:3:1", .type = STN_U64, .has_default = true, .default_type = STN_I64},
};

static stn_value one(const stn_value *values, int param) {
  (void)values;
  (void)param;
  return (stn_value){.i64 = 1};
}

static void rest(stn_model *model) { (void)model; }

static const stn_program program = {
    .version = STN_PROGRAM_VERSION,
    .name = "m",
    .digest = "abc",
    .definitions = "n=3\nnn=4\n",
    .time = -1,
    .param_count = PARAMS,
    .axis_count = 1,
    .layout_count = 1,
    .field_count = 1,
    .kernel_count = 1,
    .params = params,
    .axes = &(const stn_axis_info){"x", STN_SPACE, NX, DX, OX},
    .layouts = &(const stn_layout_info){.rank = 1, .type = STN_F32, .fold = {1}},
    .fields = &(const stn_field_info){.name = "a", .where = "m:4:1", .buffers = 1, .every = -1},
    .kernels = &(const stn_kernel_info){"rest", rest},
    .evaluate = one,
    .backend = &stn_host_backend,
};

static const float values[3] = {1.5F, -2, 3e-40F};

static int enter_scratch_folder(void **state) {
  char *folder = *state = strdup("/tmp/stencilc-test-XXXXXX");
  return !folder || !mkdtemp(folder) || chdir(folder) || setenv("STENCILC_CACHE", "cache/new", 1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static int remove_scratch_folder(void **state) {
  int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  free(*state);
  return failed;
}

static void put(const char *path, const char *text) {
  assert_true(stn_atomic_write(path, text, strlen(text)));
}

typedef struct {
  char text[1024];
} contents;

static contents get(const char *path) {
  contents result = {0};
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_true(fread(result.text, 1, sizeof result.text - 1, file) > 0);
  fclose(file);
  return result;
}

static int count_files(const char *folder) {
  DIR *listing = opendir(folder);
  int count = -2;
  while (listing && readdir(listing)) count++;
  if (listing) closedir(listing);
  return count;
}

static void expect_error(stn_model *model, int code, const char *part) {
  assert_int_not_equal(code, STN_OK);
  const char *message = stn_error(model);
  if (!strstr(message, part)) fail_msg("\"%s\" lacks \"%s\"", message, part);
}

// ---- Options

static void options_take_either_form(void **state) {
  (void)state;
  stn_model *model = stn_create(&program);
  char *argv[] = {"m",          "--set=c=-2.5", "--set",    "id=18446744073709551615", "--steps", "-3..+4",
                  "--tile=4,0", "--out",        "a=x=y.npy"};
  stn_command command;
  assert_int_equal(stn_parse_command(model, sizeof argv / sizeof *argv, argv, &command), STN_OK);
  assert_true(command.settings[0].value.f64 == -2.5 && command.settings[1].value.u64 == UINT64_MAX);
  assert_true(command.first_step == -3 && command.last_step == 4);
  assert_true(command.tile_count == 2 && command.tile[0] == 4 && command.kernel_count == 1);
  assert_string_equal(command.outputs[0].path, "x=y.npy");
  stn_free_command(&command);
  stn_destroy(model);
}

static void wrong_options_are_named(void **state) {
  (void)state;
  static char *const cases[][2] = {
      {"--se", "unknown option '--se'"},
      {"--set", "needs NAME=VALUE"},
      {"--set=c", "expects NAME=VALUE"},
      {"--set=c=1x", "must be a number"},
      {"--set=id=-1", "does not fit"},
      {"--set=nx=1.5", "does not fit"},
      {"--set=cc=1", "'cc'"},
      {"--steps=1...2", "A..B"},
      {"--steps=5", "A..B"},
      {"--tile=1,", "DEPTH"},
      {"--tile=1,2,3", "too many"},
      {"--profile=1", "takes no value"},
      {"--in=a=v.SGY", "SEG-Y"},
      {"--kernel=rest,other", "'other'"},
      {"--load=d", "--steps or --kernel"},
      {"--print=b", "'b'"},
      {"--plot=a=a.npy", "use --out"},
  };
  stn_model *model = stn_create(&program);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    stn_command command;
    int code = stn_parse_command(model, 2, (char *[]){"m", cases[i][0]}, &command);
    assert_int_equal(code, STN_ERROR_USAGE);
    expect_error(model, code, cases[i][1]);
    stn_free_command(&command);
  }
  stn_destroy(model);
}

// ---- Atomic files

static void a_discarded_file_leaves_no_trace(void **state) {
  (void)state;
  put("file", "old");
  stn_atomic_file file;
  assert_true(stn_atomic_open(&file, "file"));
  fputs("new", file.stream);
  assert_true(stn_atomic_close(&file, true));
  stn_atomic_discard(&file);
  assert_true(stn_atomic_can_write("other"));
  assert_string_equal(get("file").text, "old");
  assert_int_equal(count_files("."), 1);
  assert_true(!stn_atomic_can_write("missing/file") && errno == ENOENT);
  assert_true(!stn_atomic_can_write(".") && errno == EISDIR);
}

static void links_and_permissions_survive(void **state) {
  (void)state;
  assert_false(mkdir("folder", 0700) || symlink("../target", "folder/link"));
  put("folder/link", "first");
  assert_false(chmod("target", 0640));
  put("folder/link", "second");
  struct stat status;
  assert_true(!lstat("folder/link", &status) && S_ISLNK(status.st_mode));
  assert_true(!stat("target", &status) && (status.st_mode & 0777) == 0640);
  assert_string_equal(get("target").text, "second");
}

// ---- Saved states

static void save(const char *folder) {
  stn_model *model = stn_create(&program);
  assert_false(stn_set(model, "nx", 3) || stn_set(model, "c", 0.1) ||
               stn_write(model, "a", values, sizeof values));
  assert_int_equal(stn_save(model, folder), STN_OK);
  stn_destroy(model);
}

static void expect_saved_values(stn_model *model) {
  float got[3];
  double c = 0;
  assert_false(stn_read(model, "a", got, sizeof got) || stn_get(model, "c", &c));
  assert_memory_equal(got, values, sizeof got);
  assert_true(c == 0.1);
}

static void a_state_replaces_everything_in_a_model(void **state) {
  (void)state;
  save("deep/state");
  assert_string_equal(get("deep/state/" STN_MANIFEST_NAME).text,
                      "stencilc state 1\nmodel abc\ndefine n=3\ndefine nn=4\ngeneration 1\n"
                      "param nx set 0000000000000003 3\nparam dx default 3ff0000000000000 1\n"
                      "param ox default 3ff0000000000000 1\nparam c set 3fb999999999999a 0.1\n"
                      "param id default 0000000000000001 1\nfield a input 1 (3,)\nend\n");
  stn_model *model = stn_create(&program);
  assert_false(stn_set(model, "nx", 2) || stn_set(model, "dx", 5) || stn_write(model, "a", values, 8));
  assert_int_equal(stn_load(model, "deep/state"), STN_OK);
  expect_saved_values(model);
  assert_false(stn_param_given(model, DX));
  stn_destroy(model);
}

static void a_save_removes_only_its_own_old_files(void **state) {
  (void)state;
  save("state");
  static const char *const others[] = {"state/a.npy", "state/stencilc-1.a.npy",
                                       "state/stencilc-1.a.0.npy.copy", "state/stencilc-1.a.old.npy",
                                       "state/stencilc-1"};
  for (int i = 0; i < 5; i++) put(others[i], "mine");
  put("state/stencilc-2.a.0.npy", "left by a crash");
  stn_model *model = stn_create(&program);
  assert_int_equal(stn_load(model, "state"), STN_OK);
  expect_saved_values(model);
  assert_int_equal(stn_save(model, "state"), STN_OK);
  for (int i = 0; i < 5; i++) assert_string_equal(get(others[i]).text, "mine");
  assert_int_equal(count_files("state"), 5 + 2);
  assert_false(access("state/stencilc-3.a.0.npy", R_OK));
  stn_destroy(model);
}

static void another_model_or_definition_is_refused(void **state) {
  (void)state;
  save("state");
  static const char *const cases[][3] = {
      {"abcd", "n=3\nnn=4\n", "another model"},
      {"abc", "n=3\nnn=40\n", "'nn' was 4 and is now 40"},
      {"abc", "nn=4", "'n' was 3 and is now undefined"},
      {"abc", "n=3\nnn=4\nM=1\n", "'M' was undefined and is now 1"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    stn_program other = program;
    other.digest = cases[i][0];
    other.definitions = cases[i][1];
    stn_model *model = stn_create(&other);
    expect_error(model, stn_load(model, "state"), cases[i][2]);
    stn_destroy(model);
  }
}

static void a_manifest_cut_anywhere_is_refused_and_costs_nothing(void **state) {
  (void)state;
  save("state");
  stn_model *model = stn_create(&program);
  assert_int_equal(stn_load(model, "state"), STN_OK);
  for (size_t length = strlen(get("state/" STN_MANIFEST_NAME).text); length-- > 0;) {
    assert_false(truncate("state/" STN_MANIFEST_NAME, (off_t)length));
    expect_error(model, stn_load(model, "state"), "cannot load from state");
  }
  expect_saved_values(model);
  stn_destroy(model);
}

// ---- The tuning store

static bool is_tuned(const stn_program *variant, double size, stn_index tile[1 + STN_RANK]) {
  stn_model *model = stn_create(variant);
  assert_false(stn_set(model, "nx", size) || stn_prepare(model));
  bool found = stn_tuning_find(model, tile);
  stn_destroy(model);
  return found;
}

static int five(void) { return 5; }

static void tuning_is_kept_by_model_machine_and_size_class(void **state) {
  (void)state;
  stn_index tile[1 + STN_RANK] = {0};
  assert_false(is_tuned(&program, 100, tile));
  assert_int_equal(count_files("."), 0);
  stn_model *model = stn_create(&program);
  assert_false(stn_set(model, "nx", 100) || stn_prepare(model));
  char *path = stn_tuning_store(model, (stn_index[1 + STN_RANK]){6, 48});
  stn_destroy(model);
  assert_true(is_tuned(&program, 64, tile) && is_tuned(&program, 127, tile) && tile[0] == 6 && tile[1] == 48);
  assert_false(is_tuned(&program, 63, tile) || is_tuned(&program, 128, tile));
  stn_program edited = program, threaded = program;
  edited.digest = "abd";
  threaded.most_threads = five;
  assert_false(is_tuned(&edited, 100, tile) || is_tuned(&threaded, 100, tile));
  for (size_t length = strlen(get(path).text); length-- > 0;) {
    assert_false(truncate(path, (off_t)length));
    assert_false(is_tuned(&program, 100, tile));
  }
  free(path);
}

#define IN_SCRATCH_FOLDER(test)                                                                              \
  cmocka_unit_test_setup_teardown(test, enter_scratch_folder, remove_scratch_folder)

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(options_take_either_form),
      cmocka_unit_test(wrong_options_are_named),
      IN_SCRATCH_FOLDER(a_discarded_file_leaves_no_trace),
      IN_SCRATCH_FOLDER(links_and_permissions_survive),
      IN_SCRATCH_FOLDER(a_state_replaces_everything_in_a_model),
      IN_SCRATCH_FOLDER(a_save_removes_only_its_own_old_files),
      IN_SCRATCH_FOLDER(another_model_or_definition_is_refused),
      IN_SCRATCH_FOLDER(a_manifest_cut_anywhere_is_refused_and_costs_nothing),
      IN_SCRATCH_FOLDER(tuning_is_kept_by_model_machine_and_size_class),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
