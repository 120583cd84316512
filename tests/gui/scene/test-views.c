/* tests/gui/scene/test-views.c: each view shows what the recording says, and answers the pointer.
 */
#include "tests/gui/scene/fixtures.h"
#include "tests/trace/real.h"

#define ONLY(view) TRI_VIEW_BIT(TRI_VIEW_##view)

/* Inside the outline, and clear of the label. */
static tri_rgb tile_color(const struct easel *easel, enum tri_view view, uint64_t object)
{
    struct tri_rect tile = easel_find(easel, view, TRI_THING_OBJECT, object);
    g_assert_cmpfloat(tile.width, >, 0);
    return easel_pixel(easel,
                       (struct tri_xy){tile.x + tile.width * 0.15, tile.y + tile.height * 0.8});
}

static int lightness(tri_rgb color)
{
    return (int)((color >> 16) + (color >> 8 & 0xff) + (color & 0xff));
}

static void test_colors_keep_their_meaning(void)
{
    const struct tri_theme *themes[] = {&tri_light_theme, &tri_dark_theme, &tri_contrast_theme};
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    for (size_t i = 0; i < G_N_ELEMENTS(themes); i++) {
        easel->shot.theme = themes[i];
        easel_draw(easel, 0, steal.shaded);
        for (enum tri_view view = TRI_VIEW_OBJECTS; view <= TRI_VIEW_SPANS; view++) {
            g_assert_cmphex(tile_color(easel, view, STEAL_X), ==, themes[i]->white);
            g_assert_cmphex(tile_color(easel, view, STEAL_A), ==, themes[i]->black);
            int gray = lightness(tile_color(easel, view, STEAL_C));
            g_assert_cmpint(gray, <, lightness(themes[i]->white) - 100);
            g_assert_cmpint(gray, >, lightness(themes[i]->black) + 100);
        }
    }
}

static void test_nodes_stay_still(void)
{
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 800, 600);
    struct tri_rect first = {};
    for (uint64_t step = tri_recording_progress(steal.recording).ready_step; step <= steal.freed;
         step++) {
        easel_draw(easel, ONLY(OBJECTS), step);
        struct tri_rect node = easel_find(easel, TRI_VIEW_OBJECTS, TRI_THING_OBJECT, STEAL_C);
        first = first.width ? first : node;
        g_assert_true(node.width && tri_encloses(node, first) && tri_encloses(first, node));
    }
}

static void test_graph_tells_fates(void)
{
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    easel_draw(easel, 0, steal.deleted);
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "deleted"));
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "unreachable"));
    easel_draw(easel, 0, steal.freed);
    g_assert_false(easel_says(easel, TRI_VIEW_OBJECTS, "deleted"));
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "freed"));
    g_assert_false(easel_says(easel, TRI_VIEW_OBJECTS, "LOST"));
}

static void test_use_after_free_shows_its_pointer(void)
{
    g_autoptr(Easel) easel =
        easel_new(real_scenario("deletion-barrier", "without=deletion-barrier"), 1280, 720);
    while (tri_cursor_step(easel->cursor)->event.code != TRI_EV_USE)
        g_assert_true(tri_cursor_forward(easel->cursor));
    easel_draw(easel, 0, tri_cursor_step(easel->cursor)->number);
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "LOST"));
    g_assert_false(easel_says(easel, TRI_VIEW_OBJECTS, "not alive"));
}

static void test_labels_every_lost_object(void)
{
    g_autoptr(Easel) easel =
        easel_new(real_scenario("when-is-marking-done", "without=deletion-barrier"), 1280, 720);
    while (tri_cursor_step(easel->cursor)->event.code != TRI_EV_CYCLE_END)
        g_assert_true(tri_cursor_forward(easel->cursor));
    easel_draw(easel, ONLY(OBJECTS), tri_cursor_step(easel->cursor)->number);
    const GArray *lettering = tri_scene_lettering(easel->scene, TRI_VIEW_OBJECTS);
    int lost = 0;
    for (guint i = 0; i < lettering->len; i++)
        lost += g_str_equal(g_array_index(lettering, struct tri_lettering, i).start, "LOST");
    g_assert_cmpint(lost, ==, 2); /* C, and D behind it */
}

static void test_pointer_travels_to_queue(void)
{
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    double last_y = 0;
    for (int quarter = 0; quarter <= 4; quarter++) {
        easel->shot.progress = quarter / 4.0;
        easel_draw(easel, 0, steal.queued);
        struct tri_rect chip = easel_find(easel, TRI_VIEW_QUEUES, TRI_THING_SPAN, 1);
        g_assert_true(tri_encloses(easel_find(easel, TRI_VIEW_QUEUES, TRI_THING_P, 1), chip));
        g_assert_cmpfloat(chip.y, >, last_y);
        last_y = chip.y;
        if (quarter == 0)
            g_assert_true(
                tri_overlaps(chip, easel_find(easel, TRI_VIEW_QUEUES, TRI_THING_OBJECT, STEAL_C)));
    }
}

static void test_retry_names_its_cause(void)
{
    struct steal steal = steal_new(4);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    easel_draw(easel, 0, steal.shaded);
    g_assert_true(easel_says(easel, TRI_VIEW_FLOWCHART, "P2 ✓"));
    g_assert_false(easel_says(easel, TRI_VIEW_FLOWCHART, "P3 "));
    easel_draw(easel, 0, steal.failed);
    g_assert_true(easel_says(easel, TRI_VIEW_FLOWCHART, "P3 !"));
    g_assert_true(easel_says(easel, TRI_VIEW_FLOWCHART, "Round 1 failed: P3 published C"));
    struct tri_rect current = easel_find(easel, TRI_VIEW_FLOWCHART, TRI_THING_NODE, TRI_NODE_CHECK);
    g_assert_cmphex(easel_pixel(easel, (struct tri_xy){tri_center(current).x, current.y + 2}), ==,
                    tri_light_theme.accent);
}

static void test_formulas_hold_the_numbers(void)
{
    struct steal steal = steal_new(1);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    easel_draw(easel, ONLY(PACER), steal.shaded);
    g_assert_true(easel_says(easel, TRI_VIEW_PACER, "64 MiB + (64 MiB + 0 B) × 100% = 128 MiB"));
    g_assert_true(easel_says(easel, TRI_VIEW_PACER, "0.125 × 3 × 32 MiB = 12 MiB"));
    g_assert_true(easel_says(easel, TRI_VIEW_PACER, "128 MiB − 12 MiB = 116 MiB"));
}

static void test_selection_lights_every_view(void)
{
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1024, 768);
    const struct {
        struct tri_thing thing;
        unsigned views;
    } cases[] = {
        {{TRI_THING_OBJECT, STEAL_C}, ONLY(OBJECTS) | ONLY(SPANS) | ONLY(QUEUES) | ONLY(VISITS)},
        {{TRI_THING_SPAN, 1}, ONLY(SPANS) | ONLY(QUEUES) | ONLY(VISITS) | ONLY(OBJECTS)},
        {{TRI_THING_G, 1}, ONLY(OBJECTS) | ONLY(QUEUES) | ONLY(SOURCE) | ONLY(TIMELINE)},
        {{TRI_THING_P, 1}, ONLY(QUEUES) | ONLY(FLOWCHART) | ONLY(TIMELINE)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int view = 0; view < TRI_VIEWS; view++)
            for (int selected = 0; selected < 2 && cases[i].views & TRI_VIEW_BIT(view);
                 selected++) {
                easel->shot.selection = selected ? cases[i].thing : (struct tri_thing){};
                easel_draw(easel, TRI_VIEW_BIT(view), steal.queued);
                g_assert_cmpint(easel_count(easel, tri_light_theme.selection) > 0, ==, selected);
            }
}

static void test_picks_what_is_drawn(void)
{
    struct steal steal = steal_new(2);
    g_autoptr(Easel) easel = easel_new(steal.recording, 1280, 720);
    easel_draw(easel, 0, steal.shaded);
    for (enum tri_view view = TRI_VIEW_OBJECTS; view <= TRI_VIEW_QUEUES; view++) {
        struct tri_xy point = tri_center(easel_find(easel, view, TRI_THING_OBJECT, STEAL_C));
        struct tri_region region = tri_scene_pick(easel->scene, view, point);
        g_assert_cmpint(region.thing.kind, ==, TRI_THING_OBJECT);
        g_assert_cmpuint(region.thing.id, ==, STEAL_C);
        g_assert_cmpstr(region.term, ==, "gray");
        g_assert_cmpint(tri_scene_pick(easel->scene, view, (struct tri_xy){0, 0}).thing.kind, ==,
                        TRI_THING_NONE);
    }
}

/* Zooms in by steps about a point, which must stay over the same thing. Returns the last pick. */
static struct tri_thing zoom_in(struct easel *easel, enum tri_view view, uint64_t step,
                                struct tri_xy point)
{
    for (int i = 0; i < 24; i++) {
        easel_draw(easel, TRI_VIEW_BIT(view), step);
        tri_scene_zoom(easel->scene, view, point, 2);
    }
    return tri_scene_pick(easel->scene, view, point).thing;
}

static void test_zooms_from_heap_to_bit(void)
{
    struct dense dense = dense_new(2048);
    g_autoptr(Easel) easel = easel_new(dense.recording, 800, 600);
    struct tri_xy point = {333, 155};
    easel_draw(easel, ONLY(SPANS), dense.half_marked);
    uint64_t whole = easel_checksum(easel);
    struct tri_thing span = tri_scene_pick(easel->scene, TRI_VIEW_SPANS, point).thing;
    g_assert_cmpint(span.kind, ==, TRI_THING_SPAN);
    g_assert_cmphex(easel_pixel(easel, point), ==, tri_light_theme.black);
    g_assert_false(easel_says(easel, TRI_VIEW_SPANS, "scans"));

    struct tri_thing object = zoom_in(easel, TRI_VIEW_SPANS, dense.half_marked, point);
    g_assert_cmpint(object.kind, ==, TRI_THING_OBJECT);
    g_assert_cmpuint(tri_object_span(object.id), ==, span.id);
    g_assert_cmpfloat(easel_find(easel, TRI_VIEW_SPANS, TRI_THING_OBJECT, object.id).width, >, 30);

    tri_scene_zoom(easel->scene, TRI_VIEW_SPANS, point, 1e-9);
    easel_draw(easel, ONLY(SPANS), dense.half_marked);
    g_assert_cmphex(easel_checksum(easel), ==, whole);
}

static void test_zooms_from_recording_to_step(void)
{
    struct dense dense = dense_new(512);
    g_autoptr(Easel) easel = easel_new(dense.recording, 1000, 400);
    struct tri_xy point = {500, 200};
    tri_scene_set_axis(easel->scene, TRI_AXIS_STEPS);
    easel_draw(easel, ONLY(TIMELINE), 0);
    struct tri_thing far = tri_scene_pick(easel->scene, TRI_VIEW_TIMELINE, point).thing;
    g_assert_cmpint(far.kind, ==, TRI_THING_STEP);
    g_assert_cmpfloat_with_epsilon((double)far.id / dense.scavenged, 0.5, 0.05);
    g_assert_cmpuint(zoom_in(easel, TRI_VIEW_TIMELINE, 0, point).id, ==, far.id);
    tri_scene_pan(easel->scene, TRI_VIEW_TIMELINE, -107, 0); /* an eighth of the plot */
    g_assert_cmpuint(tri_scene_pick(easel->scene, TRI_VIEW_TIMELINE, point).thing.id, ==,
                     far.id + 1);
}

static void test_frames_and_shades_a_stretch(void)
{
    struct dense dense = dense_new(512);
    g_autoptr(Easel) easel = easel_new(dense.recording, 1000, 400);
    tri_scene_set_axis(easel->scene, TRI_AXIS_STEPS);
    tri_scene_frame_steps(easel->scene, 5000, 5020);
    easel_draw(easel, ONLY(TIMELINE), 0);
    struct tri_thing middle =
        tri_scene_pick(easel->scene, TRI_VIEW_TIMELINE, (struct tri_xy){500, 200}).thing;
    g_assert_cmpfloat_with_epsilon((double)middle.id, 5010, 2);
    g_assert_cmpuint(easel_count(easel, tri_light_theme.selection), ==, 0);
    easel->shot.stretch_from = 5000;
    easel->shot.stretch_to = 5020;
    easel_draw(easel, ONLY(TIMELINE), 0);
    g_assert_cmpuint(easel_count(easel, tri_light_theme.selection), >, 0);
}

/* The map is patched and the charts are cached; neither may show. */
static void test_picture_ignores_history(void)
{
    struct dense dense = dense_new(512);
    g_autoptr(Easel) walked = easel_new(dense.recording, 1024, 768);
    const uint64_t steps[] = {dense.half_marked, dense.half_marked - 700, dense.scavenged,
                              dense.half_marked + 6, dense.scavenged - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Easel) fresh = easel_new(tri_recording_ref(dense.recording), 1024, 768);
        easel_draw(walked, 0, steps[i]);
        easel_draw(fresh, 0, steps[i]);
        g_assert_cmphex(easel_checksum(walked), ==, easel_checksum(fresh));
    }
}

static void test_scavenged_pages_differ(void)
{
    struct dense dense = dense_new(2048);
    g_autoptr(Easel) easel = easel_new(dense.recording, 800, 600);
    struct tri_xy kept = {402, 342}, released = {402, 482};
    easel_draw(easel, ONLY(SPANS), dense.scavenged - 1);
    tri_rgb free_page = easel_pixel(easel, kept);
    g_assert_cmphex(easel_pixel(easel, released), ==, free_page);
    easel_draw(easel, ONLY(SPANS), dense.scavenged);
    g_assert_cmphex(easel_pixel(easel, kept), ==, free_page);
    g_assert_cmphex(easel_pixel(easel, released), !=, free_page);
}

static void test_says_what_to_record(void)
{
    struct tape tape = tape_new();
    tape_setting(&tape, "detail=phases");
    PUT(&tape, 0, REENACTMENT, 0);
    PUT(&tape, 0, READY, 0);
    g_autoptr(Easel) easel = easel_new(tape_recording(&tape), 1280, 720);
    easel_draw(easel, ONLY(PHASES) | ONLY(OBJECTS) | ONLY(SPANS), 1);
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "holds no pointers"));
    g_assert_true(easel_says(easel, TRI_VIEW_SPANS, "This recording holds cycles"));
    g_assert_true(easel_says(easel, TRI_VIEW_PHASES, "re-enactment"));
    unsigned views = tri_default_views(easel->shot.step->after, 1280, 720);
    g_assert_cmphex(views, ==, TRI_STRIPS | ONLY(PACER) | ONLY(FLOWCHART));
}

static void test_shows_go_log_for_what_it_holds(void)
{
    g_autoptr(Easel) easel = easel_new(real_go_file("go-log"), 1280, 720);
    easel_draw(easel, 0, 60);
    g_assert_true(easel_says(easel, TRI_VIEW_PACER, "room to grow"));
    g_assert_false(easel_says(easel, TRI_VIEW_PACER, "runway"));
    g_assert_true(easel_says(easel, TRI_VIEW_TIMELINE, "GC"));
    g_assert_false(easel_says(easel, TRI_VIEW_TIMELINE, "P0"));
    easel_draw(easel, ONLY(OBJECTS) | ONLY(FLOWCHART), 60);
    g_assert_true(easel_says(easel, TRI_VIEW_OBJECTS, "logs hold no objects"));
    g_assert_true(easel_says(easel, TRI_VIEW_FLOWCHART, "logs do not tell"));
}

static void test_source_gives_nothing_away(void)
{
    g_autoptr(Easel) easel = easel_new(real_scenario("title \"Title {\"\n"
                                                     "schedule {\n say \"Spoiler }\"\n gc\n}\n"
                                                     "go G1 { a = new A } // <b>bold</b>\n"
                                                     "Expect A is live\n",
                                                     ""),
                                       1280, 720);
    easel_draw(easel, ONLY(SOURCE), tri_recording_progress(easel->shot.recording).ready_step);
    g_assert_true(easel_says(easel, TRI_VIEW_SOURCE, "go G1 { a = new A }"));
    g_assert_true(easel_says(easel, TRI_VIEW_SOURCE, "// <b>bold</b>"));
    static const char *const hidden[] = {"Title", "Spoiler", "gc", "Expect"};
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        g_assert_false(easel_says(easel, TRI_VIEW_SOURCE, hidden[i]));
}

static void test_source_keeps_a_long_line_at_any_width(void)
{
    g_autoptr(Easel) easel = easel_new(real_scenario("when-is-marking-done", ""), 1280, 720);
    easel_draw(easel, ONLY(SOURCE), tri_recording_progress(easel->shot.recording).ready_step);
    cairo_t *cr = cairo_create(easel->image);
    for (int percent = 80; percent <= 100; percent += 2) {
        easel->shot.scale = percent / 100.0;
        for (int width = 200; width <= 300; width++) {
            tri_scene_draw(easel->scene, TRI_VIEW_SOURCE, &easel->shot, cr,
                           (struct tri_rect){0, 0, width, 440});
            g_assert_true(easel_says(easel, TRI_VIEW_SOURCE, "X.next = new Y"));
        }
    }
    cairo_destroy(cr);
}

static void test_any_views_share_a_frame(void)
{
    struct tri_state *state = tri_state_new();
    struct tri_rect frame = {10, 20, 1024, 768}, areas[TRI_VIEWS];
    for (unsigned views = 1; views < TRI_VIEW_BIT(TRI_VIEWS); views++) {
        tri_arrange(views, state, frame, tri_frame_scale(views, 1024, 768), areas);
        for (int view = 0; view < TRI_VIEWS; view++) {
            bool shown = views & TRI_VIEW_BIT(view);
            g_assert_cmpint(areas[view].width > 100 && areas[view].height > 20, ==, shown);
            g_assert_true(!shown || tri_encloses(frame, areas[view]));
            for (int other = 0; other < view; other++)
                g_assert_false(tri_overlaps(areas[view], areas[other]));
        }
    }
    tri_state_unref(state);
}

static void test_survives_nonsense(void)
{
    for (guint32 seed = 1; seed <= 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct tape tape = tape_new();
        tape_setting(&tape, "detail=graph");
        tape_put_noise(&tape, random, seed % 2 ? 150 : 3000);
        g_autoptr(Easel) easel = easel_new(tape_recording(&tape), 900, 700);
        for (int i = 0; i < 25; i++) {
            enum tri_view view = g_rand_int_range(random, 0, TRI_VIEWS);
            struct tri_xy point = {g_rand_double(random) * 900, g_rand_double(random) * 700};
            easel->shot.progress = g_rand_double(random);
            easel_draw(easel, TRI_VIEW_BIT(TRI_VIEWS) - 1,
                       g_rand_int_range(random, 0, (int)tape.steps));
            easel->shot.selection = tri_scene_pick(easel->scene, view, point).thing;
            tri_scene_zoom(easel->scene, view, point, g_rand_double_range(random, 0.1, 30));
            tri_scene_pan(easel->scene, view, point.x - 450, point.y - 350);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/views/colors-keep-their-meaning", test_colors_keep_their_meaning);
    g_test_add_func("/views/nodes-stay-still", test_nodes_stay_still);
    g_test_add_func("/views/graph-tells-fates", test_graph_tells_fates);
    g_test_add_func("/views/use-after-free-shows-its-pointer",
                    test_use_after_free_shows_its_pointer);
    g_test_add_func("/views/labels-every-lost-object", test_labels_every_lost_object);
    g_test_add_func("/views/pointer-travels-to-queue", test_pointer_travels_to_queue);
    g_test_add_func("/views/retry-names-its-cause", test_retry_names_its_cause);
    g_test_add_func("/views/formulas-hold-the-numbers", test_formulas_hold_the_numbers);
    g_test_add_func("/views/selection-lights-every-view", test_selection_lights_every_view);
    g_test_add_func("/views/picks-what-is-drawn", test_picks_what_is_drawn);
    g_test_add_func("/views/zooms-from-heap-to-bit", test_zooms_from_heap_to_bit);
    g_test_add_func("/views/zooms-from-recording-to-step", test_zooms_from_recording_to_step);
    g_test_add_func("/views/frames-and-shades-a-stretch", test_frames_and_shades_a_stretch);
    g_test_add_func("/views/picture-ignores-history", test_picture_ignores_history);
    g_test_add_func("/views/scavenged-pages-differ", test_scavenged_pages_differ);
    g_test_add_func("/views/says-what-to-record", test_says_what_to_record);
    g_test_add_func("/views/shows-go-log-for-what-it-holds", test_shows_go_log_for_what_it_holds);
    g_test_add_func("/views/source-gives-nothing-away", test_source_gives_nothing_away);
    g_test_add_func("/views/source-keeps-a-long-line-at-any-width",
                    test_source_keeps_a_long_line_at_any_width);
    g_test_add_func("/views/any-views-share-a-frame", test_any_views_share_a_frame);
    g_test_add_func("/views/survives-nonsense", test_survives_nonsense);
    return g_test_run();
}
