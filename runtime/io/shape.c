#include "io/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

stn_shape_text stn_describe_shape(const stn_extents *shape) {
  stn_shape_text result = {"("};
  char *at = result.text + 1, *end = result.text + sizeof result.text;
  for (int axis = 0; axis < shape->rank; axis++) {
    const char *comma = axis ? ", " : "";
    at += shape->size[axis] == STN_UNKNOWN
              ? snprintf(at, (size_t)(end - at), "%s?", comma)
              : snprintf(at, (size_t)(end - at), "%s%" PRId64, comma, shape->size[axis]);
  }
  snprintf(at, (size_t)(end - at), "%s)", shape->rank == 1 ? "," : "");
  return result;
}

bool stn_same_shape(const stn_extents *a, const stn_extents *b) {
  return a->rank == b->rank && !memcmp(a->size, b->size, (size_t)a->rank * sizeof *a->size);
}

int stn_count_unknown(const stn_extents *shape) {
  int count = 0;
  for (int axis = 0; axis < shape->rank; axis++) count += shape->size[axis] == STN_UNKNOWN;
  return count;
}

bool stn_count_bytes(const stn_extents *shape, size_t width, size_t *bytes) {
  *bytes = width;
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->size[axis] != STN_UNKNOWN && __builtin_mul_overflow(*bytes, shape->size[axis], bytes))
      return false;
  return true;
}
