/* core/mark/workbuf.c: each P's two stacks of gray objects, and the global lists between Ps.
 *
 * With two buffers, a P whose queue hovers about a buffer's edge does not trade with the global
 * lists at every push and pop. No P can take another's. Go's counterpart: runtime/mgcwork.go. */
#include <string.h>

#include "core/platform/os.h"
#include "core/runtime.h"

enum { HANDOFF_ABOVE = 4, KEPT_BYTES = 1 << 20 };

size_t workbuf_bytes(const struct tri_heap *heap)
{
    return sizeof(struct workbuf) + (size_t)heap->settings.workbuf_size * sizeof(uint64_t);
}

static bool is_full(const struct tri_p *p, const struct workbuf *buf)
{
    return buf->count == (size_t)p->heap->settings.workbuf_size;
}

static struct workbuf *get_empty(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct marker *mark = &heap->mark;
    lock(&mark->workbuf_lock);
    struct workbuf *buf = mark->empty;
    if (buf) {
        mark->empty = buf->next;
    } else {
        size_t offset = mark->workbufs_made * workbuf_bytes(heap);
        REQUIRE(offset + workbuf_bytes(heap) <= mark->workbuf_limit,
                "the gray queues are larger than the heap");
        buf = (struct workbuf *)(mark->workbuf_memory + offset);
        *buf = (struct workbuf){.id = add_relaxed(&mark->workbufs_made, 1)};
    }
    unlock(&mark->workbuf_lock);
    return buf;
}

static void put_empty(struct tri_p *p, struct workbuf *buf)
{
    struct marker *mark = &p->heap->mark;
    record_commit_batch(p); /* our last pop comes before the next owner's first push */
    lock(&mark->workbuf_lock);
    buf->next = mark->empty;
    mark->empty = buf;
    unlock(&mark->workbuf_lock);
}

static void publish(struct tri_p *p, struct workbuf *buf, enum tri_publication reason)
{
    struct marker *mark = &p->heap->mark;
    lock(&mark->workbuf_lock);
    RECORD_NOW(p, PUBLISH, p->id, buf->id, reason);
    buf->next = mark->full;
    store_seq_cst(&mark->full, buf);
    unlock(&mark->workbuf_lock);
    p->work.flushed_work = true;
    p->work.wants_worker |= reason != TRI_PUBLISH_DISPOSE;
}

static struct workbuf *try_get_full(struct tri_p *p)
{
    struct marker *mark = &p->heap->mark;
    if (!load_relaxed(&mark->full))
        return nullptr;
    lock(&mark->workbuf_lock);
    struct workbuf *buf = mark->full;
    if (buf) {
        store_seq_cst(&mark->full, buf->next);
        RECORD_NOW(p, TAKE, p->id, buf->id);
    }
    unlock(&mark->workbuf_lock);
    return buf;
}

static void set_buffers(struct tri_p *p, struct workbuf *primary, struct workbuf *secondary)
{
    p->work.primary = primary;
    p->work.secondary = secondary;
    RECORD(p, WORKBUFS, p->id, primary ? primary->id : 0, secondary ? secondary->id : 0);
}

static void make_room(struct tri_p *p, bool in_batch)
{
    struct gc_work *work = &p->work;
    if (!work->primary) {
        struct workbuf *empty = get_empty(p), *full = try_get_full(p);
        set_buffers(p, empty, full ? full : get_empty(p));
    } else if (in_batch) { /* more is coming, so there is no point in swapping */
        publish(p, work->primary, TRI_PUBLISH_FULL);
        set_buffers(p, work->secondary, get_empty(p));
    } else {
        set_buffers(p, work->secondary, work->primary);
        if (is_full(p, work->primary)) {
            publish(p, work->primary, TRI_PUBLISH_FULL);
            set_buffers(p, get_empty(p), work->secondary);
        }
    }
}

void workbuf_push(struct tri_p *p, uint64_t entry, bool in_batch)
{
    while (UNLIKELY(!p->work.primary || is_full(p, p->work.primary)))
        make_room(p, in_batch);
    struct workbuf *buf = p->work.primary;
    buf->entries[buf->count++] = entry;
    RECORD(p, PUSH, entry & low_bits(OBLET_SHIFT), entry >> OBLET_SHIFT, buf->id);
}

/* Replaces an empty primary by the secondary, or else by a buffer from the global list. */
bool workbuf_refill(struct tri_p *p)
{
    struct gc_work *work = &p->work;
    if (work->secondary && work->secondary->count) {
        set_buffers(p, work->secondary, work->primary);
        return true;
    }
    struct workbuf *full = try_get_full(p), *spent = work->primary;
    if (!full)
        return false;
    set_buffers(p, full, spent ? work->secondary : get_empty(p));
    if (spent)
        put_empty(p, spent);
    return true;
}

/* Keeps the newer half, whose objects are likelier to be in this CPU's cache. */
static void handoff(struct tri_p *p)
{
    struct workbuf *older = p->work.primary, *newer = get_empty(p);
    newer->count = older->count / 2;
    older->count -= newer->count;
    memcpy(newer->entries, older->entries + older->count, newer->count * sizeof(uint64_t));
    RECORD(p, HANDOFF, older->id, newer->id, newer->count);
    publish(p, older, TRI_PUBLISH_BALANCE);
    set_buffers(p, newer, p->work.secondary);
}

void workbuf_balance(struct tri_p *p)
{
    struct gc_work *work = &p->work;
    if (!work->primary)
        return;
    if (work->secondary->count) {
        publish(p, work->secondary, TRI_PUBLISH_BALANCE);
        set_buffers(p, work->primary, get_empty(p));
    } else if (work->primary->count > HANDOFF_ABOVE) {
        handoff(p);
    }
}

bool gc_work_is_empty(struct tri_p *p)
{
    const struct gc_work *work = &p->work;
    return (!work->primary || work->primary->count + work->secondary->count == 0) &&
           work->spans.head == work->spans.tail && !load_relaxed(&work->spans.chain_length);
}

/* Gives up everything that the P holds. */
static void give_up_buffers(struct tri_p *p)
{
    struct workbuf *held[] = {p->work.primary, p->work.secondary};
    bool empty[] = {!held[0]->count, !held[1]->count};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        if (!empty[i])
            publish(p, held[i], TRI_PUBLISH_DISPOSE);
    set_buffers(p, nullptr, nullptr);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        if (empty[i])
            put_empty(p, held[i]);
}

void gc_work_dispose(struct tri_p *p)
{
    struct gc_work *work = &p->work;
    if (work->primary)
        give_up_buffers(p);
    span_queue_expose(p);
    record_commit_batch(p);

    add_relaxed(&p->heap->mark.marked_bytes, work->marked_bytes);
    add_relaxed(&p->heap->mark.marked_objects, work->marked_objects);
    add_relaxed(&p->heap->mark.heap_work, work->scan_work);
    work->marked_bytes = work->marked_objects = work->scan_work = 0;
}

/* Between cycles every buffer is on the empty list, so a great many can all go at once. */
void workbufs_release(struct tri_heap *heap)
{
    struct marker *mark = &heap->mark;
    size_t bytes = mark->workbufs_made * workbuf_bytes(heap);
    if (bytes <= KEPT_BYTES)
        return;
    os_release(mark->workbuf_memory, round_up(bytes, os_page_size()));
    mark->empty = nullptr;
    store_relaxed(&mark->workbufs_made, 0);
}
