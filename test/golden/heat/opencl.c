// The model 'heat', compiled by stencilc 0.1.0. Edit the model, not this file.
#include "opencl.h"

#include <stencilc/program.h>
#include <stencilc/device_lanes.h>

static const char *const model_source[] = {
  "// The model 'heat', compiled by stencilc 0.1.0. Edit the model, not this file.\n",
  "// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.\n",
  "\n",
  "// From \"heat.stn:5:7\": x parallel, row vectors, cse.\n",
  "kernel void nest_initial_u(\n",
  "    global float *restrict u,\n",
  "    const double ox,\n",
  "    const double dx,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  u += STN_ORIGIN_0;\n",
  "  const stn_index x_first = stn_first0, x_last = stn_last0;\n",
  "  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;\n",
  "  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);\n",
  "  const int cut = !all(inside);\n",
  "  float lanes[STN_LANES_F32];\n",
  "  for (int lane = 0; lane < STN_LANES_F32; lane++) {\n",
  "    const stn_index x_lane = stn_lane_index(x + lane, cut, x_first, x_last);\n",
  "    lanes[lane] = (float)sin(3.141592653589793 * (ox + (double)(int64_t)x_lane * dx));\n",
  "  }\n",
  "  const stn_vector_f32 v1 = stn_from_lanes_f32(lanes);\n",
  "  stn_store_f32(&u[x], v1, cut, inside);\n",
  "}\n",
  "\n",
  "// From \"heat.stn:8:3\": x parallel, row vectors, cse, tiled.\n",
  "kernel void nest_diffuse_u(\n",
  "    global const float *restrict u,\n",
  "    global float *restrict u_new,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  u += STN_ORIGIN_0;\n",
  "  u_new += STN_ORIGIN_0;\n",
  "  const stn_index x_first = stn_first0, x_last = stn_last0;\n",
  "  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;\n",
  "  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);\n",
  "  const int cut = !all(inside);\n",
  "  stn_store_f32(&u_new[x], stn_load_f32(&u[x]), cut, inside);\n",
  "}\n",
  "\n",
  "// From \"heat.stn:10:13\": x parallel, row vectors, cse, tiled.\n",
  "kernel void nest_diffuse_u_2(\n",
  "    global const float *restrict u,\n",
  "    global float *restrict u_new,\n",
  "    const float c1,\n",
  "    const long stn_first0, const long stn_last0) {\n",
  "  u += STN_ORIGIN_0;\n",
  "  u_new += STN_ORIGIN_0;\n",
  "  const stn_index x_first = stn_first0, x_last = stn_last0;\n",
  "  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);\n",
  "  if (!item.inside) {\n",
  "    return;\n",
  "  }\n",
  "  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;\n",
  "  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);\n",
  "  const int cut = !all(inside);\n",
  "  const stn_vector_f32 v1 = stn_load_f32(&u[x]);\n",
  "  stn_store_f32(&u_new[x], v1 + c1 * (0.5f * (stn_row_f32(&u[x], -1) + stn_row_f32(&u[x], 1)) - v1), cut,\n",
  "      inside);\n",
  "}\n",
  NULL};

static const stn_nest nest_initial_u_info = {
  .name = "nest_initial_u", .where = "heat.stn:5:7", .id = 0,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F32},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .written = true, .follows = {0}}, // u
  },
  .scalar_count = 2, .scalar_types = (const stn_type[]){STN_F64, STN_F64},
  .operations = 105, .bytes = 4,
};

static const stn_nest nest_diffuse_u_info = {
  .name = "nest_diffuse_u", .where = "heat.stn:8:3", .id = 1,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F32},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{0, 0}}}, // u
    {.field = 0, .buffer = 1, .slot = -1, .written = true, .follows = {0}, .local = true, .reach = {{0, 0}}}, // u_new
  },
  .operations = 0, .bytes = 8,
  .placing = STN_BY_INDEX, .list = 0, .grid_rank = 1, .anchors = {{0, 0, 1, -1}},
};

static const stn_nest nest_diffuse_u_2_info = {
  .name = "nest_diffuse_u_2", .where = "heat.stn:10:13", .id = 2,
  .rank = 1, .ordered = {false}, .brick = {STN_LANES_F32},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{1, 1}}}, // u
    {.field = 0, .buffer = 1, .slot = -1, .written = true, .follows = {0}, .local = true, .reach = {{0, 0}}}, // u_new
  },
  .scalar_count = 1, .scalar_types = (const stn_type[]){STN_F32},
  .operations = 5, .bytes = 8,
  .placing = STN_BY_INDEX, .list = 0, .grid_rank = 1, .anchors = {{0, 0, 1, -1}},
};

static stn_value model_default(const stn_value *params, int param) {
  const int64_t nx = params[0].i64;
  if (param == 0) {
    return (stn_value){.i64 = 64};
  }
  if (param == 1) {
    return (stn_value){.f64 = 1.0 / (double)(nx - 1)};
  }
  if (param == 2) {
    return (stn_value){.i64 = 0};
  }
  if (param == 3) {
    return (stn_value){.i64 = 100};
  }
  if (param == 4) {
    return (stn_value){.f64 = 0.0001};
  }
  if (param == 5) {
    return (stn_value){.i64 = 1};
  }
  return (stn_value){0};
}

static void initial_u(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const double ox = params[2].f64;
  const double dx = params[1].f64;
  const int64_t nx = params[0].i64;
  {
    const stn_value scalars[] = {{.f64 = ox}, {.f64 = dx}};
    const stn_index boxes[] = {0, nx - 1};
    stn_launch(model, &nest_initial_u_info, scalars, 1, boxes);
  }
  (void)(step);
}

static void kernel_diffuse(stn_model *model) {
  const stn_value *const params = stn_params(model);
  const int64_t nt = params[3].i64;
  const int64_t nx = params[0].i64;
  const double dt = params[4].f64;
  const double conductivity = params[5].f64;
  const double dx = params[1].f64;
  stn_index step_first = 0;
  stn_index step_last = nt - 1;
  stn_begin_steps(model, &step_first, &step_last);
  for (int64_t step = step_first; step <= step_last && stn_running(model); step++) {
    {
      const stn_index boxes[] = {0, 0, stn_min_i64(nx - 1, nx - 2) + 1, nx - 1};
      stn_launch(model, &nest_diffuse_u_info, NULL, 2, boxes);
    }
    {
      const stn_value scalars[] = {{.f32 = (float)(2.0 * (dt * conductivity / (dx * dx)))}};
      const stn_index boxes[] = {1, stn_min_i64(nx - 1, nx - 2)};
      stn_launch(model, &nest_diffuse_u_2_info, scalars, 1, boxes);
    }
    stn_advance(model, 0 /* u */);
    stn_end_step(model);
  }
}

static const stn_param_info model_params[] = {
  {.name = "nx", .where = "heat.stn:2:7", .type = STN_I64, .role = STN_SIZE,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "dx", .where = "heat.stn:2:7", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_F64, .reads = {1, (const int[]){0}}},
  {.name = "ox", .where = "heat.stn:2:7", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "nt", .where = "heat.stn:3:6", .type = STN_I64, .role = STN_COUNT,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "dt", .where = "heat.stn:3:6", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_F64, .reads = {0, NULL}},
  {.name = "conductivity", .where = "heat.stn:4:7", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
};

static const stn_axis_info model_axes[] = {
  {.name = "x", .kind = STN_SPACE, .size = 0, .spacing = 1, .origin = 2},
  {.name = "t", .kind = STN_TIME, .size = 3, .spacing = 4, .origin = -1},
};

static const stn_layout_info model_layouts[] = {
  {.type = STN_F32, .rank = 1, .axes = {0}, .halo = {{1, 1}}, .fold = {STN_LANES_F32}},
};

static const stn_field_info model_fields[] = {
  {.name = "u", .where = "heat.stn:5:7", .kind = STN_LEVELS, .origin = STN_DECLARED,
   .layout = 0, .buffers = 2, .every = -1, .direction = 1, .depth = 0,
   .initialise = initial_u, .reads_params = {3, (const int[]){0, 2, 1}},
   .reads_fields = {0, NULL}},
};

static const stn_nest *const model_nests[] = {
  &nest_initial_u_info,
  &nest_diffuse_u_info,
  &nest_diffuse_u_2_info,
};

static const stn_kernel_info model_kernels[] = {
  {"diffuse", kernel_diffuse},
};

static const stn_program model_program = {
  .version = 1, .name = "heat", .digest = "07f245ad039c6e7c",
  .definitions = "",
  .time = 1, .evaluate = model_default, .check = NULL, .flush_denormals = true,
  .param_count = 6, .params = model_params,
  .axis_count = 2, .axes = model_axes,
  .layout_count = 1, .layouts = model_layouts,
  .field_count = 1, .fields = model_fields,
  .nest_count = 3, .nests = model_nests,
  .kernel_count = 1, .kernels = model_kernels,
  .backend = &stn_opencl_backend, .device_source = model_source,
};

stn_model *heat_create(void) { return stn_create(&model_program); }
