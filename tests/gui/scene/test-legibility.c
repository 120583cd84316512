/* tests/gui/scene/test-legibility.c: in every view, no text is clipped, overlapped or too small,
 * and every tooltip is in the glossary. */
#include <libintl.h>
#include <locale.h>

#include "tests/gui/scene/fixtures.h"
#include "tests/trace/real.h"
#include "trace/story/glossary.h"

constexpr double SMALLEST_PIXELS = 8.9;

static void check_lettering(const GArray *all, struct tri_rect area, const char *where)
{
    for (guint i = 0; i < all->len; i++) {
        const struct tri_lettering *text = &g_array_index(all, struct tri_lettering, i);
        if (text->cut || !tri_encloses(area, text->ink))
            g_test_fail_printf("%s: \"%s\" is clipped", where, text->start);
        if (text->size < SMALLEST_PIXELS)
            g_test_fail_printf("%s: \"%s\" is %.1f pixels high", where, text->start, text->size);
        for (guint j = 0; j < i; j++) {
            const struct tri_lettering *other = &g_array_index(all, struct tri_lettering, j);
            if (tri_overlaps(tri_inset(text->ink, 0.5, 0.5), tri_inset(other->ink, 0.5, 0.5)))
                g_test_fail_printf("%s: \"%s\" overlaps \"%s\"", where, text->start, other->start);
        }
    }
}

static void check_terms(const GArray *regions, const char *where)
{
    for (guint i = 0; i < regions->len; i++) {
        const struct tri_region *region = &g_array_index(regions, struct tri_region, i);
        bool needs_one = region->term || region->thing.kind == TRI_THING_NODE;
        if (needs_one && !(region->term && tri_glossary_find(region->term)))
            g_test_fail_printf("%s: the glossary lacks \"%s\"", where,
                               region->term ? region->term : "a node");
    }
}

static void check_frame(struct easel *easel, unsigned views, uint64_t step)
{
    easel_draw(easel, views, step);
    const struct tri_state *state = easel->shot.step->after;
    views = views ? views : tri_default_views(state, easel->frame.width, easel->frame.height);
    struct tri_rect areas[TRI_VIEWS];
    tri_arrange(views, state, easel->frame, easel->shot.scale, areas);
    for (int view = 0; view < TRI_VIEWS; view++) {
        g_autofree char *where =
            g_strdup_printf("%s among views %#x at step %" G_GUINT64_FORMAT ", %.0f wide",
                            tri_view_name(view), views, step, easel->frame.width);
        const GArray *lettering = tri_scene_lettering(easel->scene, view);
        g_assert_cmpint(lettering->len > 0, ==, (views & TRI_VIEW_BIT(view)) != 0);
        check_lettering(lettering, areas[view], where);
        check_terms(tri_scene_regions(easel->scene, view), where);
    }
}

/* The full layout at `frames` steps, and at each of those one panel or two in turn, enlarged. */
static void check_recording(struct tri_recording *recording, uint64_t frames)
{
    static const int sizes[][2] = {{1024, 768}, {1920, 1080}};
    enum { PANELS = TRI_VIEW_FLOWCHART - TRI_VIEW_SOURCE + 1 };
    struct tri_progress progress = tri_recording_progress(recording);
    for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++) {
        g_autoptr(Easel) easel =
            easel_new(tri_recording_ref(recording), sizes[size][0], sizes[size][1]);
        for (uint64_t i = 0; i < frames && !g_test_failed(); i++) {
            uint64_t step =
                progress.ready_step + (progress.steps - progress.ready_step) * i / (frames - 1);
            unsigned first = TRI_VIEW_BIT(TRI_VIEW_SOURCE + i % PANELS);
            unsigned second = TRI_VIEW_BIT(TRI_VIEW_SOURCE + (i + i / PANELS) % PANELS);
            check_frame(easel, 0, step);
            check_frame(easel, TRI_STRIPS | first | second, step);
        }
    }
    tri_recording_unref(recording);
}

static void test_scenario(gconstpointer settings)
{
    check_recording(real_scenario("when-is-marking-done", settings), 14);
}

static void test_specials(void)
{
    check_recording(real_scenario(real_specials, ""), 10);
}

static void test_lost_object(void)
{
    check_recording(real_scenario("deletion-barrier", "without=deletion-barrier"), 7);
}

static void test_cache(gconstpointer settings)
{
    check_recording(real_cache(settings), 7);
}

static void test_dump(void)
{
    check_recording(real_dump("seed=1"), 7);
}

static void test_go_file(gconstpointer name)
{
    check_recording(real_go_file(name), 7);
}

/* The language is LANGUAGE's, and its catalogue is the build's. */
static void use_translation(const char *folder)
{
    g_assert_nonnull(setlocale(LC_ALL, "C.UTF-8"));
    bindtextdomain("tricolor", folder);
    textdomain("tricolor");
    g_assert_cmpstr(tri_view_title(TRI_VIEW_OBJECTS), !=, "Objects");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    if (argc > 1)
        use_translation(argv[1]);
    g_test_add_data_func("/legibility/scenario/1-p", "procs=1", test_scenario);
    g_test_add_data_func("/legibility/scenario/4-ps", "procs=4", test_scenario);
    g_test_add_data_func("/legibility/scenario/64-ps", "procs=64", test_scenario);
    g_test_add_data_func("/legibility/scenario/go1.0", "collector=go1.0", test_scenario);
    g_test_add_data_func("/legibility/scenario/go1.5", "collector=go1.5", test_scenario);
    g_test_add_func("/legibility/scenario/specials", test_specials);
    g_test_add_func("/legibility/scenario/lost-object", test_lost_object);
    g_test_add_data_func("/legibility/cache/1-p", "seed=1 procs=1", test_cache);
    g_test_add_data_func("/legibility/cache/4-ps", "seed=1 procs=4", test_cache);
    g_test_add_data_func("/legibility/cache/64-ps", "seed=1 procs=64", test_cache);
    g_test_add_func("/legibility/heap-dump", test_dump);
    g_test_add_data_func("/legibility/go-log", "go-log", test_go_file);
    g_test_add_data_func("/legibility/go-trace", "go-trace", test_go_file);
    return g_test_run();
}
