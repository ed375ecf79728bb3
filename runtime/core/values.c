// The ten element types: loads, stores, conversions and text.
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/inspect.h"

// Each type, its C type, and the member of stn_value that holds it.
#define EACH_TYPE(X)                                                                                         \
  X(STN_F32, float, f64)                                                                                     \
  X(STN_F64, double, f64)                                                                                    \
  X(STN_I8, int8_t, i64)                                                                                     \
  X(STN_U8, uint8_t, i64)                                                                                    \
  X(STN_I16, int16_t, i64)                                                                                   \
  X(STN_U16, uint16_t, i64)                                                                                  \
  X(STN_I32, int32_t, i64)                                                                                   \
  X(STN_U32, uint32_t, i64)                                                                                  \
  X(STN_I64, int64_t, i64)                                                                                   \
  X(STN_U64, uint64_t, u64)

static const struct {
  char name[4];
  unsigned char size;
  bool is_unsigned;
} types[] = {
    [STN_F32] = {"f32", 4, false}, [STN_F64] = {"f64", 8, false}, [STN_I8] = {"i8", 1, false},
    [STN_U8] = {"u8", 1, true},    [STN_I16] = {"i16", 2, false}, [STN_U16] = {"u16", 2, true},
    [STN_I32] = {"i32", 4, false}, [STN_U32] = {"u32", 4, true},  [STN_I64] = {"i64", 8, false},
    [STN_U64] = {"u64", 8, true},
};

size_t stn_type_size(stn_type type) { return types[type].size; }
const char *stn_type_name(stn_type type) { return types[type].name; }

stn_value stn_load_value(stn_type type, const void *entry) {
  stn_value value = {0};
#define LOAD(name, c_type, member)                                                                           \
  case name: {                                                                                               \
    c_type stored;                                                                                           \
    memcpy(&stored, entry, sizeof stored);                                                                   \
    value.member = (__typeof__(value.member))stored;                                                         \
    break;                                                                                                   \
  }
  switch (type) { EACH_TYPE(LOAD) }
#undef LOAD
  return value;
}

void stn_store_value(stn_type type, void *entry, stn_value value) {
#define STORE(name, c_type, member)                                                                          \
  case name: {                                                                                               \
    const c_type stored = (c_type)value.member;                                                              \
    memcpy(entry, &stored, sizeof stored);                                                                   \
    break;                                                                                                   \
  }
  switch (type) { EACH_TYPE(STORE) }
#undef STORE
}

static stn_value saturate(stn_type to, double real) {
  const uint64_t most = UINT64_MAX >> (64 - 8 * types[to].size);
  if (types[to].is_unsigned) return (stn_value){.u64 = stn_saturate_unsigned(real, most)};
  return (stn_value){.i64 = stn_saturate_signed(real, (int64_t)(most / 2))};
}

static double to_real(stn_type to, stn_type from, stn_value value) {
  if (stn_is_real(from)) return to == STN_F32 ? (float)value.f64 : value.f64;
  if (to == STN_F32) return from == STN_U64 ? (float)value.u64 : (float)value.i64;
  return from == STN_U64 ? (double)value.u64 : (double)value.i64;
}

stn_value stn_convert_value(stn_type to, stn_type from, stn_value value) {
  if (stn_is_real(to)) return (stn_value){.f64 = to_real(to, from, value)};
  if (stn_is_real(from)) return saturate(to, value.f64);
  char wrapped[sizeof value];
  stn_store_value(to, wrapped, value);
  return stn_load_value(to, wrapped);
}

void stn_convert(stn_type to, void *target, stn_type from, const void *source, size_t count) {
  if (to == from) {
    if (count) memcpy(target, source, count * types[to].size);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    const stn_value value = stn_load_value(from, (const char *)source + i * types[from].size);
    stn_store_value(to, (char *)target + i * types[to].size, stn_convert_value(to, from, value));
  }
}

bool stn_value_fits(stn_type to, stn_type from, stn_value value) {
  if (stn_is_real(to)) return true;
  const stn_value stored = stn_convert_value(to, from, value);
  if (stn_is_real(from)) {
    // The largest 64-bit integers round up to these, so a round trip would not show that they saturate.
    const double beyond = to == STN_U64 ? 0x1p64 : 0x1p63;
    return value.f64 < beyond && to_real(STN_F64, to, stored) == value.f64;
  }
  return stored.i64 == value.i64 && (value.i64 >= 0 || (to == STN_U64) == (from == STN_U64));
}

static void format_real(char text[STN_NUMBER_TEXT], bool single, double real) {
  for (int digits = 6; digits <= 17; digits++) {
    (void)snprintf(text, STN_NUMBER_TEXT, "%.*g", digits, real);
    if ((single ? strtof(text, NULL) : strtod(text, NULL)) == real) return;
  }
  (void)snprintf(text, STN_NUMBER_TEXT, "nan");
}

const char *stn_format_value(char text[STN_NUMBER_TEXT], stn_type type, stn_value value) {
  if (type == STN_U64) {
    (void)snprintf(text, STN_NUMBER_TEXT, "%" PRIu64, value.u64);
  } else if (!stn_is_real(type)) {
    (void)snprintf(text, STN_NUMBER_TEXT, "%" PRId64, value.i64);
  } else {
    // The host's locale may write a decimal comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t hosts = uselocale(plain);
    format_real(text, type == STN_F32, to_real(type, type, value));
    uselocale(hosts);
    if (plain) freelocale(plain);
  }
  return text;
}
