// The model 'relax', compiled by stencilc 0.1.0. Edit the model, not this file.
// The runtime builds it after its own headers, with the layouts' origins and strides as -D options.

// From "relax.stn:4:7": i parallel, row vectors, cse.
kernel void nest_initial_a(
    global double *restrict a,
    const long stn_first0, const long stn_last0) {
  a += STN_ORIGIN_0;
  const stn_index i_first = stn_first0, i_last = stn_last0;
  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;
  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);
  const int cut = !all(inside);
  double lanes[STN_LANES_F64];
  for (int lane = 0; lane < STN_LANES_F64; lane++) {
    const stn_index i_lane = stn_lane_index(i + lane, cut, i_first, i_last);
    lanes[lane] = (double)(int64_t)i_lane;
  }
  const stn_vector_f64 v1 = stn_from_lanes_f64(lanes);
  stn_store_f64(&a[i], v1 * v1, cut, inside);
}

// From "relax.stn:5:7": one point, cse.
kernel void nest_initial_change(
    global double *restrict change) {
  const stn_item item = stn_locate(1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index at = 0;
  change[at] = 1.0;
}

// From "relax.stn:9:5": chunk parallel, row vectors, cse.
kernel void nest_relax_scratch1(
    global const double *restrict a,
    global double *restrict scratch1,
    const int64_t c1,
    const long stn_first0, const long stn_last0) {
  a += STN_ORIGIN_0;
  scratch1 += STN_ORIGIN_2;
  const stn_index chunk_first = stn_first0, chunk_last = stn_last0;
  const stn_item item = stn_locate((chunk_last - stn_brick_start(chunk_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index chunk = stn_brick_start(chunk_first, STN_LANES_F64) + item.inner * STN_LANES_F64;
  const stn_mask_f64 inside = stn_row_mask_f64(chunk_first - chunk, chunk_last - chunk);
  const int cut = !all(inside);
  double lanes[STN_LANES_F64];
  for (int lane = 0; lane < STN_LANES_F64; lane++) {
    const stn_index chunk_lane = stn_lane_index(chunk + lane, cut, chunk_first, chunk_last);
    double v1 = (double)-INFINITY;
    for (stn_index i = (int64_t)chunk_lane * 1024; i <= stn_min_i64(c1, (int64_t)chunk_lane * 1024 + 1023); i++) {
      v1 = stn_max_f64(v1, fabs(a[i - 1] + a[i + 1] - 2.0 * a[i]));
    }
    lanes[lane] = v1;
  }
  const stn_vector_f64 v2 = stn_from_lanes_f64(lanes);
  stn_store_f64(&scratch1[chunk], v2, cut, inside);
}

// From "relax.stn:9:5": one point, cse.
kernel void nest_relax_change(
    global const double *restrict scratch1,
    global double *restrict change,
    const int64_t c1) {
  scratch1 += STN_ORIGIN_2;
  const stn_item item = stn_locate(1, 1, 1);
  if (!item.inside) {
    return;
  }
  double v1 = (double)-INFINITY;
  for (stn_index chunk = 0; chunk <= c1; chunk++) {
    v1 = stn_max_f64(v1, scratch1[chunk]);
  }
  const stn_index at = 0;
  change[at] = v1;
}

// From "relax.stn:10:5": i parallel, row vectors, cse.
kernel void nest_relax_scratch2(
    global const double *restrict a,
    global double *restrict scratch2,
    const long stn_first0, const long stn_last0) {
  a += STN_ORIGIN_0;
  scratch2 += STN_ORIGIN_0;
  const stn_index i_first = stn_first0, i_last = stn_last0;
  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;
  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);
  const int cut = !all(inside);
  stn_store_f64(&scratch2[i],
      0.5 * stn_load_f64(&a[i]) + 0.25 * (stn_row_f64(&a[i], -1) + stn_row_f64(&a[i], 1)), cut, inside);
}

// From "relax.stn:10:5": i parallel, row vectors, cse.
kernel void nest_relax_a(
    global const double *restrict scratch2,
    global double *restrict a,
    const long stn_first0, const long stn_last0) {
  scratch2 += STN_ORIGIN_0;
  a += STN_ORIGIN_0;
  const stn_index i_first = stn_first0, i_last = stn_last0;
  const stn_item item = stn_locate((i_last - stn_brick_start(i_first, STN_LANES_F64)) / STN_LANES_F64 + 1, 1, 1);
  if (!item.inside) {
    return;
  }
  const stn_index i = stn_brick_start(i_first, STN_LANES_F64) + item.inner * STN_LANES_F64;
  const stn_mask_f64 inside = stn_row_mask_f64(i_first - i, i_last - i);
  const int cut = !all(inside);
  stn_store_f64(&a[i], stn_load_f64(&scratch2[i]), cut, inside);
}

// From "relax.stn:12:3": i rising, cse.
kernel void nest_relax_a_2(
    global double *restrict a,
    const long stn_first0, const long stn_last0) {
  a += STN_ORIGIN_0;
  const stn_index i_first = stn_first0, i_last = stn_last0;
  const stn_item item = stn_locate(1, 1, 1);
  if (!item.inside) {
    return;
  }
  for (stn_index i = i_first; i <= i_last; i++) {
    a[i] = a[i] + a[i - 1];
  }
}
