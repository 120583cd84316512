/* cli/go_program.h: run a Go program on Go's own collector, and keep its gctrace log. */
#pragma once

#include <glib.h>

/* Whether Go's linker made the program that this name starts. */
bool cli_is_go_program(const char *name);

/* Like cli_run_program(), but `log_fd` gets gctrace lines. At the end the verdict is said. */
int cli_run_go_program(char **argv, const GPtrArray *chosen, int log_fd);
