// The OpenCL C that every device program starts with, after scalar.h. The runtime defines STN_INDEX.
#ifndef STENCILC_DEVICE_H
#define STENCILC_DEVICE_H

#define STN_JOIN(a, b) a##b
#define STN_UNSIGNED(type) STN_JOIN(u, type)

typedef STN_INDEX stn_index;
typedef STN_UNSIGNED(STN_INDEX) stn_count;

// Where a work-item lies in a box, counted from 0. The rest means nothing unless it is `inside`.
typedef struct {
  stn_index inner, middle, outer;
  bool inside;
} stn_item;

// The range's first two dimensions span one sheet of the box: some rows (a panel) and, only when rows are
// longer than any device allows, part of each row. Its third runs over `outer` once for each sheet. Groups
// start roughly in order, so neighbours along `outer` meet in the cache.
STN_INLINE stn_item stn_locate(stn_index inner, stn_index middle, stn_index outer) {
  stn_count column = (stn_count)get_global_id(0), row = (stn_count)get_global_id(1);
  stn_count layer = (stn_count)get_global_id(2);
  if (layer >= (stn_count)outer) {
    const stn_count width = (stn_count)get_global_size(0), height = (stn_count)get_global_size(1);
    stn_count sheet = layer / (stn_count)outer;
    layer -= sheet * (stn_count)outer;
    if (sizeof(stn_index) > 4 && width < (stn_count)inner) {
      const stn_count strips = ((stn_count)inner + width - 1) / width;
      column += sheet % strips * width;
      sheet /= strips;
    }
    row += sheet * height;
  }
  const stn_item item = {(stn_index)column, (stn_index)row, (stn_index)layer,
                         column < (stn_count)inner && row < (stn_count)middle};
  return item;
}

#endif
