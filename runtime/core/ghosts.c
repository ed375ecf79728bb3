// Tables of what lies outside the grid along each axis, and walks over the positions that they span.
#include <stdlib.h>

#include "core/state.h"

static int compare_sources(const void *a, const void *b) {
  const stn_index left = ((const stn_image *)a)->source, right = ((const stn_image *)b)->source;
  return (left > right) - (left < right);
}

static void add_ghost(stn_storage *storage, int d, stn_index index) {
  const stn_boundary *boundary = &storage->info->boundary[d];
  const stn_dimension *dimension = &storage->dimensions[d];
  const stn_index size = storage->geometry.size[d];
  const stn_found found = stn_look_up(index, size, boundary->rule[0], boundary->rule[1], boundary->staggered);
  if (!found.ending && found.index == index) {
    storage->ghosts[d].inside = size;
    return;
  }
  stn_ghost_table *table = &storage->ghosts[d];
  table->ghosts[table->count++] =
      (stn_ghost){index, found.index, found.stored, found.sign, found.ending, found.entry_sign};
  if (found.ending) {
    storage->has_constants |= boundary->rule[found.ending > 0] == STN_VALUE;
    return;
  }
  stn_images *images = &storage->images[d];
  images->items[images->count++] =
      (stn_image){found.index, stn_offset_along(dimension, index), stn_offset_along(dimension, found.index),
                  found.sign != found.entry_sign, found.stored != found.index};
  storage->has_images = true;
}

static bool build_table(stn_model *model, stn_storage *storage, int d) {
  const int *halo = storage->layout->halo[d];
  const stn_index size = storage->geometry.size[d];
  const size_t most = (size_t)halo[0] + halo[1] + 1;
  stn_ghost_table *table = &storage->ghosts[d];
  stn_images *images = &storage->images[d];
  table->ghosts = stn_new_array(model, most, sizeof *table->ghosts);
  images->items = stn_new_array(model, most, sizeof *images->items);
  if (!table->ghosts || !images->items) return false;
  table->low = halo[0];
  table->inside = size - 1; // until the last entry is found to stand for itself
  for (stn_index i = -halo[0]; i < 0; i++) add_ghost(storage, d, i);
  for (stn_index i = size - 1; i < size + halo[1]; i++) add_ghost(storage, d, i);
  qsort(images->items, images->count, sizeof *images->items, compare_sources);
  return true;
}

bool stn_build_ghosts(stn_model *model, stn_storage *storage) {
  for (int d = 0; d < storage->layout->rank; d++) storage->ghosts[d].inside = storage->geometry.size[d];
  if (storage->info->origin == STN_DERIVED || storage->slot_entries == 0) return true;
  for (int d = 0; d < storage->layout->rank; d++)
    if (!build_table(model, storage, d)) return false;
  stn_update_constants(model, storage);
  return true;
}

bool stn_update_constants(const stn_model *model, stn_storage *storage) {
  bool changed = false;
  for (int d = 0; d < storage->layout->rank; d++)
    for (int side = 0; side < 2; side++) {
      const stn_boundary *boundary = &storage->info->boundary[d];
      if (boundary->rule[side] != STN_VALUE) continue;
      const int param = boundary->value[side];
      const stn_value value =
          stn_convert_value(storage->layout->type, model->program->params[param].type, model->params[param]);
      changed |= value.u64 != storage->ghosts[d].constant[side].u64;
      storage->ghosts[d].constant[side] = value;
    }
  return changed;
}

const stn_ghost_table *stn_ghosts_of(const stn_model *model, int field) {
  return model->state->fields[field].storage->ghosts;
}

int64_t stn_layout_stamp(const stn_model *model, int field) { return model->state->fields[field].stored_at; }

bool stn_has_images(const stn_model *model, int field) {
  return model->state->fields[field].storage->has_images;
}

// ---- Images

static void walk_rows(stn_image_walk *walk, int d, stn_image_row row) {
  if (d == walk->storage->layout->rank - 1) {
    walk->visit->row(walk, row);
    return;
  }
  for (const stn_image *image = walk->along[d].begin; image < walk->along[d].end; image++) {
    walk->position[d] = image->source + image->is_last_entry;
    walk_rows(walk, d + 1,
              (stn_image_row){row.to + image->to, row.from + image->from, row.negated != image->negated, true,
                              row.beyond_mirror || image->is_last_entry});
  }
  if (!row.outside && d >= walk->last_with_images) return;
  if (!row.outside && d == walk->storage->layout->rank - 2 && walk->visit->plane) {
    walk->visit->plane(walk, row.to);
    return;
  }
  for (stn_index i = walk->along[d].first; i <= walk->along[d].last; i++) {
    const stn_index offset = stn_offset_along(&walk->storage->dimensions[d], i);
    walk->position[d] = i;
    walk_rows(
        walk, d + 1,
        (stn_image_row){row.to + offset, row.from + offset, row.negated, row.outside, row.beyond_mirror});
  }
}

void stn_walk_images(const stn_storage *storage, const stn_box *box, const stn_image_visitor *visit,
                     void *context) {
  if (!storage->has_images) return;
  stn_image_walk walk;
  walk.last_with_images = -1;
  for (int d = 0; d < storage->layout->rank; d++) {
    // A box that holds only a mirrored last entry takes the images of the entry before.
    const stn_index last_inside = storage->ghosts[d].inside - 1;
    const stn_index first_source = stn_min_i64(box->first[d], last_inside);
    const stn_image *begin = storage->images[d].items, *end = begin + storage->images[d].count;
    while (begin < end && begin->source < first_source) begin++;
    while (begin < end && end[-1].source > box->last[d]) end--;
    walk.along[d].first = box->first[d];
    walk.along[d].last = stn_min_i64(box->last[d], last_inside);
    walk.along[d].begin = begin;
    walk.along[d].end = end;
    if (begin < end) walk.last_with_images = d;
  }
  if (walk.last_with_images < 0) return;
  walk.storage = storage;
  walk.visit = visit;
  walk.context = context;
  walk_rows(&walk, 0, (stn_image_row){0});
}

// ---- Constants

typedef struct {
  const stn_storage *storage;
  stn_constant_visitor visit;
  void *context;
  stn_rule rule; // of the side that ended the look-up
  stn_value value;
} constant_walk;

static void visit_all_from(const constant_walk *walk, int d, stn_index offset) {
  const stn_storage *storage = walk->storage;
  if (d == storage->layout->rank) {
    walk->visit(walk->context, offset, walk->rule, walk->value);
    return;
  }
  const int *halo = storage->layout->halo[d];
  for (stn_index i = -halo[0]; i < storage->geometry.size[d] + halo[1]; i++)
    visit_all_from(walk, d + 1, offset + stn_offset_along(&storage->dimensions[d], i));
}

static stn_value negate(stn_type type, stn_value value) {
  return stn_is_real(type) ? (stn_value){.f64 = -value.f64} : (stn_value){.i64 = stn_neg_i64(value.i64)};
}

static void find_endings(constant_walk *walk, int d, stn_index offset, int sign) {
  const stn_storage *storage = walk->storage;
  const stn_ghost_table *table = &storage->ghosts[d];
  const bool is_last = d == storage->layout->rank - 1;
  for (const stn_ghost *ghost = table->ghosts; ghost < table->ghosts + table->count; ghost++) {
    const stn_index there = offset + stn_offset_along(&storage->dimensions[d], ghost->index);
    if (ghost->ending) {
      walk->rule = storage->info->boundary[d].rule[ghost->ending > 0];
      walk->value = table->constant[ghost->ending > 0];
      if (walk->rule == STN_VALUE && sign != ghost->sign)
        walk->value = negate(storage->layout->type, walk->value);
      visit_all_from(walk, d + 1, there);
    } else if (!is_last) {
      find_endings(walk, d + 1, there, sign * ghost->sign);
    }
  }
  for (stn_index i = 0; !is_last && i < table->inside; i++)
    find_endings(walk, d + 1, offset + stn_offset_along(&storage->dimensions[d], i), sign);
}

void stn_walk_constants(const stn_storage *storage, stn_constant_visitor visit, void *context) {
  constant_walk walk = {.storage = storage, .visit = visit, .context = context};
  if (storage->ghosts[0].ghosts) find_endings(&walk, 0, 0, 1);
}
