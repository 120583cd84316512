/* core/sched/fingerprint.c: a hash of everything that decides a directed heap's future.
 *
 * Hashing raw memory would tell apart states that differ only in clocks, counters and the dead
 * parts of stacks and queues. So this walks the live state. A G's place in the collector's code is
 * its step point and its flowchart node; its local variables are its P's trail. */
#include <string.h>

#include "core/heap/object.h"

static void add(uint64_t *hash, uint64_t value)
{
    *hash = mix(*hash, value);
}

static void add_bytes(uint64_t *hash, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += WORD_BYTES) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(size - at, WORD_BYTES));
        add(hash, word);
    }
}

static void add_slot(void *hash, void **slot)
{
    add(hash, (uintptr_t)*slot);
}

static void add_gs(uint64_t *hash, const struct g_queue *queue)
{
    for (const struct tri_g *g = queue->head; g; g = g->next)
        add(hash, g->id);
    add(hash, 0);
}

static void add_workbuf(uint64_t *hash, const struct workbuf *buf)
{
    add(hash, buf ? buf->count + 1 : 0);
    for (size_t i = 0; buf && i < buf->count; i++)
        add(hash, buf->entries[i]);
}

static void add_specials(uint64_t *hash, const struct special *special)
{
    for (; special; special = special->next)
        add(hash, mix((uintptr_t)special->object + special->kind, (uintptr_t)special->keeps));
    add(hash, 0);
}

static void add_g(struct tri_g *g, void *hash)
{
    const struct tri_heap *heap = g->heap;
    bool rescans = heap->settings.termination == TRI_MARK_1_AND_2;
    add(hash, (uint64_t)g->id << 32 | g->awaited_cycle);
    if (!g->id)
        return;
    add(hash, g->status | (g->status == G_WAITING ? g->stopped_for : 0) << 4 | g->node << 12 |
                  g->stack_state << 20 | (unsigned)(g->scanned_in == heap->mark.cycle) << 24 |
                  (unsigned)(rescans && g->dirty) << 25 | (unsigned)g->withheld << 26 |
                  (unsigned)g->handed_over << 27 | (unsigned)g->leaked << 28 |
                  (uint64_t)g->open_at << 32);
    bool has_balance = heap->mark.blacken_enabled && g->assist_cycle == heap->mark.cycle;
    add(hash, has_balance ? (uint64_t)g->assist_bytes : 0);
    visit_stack(g, add_slot, hash);
}

static void add_queues(uint64_t *hash, const struct tri_p *p)
{
    const struct span_queue *queue = &p->work.spans;
    add_workbuf(hash, p->work.primary);
    add_workbuf(hash, p->work.secondary);
    add(hash, (uint64_t)(queue->tail - queue->head) << 32 | queue->chain_length);
    for (uint32_t i = queue->head; i != queue->tail; i++)
        add(hash, queue->ring[i & queue->mask]);
    uint64_t entry = queue->chain_head;
    for (uint32_t i = 0; i < queue->chain_length;
         i++, entry = p->heap->mark.span_links[tri_object_span(entry)])
        add(hash, entry);
}

/* Flushing does nothing with nil or a marked object, and marks last as long as the barrier does. */
static void add_barrier_buffer(uint64_t *hash, const struct tri_p *p, size_t most_stores)
{
    const struct barrier_buffer *buffer = &p->barrier;
    bool can_fill = most_stores > (size_t)(buffer->end - buffer->entries) / 2;
    add(hash, can_fill ? (uint64_t)(buffer->next - buffer->entries) : 0);
    for (const uint64_t *at = buffer->entries; at < buffer->next; at++)
        if (is_white_address(p->heap, *at))
            add(hash, *at);
}

static void add_p(uint64_t *hash, const struct tri_p *p)
{
    add(hash, requests_of(p) | (unsigned)p->idle << 8 | (unsigned)p->work.flushed_work << 9 |
                  (unsigned)p->barrier.on << 10 | (unsigned)p->visiting << 11);
    if (!p->idle) {
        add(hash, (uint64_t)(p->g ? p->g->id : 0) << 32 | p->point << 8 |
                      (p->g == p->worker ? p->worker_mode : 0) << 1 | !!p->m->thread.waits_on);
        add(hash, p->trail);
        add_bytes(hash, (const char *)p->work.hand, sizeof p->work.hand);
    }
    add(hash, (uintptr_t)p->cache.tiny + (p->cache.tiny ? p->cache.tiny_used << 56 : 0));
    for (unsigned i = 0; i < COUNT_OF(p->cache.cached); i++)
        FOR_EACH_BIT (span_class, p->cache.cached[i])
            add(hash, (uintptr_t)p->cache.classes[i * UINT64_C(64) + span_class].span);
    /* It makes the next root job worth a step point, and becomes credit for assists. */
    add(hash, (uint64_t)(p->heap->settings.assists ? p->work.scan_work : p->work.scan_work != 0));
    add_queues(hash, p);
}

static void add_span(uint64_t *hash, const struct tri_heap *heap, const struct span *span)
{
    size_t page = page_of_span(heap, span);
    add(hash, (uint64_t)page << 40 | (uint64_t)span->sweepgen << 16 |
                  (uint64_t)span->span_class << 8 | bits_of(heap, span)->owner);
    add_specials(hash, span->specials);
    for (size_t word = 0; word < bitmap_words(span); word++) {
        add(hash, span->alloc_bits[word]);
        add(hash, *mark_word(bits_of(heap, span), word));
        if (heap->pages.queued_class[page])
            add(hash, *scan_word(bits_of(heap, span), word));
        FOR_EACH_BIT (slot, span->alloc_bits[word])
            add_bytes(hash, slot_address(heap, span, word * 64 + slot), span->slot_size);
    }
}

/* The order in these sets decides which span is swept, or allocated from, next. */
static void add_central(uint64_t *hash, const struct central *central)
{
    for (size_t set = 0; set < 4; set++)
        for (const struct set_block *block = central->sets[set / 2][set % 2]; block;
             block = block->below)
            for (uint32_t i = 0; i < block->count; i++)
                add(hash, block->pages[i] * 4 + set);
}

static void add_spans(uint64_t *hash, struct tri_heap *heap)
{
    bool class_added[TRI_SPAN_CLASSES] = {false};
    for (size_t page = 0; page < heap->pages.frontier; page++) {
        const struct span *span = span_starting_at(heap, page);
        if (!span)
            continue;
        add_span(hash, heap, span);
        if (!class_added[span->span_class])
            add_central(hash, &heap->centrals[span->span_class]);
        class_added[span->span_class] = true;
    }
}

static void add_marker(uint64_t *hash, const struct tri_heap *heap)
{
    const struct marker *mark = &heap->mark;
    add(hash, (uint64_t)mark->cycle << 32 | mark->phase | (unsigned)mark->in_mark_2 << 4 |
                  (unsigned)mark->weak_gate_closed << 5 | (unsigned)mark->leaks_settled << 6 |
                  (unsigned)mark->leaks_wanted << 7 | (unsigned)mark->finds_leaks << 8 |
                  (unsigned)(mark->any_flushed && mark->world_sema.taken) << 9);
    add(hash, (uint64_t)mark->next_job << 32 | mark->job_count);
    add(hash, heap->settings.assists && mark->blacken_enabled ? (uint64_t)mark->credit : 0);
    const struct sema *semas[] = {&mark->start_sema, &mark->gc_sema, &mark->world_sema,
                                  &mark->done_sema};
    for (size_t i = 0; i < COUNT_OF(semas); i++) {
        add(hash, semas[i]->taken);
        add_gs(hash, &semas[i]->waiters);
    }
    add_gs(hash, &mark->assists);
    for (uint32_t i = 0; mark->blacken_enabled && i < mark->listed_stacks; i++)
        add(hash, (uintptr_t)mark->stack_list[i]);
    for (const struct workbuf *buf = mark->full; buf; buf = buf->next)
        add_workbuf(hash, buf);
}

uint64_t tri_fingerprint(struct tri_heap *heap, size_t most_stores)
{
    uint64_t hash = 0;
    add_marker(&hash, heap);
    add(&hash, (uint64_t)heap->sweep.active << 32 | heap->sched.stopping);
    add(&hash, heap->settings.gogc == TRI_OFF && heap->settings.memory_limit == TRI_OFF
                   ? 0
                   : heap->counts.live);
    for (size_t kind = 0; kind < COUNT_OF(heap->sweep.due); kind++)
        add_specials(&hash, heap->sweep.due[kind].head);
    FOR_EACH_P (p, heap) {
        add_p(&hash, p);
        add_barrier_buffer(&hash, p, most_stores);
    }
    for_each_g(heap, add_g, &hash);
    add(&hash, heap->sched.last_id);
    for (const struct tri_g *g = heap->sched.dead_with_memory; g; g = g->next)
        add(&hash, (uintptr_t)g); /* the next G's place among the root jobs */
    add_spans(&hash, heap);
    visit_globals(heap, 0, SIZE_MAX, add_slot, &hash);
    add_bytes(&hash, heap->program_state, heap->program_state_bytes);
    return hash;
}
