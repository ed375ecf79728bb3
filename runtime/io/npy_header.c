#include "io/npy_header.h"

#include <ctype.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION_BYTES = 2, ALIGNMENT = 64 };

static const char damaged[] = "its .npy header is damaged";
static const char cut_short[] = "the file ends inside its .npy header";
static const char not_numbers[] = "it is not an array of real numbers";
static const char too_large[] = "the shape in its .npy header is impossibly large";

// The header is the text of a Python dictionary.
typedef struct {
  const char *at, *end;
} cursor;

static void skip_spaces(cursor *text) {
  while (text->at < text->end && isspace((unsigned char)*text->at)) text->at++;
}

static bool take(cursor *text, const char *token) {
  skip_spaces(text);
  size_t length = strlen(token);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0) return false;
  text->at += length;
  return true;
}

static bool take_string(cursor *text, cursor *inside) {
  if (!take(text, "'") && !take(text, "\"")) return false;
  *inside = (cursor){text->at, memchr(text->at, text->at[-1], (size_t)(text->end - text->at))};
  if (inside->end) text->at = inside->end + 1;
  return inside->end;
}

static bool is_word(cursor text, const char *word) { return take(&text, word) && text.at == text.end; }

static const char *take_count(cursor *text, int64_t *count) {
  skip_spaces(text);
  const char *start = text->at;
  for (*count = 0; text->at < text->end && isdigit((unsigned char)*text->at); text->at++)
    if (__builtin_mul_overflow(*count, 10, count) || __builtin_add_overflow(*count, *text->at - '0', count))
      return too_large;
  return text->at > start ? NULL : damaged;
}

static bool is_readable(char kind, int64_t width) {
  bool is_word_size = width == 2 || width == 4 || width == 8;
  switch (kind) {
  case 'b': return width == 1;
  case 'i':
  case 'u': return width == 1 || is_word_size;
  case 'f': return is_word_size || width == sizeof(long double);
  default: return false;
  }
}

static const char *take_type(cursor *text, stn_encoding *encoding) {
  cursor name;
  if (!take_string(text, &name)) return take(text, "[") ? not_numbers : damaged;
  encoding->swapped = take(&name, NATIVE_ORDER == '<' ? ">" : "<");
  if (name.at < name.end && strchr("<>|=", *name.at)) name.at++;
  if (name.at == name.end) return damaged;
  encoding->kind = *name.at++;
  int64_t width;
  if (take_count(&name, &width) || name.at != name.end || !is_readable(encoding->kind, width))
    return not_numbers;
  encoding->width = (size_t)width;
  return NULL;
}

static const char *take_order(cursor *text, bool *fortran) {
  *fortran = take(text, "True");
  return *fortran || take(text, "False") ? NULL : damaged;
}

static const char *take_shape(cursor *text, stn_extents *shape) {
  if (!take(text, "(")) return damaged;
  for (shape->rank = 0; !take(text, ")"); shape->rank++) {
    int64_t size;
    const char *problem = take_count(text, &size);
    if (problem) return problem;
    if (shape->rank == STN_RANK) return "it has more axes than any field can have";
    shape->size[shape->rank] = size;
    take(text, "L"); // from Python 2
    take(text, ",");
  }
  return NULL;
}

static const char *take_dictionary(cursor *text, stn_array_file *file) {
  bool has_order = false;
  file->shape.rank = -1;
  if (!take(text, "{")) return damaged;
  while (!take(text, "}")) {
    cursor key;
    if (!take_string(text, &key) || !take(text, ":")) return damaged;
    has_order |= is_word(key, "fortran_order");
    const char *problem = is_word(key, "descr")           ? take_type(text, &file->encoding)
                          : is_word(key, "fortran_order") ? take_order(text, &file->encoding.fortran)
                          : is_word(key, "shape")         ? take_shape(text, &file->shape)
                                                          : damaged;
    if (problem) return problem;
    take(text, ",");
  }
  return has_order && file->encoding.width && file->shape.rank >= 0 ? NULL : damaged;
}

static const char *find_dictionary(const unsigned char *contents, size_t length, cursor *text) {
  if (!length) return "the file is empty";
  if (length >= 2 && !memcmp(contents, "PK", 2))
    return "it is a .npz archive; save one array with numpy.save";
  if (length < MAGIC_BYTES || memcmp(contents, MAGIC, MAGIC_BYTES) != 0)
    return "it is not a .npy file (the name of a file with no header ends in .bin or .raw)";
  if (length < MAGIC_BYTES + VERSION_BYTES) return cut_short;
  int version = contents[MAGIC_BYTES];
  if (version < 1 || version > 3) return "its .npy format version is not 1, 2 or 3";
  size_t start = MAGIC_BYTES + VERSION_BYTES + (version == 1 ? 2 : 4), size = 0;
  if (length < start) return cut_short;
  for (size_t i = start; i-- > MAGIC_BYTES + VERSION_BYTES;) size = size << 8 | contents[i];
  if (length - start < size) return cut_short;
  *text = (cursor){(const char *)contents + start, (const char *)contents + start + size};
  return NULL;
}

const char *stn_parse_npy_header(stn_array_file *file) {
  cursor text;
  const char *problem = find_dictionary(file->contents, file->length, &text);
  if (!problem) problem = take_dictionary(&text, file);
  if (problem) return problem;
  file->entries = (const unsigned char *)text.end;
  file->bytes = file->length - (size_t)(text.end - (const char *)file->contents);
  size_t needed;
  if (!stn_count_bytes(&file->shape, file->encoding.width, &needed)) return too_large;
  return file->bytes < needed ? "the file is truncated: it is shorter than its .npy header says" : NULL;
}

stn_encoding stn_native_encoding(stn_type type) {
  return (stn_encoding){.kind = stn_type_name(type)[0], .width = stn_type_size(type)};
}

void stn_write_npy_header(FILE *stream, stn_type type, const stn_extents *shape) {
  enum { START = MAGIC_BYTES + VERSION_BYTES + 2 };
  stn_encoding encoding = stn_native_encoding(type);
  char dictionary[sizeof(stn_shape_text) + 80];
  int length =
      snprintf(dictionary, sizeof dictionary, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
               encoding.width == 1 ? '|' : NATIVE_ORDER, encoding.kind, encoding.width,
               stn_describe_shape(shape).text);
  int size = (START + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - START;
  fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, size & 0xff, size >> 8, size - 1, dictionary);
}
