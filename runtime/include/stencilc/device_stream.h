// What the kernel of a stream is written in. It follows device_vector.h, in a program of its own for each
// stream and tile. docs/opencl.md lists the macros that the runtime defines for it.
#ifndef STENCILC_DEVICE_STREAM_H
#define STENCILC_DEVICE_STREAM_H

#if STN_DOUBLE
#define STN_REAL double
#define STN_TYPED(name) name##_f64
#define STN_AS_VECTOR as_double2
#else
#define STN_REAL float
#define STN_TYPED(name) name##_f32
#define STN_AS_VECTOR as_float4
#endif

#define STN_PRAGMA(text) _Pragma(#text)
#define STN_UNROLL_BY(turns) STN_PRAGMA(unroll turns)
#define STN_UNROLL_TURNS STN_UNROLL_BY(STN_UNROLL)
#define STN_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (int)(count); i++)

typedef STN_TYPED(stn_vector) stn_vector;

#define STN_LANES (16 / (int)sizeof(STN_REAL))
#define STN_WHOLE_VECTORS (STN_SIZE_Z % STN_LANES == 0)
#define STN_PITCH(beyond) (STN_TILE_Z + (beyond))
#define STN_PLANE(up, down, left, right) ((STN_TILE_Y + (up) + (down)) * STN_PITCH((left) + (right)))
#define STN_WIDTH STN_PITCH(STN_RIM_Z_LOW + STN_RIM_Z_HIGH)
#define STN_ITEMS (STN_WIDTH * ((STN_TILE_Y + STN_RIM_Y_LOW + STN_RIM_Y_HIGH) / STN_ROWS))
#define STN_STREAM_KERNEL kernel __attribute__((reqd_work_group_size(STN_ITEMS, 1, 1))) void

// ---- Places. A set of lanes has STN_LANES bits for each of a work-item's rows.

#define STN_ALL_LANES ((1u << STN_LANES * STN_ROWS) - 1)

typedef struct {
  int row, column;     // of its first vector, counted from the tile's first; negative in the rim
  int x, y, z;         // on the grid; x is the first plane that the group stores
  uint planes;         // how many it stores
  uint inside, stored; // its lanes that lie on the grid, and in the tile too
  bool in_tile;        // its first row does
} stn_place;

STN_INLINE bool stn_between(int i, int first, int last) { return i >= first && i <= last; }

STN_INLINE uint stn_lanes_within(stn_place own, int first_y, int last_y, int first_z, int last_z) {
  uint along_z = 0, lanes = 0;
  STN_EACH(lane, STN_LANES) along_z |= (uint)stn_between(own.z + lane, first_z, last_z) << lane;
  STN_EACH(row, STN_ROWS) lanes |= stn_between(own.y + row, first_y, last_y) ? along_z << STN_LANES * row : 0;
  return lanes;
}

STN_INLINE stn_place stn_find_place(int planes) {
  const int top = (int)get_group_id(1) * STN_TILE_Y, left = (int)get_group_id(0) * STN_TILE_Z * STN_LANES;
  const uint item = (uint)get_local_id(0);
  stn_place own;
  own.row = (STN_ITEMS == STN_WIDTH ? 0 : (int)(item / STN_WIDTH)) * STN_ROWS - STN_RIM_Y_LOW;
  own.column = (int)(item % STN_WIDTH) - STN_RIM_Z_LOW;
  own.x = (int)get_group_id(2) * planes;
  own.y = top + own.row;
  own.z = left + own.column * STN_LANES;
  own.planes = min(planes, STN_SIZE_X - own.x);
  own.inside = stn_lanes_within(own, 0, STN_SIZE_Y - 1, 0, STN_SIZE_Z - 1);
  own.stored =
      own.inside & stn_lanes_within(own, top, top + STN_TILE_Y - 1, left, left + STN_TILE_Z * STN_LANES - 1);
  own.in_tile = (uint)own.row < STN_TILE_Y && (uint)own.column < STN_TILE_Z;
  return own;
}

// Further turns store nothing, and spare an unrolled loop its remainder.
STN_INLINE uint stn_turns(stn_place own, int extra) {
  return (own.planes + extra + STN_UNROLL - 1) / STN_UNROLL * STN_UNROLL;
}

// False only if all that a group computes, on a grid of two axes, lies inside it.
STN_INLINE bool stn_meets_edge(stn_place own, int reach) {
  const int left = ((int)get_group_id(0) * STN_TILE_Z - STN_RIM_Z_LOW) * STN_LANES;
  return !STN_ON_GPU || own.x < reach || own.x + (int)own.planes + reach > STN_SIZE_X || left < 0 ||
         left + STN_WIDTH * STN_LANES > STN_SIZE_Z;
}

STN_INLINE bool stn_stores(stn_place own, int row) { return own.stored >> STN_LANES * row & 1; }

// With `whole`, the lanes of a row are all in the set or all out of it.
STN_INLINE stn_vector stn_choose(uint lanes, int row, bool whole, stn_vector inside, stn_vector outside) {
  lanes >>= STN_LANES * row;
  if (whole) return lanes & 1 ? inside : outside;
  inside.x = lanes & 1 ? inside.x : outside.x;
  inside.y = lanes & 2 ? inside.y : outside.y;
#if !STN_DOUBLE
  inside.z = lanes & 4 ? inside.z : outside.z;
  inside.w = lanes & 8 ? inside.w : outside.w;
#endif
  return inside;
}

// For values from 1 up, which need none of a division's special cases.
STN_INLINE stn_vector stn_inverse(stn_vector a) {
#if STN_DOUBLE
  return 1 / a;
#else
  const stn_vector rough = native_recip(a);
  return rough + rough * (1 - a * rough);
#endif
}

// ---- Global memory. What lies beyond the halo is not needed: it is left out, or the nearest stands in.

#define STN_NOWHERE INT_MIN

STN_INLINE int stn_offset(int y, int z) {
  const bool exists =
      stn_between(y, STN_FIRST_Y, STN_LAST_Y) && stn_between(z, STN_FIRST_Z & -STN_LANES, STN_LAST_Z);
  return exists ? y * STN_STRIDE_Y + z : STN_NOWHERE;
}

STN_INLINE int stn_nearest_vector(int z, int first, int last) {
  return clamp(z, first & -STN_LANES, last & -STN_LANES);
}

STN_INLINE int stn_nearest_offset(int y, int z) {
  return clamp(y, STN_FIRST_Y, STN_LAST_Y) * STN_STRIDE_Y + stn_nearest_vector(z, STN_FIRST_Z, STN_LAST_Z);
}

STN_INLINE int stn_nearest_plane(int x) { return clamp(x, STN_FIRST_X, STN_LAST_X); }

// The sum is unsigned, or compilers would widen each offset to 64 bits and hold it in two registers.
STN_INLINE stn_index stn_at(int x, int offset) {
  return (stn_index)((stn_count)x * STN_STRIDE_X + (stn_count)offset);
}

// True if a plane exists, and lies within some margins of those that the group stores.
STN_INLINE bool stn_needs(stn_place own, int x, int before, int after) {
  return (uint)(x - own.x + before) < own.planes + before + after && (!before || x >= STN_FIRST_X) &&
         (!after || x <= STN_LAST_X);
}

STN_INLINE void stn_put(global STN_REAL *to, stn_vector value, stn_place own, int row) {
  if (!stn_stores(own, row)) return;
  if (STN_WHOLE_VECTORS || own.z + STN_LANES <= STN_SIZE_Z) {
    *(global stn_vector *)to = value;
  } else {
    to[0] = value.x;
#if !STN_DOUBLE
    if (STN_SIZE_Z % STN_LANES > 1) to[1] = value.y;
    if (STN_SIZE_Z % STN_LANES > 2) to[2] = value.z;
#endif
  }
}

// ---- Local memory

// `turn` modulo `slots`, which is a power of two or more than half of `turn`.
STN_INLINE uint stn_slot(uint turn, uint slots) {
  return !(slots & (slots - 1)) ? turn % slots : turn < slots ? turn : turn - slots;
}

// An asynchronous copy takes no register. Its data is there after the next stn_meet.
STN_INLINE void stn_fetch(local stn_vector *to, global const STN_REAL *from) {
#if STN_ASYNC
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"((uint)(ulong)to), "l"(from)
                   : "memory");
#else
  *to = *(global const stn_vector *)from;
#endif
}

// Waits for what the group fetched and wrote in the last turn. One row of shuffles shares nothing.
STN_INLINE void stn_meet(void) {
#if STN_ASYNC
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
#endif
#if !STN_SHUFFLES || STN_ITEMS > STN_WIDTH
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// The offset of entry `n` of a plane that passes the tile by `up`, `left` and `right`, if a margin needs it.
STN_INLINE int stn_share(int n, int up, int left, int right, int4 margin) {
  const int row = n / STN_PITCH(left + right) - up, lane = (n % STN_PITCH(left + right) - left) * STN_LANES;
  const int y = (int)get_group_id(1) * STN_TILE_Y + row,
            z = (int)get_group_id(0) * STN_TILE_Z * STN_LANES + lane;
  const bool needed = stn_between(row, -margin.x, STN_TILE_Y - 1 + margin.y) &&
                      stn_between(lane, -margin.z & -STN_LANES, STN_TILE_Z * STN_LANES - 1 + margin.w);
  return needed ? stn_offset(y, z) : STN_NOWHERE;
}

// Declares the offsets of the entries of a plane that this work-item fetches for its group.
#define STN_SHARE_OUT(shares, up, down, left, right, above, below, before, after)                            \
  int shares[(STN_PLANE(up, down, left, right) + STN_ITEMS - 1) / STN_ITEMS];                                \
  STN_EACH(stn_k, sizeof shares / sizeof(int))                                                               \
  shares[stn_k] = stn_share((int)get_local_id(0) + stn_k * STN_ITEMS, up, left, right,                       \
                            (int4)(above, below, before, after))

#define STN_FETCH_SHARES(slot, from, x, shares)                                                              \
  STN_EACH(stn_k, sizeof shares / sizeof(int))                                                               \
  if (shares[stn_k] != STN_NOWHERE)                                                                          \
  stn_fetch(slot + (int)get_local_id(0) + stn_k * STN_ITEMS, from + stn_at(x, shares[stn_k]))

// ---- The vector of the work-item `columns` further along z. Only its `reach` nearest entries are needed.

#if STN_SHUFFLES // a row of work-items lies within one warp
STN_INLINE uint stn_shuffle(uint word, int columns) {
  uint theirs;
  if (columns < 0)
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;" : "=r"(theirs) : "r"(word), "r"(-columns));
  else
    __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(theirs)
                     : "r"(word), "r"(columns));
  return theirs;
}

STN_INLINE stn_vector stn_beside(stn_vector own, int columns, int reach) {
  const int words = reach * 4 / STN_LANES - 4 * ((columns < 0 ? -columns : columns) - 1);
  uint4 bits = as_uint4(own);
  if (words > (columns < 0 ? 3 : 0)) bits.x = stn_shuffle(bits.x, columns);
  if (words > (columns < 0 ? 2 : 1)) bits.y = stn_shuffle(bits.y, columns);
  if (words > (columns < 0 ? 1 : 2)) bits.z = stn_shuffle(bits.z, columns);
  if (words > (columns < 0 ? 0 : 3)) bits.w = stn_shuffle(bits.w, columns);
  return STN_AS_VECTOR(bits);
}
#define STN_BESIDE(own, columns, reach, entry) stn_beside(own, columns, reach)
#else
#define STN_BESIDE(own, columns, reach, entry) entry
#endif

// Copies a box between two buffers of the stream's layout.
kernel void stn_copy_box(global const STN_REAL *from, global STN_REAL *to, long start, long inner,
                         long middle, long outer) {
  const stn_item item = stn_locate(inner, middle, outer);
  const stn_index at = start + item.outer * STN_STRIDE_X + item.middle * STN_STRIDE_Y + item.inner;
  if (item.inside) to[at] = from[at];
}

#endif
