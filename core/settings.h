/* core/settings.h: settings as text, for the environment and for recordings. */
#pragma once

#include <tricolor.h>

bool settings_read_environment(struct tri_settings *settings, struct tri_error *error);

/* The index-th setting that a recording states, or nullptr. */
const char *recorded_setting(size_t index);

/* Writes "name=value". */
void settings_format(const struct tri_settings *settings, const char *name, char *text,
                     size_t size);

/* Fills in `error`, which may be nullptr, and returns false. */
[[gnu::format(printf, 2, 3)]] bool fail(struct tri_error *error, const char *format, ...);
