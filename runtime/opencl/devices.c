#include "opencl/devices.h"

#include <stdlib.h>

#include "opencl/hardware.h"

static double gibibytes(cl_ulong bytes) { return (double)bytes / (1 << 30); }

static void print_device(FILE *out, int index, const stn_cl_device *device, bool chosen) {
  const size_t *along = device->most_items_along;
  fprintf(out, "%d: %s%s\n", index, device->name, chosen ? " (default)" : "");
  if (!device->usable) fputs("  unusable       it is not available, or cannot compile OpenCL C 1.2\n", out);
  fprintf(out, "  type           %s\n", stn_cl_type_name(device->type));
  fprintf(out, "  vendor         %s\n", stn_cl_vendor_name(device->vendor));
  fprintf(out, "  platform       %s\n", device->platform_name);
  fprintf(out, "  version        %s\n", device->version);
  fprintf(out, "  driver         %s\n", device->driver);
  fprintf(out, "  compute units  %u at %u MHz\n", device->units, device->megahertz);
  fprintf(out, "  %-14s %u\n", device->type == STN_CL_CPU ? "vector width" : "warp width", device->width);
  fprintf(out, "  filled by      %u groups of %d work-items\n", device->filling_groups, STN_CL_GROUP);
  fprintf(out, "  largest group  %zu work-items, within %zu x %zu x %zu\n", device->most_items, along[0],
          along[1], along[2]);
  fprintf(out, "  memory         %.2f GiB%s\n", gibibytes(device->memory),
          device->shares_memory ? ", shared with the host" : "");
  fprintf(out, "  largest buffer %.2f GiB\n", gibibytes(device->largest_buffer));
  fprintf(out, "  local memory   %llu KiB\n", (unsigned long long)device->local_memory / 1024);
  fprintf(out, "  f64            %s\n", device->has_f64 ? "yes" : "no");
  fprintf(out, "  f32 / and sqrt %s\n", device->rounds_division ? "correctly rounded" : "approximate");
}

int stn_opencl_list_devices(FILE *out) {
  stn_cl_devices devices;
  const bool searched = stn_cl_find_devices(&devices);
  const bool found = searched && devices.count > 0;
  if (found) {
    const char *wanted = stn_cl_wanted_device(NULL);
    const int chosen = stn_cl_choose_device(&devices, wanted);
    for (int i = 0; i < devices.count; i++) print_device(out, i, &devices.items[i], i == chosen);
    if (chosen < 0) fprintf(stderr, "warning: STENCILC_DEVICE is '%s', which matches no device\n", wanted);
  } else {
    fprintf(stderr, "error: %s\n", searched ? STN_CL_NO_DEVICE : "out of memory");
  }
  free(devices.items);
  return found ? 0 : 1;
}
