/* gui/window/analysis-commands.c: showing the analysis, choosing what it covers, and going to
 * what it points at. */
#include "gui/window/window.h"

void tri_window_show_analysis(TriWindow *window, gboolean shown)
{
    tri_stage_set_analysing(window->stage, shown);
    tri_window_set_state(window, "analysis", g_variant_new_boolean(shown));
}

static void toggle_analysis(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    gboolean was_covered = tri_window_leave_start_page(window);
    tri_window_show_analysis(window, was_covered || !window->stage->analysing);
    tri_stage_take_focus(window->stage);
}

static void analyse_stretch(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    if (!window->presenting)
        tri_window_show_analysis(window, TRUE);
}

/* A target of -1 puts the stretch's start at the current step, and 1 its end. */
static void end_stretch_here(TriWindow *window, GVariant *end)
{
    const struct tri_document *document = window->deck->sides[0];
    struct tri_steps stretch = document->stretch;
    uint64_t here = tri_deck_position(window->deck), other;
    if (g_variant_get_int32(end) < 0)
        other =
            stretch.from < stretch.to && here < stretch.to ? stretch.to : document->progress.steps;
    else
        other = stretch.from < stretch.to && here > stretch.from ? stretch.from : 0;
    tri_deck_select_stretch(window->deck, 0, here, other);
    analyse_stretch(window, nullptr);
}

gboolean tri_window_clear_stretches(TriWindow *window)
{
    gboolean any = FALSE;
    for (int side = 0; side < TRI_SIDES && window->deck->sides[side]; side++) {
        if (window->deck->sides[side]->stretch.from < window->deck->sides[side]->stretch.to) {
            tri_deck_select_stretch(window->deck, side, 0, 0);
            any = TRUE;
        }
    }
    return any;
}

static void clear_stretch(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_window_clear_stretches(window);
}

/* Jumps, and zooms the timeline to the step's cycle and its neighbours. */
static void show_step(TriWindow *window, GVariant *target)
{
    int side;
    guint64 step;
    g_variant_get(target, "(it)", &side, &step);
    struct tri_document *document = window->deck->sides[side];
    size_t begun = tri_timeline_cycles_begun(document->recording, TRI_AXIS_STEPS, step);
    struct tri_steps frame = {0, document->progress.steps};
    struct tri_cycle_summary cycle;
    if (begun >= 2 && tri_timeline_cycle(document->recording, begun - 2, &cycle))
        frame.from = cycle.begin.step;
    if (tri_timeline_cycle(document->recording, begun + 1, &cycle))
        frame.to = cycle.begin.step;
    tri_scene_frame_steps(document->scene, frame.from, frame.to);
    tri_deck_jump(window->deck, side, step);
}

/* Whoever opens a file that Go wrote wants the verdict, and whoever opens a scenario the views. */
static void on_changed(TriWindow *window, unsigned changes)
{
    if (!(changes & TRI_CHANGED_DOCUMENTS))
        return;
    const struct tri_state *state = tri_document_step(window->deck->sides[0])->after;
    gboolean kept = window->stage->analysing && !state->source_lines;
    tri_window_show_analysis(window, (state->setup.imported || kept) && !window->guided_views &&
                                         !window->presenting);
}

void tri_analysis_commands_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"analysis", toggle_analysis, nullptr, "false", TRUE},
        {"analyse-stretch", analyse_stretch, nullptr, nullptr, TRUE},
        {"end-stretch", end_stretch_here, "i", nullptr, TRUE},
        {"clear-stretch", clear_stretch, nullptr, nullptr, TRUE},
        {"show-step", show_step, "(it)", nullptr, TRUE},
    };
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);
}
