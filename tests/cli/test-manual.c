/* tests/cli/test-manual.c: the commands in the manual's pages and in --help really run. */
#include "tests/cli/shell.h"

/* The files and programs that the examples name, and a script in place of the window. */
static void furnish(void)
{
    shell(0, "mkdir cli pods; cp \"$(command -v tricolor)\" cli; ln -s \"$SAMPLES\" samples; "
             "go=\"$SOURCE/samples/recordings\"; "
             "for f in gc before after pods/a pods/b; do cp \"$go/orders.log\" $f.log; done; "
             "cp \"$go/orders.trace.gz\" trace.out; cp \"$go/orders.dump.gz\" heap.dump; "
             "printf '#!/bin/sh\\ncat >/dev/null\\n' >cli/tricolor-gui; "
             "printf '#!/bin/sh\\nexec samples/hello 100\\n' >server; "
             "printf '#!/bin/sh\\ncat before.log >&2 #\\377 Go buildinf:\\n' >go-service; "
             "chmod +x cli/* server go-service; tricolor run trees --size 10 -o trees.tri");
    shell(0, "cp server program; cp gc.log service.log; echo '[{\"id\": 1}]' >orders.json; "
             "cp \"$SOURCE/lessons/scenarios/deletion-barrier.scenario\" steal.scenario; "
             "mkdir homework; for f in week3 late homework/a; do "
             "cp \"$SOURCE\"/lessons/puzzles/02-*.scenario $f.scenario; done");
}

static void run_examples(const char *text)
{
    g_autoptr(GRegex) example = g_regex_new(
        "^ *((?:TRICOLOR_(?!SOAK)|tricolor [a-z]+ [^[])[^#\\n]*)", G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    g_assert_true(g_regex_match(example, text, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        /* An example that knocks out a safeguard may find a fault, and the homework is not done. */
        shell(0, "PATH=$PWD/cli:$PATH; { %s; } </dev/null >/dev/null%s", line,
              strstr(line, "--without") || strstr(line, "homework") ? "; test $? -le 1" : "");
    }
}

static void test_pages(void)
{
    furnish();
    const char *const pages[] = {"../README", "command-line", "course",     "embedding",
                                 "go-files",  "go-workloads", "heap-dumps", "invariants",
                                 "samples",   "scenarios",    "teaching",   "window"};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        shell(0, "cat \"$SOURCE/docs/%s.md\"", pages[i]);
        g_autofree char *page = g_strdup(shell_out);
        run_examples(page);
    }
}

static void test_help(void)
{
    furnish();
    const char *const commands[] = {"view", "run", "stats", "predict", "check", "print"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        shell(0, "tricolor %s --help", commands[i]);
        g_autofree char *help = g_strdup(shell_out);
        run_examples(strstr(help, "Examples:"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/manual/pages", test_pages);
    shell_add_test("/manual/help", test_help);
    return g_test_run();
}
