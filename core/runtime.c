/* core/runtime.c: making a heap, and freeing it. */
#include "core/runtime.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/platform/os.h"
#include "core/settings.h"

constexpr uint64_t TABLE_ALIGNMENT = 64 * KIB;
constexpr uint64_t HEAP_ALIGNMENT = 4 * MIB; /* a chunk is then whole huge pages */
constexpr uint64_t SPARE = 64 * MIB;

enum extent { BY_PAGE, BY_G, BY_WORKBUF, BY_SET_BLOCK };

/* Everything in the reservation after the metadata: where its pointer is, and its bits a row. */
#define TABLE(field, extent, bits) {offsetof(struct tri_heap, field), extent, bits}
static const struct table {
    size_t pointer;
    enum extent extent;
    size_t bits;
} tables[HEAP_REGIONS - 1] = {
    TABLE(gs, BY_G, 8 * sizeof(struct tri_g)),
    TABLE(mark.stack_list, BY_G, 64),
    TABLE(mark.workbuf_memory, BY_WORKBUF, 8),
    TABLE(set_blocks, BY_SET_BLOCK, 8 * sizeof(struct set_block)),
    TABLE(mark.span_links, BY_PAGE, 64),
    TABLE(sweep.has_specials, BY_PAGE, 1),
    TABLE(pages.spans, BY_PAGE, 8 * sizeof(struct span)),
    TABLE(pages.first_page, BY_PAGE, 32),
    TABLE(pages.bits, BY_PAGE, 8 * sizeof(struct span_bits)),
    TABLE(pages.pointer_bits, BY_PAGE, PAGE_BYTES / WORD_BYTES),
    TABLE(pages.queued_class, BY_PAGE, 8),
    TABLE(pages.used, BY_PAGE, 1),
    TABLE(pages.released, BY_PAGE, 1),
    TABLE(pages.chunk_flags, BY_PAGE, 1),
    TABLE(pages.base, BY_PAGE, 8 * (size_t)PAGE_BYTES),
};

static char **pointer_to(struct tri_heap *heap, const struct table *table)
{
    return (char **)((char *)heap + table->pointer);
}

void list_regions(struct tri_heap *heap, struct region regions[static HEAP_REGIONS])
{
    regions[0] = (struct region){(char *)heap, heap->metadata_used};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const size_t rows[] = {[BY_PAGE] =
                                   tables[i].bits == 1 ? heap->pages.mapped : heap->pages.frontier,
                               [BY_G] = heap->sched.g_count,
                               [BY_WORKBUF] = heap->mark.workbufs_made * workbuf_bytes(heap),
                               [BY_SET_BLOCK] = heap->set_blocks_made};
        regions[i + 1] = (struct region){*pointer_to(heap, &tables[i]),
                                         rows[tables[i].extent] * tables[i].bits / 8};
    }
}

/* One mapping, of which only what is touched costs memory. Nothing in it ever moves, and marking
 * never has to ask for more. */
static struct tri_heap *reserve(const struct tri_settings *settings)
{
    size_t max_heap = round_up((size_t)settings->max_heap, HEAP_ALIGNMENT);
    /* Each class keeps its blocks, and in its turn may have had all pages, swept and unswept. */
    size_t set_blocks = TRI_SPAN_CLASSES * (2 * max_heap / PAGE_BYTES / SET_BLOCK_SPANS + 4);
    /* A page more, which a pointer past the end of the last object can make a scan read. */
    const size_t rows[] = {[BY_PAGE] = max_heap / PAGE_BYTES + 1,
                           [BY_G] = MAX_GS,
                           [BY_WORKBUF] = 2 * max_heap + SPARE,
                           [BY_SET_BLOCK] = set_blocks};
    size_t offsets[COUNT_OF(tables)], metadata = max_heap / 2 + SPARE, bytes = metadata;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        offsets[i] = bytes;
        bytes += round_up(rows[tables[i].extent] * tables[i].bits / 8 + 1, TABLE_ALIGNMENT);
    }
    struct tri_heap *heap = os_reserve(bytes + HEAP_ALIGNMENT);
    if (!heap)
        return nullptr;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        *pointer_to(heap, &tables[i]) = (char *)heap + offsets[i];
    heap->pages.base += -(uintptr_t)heap->pages.base % HEAP_ALIGNMENT;
    heap->pages.limit = max_heap / PAGE_BYTES;
    heap->mark.workbuf_limit = rows[BY_WORKBUF];
    heap->reserved_bytes = bytes + HEAP_ALIGNMENT;
    heap->metadata_limit = metadata;
    heap->metadata_used = sizeof *heap;
    return heap;
}

void *metadata_alloc(struct tri_heap *heap, size_t bytes)
{
    size_t used = load_relaxed(&heap->metadata_used);
    do {
        if (bytes >= heap->metadata_limit - used)
            return nullptr;
    } while (!cas_seq_cst(&heap->metadata_used, &used, used + round_up(bytes, 64)));
    return (char *)heap + used;
}

void for_each_g(struct tri_heap *heap, void (*visit)(struct tri_g *g, void *context), void *context)
{
    struct tri_g *own[] = {heap->sweep.g, heap->pace.scavenger.g, heap->timer_g};
    FOR_EACH_P (p, heap)
        if (p->worker)
            visit(p->worker, context);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (own[i])
            visit(own[i], context);
    for (uint32_t i = 0; i < load_acquire(&heap->sched.g_count); i++)
        visit(&heap->gs[i], context);
}

/* The settings' limits keep all of this far inside SPARE. */
static void p_init(struct tri_heap *heap, struct tri_p *p)
{
    const struct tri_settings *settings = &heap->settings;
    p->heap = heap;
    p->id = (int)(p - heap->ps);
    p->idle = true;
    p->random = mix((uint64_t)settings->seed, (uint64_t)p->id + 1);
    p->head.requests = heap->driver.stepped || settings->stress ? REQUEST_ALWAYS : 0;

    size_t entries = (size_t)settings->barrier_buffer_size;
    p->barrier.next = p->barrier.entries = metadata_alloc(heap, entries * sizeof(uint64_t));
    p->barrier.end = p->barrier.entries + entries;
    p->work.found = metadata_alloc(heap, (FOUND_ENTRIES + 1) * sizeof(uint64_t));
    struct span_queue *queue = &p->work.spans;
    queue->capacity = (uint32_t)settings->span_ring_size;
    queue->mask = (uint32_t)low_bits(bit_length(queue->capacity - 1));
    queue->ring = metadata_alloc(heap, ((size_t)queue->mask + 1) * sizeof(uint64_t));
}

static void heap_init(struct tri_heap *heap, const struct tri_settings *settings)
{
    heap->settings = *settings;
    heap->settings.checkmark |= settings->stress || settings->without;
    heap->settings.assists &= !settings->stress;
    if (is_directed(heap)) /* a sample would be a special that depends on a random number */
        heap->settings.profile_rate = 0;
    heap->procs = heap->sched.idle_ps = (int)settings->procs;
    heap->driver = (struct driver){.stepped = settings->driver != TRI_THREADED,
                                   .has_cpu_each = settings->procs <= os_cpu_count(),
                                   .epoch = os_now(),
                                   .random = (uint64_t)settings->seed};
    heap->sweep.sweepgen = 4; /* so that no state of a span is ever 0 */
    heap->sweep.active = SWEEP_DRAINED;
    tri_pacer_init(&heap->pace.pacer, (enum tri_pacer_kind)settings->pacer, settings->gogc,
                   settings->memory_limit);
    heap->pace.limiter = limiter_new(heap->procs);
    scavenger_commit(heap, TRI_PACER_NONE);
    heap->ps = metadata_alloc(heap, (size_t)heap->procs * sizeof *heap->ps);
    FOR_EACH_P (p, heap)
        p_init(heap, p);
}

/* The Gs that a cycle cannot do without, made while a failure can still be reported. */
static bool make_own_gs(struct tri_heap *heap)
{
    FOR_EACH_P (p, heap)
        if (!(p->worker = g_new(heap, nullptr, TRI_G_WORKER, worker_main, nullptr)))
            return false;
    if (heap->settings.background_sweep) {
        if (!(heap->sweep.g = g_new(heap, nullptr, TRI_G_SWEEPER, sweeper_main, nullptr)))
            return false;
        g_queue_push(&heap->sweep.idle, heap->sweep.g);
    }
    return true;
}

static void destroy_g(struct tri_g *g, [[maybe_unused]] void *context)
{
    fiber_destroy(&g->fiber);
    free(g->recorded_roots);
}

static void destroy(struct tri_heap *heap)
{
    driver_finish(&heap->driver);
    for_each_g(heap, destroy_g, nullptr);
    if (heap->stacks)
        stack_pool_destroy(heap->stacks);
    free(heap->stacks);
    free(heap->title);
    os_unreserve(heap, heap->reserved_bytes);
}

static bool start(struct tri_heap *heap, struct tri_error *error)
{
    heap->stacks = malloc(sizeof *heap->stacks);
    heap->settings.title = heap->title = strdup(heap->settings.title ? heap->settings.title : "");
    if (heap->stacks)
        stack_pool_init(heap->stacks, (size_t)heap->settings.stack_size);
    if (!recording_open(heap, error))
        return false;
    return (heap->stacks && make_own_gs(heap)) ||
           fail(error, "no memory for the collector's goroutines");
}

struct tri_heap *tri_heap_new(const struct tri_settings *settings, struct tri_error *error)
{
    struct tri_settings chosen;
    if (settings)
        chosen = *settings;
    else
        tri_settings_init(&chosen);
    if ((!chosen.ignore_environment && !settings_read_environment(&chosen, error)) ||
        !tri_settings_check(&chosen, error))
        return nullptr;
    struct tri_heap *heap = reserve(&chosen);
    if (!heap) {
        fail(error, "cannot reserve addresses for a heap of %" PRId64 " MiB (%s); lower max-heap",
             chosen.max_heap >> 20, strerror(errno));
        return nullptr;
    }
    heap_init(heap, &chosen);
    if (start(heap, error))
        return heap;
    recording_close(heap);
    destroy(heap);
    return nullptr;
}

/* The caller becomes a G for the purpose, one that needs no stack and so cannot fail to be made. */
static bool stop_for_good(struct tri_heap *heap)
{
    struct m m = {};
    struct tri_g g = {.heap = heap, .kind = TRI_G_THREAD, .lent = 1, .status = G_WAITING};
    lock(&heap->sched.lock);
    g.id = ++heap->sched.last_id;
    record_without_p_locked(heap,
                            (struct tri_event){.code = TRI_EV_G_CREATE, .field = {g.id, g.kind}});
    unlock(&heap->sched.lock);
    attach_as(&g, &m);
    stop_between_cycles(&g);
    RECORD(p_of(&g), PAUSE_END, 0);
    bool whole = recording_close(heap);

    struct scheduler *sched = &heap->sched;
    lock(&sched->lock);
    sched->exiting = true;
    note_post(&sched->world);
    note_post(&sched->monitor_call);
    for (struct m *idle = sched->idle_ms; idle; idle = idle->next_idle)
        note_post(&idle->given_p);
    unlock(&sched->lock);
    return whole;
}

bool tri_heap_free(struct tri_heap *heap)
{
    if (!heap)
        return true;
    store_relaxed(&heap->closing, true);
    bool has_threads = !heap->driver.stepped && heap->sched.monitor_started;
    bool whole = has_threads ? stop_for_good(heap) : recording_close(heap);
    destroy(heap);
    return whole;
}

int tri_main(const struct tri_settings *settings, tri_func *func, void *arg)
{
    struct tri_error error;
    struct tri_heap *heap = tri_heap_new(settings, &error);
    if (!heap) {
        (void)fprintf(stderr, "tricolor: %s\n", error.message);
        return 2;
    }
    const char *problem =
        is_directed(heap) ? "driver=directed needs a program that makes the moves" : nullptr;
    enum tri_status status = problem ? TRI_OK : tri_run(heap, func, arg);
    if (status != TRI_OK)
        problem = status == TRI_DEADLOCK ? "every goroutine is blocked: deadlock"
                                         : "no memory to start the program";
    if (problem)
        (void)fprintf(stderr, "tricolor: %s\n", problem);
    return tri_heap_free(heap) && !problem ? EXIT_SUCCESS : EXIT_FAILURE;
}
