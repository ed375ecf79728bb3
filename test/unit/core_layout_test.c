// Layouts, ghosts, pages and transfers, on models of one field.
#include <pthread.h>

#include "core_fixture.h"

#define MOST_RANK 3
#define MOST_BOXES 2

enum {
  STEPS = MOST_RANK,
  LOW_VALUE,
  HIGH_VALUE,
  BOUNDS,
  PARAM_COUNT = BOUNDS + MOST_BOXES * (MOST_RANK + 1) * 2
};

// The field "u". Parameters 0 to MOST_RANK - 1 are its sizes.
typedef struct {
  Rig rig;
  stn_model *model;
  stn_param_info params[PARAM_COUNT];
  stn_axis_info axes[MOST_RANK + 1];
  stn_layout_info layout;
  stn_field_info field;
  int region[PARAM_COUNT - BOUNDS];
  stn_index values[PARAM_COUNT];
  stn_index slots, slot_entries;
  char *dense; // what was written
} Case;

static void start_case(Case *c, bool as_device) {
  for (int i = 0; i < PARAM_COUNT; i++) c->params[i] = (stn_param_info){.name = "p", .type = STN_I64};
  for (int d = 0; d <= MOST_RANK; d++) c->axes[d] = (stn_axis_info){.name = "x", .size = d};
  for (int d = 0; d < MOST_RANK; d++) c->layout.axes[d] = d;
  for (int i = 0; i < LENGTH(c->region); i++) c->region[i] = BOUNDS + i;
  c->field.name = "u";
  c->field.where = "m.stn:1:7";
  c->field.buffers = 1;
  c->field.every = -1;
  c->field.region = c->region;
  const stn_program program = {.time = STEPS,
                               .param_count = PARAM_COUNT,
                               .axis_count = MOST_RANK + 1,
                               .layout_count = 1,
                               .field_count = 1,
                               .params = c->params,
                               .axes = c->axes,
                               .layouts = &c->layout,
                               .fields = &c->field};
  c->model = start_rig(&c->rig, &program, as_device);
  for (int i = 0; i < PARAM_COUNT; i++)
    OK(stn_set_param(c->model, i, STN_I64, (stn_value){.i64 = c->values[i]}));
}

static size_t entry_size(const Case *c) { return stn_type_size(c->layout.type); }
static size_t dense_bytes(const Case *c) { return (size_t)(c->slots * c->slot_entries) * entry_size(c); }

static stn_value number(const Case *c, stn_index whole) {
  return stn_convert_value(c->layout.type, STN_I64, (stn_value){.i64 = whole});
}

static void write_random_data(Case *c, uint64_t *seed) {
  c->slots = c->field.kind == STN_HISTORY ? c->values[STEPS] : 1;
  c->slot_entries = 1;
  for (int d = 0; d < c->layout.rank; d++) c->slot_entries *= c->values[d];
  c->dense = malloc(dense_bytes(c) + 1);
  for (stn_index i = 0; i < c->slots * c->slot_entries; i++)
    stn_store_value(c->layout.type, c->dense + i * entry_size(c), number(c, draw(seed, 1, 30000)));
  OK(stn_write(c->model, "u", c->dense, dense_bytes(c)));
}

static void stop_case(Case *c) {
  free(c->dense);
  stop_rig(c->model);
}

static void draw_dimension(Case *c, int d, uint64_t *seed) {
  stn_boundary *boundary = &c->field.boundary[d];
  c->values[d] = draw(seed, 1, draw(seed, 0, 1) ? 4 : 19);
  boundary->staggered = draw(seed, 0, 2) == 0;
  for (int side = 0; side < 2; side++) {
    c->layout.halo[d][side] = draw(seed, 0, 5);
    boundary->rule[side] = draw(seed, STN_ZERO, boundary->staggered ? STN_ODD : STN_ODD_FACE);
    boundary->value[side] = LOW_VALUE + side;
  }
}

static void start_random_case(Case *c, uint64_t *seed) {
  static const int folds[][MOST_RANK] = {{1, 1, 1}, {1, 1, 16}, {1, 1, 4}, {4, 4, 1}, {2, 2, 2}, {1, 1, 64}};
  *c = (Case){.layout = {.rank = draw(seed, 0, MOST_RANK), .type = draw(seed, STN_F32, STN_U64)}};
  const int *fold = folds[draw(seed, 0, LENGTH(folds) - 1)] + MOST_RANK - c->layout.rank;
  for (int d = 0; d < c->layout.rank; d++) {
    c->layout.fold[d] = fold[d];
    draw_dimension(c, d, seed);
  }
  c->field.kind = draw(seed, 0, 2) ? STN_FIELD : STN_HISTORY;
  c->field.region_boxes = draw(seed, 0, 1) ? 0 : draw(seed, 1, MOST_BOXES);
  c->values[STEPS] = draw(seed, 0, 3);
  c->values[LOW_VALUE] = 7;
  c->values[HIGH_VALUE] = -300;
  for (int i = BOUNDS; i < PARAM_COUNT; i += 2) {
    c->values[i] = draw(seed, -2, 3);
    c->values[i + 1] = draw(seed, 0, 20);
  }
  start_case(c, draw(seed, 0, 1));
  write_random_data(c, seed);
}

static bool in_region(const Case *c, stn_index slot, const stn_index *index) {
  const stn_index *bounds = c->values + BOUNDS;
  for (int box = 0; box < c->field.region_boxes; box++) {
    bool inside = true;
    for (int d = c->field.kind == STN_HISTORY ? -1 : 0; d < c->layout.rank; d++, bounds += 2)
      inside &= (d < 0 ? slot : index[d]) >= bounds[0] && (d < 0 ? slot : index[d]) <= bounds[1];
    if (inside) return true;
  }
  return c->field.region_boxes == 0;
}

static char *dense_entry(const Case *c, char *dense, stn_index slot, const stn_index *index) {
  for (int d = 0; d < MOST_RANK && d < c->layout.rank; d++) slot = slot * c->values[d] + index[d];
  return dense + slot * (stn_index)entry_size(c);
}

static stn_value with_sign(const Case *c, int sign, stn_value value) {
  return stn_is_real(c->layout.type) ? (stn_value){.f64 = sign * value.f64}
                                     : number(c, stn_mul_i64(sign, value.i64));
}

static stn_value expected_at(const Case *c, stn_index slot, const stn_index *index) {
  stn_index source[MOST_RANK] = {0}, stored[MOST_RANK] = {0};
  int sign = 1, entry_sign = 1;
  for (int d = 0; d < c->layout.rank; d++) {
    const stn_boundary *b = &c->field.boundary[d];
    const stn_found found = stn_look_up(index[d], c->values[d], b->rule[0], b->rule[1], b->staggered);
    const int side = found.ending > 0;
    sign *= found.sign;
    entry_sign *= found.entry_sign;
    if (found.ending)
      return with_sign(c, sign, number(c, b->rule[side] == STN_VALUE ? c->values[LOW_VALUE + side] : 0));
    source[d] = found.index;
    stored[d] = found.stored;
  }
  if (!in_region(c, slot, source) || !in_region(c, slot, stored)) return number(c, 0);
  return with_sign(c, sign * entry_sign,
                   stn_load_value(c->layout.type, dense_entry(c, c->dense, slot, source)));
}

static void expect_entry(const Case *c, const char *entry, stn_index slot, const stn_index *index) {
  const stn_value got = stn_load_value(c->layout.type, entry), wanted = expected_at(c, slot, index);
  assert_true(stn_is_real(c->layout.type) ? got.f64 == wanted.f64 : got.i64 == wanted.i64);
}

static stn_box grid_of(const Case *c, bool with_halo) {
  stn_box box = {0};
  for (int d = 0; d < c->layout.rank; d++) {
    box.first[d] = with_halo ? -c->layout.halo[d][0] : 0;
    box.last[d] = c->values[d] - 1 + (with_halo ? c->layout.halo[d][1] : 0);
  }
  return box;
}

#define EACH_POSITION(c, box, index)                                                                         \
  for (stn_index index[MOST_RANK] = {(box).first[0], (box).first[1], (box).first[2]}, more = 1; more;        \
       more = next_position(index, &(box), (c)->layout.rank))

static void check_memory(const Case *c) {
  const stn_box all = grid_of(c, true);
  for (stn_index slot = 0; slot < c->slots; slot++) {
    EACH_POSITION(c, all, index) { expect_entry(c, entry_at(c->model, 0, 0, slot, index), slot, index); }
  }
}

static void check_read(const Case *c) {
  const stn_box grid = grid_of(c, false);
  char *read = malloc(dense_bytes(c) + 1);
  OK(stn_read(c->model, "u", read, dense_bytes(c)));
  for (stn_index slot = 0; slot < c->slots; slot++) {
    EACH_POSITION(c, grid, index) { expect_entry(c, dense_entry(c, read, slot, index), slot, index); }
  }
  free(read);
}

static void written_fields_conform(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int trial = 0; trial < 1500; trial++) {
    Case c;
    start_random_case(&c, &seed);
    check_memory(&c);
    check_read(&c);
    stop_case(&c);
  }
}

// Does what a nest does to a box of one slot.
static void store_box(Case *c, stn_index slot, const stn_box *box, uint64_t *seed) {
  EACH_POSITION(c, *box, index) {
    if (!in_region(c, slot, index)) continue;
    const stn_value value = number(c, draw(seed, 1, 30000));
    stn_store_value(c->layout.type, dense_entry(c, c->dense, slot, index), value);
    stn_store_value(c->layout.type, entry_at(c->model, 0, 0, slot, index), value);
  }
  const stn_view view = stn_view_of(c->model, 0, 0);
  if (stn_has_images(c->model, 0)) stn_refresh_images(c->model, 0, &view, slot, box);
}

static void images_follow_any_box(void **state) {
  (void)state;
  uint64_t seed = 2;
  for (int trial = 0; trial < 1500; trial++) {
    Case c;
    start_random_case(&c, &seed);
    stn_box box = {0};
    for (int d = 0; d < c.layout.rank; d++) {
      box.first[d] = draw(&seed, 0, (int)c.values[d] - 1);
      box.last[d] = draw(&seed, (int)box.first[d], (int)c.values[d] - 1);
    }
    if (c.slots > 0) store_box(&c, c.slots - 1, &box, &seed);
    check_memory(&c);
    stop_case(&c);
  }
}

static void constants_follow_their_parameters(void **state) {
  (void)state;
  uint64_t seed = 3;
  for (int trial = 0; trial < 300; trial++) {
    Case c;
    start_random_case(&c, &seed);
    c.values[LOW_VALUE] = 0;
    c.values[HIGH_VALUE] = 11;
    for (int i = LOW_VALUE; i <= HIGH_VALUE; i++)
      OK(stn_set_param(c.model, i, STN_I64, (stn_value){.i64 = c.values[i]}));
    OK(stn_prepare(c.model));
    check_memory(&c);
    stop_case(&c);
  }
}

static Case cube(stn_index size, int halo, const int fold[MOST_RANK]) {
  Case c = {.layout = {.rank = MOST_RANK, .type = STN_F32}};
  for (int d = 0; d < MOST_RANK; d++) {
    c.values[d] = size;
    c.layout.halo[d][0] = c.layout.halo[d][1] = halo;
    c.layout.fold[d] = fold[d];
  }
  return c;
}

static size_t buffer_bytes(const Case *c) { return c->model->state->fields[0].storage->bytes; }

static void large_grids_are_compact_and_spread_over_cache_sets(void **state) {
  (void)state;
  static const int folds[][MOST_RANK] = {{1, 1, 16}, {1, 1, 8}, {4, 4, 1}, {1, 1, 1}};
  for (int i = 0; i < LENGTH(folds); i++) {
    Case c = cube(512, 4, folds[i]);
    start_case(&c, false);
    OK(stn_prepare(c.model));
    const stn_geometry *geometry = &c.model->fields[0].geometry;
    assert_int_equal(c.rig.allocations, 0);
    assert_true(6 * buffer_bytes(&c) < 3500000000U);
    assert_int_equal(geometry->origin % 16, 0);
    assert_int_equal(geometry->stride[0] % 32, 16);
    assert_int_equal(geometry->stride[1] % 32, 16);
    stop_case(&c);
  }
}

static void a_low_halo_shares_no_brick_with_entries(void **state) {
  (void)state;
  for (stn_index size = 1; size < 40; size++) {
    Case c = cube(size, 4, (const int[]){1, 1, 16});
    start_case(&c, false);
    OK(stn_prepare(c.model));
    assert_true(c.model->fields[0].geometry.stride[1] - 16 >= size);
    stop_case(&c);
  }
}

static void scalar_layouts_without_halo_are_dense(void **state) {
  (void)state;
  Case c = cube(256, 0, (const int[]){1, 1, 1});
  c.field.kind = STN_HISTORY;
  c.values[STEPS] = 3;
  start_case(&c, false);
  OK(stn_prepare(c.model));
  const stn_index strides[] = {65536, 256, 1};
  assert_memory_equal(c.model->fields[0].geometry.stride, strides, sizeof strides);
  assert_int_equal(c.model->fields[0].slot_stride, 1 << 24);
  stop_case(&c);
}

static void a_region_takes_only_its_pages(void **state) {
  (void)state;
  Case c = cube(256, 4, (const int[]){1, 1, 16});
  c.field.region_boxes = 1;
  memcpy(c.values + BOUNDS, (stn_index[]){0, 9, 0, 255, 0, 255}, 6 * sizeof(stn_index));
  start_case(&c, false);
  OK(stn_prepare(c.model));
  assert_in_range(buffer_bytes(&c), 10 * 256 * 256 * 4, 10 * 256 * 256 * 4 + 256);
  stop_case(&c);
}

static void overflowing_sizes_are_refused(void **state) {
  (void)state;
  static const stn_index sizes[] = {1 << 19, 1 << 22, INT64_C(1) << 32, INT64_MAX};
  for (int i = 0; i < LENGTH(sizes); i++) {
    Case c = cube(sizes[i], 4, (const int[]){4, 4, 1});
    start_case(&c, false);
    expect_error(c.model, stn_prepare(c.model), STN_ERROR_VALUE, "m.stn:1:7: error: 'u' is too large");
    stop_case(&c);
  }
}

typedef struct {
  void (*work)(void *);
  void *argument;
} Job;

static void *run_job(void *job) {
  ((Job *)job)->work(((Job *)job)->argument);
  return NULL;
}

static int two_threads(void) { return 2; }

static void team_of_two(int threads, void (*work)(void *), void *argument) {
  assert_int_equal(threads, 2);
  pthread_t other;
  Job job = {work, argument};
  assert_int_equal(pthread_create(&other, NULL, run_job, &job), 0);
  work(argument);
  pthread_join(other, NULL);
}

static int take_chunk(void *position, void *entries, size_t count) {
  assert_memory_equal(*(float **)position, entries, count * sizeof(float));
  *(float **)position += count;
  return STN_OK;
}

static int give_chunk(void *position, void *entries, size_t count) {
  memcpy(entries, *(float **)position, count * sizeof(float));
  *(float **)position += count;
  return STN_OK;
}

static void long_histories_move_in_chunks_on_threads(void **state) {
  (void)state;
  uint64_t seed = 4;
  for (int as_device = 0; as_device < 2; as_device++) {
    Case c = cube(37, 1, (const int[]){4, 4, 1});
    c.field.kind = STN_HISTORY;
    c.values[STEPS] = 25;
    start_case(&c, as_device);
    c.rig.program.team = team_of_two;
    c.rig.program.most_threads = two_threads;
    write_random_data(&c, &seed);
    OK(stn_reset(c.model, "u"));
    char *position = c.dense;
    OK(stn_write_chunks(c.model, (stn_item){0, 0}, give_chunk, (void *)&position));
    check_memory(&c);
    position = c.dense;
    OK(stn_read_chunks(c.model, (stn_item){0, 0}, take_chunk, (void *)&position));
    assert_ptr_equal(position, c.dense + dense_bytes(&c));
    stop_case(&c);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(written_fields_conform),
      cmocka_unit_test(images_follow_any_box),
      cmocka_unit_test(constants_follow_their_parameters),
      cmocka_unit_test(large_grids_are_compact_and_spread_over_cache_sets),
      cmocka_unit_test(a_low_halo_shares_no_brick_with_entries),
      cmocka_unit_test(scalar_layouts_without_halo_are_dense),
      cmocka_unit_test(a_region_takes_only_its_pages),
      cmocka_unit_test(overflowing_sizes_are_refused),
      cmocka_unit_test(long_histories_move_in_chunks_on_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
