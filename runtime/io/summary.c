#include "io/summary.h"

#include "io/shape.h"

enum { BATCH = 1024 };

static void add_reals(stn_summary *summary, const double *reals, size_t count) {
  double least = summary->least.f64, most = summary->most.f64;
  long double squares = 0;
  for (size_t i = 0; i < count; i++) {
    least = stn_min_f64(least, reals[i]);
    most = stn_max_f64(most, reals[i]);
    squares += (long double)reals[i] * reals[i];
  }
  summary->least.f64 = least;
  summary->most.f64 = most;
  summary->squares += squares;
  summary->not_finite = !isfinite(least) || !isfinite(most);
}

static void add_integer(stn_summary *summary, stn_value value) {
  bool is_unsigned = summary->type == STN_U64;
  if (is_unsigned ? value.u64 < summary->least.u64 : value.i64 < summary->least.i64) summary->least = value;
  if (is_unsigned ? value.u64 > summary->most.u64 : value.i64 > summary->most.i64) summary->most = value;
  long double real = is_unsigned ? (long double)value.u64 : (long double)value.i64;
  summary->squares += real * real;
}

void stn_summarise(stn_summary *summary, const void *entries, size_t count) {
  if (!count) return;
  if (!summary->has_entries) summary->least = summary->most = stn_load_value(summary->type, entries);
  summary->has_entries = true;
  size_t width = stn_type_size(summary->type);
  if (!stn_is_real(summary->type)) {
    for (size_t i = 0; i < count; i++)
      add_integer(summary, stn_load_value(summary->type, (const char *)entries + i * width));
    return;
  }
  for (size_t done = 0; done < count; done += BATCH) {
    double reals[BATCH];
    size_t batch = count - done < BATCH ? count - done : BATCH;
    stn_convert(STN_F64, reals, summary->type, (const char *)entries + done * width, batch);
    add_reals(summary, reals, batch);
  }
}

void stn_print_summary(FILE *stream, const char *name, const stn_extents *shape, const stn_summary *summary) {
  char least[STN_NUMBER_TEXT] = "none", most[STN_NUMBER_TEXT] = "none", norm[STN_NUMBER_TEXT];
  if (summary->has_entries) {
    stn_format_value(least, summary->type, summary->least);
    stn_format_value(most, summary->type, summary->most);
  }
  stn_format_value(norm, STN_F64, (stn_value){.f64 = (double)sqrtl(summary->squares)});
  if (shape->rank)
    fprintf(stream, "%s: shape %s, min %s, max %s, norm %s\n", name, stn_describe_shape(shape).text, least,
            most, norm);
  else
    fprintf(stream, "%s = %s\n", name, least);
}
