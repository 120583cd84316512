/* tests/trace/check/test-forgery.c: for each invariant, the checker accepts a real recording and
 * rejects the same recording with one event dropped, repeated or changed. */
#include "cli/pacer_model.h"
#include "tests/trace/check/busy.h"
#include "trace/replay/player.h"
#include "trace/write/encoder.h"

enum forgery { DROP, DROP_ALL, REPEAT, SET, SET_ALL, ADD };

typedef bool sieve(const struct tri_state *state, const struct tri_event *event);

struct story {
    const char *invariant, *name;
    enum tri_event_code code; /* the first such event that passes `when` is forged */
    sieve *when;
    enum forgery forgery;
    unsigned field;
    uint64_t value;
    const char *message; /* part of what the checker must say */
};

static bool in_marking(const struct tri_state *state,
                       [[maybe_unused]] const struct tri_event *event)
{
    return state->phase == TRI_PHASE_MARK && !state->stopped;
}

static bool first_is_set([[maybe_unused]] const struct tri_state *state,
                         const struct tri_event *event)
{
    return event->field[0];
}

static bool second_is_set([[maybe_unused]] const struct tri_state *state,
                          const struct tri_event *event)
{
    return event->field[1];
}

static bool after_a_cycle(const struct tri_state *state,
                          [[maybe_unused]] const struct tri_event *event)
{
    return state->cycle;
}

static bool leaves_cache([[maybe_unused]] const struct tri_state *state,
                         const struct tri_event *event)
{
    return !event->field[2];
}

static bool from_a_scan(const struct tri_state *state, const struct tri_event *event)
{
    return tri_state_p(state, event->p)->source == TRI_FROM_OBJECT &&
           tri_state_color(state, event->field[0]) == TRI_COLOR_WHITE;
}

static bool of_a_stack([[maybe_unused]] const struct tri_state *state,
                       const struct tri_event *event)
{
    return event->field[1] == TRI_ROOT_STACK;
}

static bool is_finalizer([[maybe_unused]] const struct tri_state *state,
                         const struct tri_event *event)
{
    return event->field[1] == TRI_SPECIAL_FINALIZER;
}

static bool says_flushed([[maybe_unused]] const struct tri_state *state,
                         const struct tri_event *event)
{
    return event->field[1] == TRI_EDGE_FLUSHED;
}

static bool has_published(const struct tri_state *state, const struct tri_event *event)
{
    return tri_state_p(state, (int)event->field[0])->flushed_work;
}

static bool of_deep_workbuf(const struct tri_state *state, const struct tri_event *event)
{
    return tri_list_length(tri_state_workbuf(state, event->field[2])) > 0;
}

static bool born_black([[maybe_unused]] const struct tri_state *state,
                       const struct tri_event *event)
{
    return event->field[2];
}

/* Makes the object garbage in the checker's eyes, if no other pointer leads to it. */
static bool links_lone_global(const struct tri_state *state, const struct tri_event *event)
{
    return state->phase == TRI_PHASE_OFF && event->field[1];
}

static const struct story stories[] = {
    {"phase-order", "no-stop", TRI_EV_WORLD_STOPPED, nullptr, DROP, 0, 0, "world is running"},
    {"phase-order", "skips-mark", TRI_EV_PHASE, nullptr, SET, 0, TRI_PHASE_TERMINATION,
     "follows phase"},
    {"phase-order", "workers-not-admitted", TRI_EV_BLACKEN_ENABLED, first_is_set, DROP, 0, 0,
     "not enabled"},
    {"exclusion", "pause-never-ends", TRI_EV_PAUSE_END, nullptr, DROP, 0, 0, "world is stopped"},
    {"exclusion", "two-gs-on-a-p", TRI_EV_G_STOP, nullptr, DROP, 0, 0, "while it runs"},
    {"clean-start", "sweep-unfinished", TRI_EV_SWEEP_DONE, after_a_cycle, DROP, 0, 0,
     "sweep is done"},
    {"clean-start", "mcache-not-flushed", TRI_EV_SPAN_CACHE, leaves_cache, DROP_ALL, 0, 0,
     "never flushed"},
    {"colors-advance", "marked-twice", TRI_EV_SHADE, nullptr, REPEAT, 0, 0, "marked twice"},
    {"colors-advance", "white-to-black", TRI_EV_SHADE, nullptr, DROP, 0, 0,
     "without having been gray"},
    {"nothing-skipped", "store-unrecorded", TRI_EV_BARRIER, second_is_set, SET, 1, 0,
     "did not record"},
    {"nothing-skipped", "overwrite-unrecorded", TRI_EV_BARRIER, first_is_set, SET_ALL, 0, 0,
     "overwrites"},
    {"nothing-skipped", "born-white", TRI_EV_ALLOC, in_marking, SET, 2, 0, "born white"},
    {"nothing-skipped", "job-twice", TRI_EV_ROOT_BEGIN, of_a_stack, REPEAT, 0, 0, "claimed twice"},
    {"strong-invariant", "child-not-shaded", TRI_EV_SHADE, from_a_scan, DROP, 0, 0,
     "points to the white"},
    {"weak-invariant", "new-object-white", TRI_EV_ALLOC, born_black, SET, 2, 0, "no way left"},
    {"no-lost-work", "not-pushed", TRI_EV_PUSH, nullptr, DROP, 0, 0, "in no queue"},
    {"no-lost-work", "span-not-queued", TRI_EV_SPAN_PUSH, nullptr, DROP, 0, 0, "in no queue"},
    {"no-lost-work", "span-queued-twice", TRI_EV_SPAN_PUSH, nullptr, REPEAT, 0, 0, "has an owner"},
    {"queue-order", "pop-from-below", TRI_EV_PUSH, of_deep_workbuf, DROP, 0, 0, "the top of"},
    {"queue-order", "span-out-of-turn", TRI_EV_SPAN_POP, nullptr, ADD, 0, 1, "not at the front"},
    {"queue-order", "flag-not-set", TRI_EV_RAGGED_VISIT, has_published, SET, 1, 0, "is clear"},
    {"termination-protocol", "edge-skipped", TRI_EV_EDGE, nullptr, DROP, 0, 0,
     "does not start there"},
    {"termination-protocol", "p-not-visited", TRI_EV_RAGGED_VISIT, nullptr, DROP, 0, 0, "misses"},
    {"termination-protocol", "false-tally", TRI_EV_EDGE, says_flushed, SET, 1, TRI_EDGE_CLEAN,
     "tally"},
    {"termination-protocol", "worker-uncounted", TRI_EV_WORKER_BEGIN, nullptr, DROP, 0, 0,
     "without a beginning"},
    {"safety", "reachable-unmarked", TRI_EV_SHADE, from_a_scan, DROP, 0, 0, "is lost"},
    {"safety", "gray-at-the-end", TRI_EV_BLACKEN, nullptr, DROP, 0, 0, "still gray"},
    {"safety", "garbage-not-freed", TRI_EV_FREE, nullptr, DROP, 0, 0, "unmarked objects"},
    {"completeness", "garbage-survives", TRI_EV_GLOBAL, links_lone_global, SET, 1, 0, "survives"},
    {"sweep-once", "claimed-twice", TRI_EV_SWEEP_SPAN, nullptr, REPEAT, 0, 0, "is claimed while"},
    {"sweep-once", "never-swept", TRI_EV_SWEPT, nullptr, DROP, 0, 0, "unswept"},
    {"sweep-once", "pages-in-two-spans", TRI_EV_SPAN_NEW, nullptr, REPEAT, 0, 0, "belong to span"},
    {"finalize-once", "runs-twice", TRI_EV_SPECIAL_RUN, is_finalizer, REPEAT, 0, 0, "runs twice"},
    {"finalize-once", "weak-not-cleared", TRI_EV_WEAK_CLEAR, nullptr, DROP, 0, 0, "weak pointer"},
    {"accounting", "bytes-marked", TRI_EV_CYCLE_END, nullptr, ADD, 2, 16, "bytes marked"},
    {"accounting", "goal", TRI_EV_PACER_COMMIT, after_a_cycle, ADD, 8, 1, "the goal is"},
    {"accounting", "workers", TRI_EV_PACER_START, nullptr, ADD, 0, 1, "the workers are"},
    {"accounting", "assist-work", TRI_EV_ASSIST_BEGIN, nullptr, ADD, 4, 100, "owes"},
    {"accounting", "assist-balance", TRI_EV_ASSIST_END, nullptr, ADD, 1, 100, "balance"},
};

static struct tri_input *intact;

static void add_forged(struct tri_encoder *encoder, struct tri_event event,
                       const struct story *story)
{
    if (story->forgery == SET || story->forgery == SET_ALL)
        event.field[story->field] = story->value;
    else if (story->forgery == ADD)
        event.field[story->field] += story->value;
    else if (story->forgery == REPEAT)
        tri_encoder_add(encoder, &event);
    if (story->forgery != DROP && story->forgery != DROP_ALL)
        tri_encoder_add(encoder, &event);
}

static struct tri_input *forge(const struct story *story)
{
    int fd = tri_spool_new(nullptr);
    struct tri_encoder *encoder = tri_encoder_new(fd);
    g_autoptr(TriPlayer) player = tri_player_new(intact, nullptr, nullptr);
    bool forged = false;
    for (const struct tri_event *event; (event = tri_player_next(player));) {
        if ((!forged || story->forgery == DROP_ALL || story->forgery == SET_ALL) &&
            event->code == story->code &&
            (!story->when || story->when(tri_player_state(player), event))) {
            add_forged(encoder, *event, story);
            forged = true;
        } else {
            tri_encoder_add(encoder, event);
        }
    }
    g_assert_true(forged);
    g_assert_cmpint(tri_encoder_finish(encoder), ==, 0);
    return tri_input_open_fd(fd, story->name, nullptr, nullptr);
}

static const struct tri_finding *finding_of(const struct tri_report *report, const char *name)
{
    for (unsigned i = 0; i < TRI_INVARIANTS; i++)
        if (g_str_equal(report->findings[i].name, name))
            return &report->findings[i];
    g_assert_not_reached();
}

static void test_forgery(const void *data)
{
    const struct story *story = data;
    g_autoptr(TriInput) forged = forge(story);
    g_autoptr(TriReport) report = tri_check(forged, &cli_pacer_model, nullptr);
    const struct tri_finding *finding = finding_of(report, story->invariant);
    bool said = false;
    for (uint64_t i = 0; i < MIN(finding->count, TRI_VIOLATIONS_KEPT); i++) {
        g_test_message("%s", finding->violations[i].message);
        said |= strstr(finding->violations[i].message, story->message) != nullptr;
    }
    if (!tri_finding_is_fault(finding) || !said)
        g_test_fail_printf("%s does not say '%s'", finding->name, story->message);
}

static void test_intact(void)
{
    g_autoptr(TriReport) report = tri_check(intact, &cli_pacer_model, nullptr);
    for (unsigned i = 0; i < TRI_INVARIANTS; i++) {
        const struct tri_finding *finding = &report->findings[i];
        g_assert_cmpstr(finding->violations[0].message, ==, nullptr);
        g_assert_true(finding->coverage == TRI_CHECKED ||
                      finding->coverage == TRI_CHECKED_AT_TIMES);

        bool has_story = false;
        for (size_t story = 0; story < G_N_ELEMENTS(stories); story++)
            has_story |= g_str_equal(stories[story].invariant, finding->name);
        g_assert_true(has_story);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    intact = record_busy_program("seed=1 procs=3 detail=graph span-slots=8 workbuf-size=6");
    g_test_add_func("/forgery/none", test_intact);
    for (size_t i = 0; i < G_N_ELEMENTS(stories); i++) {
        g_autofree char *path =
            g_strdup_printf("/forgery/%s/%s", stories[i].invariant, stories[i].name);
        g_test_add_data_func(path, &stories[i], test_forgery);
    }
    int status = g_test_run();
    tri_input_unref(intact);
    return status;
}
