// The one file of the runtime that needs libpng.
#include <png.h>
#include <stdlib.h>

#include "io/plot.h"

bool stn_write_plot(FILE *stream, const stn_section *cut) {
  stn_plot plot;
  if (!stn_draw(&plot, cut)) return false;
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)plot.canvas.width,
                     .height = (png_uint_32)plot.canvas.height,
                     .format = PNG_FORMAT_RGB};
  bool written = png_image_write_to_stdio(&image, stream, 0, plot.canvas.pixels, 0, NULL);
  free(plot.canvas.pixels);
  return written;
}
