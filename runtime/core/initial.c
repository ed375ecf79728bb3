// Initial values and derived fields: when they are stale, and computing them.
#include "core/state.h"

static stn_stamp newest_param(const stn_model *model, stn_ids params) {
  stn_stamp newest = 0;
  for (int i = 0; i < params.count; i++)
    newest = stn_max_i64(newest, model->state->params[params.items[i]].changed_at);
  return newest;
}

// Brings what an initial value reads up to date, and finds when the host last changed any of it.
static bool bring_inputs(stn_model *model, const stn_field_info *info, stn_stamp *newest) {
  stn_settle_params(model);
  *newest = newest_param(model, info->reads_params);
  for (int i = 0; i < info->reads_fields.count; i++) {
    const int input = info->reads_fields.items[i];
    const int points = stn_points_of(model->program, input);
    if (points >= 0 ? !stn_bring_points(model, points) : !stn_bring_field(model, input)) return false;
    *newest = stn_max_i64(*newest, points >= 0 ? model->state->tables_at[points]
                                               : model->state->fields[input].given_at);
  }
  return true;
}

static void swap_with_latest(stn_storage *storage, int age) {
  void *latest = storage->buffers[0];
  storage->buffers[0] = storage->buffers[age];
  storage->buffers[age] = latest;
}

static bool run_initialise(stn_model *model, const stn_field_info *info, stn_index step) {
  model->state->initialising++;
  info->initialise(model, step);
  model->state->initialising--;
  return stn_running(model);
}

// The level's buffer has been released, so that it reads as zeros.
static bool compute_level(stn_model *model, stn_storage *storage, int age) {
  const stn_field_info *info = storage->info;
  const int points = stn_points_of(model->program, (int)(info - model->program->fields));
  if (points >= 0 && !model->program->points[points].has_coordinates && storage->slot_entries > 0)
    return stn_fail_at(model, STN_ERROR_VALUE, info->where,
                       "the points '%s' have no coordinates; give them with --in (from C, with stn_write)",
                       info->name);
  if (!info->initialise) return true;
  if (!stn_fit_all_fields(model)) return false;
  swap_with_latest(storage, age);
  run_initialise(model, info, info->direction < 0 ? age : -age);
  swap_with_latest(storage, age);
  model->program->backend->finish(model);
  return stn_running(model);
}

// Data outlives a change of region, and what a kernel wrote outlives more steps.
static bool can_carry_over(const stn_storage *earlier, const stn_storage *storage, int age) {
  if (earlier->levels[age] == STN_PENDING || !stn_same_slot_shape(earlier, storage)) return false;
  return earlier->slots == storage->slots ||
         (earlier->slots < storage->slots && earlier->levels[age] != STN_GIVEN);
}

static bool fill_level(stn_model *model, const stn_field_state *state, int age) {
  stn_storage *storage = state->storage;
  const stn_storage *earlier = state->earlier;
  const stn_field_info *info = storage->info;
  const bool carried = earlier && can_carry_over(earlier, storage, age);
  if (!carried && earlier && earlier->levels[age] == STN_GIVEN)
    return stn_fail_at(model, STN_ERROR_VALUE, NULL,
                       "'%s' was an input and its size has changed; give it again with --in (from C, it must "
                       "be written again with stn_write)",
                       info->name);
  stn_release_buffer(model, storage, age);
  if ((!carried || earlier->slots < storage->slots) && !compute_level(model, storage, age)) return false;
  return !carried || stn_carry_over(model, earlier, age);
}

// Frees data that has no further use before its successor takes memory.
static void drop_unusable(stn_model *model, stn_field_state *state) {
  if (!state->earlier || stn_has_level(state->earlier, STN_GIVEN)) return;
  for (int age = 0; age <= state->storage->info->depth; age++)
    if (can_carry_over(state->earlier, state->storage, age)) return;
  stn_free_storage(model, state->earlier);
  state->earlier = NULL;
}

// No level stops being pending until all are filled, so that a failure loses nothing.
static bool fill_pending_levels(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  stn_storage *storage = state->storage;
  drop_unusable(model, state);
  for (int age = 0; age <= storage->info->depth; age++)
    if (storage->levels[age] == STN_PENDING && !fill_level(model, state, age)) return false;

  bool assigned = false;
  for (int age = 0; age <= storage->info->depth; age++) {
    const bool pending = storage->levels[age] == STN_PENDING;
    const bool carried = pending && state->earlier && can_carry_over(state->earlier, storage, age);
    if (pending) storage->levels[age] = carried ? state->earlier->levels[age] : STN_COMPUTED;
    assigned |= carried || (!pending && model->fields[field].assigned);
  }
  stn_free_storage(model, state->earlier);
  state->earlier = NULL;
  model->fields[field].assigned = assigned;
  model->fields[field].written = stn_has_level(storage, STN_GIVEN);
  state->computed_at = state->given_at = state->changed_at = stn_tick(model);
  return true;
}

static bool bring_declared(stn_model *model, int field) {
  if (!stn_fit_field(model, field)) return false;
  stn_field_state *state = &model->state->fields[field];
  stn_storage *storage = state->storage;
  const bool follows =
      (!model->fields[field].assigned || state->partly_written) && stn_has_level(storage, STN_COMPUTED);
  stn_stamp newest = 0;
  if ((follows || stn_has_level(storage, STN_PENDING)) && !bring_inputs(model, storage->info, &newest))
    return false;
  if (follows && newest > state->computed_at)
    for (int age = 0; age <= storage->info->depth; age++)
      if (storage->levels[age] == STN_COMPUTED) storage->levels[age] = STN_PENDING;
  state->partly_written = false;
  return !stn_has_level(storage, STN_PENDING) || fill_pending_levels(model, field);
}

bool stn_bring_field(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  const stn_field_info *info = &model->program->fields[field];
  if (state->visited_in == model->state->call) return true;
  state->visited_in = model->state->call;
  if (info->origin == STN_DECLARED) return bring_declared(model, field);
  // Whatever reads this field computes it, so it only passes on the changes to its own inputs.
  stn_stamp newest = 0;
  if (!bring_inputs(model, info, &newest)) return false;
  state->given_at = newest;
  return true;
}

bool stn_bring_all_fields(stn_model *model) {
  const stn_program *program = model->program;
  if (!stn_fit_all_fields(model)) return false;
  for (int field = 0; field < program->field_count; field++) {
    if (program->fields[field].origin != STN_DECLARED) continue;
    const int points = stn_points_of(program, field);
    if (points >= 0 ? !stn_bring_points(model, points) : !stn_bring_field(model, field)) return false;
  }
  return true;
}

void stn_reset_field(stn_model *model, int field) {
  stn_field_state *state = &model->state->fields[field];
  stn_storage *storage = state->storage;
  model->fields[field].assigned = model->fields[field].written = false;
  stn_free_storage(model, state->earlier);
  state->earlier = NULL;
  if (!storage) return;
  for (int buffer = 0; buffer < storage->info->buffers; buffer++) stn_release_buffer(model, storage, buffer);
  for (int age = 0; age <= storage->info->depth; age++) storage->levels[age] = STN_PENDING;
}

void stn_restore_flags(stn_model *model, int field, bool assigned, bool written) {
  stn_field_state *state = &model->state->fields[field];
  stn_storage *storage = state->storage;
  model->fields[field].assigned = assigned || written;
  model->fields[field].written = written;
  state->partly_written = false;
  state->computed_at = stn_tick(model);
  for (int age = 0; storage && age <= storage->info->depth; age++)
    if (storage->levels[age] != STN_PENDING) storage->levels[age] = written ? STN_GIVEN : STN_COMPUTED;
}

void stn_derive(stn_model *model, int field) {
  if (!stn_running(model)) return;
  const stn_field_info *info = &model->program->fields[field];
  stn_field_state *state = &model->state->fields[field];
  stn_stamp newest = stn_max_i64(state->stored_at, newest_param(model, info->reads_params));
  for (int i = 0; i < info->reads_fields.count; i++) {
    const int input = info->reads_fields.items[i];
    if (model->program->fields[input].origin == STN_DERIVED) stn_derive(model, input);
    newest = stn_max_i64(newest, model->state->fields[input].changed_at);
  }
  if (newest > state->computed_at && run_initialise(model, info, 0))
    state->computed_at = state->changed_at = stn_tick(model);
}
