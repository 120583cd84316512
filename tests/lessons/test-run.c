/* tests/lessons/test-run.c: what statements do, how moves are chosen, and the session. */
#include "tests/lessons/support.h"

#define STEAL                                        \
    "heap { A.f = C; C.next = D; global cfg = A }\n" \
    "go G1 { r = cfg.f; cfg.f = nil; use r }\n"

static void assert_claims_hold(const struct tri_scenario *scenario)
{
    bool intact = settings_for(scenario, "").without == 0;
    g_autoptr(TriOutcome) outcome = intact ? run_checked(scenario, "") : run(scenario, "");
    assert_strings(outcome->failures, "");
    g_assert_cmpuint(outcome->expectations_checked, >, 0);
}

static void test_statements(void)
{
    static const char *const texts[] = {
        /* Only the implied cycle's garbage goes. */
        "heap { global g = A; A.f = B; X.f = Y; Y.f = X }\n"
        "expect B is live; expect X is freed; expect Y is freed; expect 1 cycle",
        /* A loop builds a list, and another walks it. */
        "global head\ngo G { repeat 3 { n = new; n.next = head; head = n }\n"
        "repeat 2 { n = n.next }; head = n; gc }\n"
        "expect N is live; expect N2 is freed; expect N3 is freed",
        "go G { a = new; if a == nil { b = new } else { c = new }; if a != c { d = new }; gc }\n"
        "expect B is not live; expect B is not freed; expect C is live; expect D is live",
        /* A tiny piece keeps its neighbour. */
        "go G { a = new tiny; b = new tiny; c = new size 16 noscan; a = nil; c = nil; gc }\n"
        "expect A is live; expect C is freed",
        "heap { global g = new Big size 300000; Big.f = A; new Junk size 100000 noscan }\n"
        "expect A is live; expect Junk is freed",
        /* A buffered value is alive; a closed channel gives nil. */
        "go G { c = chan 2; a = new; c <- a; a = nil; gc; b = <-c; close(c); d = b; d = <-c\n"
        "if d == nil { e = new; use b; gc } }\nexpect A is live; expect E is live; expect 2 cycles",
        "global c = chan\ngo G { a = new; c <- a }\ngo H { b = <-c; gc; use b }\nexpect A is live",
        "global keep\ngo G { a = new; w = weak a; v = weak a; gc; if w == v { keep = get v }; gc "
        "}\n"
        "expect A is live",
        "go G { a = new; w = weak a; a = nil; gc; a = get w; if a == nil { b = new } }\n"
        "expect A is freed; expect B is live",
        "heap { A.f = B; finalizer A; finalizer B; cleanup C }\n"
        "expect A is finalized; expect A is live; expect B is not finalized; expect C is cleaned",
        "heap { global saved; finalizer A as x { saved = x } }\ngo G { gc; gc; gc }\n"
        "expect A is finalized; expect A is live",
        "go G { c = chan; <-c }\ngo H { gc leaks }\nschedule { G 2 }\n"
        "expect G is waiting; expect H is done",
        "assists\nheap { global g = A }\ngo G { n = new }\n"
        "schedule { gc; G; expect 1 cycle }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_test_message("%s", texts[i]);
        g_autoptr(TriScenario) scenario = parse(texts[i]);
        assert_claims_hold(scenario);
    }
}

static void test_panics_end_one_goroutine(void)
{
    static const char *const cases[][2] = {
        {"r = new; r = r.f.f", "s:2:17: G panics: this follows nil"},
        {"r = nil; use r", "s:2:17: G panics: this follows nil"},
        {"r = new noscan; r.f = r", "s:2:24: G panics: R has no pointer fields"},
        {"r = new; r <- r", "s:2:17: G panics: R is not a channel"},
        {"r = new; r = get r", "s:2:17: G panics: R is not a weak pointer"},
        {"r = chan; close r; close r", "s:2:27: G panics: the channel R is closed"},
        {"r = chan; close r; r <- r", "s:2:27: G panics: the channel R is closed"},
        {"r = new; finalizer r; finalizer r", "s:2:30: G panics: R already has a finalizer"},
        {"r = chan; <-r", "s:2:18: G waits here for ever"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("go H { }\ngo G { %s; z = new }\n"
                            "expect H is done; expect Z is not live; expect Z is not freed",
                            cases[i][0]);
        g_autoptr(TriScenario) scenario = parse(text);
        g_autoptr(TriOutcome) outcome = run_checked(scenario, "");
        assert_strings(outcome->remarks, cases[i][1]);
        assert_strings(outcome->failures, "");
    }
}

static void test_impossible_set_up_is_an_error(void)
{
    static const char *const cases[][2] = {
        {"heap { A.f.g = B }", "s:1:8: this follows nil"},
        {"go G(p = A.f.g) { }", "s:1:6: this follows nil"},
        {"go G on P2 { }", "s:1:4: G is on P2, which does not exist"},
        {"gogc 1\nheap { repeat 9 { new size 100000 } }", "s: the heap block alone fills the heap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TriScenario) scenario = parse(cases[i][0]);
        struct tri_settings settings = settings_for(scenario, "");
        g_autoptr(GError) error = nullptr;
        g_assert_null(tri_scenario_run(scenario, &settings, &error));
        g_assert_true(g_str_has_prefix(error->message, cases[i][1]));
    }
}

static void test_use_after_free_is_caught_in_a_reused_slot(void)
{
    g_autoptr(TriScenario) scenario =
        parse("procs 1; span-slots 2; without deletion-barrier\n"
              "heap { A.f = C; global cfg = A }\n"
              "go G { r = cfg.f; cfg.f = nil; n = new; use n; n.f = n\n"
              "if n != r { r.f = nil } }\n"
              "schedule { gc; P0 until G is scanned; G 2; P0 until not marking; gc until done }\n"
              "expect N is live; expect C is freed");
    g_autoptr(TriOutcome) outcome = run(scenario, "");
    assert_strings(outcome->failures, "");
    assert_strings(outcome->lost, "C");
    g_assert_cmpstr(outcome->remarks->pdata[1], ==,
                    "s:4:13: G panics: this touches C, which has been freed");
}

static void test_cycles_go_on_after_a_loss(void)
{
    g_autoptr(TriScenario) scenario =
        parse("without deletion-barrier\nheap { A.f = C; global cfg = A }\n"
              "go G { r = cfg.f; cfg.f = nil; cfg.f = r; n = new size 2000; use cfg.f }\n"
              "go H { gc; gc; gc }\n"
              "schedule { H; P0 until G is scanned; G 2; P0 until not marking; H 2; G 2\n"
              "P0 until not marking; H 2 }");
    g_autoptr(TriOutcome) outcome = run(scenario, "");
    assert_strings(outcome->lost, "C");
    g_assert_cmpuint(outcome->stats.cycles, ==, 3);
}

static void test_false_claims_fail(void)
{
    g_autoptr(TriScenario) scenario =
        parse(STEAL "schedule { expect marking; gc; P0 until C is freed }\nexpect D is lost");
    g_autoptr(TriOutcome) outcome = run(scenario, "");
    assert_strings(outcome->failures,
                   "s:3:12: this does not hold: expect marking|"
                   "s:3:32: 'P0 until C is freed' ran out of moves, so the schedule went on from "
                   "there|s:4:1: this does not hold: expect D is lost");

    g_autoptr(TriOutcome) varied = run(scenario, "collector=go1.5");
    assert_strings(varied->failures, "");
    g_assert_cmpuint(varied->expectations_checked, ==, 0);
}

static void test_until_stops_at_once(void)
{
    g_autoptr(TriScenario) scenario =
        parse(STEAL "go G2 {\n a = new\n a = nil\n}\n"
                    "schedule { G2 until line 5; expect G2 at line 5; gc; expect marking\n"
                    "P0 until A is gray; expect G1 is not scanned; expect C is white\n"
                    "P0 until A is black; expect C is gray; expect D is white\n"
                    "P0 until at TALLY; expect D is black; expect 0 cycles\n"
                    "P0 until done; expect 1 cycle; G1 until done }");
    assert_claims_hold(scenario);
}

static GBytes *recorded_bytes(const struct tri_scenario *scenario, const char *options)
{
    g_autoptr(TriOutcome) outcome = nullptr;
    g_autoptr(TriInput) input = record(scenario, options, &outcome);
    return tri_input_bytes(input, nullptr, nullptr);
}

static void test_seed_decides_the_recording(void)
{
    g_autoptr(TriScenario) scenario = parse(STEAL);
    g_autoptr(GBytes) first = recorded_bytes(scenario, "seed=1");
    g_autoptr(GBytes) again = recorded_bytes(scenario, "seed=1");
    g_assert_true(g_bytes_equal(first, again));

    unsigned losses = 0;
    for (unsigned seed = 0; seed < 100; seed++) {
        g_autofree char *options = g_strdup_printf("without=deletion-barrier seed=%u", seed);
        g_autoptr(TriOutcome) outcome = run(scenario, options);
        losses += outcome->lost->len > 0;
    }
    g_assert_cmpuint(losses, >, 0);
    g_assert_cmpuint(losses, <, 100);
}

static void test_shipped_scenarios(void)
{
    g_auto(GStrv) names = tri_scenario_list_shipped();
    g_assert_true(g_strv_contains((const char *const *)names, TRI_FIRST_SCENARIO));
    for (char **name = names; *name; name++) {
        g_autoptr(TriScenario) scenario = load(*name);
        g_assert_null(tri_scenario_warnings(scenario)[0]);
        g_assert_cmpstr(tri_scenario_summary(scenario), !=, "");
        assert_claims_hold(scenario);
    }
}

static void test_manual_examples(void)
{
    g_autofree char *manual = nullptr;
    g_assert_true(g_file_get_contents(MANUAL, &manual, nullptr, nullptr));
    g_auto(GStrv) pieces = g_strsplit(manual, "```scenario\n", -1);
    g_assert_cmpuint(g_strv_length(pieces), >, 3);
    for (char **piece = pieces + 1; *piece; piece++) {
        *strstr(*piece, "```") = '\0';
        g_autoptr(TriScenario) scenario = parse(*piece);
        g_assert_null(tri_scenario_warnings(scenario)[0]);
        assert_claims_hold(scenario);
    }
}

static void assert_move(struct tri_session *session, const char *who, const char *expected)
{
    g_assert_cmpstr(choose(session, who), ==, expected);
}

static void test_session_undoes_and_writes(void)
{
    g_autoptr(TriScenario) scenario =
        parse(STEAL "procs 2 # goes\nschedule { G1 }\nexpect marking");
    g_autoptr(TriSession) session = start(scenario, "collector=go1.24 without=recheck,tiny-mark");
    assert_move(session, "main", "start the cycle");
    assert_move(session, "G1", "r = cfg.f");
    assert_move(session, "G1", "cfg.f = nil");
    tri_session_rewind(session, 2);
    g_autofree char *text = tri_session_write(session);
    g_assert_cmpstr(text, ==,
                    STEAL "\ncollector go1.24\nprocs 2\nwithout recheck, tiny-mark\n\nschedule {\n"
                          "    main 1 move     # start the cycle\n"
                          "    G1 1 move       # r = cfg.f\n}\n");
    assert_move(session, "G1", "cfg.f = nil");
    g_assert_cmpuint(tri_session_moves_made(session), ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/run/statements", test_statements);
    g_test_add_func("/run/panics", test_panics_end_one_goroutine);
    g_test_add_func("/run/impossible-set-up", test_impossible_set_up_is_an_error);
    g_test_add_func("/run/reused-slot", test_use_after_free_is_caught_in_a_reused_slot);
    g_test_add_func("/run/cycles-after-a-loss", test_cycles_go_on_after_a_loss);
    g_test_add_func("/run/false-claims", test_false_claims_fail);
    g_test_add_func("/run/until", test_until_stops_at_once);
    g_test_add_func("/run/seed", test_seed_decides_the_recording);
    g_test_add_func("/run/shipped", test_shipped_scenarios);
    g_test_add_func("/run/manual", test_manual_examples);
    g_test_add_func("/session/undo-and-write", test_session_undoes_and_writes);
    return g_test_run();
}
