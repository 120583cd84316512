/* cli/print.c: `tricolor print`. */
#include <stdio.h>

#include "cli/command.h"
#include "cli/subject.h"
#include "trace/story/text.h"

static int print(const struct cli_command *command, char **args)
{
    gint64 from = 0;
    gint64 to = G_MAXINT64;
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_INT64, &from, "The first step to print", "STEP"},
        {"to", 0, 0, G_OPTION_ARG_INT64, &to, "The last step to print", "STEP"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) files = cli_parse(command, args, entries, nullptr, 1, 1);
    if (!files)
        return CLI_BAD_INPUT;
    if (from < 0 || to < from)
        return cli_misuse(command, "steps count from 0, and --to cannot come before --from");

    g_autoptr(TriInput) recording = cli_open_recording(files[0]);
    if (!recording)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriPlayer) player = tri_player_new(recording, nullptr, &error);
    if (!player)
        return cli_fail(error);

    if (!tri_print_steps(player, (uint64_t)from, (uint64_t)to, stdout))
        return CLI_FAULT;
    if (tri_player_problem(player))
        cli_say("%s", tri_player_problem(player)->message);
    return CLI_OK;
}

const struct cli_command cli_print_command = {
    .name = "print",
    .operands = "FILE|-",
    .summary = "Print a recording, one line a step.",
    .details = "A line holds the step's number, its time, its P and its event. Step 0 is the\n"
               "settings. A scenario or a heap dump is run first.\n\n"
               "Examples:\n"
               "  tricolor print steal.scenario\n"
               "  tricolor print trees.tri --from 1000 --to 1050\n"
               "  tricolor run hello -o - | tricolor print - | grep pause\n",
    .main = print,
};
