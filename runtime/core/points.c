// Checks off-grid points, weighs the entries around them, and keeps their tables up to date.
#include "core/points.h"

#include <inttypes.h>
#include <stdlib.h>

// The parameter of the Kaiser window, by radius.
static const double window_shape[STN_WIDEST_SINC + 1] = {[2] = 2.94, 4.53, 4.14, 5.26, 6.40,
                                                         7.51,       8.56, 9.56, 10.64};

int stn_points_of(const stn_program *program, int field) {
  for (int i = 0; i < program->points_count; i++)
    if (program->points[i].field == field) return i;
  if (program->fields[field].origin != STN_TABLE) return -1;
  for (int i = 0; i < program->footprint_count; i++) {
    const stn_footprint_info *footprint = &program->footprints[i];
    if (footprint->base == field || footprint->weights == field) return footprint->points;
  }
  for (int i = 0; i < program->spread_count; i++) {
    const stn_spread_info *spread = &program->spreads[i];
    if (spread->cells == field || spread->sources == field || spread->weights == field) return spread->points;
  }
  return -1;
}

static double real_param(const stn_model *model, int param) {
  return stn_convert_value(STN_F64, model->program->params[param].type, model->params[param]).f64;
}

double stn_cells_along(const stn_point_list *list, stn_index point, int axis) {
  const stn_ids space = list->info->space;
  const stn_axis_info *info = &list->model->program->axes[axis];
  for (int k = 0; k < space.count; k++)
    if (space.items[k] == axis)
      return (list->coordinates[point * space.count + k] - real_param(list->model, info->origin)) /
             real_param(list->model, info->spacing);
  return 0;
}

// The modified Bessel function of the first kind and order 0, by its power series.
static double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > sum * 1e-17; k++) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

static double windowed_sinc(double distance, int radius) {
  const double sinc = distance == 0 ? 1 : sin(M_PI * distance) / (M_PI * distance);
  const double part = distance / radius;
  return sinc * bessel_i0(window_shape[radius] * sqrt(fmax(0, 1 - part * part)));
}

stn_index stn_weigh(const stn_point_list *list, stn_index point, int axis, bool staggered, double *weights) {
  const double cells = stn_cells_along(list, point, axis) - 0.5 * staggered;
  const double base = floor(cells), past = cells - base;
  if (list->info->sinc) {
    const double peak = bessel_i0(window_shape[list->radius]);
    for (int k = 1 - list->radius; k <= list->radius; k++)
      *weights++ = windowed_sinc(k - past, list->radius) / peak;
  } else {
    weights[0] = 1 - past;
    weights[1] = past;
  }
  return (stn_index)base;
}

static bool refuse_point(const stn_point_list *list, stn_index point, int axis) {
  const stn_program *program = list->model->program;
  const stn_field_info *field = &program->fields[list->info->field];
  const int rank = list->info->space.count;
  char place[STN_MESSAGE] = "", number[STN_NUMBER_TEXT];
  for (int k = 0; k < rank; k++) {
    const stn_value coordinate = {.f64 = list->coordinates[point * rank + k]};
    stn_append(place, sizeof place, "%s%s", k ? ", " : "", stn_format_value(number, STN_F64, coordinate));
  }
  return stn_fail_at(list->model, STN_ERROR_VALUE, field->where,
                     "point %" PRId64 " of '%s', at (%s), is more than one cell outside the grid along %s",
                     point, field->name, place, program->axes[axis].name);
}

static bool check_points(const stn_point_list *list) {
  for (stn_index point = 0; point < list->count; point++)
    for (int k = 0; k < list->info->space.count; k++) {
      const int axis = list->info->space.items[k];
      const double cells = stn_cells_along(list, point, axis);
      if (!(cells >= -1 && cells <= (double)stn_axis_size(list->model, axis)))
        return refuse_point(list, point, axis);
    }
  return true;
}

bool stn_write_table(stn_model *model, int field, void *entries) {
  return stn_write_dense(model, (stn_item){field, 0}, (stn_dense){.data = entries});
}

static bool build_footprint(const stn_point_list *list, const stn_footprint_info *footprint) {
  const int width = 2 * list->radius;
  stn_index *bases = stn_new_array(list->model, list->count, sizeof *bases);
  double *weights = stn_new_array(list->model, list->count, width * sizeof *weights);
  for (stn_index point = 0; bases && weights && point < list->count; point++)
    bases[point] = stn_weigh(list, point, footprint->axis, footprint->staggered, weights + point * width);
  const bool built = bases && weights && stn_write_table(list->model, footprint->base, bases) &&
                     stn_write_table(list->model, footprint->weights, weights);
  free(bases);
  free(weights);
  return built;
}

static stn_index locate_point(const void *context, stn_index point, int axis) {
  const stn_point_list *list = context;
  const stn_index node = (stn_index)floor(stn_cells_along(list, point, axis));
  return stn_max_i64(0, stn_min_i64(node, stn_axis_size(list->model, axis) - 1));
}

static bool build_tables(const stn_point_list *list) {
  const stn_program *program = list->model->program;
  for (int i = 0; i < program->footprint_count; i++)
    if (program->footprints[i].points == list->id && !build_footprint(list, &program->footprints[i]))
      return false;
  for (int i = 0; i < program->spread_count; i++)
    if (program->spreads[i].points == list->id && !stn_build_spread(list, i)) return false;
  return stn_place_nests(list->model, STN_BY_POINT, list->id, list->count, locate_point, list);
}

static stn_stamp newest_input(const stn_model *model, const stn_points_info *info) {
  const stn_param_state *params = model->state->params;
  stn_stamp newest = model->state->fields[info->field].given_at;
  for (int k = 0; k < info->space.count; k++) {
    const stn_axis_info *axis = &model->program->axes[info->space.items[k]];
    newest = stn_max_i64(stn_max_i64(newest, params[axis->size].changed_at),
                         stn_max_i64(params[axis->spacing].changed_at, params[axis->origin].changed_at));
  }
  return newest;
}

bool stn_bring_points(stn_model *model, int points) {
  const stn_points_info *info = &model->program->points[points];
  if (!stn_fit_all_fields(model) || !stn_bring_field(model, info->field)) return false;
  const stn_stamp newest = newest_input(model, info);
  if (model->state->tables_at[points] == newest) return true;

  const stn_index count = stn_axis_size(model, info->axis);
  double *coordinates = stn_new_array(model, count * info->space.count, sizeof *coordinates);
  const stn_point_list list = {model, points, info, count, info->sinc ? info->sinc : 1, coordinates};
  // The sizes of spreads are parameters too, so fields are fitted once more.
  const bool built = coordinates &&
                     stn_read_dense(model, (stn_item){info->field, 0}, (stn_dense){.data = coordinates}) &&
                     check_points(&list) && build_tables(&list) && stn_fit_all_fields(model);
  free(coordinates);
  if (built) model->state->tables_at[points] = newest;
  return built;
}
