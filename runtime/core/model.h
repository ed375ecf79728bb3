// A model at run time, as the parts of the runtime share it.
#ifndef STENCILC_CORE_MODEL_H
#define STENCILC_CORE_MODEL_H

#include "stencilc/program.h"

// A layout at the present sizes.
typedef struct {
  stn_index size[STN_RANK], stride[STN_RANK];
  stn_index origin; // where entry 0 lies; a multiple of STN_PAGE, aligned to a cache line; 0 at rank 0
  stn_index length; // entries in a buffer of one slot, slack included; a multiple of STN_PAGE
} stn_geometry;

typedef struct {
  stn_geometry geometry;
  stn_index slots;       // 1 unless it is a history
  stn_index slot_stride; // in entries; slots are aligned like rows, or packed if the layout is scalar
  void **buffers;        // the backend's memory, from the latest level back; NULL until needed
  void *pages;           // the backend's page table of a field on a region; entry 0's is origin / STN_PAGE
  bool assigned;         // by a kernel or the host, since it took its initial value
  bool written;          // by the host
} stn_field;

// Iterations that lie at points or cells, sorted by where they lie on the grid.
typedef struct {
  stn_index position[STN_GRID]; // along the nest's anchors' axes, cut to the grid
  stn_index index;
} stn_site;

typedef struct {
  stn_index count;
  stn_site *sites;
} stn_sites;

typedef struct {
  double seconds;
  int64_t iterations, launches;
} stn_nest_profile;

// Where fields live and nests run. Functions that return false have raised an error.
struct stn_backend {
  bool on_host;                                      // its memory can be addressed
  int row_bytes;                                     // rows of vector layouts start on a multiple of this
  void *(*allocate)(stn_model *model, size_t bytes); // zeroed; NULL after an error
  void (*release)(stn_model *model, void *memory, size_t bytes);
  bool (*upload)(stn_model *model, void *memory, size_t offset, const void *data, size_t bytes);
  bool (*download)(stn_model *model, void *memory, size_t offset, void *data, size_t bytes);
  // Makes what lies outside the grid agree with the boundary rules, in some slots of one buffer. Entries
  // that a zero or value side decides are written only if `constants`.
  void (*refresh)(stn_model *model, int field, int buffer, stn_index first_slot, stn_index last_slot,
                  bool constants);
  // Runs a nest over boxes that are disjoint and not empty, and refreshes what it wrote. Every buffer
  // that it uses exists. The work may be put off until `finish`, but on the buffers as they are now.
  void (*launch)(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                 const stn_box *boxes);
  void (*finish)(stn_model *model); // must precede upload, download, release and any change of sizes
  void (*destroy)(stn_model *model);
  // Optional. Names the device in use, or gives NULL if none has been opened.
  const char *(*describe)(const stn_model *model);
};

struct stn_model {
  const stn_program *program;
  stn_value *params;
  stn_field *fields;
  void *backend_state;
  struct stn_state *state; // the core's own

  // Settings
  char *device;       // as given to stn_select_device
  bool force_compile; // bypass cached device programs
  stn_index tile[1 + STN_RANK];
  void (*on_progress)(void *context, stn_index done, stn_index steps);
  void *progress_context;

  // Measurements
  stn_nest_profile *profile; // one for each nest, or NULL when not profiling; whoever sets it frees it
  int64_t bytes_to_device, bytes_from_device;
  stn_index tile_in_use[1 + STN_RANK]; // as the scheduler last chose it, in the form of `tile`
  int deepest_tile;                    // the most time steps that one tile has covered
  stn_index steps_done;                // counted by stn_end_step
};

// Records an error, unless one is waiting to be fetched, and returns `code`.
int stn_fail(stn_model *model, int code, const char *format, ...) __attribute__((format(printf, 3, 4)));

// A field's buffer as host code addresses it. The backend is on the host.
stn_view stn_view_of(const stn_model *model, int field, int buffer);

// On the host: copies the entries of a box (by dimension of the layout), in one slot of a buffer, to
// their images outside the grid. The last entry of a staggered axis, when beyond a mirror, is an image of
// the one before: it is refreshed if the box holds either. Threads may call this on disjoint boxes.
void stn_refresh_images(const stn_model *model, int field, const stn_view *view, stn_index slot,
                        const stn_box *box);

// True if writes to this field need stn_refresh_images.
bool stn_has_images(const stn_model *model, int field);

// The sites of a nest that is placed by point or by cell.
const stn_sites *stn_sites_of(const stn_model *model, const stn_nest *nest);

// Runs `work` on pieces 0 to count - 1, on the program's threads.
void stn_parallel_for(const stn_model *model, stn_index count, void (*work)(void *context, stn_index piece),
                      void *context);

// The host backend's launch, finish and destroy.
void stn_host_launch(stn_model *model, const stn_nest *nest, const stn_value *scalars, int box_count,
                     const stn_box *boxes);
void stn_host_finish(stn_model *model);
void stn_host_destroy(stn_model *model);

#endif
