#include "opencl/hardware.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256, MOST_DIMENSIONS = 16, MOST_WIDTHS = 16 };

// A query that fails leaves its target as it was.
#define QUERY(device, what, target) clGetDeviceInfo((device)->id, what, sizeof(target), &(target), NULL)

static cl_uint query_number(const stn_cl_device *device, cl_device_info what) {
  cl_uint number = 0;
  QUERY(device, what, number);
  return number;
}

// NULL when out of memory.
static char *query_extensions(const stn_cl_device *device) {
  size_t size = 0;
  clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
  char *list = calloc(size + 1, 1);
  if (list) clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, list, NULL);
  return list;
}

static bool has_word(const char *list, const char *word) {
  const size_t length = strlen(word);
  for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
    if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

// The name comes first, because PoCL gives Intel's id to AMD's processors.
static stn_cl_vendor query_vendor(const stn_cl_device *device) {
  char name[STN_CL_TEXT] = "";
  QUERY(device, CL_DEVICE_VENDOR, name);
  if (strstr(name, "NVIDIA")) return STN_CL_NVIDIA;
  if (strstr(name, "AMD") || strstr(name, "Advanced Micro Devices")) return STN_CL_AMD;
  if (strstr(name, "Intel")) return STN_CL_INTEL;
  switch (query_number(device, CL_DEVICE_VENDOR_ID)) {
  case 0x10de: return STN_CL_NVIDIA;
  case 0x1002:
  case 0x1022: return STN_CL_AMD;
  case 0x8086: return STN_CL_INTEL;
  default: return STN_CL_OTHER_VENDOR;
  }
}

static stn_cl_type query_type(const stn_cl_device *device) {
  cl_device_type type = 0;
  QUERY(device, CL_DEVICE_TYPE, type);
  if (type & CL_DEVICE_TYPE_GPU) return STN_CL_GPU;
  return type & CL_DEVICE_TYPE_CPU ? STN_CL_CPU : STN_CL_OTHER_TYPE;
}

static cl_uint widest_sub_group(const stn_cl_device *device) {
  size_t widths[MOST_WIDTHS] = {0}, widest = 0;
  QUERY(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, widths);
  for (int i = 0; i < MOST_WIDTHS; i++)
    if (widths[i] > widest) widest = widths[i];
  return (cl_uint)widest;
}

static cl_uint query_width(const stn_cl_device *device, const char *extensions) {
  cl_uint width = 0;
  if (device->type == STN_CL_CPU)
    width = query_number(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  else if (has_word(extensions, "cl_nv_device_attribute_query"))
    width = query_number(device, CL_DEVICE_WARP_SIZE_NV);
  else if (has_word(extensions, "cl_amd_device_attribute_query"))
    width = query_number(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  else if (has_word(extensions, "cl_intel_required_subgroup_size"))
    width = widest_sub_group(device);
  if (width) return width;
  return device->vendor == STN_CL_AMD ? 64 : 32;
}

// No query gives the work-items that a compute unit holds at once, so this goes by architecture.
static cl_uint resident_items(const stn_cl_device *device, const char *extensions) {
  if (device->type != STN_CL_GPU) return STN_CL_GROUP;
  if (has_word(extensions, "cl_nv_device_attribute_query")) {
    const cl_uint major = query_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    const cl_uint minor = query_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    if (major == 7 && minor == 5) return 1024;
    return (major == 8 && minor > 0) || major > 10 ? 1536 : 2048;
  }
  if (device->vendor == STN_CL_INTEL) return 7 * device->width; // its unit is one vector engine
  return device->vendor == STN_CL_OTHER_VENDOR ? STN_CL_GROUP : 2048;
}

static bool is_usable(const stn_cl_device *device) {
  char language[STN_CL_TEXT] = "";
  QUERY(device, CL_DEVICE_OPENCL_C_VERSION, language);
  return query_number(device, CL_DEVICE_AVAILABLE) && query_number(device, CL_DEVICE_COMPILER_AVAILABLE) &&
         strverscmp(language, "OpenCL C 1.2") >= 0;
}

static void query_names(stn_cl_device *device) {
  QUERY(device, CL_DEVICE_NAME, device->name);
  QUERY(device, CL_DEVICE_VERSION, device->version);
  QUERY(device, CL_DRIVER_VERSION, device->driver);
  clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, STN_CL_TEXT, device->platform_name, NULL);
  clGetPlatformInfo(device->platform, CL_PLATFORM_VERSION, STN_CL_TEXT, device->platform_version, NULL);
}

static void query_limits(stn_cl_device *device) {
  size_t along[MOST_DIMENSIONS] = {1, 1, 1};
  QUERY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, along);
  memcpy(device->most_items_along, along, sizeof device->most_items_along);
  QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->most_items);
  QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->units);
  QUERY(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, device->megahertz);
  QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory);
  QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer);
  QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
}

static bool query_device(stn_cl_device *device) {
  char *extensions = query_extensions(device);
  if (!extensions) return false;
  cl_device_fp_config single = 0;
  QUERY(device, CL_DEVICE_SINGLE_FP_CONFIG, single);
  query_names(device);
  query_limits(device);
  device->vendor = query_vendor(device);
  device->type = query_type(device);
  device->width = query_width(device, extensions);
  device->filling_groups =
      (device->units * resident_items(device, extensions) + STN_CL_GROUP - 1) / STN_CL_GROUP;
  device->usable = is_usable(device);
  device->shares_memory = query_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  device->has_f64 = has_word(extensions, "cl_khr_fp64");
  device->rounds_division = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  device->compiles_at_launch = !strcmp(device->platform_name, "Portable Computing Language");
  free(extensions);
  return true;
}

static bool add_platform(stn_cl_devices *devices, cl_platform_id platform) {
  cl_device_id ids[MOST_DEVICES];
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS) return true;
  for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
    stn_cl_device *items = realloc(devices->items, (devices->count + 1) * sizeof *items);
    if (!items) return false;
    devices->items = items;
    items[devices->count] = (stn_cl_device){.platform = platform, .id = ids[i]};
    if (!query_device(&items[devices->count++])) return false;
  }
  return true;
}

bool stn_cl_find_devices(stn_cl_devices *devices) {
  // Drivers start up in the first call, and meanwhile PoCL tells other threads that it has no device.
  static pthread_mutex_t discovery = PTHREAD_MUTEX_INITIALIZER;
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count = 0;
  bool ok = true;
  *devices = (stn_cl_devices){0};
  pthread_mutex_lock(&discovery);
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS) count = 0;
  for (cl_uint i = 0; ok && i < count && i < MOST_PLATFORMS; i++) ok = add_platform(devices, platforms[i]);
  pthread_mutex_unlock(&discovery);
  return ok;
}

const char *stn_cl_vendor_name(stn_cl_vendor vendor) {
  static const char *const names[] = {"other", "AMD", "NVIDIA", "Intel"};
  return names[vendor];
}

const char *stn_cl_type_name(stn_cl_type type) {
  static const char *const names[] = {"accelerator", "CPU", "GPU"};
  return names[type];
}

const char *stn_cl_wanted_device(const char *given) {
  if (!given || !*given) given = getenv("STENCILC_DEVICE");
  return given && *given ? given : NULL;
}

static double power(const stn_cl_device *device) {
  return (double)device->filling_groups * (device->megahertz + 1);
}

static bool is_better(const stn_cl_device *a, const stn_cl_device *b) {
  if (a->usable != b->usable) return a->usable;
  if (a->type != b->type) return a->type > b->type;
  if (a->shares_memory != b->shares_memory) return b->shares_memory;
  return power(a) > power(b);
}

static bool matches(const stn_cl_device *device, const char *wanted) {
  return !wanted || strcasestr(device->name, wanted) || strcasestr(device->platform_name, wanted) ||
         strcasestr(device->platform_version, wanted) ||
         !strcasecmp(stn_cl_type_name(device->type), wanted) ||
         !strcasecmp(stn_cl_vendor_name(device->vendor), wanted);
}

int stn_cl_choose_device(const stn_cl_devices *devices, const char *wanted) {
  if (wanted && !wanted[strspn(wanted, "0123456789")]) {
    const long index = strtol(wanted, NULL, 10);
    return index < devices->count ? (int)index : -1;
  }
  int best = -1;
  for (int i = 0; i < devices->count; i++)
    if (matches(&devices->items[i], wanted) &&
        (best < 0 || is_better(&devices->items[i], &devices->items[best])))
      best = i;
  return best;
}
