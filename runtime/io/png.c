// The one file of the runtime that needs libpng. It is opened here, so that programs need not link it.
#include <dlfcn.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "io/plot.h"

#define QUOTED(number) #number
#define LIBRARY_OF(version) "libpng" QUOTED(version) ".so." QUOTED(version)

static bool write_png(void *library, FILE *stream, const stn_plot *plot) {
  __typeof__(png_image_write_to_stdio) *write = dlsym(library, "png_image_write_to_stdio");
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)plot->canvas.width,
                     .height = (png_uint_32)plot->canvas.height,
                     .format = PNG_FORMAT_RGB};
  return write && write(&image, stream, 0, plot->canvas.pixels, 0, NULL);
}

const char *stn_plot_obstacle(void) {
  return dlopen(LIBRARY_OF(PNG_LIBPNG_VER_SONUM), RTLD_NOW) ? NULL : dlerror();
}

bool stn_write_plot(FILE *stream, const stn_section *cut) {
  void *library = dlopen(LIBRARY_OF(PNG_LIBPNG_VER_SONUM), RTLD_NOW);
  stn_plot plot;
  if (!library) errno = ELIBACC;
  if (!library || !stn_draw(&plot, cut)) return false;
  const bool written = write_png(library, stream, &plot);
  free(plot.canvas.pixels);
  return written;
}
