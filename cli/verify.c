/* cli/verify.c: `tricolor verify`: mark solutions to puzzles, a folder at a time. */
#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "lessons/puzzle.h"

struct marks {
    const struct tri_scenario *puzzle; /* nullptr: each solution's title names a shipped one */
    unsigned solved, all;
};

static void print_mark(struct marks *marks, const char *path, bool solved, const char *detail)
{
    /* An error in a file's text begins with its path already, and has a hint on a second line. */
    g_autofree char *line = g_str_has_prefix(detail, path)
                                ? g_strndup(detail, strcspn(detail, "\n"))
                                : g_strconcat(path, ": ", detail, nullptr);
    g_autofree char *shown = cli_printable(g_strdelimit(line, "\n", ' '));
    printf("%s  %s\n", solved ? "solved" : "FAILED", shown);
    marks->solved += solved;
    marks->all++;
}

static void mark_file(struct marks *marks, const char *path)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriScenario) solution = tri_scenario_load(path, &error);
    g_autoptr(TriScenario) found = solution && !marks->puzzle ? tri_puzzle_find(solution) : nullptr;
    const struct tri_scenario *puzzle = found ? found : marks->puzzle;
    if (solution && !puzzle)
        print_mark(marks, path, false, "no shipped puzzle has its title; name one with --puzzle");
    else if (solution && tri_puzzle_check(puzzle, solution, &error))
        print_mark(marks, path, true, tri_scenario_title(puzzle));
    else
        print_mark(marks, path, false, error->message);
}

/* Some editors add .txt, and a Mac's archives hold a hidden twin of every file. */
static bool looks_like_solution(const char *name)
{
    return name[0] != '.' &&
           g_regex_match_simple("\\.scenario(\\.txt)?$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static int mark_paths(struct marks *marks, char **paths)
{
    FTS *walk = fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk) {
        cli_say("cannot read these paths: %s", g_strerror(errno));
        return CLI_BAD_INPUT;
    }
    int status = CLI_OK;
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            cli_say("%s: %s", entry->fts_path, g_strerror(entry->fts_errno));
            status = CLI_BAD_INPUT;
        } else if (entry->fts_info != FTS_F) {
            continue;
        } else if (entry->fts_level == FTS_ROOTLEVEL || looks_like_solution(entry->fts_name)) {
            mark_file(marks, entry->fts_path);
        } else if (entry->fts_name[0] != '.') {
            cli_say("skipped %s, which does not end in .scenario", entry->fts_path);
        }
    }
    fts_close(walk);
    return status;
}

static int verify(const struct cli_command *command, char **args)
{
    g_autofree char *puzzle_name = nullptr;
    const GOptionEntry entries[] = {
        {"puzzle", 0, 0, G_OPTION_ARG_FILENAME, (void *)&puzzle_name,
         "The puzzle that was set; by default, the shipped one of each solution's title",
         "NAME|FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) paths = cli_parse(command, args, entries, nullptr, 1, G_MAXUINT);
    if (!paths)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriScenario) puzzle = puzzle_name ? tri_puzzle_load(puzzle_name, &error) : nullptr;
    if (error)
        return cli_fail(error);

    struct marks marks = {.puzzle = puzzle};
    int status = mark_paths(&marks, paths);
    if (marks.all == 0) {
        cli_say("found no .scenario file to verify");
        return CLI_BAD_INPUT;
    }
    printf("%u of %u solved\n", marks.solved, marks.all);
    return status == CLI_OK && marks.solved < marks.all ? CLI_FAULT : status;
}

const struct cli_command cli_verify_command = {
    .name = "verify",
    .operands = "SOLUTION|FOLDER...",
    .summary = "Mark solutions to puzzles.",
    .details = "Each solution's schedule is played on the original puzzle. A folder is searched,\n"
               "with its subfolders, for .scenario files. The exit status is 0 if all win.\n\n"
               "Examples:\n"
               "  tricolor verify homework/\n"
               "  tricolor verify --puzzle week3.scenario homework/\n",
    .main = verify,
};
