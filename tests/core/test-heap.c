/* tests/core/test-heap.c: size classes, object layouts, and running out of memory. */
#include <string.h>

#include "core/heap/object.h"
#include "tests/core/harness.h"

static const struct span *span_for(struct tri_g *g, const void *object)
{
    return span_of(tri_heap_of(g), object);
}

static void test_size_classes(void)
{
    for (size_t bytes = 1; bytes <= MAX_SMALL_BYTES; bytes++) {
        unsigned class = size_class_of(bytes);
        g_assert_cmpuint(size_classes[class].bytes, >=, bytes);
        g_assert_cmpuint(size_classes[class - 1].bytes, <, bytes);
    }
    for (const struct size_class *class = size_classes + 1; class < size_classes + SIZE_CLASSES;
         class++)
        for (size_t offset = 0; offset < (size_t)class->pages * PAGE_BYTES; offset++)
            g_assert_cmpuint(slot_at(offset, class->reciprocal), ==, offset / class->bytes);
}

static void slots_fit(struct tri_g *g, [[maybe_unused]] void *arg)
{
    g_assert_cmpuint(span_for(g, tri_new_bytes(g, 33))->slot_size, ==, 48);
    g_assert_cmpuint(span_for(g, tri_new_bytes(g, 1024))->slot_size, ==, 1024);
    /* Above 512 bytes, an object with pointers has a header. */
    g_assert_cmpuint(span_for(g, tri_new_array(g, &tri_pointer_type, 64))->slot_size, ==, 512);
    g_assert_cmpuint(span_for(g, tri_new_array(g, &tri_pointer_type, 128))->slot_size, ==, 1152);
    g_assert_cmpuint(span_for(g, tri_new_bytes(g, 32760))->slot_size, ==, 32768);
    g_assert_cmpuint(span_for(g, tri_new_bytes(g, 32769))->pages, ==, 5);
    g_assert_true(span_for(g, tri_new_bytes(g, 16)) != span_for(g, cell_new(g, 0)));
    g_assert_nonnull(tri_new_bytes(g, 0));
    g_assert_null(span_for(g, tri_new_bytes(g, 0)));
}

static void reused_memory_is_zero(struct tri_g *g, [[maybe_unused]] void *arg)
{
    static const char zeros[100000];
    for (int round = 0; round < 3; round++) {
        for (size_t size = 1; size < sizeof zeros; size += size / 8 + 1) {
            char *bytes = tri_new_bytes(g, size);
            g_assert_cmpmem(bytes, (int)size, zeros, (int)size);
            memset(bytes, 0xff, size);
        }
        tri_collect(g);
    }
}

static void tiny_objects_share_a_block(struct tri_g *g, [[maybe_unused]] void *arg)
{
    char *first = tri_new_bytes(g, 1), *second = tri_new_bytes(g, 4), *third = tri_new_bytes(g, 8);
    g_assert_true(second == first + 4 && third == first + 8);
    TRI_ROOTS(g, &third);
    tri_collect(g);
    g_assert_true(is_allocated(g, first));
    g_assert_cmpuint(stats(g).marked_bytes, ==, 16);
    third = nullptr;
    tri_collect(g);
    g_assert_false(is_allocated(g, first));
}

static void interior_pointers_keep_objects(struct tri_g *g, [[maybe_unused]] void *arg)
{
    char *last_byte = nullptr;
    TRI_ROOTS(g, &last_byte);
    for (size_t count = 1; count < 50000; count *= 3) {
        void **array = tri_new_array(g, &tri_pointer_type, count);
        last_byte = (char *)&array[count] - 1;
        struct cell *child = cell_new(g, 0);
        tri_store(g, &array[0], child);
        tri_collect(g);
        g_assert_true(is_allocated(g, array) && is_allocated(g, child));
        g_assert_cmpuint(stats(g).marked_objects, ==, 2);
    }
}

/* Elements of three words straddle the edges of oblets. */
static void only_pointer_slots_count(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct element {
        void *decoy, *pointer, *another_decoy;
    } *array = nullptr;
    static const struct tri_type type = {"element", sizeof *array, 1 << 1, nullptr};
    TRI_ROOTS(g, &array);
    for (size_t count = 1; count < 50000; count *= 2) {
        array = tri_new_array(g, &type, count);
        for (size_t i = 0; i < count; i++) {
            tri_store(g, &array[i].pointer, cell_new(g, 0));
            array[i].decoy = array[i].another_decoy = cell_new(g, 0);
        }
        tri_collect(g);
        g_assert_cmpuint(stats(g).marked_objects, ==, 1 + count);
        for (size_t i = 0; i < count; i++)
            g_assert_true(is_allocated(g, array[i].pointer) && !is_allocated(g, array[i].decoy));
    }
}

static void long_masks_are_read(struct tri_g *g, [[maybe_unused]] void *arg)
{
    static const uint64_t more[] = {0, UINT64_C(1) << 1};
    static const struct tri_type type = {"wide", 130 * sizeof(void *), 0, more};
    void **wide = tri_new_array(g, &type, 2);
    TRI_ROOTS(g, &wide);
    for (size_t word = 0; word < 260; word++)
        wide[word] = cell_new(g, 0); /* no cycle is running */
    tri_collect(g);
    for (size_t word = 0; word < 260; word++)
        g_assert_cmpint(is_allocated(g, wide[word]), ==, word % 130 == 129);
}

static void layouts_share_a_span(struct tri_g *g, [[maybe_unused]] void *arg)
{
    static const struct tri_type types[] = {{"first", 48, 1 << 0, nullptr},
                                            {"last", 48, 1 << 5, nullptr}};
    void **objects[300] = {};
    g_assert_true(tri_add_globals(g, objects, G_N_ELEMENTS(objects)));
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        objects[i] = tri_new(g, &types[i / 7 % 2]);
        objects[i][0] = cell_new(g, 0);
        objects[i][5] = cell_new(g, 0);
    }
    g_assert_true(span_for(g, objects[0]) == span_for(g, objects[7]));
    tri_collect(g);
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        g_assert_cmpint(is_allocated(g, objects[i][0]), ==, i / 7 % 2 == 0);
        g_assert_cmpint(is_allocated(g, objects[i][5]), ==, i / 7 % 2 == 1);
    }
}

static void full_heap_is_an_error(struct tri_g *g, [[maybe_unused]] void *arg)
{
    g_assert_null(tri_new_bytes(g, SIZE_MAX));
    g_assert_null(tri_new_bytes(g, 9 * MIB));
    g_assert_null(tri_new_array(g, &cell_type, SIZE_MAX / 8));

    struct cell *head = nullptr;
    TRI_ROOTS(g, &head);
    size_t count = 0;
    for (struct cell *cell; (cell = tri_new_array(g, &cell_type, 16)); head = cell, count++)
        tri_store(g, &cell->next, head);
    g_assert_cmpuint(count * 256, >, 7 * MIB);
    g_assert_cmpuint(stats(g).marked_objects, ==, count);
    head = nullptr;
    g_assert_nonnull(tri_new_bytes(g, 6 * MIB));
}

void add_heap_tests(void)
{
    const char *markers = "gogc=off|gogc=off marker=object";
    g_test_add_func("/heap/size-classes", test_size_classes);
    add_test("/heap/slots-fit", "gogc=off", slots_fit);
    add_test("/heap/reused-memory-is-zero", "gogc=100", reused_memory_is_zero);
    add_test("/heap/tiny-objects-share-a-block", markers, tiny_objects_share_a_block);
    add_test("/heap/interior-pointers-keep-objects", markers, interior_pointers_keep_objects);
    add_test("/heap/only-pointer-slots-count", markers, only_pointer_slots_count);
    add_test("/heap/long-masks-are-read", markers, long_masks_are_read);
    add_test("/heap/layouts-share-a-span", markers, layouts_share_a_span);
    add_test("/heap/full-heap-is-an-error", "max-heap=8MiB|max-heap=8MiB seed=1 gogc=off",
             full_heap_is_an_error);
}
