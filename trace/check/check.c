/* trace/check/check.c: one pass over a recording, handing each event to the rules that want it. */
#include "trace/check/check.h"

#include "trace/check/invariant.h"
#include "trace/replay/player.h"

static const struct tri_invariant *const invariants[TRI_INVARIANTS] = {
    &tri_phase_order,          &tri_exclusion,       &tri_clean_start,
    &tri_colors_advance,       &tri_nothing_skipped, &tri_strong_invariant,
    &tri_weak_invariant,       &tri_no_lost_work,    &tri_queue_order,
    &tri_termination_protocol, &tri_safety,          &tri_completeness,
    &tri_sweep_once,           &tri_finalize_once,   &tri_accounting,
};

static const char *const level_words[] = {"phases", "objects", "graph"};

const char *tri_level_word(enum tri_level level)
{
    return level_words[level];
}

/* The rules for one kind of event, ending with a nullptr rule. */
struct call {
    tri_rule *rule;
    unsigned invariant;
};

struct checker {
    struct tri_report *report;
    struct tri_probe probes[TRI_INVARIANTS];
    struct call before[TRI_EVENT_CODES][TRI_INVARIANTS + 1];
    struct call after[TRI_EVENT_CODES][TRI_INVARIANTS + 1];
};

static void add_call(struct call *calls, tri_rule *rule, unsigned invariant)
{
    while (calls->rule)
        calls++;
    *calls = (struct call){rule, invariant};
}

static struct checker *checker_new(const struct tri_pacer_model *pacer)
{
    struct checker *checker = g_new0(struct checker, 1);
    checker->report = g_new0(struct tri_report, 1);
    for (unsigned i = 0; i < TRI_INVARIANTS; i++) {
        const struct tri_invariant *invariant = invariants[i];
        struct tri_finding *finding = &checker->report->findings[i];
        finding->name = invariant->name;
        finding->statement = invariant->statement;
        checker->probes[i] = (struct tri_probe){
            .memory = g_malloc0(invariant->memory_size), .pacer = pacer, .finding = finding};
        for (unsigned code = 0; code < TRI_EVENT_CODES; code++) {
            tri_rule *before = invariant->before[code];
            add_call(checker->before[code], before ? before : invariant->before_any, i);
            add_call(checker->after[code], invariant->after[code], i);
        }
    }
    return checker;
}

static void checker_free(struct checker *checker)
{
    for (unsigned i = 0; i < TRI_INVARIANTS; i++) {
        if (invariants[i]->forget)
            invariants[i]->forget(checker->probes[i].memory);
        g_free(checker->probes[i].memory);
    }
    g_free(checker);
}

static void run_rules(struct checker *checker, const struct call *calls,
                      const struct tri_state *state, const struct tri_event *event, uint64_t step)
{
    uint64_t lost_at = checker->report->lost_at;
    for (; calls->rule; calls++) {
        const struct tri_invariant *invariant = invariants[calls->invariant];
        /* Dangling pointers would break the other invariants over and over, and tell nothing. */
        bool pointless = lost_at && step > lost_at && invariant != &tri_safety;
        if (pointless || state->setup.detail < invariant->some_from)
            continue;
        struct tri_probe *probe = &checker->probes[calls->invariant];
        probe->state = state;
        probe->step = step;
        calls->rule(probe, event);
        if (probe->lost && !lost_at)
            checker->report->lost_at = step;
    }
}

static void play(struct checker *checker, struct tri_player *player)
{
    struct tri_event last = {};
    for (;;) {
        const struct tri_event *event = tri_player_next(player);
        const struct tri_state *state = tri_player_state(player);
        if (last.code)
            run_rules(checker, checker->after[last.code], state, &last, state->step);
        if (!event)
            return;
        run_rules(checker, checker->before[event->code], state, event,
                  state->step + tri_event_steps(event));
        checker->report->cycles += event->code == TRI_EV_CYCLE_END;
        last.code = 0;
        if (checker->after[event->code][0].rule)
            last = *event;
    }
}

static char *why_given_up(const struct tri_invariant *invariant, const struct tri_state *state)
{
    for (const char *const *name = invariant->safeguards; name && *name; name++)
        if (tri_state_without(state, *name))
            return g_strdup_printf("%s is knocked out", *name);
    const char *lack = invariant->design_lacks ? invariant->design_lacks(&state->setup) : nullptr;
    return lack ? g_strdup_printf("this design has no %s", lack) : nullptr;
}

static void note_coverage(const struct tri_invariant *invariant, const struct tri_probe *probe,
                          const struct tri_state *state)
{
    struct tri_finding *finding = probe->finding;
    bool unordered = state->setup.threaded && invariant->needs_exact_order;
    if (state->setup.detail < invariant->some_from) {
        finding->coverage = TRI_NOT_CHECKED;
        finding->reason = g_strdup_printf("needs %s detail", tri_level_word(invariant->some_from));
    } else if ((finding->reason = why_given_up(invariant, state))) {
        finding->coverage = TRI_GIVEN_UP;
    } else if (state->setup.detail < invariant->all_from) {
        finding->coverage = TRI_CHECKED_IN_PART;
        finding->reason =
            g_strdup_printf("the rest needs %s detail%s", tri_level_word(invariant->all_from),
                            unordered ? " and a seed" : "");
    } else if (unordered) {
        finding->coverage = TRI_CHECKED_AT_PAUSES;
        finding->reason = g_strdup("between them it needs a seed");
    } else if (probe->sampled) {
        finding->coverage = TRI_CHECKED_AT_TIMES;
        finding->reason = g_strdup("the heap is too big to search at every step");
    }
}

struct tri_report *tri_check(struct tri_input *input, const struct tri_pacer_model *pacer,
                             GError **error)
{
    g_autoptr(TriPlayer) player = tri_player_new(input, nullptr, error);
    if (!player)
        return nullptr;
    struct checker *checker = checker_new(pacer);
    play(checker, player);

    const struct tri_state *state = tri_player_state(player);
    struct tri_report *report = checker->report;
    report->steps = state->step;
    report->detail = state->setup.detail;
    report->threaded = state->setup.threaded;
    if (tri_player_problem(player))
        report->problem = g_error_copy(tri_player_problem(player));
    for (unsigned i = 0; i < TRI_INVARIANTS; i++)
        note_coverage(invariants[i], &checker->probes[i], state);
    checker_free(checker);
    if (!state->setup.imported)
        return report;
    tri_report_free(report);
    g_set_error(error, TRI_READ_ERROR, TRI_READ_UNKNOWN,
                "%s: Go's files hold no marking, so there is nothing to check; `tricolor stats` "
                "measures and judges them",
                tri_input_name(input));
    return nullptr;
}

unsigned tri_report_faults(const struct tri_report *report)
{
    unsigned faults = 0;
    for (unsigned i = 0; i < TRI_INVARIANTS; i++)
        faults += tri_finding_is_fault(&report->findings[i]);
    return faults;
}

void tri_report_free(struct tri_report *report)
{
    for (unsigned i = 0; i < TRI_INVARIANTS; i++) {
        g_free(report->findings[i].reason);
        for (unsigned kept = 0; kept < TRI_VIOLATIONS_KEPT; kept++)
            g_free(report->findings[i].violations[kept].message);
    }
    g_clear_error(&report->problem);
    g_free(report);
}
