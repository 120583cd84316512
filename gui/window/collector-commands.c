/* gui/window/collector-commands.c: the same scenario, sample or dump under another collector.
 * The menu's ticks come from the recording, so they show what really ran. */
#include "gui/window/window.h"

#include <tricolor.h>

#include "gui/widgets/words.h"

static const struct tri_document *shown(const TriWindow *window)
{
    return window->deck->sides[0];
}

/* A marker or a knock-out that was chosen for one release may not exist in another. */
static struct tri_job *job_for_release(const TriWindow *window, const char *collector)
{
    struct tri_job *job = tri_job_copy(shown(window)->job);
    tri_job_remove(job, "marker", nullptr);
    tri_job_remove(job, "without", nullptr);
    tri_job_set(job, "collector", collector);
    return job;
}

static void choose_collector(TriWindow *window, GVariant *collector)
{
    g_autoptr(TriJob) job = job_for_release(window, g_variant_get_string(collector, nullptr));
    tri_window_run(window, job, shown(window)->name);
}

static void choose_marker(TriWindow *window, GVariant *marker)
{
    g_autoptr(TriJob) job = tri_job_copy(shown(window)->job);
    tri_job_set(job, "marker", g_variant_get_string(marker, nullptr));
    tri_window_run(window, job, shown(window)->name);
}

static void toggle_safeguard(GSimpleAction *action, [[maybe_unused]] GVariant *target,
                             TriWindow *window)
{
    const char *safeguard = g_action_get_name(G_ACTION(action)) + strlen("without-");
    g_autoptr(TriJob) job = tri_job_copy(shown(window)->job);
    if (tri_job_has(job, "without", safeguard))
        tri_job_remove(job, "without", safeguard);
    else
        tri_job_add(job, "without", safeguard);
    tri_window_run(window, job, shown(window)->name);
}

static void compare(TriWindow *window, const struct tri_job *left, const struct tri_job *right)
{
    const char *name = shown(window)->name;
    tri_deck_load(window->deck, tri_document_run(left, name), tri_document_run(right, name));
}

static void compare_markers(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    g_autoptr(TriJob) left = job_for_release(window, "go1.26");
    g_autoptr(TriJob) right = tri_job_copy(left);
    tri_job_set(left, "marker", "green-tea");
    tri_job_set(right, "marker", "object");
    compare(window, left, right);
}

static void compare_releases(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    g_autoptr(TriJob) left = job_for_release(window, "go1.5");
    g_autoptr(TriJob) right = job_for_release(window, "go1.8");
    compare(window, left, right);
}

static void end_comparison(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_end_comparison(window->deck);
}

static void show_safeguards(TriWindow *window, const struct tri_state *state, gboolean can_rerun)
{
    const char *safeguard;
    for (size_t i = 0; (safeguard = tri_setting_word("without", i)); i++) {
        g_autofree char *name = g_strconcat("without-", safeguard, nullptr);
        gboolean out = tri_state_without(state, safeguard);
        /* One that the scenario's own text knocks out cannot be put back from here. */
        tri_window_enable(window, name,
                          can_rerun &&
                              out == tri_job_has(shown(window)->job, "without", safeguard));
        tri_window_set_state(window, name, g_variant_new_boolean(out));
    }
}

static void on_changed(TriWindow *window, unsigned changes)
{
    static const char *const reruns[] = {"collector", "marker", "compare-markers",
                                         "compare-releases"};
    if (!(changes & TRI_CHANGED_DOCUMENTS))
        return;
    const struct tri_state *state = tri_document_step(shown(window))->after;
    const char *collector = tri_state_setting(state, "collector");
    const char *marker = state->setup.green_tea ? "green-tea" : "object";
    gboolean can_rerun = tri_document_can_rerun(shown(window));
    for (size_t i = 0; i < G_N_ELEMENTS(reruns); i++)
        tri_window_enable(window, reruns[i], can_rerun);
    tri_window_enable(window, "end-comparison", window->deck->sides[1] != nullptr);
    tri_window_set_state(
        window, "collector",
        g_variant_new_take_string(g_utf8_make_valid(collector ? collector : "", -1)));
    tri_window_set_state(window, "marker",
                         g_variant_new_string(state->setup.imported ? "" : marker));
    show_safeguards(window, state, can_rerun);
}

void tri_collector_commands_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"collector", choose_collector, "s", "''", TRUE},
        {"marker", choose_marker, "s", "''", TRUE},
        {"compare-markers", compare_markers, nullptr, nullptr, TRUE},
        {"compare-releases", compare_releases, nullptr, nullptr, TRUE},
        {"end-comparison", end_comparison, nullptr, nullptr, TRUE},
    };
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));

    const char *word;
    for (size_t i = 0; (word = tri_setting_word("collector", i)); i++) {
        g_autofree char *title = tri_collector_title(word);
        tri_menu_add(window->collectors, title, "win.collector", g_variant_new_string(word));
    }
    for (size_t i = 0; (word = tri_setting_word("without", i)); i++) {
        g_autofree char *name = g_strconcat("without-", word, nullptr);
        tri_window_add_check(window, window->safeguards, word, name, G_CALLBACK(toggle_safeguard));
        tri_window_enable(window, name, FALSE);
    }
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);
}
