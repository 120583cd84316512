/* cli/view.c: `tricolor view`. The window is a program of its own, so that `tricolor` needs
 * neither GTK nor a display. */
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/window.h"
#include "samples/recordings/recordings.h"

static int view(const struct cli_command *command, char **args)
{
    g_auto(GStrv) files = cli_parse(command, args, nullptr, nullptr, 0, 2);
    if (!files)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    g_autofree char *window = cli_find_window(&error);
    if (!window)
        return cli_fail(error);

    char *argv[5] = {window, (char *)"--"}; /* a file's name may look like an option */
    for (int i = 0; files[i]; i++) {
        if (!g_str_equal(files[i], "-") && !tri_shipped_recording_find(files[i]) &&
            access(files[i], R_OK) != 0) {
            cli_say("%s: %s", files[i], g_strerror(errno));
            return CLI_BAD_INPUT;
        }
        argv[2 + i] = files[i];
    }
    execv(window, argv);
    cli_say("cannot start %s: %s", window, g_strerror(errno));
    return CLI_BAD_INPUT;
}

const struct cli_command cli_view_command = {
    .name = "view",
    .operands = "[FILE|-] [FILE]",
    .summary = "Open the window on a file or a live stream, or on two files to compare.",
    .details = "Examples:\n"
               "  tricolor view trees.tri\n"
               "  tricolor view steal.scenario\n"
               "  tricolor view before.log after.log\n"
               "  ssh server tricolor run -o - -- ./program | tricolor view -\n",
    .main = view,
};
