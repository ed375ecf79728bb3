// Reading and writing .npy files.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "io/decode.h"
#include "io/npy_header.h"

#define HEADER(type, order, shape) "{'descr': '" type "', 'fortran_order': " order ", 'shape': " shape ", }\n"

typedef struct {
  unsigned char bytes[1 << 14];
  stn_array_file file;
} sample;

static const char *parse_start(sample *s, size_t length) {
  s->file = (stn_array_file){.contents = s->bytes, .length = length};
  return stn_parse_npy_header(&s->file);
}

static const char *parse(sample *s, int version, const char *header, const void *data, size_t bytes) {
  size_t start = version == 1 ? 10 : 12, length = strlen(header);
  const unsigned char prefix[12] = {0x93, 'N', 'U', 'M', 'P', 'Y', version, 0, length & 0xff, length >> 8};
  memcpy(s->bytes, prefix, start);
  snprintf((char *)s->bytes + start, sizeof s->bytes - start, "%s", header);
  memcpy(s->bytes + start + length, data, bytes);
  return parse_start(s, start + length + bytes);
}

static void expect_reals(const char *header, const void *data, size_t bytes, const double *want,
                         size_t count) {
  sample s;
  double got[8];
  assert_null(parse(&s, 1, header, data, bytes));
  stn_decode(&s.file, 0, count, STN_F64, got);
  assert_memory_equal(got, want, count * sizeof *got);
}

static void reads_every_kind_of_number(void **state) {
  (void)state;
  expect_reals(HEADER("|b1", "False", "(3,)"), "\0\1\2", 3, (double[]){0, 1, 1}, 3);
  expect_reals(HEADER("|i1", "False", "(1,)"), "\xfe", 1, (double[]){-2}, 1);
  expect_reals(HEADER("<u2", "False", "(1,)"), "\x01\xff", 2, (double[]){0xff01}, 1);
  expect_reals(HEADER(">i4", "False", "(1,)"), "\xff\xff\xff\x00", 4, (double[]){-256}, 1);
  expect_reals(HEADER(">f4", "False", "()"), "\x3f\xc0\0\0", 4, (double[]){1.5}, 1);
  expect_reals(HEADER(">f2", "False", "(4,)"), "\x3e\x00\x80\x01\x7b\xff\xfc\x00", 8,
               (double[]){1.5, -0x1p-24, 65504, -INFINITY}, 4);
}

static void converts_as_a_store_does(void **state) {
  (void)state;
  sample s;
  int8_t got[4];
  assert_null(parse(&s, 1, HEADER("=f8", "False", "(4,)"), (double[]){-1.9, 1e9, -1e9, NAN}, 32));
  stn_decode(&s.file, 0, 4, STN_I8, got);
  assert_memory_equal(got, ((int8_t[]){-1, 127, -128, 0}), 4);
  assert_null(parse(&s, 1, HEADER("=i4", "False", "(2,)"), (int32_t[]){257, 128}, 8));
  stn_decode(&s.file, 0, 2, STN_I8, got);
  assert_memory_equal(got, ((int8_t[]){1, -128}), 2);
}

static void reorders_fortran_arrays_from_any_entry(void **state) {
  (void)state;
  enum { X = 7, Y = 11, Z = 13, COUNT = X * Y * Z, FIRST = 100 };
  int32_t stored[COUNT], got[COUNT];
  for (int i = 0; i < COUNT; i++) stored[i / (Y * Z) + X * (i / Z % Y) + X * Y * (i % Z)] = i;
  sample s;
  assert_null(parse(&s, 1, HEADER("=i4", "True", "(7, 11, 13)"), stored, sizeof stored));
  stn_decode(&s.file, FIRST, COUNT - FIRST, STN_I32, got);
  for (int i = FIRST; i < COUNT; i++) assert_int_equal(got[i - FIRST], i);
}

static void reads_every_version_and_spelling(void **state) {
  (void)state;
  sample s;
  for (int version = 1; version <= 3; version++) {
    assert_null(
        parse(&s, version, "{\"shape\":(2L,1L),\t\"fortran_order\":False,\"descr\":\"u1\"}", "ab", 2));
    assert_string_equal(stn_describe_shape(&s.file.shape).text, "(2, 1)");
    assert_memory_equal(s.file.entries, "ab", 2);
  }
  assert_non_null(strstr(parse(&s, 4, HEADER("|u1", "False", "()"), "a", 1), "version"));
}

static void names_what_is_wrong_with_a_header(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {HEADER("<c8", "False", "(1,)"), "not an array of real numbers"},
      {HEADER("|O", "False", "(1,)"), "not an array of real numbers"},
      {HEADER("<M8[ns]", "False", "(1,)"), "not an array of real numbers"},
      {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "not an array of real numbers"},
      {HEADER("<f4", "False", "(-1,)"), "damaged"},
      {HEADER("<f4", "Maybe", "(1,)"), "damaged"},
      {"{'descr': '<f4', 'fortran_order': False}", "damaged"},
      {"{'descr': '<f4", "damaged"},
      {HEADER("<f4", "False", "(3,)"), "truncated"},
      {HEADER("<f4", "False", "(99999999999999999999,)"), "impossibly large"},
      {HEADER("<f4", "False", "(4294967296, 4294967296)"), "impossibly large"},
      {HEADER("<f4", "False", "(1, 1, 1, 1, 1, 1, 1, 1, 1)"), "more axes"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    sample s;
    const char *problem = parse(&s, 1, cases[i][0], "12345678", 8);
    assert_non_null(problem);
    assert_non_null(strstr(problem, cases[i][1]));
  }
}

static void refuses_a_file_cut_anywhere(void **state) {
  (void)state;
  sample s;
  assert_null(parse(&s, 2, HEADER("<i2", "False", "(2, 2)"), "12345678", 8));
  for (size_t length = s.file.length; length-- > 0;) assert_non_null(parse_start(&s, length));
}

static void reads_back_its_own_aligned_headers(void **state) {
  (void)state;
  for (stn_type type = STN_F32; type <= STN_U64; type++) {
    sample s = {0};
    stn_extents shape = {.rank = (int)type % (STN_RANK + 1), .size = {2, 0, 10, 100, 1000, 1, 1, 1}};
    FILE *stream = fmemopen(s.bytes, sizeof s.bytes, "w");
    stn_write_npy_header(stream, type, &shape);
    long length = ftell(stream);
    fclose(stream);
    assert_int_equal(length % 64, 0);
    assert_null(parse_start(&s, sizeof s.bytes));
    assert_ptr_equal(s.file.entries, s.bytes + length);
    assert_true(stn_holds_type(&s.file, type) && stn_same_shape(&s.file.shape, &shape));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_every_kind_of_number),
      cmocka_unit_test(converts_as_a_store_does),
      cmocka_unit_test(reorders_fortran_arrays_from_any_entry),
      cmocka_unit_test(reads_every_version_and_spelling),
      cmocka_unit_test(names_what_is_wrong_with_a_header),
      cmocka_unit_test(refuses_a_file_cut_anywhere),
      cmocka_unit_test(reads_back_its_own_aligned_headers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
