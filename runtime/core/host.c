// The backend of the CPU targets, and its memory.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/state.h"

#define HUGE_PAGE ((size_t)2 << 20)
#define STAGGER_LINES 67 // odd, so that 64 buffers in a row start in 64 different cache sets
#define STAGGER_PERIOD 64

// AddressSanitizer sees overruns only in memory from malloc.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define SMALLEST_MAPPED SIZE_MAX
#else
#define SMALLEST_MAPPED ((size_t)128 << 10)
#endif

static size_t whole_pages(size_t bytes) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

// Maps zeros from the start of a huge page on.
static char *map_aligned(size_t length) {
  char *mapped = mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return NULL;
  const size_t lead = -(uintptr_t)mapped % HUGE_PAGE;
  if (lead) munmap(mapped, lead);
  munmap(mapped + lead + length, HUGE_PAGE - lead);
#ifdef MADV_HUGEPAGE
  madvise(mapped + lead, length, MADV_HUGEPAGE);
#endif
  return mapped + lead;
}

typedef struct {
  char *start;
  size_t length;
} mapping;

// A page that is read before it is written loses its chance of being huge, so each is written at once,
// by the threads that will compute.
static void touch_huge_page(void *context, stn_index piece) {
  const mapping *memory = context;
  const size_t first = (size_t)piece * HUGE_PAGE, step = whole_pages(1);
  for (size_t at = first; at < first + HUGE_PAGE && at < memory->length; at += step) memory->start[at] = 0;
}

static void *allocate_mapped(stn_model *model, size_t bytes) {
  const size_t stagger = (size_t)(model->state->mappings++ % STAGGER_PERIOD) * STAGGER_LINES * STN_CACHE_LINE;
  mapping memory = {.length = whole_pages(stagger + bytes)};
  memory.start = map_aligned(memory.length);
  if (!memory.start) return NULL;
  stn_parallel_for(model, (stn_index)((memory.length + HUGE_PAGE - 1) / HUGE_PAGE), touch_huge_page, &memory);
  return memory.start + stagger;
}

static void *allocate_small(size_t bytes) {
  void *memory = NULL;
  return posix_memalign(&memory, STN_CACHE_LINE, bytes) == 0 ? memset(memory, 0, bytes) : NULL;
}

static void *allocate(stn_model *model, size_t bytes) {
  void *memory = bytes >= SMALLEST_MAPPED ? allocate_mapped(model, bytes) : allocate_small(bytes);
  if (!memory) stn_fail(model, STN_ERROR_MEMORY, "out of memory: %zu bytes were needed", bytes);
  return memory;
}

static void release(stn_model *model, void *memory, size_t bytes) {
  (void)model;
  const size_t stagger = (uintptr_t)memory % HUGE_PAGE;
  if (bytes >= SMALLEST_MAPPED)
    munmap((char *)memory - stagger, whole_pages(stagger + bytes));
  else
    free(memory);
}

static bool upload(stn_model *model, void *memory, size_t offset, const void *data, size_t bytes) {
  (void)model;
  memcpy((char *)memory + offset, data, bytes);
  return true;
}

static bool download(stn_model *model, void *memory, size_t offset, void *data, size_t bytes) {
  (void)model;
  memcpy(data, (const char *)memory + offset, bytes);
  return true;
}

const stn_backend stn_host_backend = {
    .on_host = true,
    .row_bytes = STN_CACHE_LINE,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .refresh = stn_host_refresh,
    .launch = stn_host_launch,
    .finish = stn_host_finish,
    .destroy = stn_host_destroy,
};
