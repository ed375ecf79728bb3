// The memory of one field at one set of sizes: where its entries lie, and the buffers that hold them.
#ifndef STENCILC_CORE_STORAGE_H
#define STENCILC_CORE_STORAGE_H

#include "core/ghosts.h"
#include "core/inspect.h"

#define STN_CACHE_LINE 64

// How one index adds to an entry's offset.
typedef struct {
  int shift; // log2 of the fold
  stn_index stride, lane_stride;
} stn_dimension;

static inline stn_index stn_offset_along(const stn_dimension *dimension, stn_index i) {
  const stn_index lane = i & (((stn_index)1 << dimension->shift) - 1);
  return (i >> dimension->shift) * dimension->stride + lane * dimension->lane_stride;
}

// Where an offset lies in a slot of a paged field. `pages` is indexed from entry 0.
static inline stn_index stn_paged_offset(const int32_t *pages, stn_index offset) {
  const stn_index within = offset & (STN_PAGE - 1);
  return (stn_index)pages[(offset - within) / STN_PAGE] * STN_PAGE + within;
}

// A ghost that copies an entry, along one dimension.
typedef struct {
  stn_index source;   // an index
  stn_index to, from; // offsets
  bool negated;
  bool is_last_entry; // the entry beyond a mirror, or an image of it
} stn_image;

typedef struct {
  int count;
  stn_image *items; // by source
} stn_images;

typedef enum {
  STN_PENDING, // it awaits its initial value
  STN_COMPUTED,
  STN_GIVEN // by the host; a kernel may have changed it since
} stn_level_state;

typedef struct {
  const stn_field_info *info;
  const stn_layout_info *layout;
  size_t entry_size;
  stn_index slots, every;

  stn_geometry geometry;
  stn_dimension dimensions[STN_RANK];
  stn_index brick;                              // entries in one
  bool contiguous_rows;                         // entry i of a row is at offset i
  stn_index slot_entries;                       // as the host counts them
  stn_index slot_start, slot_span, slot_stride; // the memory that slot 0 owns, and the step to the next
  size_t bytes;                                 // of a buffer

  int region_count;
  stn_region_box *region;
  int32_t *page_table; // NULL unless the field is paged
  void *device_pages;

  stn_ghost_table ghosts[STN_RANK];
  stn_images images[STN_RANK];
  bool has_images, has_constants; // constants other than those of zero sides

  void **buffers;
  stn_level_state *levels; // by age
} stn_storage;

static inline const int32_t *stn_pages_from_origin(const stn_storage *storage) {
  return storage->page_table ? storage->page_table + storage->geometry.origin / STN_PAGE : NULL;
}

static inline size_t stn_page_table_bytes(const stn_storage *storage) {
  return (size_t)(storage->geometry.length / STN_PAGE) * sizeof *storage->page_table;
}

// ---- storage.c

// Geometry and region at the present parameters, which are known. It takes no memory to speak of.
stn_storage *stn_plan_storage(stn_model *model, int field, const stn_extents *extents);

// Adds ghost tables and pages to a plan. Buffers start as NULL, and levels as pending.
bool stn_complete_storage(stn_model *model, stn_storage *storage);

bool stn_same_slot_shape(const stn_storage *a, const stn_storage *b);
bool stn_same_plan(const stn_storage *a, const stn_storage *b);
bool stn_has_level(const stn_storage *storage, stn_level_state state);
stn_view stn_view_in(const stn_storage *storage, void *buffer);

void stn_release_buffer(stn_model *model, stn_storage *storage, int buffer);
void stn_free_storage(stn_model *model, stn_storage *storage);

// ---- geometry.c. These return false, and raise nothing, if the field is too large to address.

// Lays out the sizes in `geometry`.
bool stn_lay_out(stn_storage *storage, int row_bytes);

// Sets `bytes`, for slots that start `slot_stride` apart, the last of them `length` entries long.
bool stn_measure_buffer(stn_storage *storage, stn_index length);

// ---- pages.c

bool stn_cut_region(stn_model *model, stn_storage *storage);
bool stn_build_pages(stn_model *model, stn_storage *storage);
bool stn_region_holds(const stn_storage *storage, stn_index slot, const stn_index *position);

// ---- ghosts.c

bool stn_build_ghosts(stn_model *model, stn_storage *storage);

// Takes the constants from the parameters. True if one changed.
bool stn_update_constants(const stn_model *model, stn_storage *storage);

// A walk over the images of a box, a row of sources at a time.
typedef struct stn_image_walk stn_image_walk;

typedef struct {
  stn_index to, from; // offsets along the earlier dimensions
  bool negated;
  bool outside;       // the row is itself an image
  bool beyond_mirror; // and stands for a mirrored last entry
} stn_image_row;

typedef struct {
  void (*row)(stn_image_walk *walk, stn_image_row row);
  // Optional. Takes in one call every row of a plane inside the grid; only their ends have images.
  void (*plane)(const stn_image_walk *walk, stn_index offset);
} stn_image_visitor;

struct stn_image_walk {
  const stn_storage *storage;
  const stn_image_visitor *visit;
  void *context;
  int last_with_images;
  struct {
    stn_index first, last;        // the entries of the box that stand for themselves
    const stn_image *begin, *end; // the images of the box
  } along[STN_RANK];
  stn_index position[STN_RANK]; // the stored entry that the row stands for
};

void stn_walk_images(const stn_storage *storage, const stn_box *box, const stn_image_visitor *visit,
                     void *context);

// Visits each ghost that a zero or value side decides, with what it holds.
typedef void (*stn_constant_visitor)(void *context, stn_index offset, stn_rule rule, stn_value value);
void stn_walk_constants(const stn_storage *storage, stn_constant_visitor visit, void *context);

// ---- pack.c

// Copies `count` entries of the dense array, from entry `first` on, to or from addressable memory.
// `memory` holds the buffer from entry `memory_start` on. Only entries in the region are written.
typedef struct {
  const stn_storage *storage;
  char *memory;
  stn_index memory_start;
  char *dense;
  stn_index first, count;
  bool to_memory;
} stn_packing;

void stn_pack(const stn_model *model, stn_packing packing);

#endif
