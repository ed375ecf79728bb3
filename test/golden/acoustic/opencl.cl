// The model 'acoustic', compiled by stencilc 0.1.0. Edit the model, not this file.
// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.

// From "acoustic.stn:6:8": shot parallel, cse.
kernel void nest_initial_shot(
    global double *restrict shot_2,
    const long stn_first0, const long stn_last0) {
  const stn_index shot_stride = STN_STRIDE_0_0;
  shot_2 += STN_ORIGIN_0;
  const stn_index shot_first = stn_first0, shot_last = stn_last0;
  const stn_item item = stn_locate(shot_last - shot_first + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index shot = shot_first + item.inner;
  const double v1 = 200.0;
  const double v2 = 20.0;
  shot_2[shot * shot_stride] = v1;
  shot_2[shot * shot_stride + 1] = v2;
}

// From "acoustic.stn:7:8": line parallel, cse.
kernel void nest_initial_line(
    global double *restrict line_2,
    const long stn_first0, const long stn_last0) {
  const stn_index line_stride = STN_STRIDE_1_0;
  line_2 += STN_ORIGIN_1;
  const stn_index line_first = stn_first0, line_last = stn_last0;
  const stn_item item = stn_locate(line_last - line_first + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index line = line_first + item.inner;
  const double v1 = (double)(100 * (int64_t)line);
  const double v2 = 20.0;
  line_2[line * line_stride] = v1;
  line_2[line * line_stride + 1] = v2;
}

// From "acoustic.stn:9:7": x parallel, z parallel, row vectors, cse.
kernel void nest_initial_vp(
    global float *restrict vp,
    const double oz,
    const double dz,
    const long stn_first0, const long stn_last0,
    const long stn_first1, const long stn_last1) {
  const stn_index x_stride = STN_STRIDE_2_0;
  vp += STN_ORIGIN_2;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_index z_first = stn_first1, z_last = stn_last1;
  const stn_item item = stn_locate((z_last - stn_brick_start(z_first, STN_LANES_F32)) / STN_LANES_F32 + 1, x_last - x_first + 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = x_first + item.middle;
  const stn_index z = stn_brick_start(z_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
  const int cut = !all(inside);
  float lanes[STN_LANES_F32];
  for (int lane = 0; lane < STN_LANES_F32; lane++) {
    const stn_index z_lane = stn_lane_index(z + lane, cut, z_first, z_last);
    lanes[lane] = (float)(oz + (double)(int64_t)z_lane * dz < 200.0 ? 1.5 : 2.5);
  }
  const stn_vector_f32 v1 = stn_from_lanes_f32(lanes);
  const stn_index at = x * x_stride + z;
  stn_store_f32(&vp[at], v1, cut, inside);
}

// From "acoustic.stn:11:9": t parallel, shot parallel, cse.
kernel void nest_initial_wavelet(
    global float *restrict wavelet,
    const long wavelet_slot,
    const double dt,
    const long stn_first0, const long stn_last0,
    const long stn_first1, const long stn_last1) {
  wavelet += STN_ORIGIN_3;
  const stn_index t_first = stn_first0, t_last = stn_last0;
  const stn_index shot_first = stn_first1, shot_last = stn_last1;
  const stn_item item = stn_locate(shot_last - shot_first + 1, t_last - t_first + 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index t = t_first + item.middle;
  const stn_index shot = shot_first + item.inner;
  (wavelet + t * wavelet_slot)[shot] = (float)sin(0.1 * ((double)(int64_t)t * dt));
}

// From "acoustic.stn:17:11": x parallel, z parallel, row vectors, cse.
kernel void nest_initial_hoisted1(
    global const float *restrict vp,
    global float *restrict hoisted1,
    const long stn_first0, const long stn_last0,
    const long stn_first1, const long stn_last1) {
  const stn_index x_stride = STN_STRIDE_2_0;
  vp += STN_ORIGIN_2;
  hoisted1 += STN_ORIGIN_2;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_index z_first = stn_first1, z_last = stn_last1;
  const stn_item item = stn_locate((z_last - stn_brick_start(z_first, STN_LANES_F32)) / STN_LANES_F32 + 1, x_last - x_first + 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = x_first + item.middle;
  const stn_index z = stn_brick_start(z_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
  const int cut = !all(inside);
  const stn_index at = x * x_stride + z;
  const stn_vector_f32 v1 = stn_load_f32(&vp[at]);
  stn_store_f32(&hoisted1[at], v1 * v1, cut, inside);
}

// From "acoustic.stn:17:11": x parallel, z parallel, row vectors, cse, tiled.
kernel void nest_forward_u(
    global const float *restrict hoisted1,
    global const float *restrict u,
    global float *restrict u_new,
    const float c1,
    const float c2,
    const float c3,
    const long stn_first0, const long stn_last0,
    const long stn_first1, const long stn_last1) {
  const stn_index x_stride = STN_STRIDE_2_0;
  hoisted1 += STN_ORIGIN_2;
  u += STN_ORIGIN_2;
  u_new += STN_ORIGIN_2;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_index z_first = stn_first1, z_last = stn_last1;
  const stn_item item = stn_locate((z_last - stn_brick_start(z_first, STN_LANES_F32)) / STN_LANES_F32 + 1, x_last - x_first + 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = x_first + item.middle;
  const stn_index z = stn_brick_start(z_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
  const int cut = !all(inside);
  const stn_index at = x * x_stride + z;
  const stn_vector_f32 v1 = 0.0625f * (stn_load_f32(&u[at - 2 * x_stride]) + stn_load_f32(&u[at + 2 * x_stride]));
  const stn_vector_f32 v2 = stn_load_f32(&u[at]);
  const stn_vector_f32 v3 = c1 * (stn_load_f32(&u[at - x_stride]) + stn_load_f32(&u[at + x_stride]) - v1) - c2 * v2;
  const stn_vector_f32 v4 = stn_row_f32(&u[at], -1) + stn_row_f32(&u[at], 1) - 0.0625f * (stn_row_f32(&u[at], -2) + stn_row_f32(&u[at], 2));
  stn_store_alone_f32(&u_new[at],
      stn_load_f32(&hoisted1[at]) * (v3 + c3 * v4) - stn_load_f32(&u_new[at]) + 2.0f * v2, cut, inside);
}

// From "acoustic.stn:18:5": cell parallel, cse, tiled by cell.
kernel void nest_forward_u_2(
    global float *restrict u_new,
    global const int64_t *restrict shot_u_cells,
    global const double *restrict shot_u_weights,
    global const float *restrict wavelet,
    const long wavelet_slot,
    global const int64_t *restrict shot_u_sources,
    global const float *restrict vp,
    const int64_t step,
    const float c2,
    const long stn_first0, const long stn_last0) {
  const stn_index x_stride = STN_STRIDE_2_0;
  const stn_index cell_stride = STN_STRIDE_5_0;
  u_new += STN_ORIGIN_2;
  shot_u_cells += STN_ORIGIN_5;
  shot_u_weights += STN_ORIGIN_7;
  wavelet += STN_ORIGIN_3;
  shot_u_sources += STN_ORIGIN_6;
  vp += STN_ORIGIN_2;
  const stn_index cell_first = stn_first0, cell_last = stn_last0;
  const stn_item item = stn_locate(cell_last - cell_first + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index cell = cell_first + item.inner;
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

// From "acoustic.stn:19:5": x parallel, z parallel, row vectors, cse, tiled.
kernel void nest_forward_u_3(
    global float *restrict u_new,
    const long stn_first0, const long stn_last0,
    const long stn_first1, const long stn_last1) {
  const stn_index x_stride = STN_STRIDE_2_0;
  u_new += STN_ORIGIN_2;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_index z_first = stn_first1, z_last = stn_last1;
  const stn_item item = stn_locate((z_last - stn_brick_start(z_first, STN_LANES_F32)) / STN_LANES_F32 + 1, x_last - x_first + 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = x_first + item.middle;
  const stn_index z = stn_brick_start(z_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(z_first - z, z_last - z);
  const int cut = !all(inside);
  const stn_index at = x * x_stride + z;
  stn_store_alone_f32(&u_new[at], stn_splat_f32(0.0f), cut, inside);
}

// From "acoustic.stn:20:5": line parallel, cse, tiled by point.
kernel void nest_forward_traces(
    global const double *restrict line_x_weights,
    global const double *restrict line_z_weights,
    global const int64_t *restrict line_x_base,
    global const int64_t *restrict line_z_base,
    global const float *restrict u,
    global float *restrict traces,
    const long traces_slot,
    const int64_t step,
    const int64_t nx,
    const int64_t nz,
    const long stn_first0, const long stn_last0) {
  const stn_index line_stride = STN_STRIDE_1_0;
  const stn_index x_stride = STN_STRIDE_2_0;
  line_x_weights += STN_ORIGIN_1;
  line_z_weights += STN_ORIGIN_1;
  line_x_base += STN_ORIGIN_8;
  line_z_base += STN_ORIGIN_8;
  u += STN_ORIGIN_2;
  traces += STN_ORIGIN_4;
  const stn_index line_first = stn_first0, line_last = stn_last0;
  const stn_item item = stn_locate(line_last - line_first + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index line = line_first + item.inner;
  const int64_t v3 = line_x_base[line];
  const int64_t v7 = line_z_base[line];
  double v1 = 0.0;
  for (stn_index near = 0; near <= 1; near++) {
    const stn_index at = line * line_stride + near;
    const int64_t v4 = stn_add_i64(v3, (int64_t)near);
    const stn_found v5 = stn_look_up(v4, nx, STN_ZERO, STN_ZERO, 0);
    const int64_t v6 = v5.ending != 0;
    double v2 = 0.0;
    for (stn_index near_2 = 0; near_2 <= 1; near_2++) {
      const stn_index at_2 = line * line_stride + near_2;
      const int64_t v8 = stn_add_i64(v7, (int64_t)near_2);
      const stn_found v9 = stn_look_up(v8, nz, STN_ODD, STN_ZERO, 0);
      const float v10 = v6 ? 0.0f : (float)v9.sign * (v9.ending != 0 ? 0.0f : u[v5.stored * x_stride + v9.stored]);
      v2 = v2 + line_z_weights[at_2] * (double)v10;
    }
    v1 = v1 + line_x_weights[at] * v2;
  }
  (traces + step * traces_slot)[line] = (float)v1;
}
