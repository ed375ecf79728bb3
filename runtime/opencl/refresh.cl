// Gives each entry of a shell the value that the boundary rules say. Only ghosts are written and only other
// entries are read, so work-items never meet. Values are bits, so one kernel serves every type.

static long offset_along(global const stn_shell_axis *axis, long index) {
  const long lane = index & ((1L << axis->fold_bits) - 1);
  return (index >> axis->fold_bits) * axis->stride + lane * axis->lane_stride;
}

static void find_position(global const stn_shell *shell, ulong number, long *position) {
  int slab = 0;
  while (number >= (ulong)shell->axes[slab].slab_entries) number -= shell->axes[slab++].slab_entries;
  for (int d = (int)shell->rank - 1; d >= 0; d--) {
    global const stn_shell_axis *axis = &shell->axes[d];
    const ulong count = (d >= slab ? axis->low + axis->high : 0) + (d != slab ? axis->inside : 0);
    const long index = (long)(number % count) - (d >= slab ? axis->low : 0);
    position[d] = d == slab && index >= 0 ? index + axis->inside : index;
    number /= count;
  }
}

static bool in_region(global const stn_shell *shell, const long *position, long slot) {
  global const stn_shell_ghost *ghosts = (global const stn_shell_ghost *)(shell + 1);
  global const stn_shell_box *boxes = (global const stn_shell_box *)(ghosts + shell->ghost_count);
  for (long b = 0; b < shell->box_count; b++) {
    bool inside = slot >= boxes[b].first_slot && slot <= boxes[b].last_slot;
    for (int d = 0; d < shell->rank; d++)
      inside = inside && position[d] >= boxes[b].first[d] && position[d] <= boxes[b].last[d];
    if (inside) return true;
  }
  return false;
}

typedef struct {
  long target, source; // offsets from the start of the layout
  long sign, entry_sign;
  bool ends, mirrors_last_entry;
  ulong constant_bits;
} look_up;

// Also moves `position` to the stored entry that it is an image of.
static look_up follow_rules(global const stn_shell *shell, long *position) {
  global const stn_shell_ghost *ghosts = (global const stn_shell_ghost *)(shell + 1);
  look_up found = {shell->origin, shell->origin, 1, 1, false, false, 0};
  for (int d = 0; d < shell->rank; d++) {
    global const stn_shell_axis *axis = &shell->axes[d];
    long index = position[d];
    found.target += offset_along(axis, index);
    if (!found.ends && (index < 0 || index >= axis->inside)) {
      const stn_shell_ghost ghost = ghosts[axis->high_ghost + (index < 0 ? index : index - axis->inside)];
      found.sign *= ghost.sign;
      found.entry_sign *= ghost.entry_sign;
      found.ends = ghost.ending != 0;
      found.constant_bits = axis->constant_bits[ghost.ending > 0];
      if (found.ends && axis->is_zero[ghost.ending > 0]) found.sign = 1;
      found.mirrors_last_entry |= ghost.stored != ghost.source;
      position[d] = ghost.stored;
      index = ghost.source;
    }
    found.source += offset_along(axis, index);
  }
  return found;
}

static long through_pages(global const int *pages, long offset) {
  return (long)pages[offset / STN_PAGE] * STN_PAGE + offset % STN_PAGE;
}

static ulong load_bits(global const uchar *data, long bytes, long at) {
  switch (bytes) {
  case 1: return data[at];
  case 2: return ((global const ushort *)data)[at];
  case 4: return ((global const uint *)data)[at];
  default: return ((global const ulong *)data)[at];
  }
}

static void store_bits(global uchar *data, long bytes, long at, ulong bits) {
  switch (bytes) {
  case 1: data[at] = (uchar)bits; break;
  case 2: ((global ushort *)data)[at] = (ushort)bits; break;
  case 4: ((global uint *)data)[at] = (uint)bits; break;
  default: ((global ulong *)data)[at] = bits;
  }
}

kernel void stn_refresh(global uchar *data, global const int *pages, global const stn_shell *shell,
                        long first_slot, long slots) {
  const stn_item item = stn_locate(shell->entries, slots, 1);
  if (!item.inside) return;
  long position[STN_RANK];
  find_position(shell, item.inner, position);
  look_up found = follow_rules(shell, position);
  if (found.ends && !shell->with_constants) return;
  const long slot = first_slot + item.middle, start = slot * shell->slot_stride, bytes = shell->entry_bytes;
  if (shell->is_paged) {
    found.target = through_pages(pages, found.target);
    if (found.target < STN_PAGE) return; // the page of zeros
    if (!found.ends && found.mirrors_last_entry && !in_region(shell, position, slot)) return;
    if (!found.ends) found.source = through_pages(pages, found.source);
  }
  ulong bits = found.ends ? found.constant_bits : load_bits(data, bytes, start + found.source);
  if (found.sign != (found.ends ? 1 : found.entry_sign))
    bits = shell->is_real ? bits ^ (1UL << (8 * bytes - 1)) : -bits;
  store_bits(data, bytes, start + found.target, bits);
}
