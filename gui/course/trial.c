#include "gui/course/trial.h"

#include <glib/gi18n.h>

#include "trace/story/label.h"

enum { MOST_DETAILS = 4 };

struct tri_trial *tri_trial_new(struct tri_play *play, gboolean explores)
{
    struct tri_trial *trial = g_new0(struct tri_trial, 1);
    trial->play = tri_play_ref(play);
    trial->explores = explores;
    trial->details = g_string_new(nullptr);
    return trial;
}

void tri_trial_free(struct tri_trial *trial)
{
    tri_play_unref(trial->play);
    g_clear_pointer(&trial->recording, tri_recording_unref);
    g_string_free(trial->details, TRUE);
    g_free(trial->schedule);
    g_free(trial->verdict);
    g_free(trial);
}

static void add_detail(struct tri_trial *trial, const char *text)
{
    g_string_append_printf(trial->details, "%s%s", trial->details->len ? "\n" : "", text);
}

static void add_details(struct tri_trial *trial, const GPtrArray *lines)
{
    for (guint i = 0; i < MIN(lines->len, MOST_DETAILS); i++)
        add_detail(trial, lines->pdata[i]);
    if (lines->len > MOST_DETAILS)
        add_detail(trial, "…");
}

static void run(struct tri_trial *trial, GError **error)
{
    g_autoptr(TriOutcome) outcome = nullptr;
    trial->recording = tri_play_run(trial->play, &outcome, error);
    if (!trial->recording)
        return;
    trial->verdict = tri_outcome_sentence(outcome);
    trial->tone = outcome->lost->len || outcome->failures->len ? "bad" : "good";
    add_details(trial, outcome->failures);
    add_details(trial, outcome->remarks);
    if (!outcome->lost->len && !trial->details->len)
        add_detail(trial, _("That was one schedule. Explore tries them all."));
}

/* ---- Exploring ---- */

struct watch {
    struct tri_trial *trial;
    GCancellable *cancel;
};

static bool on_progress(const struct tri_findings *so_far, void *context)
{
    struct watch *watch = context;
    /* Relaxed: the count is only shown, and publishes nothing. */
    atomic_store_explicit(&watch->trial->states, so_far->states, memory_order_relaxed);
    return !g_cancellable_is_cancelled(watch->cancel);
}

static const char *describe_safety(const struct tri_findings *findings)
{
    if (findings->verdict == TRI_VERDICT_SAFE)
        return _("Safe: no schedule loses an object.");
    return findings->bound == TRI_BOUND_DEADLOCK
               ? _("Undecided: on one schedule marking never ends.")
               : _("Undecided: there are too many schedules. Try a shorter scenario.");
}

static void explore(struct tri_trial *trial, GCancellable *cancel, GError **error)
{
    g_autoptr(TriSession) session =
        tri_session_new(trial->play->scenario, &trial->play->settings, error);
    if (!session)
        return;
    struct watch watch = {trial, cancel};
    struct tri_search search = {
        .max_states = TRI_DEFAULT_MAX_STATES, .on_progress = on_progress, .context = &watch};
    struct tri_findings findings = tri_explore(session, &search);
    gboolean lost = findings.verdict == TRI_VERDICT_LOST;
    g_autoptr(TriOutcome) outcome = tri_session_outcome(session);
    trial->verdict = lost ? tri_outcome_sentence(outcome) : g_strdup(describe_safety(&findings));
    trial->tone = lost ? "bad" : findings.verdict == TRI_VERDICT_SAFE ? "good" : "advice";
    g_autofree char *effort =
        g_strdup_printf(_("States explored: %s."), tri_label_count(findings.states).text);
    add_detail(trial, effort);
    if (!lost && !findings.restart_possible)
        return;
    add_detail(trial, lost ? _("The views play a schedule on which that happens.")
                           : _("The views play a schedule that makes the collector restart."));
    trial->schedule = tri_session_write(session);
    trial->recording = tri_record_session(session, error);
}

void tri_trial_make(struct tri_trial *trial, GCancellable *cancel)
{
    g_autoptr(GError) error = nullptr;
    if (trial->explores)
        explore(trial, cancel, &error);
    else
        run(trial, &error);
    if (error) {
        g_free(trial->verdict);
        trial->verdict = g_strdup(_("Could not run the scenario."));
        trial->tone = "bad";
        g_string_assign(trial->details, error->message);
    }
}
