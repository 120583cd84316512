/* tests/trace/check/test-audit.c: the checker finds nothing wrong with the real collector, in any
 * design, under either driver, at any detail, recorded from its start or from a snapshot. `-m slow`
 * tries many more seeds. */
#include "cli/pacer_model.h"
#include "tests/trace/check/busy.h"

static const char *const small =
    "span-slots=8 workbuf-size=6 barrier-buffer-size=8 span-ring-size=4";

/* Takes over the recording. */
static void audit(struct tri_input *taken)
{
    g_autoptr(TriInput) recording = taken;
    g_test_message("%s", tri_input_name(recording));
    g_autoptr(TriReport) report = tri_check(recording, &cli_pacer_model, nullptr);
    g_assert_no_error(report->problem);
    g_assert_cmpuint(report->cycles, >=, 3);
    for (unsigned i = 0; i < TRI_INVARIANTS; i++) {
        const struct tri_finding *finding = &report->findings[i];
        if (tri_finding_is_fault(finding)) {
            g_test_message("%s violated at step %" G_GUINT64_FORMAT ": %s", finding->name,
                           finding->violations[0].step, finding->violations[0].message);
            g_test_fail();
        }
    }
}

static void test_design(const void *design)
{
    static const int procs[] = {1, 2, 3, 4, 16};
    static const char *const details[] = {"graph", "objects", "graph", "phases"};
    unsigned runs = g_test_slow() ? 240 : 12;
    for (unsigned run = 0; run < runs; run++) {
        /* The periods have no common factor, or differ, so that all combinations come up. */
        g_autofree char *settings =
            g_strdup_printf("%s seed=%u driver=%s procs=%d detail=%s %s", (const char *)design, run,
                            run % 3 == 2 ? "threaded" : "seeded", procs[run % G_N_ELEMENTS(procs)],
                            details[run % G_N_ELEMENTS(details)], run % 7 < 4 ? small : "");
        audit(record_busy_program(settings));
        if (run % 12 < 4)
            audit(record_busy_program_late(settings,
                                           run % 2 ? TRI_DETAIL_OBJECTS : TRI_DETAIL_GRAPH));
    }
}

static void add_design(const char *design)
{
    g_autofree char *path = g_strdelimit(g_strconcat("/audit/", design, nullptr), " ", ',');
    g_test_add_data_func_full(path, g_strdup(design), test_design, g_free);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    const char *release;
    for (size_t i = 0; (release = tri_setting_word("collector", i)); i++) {
        g_autofree char *design = g_strconcat("collector=", release, nullptr);
        add_design(design);
    }
    add_design("collector=go1.5 marker=green-tea");
    add_design("barrier=deletion stacks=first-pause");
    add_design("follow-in-span=off");
    add_design("gcstoptheworld=2");
    add_design("memory-limit=1MiB");
    /* The re-check makes up for each of these. */
    add_design("without=ragged-flush,flushed-work,global-check,weak-gate");
    return g_test_run();
}
