#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/cache.h"
#include "driver/make_rule.h"
#include "driver/model_name.h"
#include "driver/options.h"
#include "driver/process.h"
#include "io/atomic.h"

#define WORDS(...)                                                                                           \
  ((StringList){.items = (const char *[]){__VA_ARGS__}, .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})

static int make_context(void **state) { return !(*state = calloc(1, sizeof(Context))); }

static int free_context(void **state) {
  context_release(*state);
  free(*state);
  return 0;
}

typedef struct {
  StringList arguments;
  Options options;
} Parse;

static void parse_into(Context *ctx, void *argument) {
  Parse *parse = argument;
  parse->options = parse_options(ctx, parse->arguments);
}

static Options parsed(Context *ctx, StringList arguments) {
  Parse parse = {.arguments = arguments};
  if (context_try(ctx, parse_into, &parse)) fail_msg("%s", ctx->message);
  return parse.options;
}

static void assert_refused(Context *ctx, const char *message, StringList arguments) {
  Parse parse = {.arguments = arguments};
  assert_int_equal(context_try(ctx, parse_into, &parse), 2);
  if (!strstr(ctx->message, message)) fail_msg("'%s' is not in %s", message, ctx->message);
}

static void assert_words(StringList found, StringList expected) {
  assert_int_equal(found.count, expected.count);
  for (int i = 0; i < found.count && i < expected.count; i++)
    assert_string_equal(found.items[i], expected.items[i]);
}

static void defaults_are_openmp_at_level_two(void **state) {
  const Options options = parsed(*state, WORDS("models/wave.stn", "-o", "out.c"));
  assert_int_equal(options.command, COMMAND_COMPILE);
  assert_string_equal(options.compile.target, "openmp");
  assert_string_equal(options.compile.name, "wave");
  assert_int_equal(options.compile.level, 2);
  assert_false(options.compile.with_main);
}

static void values_follow_an_equals_sign_or_a_space(void **state) {
  const Options options = parsed(*state, WORDS("-Da=1", "-D", "b=2", "-D=c", "-Ione", "-I", "two",
                                               "--target=c", "--layout", "rows", "--disable=x", "--disable",
                                               "y,z", "--passes=", "-O1", "-oout.c", "--", "-m.stn"));
  assert_words(options.compile.front.definitions, WORDS("a=1", "b=2", "c"));
  assert_words(options.compile.front.include_folders, WORDS("one", "two"));
  assert_string_equal(options.compile.target, "c");
  assert_string_equal(options.compile.layout, "rows");
  assert_string_equal(options.compile.disabled, "x,y,z");
  assert_string_equal(options.compile.passes, "");
  assert_int_equal(options.compile.level, 1);
  assert_string_equal(options.output, "out.c");
  assert_string_equal(options.compile.front.path, "-m.stn");
}

static void run_options_are_forwarded_and_their_levels_kept(void **state) {
  const Options options = parsed(*state, WORDS("tune", "--in=u[t-1]=a.npy", "m.stn", "--out", "u=b[0].npy",
                                               "-O0", "--print", "v.x[t-2]", "--force-compile"));
  assert_words(options.run_arguments, WORDS("--in", "u[t-1]=a.npy", "--out", "u=b[0].npy", "--print",
                                            "v.x[t-2]", "--force-compile", "--tune"));
  assert_words(options.compile.front.kept_levels, WORDS("u[t-1]", "v.x[t-2]"));
  assert_true(options.force_compile && options.compile.with_main);
}

static void wrong_command_lines_say_what_is_wrong(void **state) {
  assert_refused(*state, "did you mean '--target'?", WORDS("m.stn", "--traget=c"));
  assert_refused(*state, "did you mean '--profile'?", WORDS("run", "m.stn", "-profile"));
  assert_refused(*state, "did you mean 'run'?", WORDS("rnu", "m.stn"));
  assert_refused(*state, "'run' must come first", WORDS("-O0", "run", "m.stn"));
  assert_refused(*state, "-O0, -O1 and -O2", WORDS("m.stn", "-O3"));
  assert_refused(*state, "'--spill' is not supported", WORDS("run", "m.stn", "--spill=here"));
  assert_refused(*state, "'--target' needs a value", WORDS("m.stn", "--target"));
  assert_refused(*state, "'-o' needs a value", WORDS("m.stn", "-o", "--main"));
  assert_refused(*state, "'--main' takes no value", WORDS("m.stn", "--main=yes"));
  assert_refused(*state, "'--set' is an option of 'stencilc run'", WORDS("m.stn", "--set", "a=1"));
  assert_refused(*state, "'stencilc run' does not take '-o'", WORDS("run", "m.stn", "-o", "out.c"));
  assert_refused(*state, "more than one model", WORDS("a.stn", "b.stn"));
  assert_refused(*state, "no model", WORDS("run"));
  assert_refused(*state, "give -o", WORDS("m.stn"));
  assert_refused(*state, "--check needs -o", WORDS("m.stn", "--check"));
  assert_refused(*state, "-MP needs -MD", WORDS("m.stn", "-o", "out.c", "-MP"));
  assert_refused(*state, "not a C identifier", WORDS("run", "m.stn", "--name=a-b"));
  assert_refused(*state, "prefix", WORDS("run", "m.stn", "--name=stn"));
}

static void any_file_name_gives_an_identifier(void **state) {
  assert_string_equal(default_model_name(*state, "a.b/my shot-2.v1.stn"), "my_shot_2_v1");
  assert_string_equal(default_model_name(*state, "2d.stn"), "model_2d");
  assert_string_equal(default_model_name(*state, "mod\xc3\xa8le.stn"), "mod_le");
  assert_string_equal(default_model_name(*state, "stn.stn"), "model_stn");
  assert_string_equal(default_model_name(*state, "a.b/wave"), "wave");
  assert_string_equal(default_model_name(*state, ".stn"), "model");
}

static void make_rules_escape_their_paths(void **state) {
  assert_string_equal(make_rule(*state, "my out.c", WORDS("a$.stn", "b#.stn"), true),
                      "my\\ out.c: a$$.stn \\\n b\\#.stn\nb\\#.stn:\n");
}

static void variables_split_into_words(void **state) {
  StringList words = {0};
  setenv("CC", " ccache  '/my tools/gcc' -DA=\\\"b\\\" ", 1);
  assert_true(add_words_of_variable(*state, &words, "CC"));
  assert_words(words, WORDS("ccache", "/my tools/gcc", "-DA=\"b\""));
  setenv("CC", " ", 1);
  assert_false(add_words_of_variable(*state, &words, "CC"));
}

static void add_entry(Context *ctx, const char *folder, const char *key, time_t used) {
  const char *program = format(ctx, "%s/new", folder), bytes[1000] = {0};
  assert_true(stn_atomic_write(program, bytes, sizeof bytes));
  assert_int_equal(chmod(program, S_IRWXU), 0);
  cache_add(ctx, folder, key, program);
  const struct timespec times[] = {{used, 0}, {used, 0}};
  assert_int_equal(utimensat(AT_FDCWD, cache_path(ctx, folder, key), times, 0), 0);
}

static void the_cache_drops_what_went_unused_for_longest(void **state) {
  char folder[] = "/tmp/stencilc-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  add_entry(*state, folder, "old but used", 100);
  add_entry(*state, folder, "old", 200);
  add_entry(*state, folder, "recent", 300);
  assert_true(cache_holds(*state, folder, "old but used"));
  cache_trim(*state, folder, 2500);
  assert_true(cache_holds(*state, folder, "old but used"));
  assert_true(cache_holds(*state, folder, "recent"));
  assert_false(cache_holds(*state, folder, "old"));

  assert_int_equal(rename(cache_path(*state, folder, "recent"), cache_path(*state, folder, "rival!")), 0);
  assert_false(cache_holds(*state, folder, "rival!"));
  cache_trim(*state, folder, 0);
  assert_int_equal(rmdir(folder), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_context, free_context)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(defaults_are_openmp_at_level_two),
      TEST(values_follow_an_equals_sign_or_a_space),
      TEST(run_options_are_forwarded_and_their_levels_kept),
      TEST(wrong_command_lines_say_what_is_wrong),
      TEST(any_file_name_gives_an_identifier),
      TEST(make_rules_escape_their_paths),
      TEST(variables_split_into_words),
      TEST(the_cache_drops_what_went_unused_for_longest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
