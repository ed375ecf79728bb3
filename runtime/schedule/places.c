// Finds the iterations of a job that lie in a tile.
#include "schedule/schedule.h"

typedef struct {
  const stn_model *model;
  const stn_grid *grid;
  const stn_job *job;
  const stn_index (*cuts)[2];
  stn_index first[STN_GRID], last[STN_GRID]; // the places in hand
} Tile;

static stn_box everything(void) {
  stn_box box;
  for (int d = 0; d < STN_RANK; d++) {
    box.first[d] = -STN_FAR;
    box.last[d] = STN_FAR;
  }
  return box;
}

static void run_by_index(const Tile *tile) {
  const stn_job *job = tile->job;
  stn_box box = everything();
  for (int g = 0; g < tile->grid->rank; g++) {
    const stn_anchor *anchor = &job->nest->anchors[g];
    const stn_index offset = anchor->offset < 0 ? 0 : job->call.scalars[anchor->offset].i64;
    stn_index first = tile->first[g] - offset, last = tile->last[g] - offset;
    if (!anchor->scale && (first > 0 || last < 0)) return;
    if (!anchor->scale) continue;
    if (anchor->scale > 1) {
      first = stn_idiv_i64(first + anchor->scale - 1, anchor->scale);
      last = stn_idiv_i64(last, anchor->scale);
    }
    box.first[anchor->dimension] = stn_max_i64(box.first[anchor->dimension], first);
    box.last[anchor->dimension] = stn_min_i64(box.last[anchor->dimension], last);
  }
  stn_run_within(tile->model, job, &box, job->has_images);
}

// The first of some sites, which agree along the earlier axes, that is at or past a place along this one.
static const stn_site *first_at(const stn_site *begin, const stn_site *end, int g, stn_index place) {
  while (begin < end) {
    const stn_site *middle = begin + (end - begin) / 2;
    if (middle->position[g] < place)
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}

// What a cell writes is at its site, on the grid's axes.
static void refresh_cell(const Tile *tile, const stn_site *site) {
  const stn_program *program = tile->model->program;
  const stn_job *job = tile->job;
  for (int a = 0; a < job->nest->access_count; a++) {
    const stn_access *access = &job->nest->accesses[a];
    if (!access->written || !access->local || !stn_has_images(tile->model, access->field)) continue;
    const stn_layout_info *layout = &program->layouts[program->fields[access->field].layout];
    stn_box box;
    for (int d = 0; d < layout->rank; d++) {
      box.first[d] = 0;
      box.last[d] = tile->model->fields[access->field].geometry.size[d] - 1;
      for (int g = 0; g < tile->grid->rank; g++)
        if (tile->grid->axes[g].axis == layout->axes[d]) box.first[d] = box.last[d] = site->position[g];
    }
    stn_refresh_box(tile->model, job, a, &box);
  }
}

// Sites with consecutive indices share a call.
static void run_sites(const Tile *tile, const stn_site *begin, const stn_site *end) {
  stn_box box = everything();
  for (const stn_site *site = begin; site < end; site++) {
    box.first[0] = site->index;
    while (site + 1 < end && site[1].index == site->index + 1) site++;
    box.last[0] = site->index;
    stn_run_within(tile->model, tile->job, &box, false);
  }
  for (const stn_site *site = begin; tile->job->has_images && site < end; site++) refresh_cell(tile, site);
}

static void run_by_site(const Tile *tile, const stn_site *begin, const stn_site *end, int g) {
  begin = first_at(begin, end, g, tile->first[g]);
  end = first_at(begin, end, g, tile->last[g] + 1);
  bool rest_uncut = true;
  for (int later = g + 1; later < tile->grid->rank; later++)
    rest_uncut =
        rest_uncut && tile->first[later] <= 0 && tile->last[later] >= tile->grid->axes[later].size - 1;
  if (rest_uncut) run_sites(tile, begin, end);
  while (!rest_uncut && begin < end) {
    const stn_site *next = first_at(begin, end, g, begin->position[g] + 1);
    run_by_site(tile, begin, next, g + 1);
    begin = next;
  }
}

// The last entry may be an image of the one before it, so no cut falls between them, or after them.
static stn_index safe_cut(const stn_grid_axis *axis, stn_index cut) {
  return axis->mirrors_last && cut >= axis->size - 1 ? STN_FAR : cut;
}

static void visit_axis(Tile *tile, int g);

static void visit_places(Tile *tile, int g, stn_index first, stn_index end) {
  tile->first[g] = first;
  tile->last[g] = end - 1;
  if (first < end) visit_axis(tile, g + 1);
}

// A job goes once round a periodic axis, starting at its lag, so that what lies before its start is still
// there when it comes back. Its boxes may pass the ends of the axis by up to a halo.
static void visit_periodic(Tile *tile, int g) {
  enum { WIDEST_MARGIN = 64 };
  const stn_grid_axis *axis = &tile->grid->axes[g];
  const stn_index lag = tile->job->lag[g], period = stn_round_up(axis->size, axis->granule);
  const stn_index first = stn_max_i64(tile->cuts[g][0] - lag, lag),
                  end = stn_min_i64(tile->cuts[g][1] - lag, lag + period);
  for (stn_index turn = stn_idiv_i64(first - period - WIDEST_MARGIN, period) + 1;
       first < end && turn * period < end + WIDEST_MARGIN; turn++)
    visit_places(tile, g, first - turn * period, end - turn * period);
}

static void visit_axis(Tile *tile, int g) {
  const stn_job *job = tile->job;
  if (g == tile->grid->rank && job->nest->placing == STN_BY_INDEX) {
    run_by_index(tile);
  } else if (g == tile->grid->rank) {
    const stn_sites *sites = stn_sites_of(tile->model, job->nest);
    if (sites->count) run_by_site(tile, sites->sites, sites->sites + sites->count, 0);
  } else if (tile->cuts[g][0] == -STN_FAR && tile->cuts[g][1] == STN_FAR) {
    visit_places(tile, g, -STN_FAR, STN_FAR);
  } else if (tile->grid->axes[g].periodic) {
    visit_periodic(tile, g);
  } else {
    const stn_grid_axis *axis = &tile->grid->axes[g];
    visit_places(tile, g, safe_cut(axis, tile->cuts[g][0] - job->lag[g]),
                 safe_cut(axis, tile->cuts[g][1] - job->lag[g]));
  }
}

void stn_run_tile(const stn_model *model, const stn_grid *grid, const stn_job *job,
                  const stn_index cuts[STN_GRID][2]) {
  Tile tile = {.model = model, .grid = grid, .job = job, .cuts = cuts};
  visit_axis(&tile, 0);
}
