/* core/mark/spanqueue.c: each P's queue of spans with gray objects.
 *
 * It is FIFO, unlike the workbufs: the longer a span waits, the more gray objects gather in it.
 * A span is in at most one queue, so a chain needs no memory but one link a span. */
#include "core/runtime.h"

enum { SHARE_EVERY = 64, SHARE_ABOVE = 4, SHARE_AT_MOST = 16, LONG_CHAIN = 256 };

static uint32_t ring_length(const struct span_queue *queue)
{
    return queue->tail - queue->head;
}

static void spill(struct tri_p *p, uint32_t count, enum tri_publication reason)
{
    struct marker *mark = &p->heap->mark;
    struct span_queue *queue = &p->work.spans;
    lock(&queue->chain_lock);
    uint32_t length = queue->chain_length;
    for (uint32_t i = 0; i < count; i++, length++) {
        uint64_t entry = queue->ring[queue->head++ & queue->mask];
        *(length ? &mark->span_links[tri_object_span(queue->chain_tail)] : &queue->chain_head) =
            entry;
        queue->chain_tail = entry;
    }
    if (length) { /* or a thief has just emptied it */
        RECORD_NOW(p, SPAN_SPILL, p->id, count, reason);
        store_relaxed(&queue->chain_length, length);
        if (length == count)
            fetch_or_seq_cst(&mark->chain_mask[p->id / 64], bit((uint64_t)p->id));
        p->work.flushed_work = true;
        p->work.wants_worker |= reason != TRI_PUBLISH_DISPOSE;
    }
    unlock(&queue->chain_lock);
}

void span_queue_push(struct tri_p *p, uint64_t entry)
{
    struct span_queue *queue = &p->work.spans;
    if (ring_length(queue) == queue->capacity)
        spill(p, queue->capacity / 2, TRI_PUBLISH_FULL);
    queue->ring[queue->tail++ & queue->mask] = entry;
    RECORD(p, SPAN_PUSH, tri_object_span(entry), p->id);

    /* Now and then, leave a few where idle Ps can get at them. */
    uint32_t spare = MIN(ring_length(queue) / 2, SHARE_AT_MOST);
    if (++queue->pushes % SHARE_EVERY == 0 && spare > SHARE_ABOVE &&
        !load_relaxed(&queue->chain_length))
        spill(p, spare, TRI_PUBLISH_BALANCE);
}

/* Fills the P's empty ring with the older half of a chain. */
bool span_queue_take(struct tri_p *p, struct tri_p *from)
{
    struct marker *mark = &p->heap->mark;
    struct span_queue *queue = &p->work.spans, *source = &from->work.spans;
    if (!load_relaxed(&source->chain_length))
        return false;
    lock(&source->chain_lock);
    uint32_t count = MIN((source->chain_length + 1) / 2, queue->capacity / 2);
    for (uint32_t i = 0; i < count; i++) {
        queue->ring[queue->tail++ & queue->mask] = source->chain_head;
        source->chain_head = mark->span_links[tri_object_span(source->chain_head)];
    }
    if (count) {
        queue->taken_until = queue->tail;
        RECORD_NOW(p, SPAN_TAKE, from->id, count);
        store_relaxed(&source->chain_length, source->chain_length - count);
        if (!source->chain_length)
            fetch_and_seq_cst(&mark->chain_mask[from->id / 64], ~bit((uint64_t)from->id));
    }
    unlock(&source->chain_lock);
    return count > 0;
}

/* Go empties the ring before it looks at the chain, so that a span just queued is scanned ahead of
 * thousands of older ones, for its one gray object. Here it goes to the back of a long chain. */
void span_queue_keep_order(struct tri_p *p)
{
    struct span_queue *queue = &p->work.spans;
    if ((int32_t)(queue->head - queue->taken_until) >= 0 && ring_length(queue) &&
        load_relaxed(&queue->chain_length) > LONG_CHAIN)
        spill(p, ring_length(queue), TRI_PUBLISH_ORDER);
}

bool span_queue_steal(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    /* A director's moves must follow from what it can see, so there the order is fixed. */
    int start = is_directed(heap) ? p->id : (int)(next_random(&p->random) % (uint64_t)heap->procs);
    for (int i = 0; i < heap->procs; i++) {
        int victim = (start + i) % heap->procs;
        if (load_relaxed(&heap->mark.chain_mask[victim / 64]) & bit((uint64_t)victim) &&
            span_queue_take(p, &heap->ps[victim]))
            return true;
    }
    return false;
}

/* As in Go, a chain that still waits counts as published again. Only gcMarkDone's check gets it
 * taken, so without that check every later round would fail, for ever. */
void span_queue_expose(struct tri_p *p)
{
    struct span_queue *queue = &p->work.spans;
    if (ring_length(queue) ||
        (load_relaxed(&queue->chain_length) && has_safeguard(p->heap, TRI_GLOBAL_CHECK)))
        spill(p, ring_length(queue), TRI_PUBLISH_DISPOSE);
}
