/* tests/cli/shell.h: type commands as a user would, in an empty folder, with `tricolor` on PATH. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Of the last command. */
extern char *shell_out, *shell_err;

/* Runs a line of sh, and asserts its exit status. */
void shell(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What the last command printed, parsed. */
json_t *shell_json(void);
double number_in(const json_t *object, const char *key); /* asserts that there is one */

/* A whole number from `tricolor stats --json FILE`. */
json_int_t figure(const char *file, const char *key);

#define assert_contains(text, part) g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)

void shell_add_test(const char *path, GTestFunc test);
