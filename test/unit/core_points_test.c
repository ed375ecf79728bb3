// The tables of points "p" on a grid of 5 by 4 nodes, 10 apart, with a footprint along x and a spread
// onto u(x, z).
#include "core_fixture.h"

enum { NX, NZ, SPACING, ORIGIN, COUNT, TWO, WIDTH, FOUR, CELL_COUNT, ENTRY_COUNT, PARAM_COUNT };
enum { X, Z, POINT_AXIS, COORDINATE_AXIS, WEIGHT_AXIS, COLUMN_AXIS, CELL_AXIS, ENTRY_AXIS };
enum { P, U, BASE, WEIGHTS, CELLS, SOURCES, SHARES, FIELD_COUNT };

static const stn_axis_info axes[] = {{"x", STN_SPACE, NX, SPACING, ORIGIN},
                                     {"z", STN_SPACE, NZ, SPACING, ORIGIN},
                                     {"p", .size = COUNT},
                                     {"", .size = TWO},
                                     {"", .size = WIDTH},
                                     {"", .size = FOUR},
                                     {"", .size = CELL_COUNT},
                                     {"", .size = ENTRY_COUNT}};

#define LAYOUT(element, ...)                                                                                 \
  {                                                                                                          \
    .rank = LENGTH(((int[]){__VA_ARGS__})), .axes = {__VA_ARGS__}, .type = (element), .fold = { 1, 1 }       \
  }

static const stn_layout_info layouts[FIELD_COUNT] = {LAYOUT(STN_F64, POINT_AXIS, COORDINATE_AXIS),
                                                     LAYOUT(STN_F32, X, Z),
                                                     LAYOUT(STN_I64, POINT_AXIS),
                                                     LAYOUT(STN_F64, POINT_AXIS, WEIGHT_AXIS),
                                                     LAYOUT(STN_I64, CELL_AXIS, COLUMN_AXIS),
                                                     LAYOUT(STN_I64, ENTRY_AXIS),
                                                     LAYOUT(STN_F64, ENTRY_AXIS)};
static const stn_spread_info spread = {0, U, IDS(X, Z), CELL_COUNT, ENTRY_COUNT, CELLS, SOURCES, SHARES};
static const stn_nest by_point = {
    .id = 0, .placing = STN_BY_POINT, .grid_rank = 2, .anchors = {{.axis = Z}, {.axis = X}}};
static const stn_nest by_cell = {.id = 1, .placing = STN_BY_CELL, .grid_rank = 1, .anchors = {{.axis = Z}}};
static const stn_nest *const nests[] = {&by_point, &by_cell};
static const stn_ids space = IDS(X, Z);

typedef struct {
  Rig rig;
  stn_model *model;
  stn_param_info params[PARAM_COUNT];
  stn_field_info fields[FIELD_COUNT];
  stn_points_info points;
  stn_footprint_info footprint;
} Case;

static void set(Case *c, int param, double value) {
  OK(stn_set_param(c->model, param, STN_F64, (stn_value){.f64 = value}));
}

static void start_case(Case *c, int sinc, stn_boundary along_x, stn_boundary along_z) {
  for (int i = 0; i < PARAM_COUNT; i++)
    c->params[i] = (stn_param_info){
        .name = "", .type = i == SPACING || i == ORIGIN ? STN_F64 : STN_I64, .hidden = i >= CELL_COUNT};
  for (int i = 0; i < FIELD_COUNT; i++)
    c->fields[i] = (stn_field_info){.name = i == P ? "p" : "u",
                                    .where = "m.stn:2:8",
                                    .origin = i > U ? STN_TABLE : STN_DECLARED,
                                    .layout = i,
                                    .buffers = 1};
  c->fields[U].boundary[0] = along_x;
  c->fields[U].boundary[1] = along_z;
  c->points = (stn_points_info){POINT_AXIS, P, false, sinc, space};
  c->footprint = (stn_footprint_info){0, X, along_x.staggered, BASE, WEIGHTS};
  const stn_program program = {.time = -1,
                               .param_count = PARAM_COUNT,
                               .axis_count = LENGTH(axes),
                               .layout_count = FIELD_COUNT,
                               .field_count = FIELD_COUNT,
                               .points_count = 1,
                               .footprint_count = 1,
                               .spread_count = 1,
                               .nest_count = LENGTH(nests),
                               .params = c->params,
                               .axes = axes,
                               .layouts = layouts,
                               .fields = c->fields,
                               .points = &c->points,
                               .footprints = &c->footprint,
                               .spreads = &spread,
                               .nests = nests};
  c->model = start_rig(&c->rig, &program, false);
  const double values[] = {5, 4, 10, 0, 1, 2, sinc ? 2 * sinc : 2, 4};
  for (int i = 0; i < LENGTH(values); i++) set(c, i, values[i]);
}

static int place(Case *c, int count, const double *coordinates) {
  set(c, COUNT, count);
  OK(stn_write(c->model, "p", coordinates, sizeof(double[2]) * count));
  return stn_prepare(c->model);
}

static const stn_value *table(const Case *c, int field) { return stn_view_of(c->model, field, 0).data; }

#define EXPECT_TABLE(c, field, type, ...)                                                                    \
  assert_memory_equal(table(c, field), ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

static const stn_boundary plain;

static void contributions_are_binned_by_cell_in_point_order(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, plain, plain);
  OK(place(&c, 2, (double[]){22.5, 35, 15, 32.5}));
  EXPECT_TABLE(&c, BASE, int64_t, 2, 1);
  EXPECT_TABLE(&c, WEIGHTS, double, 0.75, 0.25, 0.5, 0.5);
  assert_int_equal(c.model->params[CELL_COUNT].i64, 3);
  EXPECT_TABLE(&c, CELLS, int64_t, 1, 3, 0, 1, 2, 3, 1, 3, 3, 3, 3, 4);
  EXPECT_TABLE(&c, SOURCES, int64_t, 1, 0, 1, 0);
  EXPECT_TABLE(&c, SHARES, double, 0.375, 0.375, 0.375, 0.125);
  stop_rig(c.model);
}

static void mirrors_double_cancel_and_fold_weights(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, (stn_boundary){.rule = {STN_EVEN}}, (stn_boundary){.rule = {STN_ODD}});
  OK(place(&c, 1, (double[]){-2.5, -5}));
  assert_int_equal(c.model->params[ENTRY_COUNT].i64, 2);
  EXPECT_TABLE(&c, CELLS, int64_t, 0, 1, 0, 1, 1, 1, 1, 2);
  EXPECT_TABLE(&c, SHARES, double, -0.75, -0.125);
  stop_rig(c.model);
}

static void a_mirrored_last_entry_receives_nothing(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, (stn_boundary){.rule = {STN_ODD, STN_ODD}, .staggered = true}, plain);
  OK(place(&c, 1, (double[]){37.5, -5}));
  EXPECT_TABLE(&c, BASE, int64_t, 3);
  EXPECT_TABLE(&c, CELLS, int64_t, 3, 0, 0, 2);
  EXPECT_TABLE(&c, SHARES, double, 0.375, -0.125);
  stop_rig(c.model);
}

static void sinc_weights_are_windowed(void **state) {
  (void)state;
  // By NumPy's sinc and i0, for a point 0.3 cells past an entry.
  static const double wanted[] = {-0.01782437063229903, 0.0589037521304958,   -0.1631104547276114,
                                  0.8497448284313269,   0.34804791666473495,  -0.10803450344084843,
                                  0.03813828749475122,  -0.009388773773460047};
  Case c;
  start_case(&c, 4, plain, plain);
  OK(place(&c, 2, (double[]){23, 0, 10, 0}));
  for (int k = 0; k < LENGTH(wanted); k++) {
    assert_true(fabs(table(&c, WEIGHTS)[k].f64 - wanted[k]) < 1e-14);
    assert_true(fabs(table(&c, WEIGHTS)[LENGTH(wanted) + k].f64 - (k == 3)) < 1e-14);
  }
  stop_rig(c.model);
}

static void sites_are_sorted_along_the_anchors(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, plain, plain);
  OK(place(&c, 4, (double[]){50, 40, 15, 5, -10, 9, 19, -3}));
  const stn_site wanted[] = {{{0, 0}, 2}, {{0, 1}, 1}, {{0, 1}, 3}, {{3, 4}, 0}};
  assert_int_equal(stn_sites_of(c.model, &by_point)->count, 4);
  assert_memory_equal(stn_sites_of(c.model, &by_point)->sites, wanted, sizeof wanted);
  const stn_site cells[] = {{{0}, 0}, {{0}, 2}, {{0}, 4}, {{1}, 1}, {{1}, 3}, {{1}, 5}};
  assert_int_equal(stn_sites_of(c.model, &by_cell)->count, 6);
  assert_memory_equal(stn_sites_of(c.model, &by_cell)->sites, cells, sizeof cells);
  stop_rig(c.model);
}

static void tables_follow_the_grid_and_nothing_else(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, plain, plain);
  OK(place(&c, 1, (double[]){22.5, 15}));
  const stn_stamp built_at = c.model->state->fields[BASE].changed_at;
  set(&c, SPACING, 10);
  OK(stn_reset(c.model, "u"));
  OK(stn_prepare(c.model));
  assert_int_equal(c.model->state->fields[BASE].changed_at, built_at);
  set(&c, ORIGIN, 10);
  OK(stn_prepare(c.model));
  EXPECT_TABLE(&c, BASE, int64_t, 1);
  OK(place(&c, 0, NULL));
  assert_int_equal(c.model->params[CELL_COUNT].i64, 0);
  assert_int_equal(stn_sites_of(c.model, &by_point)->count, 0);
  stop_rig(c.model);
}

static void stray_and_missing_points_are_named(void **state) {
  (void)state;
  Case c;
  start_case(&c, 0, plain, plain);
  expect_error(c.model, stn_prepare(c.model), STN_ERROR_VALUE,
               "m.stn:2:8: error: the points 'p' have no coordinates");
  expect_error(c.model, place(&c, 2, (double[]){0, 0, 5, 40.5}), STN_ERROR_VALUE,
               "point 1 of 'p', at (5, 40.5), is more than one cell outside the grid along z");
  expect_error(c.model, place(&c, 1, (double[]){NAN, 0}), STN_ERROR_VALUE, "point 0 of 'p', at (nan, 0)");
  OK(place(&c, 1, (double[]){45, 0}));
  set(&c, NX, 4);
  expect_error(c.model, stn_prepare(c.model), STN_ERROR_VALUE, "along x");
  stop_rig(c.model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(contributions_are_binned_by_cell_in_point_order),
      cmocka_unit_test(mirrors_double_cancel_and_fold_weights),
      cmocka_unit_test(a_mirrored_last_entry_receives_nothing),
      cmocka_unit_test(sinc_weights_are_windowed),
      cmocka_unit_test(sites_are_sorted_along_the_anchors),
      cmocka_unit_test(tables_follow_the_grid_and_nothing_else),
      cmocka_unit_test(stray_and_missing_points_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
