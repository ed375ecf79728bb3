#include "opencl/tile.h"

#include "opencl/range.h"

// A compute unit, as on NVIDIA's GPUs since 2014. AMD's have as many registers or more.
enum {
  UNIT_REGISTERS = 65536,
  SCHEDULED_ITEMS = 128, // registers are shared out among so many work-items at a time
  MOST_REGISTERS = 255,
  MOST_RESIDENT_GROUPS = 32,
  RESERVED_LOCAL_BYTES = 1024, // for each group
  WARP = 32
};

enum { VECTOR_BYTES = 16, WIDEST_TILE = 256, MOST_WAVES = 8, MOST_ITEMS = 1024 };

// Fitted to timings on an H100.
#define OPERATIONS_PER_BYTE 11.0
#define RIM_TRAFFIC 0.25     // the part of a rim that misses the cache while groups keep in step
#define DRIFT 0.001          // and what each plane adds to that, once groups start at different times
#define LOAD_LATENCY 16000.0 // a unit's cost of waiting for a plane that was requested a turn ago
#define IDLE_SHARE 0.75      // of the units that the last wave leaves empty; the rest speed the others up
#define RAGGED_WAVES 0.4     // what small groups lose at the end, since they take unequal times
#define FLAT_OPERATIONS_PER_BYTE 4.2
#define FLAT_EFFICIENCY 0.97  // of a flat kernel's use of memory
#define CACHED_LOAD_COST 0.15 // of a flat kernel's load from another row or plane, for each byte

static stn_index divide_up(stn_index a, stn_index b) { return (a + b - 1) / b; }

// Three costs that mostly overlap.
static double overlapped(double a, double b, double c) { return cbrt(a * a * a + b * b * b + c * c * c); }

static int registers_needed(const stn_cl_problem *problem) {
  const stn_stream *stream = problem->stream;
  const int working = stream->staged
                          ? 16 * stream->rows + 5 * (stream->operations[0] + stream->operations[1]) / 12
                          : 28 + 10 * stream->rows;
  return 8 * (int)divide_up(4 * stream->registers + working + problem->extra_registers, 8);
}

static size_t local_bytes(const stn_cl_problem *problem, const stn_cl_tile *tile) {
  const int(*count)[2] = problem->stream->local_vectors;
  const size_t rows = tile->size[STN_Y], vectors = tile->size[STN_Z];
  if (tile->shuffles && !problem->has_rows) return 0;
  return VECTOR_BYTES * (count[0][0] + count[0][1] * vectors + (count[1][0] + count[1][1] * vectors) * rows);
}

// How many groups one unit holds at once.
static int resident_groups(const stn_cl_problem *problem, stn_cl_tile *tile) {
  const int registers = registers_needed(problem), warps = (int)divide_up(tile->items, WARP);
  if (registers > MOST_REGISTERS + 1) return 0;
  const int by_registers = UNIT_REGISTERS / registers / SCHEDULED_ITEMS * (SCHEDULED_ITEMS / WARP) / warps;
  const size_t by_memory =
      (problem->abilities.local_bytes + RESERVED_LOCAL_BYTES) / (tile->local_bytes + RESERVED_LOCAL_BYTES);
  const int groups = (int)stn_min_i64(stn_min_i64(by_registers, (stn_index)by_memory), MOST_RESIDENT_GROUPS);
  if (!groups) return 0;
  const stn_index rounds = divide_up((stn_index)groups * warps * WARP, SCHEDULED_ITEMS);
  tile->most_registers = (int)stn_min_i64(UNIT_REGISTERS / SCHEDULED_ITEMS / rounds / 8 * 8, MOST_REGISTERS);
  return groups;
}

// What each row of a tile wastes of the memory's bursts. Fetches take whole lines of 8 vectors.
static double wasted_vectors(const stn_stream *stream, int vectors) {
  if (!stream->staged) return 1;
  return vectors % 8 == 0 ? 0.5 : vectors % 4 == 0 ? 2 : 3.5;
}

// The tiles at the far sides of the grid are cut short, but the others set the pace.
static double mean_side(double entries, int side, size_t groups) {
  return (side + entries / (double)groups) / 2;
}

// A unit's cost of one turn of all the groups that it holds.
static double turn_cost(const stn_cl_problem *problem, const stn_cl_tile *tile, double groups, double waves) {
  const stn_stream *stream = problem->stream;
  const int height = tile->size[STN_Y], width = tile->size[STN_Z];
  const double issued = (double)divide_up(tile->items, WARP) * WARP * stream->rows;
  const double issued_in_tile = height * (width + stream->rim[1][0] + stream->rim[1][1]);
  const double work = 4 * (issued * stream->operations[1] + issued_in_tile * stream->operations[0]) /
                      OPERATIONS_PER_BYTE * (tile->shuffles || stream->staged ? 1 : 1.5);
  const double rows = mean_side((double)problem->size[STN_Y], height, tile->groups[STN_Y]);
  const double vectors = mean_side((double)problem->size[STN_Z] / problem->lanes, width, tile->groups[STN_Z]);
  const double reached =
      (height + 2 * stream->reach[STN_Y]) * (width + 2 * ceil((double)stream->reach[STN_Z] / problem->lanes));
  const double missed = fmin(1, RIM_TRAFFIC + (waves > 1 ? DRIFT * tile->size[STN_X] : 0));
  const double whole = fmax(issued, (reached + issued) / 2);
  const double traffic = problem->lanes * (rows * (vectors + wasted_vectors(stream, width)) *
                                               (stream->bytes[0] + stream->bytes[1]) +
                                           missed * (whole - height * width) * stream->bytes[1]);
  const double latency = LOAD_LATENCY / (problem->has_rows ? 1 : 4);
  return overlapped(groups * work, groups * traffic, latency) +
         (stream->staged && !problem->abilities.async ? latency : 0);
}

static double distance(stn_index wish, stn_index size, stn_index whole) {
  return wish ? fabs(log((double)stn_min_i64(size, whole) / (double)stn_min_i64(wish, whole))) : 0;
}

static void keep_if_better(const stn_cl_problem *problem, stn_cl_tile tile, int resident, stn_cl_tile *best) {
  tile.groups[STN_X] = divide_up(problem->size[STN_X], tile.size[STN_X]);
  if (tile.groups[STN_X] > STN_CL_MOST_GROUPS) return;
  const double units = problem->device->units;
  const double each = (double)(tile.groups[STN_X] * tile.groups[STN_Y] * tile.groups[STN_Z]) / units;
  const double together = fmin(resident, ceil(each)), waves = each / together;
  const double idle = together > 2 ? RAGGED_WAVES : IDLE_SHARE * (ceil(waves) - waves);
  tile.cost = units * (waves + idle) * turn_cost(problem, &tile, together, waves) *
              (tile.size[STN_X] + problem->stream->extra_turns);
  if (!best->items || tile.distance < best->distance ||
      (tile.distance == best->distance && tile.cost < best->cost))
    *best = tile;
}

// Cuts x so that the groups fill the device a whole number of times.
static void try_lengths(const stn_cl_problem *problem, stn_cl_tile tile, stn_cl_tile *best) {
  const int resident = resident_groups(problem, &tile);
  const stn_index planes = problem->size[STN_X],
                  columns = (stn_index)(tile.groups[STN_Y] * tile.groups[STN_Z]);
  for (stn_index waves = 1; resident && waves <= MOST_WAVES; waves++) {
    const stn_index cuts = stn_max_i64(waves * resident * problem->device->units / columns, 1);
    const stn_index wish = problem->wish[STN_X] ? problem->wish[STN_X] : divide_up(planes, cuts);
    tile.size[STN_X] = (int)stn_max_i64(stn_min_i64(wish, planes), divide_up(planes, STN_CL_MOST_GROUPS));
    keep_if_better(problem, tile, resident, best);
  }
}

static void try_heights(const stn_cl_problem *problem, int vectors, stn_cl_tile *best) {
  const stn_stream *stream = problem->stream;
  const int width = vectors + stream->rim[1][0] + stream->rim[1][1],
            rim = stream->rim[0][0] + stream->rim[0][1];
  const size_t most =
      stn_min_u64(stn_min_u64(problem->most_items, problem->device->most_items_along[0]), MOST_ITEMS);
  const bool shuffles = problem->abilities.shuffles && !stream->staged;
  // Shuffles need rows within a warp. An even count of vectors keeps two groups from storing to one sector.
  if (shuffles ? WARP % width : vectors % 2) return;
  for (int high = rim / stream->rows + 1; (size_t)high * width <= most; high++) {
    stn_cl_tile tile = {
        .size = {0, high * stream->rows - rim, vectors}, .items = high * width, .shuffles = shuffles};
    tile.groups[STN_Y] = divide_up(problem->size[STN_Y], tile.size[STN_Y]);
    tile.groups[STN_Z] = divide_up(problem->size[STN_Z], (stn_index)vectors * problem->lanes);
    tile.local_bytes = local_bytes(problem, &tile);
    tile.distance = distance(problem->wish[STN_Y], tile.size[STN_Y], problem->size[STN_Y]) +
                    distance(problem->wish[STN_Z], (stn_index)vectors * problem->lanes, problem->size[STN_Z]);
    if (tile.groups[STN_Y] <= STN_CL_MOST_GROUPS && !(shuffles && tile.items % WARP))
      try_lengths(problem, tile, best);
    if (!problem->has_rows) return;
  }
}

stn_cl_tile stn_cl_choose_tile(const stn_cl_problem *problem) {
  stn_cl_tile best = {0};
  for (int vectors = 1; vectors <= WIDEST_TILE; vectors++) try_heights(problem, vectors, &best);
  return best;
}

double stn_cl_flat_cost(const stn_cl_problem *problem, const stn_nest *nest) {
  int rows = 0;
  for (const stn_access *access = nest->accesses; access < nest->accesses + nest->access_count; access++) {
    rows++;
    for (int g = 0; access->local && g < nest->grid_rank - 1; g++)
      rows += access->reach[g][0] + access->reach[g][1];
  }
  const double points =
      (double)problem->size[STN_X] * (double)problem->size[STN_Y] * (double)problem->size[STN_Z];
  const double entry_bytes = (double)VECTOR_BYTES / problem->lanes;
  return points * overlapped(nest->bytes / FLAT_EFFICIENCY, CACHED_LOAD_COST * rows * entry_bytes,
                             nest->operations * entry_bytes / 4 / FLAT_OPERATIONS_PER_BYTE);
}
