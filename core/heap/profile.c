/* core/heap/profile.c: a sampled heap profile by type.
 *
 * Sample points fall at random among the bytes allocated in each class. A window is cut short of
 * the next one, so the fast path never counts. The profile is published only when a sweep ends:
 * any sooner, garbage that no cycle has yet had the chance to free would look live. */
#include <math.h>

#include "core/heap/object.h"

struct tally {
    double objects, bytes;
};

struct profile_row {
    struct profile_row *next;
    struct tally recent[2]; /* allocated, by the parity of sweepgen / 2 */
    struct tally freed;     /* by the sweep under way */
    struct tri_profile_row published;
};

static int64_t draw_distance(struct tri_p *p)
{
    double uniform = (double)(next_random(&p->random) >> 11) * 0x1p-53;
    return 1 + (int64_t)(-log1p(-uniform) * (double)p->heap->settings.profile_rate);
}

static int64_t *until_sample(struct tri_p *p, unsigned span_class)
{
    int64_t *until = &p->cache.classes[span_class].until_sample;
    if (*until == 0)
        *until = draw_distance(p);
    return until;
}

size_t profile_slots_before_sample(struct tri_p *p, unsigned span_class, size_t slot_size)
{
    if (p->heap->settings.profile_rate == 0)
        return SIZE_MAX;
    size_t distance = (size_t)*until_sample(p, span_class) - 1;
    return distance >= 64 * slot_size ? SIZE_MAX : MAX(distance / slot_size, 1);
}

static struct profile_row *row_of(struct tri_heap *heap, const struct tri_type *type)
{
    struct profile_row **row = &heap->profile.rows;
    while (*row && (*row)->published.type != type)
        row = &(*row)->next;
    if (!*row && (*row = metadata_alloc(heap, sizeof **row)))
        (*row)->published.type = type;
    return *row;
}

static void add_to(struct tally *tally, double objects, size_t slot_size)
{
    tally->objects += objects;
    tally->bytes += objects * (double)slot_size;
}

static void take_sample(struct tri_p *p, void *object, const struct tri_type *type)
{
    struct tri_heap *heap = p->heap;
    struct span *span = lock_specials_of(p, object);
    /* The object stands for those of its size that were missed. */
    double rate = (double)heap->settings.profile_rate;
    double weight = rate == 1 ? 1 : -1 / expm1(-(double)span->slot_size / rate);
    lock(&heap->profile.lock);
    struct special sample = {
        .object = object, .kind = SPECIAL_SAMPLE, .row = row_of(heap, type), .weight = weight};
    if (sample.row && special_add(p, span, sample))
        add_to(&sample.row->recent[heap->sweep.sweepgen / 2 % 2], weight, span->slot_size);
    unlock(&heap->profile.lock);
    unlock_on(p, &heap->sweep.specials_lock);
}

void profile_charge(struct tri_p *p, unsigned span_class, size_t bytes, void *object,
                    const struct tri_type *type)
{
    if (p->heap->settings.profile_rate == 0)
        return;
    int64_t *until = until_sample(p, span_class);
    *until -= (int64_t)bytes;
    if (*until <= 0 || p->heap->settings.profile_rate == 1) {
        *until = 0;
        take_sample(p, object, type);
    }
}

void profile_freed(struct tri_heap *heap, const struct special *sample, size_t slot_size)
{
    lock(&heap->profile.lock);
    add_to(&sample->row->freed, sample->weight, slot_size);
    unlock(&heap->profile.lock);
}

void profile_publish(struct tri_heap *heap)
{
    lock(&heap->profile.lock);
    for (struct profile_row *row = heap->profile.rows; row; row = row->next) {
        struct tally *allocated = &row->recent[(heap->sweep.sweepgen / 2 + 1) % 2];
        row->published.allocated_objects += allocated->objects;
        row->published.allocated_bytes += allocated->bytes;
        row->published.live_objects += allocated->objects - row->freed.objects;
        row->published.live_bytes += allocated->bytes - row->freed.bytes;
        *allocated = row->freed = (struct tally){};
    }
    unlock(&heap->profile.lock);
}

size_t tri_read_profile(struct tri_g *g, struct tri_profile_row *rows, size_t capacity)
{
    size_t count = 0;
    lock(&g->heap->profile.lock);
    for (const struct profile_row *row = g->heap->profile.rows; row; row = row->next) {
        if (row->published.allocated_objects > 0 && count++ < capacity)
            rows[count - 1] = row->published;
    }
    unlock(&g->heap->profile.lock);
    return count;
}
