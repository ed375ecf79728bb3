// Where the iterations of a nest over points or cells lie, sorted so that a tile can find its own.
#include <stdlib.h>

#include "core/points.h"

static int compare_sites(const void *a, const void *b) {
  const stn_site *left = a, *right = b;
  for (int k = 0; k < STN_GRID; k++)
    if (left->position[k] != right->position[k]) return left->position[k] < right->position[k] ? -1 : 1;
  return (left->index > right->index) - (left->index < right->index);
}

bool stn_place_nests(stn_model *model, stn_placing placing, int list, stn_index count, stn_locator locate,
                     const void *context) {
  for (int id = 0; id < model->program->nest_count; id++) {
    const stn_nest *nest = model->program->nests[id];
    if (nest->placing != placing || nest->list != list) continue;
    stn_site *sites = stn_new_array(model, count, sizeof *sites);
    if (!sites) return false;
    for (stn_index i = 0; i < count; i++) {
      sites[i].index = i;
      for (int k = 0; k < nest->grid_rank; k++)
        sites[i].position[k] = locate(context, i, nest->anchors[k].axis);
    }
    qsort(sites, count, sizeof *sites, compare_sites);
    free(model->state->sites[id].sites);
    model->state->sites[id] = (stn_sites){count, sites};
  }
  return true;
}

const stn_sites *stn_sites_of(const stn_model *model, const stn_nest *nest) {
  return &model->state->sites[nest->id];
}
