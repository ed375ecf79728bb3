// The model 'relax', compiled by stencilc 0.1.0. Edit the model, not this file.
#include "opencl.h"

#include <stencilc/program.h>
#include <stencilc/device_lanes.h>

static const char *const model_source[] = {
  "// The model 'relax', compiled by stencilc 0.1.0. Edit the model, not this file.\n",
  "// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.\n",
  "\n",
  "// From \"relax.stn:4:7\": i parallel, row vectors, cse.\n",
  "kernel void nest_initial_a(\n",
  "    global double *restrict a,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  a += STN_ORIGIN_0;\n",
  "  const stn_index i_first = stn_first0, i_last = stn_last0;\n",
  "  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;\n",
  "  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);\n",
  "  const int cut = !all(inside);\n",
  "  double lanes[STN_LANES_F64];\n",
  "  for (int lane = 0; lane < STN_LANES_F64; lane++) {\n",
  "    const stn_index i_lane = stn_lane_index(i + lane, cut, i_first, i_last);\n",
  "    lanes[lane] = (double)(int64_t)i_lane;\n",
  "  }\n",
  "  const stn_vector_f64 v1 = stn_from_lanes_f64(lanes);\n",
  "  stn_store_f64(&a[i], v1 * v1, cut, inside);\n",
  "}\n",
  "\n",
  "// From \"relax.stn:5:7\": one point, cse.\n",
  "kernel void nest_initial_change(\n",
  "    global double *restrict change) {\n",
  "  const stn_item item = stn_locate(1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index at = 0;\n",
  "  change[at] = 1.0;\n",
  "}\n",
  "\n",
  "// From \"relax.stn:9:5\": chunk parallel, row vectors, cse.\n",
  "kernel void nest_relax_scratch1(\n",
  "    global const double *restrict a,\n",
  "    global double *restrict scratch1,\n",
  "    const int64_t c1,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  a += STN_ORIGIN_0;\n",
  "  scratch1 += STN_ORIGIN_2;\n",
  "  const stn_index chunk_first = stn_first0, chunk_last = stn_last0;\n",
  "  const stn_item item = stn_locate((chunk_last - stn_brick_start(chunk_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index chunk = stn_brick_start(chunk_first, STN_LANES_F64) + item.inner * STN_LANES_F64;\n",
  "  const stn_mask_f64 inside = stn_row_mask_f64(chunk_first - chunk, chunk_last - chunk);\n",
  "  const int cut = !all(inside);\n",
  "  double lanes[STN_LANES_F64];\n",
  "  for (int lane = 0; lane < STN_LANES_F64; lane++) {\n",
  "    const stn_index chunk_lane = stn_lane_index(chunk + lane, cut, chunk_first, chunk_last);\n",
  "    double v1 = (double)-INFINITY;\n",
  "    for (stn_index i = (int64_t)chunk_lane * 1024; i <= stn_min_i64(c1, (int64_t)chunk_lane * 1024 + 1023); i++) {\n",
  "      v1 = stn_max_f64(v1, fabs(a[i - 1] + a[i + 1] - 2.0 * a[i]));\n",
  "    }\n",
  "    lanes[lane] = v1;\n",
  "  }\n",
  "  const stn_vector_f64 v2 = stn_from_lanes_f64(lanes);\n",
  "  stn_store_f64(&scratch1[chunk], v2, cut, inside);\n",
  "}\n",
  "\n",
  "// From \"relax.stn:9:5\": one point, cse.\n",
  "kernel void nest_relax_change(\n",
  "    global const double *restrict scratch1,\n",
  "    global double *restrict change,\n",
  "    const int64_t c1) {\n",
  "  scratch1 += STN_ORIGIN_2;\n",
  "  const stn_item item = stn_locate(1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  double v1 = (double)-INFINITY;\n",
  "  for (stn_index chunk = 0; chunk <= c1; chunk++) {\n",
  "    v1 = stn_max_f64(v1, scratch1[chunk]);\n",
  "  }\n",
  "  const stn_index at = 0;\n",
  "  change[at] = v1;\n",
  "}\n",
  "\n",
  "// From \"relax.stn:10:5\": i parallel, row vectors, cse.\n",
  "kernel void nest_relax_scratch2(\n",
  "    global const double *restrict a,\n",
  "    global double *restrict scratch2,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  a += STN_ORIGIN_0;\n",
  "  scratch2 += STN_ORIGIN_0;\n",
  "  const stn_index i_first = stn_first0, i_last = stn_last0;\n",
  "  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;\n",
  "  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);\n",
  "  const int cut = !all(inside);\n",
  "  stn_store_f64(&scratch2[i],\n",
  "      0.5 * stn_load_f64(&a[i]) + 0.25 * (stn_row_f64(&a[i], -1) + stn_row_f64(&a[i], 1)), cut, inside);\n",
  "}\n",
  "\n",
  "// From \"relax.stn:10:5\": i parallel, row vectors, cse.\n",
  "kernel void nest_relax_a(\n",
  "    global const double *restrict scratch2,\n",
  "    global double *restrict a,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  scratch2 += STN_ORIGIN_0;\n",
  "  a += STN_ORIGIN_0;\n",
  "  const stn_index i_first = stn_first0, i_last = stn_last0;\n",
  "  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;\n",
  "  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);\n",
  "  const int cut = !all(inside);\n",
  "  stn_store_f64(&a[i], stn_load_f64(&scratch2[i]), cut, inside);\n",
  "}\n",
  "\n",
  "// From \"relax.stn:12:3\": i rising, cse.\n",
  "kernel void nest_relax_a_2(\n",
  "    global double *restrict a,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  a += STN_ORIGIN_0;\n",
  "  const stn_index i_first = stn_first0, i_last = stn_last0;\n",
  "  const stn_item item = stn_locate(1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  for (stn_index i = i_first; i <= i_last; i++) {\n",
  "    a[i] = a[i] + a[i - 1];\n",
  "  }\n",
  "}\n",
  NULL};

static const stn_nest nest_initial_a_info = {
  .name = "nest_initial_a", .where = "relax.stn:4:7", .id = 0,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F64},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .written = true, .follows = {0}}, // a
  },
  .operations = 2, .bytes = 8,
};

static const stn_nest nest_initial_change_info = {
  .name = "nest_initial_change", .where = "relax.stn:5:7", .id = 1,
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 1, .buffer = 0, .slot = -1, .written = true}, // change
  },
  .operations = 0, .bytes = 0,
};

static const stn_nest nest_relax_scratch1_info = {
  .name = "nest_relax_scratch1", .where = "relax.stn:9:5", .id = 2,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F64},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .read = true}, // a
    {.field = 2, .buffer = 0, .slot = -1, .written = true, .follows = {0}}, // scratch1
  },
  .scalar_count = 1, .scalar_types = (const stn_type[]){STN_I64},
  .operations = 1007, .bytes = 8,
};

static const stn_nest nest_relax_change_info = {
  .name = "nest_relax_change", .where = "relax.stn:9:5", .id = 3,
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 2, .buffer = 0, .slot = -1, .read = true}, // scratch1
    {.field = 1, .buffer = 0, .slot = -1, .written = true}, // change
  },
  .scalar_count = 1, .scalar_types = (const stn_type[]){STN_I64},
  .operations = 1000, .bytes = 0,
};

static const stn_nest nest_relax_scratch2_info = {
  .name = "nest_relax_scratch2", .where = "relax.stn:10:5", .id = 4,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F64},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .read = true}, // a
    {.field = 3, .buffer = 0, .slot = -1, .written = true, .follows = {0}}, // scratch2
  },
  .operations = 4, .bytes = 16,
};

static const stn_nest nest_relax_a_info = {
  .name = "nest_relax_a", .where = "relax.stn:10:5", .id = 5,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F64},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 3, .buffer = 0, .slot = -1, .read = true}, // scratch2
    {.field = 0, .buffer = 0, .slot = -1, .written = true, .follows = {0}}, // a
  },
  .operations = 0, .bytes = 16,
};

static const stn_nest nest_relax_a_2_info = {
  .name = "nest_relax_a_2", .where = "relax.stn:12:3", .id = 6,
  .rank = 1, .ordered = {true}, .brick = {1},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .read = true, .written = true, .follows = {0}}, // a
  },
  .operations = 1, .bytes = 16,
};

static stn_value model_default(const stn_value *params, int param) {
  const int64_t ni = params[0].i64;
  if (param == 0) {
    return (stn_value){.i64 = 32};
  }
  if (param == 1) {
    return (stn_value){.i64 = (ni + 1023) / 1024};
  }
  return (stn_value){0};
}

static void initial_a(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const int64_t ni = params[0].i64;
  {
    const stn_index boxes[] = {0, ni - 1};
    stn_launch(model, &nest_initial_a_info, NULL, 1, boxes);
  }
  (void)(step);
}

static void initial_change(stn_model *model, stn_index step) {
  {
    stn_launch(model, &nest_initial_change_info, NULL, 1, NULL);
  }
  (void)(step);
}

static void kernel_relax(stn_model *model) {
  const stn_value *const params = stn_params(model);
  const int64_t ni = params[0].i64;
  const int64_t number_of_chunks = params[1].i64;
  while (stn_running(model)) {
    if (!(stn_peek(model, 1, 0).f64 > 0.001)) {
      break;
    }
    {
      const stn_value scalars[] = {{.i64 = ni - 1}};
      const stn_index boxes[] = {0, number_of_chunks - 1};
      stn_launch(model, &nest_relax_scratch1_info, scalars, 1, boxes);
    }
    {
      const stn_value scalars[] = {{.i64 = number_of_chunks - 1}};
      stn_launch(model, &nest_relax_change_info, scalars, 1, NULL);
    }
    {
      const stn_index boxes[] = {0, ni - 1};
      stn_launch(model, &nest_relax_scratch2_info, NULL, 1, boxes);
    }
    {
      const stn_index boxes[] = {0, ni - 1};
      stn_launch(model, &nest_relax_a_info, NULL, 1, boxes);
    }
  }
  {
    const stn_index boxes[] = {0, ni - 1};
    stn_launch(model, &nest_relax_a_2_info, NULL, 1, boxes);
  }
}

static const stn_param_info model_params[] = {
  {.name = "ni", .where = "relax.stn:3:6", .type = STN_I64, .role = STN_SIZE,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "number of chunks", .where = "relax.stn:9:5", .type = STN_I64, .role = STN_COUNT, .hidden = true,
   .has_default = true, .default_type = STN_I64, .reads = {1, (const int[]){0}}},
};

static const stn_axis_info model_axes[] = {
  {.name = "i", .kind = STN_PLAIN, .size = 0, .spacing = -1, .origin = -1},
  {.name = "chunk", .kind = STN_PLAIN, .size = 1, .spacing = -1, .origin = -1},
};

static const stn_layout_info model_layouts[] = {
  {.type = STN_F64, .rank = 1, .axes = {0}, .halo = {{1, 1}}, .fold = {STN_LANES_F64}},
  {.type = STN_F64, .rank = 0},
  {.type = STN_F64, .rank = 1, .axes = {1}, .halo = {{0, 0}}, .fold = {STN_LANES_F64}},
};

static const stn_field_info model_fields[] = {
  {.name = "a", .where = "relax.stn:4:7", .kind = STN_FIELD, .origin = STN_DECLARED,
   .layout = 0, .buffers = 1, .every = -1,
   .initialise = initial_a, .reads_params = {1, (const int[]){0}},
   .reads_fields = {0, NULL}},
  {.name = "change", .where = "relax.stn:5:7", .kind = STN_FIELD, .origin = STN_DECLARED,
   .layout = 1, .buffers = 1, .every = -1,
   .initialise = initial_change, .reads_params = {0, NULL},
   .reads_fields = {0, NULL}},
  {.name = "scratch1", .where = "relax.stn:9:5", .kind = STN_FIELD, .origin = STN_TEMPORARY,
   .layout = 2, .buffers = 1, .every = -1},
  {.name = "scratch2", .where = "relax.stn:10:5", .kind = STN_FIELD, .origin = STN_TEMPORARY,
   .layout = 0, .buffers = 1, .every = -1},
};

static const stn_nest *const model_nests[] = {
  &nest_initial_a_info,
  &nest_initial_change_info,
  &nest_relax_scratch1_info,
  &nest_relax_change_info,
  &nest_relax_scratch2_info,
  &nest_relax_a_info,
  &nest_relax_a_2_info,
};

static const stn_kernel_info model_kernels[] = {
  {"relax", kernel_relax},
};

static const stn_program model_program = {
  .version = 1, .name = "relax", .digest = "d4718248416157fc",
  .definitions = "",
  .time = -1, .evaluate = model_default, .check = NULL, .flush_denormals = true,
  .param_count = 2, .params = model_params,
  .axis_count = 2, .axes = model_axes,
  .layout_count = 3, .layouts = model_layouts,
  .field_count = 4, .fields = model_fields,
  .nest_count = 7, .nests = model_nests,
  .kernel_count = 1, .kernels = model_kernels,
  .backend = &stn_opencl_backend, .device_source = model_source,
};

stn_model *relax_create(void) { return stn_create(&model_program); }
