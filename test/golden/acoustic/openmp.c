// The model 'acoustic', compiled by stencilc 0.1.0. Edit the model, not this file.
#include "openmp.h"

#include <stencilc/program.h>
#include <stencilc/openmp.h>
#define STN_VECTOR_MATH
#include <stencilc/vector.h>

// From "acoustic.stn:6:8": shot parallel, cse, threaded.
static void nest_initial_shot_run(const stn_call *call, const stn_box *box) {
  double *restrict const shot_2 = call->views[0].data;
  const stn_index shot_stride = call->views[0].stride[0];
  const stn_index shot_first = box->first[0], shot_last = box->last[0];
  const double v1 = 200.0;
  const double v2 = 20.0;
  for (stn_index shot = shot_first; shot <= shot_last; shot++) {
    shot_2[shot * shot_stride] = v1;
    shot_2[shot * shot_stride + 1] = v2;
  }
}

// From "acoustic.stn:7:8": line parallel, cse, threaded.
static void nest_initial_line_run(const stn_call *call, const stn_box *box) {
  double *restrict const line_2 = call->views[0].data;
  const stn_index line_stride = call->views[0].stride[0];
  const stn_index line_first = box->first[0], line_last = box->last[0];
  const double v2 = 20.0;
  for (stn_index line = line_first; line <= line_last; line++) {
    const double v1 = (double)(100 * line);
    line_2[line * line_stride] = v1;
    line_2[line * line_stride + 1] = v2;
  }
}

// From "acoustic.stn:9:7": x parallel, z parallel, row vectors, cse, threaded.
STN_INLINE void nest_initial_vp_body(const stn_call *call, const stn_box *box, const int cut) {
  float *restrict const vp = call->views[0].data;
  const stn_index x_stride = call->views[0].stride[0];
  const double oz = call->scalars[0].f64;
  const double dz = call->scalars[1].f64;
  const stn_index x_first = box->first[0], x_last = box->last[0];
  const stn_index z_first = box->first[1], z_last = box->last[1];
  for (stn_index x = x_first; x <= x_last; x++) {
    for (stn_index z = stn_brick_start(z_first, STN_LANES_F32); z <= z_last; z += STN_LANES_F32) {
      const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
      float lanes[STN_LANES_F32];
      for (int lane = 0; lane < STN_LANES_F32; lane++) {
        const stn_index z_lane = stn_lane_index(z + lane, cut, z_first, z_last);
        lanes[lane] = (float)(oz + (double)z_lane * dz < 200.0 ? 1.5 : 2.5);
      }
      const stn_vector_f32 v1 = stn_from_lanes_f32(lanes);
      const stn_index at = x * x_stride + z;
      stn_store_f32(&vp[at], v1, cut, inside);
    }
  }
}
static void nest_initial_vp_run(const stn_call *call, const stn_box *box) { nest_initial_vp_body(call, box, 1); }

// From "acoustic.stn:11:9": t parallel, shot parallel, cse, threaded.
static void nest_initial_wavelet_run(const stn_call *call, const stn_box *box) {
  float *restrict const wavelet = call->views[0].data;
  const stn_index wavelet_slot = call->views[0].slot_stride;
  const double dt = call->scalars[0].f64;
  const stn_index t_first = box->first[0], t_last = box->last[0];
  const stn_index shot_first = box->first[1], shot_last = box->last[1];
  for (stn_index t = t_first; t <= t_last; t++) {
    const float v1 = (float)sin(0.1 * ((double)t * dt));
    for (stn_index shot = shot_first; shot <= shot_last; shot++) {
      (wavelet + t * wavelet_slot)[shot] = v1;
    }
  }
}

// From "acoustic.stn:17:11": x parallel, z parallel, row vectors, cse, threaded.
STN_INLINE void nest_initial_hoisted1_body(const stn_call *call, const stn_box *box, const int cut) {
  const float *restrict const vp = call->views[0].data;
  float *restrict const hoisted1 = call->views[1].data;
  const stn_index x_stride = call->views[0].stride[0];
  const stn_index x_first = box->first[0], x_last = box->last[0];
  const stn_index z_first = box->first[1], z_last = box->last[1];
  for (stn_index x = x_first; x <= x_last; x++) {
    for (stn_index z = stn_brick_start(z_first, STN_LANES_F32); z <= z_last; z += STN_LANES_F32) {
      const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
      const stn_index at = x * x_stride + z;
      const stn_vector_f32 v1 = stn_load_f32(&vp[at]);
      stn_store_f32(&hoisted1[at], v1 * v1, cut, inside);
    }
  }
}
static void nest_initial_hoisted1_run(const stn_call *call, const stn_box *box) { nest_initial_hoisted1_body(call, box, 1); }

// From "acoustic.stn:17:11": x parallel, z parallel, row vectors, cse, main and remainder, threaded, tiled.
STN_INLINE void nest_forward_u_body(const stn_call *call, const stn_box *box, const int cut) {
  const float *restrict const hoisted1 = call->views[0].data;
  const float *restrict const u = call->views[1].data;
  float *restrict const u_new = call->views[2].data;
  const stn_index x_stride = call->views[1].stride[0];
  const float c1 = call->scalars[0].f32;
  const float c2 = call->scalars[1].f32;
  const float c3 = call->scalars[2].f32;
  const stn_index x_first = box->first[0], x_last = box->last[0];
  const stn_index z_first = box->first[1], z_last = box->last[1];
  for (stn_index x = x_first; x <= x_last; x++) {
    for (stn_index z = stn_brick_start(z_first, STN_LANES_F32); z <= z_last; z += STN_LANES_F32) {
      const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
      const stn_index at = x * x_stride + z;
      const stn_vector_f32 v1 = stn_held_f32(stn_load_f32(&u[at - 2 * x_stride]) + stn_load_f32(&u[at + 2 * x_stride]));
      const stn_vector_f32 v2 = stn_held_f32(stn_load_f32(&u[at - x_stride]) + stn_load_f32(&u[at + x_stride]));
      const stn_vector_f32 v3 = stn_held_f32(v2 - 0.0625f * v1);
      const stn_vector_f32 v4 = stn_load_f32(&u[at]);
      const stn_vector_f32 v5 = stn_held_f32(c1 * v3 - c2 * v4);
      const stn_vector_f32 v6 = stn_held_f32(stn_row_f32(&u[at], -2) + stn_row_f32(&u[at], 2));
      const stn_vector_f32 v7 = stn_held_f32(stn_row_f32(&u[at], -1) + stn_row_f32(&u[at], 1));
      const stn_vector_f32 v8 = stn_held_f32(v7 - 0.0625f * v6);
      const stn_vector_f32 v9 = stn_held_f32(v5 + c3 * v8);
      const stn_vector_f32 v10 = stn_held_f32(stn_load_f32(&hoisted1[at]) * v9 - stn_load_f32(&u_new[at]));
      const stn_vector_f32 v11 = stn_held_f32(v10 + 2.0f * v4);
      stn_store_alone_f32(&u_new[at], v11, cut, inside);
    }
  }
}
static void nest_forward_u_run(const stn_call *call, const stn_box *box) { nest_forward_u_body(call, box, 1); }
static void nest_forward_u_main(const stn_call *call, const stn_box *box) { nest_forward_u_body(call, box, 0); }

// From "acoustic.stn:18:5": cell parallel, cse, threaded, tiled by cell.
static void nest_forward_u_2_run(const stn_call *call, const stn_box *box) {
  float *restrict const u_new = call->views[0].data;
  const int64_t *restrict const shot_u_cells = call->views[1].data;
  const double *restrict const shot_u_weights = call->views[2].data;
  const float *restrict const wavelet = call->views[3].data;
  const stn_index wavelet_slot = call->views[3].slot_stride;
  const int64_t *restrict const shot_u_sources = call->views[4].data;
  const float *restrict const vp = call->views[5].data;
  const stn_index x_stride = call->views[0].stride[0];
  const stn_index cell_stride = call->views[1].stride[0];
  const int64_t step = call->scalars[0].i64;
  const float c2 = call->scalars[1].f32;
  const stn_index cell_first = box->first[0], cell_last = box->last[0];
  for (stn_index cell = cell_first; cell <= cell_last; cell++) {
    const int64_t v1 = shot_u_cells[cell * cell_stride];
    const int64_t v2 = shot_u_cells[cell * cell_stride + 1];
    const float v4 = vp[v1 * x_stride + v2];
    const float v5 = v4 * v4;
    double v3 = 0.0;
    for (stn_index share = shot_u_cells[cell * cell_stride + 2]; share <= stn_add_i64(shot_u_cells[cell * cell_stride + 3], -1); share++) {
      const double v6 = shot_u_weights[share] * (double)(c2 * (wavelet + step * wavelet_slot)[shot_u_sources[share]] * v5);
      v3 = v3 + v6;
    }
    u_new[v1 * x_stride + v2] = (float)((double)u_new[v1 * x_stride + v2] + v3);
  }
}

// From "acoustic.stn:19:5": x parallel, z parallel, row vectors, cse, main and remainder, threaded, tiled.
STN_INLINE void nest_forward_u_3_body(const stn_call *call, const stn_box *box, const int cut) {
  float *restrict const u_new = call->views[0].data;
  const stn_index x_stride = call->views[0].stride[0];
  const stn_index x_first = box->first[0], x_last = box->last[0];
  const stn_index z_first = box->first[1], z_last = box->last[1];
  for (stn_index x = x_first; x <= x_last; x++) {
    for (stn_index z = stn_brick_start(z_first, STN_LANES_F32); z <= z_last; z += STN_LANES_F32) {
      const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
      const stn_index at = x * x_stride + z;
      stn_store_alone_f32(&u_new[at], stn_splat_f32(0.0f), cut, inside);
    }
  }
}
static void nest_forward_u_3_run(const stn_call *call, const stn_box *box) { nest_forward_u_3_body(call, box, 1); }
static void nest_forward_u_3_main(const stn_call *call, const stn_box *box) { nest_forward_u_3_body(call, box, 0); }

// From "acoustic.stn:20:5": line parallel, cse, threaded, tiled by point.
static void nest_forward_traces_run(const stn_call *call, const stn_box *box) {
  const double *restrict const line_x_weights = call->views[0].data;
  const double *restrict const line_z_weights = call->views[1].data;
  const int64_t *restrict const line_x_base = call->views[2].data;
  const int64_t *restrict const line_z_base = call->views[3].data;
  const float *restrict const u = call->views[4].data;
  float *restrict const traces = call->views[5].data;
  const stn_index traces_slot = call->views[5].slot_stride;
  const stn_index line_stride = call->views[0].stride[0];
  const stn_index x_stride = call->views[4].stride[0];
  const int64_t step = call->scalars[0].i64;
  const int64_t nx = call->scalars[1].i64;
  const int64_t nz = call->scalars[2].i64;
  const stn_index line_first = box->first[0], line_last = box->last[0];
  for (stn_index line = line_first; line <= line_last; line++) {
    const int64_t v3 = line_x_base[line];
    const int64_t v7 = line_z_base[line];
    double v1 = 0.0;
    for (stn_index near = 0; near <= 1; near++) {
      const stn_index at = line * line_stride + near;
      const int64_t v4 = stn_add_i64(v3, near);
      const stn_found v5 = stn_look_up(v4, nx, STN_ZERO, STN_ZERO, 0);
      const int64_t v6 = v5.ending != 0;
      double v2 = 0.0;
      for (stn_index near_2 = 0; near_2 <= 1; near_2++) {
        const stn_index at_2 = line * line_stride + near_2;
        const int64_t v8 = stn_add_i64(v7, near_2);
        const stn_found v9 = stn_look_up(v8, nz, STN_ODD, STN_ZERO, 0);
        const float v10 = v6 ? 0.0f : (float)v9.sign * (v9.ending != 0 ? 0.0f : u[v5.stored * x_stride + v9.stored]);
        v2 = v2 + line_z_weights[at_2] * (double)v10;
      }
      v1 = v1 + line_x_weights[at] * v2;
    }
    (traces + step * traces_slot)[line] = (float)v1;
  }
}

static const stn_nest nest_initial_shot_info = {
  .name = "nest_initial_shot", .where = "acoustic.stn:6:8", .id = 0,
  .rank = 1, .ordered = {false}, .brick = {1},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 0, .buffer = 0, .slot = -1, .written = true, .follows = {0, -1}}, // shot_2
  },
  .operations = 0, .bytes = 8, .threaded = true,
  .run = nest_initial_shot_run,
};

static const stn_nest nest_initial_line_info = {
  .name = "nest_initial_line", .where = "acoustic.stn:7:8", .id = 1,
  .rank = 1, .ordered = {false}, .brick = {1},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 1, .buffer = 0, .slot = -1, .written = true, .follows = {0, -1}}, // line_2
  },
  .operations = 2, .bytes = 8, .threaded = true,
  .run = nest_initial_line_run,
};

static const stn_nest nest_initial_vp_info = {
  .name = "nest_initial_vp", .where = "acoustic.stn:9:7", .id = 2,
  .rank = 2, .ordered = {false, false}, .brick = {1, STN_LANES_F32},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 2, .buffer = 0, .slot = -1, .written = true, .follows = {0, 1}}, // vp
  },
  .scalar_count = 2, .scalar_types = (const stn_type[]){STN_F64, STN_F64},
  .operations = 6, .bytes = 4, .threaded = true,
  .run = nest_initial_vp_run,
};

static const stn_nest nest_initial_wavelet_info = {
  .name = "nest_initial_wavelet", .where = "acoustic.stn:11:9", .id = 3,
  .rank = 2, .ordered = {false, false}, .brick = {1, 1},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 4, .buffer = 0, .slot = -1, .written = true, .follows = {1}}, // wavelet
  },
  .scalar_count = 1, .scalar_types = (const stn_type[]){STN_F64},
  .operations = 104, .bytes = 4, .threaded = true,
  .run = nest_initial_wavelet_run,
};

static const stn_nest nest_initial_hoisted1_info = {
  .name = "nest_initial_hoisted1", .where = "acoustic.stn:17:11", .id = 4,
  .rank = 2, .ordered = {false, false}, .brick = {1, STN_LANES_F32},
  .access_count = 2, .accesses = (const stn_access[]){
    {.field = 2, .buffer = 0, .slot = -1, .read = true}, // vp
    {.field = 13, .buffer = 0, .slot = -1, .written = true, .follows = {0, 1}}, // hoisted1
  },
  .operations = 1, .bytes = 8, .threaded = true,
  .run = nest_initial_hoisted1_run,
};

static const stn_nest nest_forward_u_info = {
  .name = "nest_forward_u", .where = "acoustic.stn:17:11", .id = 5,
  .rank = 2, .ordered = {false, false}, .brick = {1, STN_LANES_F32},
  .access_count = 3, .accesses = (const stn_access[]){
    {.field = 13, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{0, 0}, {0, 0}}}, // hoisted1
    {.field = 3, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{2, 2}, {2, 2}}}, // u
    {.field = 3, .buffer = 1, .slot = -1, .read = true, .written = true, .follows = {0, 1}, .local = true, .reach = {{0, 0}, {0, 0}}}, // u_new
  },
  .scalar_count = 3, .scalar_types = (const stn_type[]){STN_F32, STN_F32, STN_F32},
  .operations = 17, .bytes = 16, .threaded = true,
  .placing = STN_BY_INDEX, .list = 0, .grid_rank = 2, .anchors = {{0, 0, 1, -1}, {1, 1, 1, -1}},
  .run = nest_forward_u_run,
  .run_whole = nest_forward_u_main,
};

static const stn_nest nest_forward_u_2_info = {
  .name = "nest_forward_u_2", .where = "acoustic.stn:18:5", .id = 6,
  .rank = 1, .ordered = {false}, .brick = {1},
  .access_count = 6, .accesses = (const stn_access[]){
    {.field = 3, .buffer = 1, .slot = -1, .read = true, .written = true, .follows = {-1, -1}, .local = true, .reach = {{0, 0}, {0, 0}}}, // u_new
    {.field = 6, .buffer = 0, .slot = -1, .read = true}, // shot_u_cells
    {.field = 8, .buffer = 0, .slot = -1, .read = true}, // shot_u_weights
    {.field = 4, .buffer = 0, .slot = 0, .read = true}, // wavelet
    {.field = 7, .buffer = 0, .slot = -1, .read = true}, // shot_u_sources
    {.field = 2, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{0, 0}, {0, 0}}}, // vp
  },
  .scalar_count = 2, .scalar_types = (const stn_type[]){STN_I64, STN_F32},
  .operations = 39, .bytes = 20, .threaded = true,
  .placing = STN_BY_CELL, .list = 0, .grid_rank = 2, .anchors = {{0, 0, 0, -1}, {1, 0, 0, -1}},
  .run = nest_forward_u_2_run,
};

static const stn_nest nest_forward_u_3_info = {
  .name = "nest_forward_u_3", .where = "acoustic.stn:19:5", .id = 7,
  .rank = 2, .ordered = {false, false}, .brick = {1, STN_LANES_F32},
  .access_count = 1, .accesses = (const stn_access[]){
    {.field = 3, .buffer = 1, .slot = -1, .written = true, .follows = {0, 1}, .local = true, .reach = {{0, 0}, {0, 0}}}, // u_new
  },
  .operations = 0, .bytes = 4, .threaded = true,
  .placing = STN_BY_INDEX, .list = 0, .grid_rank = 2, .anchors = {{0, 0, 1, -1}, {1, 1, 1, -1}},
  .run = nest_forward_u_3_run,
  .run_whole = nest_forward_u_3_main,
};

static const stn_nest nest_forward_traces_info = {
  .name = "nest_forward_traces", .where = "acoustic.stn:20:5", .id = 8,
  .rank = 1, .ordered = {false}, .brick = {1},
  .access_count = 6, .accesses = (const stn_access[]){
    {.field = 10, .buffer = 0, .slot = -1, .read = true}, // line_x_weights
    {.field = 12, .buffer = 0, .slot = -1, .read = true}, // line_z_weights
    {.field = 9, .buffer = 0, .slot = -1, .read = true}, // line_x_base
    {.field = 11, .buffer = 0, .slot = -1, .read = true}, // line_z_base
    {.field = 3, .buffer = 0, .slot = -1, .read = true, .local = true, .reach = {{2, 2}, {2, 2}}}, // u
    {.field = 5, .buffer = 0, .slot = 0, .written = true, .follows = {0}}, // traces
  },
  .scalar_count = 3, .scalar_types = (const stn_type[]){STN_I64, STN_I64, STN_I64},
  .operations = 72, .bytes = 40, .threaded = true,
  .placing = STN_BY_POINT, .list = 1, .grid_rank = 2, .anchors = {{0, 0, 0, -1}, {1, 0, 0, -1}},
  .run = nest_forward_traces_run,
};

static stn_value model_default(const stn_value *params, int param) {
  (void)(params);
  if (param == 0) {
    return (stn_value){.i64 = 41};
  }
  if (param == 1) {
    return (stn_value){.i64 = 10};
  }
  if (param == 2) {
    return (stn_value){.i64 = 0};
  }
  if (param == 3) {
    return (stn_value){.i64 = 41};
  }
  if (param == 4) {
    return (stn_value){.i64 = 10};
  }
  if (param == 5) {
    return (stn_value){.i64 = 0};
  }
  if (param == 6) {
    return (stn_value){.i64 = 50};
  }
  if (param == 7) {
    return (stn_value){.i64 = 1};
  }
  if (param == 8) {
    return (stn_value){.i64 = 1};
  }
  if (param == 9) {
    return (stn_value){.i64 = 5};
  }
  if (param == 12) {
    return (stn_value){.i64 = 2};
  }
  if (param == 13) {
    return (stn_value){.i64 = 4};
  }
  return (stn_value){0};
}

static void initial_shot(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const int64_t nshot = params[8].i64;
  if (nshot != 1) {
    {
      const stn_value values[] = {{.i64 = nshot}};
      stn_stop(model, "acoustic.stn:6:8", "'shot' lists 1 points, but nshot is {}", "i", values);
    }
  }
  {
    const stn_index boxes[] = {0, nshot - 1};
    stn_launch(model, &nest_initial_shot_info, NULL, 1, boxes);
  }
  (void)(step);
}

static void initial_line(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const int64_t nline = params[9].i64;
  {
    const stn_index boxes[] = {0, nline - 1};
    stn_launch(model, &nest_initial_line_info, NULL, 1, boxes);
  }
  (void)(step);
}

static void initial_vp(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const double oz = params[5].f64;
  const double dz = params[4].f64;
  const int64_t nx = params[0].i64;
  const int64_t nz = params[3].i64;
  {
    const stn_value scalars[] = {{.f64 = oz}, {.f64 = dz}};
    const stn_index boxes[] = {0, nx - 1, 0, nz - 1};
    stn_launch(model, &nest_initial_vp_info, scalars, 1, boxes);
  }
  (void)(step);
}

static void initial_wavelet(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const double dt = params[7].f64;
  const int64_t nt = params[6].i64;
  const int64_t nshot = params[8].i64;
  {
    const stn_value scalars[] = {{.f64 = dt}};
    const stn_index boxes[] = {0, nt - 1, 0, nshot - 1};
    stn_launch(model, &nest_initial_wavelet_info, scalars, 1, boxes);
  }
  (void)(step);
}

static void initial_hoisted1(stn_model *model, stn_index step) {
  const stn_value *const params = stn_params(model);
  const int64_t nx = params[0].i64;
  const int64_t nz = params[3].i64;
  {
    const stn_index boxes[] = {0, nx - 1, 0, nz - 1};
    stn_launch(model, &nest_initial_hoisted1_info, NULL, 1, boxes);
  }
  (void)(step);
}

static void kernel_forward(stn_model *model) {
  const stn_value *const params = stn_params(model);
  const int64_t nt = params[6].i64;
  const double dt = params[7].f64;
  const double dx = params[1].f64;
  const double dz = params[4].f64;
  const int64_t nx = params[0].i64;
  const int64_t nz = params[3].i64;
  const int64_t number_of_cells = params[10].i64;
  const int64_t nline = params[9].i64;
  stn_derive(model, 13 /* hoisted1 */);
  stn_index step_first = 0;
  stn_index step_last = nt - 1;
  stn_begin_steps(model, &step_first, &step_last);
  for (int64_t step = step_first; step <= step_last && stn_running(model); step++) {
    {
      const double v1 = dt * dt / (dx * dx);
      const double v2 = dt * dt / (dz * dz);
      const stn_value scalars[] = {{.f32 = (float)(1.3333333730697632 * v1)},
          {.f32 = (float)(2.5 * v1 + 2.5 * v2)}, {.f32 = (float)(1.3333333730697632 * v2)}};
      const stn_index boxes[] = {0, nx - 1, 0, nz - 1};
      stn_launch(model, &nest_forward_u_info, scalars, 1, boxes);
    }
    {
      const stn_value scalars[] = {{.i64 = step}, {.f32 = (float)(dt * dt)}};
      const stn_index boxes[] = {0, number_of_cells - 1};
      stn_launch(model, &nest_forward_u_2_info, scalars, 1, boxes);
    }
    {
      const stn_index boxes[] = {0, nx - 1, 0, 0};
      stn_launch(model, &nest_forward_u_3_info, NULL, 1, boxes);
    }
    {
      const stn_value scalars[] = {{.i64 = step}, {.i64 = nx}, {.i64 = nz}};
      const stn_index boxes[] = {0, nline - 1};
      stn_launch(model, &nest_forward_traces_info, scalars, 1, boxes);
    }
    stn_advance(model, 3 /* u */);
    stn_end_step(model);
  }
}

static const stn_param_info model_params[] = {
  {.name = "nx", .where = "acoustic.stn:3:7", .type = STN_I64, .role = STN_SIZE,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "dx", .where = "acoustic.stn:3:7", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "ox", .where = "acoustic.stn:3:7", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "nz", .where = "acoustic.stn:3:10", .type = STN_I64, .role = STN_SIZE,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "dz", .where = "acoustic.stn:3:10", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "oz", .where = "acoustic.stn:3:10", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "nt", .where = "acoustic.stn:4:6", .type = STN_I64, .role = STN_COUNT,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "dt", .where = "acoustic.stn:4:6", .type = STN_F64, .role = STN_ANY,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "nshot", .where = "acoustic.stn:6:8", .type = STN_I64, .role = STN_COUNT,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "nline", .where = "acoustic.stn:7:8", .type = STN_I64, .role = STN_COUNT,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "number of cells", .where = "acoustic.stn:6:8", .type = STN_I64, .role = STN_COUNT, .hidden = true},
  {.name = "number of shares", .where = "acoustic.stn:6:8", .type = STN_I64, .role = STN_COUNT, .hidden = true},
  {.name = "the size of a range", .where = "acoustic.stn:6:8", .type = STN_I64, .role = STN_SIZE, .hidden = true,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
  {.name = "the size of a range", .where = "acoustic.stn:6:8", .type = STN_I64, .role = STN_SIZE, .hidden = true,
   .has_default = true, .default_type = STN_I64, .reads = {0, NULL}},
};

static const stn_axis_info model_axes[] = {
  {.name = "x", .kind = STN_SPACE, .size = 0, .spacing = 1, .origin = 2},
  {.name = "z", .kind = STN_SPACE, .size = 3, .spacing = 4, .origin = 5},
  {.name = "t", .kind = STN_TIME, .size = 6, .spacing = 7, .origin = -1},
  {.name = "shot", .kind = STN_POINTS, .size = 8, .spacing = -1, .origin = -1},
  {.name = "line", .kind = STN_POINTS, .size = 9, .spacing = -1, .origin = -1},
  {.name = "column", .kind = STN_RANGE, .size = 12, .spacing = -1, .origin = -1},
  {.name = "cell", .kind = STN_PLAIN, .size = 10, .spacing = -1, .origin = -1},
  {.name = "share", .kind = STN_PLAIN, .size = 11, .spacing = -1, .origin = -1},
  {.name = "column", .kind = STN_RANGE, .size = 13, .spacing = -1, .origin = -1},
};

static const stn_layout_info model_layouts[] = {
  {.type = STN_F64, .rank = 2, .axes = {3, 5}, .halo = {{0, 0}, {0, 0}}, .fold = {1, 1}},
  {.type = STN_F64, .rank = 2, .axes = {4, 5}, .halo = {{0, 0}, {0, 0}}, .fold = {1, 1}},
  {.type = STN_F32, .rank = 2, .axes = {0, 1}, .halo = {{2, 2}, {2, 2}}, .fold = {1, STN_LANES_F32}},
  {.type = STN_F32, .rank = 1, .axes = {3}, .halo = {{0, 0}}, .fold = {1}},
  {.type = STN_F32, .rank = 1, .axes = {4}, .halo = {{0, 0}}, .fold = {1}},
  {.type = STN_I64, .rank = 2, .axes = {6, 8}, .halo = {{0, 0}, {0, 0}}, .fold = {1, 1}},
  {.type = STN_I64, .rank = 1, .axes = {7}, .halo = {{0, 0}}, .fold = {1}},
  {.type = STN_F64, .rank = 1, .axes = {7}, .halo = {{0, 0}}, .fold = {STN_LANES_F64}},
  {.type = STN_I64, .rank = 1, .axes = {4}, .halo = {{0, 0}}, .fold = {1}},
};

static const stn_field_info model_fields[] = {
  {.name = "shot", .where = "acoustic.stn:6:8", .kind = STN_FIELD, .origin = STN_DECLARED,
   .layout = 0, .buffers = 1, .every = -1,
   .initialise = initial_shot, .reads_params = {1, (const int[]){8}},
   .reads_fields = {0, NULL}},
  {.name = "line", .where = "acoustic.stn:7:8", .kind = STN_FIELD, .origin = STN_DECLARED,
   .layout = 1, .buffers = 1, .every = -1,
   .initialise = initial_line, .reads_params = {1, (const int[]){9}},
   .reads_fields = {0, NULL}},
  {.name = "vp", .where = "acoustic.stn:9:7", .kind = STN_FIELD, .origin = STN_DECLARED,
   .layout = 2, .buffers = 1, .every = -1,
   .initialise = initial_vp, .reads_params = {4, (const int[]){0, 3, 5, 4}},
   .reads_fields = {0, NULL}},
  {.name = "u", .where = "acoustic.stn:10:7", .kind = STN_LEVELS, .origin = STN_DECLARED,
   .layout = 2, .buffers = 2, .every = -1, .direction = 1, .depth = 1,
   .boundary[1] = {{STN_ODD, STN_ZERO}, {-1, -1}, false}},
  {.name = "wavelet", .where = "acoustic.stn:11:9", .kind = STN_HISTORY, .origin = STN_DECLARED,
   .layout = 3, .buffers = 1, .every = -1,
   .initialise = initial_wavelet, .reads_params = {3, (const int[]){6, 8, 7}},
   .reads_fields = {0, NULL}},
  {.name = "traces", .where = "acoustic.stn:12:9", .kind = STN_HISTORY, .origin = STN_DECLARED,
   .layout = 4, .buffers = 1, .every = -1},
  {.name = "shot.u_cells", .where = "acoustic.stn:6:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 5, .buffers = 1, .every = -1},
  {.name = "shot.u_sources", .where = "acoustic.stn:6:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 6, .buffers = 1, .every = -1},
  {.name = "shot.u_weights", .where = "acoustic.stn:6:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 7, .buffers = 1, .every = -1},
  {.name = "line.x_base", .where = "acoustic.stn:7:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 8, .buffers = 1, .every = -1},
  {.name = "line.x_weights", .where = "acoustic.stn:7:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 1, .buffers = 1, .every = -1},
  {.name = "line.z_base", .where = "acoustic.stn:7:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 8, .buffers = 1, .every = -1},
  {.name = "line.z_weights", .where = "acoustic.stn:7:8", .kind = STN_FIELD, .origin = STN_TABLE,
   .layout = 1, .buffers = 1, .every = -1},
  {.name = "hoisted1", .where = "acoustic.stn:17:11", .kind = STN_FIELD, .origin = STN_DERIVED,
   .layout = 2, .buffers = 1, .every = -1,
   .initialise = initial_hoisted1, .reads_params = {2, (const int[]){0, 3}},
   .reads_fields = {1, (const int[]){2}}},
};

static const stn_points_info model_points[] = {
  {.axis = 3, .field = 0, .has_coordinates = true, .sinc = 0, .space = {2, (const int[]){0, 1}}},
  {.axis = 4, .field = 1, .has_coordinates = true, .sinc = 0, .space = {2, (const int[]){0, 1}}},
};

static const stn_footprint_info model_footprints[] = {
  {.points = 1, .axis = 0, .staggered = false, .base = 9, .weights = 10},
  {.points = 1, .axis = 1, .staggered = false, .base = 11, .weights = 12},
};

static const stn_spread_info model_spreads[] = {
  {.points = 0, .target = 3, .axes = {2, (const int[]){0, 1}},
   .cell_count = 10, .entry_count = 11, .cells = 6, .sources = 7, .weights = 8},
};

static const stn_nest *const model_nests[] = {
  &nest_initial_shot_info,
  &nest_initial_line_info,
  &nest_initial_vp_info,
  &nest_initial_wavelet_info,
  &nest_initial_hoisted1_info,
  &nest_forward_u_info,
  &nest_forward_u_2_info,
  &nest_forward_u_3_info,
  &nest_forward_traces_info,
};

static const stn_kernel_info model_kernels[] = {
  {"forward", kernel_forward},
};

static const stn_program model_program = {
  .version = 1, .name = "acoustic", .digest = "67baeb74d1065c26",
  .definitions = "",
  .time = 2, .evaluate = model_default, .check = NULL, .flush_denormals = true,
  .param_count = 14, .params = model_params,
  .axis_count = 9, .axes = model_axes,
  .layout_count = 9, .layouts = model_layouts,
  .field_count = 14, .fields = model_fields,
  .points_count = 2, .points = model_points,
  .footprint_count = 2, .footprints = model_footprints,
  .spread_count = 1, .spreads = model_spreads,
  .nest_count = 9, .nests = model_nests,
  .kernel_count = 1, .kernels = model_kernels,
  .backend = &stn_host_backend,
  .team = stn_openmp_team, .most_threads = omp_get_max_threads,
};

stn_model *acoustic_create(void) { return stn_create(&model_program); }
