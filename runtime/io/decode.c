#include "io/decode.h"

#include <math.h>
#include <string.h>

enum { BATCH = 512, WIDEST = sizeof(long double) };

static bool is_half(const stn_encoding *encoding) { return encoding->kind == 'f' && encoding->width == 2; }

// Finds the language's type of that kind and width.
static bool find_type(const stn_array_file *file, stn_type *type) {
  for (*type = STN_F32; *type <= STN_U64; ++*type)
    if (stn_holds_type(file, *type)) return true;
  return false;
}

static double half_to_real(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                     : exponent == 0 ? ldexp(fraction, -24)
                                     : ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

// Reads one of the types that the language lacks: bool, f16 or long double.
static double foreign_to_real(const stn_encoding *encoding, const unsigned char *entry) {
  if (encoding->kind == 'b') return *entry != 0;
  union {
    long double extended;
    uint16_t half;
  } value = {0};
  memcpy(&value, entry, encoding->width);
  return is_half(encoding) ? half_to_real(value.half) : (double)value.extended;
}

// Where an entry, counted with the last axis fastest, lies in a file that has the first axis fastest.
static size_t fortran_place(const stn_extents *shape, size_t index) {
  size_t place = 0;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    size_t size = (size_t)shape->size[axis];
    place = place * size + index % size;
    index /= size;
  }
  return place;
}

// Copies entries into this machine's byte order, with the last axis fastest.
static void gather(const stn_array_file *file, size_t first, size_t count, unsigned char *batch) {
  size_t width = file->encoding.width;
  for (size_t index = first; index < first + count; index++, batch += width) {
    const unsigned char *entry =
        file->entries + width * (file->encoding.fortran ? fortran_place(&file->shape, index) : index);
    for (size_t byte = 0; byte < width; byte++)
      batch[byte] = entry[file->encoding.swapped ? width - 1 - byte : byte];
  }
}

static void decode_batch(const stn_array_file *file, size_t first, size_t count, stn_type type,
                         void *target) {
  unsigned char batch[BATCH * WIDEST] = {0};
  const unsigned char *entries = file->entries + first * file->encoding.width;
  if (file->encoding.swapped || file->encoding.fortran) {
    gather(file, first, count, batch);
    entries = batch;
  }
  stn_type stored;
  if (find_type(file, &stored)) {
    stn_convert(type, target, stored, entries, count);
    return;
  }
  double reals[BATCH];
  for (size_t i = 0; i < count; i++)
    reals[i] = foreign_to_real(&file->encoding, entries + i * file->encoding.width);
  stn_convert(type, target, STN_F64, reals, count);
}

void stn_decode(const stn_array_file *file, size_t first, size_t count, stn_type type, void *target) {
  for (size_t done = 0; done < count; done += BATCH)
    decode_batch(file, first + done, count - done < BATCH ? count - done : BATCH, type,
                 (char *)target + done * stn_type_size(type));
}
