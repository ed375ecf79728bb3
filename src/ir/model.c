#include "ir/model.h"

const char *const RULE_CONSTANTS[RULE_COUNT] = {"STN_ZERO", "STN_VALUE", "STN_EDGE",      "STN_PERIODIC",
                                                "STN_EVEN", "STN_ODD",   "STN_EVEN_FACE", "STN_ODD_FACE"};

Param *model_add_param(Context *ctx, Model *model, Param param) {
  param.id = model->params.count;
  PUSH(ctx, model->params, NEW(ctx, param));
  return LAST(model->params);
}

Axis *model_add_axis(Context *ctx, Model *model, Axis axis) {
  axis.id = model->axes.count;
  PUSH(ctx, model->axes, NEW(ctx, axis));
  return LAST(model->axes);
}

Field *model_add_field(Context *ctx, Model *model, Field field) {
  field.id = model->fields.count;
  PUSH(ctx, model->fields, NEW(ctx, field));
  return LAST(model->fields);
}

int field_dimension(const Field *field, const Axis *axis) {
  for (int d = 0; d < field->rank; d++)
    if (field->axes[d] == axis) return d;
  return -1;
}

bool field_is_periodic(const Field *field, int dimension) {
  const Rule *rules = field->rules[dimension];
  return rules[LOW].kind == RULE_PERIODIC && rules[HIGH].kind == RULE_PERIODIC;
}

bool field_mirrors_last(const Field *field, int dimension) {
  const RuleKind kind = field->rules[dimension][HIGH].kind;
  return field->staggered[dimension] && (kind == RULE_EVEN || kind == RULE_ODD);
}

bool field_has_images(const Field *field) {
  for (int d = 0; d < field->rank; d++)
    if (field->rules[d][LOW].kind > RULE_VALUE || field->rules[d][HIGH].kind > RULE_VALUE) return true;
  return false;
}

int field_buffer_count(const Field *field) {
  return field->depth + 1 + (field->direction && !field->in_place);
}

int field_buffer(const Field *field, int level) {
  const int count = field_buffer_count(field), age = field->direction < 0 ? level : -level;
  return (age + count) % count;
}
