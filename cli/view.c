/* cli/view.c: `tricolor view`. The window is a program of its own, so that `tricolor` needs
 * neither GTK nor a display. */
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/window.h"
#include "samples/recordings/recordings.h"

static int view(const struct cli_command *command, char **args)
{
    g_auto(GStrv) files = cli_parse(command, args, NULL, NULL, 0, 1);
    if (!files)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = NULL;
    g_autofree char *window = cli_find_window(&error);
    if (!window)
        return cli_fail(error);

    g_autofree char *file = g_strdup(files[0]);
    if (file && !g_str_equal(file, "-") && !tri_shipped_recording_find(file)) {
        if (access(file, R_OK) != 0) {
            cli_say("%s: %s", file, g_strerror(errno));
            return CLI_BAD_INPUT;
        }
        if (file[0] == '-') { /* or the window would take it for an option */
            g_free(file);
            file = g_strconcat("./", files[0], NULL);
        }
    }
    execv(window, (char *[]){window, file, NULL});
    cli_say("cannot start %s: %s", window, g_strerror(errno));
    return CLI_BAD_INPUT;
}

const struct cli_command cli_view_command = {
    .name = "view",
    .operands = "[FILE|-]",
    .summary = "Open the window on a recording, a scenario, a Go heap dump or a live stream.",
    .details = "Examples:\n"
               "  tricolor view trees.tri\n"
               "  tricolor view steal.scenario\n"
               "  ssh server tricolor run -o - -- ./program | tricolor view -\n",
    .main = view,
};
