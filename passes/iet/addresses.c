// Where entries lie: the only place in the compiler that knows addresses.
#include <string.h>

#include "passes/iet/emitter.h"

static int buffer_index(const Emitter *em, const Expr *read) {
  const Access *access = access_of(&em->accesses, read->field, read->level);
  int i = 0;
  while (em->elemental->buffers.items[i].access != access) i++;
  return i;
}

static const Buffer *buffer_of(const Emitter *em, const Expr *read) {
  return &em->elemental->buffers.items[buffer_index(em, read)];
}

static const Expr *index_along(const Expr *read, int dimension) {
  return read->args[dimension + slot_rank(read->field)];
}

static const char *typed(const Emitter *em, const char *name, const Layout *layout) {
  return format(em->ctx, "%s_%s", name, layout->type == TYPE_F32 ? "f32" : "f64");
}

// NULL if it is one.
static const char *stride(Emitter *em, const Expr *read, int dimension) {
  const Layout *layout = read->field->layout;
  if (dimension == layout->rank - 1 && layout->kind != LAYOUT_FOLDED) return NULL;
  if (dimension == layout->rank - 1) return layout->type == TYPE_F32 ? "STN_LANES_F32" : "STN_LANES_F64";
  const int key[] = {layout->id, dimension, 0};
  void **name = map_slot(em->ctx, &em->inputs, key, sizeof key);
  if (*name) return *name;
  *name = (void *)local_name(&em->names, format(em->ctx, "%s_stride", layout->axes[dimension]->name));
  PUSH(em->ctx, em->elemental->strides, (Stride){*name, buffer_index(em, read), dimension});
  return *name;
}

// An index in the width of addresses, where the nest's variables allow that.
static Code index_code(Emitter *em, const Expr *index) {
  if (!index) return (Code){"0", ATOM};
  if (index->kind == EXPR_VAR && index->vars) return (Code){var_name(em, index->var), ATOM};
  const SplitIndex split = index_split(index);
  if (!split.offset || !split.base || split.base->kind != EXPR_VAR || !split.base->vars)
    return emit(em, index, FORM_SCALAR);
  return (Code){format(em->ctx, "%s %c %lld", var_name(em, split.base->var), split.offset < 0 ? '-' : '+',
                       (long long)(split.offset < 0 ? -split.offset : split.offset)),
                SUM};
}

static void add_term(Text *sum, const char *term) { text_add(sum, "%s%s", sum->length ? " + " : "", term); }

// The offset of the entry at `indices` from entry 0. A NULL index is 0.
static const char *offset_of(Emitter *em, const Expr *read, const Expr *const *indices) {
  const Layout *layout = read->field->layout;
  Text sum = {.ctx = em->ctx};
  for (int d = 0; d < layout->rank; d++) {
    if (layout->kind == LAYOUT_FOLDED && d == first_folded(layout)) {
      const char *x = index_code(em, indices[d]).text, *y = index_code(em, indices[d + 1]).text,
                 *down = stride(em, read, d);
      add_term(&sum, format(em->ctx, "%s(%s, %s, %s, %s)", typed(em, "stn_folded", layout), x, y, down,
                            stride(em, read, d + 1)));
      d++;
    } else if (indices[d]) {
      const char *step = stride(em, read, d);
      const char *index =
          parenthesised(em->ctx, index_code(em, indices[d]), step || sum.length ? PRODUCT : SUM);
      add_term(&sum, step ? format(em->ctx, "%s * %s", index, step) : index);
    }
  }
  return sum.length ? text_string(&sum) : "0";
}

// The same, under one name for all the reads that shift from the same variables.
static const char *shared_offset(Emitter *em, const Expr *read, const Expr *const *bases, Form form) {
  const Layout *layout = read->field->layout;
  int key[MOST_RANK + 3] = {-1, layout->id, (int)form};
  VarSet vars = 0;
  for (int d = 0; d < layout->rank; d++) {
    if (layout->rank == 1 || !bases[d] || bases[d]->kind != EXPR_VAR || !bases[d]->vars)
      return offset_of(em, read, bases);
    key[d + 3] = bases[d]->id;
    vars |= bases[d]->vars;
  }
  Scope *here = em->scope;
  em->scope = scope_for(em, vars, form, false);
  void **name = map_slot(em->ctx, &em->scope->bound, key, sizeof key);
  if (!*name) {
    *name = (void *)local_name(&em->names, "at");
    declare(em, "const stn_index", *name, offset_of(em, read, bases));
  }
  em->scope = here;
  return *name;
}

// The offset of a read. For a vector, the constant shifts along its lanes are left out, and go to `shifts`.
static const char *read_offset(Emitter *em, const Expr *read, Form form, int64_t *shifts) {
  const Layout *layout = read->field->layout;
  const Expr *bases[MOST_RANK] = {0};
  Text constant = {.ctx = em->ctx};
  for (int d = 0; d < layout->rank; d++) {
    const SplitIndex split = index_split(index_along(read, d));
    const bool spanned = spans_lanes(layout, layout->kind, d);
    const bool whole = form == FORM_SCALAR && spanned && layout->kind == LAYOUT_FOLDED;
    bases[d] = whole ? index_along(read, d) : split.base;
    if (whole) continue;
    if (form == FORM_VECTOR && spanned) {
      *shifts++ = split.offset;
    } else if (split.offset) {
      const char *step = stride(em, read, d);
      const unsigned long long size =
          split.offset < 0 ? -(unsigned long long)split.offset : (unsigned long long)split.offset;
      text_add(&constant, " %c ", split.offset < 0 ? '-' : '+');
      if (size > 1 || !step) text_add(&constant, "%llu%s", size, step ? " * " : "");
      if (step) text_add(&constant, "%s", step);
    }
  }
  const char *base = shared_offset(em, read, bases, form), *rest = text_string(&constant);
  return same_text(base, "0") && !strncmp(rest, " + ", 3) ? rest + 3 : format(em->ctx, "%s%s", base, rest);
}

// The start of the slot that a read uses.
static const char *slot_start(Emitter *em, const Expr *read) {
  const Buffer *buffer = buffer_of(em, read);
  if (!slot_rank(read->field)) return buffer->name;
  const char *slot = parenthesised(em->ctx, index_code(em, read->args[0]), PRODUCT);
  return format(em->ctx, "(%s + %s * %s)", buffer->name, slot, buffer->slot_stride);
}

static const char *through_pages(Emitter *em, const Expr *read, const char *offset) {
  const char *pages = buffer_of(em, read)->pages;
  return pages ? format(em->ctx, "stn_paged(%s, %s)", pages, offset) : offset;
}

const char *scalar_entry(Emitter *em, const Expr *read) {
  const char *start = slot_start(em, read);
  return format(em->ctx, "%s[%s]", start, through_pages(em, read, read_offset(em, read, FORM_SCALAR, NULL)));
}

const char *vector_address(Emitter *em, const Expr *target) {
  int64_t shifts[2] = {0};
  const char *start = slot_start(em, target);
  return format(em->ctx, "&%s[%s]", start,
                through_pages(em, target, read_offset(em, target, FORM_VECTOR, shifts)));
}

const char *vector_load(Emitter *em, const Expr *read) {
  Context *ctx = em->ctx;
  const Layout *layout = read->field->layout;
  int64_t shifts[2] = {0};
  const char *start = slot_start(em, read), *offset = read_offset(em, read, FORM_VECTOR, shifts);
  const char *pages = buffer_of(em, read)->pages;
  const long long first = shifts[0], second = shifts[1];
  if (layout->kind == LAYOUT_ROWS && index_split(index_along(read, layout->rank - 1)).base->kind != EXPR_VAR)
    return format(ctx, "%s(&%s[%s + %lld])", vector_function(em, "unaligned"), start, offset, first);
  if (!first && !second)
    return format(ctx, "%s(&%s[%s])", vector_function(em, "load"), start, through_pages(em, read, offset));
  const char *from =
      pages ? format(ctx, "%s, %s, %s", start, pages, offset) : format(ctx, "&%s[%s]", start, offset);
  if (layout->kind == LAYOUT_ROWS)
    return format(ctx, "%s(%s, %lld)", vector_function(em, pages ? "paged_row" : "row"), from, first);
  const char *down = stride(em, read, first_folded(layout)),
             *across = stride(em, read, first_folded(layout) + 1);
  return format(ctx, "%s(%s, %s, %s, %lld, %lld)", vector_function(em, pages ? "paged_brick" : "brick"), from,
                down, across, first, second);
}

// The use that meets each entry first: the one furthest ahead along the slowest axes.
static const Expr *leading_use(const Emitter *em, const Access *access) {
  const Expr *leader = NULL;
  for (int i = 0; i < access->reads.count + access->writes.count; i++) {
    const Expr *use =
        i < access->reads.count ? access->reads.items[i] : access->writes.items[i - access->reads.count];
    if (use->vars != nest_vars(em->nest) || use->field->region.count ||
        !is_vector_load(use, em->layout, em->lanes))
      continue;
    int64_t ahead = !leader;
    for (int d = 0; d < use->count && !ahead; d++)
      ahead = index_split(use->args[d]).offset - index_split(leader->args[d]).offset;
    if (ahead > 0) leader = use;
  }
  return leader;
}

void add_prefetches(Emitter *em) {
  EACH (i, em->accesses.buffers) {
    const Expr *use = leading_use(em, em->accesses.buffers.items[i]);
    if (!use) continue;
    const Layout *layout = use->field->layout;
    int64_t shifts[2] = {0};
    const char *start = slot_start(em, use), *offset = read_offset(em, use, FORM_VECTOR, shifts);
    for (int k = 0; layout->kind == LAYOUT_FOLDED && k < 2; k++) {
      const int d = first_folded(layout) + k;
      if (shifts[k] > 0)
        offset = format(em->ctx, "%s + stn_bricks(%lld, %s) * %s", offset, (long long)shifts[k],
                        fold_macro(em->ctx, layout, d), stride(em, use, d));
    }
    add_call(em, "stn_prefetch", 1, (const char *[]){format(em->ctx, "&%s[%s]", start, offset)});
  }
}
