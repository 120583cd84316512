/* cli/output.h: the file that -o names. What it held is kept until there is something new to
 * put there, and it is written in place, so that it can be watched while it grows. */
#pragma once

#include <glib.h>

struct cli_output {
    const char *path;
    int fd;
    bool created; /* it did not exist before */
    bool begun;
};

/* Makes sure that `path`, or standard output for "-", can be written and is neither a terminal
 * nor the file `input`, which may be nullptr. Changes no existing file. */
bool cli_output_open(struct cli_output *output, const char *path, const char *input,
                     GError **error);

/* Empties the file, the first time. From then on `fd` may be written to. */
bool cli_output_begin(struct cli_output *output, GError **error);

/* Removes a file that was created but never begun. */
bool cli_output_close(struct cli_output *output, GError **error);

/* Sets `error` from errno, naming the file, and returns false. */
bool cli_output_failed(const struct cli_output *output, GError **error);

/* On failure, errno says why. */
bool cli_write_all(int fd, const char *bytes, size_t size);
