// The model 'heat', compiled by stencilc 0.1.0. Edit the model, not this file.
// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.

// From "heat.stn:5:7": x parallel, row vectors, cse.
kernel void nest_initial_u(
    global float *restrict u,
    const double ox,
    const double dx,
    const long stn_first0, const long stn_last0) {
  u += STN_ORIGIN_0;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);
  const int cut = !all(inside);
  float lanes[STN_LANES_F32];
  for (int lane = 0; lane < STN_LANES_F32; lane++) {
    const stn_index x_lane = stn_lane_index(x + lane, cut, x_first, x_last);
    lanes[lane] = (float)sin(3.141592653589793 * (ox + (double)(int64_t)x_lane * dx));
  }
  const stn_vector_f32 v1 = stn_from_lanes_f32(lanes);
  stn_store_f32(&u[x], v1, cut, inside);
}

// From "heat.stn:8:3": x parallel, row vectors, cse, tiled.
kernel void nest_diffuse_u(
    global const float *restrict u,
    global float *restrict u_new,
    const long stn_first0, const long stn_last0) {
  u += STN_ORIGIN_0;
  u_new += STN_ORIGIN_0;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);
  const int cut = !all(inside);
  stn_store_f32(&u_new[x], stn_load_f32(&u[x]), cut, inside);
}

// From "heat.stn:10:13": x parallel, row vectors, cse, tiled.
kernel void nest_diffuse_u_2(
    global const float *restrict u,
    global float *restrict u_new,
    const float c1,
    const long stn_first0, const long stn_last0) {
  u += STN_ORIGIN_0;
  u_new += STN_ORIGIN_0;
  const stn_index x_first = stn_first0, x_last = stn_last0;
  const stn_item item = stn_locate((x_last - stn_brick_start(x_first, STN_LANES_F32)) / STN_LANES_F32 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index x = stn_brick_start(x_first, STN_LANES_F32) + item.inner * STN_LANES_F32;
  const stn_mask_f32 inside = stn_row_mask_f32(x_first - x, x_last - x);
  const int cut = !all(inside);
  const stn_vector_f32 v1 = stn_load_f32(&u[x]);
  stn_store_f32(&u_new[x], v1 + c1 * (0.5f * (stn_row_f32(&u[x], -1) + stn_row_f32(&u[x], 1)) - v1), cut,
      inside);
}
