// Conversions between the element types, and numbers as text.
#include "core_fixture.h"

static stn_value real(double value) { return (stn_value){.f64 = value}; }
static stn_value integer(int64_t value) { return (stn_value){.i64 = value}; }

static void reals_saturate_and_integers_wrap(void **state) {
  (void)state;
  const double reals[] = {-1e300, -1.9, NAN, 1.9, 200, INFINITY};
  const int32_t integers[] = {-129, -1, 127, 128, 257, 0};
  int8_t bytes[LENGTH(reals)];
  stn_convert(STN_I8, bytes, STN_F64, reals, LENGTH(reals));
  assert_memory_equal(bytes, ((int8_t[]){-128, -1, 0, 1, 127, 127}), sizeof bytes);
  stn_convert(STN_U8, bytes, STN_F64, reals, LENGTH(reals));
  assert_memory_equal(bytes, ((uint8_t[]){0, 0, 0, 1, 200, 255}), sizeof bytes);
  stn_convert(STN_I8, bytes, STN_I32, integers, LENGTH(integers));
  assert_memory_equal(bytes, ((int8_t[]){127, -1, 127, -128, 1, 0}), sizeof bytes);
  assert_int_equal(stn_convert_value(STN_U64, STN_F64, real(1e30)).u64, UINT64_MAX);
  assert_int_equal(stn_convert_value(STN_I64, STN_F64, real(-1e30)).i64, INT64_MIN);
  assert_true(stn_convert_value(STN_F64, STN_U64, integer(-1)).f64 == 0x1p64);
  assert_true(stn_convert_value(STN_F32, STN_F64, real(0.1)).f64 == 0.1F);
}

static void only_exact_values_fit_an_integer(void **state) {
  (void)state;
  assert_true(stn_value_fits(STN_I64, STN_F64, real(-0x1p63)));
  assert_true(stn_value_fits(STN_U64, STN_F64, real(0x1p63)));
  assert_true(stn_value_fits(STN_U64, STN_U64, integer(-1)));
  assert_true(stn_value_fits(STN_I8, STN_I64, integer(-128)));
  assert_false(stn_value_fits(STN_I64, STN_F64, real(0x1p63)));
  assert_false(stn_value_fits(STN_U64, STN_F64, real(0x1p64)));
  assert_false(stn_value_fits(STN_U64, STN_I64, integer(-1)));
  assert_false(stn_value_fits(STN_I8, STN_U64, integer(-1)));
  assert_false(stn_value_fits(STN_U8, STN_I64, integer(256)));
  assert_false(stn_value_fits(STN_I32, STN_F64, real(0.5)));
}

static void numbers_take_the_digits_to_be_read_back(void **state) {
  (void)state;
  char text[STN_NUMBER_TEXT];
  assert_string_equal(stn_format_value(text, STN_F32, real(0.1F)), "0.1");
  assert_string_equal(stn_format_value(text, STN_F64, real(0.1F)), "0.10000000149011612");
  assert_string_equal(stn_format_value(text, STN_F64, real(1e6)), "1e+06");
  assert_string_equal(stn_format_value(text, STN_F64, real(1234567)), "1234567");
  assert_string_equal(stn_format_value(text, STN_F32, real(-INFINITY)), "-inf");
  assert_string_equal(stn_format_value(text, STN_F32, real(-NAN)), "nan");
  assert_string_equal(stn_format_value(text, STN_U64, integer(-1)), "18446744073709551615");
  assert_string_equal(stn_format_value(text, STN_I8, integer(-1)), "-1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reals_saturate_and_integers_wrap),
      cmocka_unit_test(only_exact_values_fit_an_integer),
      cmocka_unit_test(numbers_take_the_digits_to_be_read_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
