/* core/mark/shade.h: gathering the pointers that a scan reads, to shade them many at a time. */
#pragma once

#include "core/heap/object.h"

static inline void count_black(struct tri_p *p, size_t objects, size_t slot_size)
{
    p->work.marked_objects += (int64_t)objects;
    p->work.marked_bytes += (int64_t)(objects * slot_size);
}

static inline void shade_found(struct tri_p *p)
{
    size_t count = p->work.found_count;
    p->work.found_count = 0;
    if (count)
        shade_all(p, p->work.found, count, false);
}

/* A slot_visitor whose context is the P. */
static inline void find_pointer(void *context, void **slot)
{
    struct gc_work *work = &((struct tri_p *)context)->work;
    uintptr_t address = (uintptr_t)tri_load(slot);
    work->found[work->found_count] = address;
    work->found_count += address != 0;
    if (UNLIKELY(work->found_count == FOUND_ENTRIES))
        shade_found(context);
}

/* The two step points of an object's scan: the program may run before its slots are read, and
 * between that and the shading. */
static inline void before_reading(struct tri_p *p, uint64_t id)
{
    p->scanning = id;
    remember(p, id);
    step(p, TRI_AT_READ_SLOTS);
    RECORD(p, SCAN_OBJECT, id);
}

/* If not, the shading will do nothing whenever it comes, and needs no step point. */
static inline bool found_white(const struct tri_p *p)
{
    for (size_t i = 0; p->heap->driver.stepped && i < p->work.found_count; i++)
        if (is_white_address(p->heap, p->work.found[i]))
            return true;
    return false;
}

static inline void before_shading(struct tri_p *p, bool matters)
{
    for (size_t i = 0; i < p->work.found_count; i++)
        remember(p, p->work.found[i]);
    if (matters)
        step(p, TRI_AT_SHADE);
}

/* Bits of a span's ownership byte: it is queued, for one gray object or for any number. */
enum { OWNED_FOR_ONE = 1, OWNED_FOR_MANY = 2 };
