/* samples/catalog.c: what each sample is, and where its program lies. */
#include "samples/catalog.h"

#include <glib/gi18n.h>

const struct tri_sample tri_samples[] = {
    {"hello", N_("A first program: it builds lists and drops them"), 20000, false},
    {"trees", N_("Two goroutines build and drop binary trees beside one that stays alive"), 14,
     false},
    {"cache", N_("A server replaces entries of a large cache and times each request"), 5000, false},
    {"json", N_("Loads a JSON document into the heap, then queries and edits it"), 300, true},
    {"pipeline", N_("Goroutines pass messages along channels, and reuse buffers from a pool"),
     20000, false},
    {"weak-cache", N_("A cache of weak pointers, whose cleanups remove its dead entries"), 10000,
     false},
    {"burst", N_("After a burst of allocation, the scavenger slowly gives memory back"), 32, false},
    {"pauses", N_("Pause lengths as the heap and the number of active stacks grow"), 2000, false},
    {"parked", N_("Forced cycles over many goroutines that are blocked deep in calls"), 20, false},
    {"steady", N_("A server with a steady live heap, to show the pacer at work"), 40000, false},
    {"crowd", N_("One forced cycle over goroutines that all wait on one channel"), 20, false},
    {"pool", N_("An item left in a pool outlives one cycle, and not two"), 64, false},
    {"mark-tree", N_("Forced cycles over a binary tree, whose neighbours share spans"), 12, false},
    {"mark-graph", N_("Forced cycles over a random graph, whose edges lead anywhere"), 4096, false},
    {"mark-list", N_("Forced cycles over a linked list, which no two workers can share"), 8192,
     false},
    {"mark-table", N_("Forced cycles over a hash table with values of many sizes"), 2048, false},
};

const size_t tri_sample_count = G_N_ELEMENTS(tri_samples);

const struct tri_sample *tri_sample_find(const char *name)
{
    for (size_t i = 0; i < tri_sample_count; i++)
        if (g_str_equal(tri_samples[i].name, name))
            return &tri_samples[i];
    return nullptr;
}

char *tri_sample_path(const struct tri_sample *sample)
{
    g_autofree char *caller = g_file_read_link("/proc/self/exe", nullptr);
    if (!caller)
        return nullptr;

    /* The caller is in build/cli or build/gui, or else it is installed. */
    g_autofree char *programs = g_path_get_dirname(caller);
    const char *const folders[] = {"../samples", TRI_INSTALLED_SAMPLES};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_canonicalize_filename(folders[i], programs);
        g_autofree char *path = g_build_filename(folder, sample->name, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return nullptr;
}
