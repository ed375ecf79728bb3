// Fields that are stored only on a region: its boxes, and the pages that they need.
#include "core/state.h"

// Reads a first and a last index, and cuts them to `size` entries. False if none is left.
static bool cut_range(const stn_model *model, const int *bounds, stn_index size, stn_index *first,
                      stn_index *last) {
  *first = stn_max_i64(model->params[bounds[0]].i64, 0);
  *last = stn_min_i64(model->params[bounds[1]].i64, size - 1);
  return *first <= *last;
}

static bool cut_box(const stn_model *model, const stn_storage *storage, const int *bounds,
                    stn_region_box *cut) {
  *cut = (stn_region_box){0};
  if (storage->info->kind == STN_HISTORY) {
    if (!cut_range(model, bounds, storage->slots, &cut->first_slot, &cut->last_slot)) return false;
    bounds += 2;
  }
  for (int d = 0; d < storage->layout->rank; d++, bounds += 2)
    if (!cut_range(model, bounds, storage->geometry.size[d], &cut->box.first[d], &cut->box.last[d]))
      return false;
  return true;
}

bool stn_cut_region(stn_model *model, stn_storage *storage) {
  const stn_field_info *info = storage->info;
  if (!info->region_boxes) return true;
  const int box_bounds = 2 * (storage->layout->rank + (info->kind == STN_HISTORY));
  for (int i = 0; i < info->region_boxes * box_bounds; i++)
    if (!stn_need_param(model, info->region[i])) return false;
  storage->region = stn_new_array(model, info->region_boxes, sizeof *storage->region);
  if (!storage->region) return false;
  for (int box = 0; box < info->region_boxes; box++)
    storage->region_count +=
        cut_box(model, storage, info->region + box * box_bounds, &storage->region[storage->region_count]);
  return true;
}

bool stn_region_holds(const stn_storage *storage, stn_index slot, const stn_index *position) {
  for (int i = 0; i < storage->region_count; i++) {
    const stn_region_box *part = &storage->region[i];
    bool holds = slot >= part->first_slot && slot <= part->last_slot;
    for (int d = 0; holds && d < storage->layout->rank; d++)
      holds = position[d] >= part->box.first[d] && position[d] <= part->box.last[d];
    if (holds) return true;
  }
  return false;
}

const stn_region_box *stn_region_of(const stn_model *model, int field, int *count) {
  const stn_storage *storage = model->state->fields[field].storage;
  *count = storage->region_count;
  return storage->region;
}

// Vectors load and store whole bricks, so all the pages of a brick are real, or none is.
static void mark_entry(const stn_storage *storage, stn_index offset) {
  const stn_index start = (storage->geometry.origin + offset) & -storage->brick;
  for (stn_index page = start / STN_PAGE; page <= (start + storage->brick - 1) / STN_PAGE; page++)
    storage->page_table[page] = 1;
}

static void mark_box(const stn_storage *storage, const stn_box *box, int d, stn_index offset) {
  if (d == storage->layout->rank) {
    mark_entry(storage, offset);
    return;
  }
  const stn_dimension *dimension = &storage->dimensions[d];
  for (stn_index brick = box->first[d] >> dimension->shift; brick <= box->last[d] >> dimension->shift;
       brick++)
    mark_box(storage, box, d + 1, offset + brick * dimension->stride);
}

static void mark_images(stn_image_walk *walk, stn_image_row row) {
  const stn_storage *storage = walk->storage;
  const int d = storage->layout->rank - 1;
  for (stn_index i = walk->along[d].first; row.outside && i <= walk->along[d].last; i++)
    mark_entry(storage, row.to + stn_offset_along(&storage->dimensions[d], i));
  for (const stn_image *image = walk->along[d].begin; image < walk->along[d].end; image++)
    mark_entry(storage, row.to + image->to);
}

// A value of zero counts too, so that a new value needs no new pages.
static void mark_constant(void *storage, stn_index offset, stn_rule rule, stn_value value) {
  (void)value;
  if (rule == STN_VALUE) mark_entry(storage, offset);
}

bool stn_build_pages(stn_model *model, stn_storage *storage) {
  const stn_index page_count = storage->geometry.length / STN_PAGE;
  const stn_index zero_pages = stn_max_i64(storage->brick / STN_PAGE, 1); // a whole brick can be loaded there
  if (page_count + zero_pages > INT32_MAX)
    return stn_fail_at(model, STN_ERROR_VALUE, storage->info->where,
                       "'%s' is too large: a field on a region spans fewer than 2^35 entries",
                       storage->info->name);
  storage->page_table = stn_new_array(model, page_count, sizeof *storage->page_table);
  if (!storage->page_table) return false;
  for (int i = 0; i < storage->region_count; i++) {
    mark_box(storage, &storage->region[i].box, 0, 0);
    stn_walk_images(storage, &storage->region[i].box, &(stn_image_visitor){.row = mark_images}, NULL);
  }
  if (storage->has_constants) stn_walk_constants(storage, mark_constant, storage);

  int32_t used = (int32_t)zero_pages;
  for (stn_index page = 0; page < page_count; page++)
    if (storage->page_table[page]) storage->page_table[page] = used++;
  const stn_index alignment =
      stn_max_i64(STN_CACHE_LINE / (stn_index)storage->entry_size, zero_pages * STN_PAGE);
  storage->slot_start = 0;
  storage->slot_span = (stn_index)used * STN_PAGE;
  storage->slot_stride = (storage->slot_span + alignment - 1) / alignment * alignment;
  return stn_measure_buffer(storage, storage->slot_stride + storage->brick) ||
         stn_fail_at(model, STN_ERROR_VALUE, storage->info->where, "'%s' is too large", storage->info->name);
}
