/* cli/relay.h: carry a recording from the collector to a file, a window, or both.
 *
 * The collector writes into a pipe that is always drained, so a window that is closed or a disk
 * that is full never harms the program. Nothing is touched until the first bytes come. */
#pragma once

#include <glib.h>

struct cli_relay;

/* `path` is as for cli_output_open(), or nullptr for no file. */
struct cli_relay *cli_relay_new(const char *path, const char *input, bool live, GError **error);

/* Where to record. It stays the relay's. */
int cli_relay_fd(const struct cli_relay *relay);

/* Waits for the end of the recording and for the window to be closed, says what went wrong, and
 * frees the relay. Returns an exit status, and tells whether anything was recorded. */
int cli_relay_finish(struct cli_relay *relay, bool *recorded);
