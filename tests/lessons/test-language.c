/* tests/lessons/test-language.c: what the parser accepts, and what it says when it does not. */
#include "tests/lessons/support.h"

static void assert_refused(const char *text, size_t length, const char *start)
{
    g_autoptr(GError) error = nullptr;
    g_assert_null(tri_scenario_parse("s", text, length, &error));
    g_assert_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT);
    g_autofree char *found = g_strndup(error->message, strlen(start));
    g_assert_cmpstr(found, ==, start);
    unsigned line;
    unsigned column;
    bool has_place = tri_scenario_error_place(error, "s", &line, &column);
    g_assert_cmpint(has_place, ==, g_ascii_isdigit(start[2]));
    if (has_place)
        g_assert_nonnull(strstr(error->message, "\n  hint: "));
}

static void test_errors_give_place_cause_and_hint(void)
{
    static const char *const cases[][2] = {
        {"", "s:1:1: this scenario has no objects and no goroutines"},
        {"My homework\nheap { A }", "s:1:1: expected heap, go, schedule"},
        {"heap { A }\n}", "s:2:1: expected heap, go, schedule"},
        {"heap {\n  A.f = B\n", "s:1:6: this block is never closed"},
        {"go G1 {\n  r = new\ngo G2 {\n}", "s:3:4: expected '=', but found 'G2'"},
        {"heap { A.f = }", "s:1:14: expected a name, but found '}'"},
        {"heap { A. = B }", "s:1:11: expected a field name"},
        {"heap { A.f = B C.f = D }", "s:1:16: expected the end of the line"},
        {"heap { A = B }", "s:1:8: A is an object, not a variable"},
        {"heap { global A = A }", "s:1:19: the global 'A' is read before it is set"},
        {"heap { use A }", "s:1:8: 'use' cannot be used before anything runs"},
        {"heap { 甲.f = 乙 @ }", "s:1:16: unexpected character '@'"},
        {"heap { A \033[2J }", "s:1:10: unexpected character"},
        {"heap { A.f = B; B.g = A; new A size 8 }", "s:1:8: A has 8 bytes, but"},
        {"heap { new A; new A }", "s:1:19: the name A is taken"},
        {"heap { new A size 0 }", "s:1:19: '0' is not a whole number from 1 to"},
        {"heap { A }\ngo G { A.f = nil }", "s:2:8: a goroutine cannot name the object A"},
        {"go G { nil = new }", "s:1:8: 'nil' cannot be used as a name"},
        {"go G { global g = new }", "s:1:8: globals are declared in the heap block"},
        {"go G { }\ngo G { }", "s:2:4: there is already a goroutine called G"},
        {"go P1 { }", "s:1:4: in a schedule, P1 stands for"},
        {"go G on X { }", "s:1:9: expected a P"},
        {"global g\ngo G(g = A) { }", "s:2:6: 'g' is a global"},
        {"go G { c = chan; c.f = <-c }", "s:1:18: only a stack slot can receive"},
        {"go G { while r { } }", "s:1:14: expected '=', but found 'r'"},
        {"go G { repeat 3 { } }", "s:1:8: this loop does nothing"},
        {"go G { repeat 2 { r = new N } }", "s:1:27: the name N is taken"},
        {"go G { r = new; if r { } }", "s:1:22: expected '==' or '!='"},
        {"go G { r = new; finalizer r as x { gc } }", "s:1:36: a finalizer cannot ask"},
        {"go G { say \"oh }", "s:1:12: this text never ends"},
        {"procs many\ngo G { }", "s:1:7: "},
        {"without brakes\ngo G { }", "s:1:9: "},
        {"trace out\ngo G { }", "s:1:1: expected heap, go, schedule"},
        {"go G { }\nschedule { H }", "s:2:12: no goroutine or P is called H"},
        {"go G { }\nschedule { P2 }", "s:2:12: there is no P2"},
        {"go G { gc }\nschedule { gc }", "s:2:12: this scenario starts its own cycles"},
        {"go G { }\nschedule { P0 until scanned }", "s:2:21: only a goroutine of the scenario"},
        {"go G { }\nschedule { P0 until at HOME }", "s:2:24: expected 'line' or a node"},
        {"go G { }\nschedule { G }\nschedule { G }", "s:3:1: there is already a schedule"},
        {"heap { A }\ngoal lose B", "s:2:11: no object is called B"},
        {"heap { A }\ngoal win", "s:2:6: expected 'lose'"},
        {"heap { A }\ngoal restart\ngoal lose A", "s:3:1: there is already a goal"},
        {"go G { repeat 33 { new size 1048576 } }", "s:1:20: the objects add up to more than"},
        {"heap { A }\nexpect A is blue", "s:2:13: expected a state"},
        {"heap { A }\nexpect B is live", "s:2:8: no object, goroutine or P is called B"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    assert_refused("\xff\xfeg\0o\0", 6, "s: this is not UTF-8 text");
}

static char *repeated(const char *before, const char *stem, unsigned count, const char *after)
{
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%s%u%s", stem, i, after);
    g_string_prepend(text, before);
    return g_string_free(g_string_append(text, *before ? "}" : ""), false);
}

static void test_limits_are_exact(void)
{
    static const struct {
        const char *before, *stem, *after;
        unsigned limit;
        const char *cause;
    } cases[] = {
        {"heap {", "A", ";", 500, "more than 500 objects"},
        {"heap { A;", "global g", ";", 64, "more than 64 globals"},
        {"heap {", "A.f", " = A;", 32, "more than 32 field names"},
        {"go G {", "r", " = nil;", 32, "more than 32 slots"},
        {"", "go G", " { };", 64, "more than 64 goroutines"},
        {"go G {", "say \"", "\";", 1999, "more than 2000 statements"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *most =
            repeated(cases[i].before, cases[i].stem, cases[i].limit, cases[i].after);
        g_autoptr(TriScenario) scenario = parse(most);
        g_autoptr(TriOutcome) outcome = run(scenario, "");
        assert_strings(outcome->remarks, "");

        g_autofree char *more =
            repeated(cases[i].before, cases[i].stem, cases[i].limit + 1, cases[i].after);
        g_autoptr(GError) error = nullptr;
        g_assert_null(tri_scenario_parse("s", more, strlen(more), &error));
        g_assert_nonnull(strstr(error->message, cases[i].cause));
    }
}

static void test_explosive_text_is_refused(void)
{
    const char *loops = "go G { repeat 2000 { repeat 2000 { repeat 2000 { r = nil } } } }";
    assert_refused(loops, strlen(loops), "s:1:50: more than 2000 statements");
    g_autofree char *deep = repeated("go G {", "repeat 1", 5000, " {");
    assert_refused(deep, strlen(deep), "s:1:94: more than 8 blocks");
    g_autofree char *large = g_strnfill(300000, '#');
    assert_refused(large, strlen(large), "s: a scenario has at most 256 KiB");
}

static void test_unset_slot_gets_a_warning(void)
{
    g_autoptr(TriScenario) scenario = parse("go G {\n r = new\n use rr\n use rr\n}");
    const char *const *warnings = tri_scenario_warnings(scenario);
    g_assert_true(g_str_has_prefix(warnings[0], "s:3:2: the stack slot 'rr' is never set"));
    g_assert_null(warnings[1]);
}

static void test_ways_of_typing_agree(void)
{
    static const char *const texts[] = {
        "title \"T\"\nheap {\n A.f = C\n global g = A\n}\ngo G {\n r = g.f\n g.f = nil\n use "
        "r\n}\n",
        "\ufefftitle \"T\"\r\nheap {\r\n A.f = C\r\n global g = A\r\n}\r\ngo G {\r\n r = g.f\r\n"
        " g.f = nil\r\n use r\r\n}",
        "title \"T\"\rheap {\r A.f = C # caf\xe9\r global g = A\r}\rgo G {\r r = g.f\r g.f = nil\r "
        "use r}",
        "\n\nTITLE “T”\nHeap\n{\n\tA.f=C;\n\n\tGlobal\u00a0g=A;\n}\nGO G()\n{ r := g.f; g.f = "
        "NULL; Use r }",
        "go G { r = g.f; g.f = nil; use r } // any order\nglobal g = A\nheap { A.f = C }\ntitle "
        "\"T\"",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(TriScenario) scenario = parse(texts[i]);
        g_assert_cmpstr(tri_scenario_title(scenario), ==, "T");
        g_autoptr(TriOutcome) outcome = run(scenario, "without=deletion-barrier");
        assert_strings(outcome->lost, "C");
    }
}

static void test_keywords_can_be_names(void)
{
    g_autoptr(TriScenario) scenario =
        parse("heap { global weak = A; A.size = B; global chan = weak }\n"
              "go main { use = chan.size; get = use; gc = get; use gc }\n"
              "expect B is live");
    g_autoptr(TriOutcome) outcome = run(scenario, "");
    assert_strings(outcome->remarks, "");
    assert_strings(outcome->failures, "");
    g_assert_cmpuint(outcome->stats.cycles, ==, 1);
}

static void test_settings_refine_the_collector(void)
{
    g_autoptr(TriScenario) scenario = parse("marker object\ncollector go1.26\nwithout recheck, "
                                            "weak-gate\nassists\nprocs = 3\ngo G { }");
    struct tri_settings settings = settings_for(scenario, "");
    g_assert_cmpint(settings.marker, ==, TRI_OBJECT_MARKER);
    g_assert_cmpint(settings.without, ==, TRI_RECHECK | TRI_WEAK_GATE);
    g_assert_cmpint(settings.assists, ==, true);
    g_assert_cmpint(settings.procs, ==, 3);
}

/* Whatever is cut from a good scenario, the rest is refused or runs. */
static void test_damaged_text_does_no_harm(void)
{
    const char *whole = "procs 2\nheap { global w = weak C; A.f = new B size 64; finalizer A as x {"
                        " w = x } }\ngo G(a = A) on P1 { c = chan 1; c <- a; repeat 2 { if a != nil"
                        " { a = a.f } else { a = <-c } }; r = get w; use r }\n"
                        "schedule { gc; P0 until G is scanned; G 2; say \"x\" }\nexpect 1 cycle";
    unsigned accepted = 0;
    for (size_t from = 0; whole[from]; from++) {
        for (size_t count = 1; count <= MIN(8, strlen(whole + from)); count += 7) {
            g_autoptr(GString) text = g_string_erase(g_string_new(whole), from, count);
            g_autoptr(GError) error = nullptr;
            g_autoptr(TriScenario) scenario = tri_scenario_parse("s", text->str, text->len, &error);
            g_assert_true(!scenario != !error);
            if (scenario) {
                struct tri_settings settings = settings_for(scenario, "");
                g_autoptr(TriOutcome) outcome = tri_scenario_run(scenario, &settings, &error);
                g_assert_true(outcome ? outcome->lost->len == 0 : error != nullptr);
                accepted++;
            }
        }
    }
    g_assert_cmpuint(accepted, >, 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/language/errors", test_errors_give_place_cause_and_hint);
    g_test_add_func("/language/limits", test_limits_are_exact);
    g_test_add_func("/language/explosive-text", test_explosive_text_is_refused);
    g_test_add_func("/language/unset-slot", test_unset_slot_gets_a_warning);
    g_test_add_func("/language/ways-of-typing", test_ways_of_typing_agree);
    g_test_add_func("/language/keywords-as-names", test_keywords_can_be_names);
    g_test_add_func("/language/settings", test_settings_refine_the_collector);
    g_test_add_func("/language/damaged-text", test_damaged_text_does_no_harm);
    return g_test_run();
}
