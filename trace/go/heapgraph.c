/* trace/go/heapgraph.c: spans, edges and reachability of a dumped heap.
 *
 * This plain marker is independent of the collector, whose count is checked against it. */
#include "trace/go/heapgraph.h"

enum {
    PAGE_BYTES = 8192,
    MAX_SMALL_SPAN_BYTES = 10 * PAGE_BYTES,
    INLINE_MARK_BYTES = 128,
    GREEN_TEA_RELEASE = 26,
    AHEAD = 16, /* how early to ask for memory: a large heap fits no cache */
};

/* ---- Spans ----
 *
 * A span starts on a page boundary, and Go gives no span more pages than it takes for slots and
 * pages to line up again. So the first slot of a span is its only one on a page boundary. */

uint64_t tri_go_span_address(uint64_t address, uint64_t size)
{
    uint64_t slot = address;
    while (slot % PAGE_BYTES != 0) {
        if (slot < size || address - slot > MAX_SMALL_SPAN_BYTES)
            return address;
        slot -= size;
    }
    return slot;
}

bool tri_go_span_continues(uint64_t span_address, const struct tri_go_object *previous,
                           const struct tri_go_object *object)
{
    uint64_t size = object->size;
    if (size != previous->size || object->address <= previous->address)
        return false;
    uint64_t distance = object->address - span_address;
    uint64_t slots_until_lined_up = PAGE_BYTES / MIN(size & -size, PAGE_BYTES);
    return distance < MAX_SMALL_SPAN_BYTES && distance % size == 0 &&
           distance / size < slots_until_lined_up;
}

static int compare_spans(const void *a, const void *b)
{
    const struct tri_go_span *first = a, *second = b;
    return (first->address > second->address) - (first->address < second->address);
}

const struct tri_go_span *tri_go_sort_spans(struct tri_go_dump *dump)
{
    if (dump->span_count > 1)
        qsort(dump->spans, dump->span_count, sizeof *dump->spans, compare_spans);
    for (size_t i = 1; i < dump->span_count; i++) {
        const struct tri_go_span *lower = &dump->spans[i - 1], *upper = &dump->spans[i];
        const struct tri_go_object *last =
            &dump->objects[lower->objects.first + lower->objects.count - 1];
        if (last->address + last->size > upper->address)
            return lower->offset > upper->offset ? lower : upper;
    }
    return nullptr;
}

/* ---- Edges ---- */

/* The last span that starts at or below `address`. These searches halve without branching,
 * since no predictor can guess where a pointer leads. */
static const struct tri_go_span *find_span(const struct tri_go_dump *dump, uint64_t address)
{
    const struct tri_go_span *span = dump->spans;
    for (size_t count = dump->span_count; count > 1; count -= count / 2)
        span += span[count / 2].address <= address ? count / 2 : 0;
    return span;
}

/* Free slots are not listed, so an object is at its slot's index or before it. */
static uint32_t last_candidate(const struct tri_go_span *span, uint64_t address)
{
    uint64_t slot = (address - span->address) / span->slot_size;
    return span->objects.first + (uint32_t)MIN(slot, span->objects.count - 1);
}

static uint32_t find_object(const struct tri_go_dump *dump, uint64_t address)
{
    if (dump->span_count == 0 || address < dump->spans[0].address)
        return TRI_GO_NO_OBJECT;
    const struct tri_go_span *span = find_span(dump, address);
    const struct tri_go_object *first = &dump->objects[span->objects.first];
    size_t last = last_candidate(span, address) - span->objects.first;
    const struct tri_go_object *object = first + last;
    if (object->address > address) {
        object = first;
        for (size_t count = last; count > 1; count -= count / 2)
            object += object[count / 2].address <= address ? count / 2 : 0;
    }
    return address - object->address < object->size ? (uint32_t)(object - dump->objects)
                                                    : TRI_GO_NO_OBJECT;
}

/* Guesses first and confirms afterwards, so that many objects are fetched at once. */
static void resolve_pointers(struct tri_go_dump *dump)
{
    struct tri_go_pointer *pointers = dump->pointers;
    for (size_t first = 0; first < dump->pointer_count; first += AHEAD) {
        size_t end = MIN(first + AHEAD, dump->pointer_count);
        for (size_t i = first; i < end; i++) {
            uint64_t address = pointers[i].address;
            pointers[i].target = address < dump->spans[0].address
                                     ? TRI_GO_NO_OBJECT
                                     : last_candidate(find_span(dump, address), address);
            if (pointers[i].target != TRI_GO_NO_OBJECT)
                __builtin_prefetch(&dump->objects[pointers[i].target]);
        }
        for (size_t i = first; i < end; i++) {
            if (pointers[i].target == TRI_GO_NO_OBJECT)
                continue;
            const struct tri_go_object *guess = &dump->objects[pointers[i].target];
            if (pointers[i].address - guess->address >= guess->size)
                pointers[i].target = find_object(dump, pointers[i].address);
        }
    }
}

/* Moves the roots that point to an object to the front of their range, and counts them. */
static uint32_t resolve_roots(const struct tri_go_dump *dump, struct tri_go_pointer *roots,
                              struct tri_go_range range)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        struct tri_go_pointer root = roots[range.first + i];
        root.target = find_object(dump, root.address);
        if (root.target != TRI_GO_NO_OBJECT)
            roots[range.first + kept++] = root;
    }
    return kept;
}

/* ---- Reachability ---- */

struct marker {
    struct tri_go_dump *dump;
    uint32_t *gray; /* a queue; each object joins it at most once */
    size_t length;
};

static void shade_all(struct marker *marker, const struct tri_go_pointer *pointers,
                      struct tri_go_range range)
{
    for (uint32_t i = 0; i < range.count; i++) {
        uint32_t target = pointers[range.first + i].target;
        if (target != TRI_GO_NO_OBJECT && !marker->dump->objects[target].reachable) {
            marker->dump->objects[target].reachable = true;
            marker->gray[marker->length++] = target;
        }
    }
}

static void mark(struct tri_go_dump *dump)
{
    g_autofree uint32_t *gray = g_new(uint32_t, dump->object_count);
    struct marker marker = {dump, gray, 0};
    shade_all(&marker, dump->globals, (struct tri_go_range){0, dump->global_count});
    for (size_t i = 0; i < dump->goroutine_count; i++)
        shade_all(&marker, dump->stack_roots, dump->goroutines[i].roots);
    for (size_t i = 0; i < marker.length; i++) {
        if (i + AHEAD < marker.length) {
            __builtin_prefetch(&dump->objects[gray[i + AHEAD]]);
            __builtin_prefetch(dump->pointers + dump->objects[gray[i + AHEAD / 2]].pointers.first);
        }
        const struct tri_go_object *object = &dump->objects[gray[i]];
        dump->reachable_bytes += object->size;
        shade_all(&marker, dump->pointers, object->pointers);
    }
    dump->reachable_objects = marker.length;
}

/* ---- Phantoms ---- */

static bool uses_green_tea(const struct tri_go_dump *dump)
{
    if (strstr(dump->version, "greenteagc")) /* an experiment that differs from the default */
        return !strstr(dump->version, "nogreenteagc");
    return dump->release >= GREEN_TEA_RELEASE;
}

/* How many bytes at the end of a one-page span are its pointer bitmap and its inline marks. */
static uint64_t reserved_bytes(const struct tri_go_dump *dump, const struct tri_go_span *span)
{
    const struct tri_go_object *first = &dump->objects[span->objects.first];
    uint64_t word_bits = 8 * dump->word_size;
    if (dump->release < TRI_GO_HEADERS_RELEASE || first->size > word_bits * dump->word_size)
        return 0;
    return (first->pointers.count ? PAGE_BYTES / word_bits : 0) +
           (first->size >= 16 && uses_green_tea(dump) ? INLINE_MARK_BYTES : 0);
}

/* Go divides a whole span into slots when it writes a dump, bitmaps and all. */
static void count_span(struct tri_go_dump *dump, const struct tri_go_span *span)
{
    uint64_t reserved = reserved_bytes(dump, span);
    for (uint32_t i = 0; i < span->objects.count; i++) {
        struct tri_go_object *object = &dump->objects[span->objects.first + i];
        object->phantom = reserved && !object->reachable &&
                          object->address + object->size - span->address > PAGE_BYTES - reserved;
        if (object->phantom)
            dump->phantom_count++;
        else
            dump->object_bytes += object->size;
    }
}

void tri_go_trace_heap(struct tri_go_dump *dump)
{
    if (dump->span_count)
        resolve_pointers(dump);
    dump->global_count =
        resolve_roots(dump, dump->globals, (struct tri_go_range){0, dump->global_count});
    for (size_t i = 0; i < dump->goroutine_count; i++) {
        struct tri_go_range *roots = &dump->goroutines[i].roots;
        roots->count = resolve_roots(dump, dump->stack_roots, *roots);
    }
    mark(dump);
    for (size_t i = 0; i < dump->span_count; i++)
        count_span(dump, &dump->spans[i]);
}
