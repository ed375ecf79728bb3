// The tiles that the OpenCL runtime chooses for streams, without a driver.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "opencl/range.h"
#include "opencl/tile.h"

static const stn_cl_device gpu = {.type = STN_CL_GPU, .units = 132, .most_items_along = {1024, 1024, 64}};
static const stn_cl_abilities standard = {.local_bytes = 32 << 10};
static const stn_cl_abilities extended = {.local_bytes = 227 << 10, .shuffles = true, .async = true};

// Two steps of a wave equation of order 8, and four of a diffusion of order 2.
static const stn_stream staged = {.staged = true,
                                  .depth = 2,
                                  .rows = 2,
                                  .rim = {{4, 4}, {1, 1}},
                                  .extra_turns = 17,
                                  .reach = {8, 8, 8},
                                  .registers = 22,
                                  .local_vectors = {{304, 120}, {30, 21}},
                                  .operations = {45, 52},
                                  .bytes = {8, 16}};
static const stn_stream blocked = {.depth = 4,
                                   .rows = 3,
                                   .rim = {{4, 4}, {1, 1}},
                                   .extra_turns = 9,
                                   .reach = {4, 4, 4},
                                   .registers = 27,
                                   .local_vectors = {{320, 80}, {32, 8}},
                                   .operations = {0, 51},
                                   .bytes = {0, 8}};

static stn_cl_problem problem_of(const stn_stream *stream, stn_cl_abilities abilities,
                                 const stn_index *size) {
  return (stn_cl_problem){.device = &gpu,
                          .abilities = abilities,
                          .stream = stream,
                          .lanes = 4,
                          .has_rows = true,
                          .most_items = 1024,
                          .size = {size[0], size[1], size[2]}};
}

static void check_tile(const stn_cl_problem *problem) {
  const stn_cl_tile tile = stn_cl_choose_tile(problem);
  const stn_stream *stream = problem->stream;
  const int width = tile.size[STN_Z] + stream->rim[1][0] + stream->rim[1][1];
  assert_in_range(tile.items, 1, problem->most_items);
  assert_int_equal(tile.items * stream->rows,
                   width * (tile.size[STN_Y] + stream->rim[0][0] + stream->rim[0][1]));
  assert_in_range(tile.local_bytes, 1, problem->abilities.local_bytes);
  assert_in_range(tile.most_registers, 4 * stream->registers, 65536 / tile.items);
  assert_true(!tile.shuffles || (32 % width == 0 && tile.items % 32 == 0));
  for (int g = 0; g < STN_GRID; g++) {
    const stn_index side = (stn_index)tile.size[g] * (g == STN_Z ? problem->lanes : 1);
    assert_int_equal(tile.groups[g], (problem->size[g] + side - 1) / side);
    assert_true(g == STN_Z || tile.groups[g] <= STN_CL_MOST_GROUPS);
  }
}

static void every_tile_covers_the_grid_within_the_limits(void **state) {
  (void)state;
  static const stn_index sizes[][STN_GRID] = {{1, 1, 1}, {451, 403, 517}, {1 << 30, 3, 2}, {2, 100000, 7}};
  for (size_t i = 0; i < 4 * sizeof sizes / sizeof *sizes; i++) {
    stn_cl_problem problem =
        problem_of(i % 2 ? &staged : &blocked, i & 2 ? extended : standard, sizes[i / 4]);
    check_tile(&problem);
    problem.most_items = 128;
    problem.wish[STN_X] = 1;
    check_tile(&problem);
  }
}

static void a_wish_is_granted_if_it_fits(void **state) {
  (void)state;
  stn_cl_problem problem = problem_of(&staged, extended, (stn_index[]){512, 512, 512});
  problem.wish[STN_X] = 100;
  problem.wish[STN_Y] = 12;
  problem.wish[STN_Z] = 40;
  assert_memory_equal(stn_cl_choose_tile(&problem).size, ((int[]){100, 12, 10}), sizeof(int[STN_GRID]));
  problem.wish[STN_Y] = problem.wish[STN_Z] = 512;
  check_tile(&problem);
}

static void there_is_no_tile_where_none_fits(void **state) {
  (void)state;
  stn_cl_problem problem = problem_of(&staged, extended, (stn_index[]){512, 512, 512});
  problem.extra_registers = 168;
  assert_int_equal(stn_cl_choose_tile(&problem).items, 0);
  problem = problem_of(&staged, (stn_cl_abilities){.local_bytes = 4096}, problem.size);
  assert_int_equal(stn_cl_choose_tile(&problem).items, 0);
}

static void two_steps_pay_only_with_much_local_memory(void **state) {
  (void)state;
  const stn_nest nest = {.bytes = 20, .operations = 42};
  stn_cl_problem problem = problem_of(&staged, extended, (stn_index[]){512, 512, 512});
  const double flat = staged.depth * stn_cl_flat_cost(&problem, &nest);
  assert_true(stn_cl_choose_tile(&problem).cost < flat);
  problem.abilities = standard;
  assert_true(stn_cl_choose_tile(&problem).cost > flat);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_tile_covers_the_grid_within_the_limits),
                                     cmocka_unit_test(a_wish_is_granted_if_it_fits),
                                     cmocka_unit_test(there_is_no_tile_where_none_fits),
                                     cmocka_unit_test(two_steps_pay_only_with_much_local_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
