// The tables of `inject`: what each entry of the target receives, and from which points.
#include <stdlib.h>

#include "core/points.h"

typedef struct {
  stn_index cell; // its place in a dense array over the spread's axes
  stn_index order, point;
  double weight;
} contribution;

// What one point gives along one axis, once the boundary rules are applied.
typedef struct {
  int count;
  stn_index index[2 * STN_WIDEST_SINC];
  double weight[2 * STN_WIDEST_SINC];
} axis_shares;

typedef struct {
  const stn_point_list *list;
  const stn_spread_info *info;
  stn_index size[STN_RANK];
  const stn_boundary *boundary[STN_RANK];
  axis_shares shares[STN_RANK]; // of the point in hand
  contribution *contributions;
  stn_index count;
  stn_index *cells; // the table
} spreading;

// An entry that lies on a mirror also gets the point's image.
static int image_factor(const stn_boundary *boundary, stn_index index, stn_index size) {
  int factor = 1;
  for (int side = 0; side < 2; side++) {
    if (boundary->staggered || index != (side ? size - 1 : 0)) continue;
    if (boundary->rule[side] == STN_ODD) return 0;
    if (boundary->rule[side] == STN_EVEN) factor = 2;
  }
  return factor;
}

static void share_along(spreading *spread, int k, stn_index point) {
  const stn_boundary *boundary = spread->boundary[k];
  const int radius = spread->list->radius;
  double weights[2 * STN_WIDEST_SINC];
  const stn_index first =
      stn_weigh(spread->list, point, spread->info->axes.items[k], boundary->staggered, weights) + 1 - radius;
  axis_shares *shares = &spread->shares[k];
  shares->count = 0;
  for (int i = 0; i < 2 * radius; i++) {
    const stn_found found =
        stn_look_up(first + i, spread->size[k], boundary->rule[0], boundary->rule[1], boundary->staggered);
    const int factor =
        found.ending ? 0
                     : found.sign * found.entry_sign * image_factor(boundary, found.index, spread->size[k]);
    if (!factor) continue;
    shares->index[shares->count] = found.index;
    shares->weight[shares->count++] = weights[i] * factor;
  }
}

static void multiply_shares(spreading *spread, int k, stn_index point, stn_index cell, double weight) {
  if (k == spread->info->axes.count) {
    spread->contributions[spread->count] = (contribution){cell, spread->count, point, weight};
    spread->count++;
    return;
  }
  const axis_shares *shares = &spread->shares[k];
  for (int i = 0; i < shares->count; i++)
    multiply_shares(spread, k + 1, point, cell * spread->size[k] + shares->index[i],
                    weight * shares->weight[i]);
}

static int compare_contributions(const void *a, const void *b) {
  const contribution *left = a, *right = b;
  if (left->cell != right->cell) return left->cell < right->cell ? -1 : 1;
  return (left->order > right->order) - (left->order < right->order);
}

static bool gather_contributions(spreading *spread) {
  const stn_point_list *list = spread->list;
  size_t point_bytes = sizeof *spread->contributions;
  for (int k = 0; k < spread->info->axes.count; k++) point_bytes *= 2 * (size_t)list->radius;
  spread->contributions = stn_new_array(list->model, list->count, point_bytes);
  if (!spread->contributions) return false;
  for (stn_index point = 0; point < list->count; point++) {
    for (int k = 0; k < spread->info->axes.count; k++) share_along(spread, k, point);
    multiply_shares(spread, 0, point, 0, 1);
  }
  qsort(spread->contributions, spread->count, sizeof *spread->contributions, compare_contributions);
  return true;
}

static bool starts_cell(const spreading *spread, stn_index i) {
  return i == 0 || spread->contributions[i].cell != spread->contributions[i - 1].cell;
}

static void fill_cells(spreading *spread) {
  const int rank = spread->info->axes.count;
  stn_index *row = spread->cells;
  for (stn_index i = 0; i < spread->count; row += rank + 2) {
    stn_index rest = spread->contributions[i].cell;
    for (int k = rank - 1; k >= 0; k--) {
      row[k] = rest % spread->size[k];
      rest /= spread->size[k];
    }
    row[rank] = i++;
    while (i < spread->count && !starts_cell(spread, i)) i++;
    row[rank + 1] = i;
  }
}

static stn_index locate_cell(const void *context, stn_index cell, int axis) {
  const spreading *spread = context;
  const stn_ids axes = spread->info->axes;
  for (int k = 0; k < axes.count; k++)
    if (axes.items[k] == axis) return spread->cells[cell * (axes.count + 2) + k];
  return 0;
}

static bool write_cells(spreading *spread, int id) {
  stn_model *model = spread->list->model;
  stn_index cell_count = 0;
  for (stn_index i = 0; i < spread->count; i++) cell_count += starts_cell(spread, i);
  spread->cells = stn_new_array(model, cell_count, (spread->info->axes.count + 2) * sizeof *spread->cells);
  if (!spread->cells) return false;
  fill_cells(spread);
  stn_set_table_size(model, spread->info->cell_count, cell_count);
  return stn_write_table(model, spread->info->cells, spread->cells) &&
         stn_place_nests(model, STN_BY_CELL, id, cell_count, locate_cell, spread);
}

static bool write_contributions(const spreading *spread) {
  stn_model *model = spread->list->model;
  stn_value *column = stn_new_array(model, spread->count, sizeof *column);
  if (!column) return false;
  stn_set_table_size(model, spread->info->entry_count, spread->count);
  for (stn_index i = 0; i < spread->count; i++) column[i].i64 = spread->contributions[i].point;
  bool written = stn_write_table(model, spread->info->sources, column);
  for (stn_index i = 0; i < spread->count; i++) column[i].f64 = spread->contributions[i].weight;
  written = written && stn_write_table(model, spread->info->weights, column);
  free(column);
  return written;
}

bool stn_build_spread(const stn_point_list *list, int spread) {
  const stn_program *program = list->model->program;
  spreading work = {.list = list, .info = &program->spreads[spread]};
  const stn_field_info *target = &program->fields[work.info->target];
  const stn_layout_info *layout = &program->layouts[target->layout];
  for (int k = 0; k < work.info->axes.count; k++) {
    int d = 0;
    while (layout->axes[d] != work.info->axes.items[k]) d++;
    work.size[k] = stn_axis_size(list->model, layout->axes[d]);
    work.boundary[k] = &target->boundary[d];
  }
  const bool built = gather_contributions(&work) && write_cells(&work, spread) && write_contributions(&work);
  free(work.contributions);
  free(work.cells);
  return built;
}
