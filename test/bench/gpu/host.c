// Times the model `timed`: host KERNEL NAME=VALUE... prints the seconds of each run after the first.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <stencilc.h>

enum { TIMED_RUNS = 3 };

stn_model *timed_create(void);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv) {
  stn_model *model = timed_create();
  if (!model || argc < 2) return EXIT_FAILURE;
  for (int i = 2; i < argc; i++) {
    const char *name = strsep(&argv[i], "=");
    if (argv[i]) stn_set(model, name, strtod(argv[i], NULL));
  }
  int code = stn_run(model, argv[1]);
  for (int run = 0; run < TIMED_RUNS && !code; run++) {
    const double start = now();
    code = stn_run(model, argv[1]);
    printf("%.9f\n", now() - start);
  }
  if (code) (void)fprintf(stderr, "%s\n", stn_error(model));
  stn_destroy(model);
  return code ? EXIT_FAILURE : EXIT_SUCCESS;
}
