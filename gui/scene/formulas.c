/* gui/scene/formulas.c: the pacer's formulas, with the recorded numbers in them.
 *
 * The results shown are the recorded ones. Where a bound overrode a formula, the line says so. */
#include "gui/scene/formulas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "trace/story/label.h"

#define TIME(ns) tri_label_time(ns).text
#define BYTES(count) tri_label_bytes(count).text

/* Whether the pacer's integer result is this one, but for its rounding. */
static bool agrees(double computed, uint64_t recorded)
{
    return fabs(computed - (double)recorded) <= 128 + (double)recorded * 1e-6;
}

static struct tri_label label_real_bytes(double bytes)
{
    return tri_label_bytes((uint64_t)CLAMP(bytes, 0, 0x1p62));
}

static char *goal_numbers(const struct tri_pacer_commit *commit, bool counts_roots)
{
    if (commit->gogc < 0 && commit->goal == TRI_NO_BOUND)
        return g_strdup(_("GOGC is off, so there is no goal"));
    if (commit->gogc < 0)
        return g_strdup_printf(_("GOGC is off; the memory limit makes it %s"), BYTES(commit->goal));
    double roots = counts_roots ? (double)commit->stack_scan + (double)commit->globals_scan : 0;
    double marked = (double)commit->heap_marked;
    double plain = marked + (marked + roots) * (double)commit->gogc / 100;
    struct tri_label live = tri_label_bytes(commit->heap_marked);
    g_autofree char *sum =
        counts_roots ? g_strdup_printf("%s + (%s + %s) × %" G_GINT64_FORMAT "%% = %s", live.text,
                                       live.text, label_real_bytes(roots).text, commit->gogc,
                                       label_real_bytes(plain).text)
                     : g_strdup_printf("%s × (1 + %" G_GINT64_FORMAT "%%) = %s", live.text,
                                       commit->gogc, label_real_bytes(plain).text);
    if (agrees(plain, commit->goal))
        return g_steal_pointer(&sum);
    if (commit->goal == commit->limit_goal)
        return g_strdup_printf(_("%s; the limit makes it %s"), sum, BYTES(commit->goal));
    return g_strdup_printf(_("%s; at least %s"), sum, BYTES(commit->goal));
}

static char *trigger_numbers(const struct tri_pacer_commit *commit, const char *sum, double plain)
{
    if (agrees(plain, commit->trigger))
        return g_strdup_printf("%s = %s", sum, BYTES(commit->trigger));
    if (plain < (double)commit->trigger)
        return g_strdup_printf(_("%s, but no less than %s"), sum, BYTES(commit->trigger));
    return g_strdup_printf(_("%s, but no more than %s"), sum, BYTES(commit->trigger));
}

static size_t runway_formulas(const struct tri_pacer_commit *commit, struct tri_formula *formulas)
{
    double work =
        (double)commit->heap_scan + (double)commit->stack_scan + (double)commit->globals_scan;
    double runway = commit->tuning * 3 * work;
    formulas[0] = (struct tri_formula){
        _("runway"), "runway", _("cons/mark × (75% / 25%) × scan work"),
        g_strdup_printf("%.3g × 3 × %s = %s", commit->tuning, label_real_bytes(work).text,
                        label_real_bytes(runway).text)};
    g_autofree char *sum =
        g_strdup_printf("%s − %s", BYTES(commit->goal), label_real_bytes(runway).text);
    formulas[1] = (struct tri_formula){_("trigger"), "trigger", _("goal − runway"),
                                       trigger_numbers(commit, sum, (double)commit->goal - runway)};
    return 2;
}

static struct tri_formula ratio_formula(const struct tri_pacer_commit *commit)
{
    g_autofree char *sum =
        g_strdup_printf("%s × (1 + %.3g)", BYTES(commit->heap_marked), commit->tuning);
    return (struct tri_formula){
        _("trigger"), "trigger", _("marked × (1 + trigger ratio)"),
        trigger_numbers(commit, sum, (double)commit->heap_marked * (1 + commit->tuning))};
}

static struct tri_formula assist_formula(const struct tri_state *state)
{
    const struct tri_pacer_state *pacer = &state->pacer;
    const struct tri_pacer_start *start = &pacer->start;
    struct tri_formula formula = {_("assist ratio"), "assist-ratio",
                                  _("scan work left / heap left to the goal"), nullptr};
    double left = (double)start->goal - (double)pacer->triggered;
    if (state->phase == TRI_PHASE_OFF)
        formula.numbers = g_strdup(_("none: assists happen only during marking"));
    else if (left > 0 && fabs((double)start->expected_work / left - start->work_per_byte) <=
                             start->work_per_byte / 100)
        formula.numbers = g_strdup_printf(_("%s / %s = %.3g at the start; now %.3g"),
                                          BYTES(start->expected_work), label_real_bytes(left).text,
                                          start->work_per_byte, pacer->work_per_byte);
    else
        formula.numbers = g_strdup_printf(_("%.3g at the start, within its bounds; now %.3g"),
                                          start->work_per_byte, pacer->work_per_byte);
    return formula;
}

static size_t pacer_formulas(const struct tri_state *state, struct tri_formula *formulas)
{
    const struct tri_pacer_commit *commit = &state->pacer.commit;
    enum tri_pacing pacing = state->setup.pacer;
    bool runway = pacing == TRI_PACING_RUNWAY;
    size_t count = 0;
    formulas[count++] = (struct tri_formula){_("goal"), "heap-goal",
                                             runway ? _("marked + (marked + roots) × GOGC")
                                                    : _("marked × (1 + GOGC)"),
                                             goal_numbers(commit, runway)};
    if (commit->goal == TRI_NO_BOUND) {
        formulas[count++] =
            (struct tri_formula){_("trigger"), "trigger", _("goal − runway"),
                                 g_strdup(_("none: only a forced cycle can start"))};
        return count;
    }
    if (pacing == TRI_PACING_NONE) {
        formulas[count++] = (struct tri_formula){_("trigger"), "trigger",
                                                 _("the goal, as the program waits for marking"),
                                                 g_strdup(BYTES(commit->trigger))};
        return count;
    }
    if (runway)
        count += runway_formulas(commit, formulas + count);
    else
        formulas[count++] = ratio_formula(commit);
    formulas[count++] = assist_formula(state);
    return count;
}

/* ---- A Go program's file ---- */

static char *growth_numbers(const struct tri_pacer_commit *commit)
{
    if (commit->goal == TRI_NO_BOUND)
        return g_strdup(commit->gogc < 0 ? _("GOGC is off, so there is no goal")
                                         : _("the file does not tell this cycle's goal"));
    if (!commit->heap_marked)
        return g_strdup_printf(_("the goal is %s; the live heap before it is not known"),
                               BYTES(commit->goal));
    double live = (double)commit->heap_marked;
    double roots = (double)commit->stack_scan + (double)commit->globals_scan;
    return g_strdup_printf("(%s − %s) / %s = %.0f%%", BYTES(commit->goal),
                           BYTES(commit->heap_marked), label_real_bytes(live + roots).text,
                           ((double)commit->goal - live) / (live + roots) * 100);
}

static size_t cycle_figures(const struct tri_cycle_summary *cycle, struct tri_formula *formulas)
{
    const struct tri_cycle_totals *totals = &cycle->totals;
    size_t count = 0;
    formulas[count++] =
        (struct tri_formula){_("room to grow"), "room-to-grow", _("(goal − live) / (live + roots)"),
                             growth_numbers(&cycle->commit)};
    if (!cycle->finished)
        return count;
    formulas[count++] = (struct tri_formula){
        _("heap"), "heap-live", _("at the start → at the end → live"),
        g_strdup_printf("%s → %s → %s", BYTES(cycle->triggered), BYTES(totals->heap_live),
                        BYTES(totals->marked_bytes))};
    formulas[count++] = (struct tri_formula){
        _("time"), "cycle", _("first pause + marking + last pause"),
        g_strdup_printf("%s + %s + %s", TIME(cycle->mark_begin.time - cycle->begin.time),
                        TIME(cycle->mark_end.time - cycle->mark_begin.time),
                        TIME(cycle->sweep_begin.time - cycle->mark_end.time))};
    if (totals->assist_ns || totals->dedicated_ns || totals->idle_ns)
        formulas[count++] = (struct tri_formula){
            _("marking CPU"), "mark-worker", _("assists + workers + idle workers"),
            g_strdup_printf("%s + %s + %s", TIME(totals->assist_ns),
                            TIME(totals->dedicated_ns + totals->fractional_ns),
                            TIME(totals->idle_ns))};
    return count;
}

size_t tri_list_formulas(struct tri_recording *recording, const struct tri_state *state,
                         struct tri_formula formulas[TRI_MOST_FORMULAS])
{
    const struct tri_pacer_commit *commit = &state->pacer.commit;
    if (!state->setup.imported)
        return commit->goal != TRI_NO_BOUND || commit->gogc < 0 ? pacer_formulas(state, formulas)
                                                                : 0;
    size_t begun = tri_timeline_cycles_begun(recording, TRI_AXIS_STEPS, state->step);
    struct tri_cycle_summary cycle;
    return tri_timeline_cycle(recording, begun ? begun - 1 : 0, &cycle)
               ? cycle_figures(&cycle, formulas)
               : 0;
}
