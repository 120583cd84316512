/* core/mark/checkmark.c: auditing the marker.
 *
 * In the last pause one thread traces the heap again, with bits of its own and none of the
 * marker's queues. Whatever it reaches must be marked. Go's counterpart: runtime/mcheckmark.go. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/heap/object.h"

struct audit {
    struct tri_p *p;
    uint64_t (*seen)[SLOT_WORDS]; /* by page */
    uint64_t *stack;
    size_t depth, capacity;
    bool cut_short;
    uint64_t holder; /* the object being scanned, or 0 for a root */
};

void report_fault(struct tri_heap *heap, void *object, void *const *slot, const char *message)
{
    if (heap->settings.on_fault) {
        heap->settings.on_fault(&(struct tri_fault){object, slot, message},
                                heap->settings.fault_context);
        return;
    }
    (void)fprintf(stderr, "tricolor: %s: %p", message, object);
    if (slot)
        (void)fprintf(stderr, ", through the %s at %p", in_heap(heap, slot) ? "field" : "root",
                      (void *)slot);
    (void)fprintf(stderr, "\ntricolor: %s\n",
                  heap->settings.without ? "that is what the safeguard that is off prevents"
                                         : "look for a missing TRI_ROOTS or tri_store()");
    if (heap->sched.stopped)
        recording_close(heap);
    (void)fflush(nullptr);
    _exit(EXIT_FAILURE); /* not exit(): its handlers might use this heap */
}

static void push(struct audit *audit, uint64_t id)
{
    if (audit->depth == audit->capacity) {
        size_t capacity = 2 * audit->capacity + 64;
        uint64_t *stack = realloc(audit->stack, capacity * sizeof *stack);
        if (!stack) {
            audit->cut_short = true;
            return;
        }
        audit->stack = stack;
        audit->capacity = capacity;
    }
    audit->stack[audit->depth++] = id;
}

static void audit_slot(void *context, void **slot)
{
    struct audit *audit = context;
    struct tri_heap *heap = audit->p->heap;
    if (!in_heap(heap, *slot))
        return;
    const struct span *span = span_of(heap, *slot);
    size_t index = span ? slot_of(heap, span, *slot) : 0;
    if (!span || !slot_is_allocated(span, index)) {
        report_fault(heap, *slot, slot, "an object that was freed is still reachable");
        return;
    }
    uint64_t id = object_id(heap, *slot), *seen = &audit->seen[tri_object_span(id)][index / 64];
    if (*seen & bit(index))
        return;
    *seen |= bit(index);
    if (!id_is_marked(heap, id)) {
        RECORD(audit->p, FAULT, id, audit->holder);
        report_fault(heap, object_address(heap, span, index), slot,
                     "marking missed a reachable object");
    }
    push(audit, id);
}

static void audit_object(struct audit *audit, uint64_t id)
{
    const struct tri_heap *heap = audit->p->heap;
    audit->holder = id;
    visit_object(heap, &heap->pages.spans[tri_object_span(id)], tri_object_slot(id), 0, SIZE_MAX,
                 audit_slot, audit);
    audit->holder = 0;
}

static void audit_specials(struct audit *audit, struct special *list, bool attached)
{
    for (struct special *special = list; special; special = special->next) {
        if (attached && special->kind == TRI_SPECIAL_FINALIZER)
            audit_object(audit, object_id(audit->p->heap, special->object));
        else
            audit_slot(audit, &special->keeps);
    }
}

static void audit_roots(struct audit *audit)
{
    struct tri_heap *heap = audit->p->heap;
    visit_globals(heap, 0, SIZE_MAX, audit_slot, audit);
    for (uint32_t i = 0; i < load_acquire(&heap->sched.g_count); i++) {
        stack_suspend(nullptr, &heap->gs[i]);
        visit_stack(&heap->gs[i], audit_slot, audit);
        stack_resume(&heap->gs[i]);
    }
    for (size_t kind = 0; kind < COUNT_OF(heap->sweep.due); kind++)
        audit_specials(audit, heap->sweep.due[kind].head, false);
    for (size_t page = 0; page < heap->pages.frontier; page += 64)
        FOR_EACH_BIT (i, heap->sweep.has_specials[page / 64])
            audit_specials(audit, heap->pages.spans[page + i].specials, true);
}

void checkmark(struct tri_p *p)
{
    struct audit audit = {.p = p, .seen = calloc(p->heap->pages.frontier + 1, sizeof *audit.seen)};
    if (audit.seen)
        audit_roots(&audit);
    while (audit.depth)
        audit_object(&audit, audit.stack[--audit.depth]);
    free(audit.stack);
    if (!audit.seen || audit.cut_short)
        (void)fprintf(stderr, "tricolor: no memory for checkmark, so this cycle is not audited\n");
    free(audit.seen);
}
