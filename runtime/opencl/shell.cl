// What the host tells refresh.cl about the entries around a field. This file is both C and OpenCL C.
// One buffer holds a stn_shell, then its ghosts, then its boxes.

typedef struct {
  int64_t size, inside; // as in stn_ghost_table
  int64_t low, high;    // how many ghosts to refresh on each side
  int64_t high_ghost;   // the place of index `inside` among the ghosts; index -1 comes just before
  int64_t stride, fold_bits, lane_stride;
  // The entries that are ghosts along this dimension and no earlier one. These slabs make up the shell.
  int64_t slab_entries;
  uint64_t constant_bits[2];
  int64_t is_zero[2]; // the side's rule is `zero`, which takes no sign
} stn_shell_axis;

typedef struct {
  int64_t source, stored, sign, ending, entry_sign;
} stn_shell_ghost;

typedef struct {
  int64_t first[STN_RANK], last[STN_RANK], first_slot, last_slot;
} stn_shell_box;

typedef struct {
  int64_t entries, rank, origin, slot_stride, entry_bytes;
  int64_t is_real, is_paged, with_constants;
  int64_t ghost_count, box_count;
  stn_shell_axis axes[STN_RANK];
} stn_shell;
