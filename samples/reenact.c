/* samples/reenact.c: copy the shape of a Go heap into a real one, and collect it once.
 *
 * Invariant [one-for-one]: each of Go's objects is exactly one object here, and nothing else is
 * allocated. So the collector's count of marked objects can be held against the dump's.
 *
 * No cycle runs while the copy is built, which is why the copies need no roots. */
#include "samples/reenact.h"

#include <stdatomic.h>

enum {
    WORD = sizeof(void *),
    HEADER_BYTES = 8,
    MAX_SMALL_BYTES = 32768,
    TINY_BLOCK_BYTES = 16,
    AHEAD = 16, /* pointers, between asking for a target and needing it */
};

constexpr int64_t DAY_NS = INT64_C(86400) * 1000000000;

struct stand_in {
    struct reenactment *reenactment;
    void **roots;
    void **slots; /* the address of each root */
    size_t root_count;
};

struct reenactment {
    const struct tri_go_dump *dump;
    char **copies;     /* by object; nullptr for a phantom */
    GHashTable *types; /* a set of struct layout */
    struct layout *draft;
    void **globals;
    struct stand_in *stand_ins; /* by goroutine */
    atomic_size_t parked;
    tri_func *act;
    void *act_arg;
    bool finished;
};

/* ---- Where the parts of a Go object go ---- */

/* Our pointers take 8 bytes, so an object that holds 4-byte ones doubles. */
static size_t scale(const struct tri_go_dump *dump, const struct tri_go_object *object)
{
    return object->pointers.count ? WORD / dump->word_size : 1;
}

/* Go's header is left off, because the allocator adds its own and so reaches the same class. */
static size_t header_bytes(const struct tri_go_dump *dump, const struct tri_go_object *object)
{
    size_t size = object->size * scale(dump, object);
    bool has_header = size > TRI_MAX_HEADERLESS && size <= MAX_SMALL_BYTES &&
                      dump->release >= TRI_GO_HEADERS_RELEASE && object->pointers.count &&
                      dump->pointers[object->pointers.first].word > 0;
    return has_header ? HEADER_BYTES : 0;
}

static size_t slot_index(const struct tri_go_pointer *pointer, size_t header)
{
    return pointer->word - header / WORD;
}

static void *translate(const struct reenactment *reenactment, const struct tri_go_pointer *pointer)
{
    if (pointer->target == TRI_GO_NO_OBJECT || !reenactment->copies[pointer->target])
        return nullptr;
    const struct tri_go_dump *dump = reenactment->dump;
    const struct tri_go_object *target = &dump->objects[pointer->target];
    size_t offset = pointer->address - target->address;
    if (offset > 0) {
        size_t header = header_bytes(dump, target);
        offset = MAX(offset * scale(dump, target), header) - header;
    }
    return reenactment->copies[pointer->target] + offset;
}

/* ---- Types: a dump has none, so there is one for each size and set of pointer slots ---- */

struct layout {
    struct tri_type type;
    uint64_t mask[];
};

static size_t mask_words(size_t size)
{
    return (size / WORD + 63) / 64;
}

static guint hash_layout(const void *key)
{
    const struct layout *layout = key;
    uint64_t hash = layout->type.size;
    for (size_t i = 0; i < mask_words(layout->type.size); i++)
        hash = (hash ^ hash >> 32 ^ layout->mask[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash >> 32;
}

static gboolean same_layout(const void *a, const void *b)
{
    const struct layout *first = a, *second = b;
    size_t size = first->type.size;
    return size == second->type.size &&
           memcmp(first->mask, second->mask, mask_words(size) * sizeof(uint64_t)) == 0;
}

static const struct tri_type *type_of(struct reenactment *reenactment,
                                      const struct tri_go_object *object)
{
    const struct tri_go_dump *dump = reenactment->dump;
    size_t header = header_bytes(dump, object);
    size_t size = object->size * scale(dump, object) - header;
    size_t layout_bytes = sizeof(struct layout) + mask_words(size) * sizeof(uint64_t);

    struct layout *draft = reenactment->draft = g_realloc(reenactment->draft, layout_bytes);
    memset(draft, 0, layout_bytes);
    draft->type.size = size;
    for (uint32_t i = 0; i < object->pointers.count; i++) {
        size_t index = slot_index(&dump->pointers[object->pointers.first + i], header);
        draft->mask[index / 64] |= UINT64_C(1) << index % 64;
    }

    const struct layout *known = g_hash_table_lookup(reenactment->types, draft);
    if (known)
        return &known->type;
    draft->type.name = "Go object";
    draft->type.pointers = draft->mask[0];
    draft->type.more_pointers = mask_words(size) > 1 ? &draft->mask[1] : nullptr;
    g_hash_table_add(reenactment->types, g_steal_pointer(&reenactment->draft));
    return &draft->type;
}

/* ---- The heap ---- */

static bool allocate_span(struct tri_g *g, struct reenactment *reenactment,
                          const struct tri_go_span *span)
{
    tri_close_spans(g);
    for (uint32_t i = span->objects.first; i < span->objects.first + span->objects.count; i++) {
        const struct tri_go_object *object = &reenactment->dump->objects[i];
        if (object->phantom)
            continue;
        /* Anything smaller than a tiny block would share one. See [one-for-one]. */
        reenactment->copies[i] = object->pointers.count
                                     ? tri_new(g, type_of(reenactment, object))
                                     : tri_new_bytes(g, MAX(object->size, TINY_BLOCK_BYTES));
        if (!reenactment->copies[i])
            return false;
    }
    return true;
}

static bool allocate_objects(struct tri_g *g, struct reenactment *reenactment)
{
    for (size_t i = 0; i < reenactment->dump->span_count; i++)
        if (!allocate_span(g, reenactment, &reenactment->dump->spans[i]))
            return false;

    /* A heap that filled up has collected, and so has freed the copies made until then. */
    struct tri_stats stats;
    tri_read_stats(tri_heap_of(g), &stats);
    return stats.cycles == 0;
}

/* Inlined, or the compiler drops the call as having no effect. */
[[gnu::always_inline]] static inline void prefetch_target(const struct reenactment *reenactment,
                                                          size_t pointer)
{
    const struct tri_go_dump *dump = reenactment->dump;
    if (pointer >= dump->pointer_count || dump->pointers[pointer].target == TRI_GO_NO_OBJECT)
        return;
    __builtin_prefetch(&dump->objects[dump->pointers[pointer].target]);
    __builtin_prefetch(&reenactment->copies[dump->pointers[pointer].target]);
}

static void link_objects(struct tri_g *g, const struct reenactment *reenactment)
{
    const struct tri_go_dump *dump = reenactment->dump;
    for (size_t i = 0; i < dump->object_count; i++) {
        const struct tri_go_object *object = &dump->objects[i];
        if (object->phantom)
            continue;
        void **slots = (void **)reenactment->copies[i];
        size_t header = header_bytes(dump, object);
        for (uint32_t j = 0; j < object->pointers.count; j++) {
            const struct tri_go_pointer *pointer = &dump->pointers[object->pointers.first + j];
            prefetch_target(reenactment, object->pointers.first + j + AHEAD);
            void *value = translate(reenactment, pointer);
            if (value)
                tri_store(g, &slots[slot_index(pointer, header)], value);
        }
        tri_poll(g);
    }
}

/* ---- The roots ---- */

static bool add_globals(struct tri_g *g, const struct reenactment *reenactment)
{
    const struct tri_go_dump *dump = reenactment->dump;
    if (dump->global_count && !tri_add_globals(g, reenactment->globals, dump->global_count))
        return false;
    for (size_t i = 0; i < dump->global_count; i++)
        tri_store(g, &reenactment->globals[i], translate(reenactment, &dump->globals[i]));
    return true;
}

/* It sleeps where Go's goroutine may have waited on a channel, since that would be an object. */
static void hold_roots(struct tri_g *g, void *arg)
{
    struct stand_in *stand_in = arg;
    struct tri_frame frame;
    tri_push_frame(g, &frame, stand_in->slots, stand_in->root_count);
    stand_in->reenactment->parked++;
    for (;;)
        tri_sleep(g, DAY_NS);
}

static bool park_goroutines(struct tri_g *g, struct reenactment *reenactment)
{
    const struct tri_go_dump *dump = reenactment->dump;
    for (size_t i = 0; i < dump->goroutine_count; i++) {
        struct tri_go_range roots = dump->goroutines[i].roots;
        struct stand_in *stand_in = &reenactment->stand_ins[i];
        *stand_in = (struct stand_in){reenactment, g_new(void *, roots.count),
                                      g_new(void *, roots.count), roots.count};
        for (uint32_t j = 0; j < roots.count; j++) {
            stand_in->roots[j] = translate(reenactment, &dump->stack_roots[roots.first + j]);
            stand_in->slots[j] = &stand_in->roots[j];
        }
        uint32_t id = tri_go(g, hold_roots, stand_in);
        if (!id)
            return false;
        tri_name_g(tri_heap_of(g), id, dump->goroutines[i].function);
    }
    while (reenactment->parked < dump->goroutine_count)
        tri_yield(g);
    return true;
}

/* ---- The performance ---- */

static void perform(struct tri_g *g, void *arg)
{
    struct reenactment *reenactment = arg;
    struct tri_heap *heap = tri_heap_of(g);
    tri_note_reenactment(heap);
    if (!allocate_objects(g, reenactment))
        return;
    link_objects(g, reenactment);
    if (!add_globals(g, reenactment) || !park_goroutines(g, reenactment))
        return;
    tri_note_ready(heap);
    reenactment->act(g, reenactment->act_arg);
    reenactment->finished = true;
}

static struct tri_heap *new_quiet_heap(struct tri_settings settings, GError **error)
{
    settings.ignore_environment = true;
    settings.gogc = TRI_OFF;
    settings.memory_limit = TRI_OFF;
    settings.checkmark |= settings.stress;
    settings.stress = false;

    struct tri_error failure;
    struct tri_heap *heap = tri_heap_new(&settings, &failure);
    if (!heap)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, failure.message);
    return heap;
}

bool tri_reenact_and(tri_func *act, void *arg, const struct tri_go_dump *dump,
                     const struct tri_settings *settings, GError **error)
{
    struct tri_heap *heap = new_quiet_heap(*settings, error);
    if (!heap)
        return false;
    struct reenactment reenactment = {
        .dump = dump,
        .copies = g_new0(char *, dump->object_count),
        .types = g_hash_table_new_full(hash_layout, same_layout, g_free, nullptr),
        .globals = g_new0(void *, dump->global_count),
        .stand_ins = g_new0(struct stand_in, dump->goroutine_count),
        .act = act,
        .act_arg = arg,
    };
    tri_run(heap, perform, &reenactment);
    bool recorded = tri_heap_free(heap);

    for (size_t i = 0; i < dump->goroutine_count; i++) {
        g_free(reenactment.stand_ins[i].roots);
        g_free(reenactment.stand_ins[i].slots);
    }
    g_free(reenactment.stand_ins);
    g_free(reenactment.globals);
    g_free(reenactment.draft);
    g_hash_table_unref(reenactment.types);
    g_free(reenactment.copies);

    if (!reenactment.finished)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                            "the dump's heap does not fit in memory, or in the max-heap setting");
    else if (!recorded)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            "the recording could not be written in full");
    return reenactment.finished && recorded;
}

static void collect_once(struct tri_g *g, void *stats)
{
    tri_collect(g);
    tri_read_stats(tri_heap_of(g), stats);
}

bool tri_reenact(const struct tri_go_dump *dump, const struct tri_settings *settings,
                 struct tri_stats *stats, GError **error)
{
    return tri_reenact_and(collect_once, stats, dump, settings, error);
}
