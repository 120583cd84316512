/* `tricolor lesson`, and the shipped lessons: their claims, their shape and what they cite. */
#include "lessons/course/course.h"
#include "tests/cli/shell.h"

#define TEXTS "\"$SOURCE\"/lessons/texts"

static void test_shipped_claims_hold(void)
{
    shell(0, "tricolor lesson --verify >out && grep -c ' ok: [1-9]' out");
    g_autofree char *verified = g_strdup(shell_out);
    shell(0, "ls " TEXTS " | grep -c '^[^.]*[.]md$'");
    g_assert_cmpstr(verified, ==, shell_out);
}

static void test_falsified_claim_fails(void)
{
    shell(0, "cp " TEXTS "/roots.* . && tricolor lesson --verify roots.md");
    shell(1, "sed 's/claim X is freed/claim X is live/' roots.md >false.md &&"
             "tricolor lesson --verify false.md");
    assert_contains(shell_err, "“X is live” is false");
    assert_contains(shell_out, "FAILED: 1 false");
    /* The same words about another program. */
    shell(1, "sed -i 's/X.f = B/B.f = X/' roots.scenario && tricolor lesson --verify roots.md");
    assert_contains(shell_err, "“X is white” is false");
}

static void test_claims_are_about_the_collector(void)
{
    shell(1, "cp " TEXTS "/*.scenario . &&"
             "sed 's/^run steal.scenario$/& without=deletion-barrier/' " TEXTS
             "/hybrid-barrier.md >own.md && tricolor lesson --verify own.md");
    assert_contains(shell_err, "found: a schedule that loses an object");
}

static void test_scenario_expectations_count(void)
{
    shell(1, "cp " TEXTS "/roots.* . && echo 'expect A is freed' >>roots.scenario &&"
             "tricolor lesson --verify roots.md");
    assert_contains(shell_err, "expect A is freed");
}

static void test_same_figures_every_time(void)
{
    shell(0, "tricolor lesson --print gctrace >a &&"
             "TRICOLOR_GOGC=7 TRICOLOR_SEED=9 tricolor lesson --print gctrace | cmp - a && cat a");
    assert_contains(shell_out, "gc 4 @0.");
}

static void test_files_do_not_replace_shipped_ones(void)
{
    shell(0, "echo nonsense >recheck && tricolor lesson --verify recheck");
}

static void test_only_own_samples_run(void)
{
    shell(2, "printf '#!/bin/sh\\ntouch ran\\n' >prog && chmod +x prog &&"
             "printf '# T\\n\\nG\\n\\n## P\\n\\n```lesson\\nrun ./prog\\n```\\n' >own.md &&"
             "tricolor lesson --print own.md");
    shell(1, "test -e ran");
    shell(2, "sed -i 's|./prog|trees many|' own.md && tricolor lesson --print own.md");
    assert_contains(shell_err, "own.md:8: the sample failed: trees: the depth");
}

static void test_manual(void)
{
    shell(0, "sed -n '/^````markdown/,/^````$/{/^````/!p}' \"$SOURCE\"/docs/teaching.md >own.md &&"
             "sed -n '/^```scenario/,/^```$/{/^```/!p}' \"$SOURCE\"/docs/teaching.md"
             " >move.scenario && tricolor lesson --verify own.md");
    assert_contains(shell_out, "ok: 2 checked");
}

static void test_slides(void)
{
    shell(0, "tricolor lesson hybrid-barrier -o s.pdf --theme dark && head -c 5 s.pdf");
    g_assert_cmpstr(shell_out, ==, "%PDF-");
    g_autoptr(TriLesson) lesson = tri_lesson_load("hybrid-barrier", nullptr);
    shell(0, "grep -ac '/Type /Page ' s.pdf");
    g_assert_cmpuint(g_ascii_strtoull(shell_out, nullptr, 10), ==,
                     1 + tri_lesson_page_count(lesson) + tri_lesson_question_count(lesson));
}

static void test_misuse(void)
{
    shell(2, "tricolor lesson no-such");
    assert_contains(shell_err, "no lesson of that name");
    shell(2, "tricolor lesson roots -o roots.png");
    shell(2, "tricolor lesson -o all.pdf");
    shell(2, "tricolor lesson --list --verify");
    shell(2, "tricolor lesson --print .");
    shell(2, "tricolor lesson --print /dev/zero");
    assert_contains(shell_err, "at most 256 KiB");
    shell(1, "cp " TEXTS "/roots.* . && sed -i 's/views objects/views object/' roots.md &&"
             "tricolor lesson --verify roots.md");
    assert_contains(shell_err, "the view 'object'");
}

/* In "- `core/a.c`: `b` and `c`", the file exists and has b and c in it. */
static void check_citation(const char *item)
{
    g_autofree char *source = nullptr;
    g_auto(GStrv) parts = g_strsplit(item, "`", -1);
    for (unsigned i = 1; i < g_strv_length(parts); i += 2) {
        g_autofree char *path = g_build_filename(g_getenv("SOURCE"), parts[i], nullptr);
        if (strchr(parts[i], '/')) {
            g_clear_pointer(&source, g_free);
            g_autoptr(GError) error = nullptr;
            g_file_get_contents(path, &source, nullptr, &error);
            g_assert_no_error(error);
        } else if (!strpbrk(parts[i], " -") && !(source && strstr(source, parts[i]))) {
            g_error("%s is not in the file that this cites: %s", parts[i], item);
        }
    }
}

static void check_further_reading(const char *name)
{
    shell(0, "sed -n '/^## Read further/,$p' " TEXTS "/%s.md | sed -n '/^In Tricolor:/,/^In Go:/p'",
          name);
    assert_contains(shell_out, "In Go:");
    g_auto(GStrv) items = g_strsplit(shell_out, "\n- ", -1);
    g_assert_cmpuint(g_strv_length(items), >, 1);
    for (char **item = items + 1; *item; item++)
        check_citation(*item);
}

static void test_shipped_shape(void)
{
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    g_assert_cmpuint(catalog->problems->len, ==, 0);
    for (unsigned i = 0; i < catalog->groups->len; i++) {
        const struct tri_lesson_group *group = catalog->groups->pdata[i];
        for (unsigned j = 0; j < group->lessons->len; j++) {
            g_assert_cmpuint(tri_lesson_question_count(group->lessons->pdata[j]), >=, 2);
            check_further_reading(tri_lesson_name(group->lessons->pdata[j]));
        }
    }
    shell(0, "tricolor lesson --list");
    g_assert_true(g_str_has_prefix(shell_out, TRI_FIRST_LESSON " "));
}

int main(int argc, char **argv)
{
    g_setenv("XDG_DATA_HOME", "/nonexistent", true); /* without the user's own lessons */
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/lesson/shipped-claims-hold", test_shipped_claims_hold);
    shell_add_test("/lesson/shipped-shape", test_shipped_shape);
    shell_add_test("/lesson/falsified-claim-fails", test_falsified_claim_fails);
    shell_add_test("/lesson/claims-are-about-the-collector", test_claims_are_about_the_collector);
    shell_add_test("/lesson/scenario-expectations-count", test_scenario_expectations_count);
    shell_add_test("/lesson/same-figures-every-time", test_same_figures_every_time);
    shell_add_test("/lesson/shipped-not-replaced", test_files_do_not_replace_shipped_ones);
    shell_add_test("/lesson/only-own-samples-run", test_only_own_samples_run);
    shell_add_test("/lesson/manual", test_manual);
    shell_add_test("/lesson/slides", test_slides);
    shell_add_test("/lesson/misuse", test_misuse);
    return g_test_run();
}
