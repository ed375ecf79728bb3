// Parameters. Each follows its default until it is set, and may be unknown until something needs it.
#include "core/state.h"

static bool is_table_size(const stn_param_info *info) { return info->hidden && !info->has_default; }

static bool is_count(const stn_param_info *info) { return info->role == STN_COUNT || info->role == STN_SIZE; }

// What is wrong with a value for a parameter of this role, or NULL.
static const char *role_fault(const stn_param_info *info, stn_type type, stn_value value) {
  if (info->role == STN_ANY) return NULL;
  const double real = stn_convert_value(STN_F64, type, value).f64;
  if (real != floor(real)) return "it must be an integer";
  if (!is_count(info)) return NULL;
  if (info->role == STN_SIZE && real < 1) return "it must be at least 1";
  if (real < 0) return "it must be at least 0";
  const bool fits = stn_value_fits(info->type, type, value) && stn_value_fits(STN_I64, type, value);
  return fits ? NULL : "that is too large";
}

static bool obeys_role(stn_model *model, const stn_param_info *info, stn_type type, stn_value value) {
  const char *fault = role_fault(info, type, value);
  char number[STN_NUMBER_TEXT];
  return !fault || stn_fail_at(model, STN_ERROR_VALUE, info->where, "%s is %s; %s", info->name,
                               stn_format_value(number, type, value), fault);
}

// Gives a parameter's value, from those before it. Returns its blocker.
static int evaluate_param(const stn_model *model, int param, stn_value *value) {
  const stn_param_info *info = &model->program->params[param];
  const stn_param_state *states = model->state->params;
  if (states[param].given || is_table_size(info)) {
    *value = states[param].given_value;
    return -1;
  }
  if (!info->has_default) return param;
  for (int i = 0; i < info->reads.count; i++)
    if (states[info->reads.items[i]].blocker >= 0) return states[info->reads.items[i]].blocker;
  const stn_value fallback = model->program->evaluate(model->params, param);
  if (role_fault(info, info->default_type, fallback)) return param;
  *value = stn_convert_value(info->type, info->default_type, fallback);
  return -1;
}

void stn_settle_params(stn_model *model) {
  stn_state *state = model->state;
  if (!state->unsettled) return;
  state->unsettled = false;
  for (int i = 0; i < model->program->param_count; i++) {
    stn_value value = {0};
    const int blocker = evaluate_param(model, i, &value);
    if (blocker == state->params[i].blocker && value.u64 == model->params[i].u64) continue;
    model->params[i] = value;
    state->params[i].blocker = blocker;
    state->params[i].changed_at = state->params_at = stn_tick(model);
  }
}

bool stn_need_param(stn_model *model, int param) {
  if (stn_param_known(model, param)) return true;
  const int blocker = model->state->params[param].blocker;
  const stn_param_info *info = &model->program->params[blocker];
  if (info->has_default)
    return obeys_role(model, info, info->default_type, model->program->evaluate(model->params, blocker));
  return stn_fail_at(model, STN_ERROR_VALUE, info->where,
                     "'%s' has no value; give it with --set or --in (from C, with stn_set)", info->name);
}

bool stn_need_all_params(stn_model *model) {
  stn_state *state = model->state;
  stn_settle_params(model);
  if (state->checked_at == state->params_at) return true;
  for (int i = 0; i < model->program->param_count; i++)
    if (!stn_need_param(model, i)) return false;
  state->checking = true;
  if (model->program->check) model->program->check(model);
  state->checking = false;
  if (stn_running(model)) state->checked_at = state->params_at;
  return stn_running(model);
}

void stn_set_table_size(stn_model *model, int param, stn_index size) {
  model->state->params[param].given_value.i64 = size;
  model->state->unsettled = true;
}

int stn_set_param(stn_model *model, int param, stn_type type, stn_value value) {
  if (!stn_begin_call(model)) return stn_status(model);
  const stn_param_info *info = &model->program->params[param];
  char number[STN_NUMBER_TEXT];
  if (!stn_value_fits(info->type, type, value))
    return stn_fail(model, STN_ERROR_VALUE, "%s does not fit the integer parameter '%s' (%s)",
                    stn_format_value(number, type, value), info->name, stn_type_name(info->type));
  if (!obeys_role(model, info, type, value)) return stn_status(model);
  model->state->params[param].given = true;
  model->state->params[param].given_value = stn_convert_value(info->type, type, value);
  model->state->unsettled = true;
  return STN_OK;
}

void stn_unset_param(stn_model *model, int param) {
  model->state->params[param].given = false;
  model->state->unsettled = true;
}

int stn_get_param(stn_model *model, int param, stn_value *value) {
  if (stn_begin_call(model) && stn_need_param(model, param)) *value = model->params[param];
  return stn_status(model);
}

bool stn_param_given(const stn_model *model, int param) { return model->state->params[param].given; }

bool stn_param_known(stn_model *model, int param) {
  stn_settle_params(model);
  return model->state->params[param].blocker < 0;
}

const stn_value *stn_params(const stn_model *model) { return model->params; }
