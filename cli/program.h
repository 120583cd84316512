/* cli/program.h: run a program that is linked to the library. */
#pragma once

#include <glib.h>

/* Gives it the chosen settings, and `trace_fd` to record to unless that is -1. Returns its exit
 * status; 128 + the signal that killed it; or CLI_BAD_INPUT if it could not be started. */
int cli_run_program(char **argv, const GPtrArray *chosen, int trace_fd);

/* The same in this environment, with `fd`, unless that is -1, as the program's `child_fd`. */
int cli_run_with(char **argv, char **environment, int fd, int child_fd);
