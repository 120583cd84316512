/* lessons/language/settings.h: the settings that a scenario can choose. */
#pragma once

#include <glib.h>
#include <tricolor.h>

/* What a scenario gets unless it says otherwise: little going on, and spans that draw well. */
void init_settings(struct tri_settings *settings);

/* Whether two agree in all that a scenario can choose. */
bool same_settings(const struct tri_settings *a, const struct tri_settings *b);

/* Appends the lines of a scenario that choose these settings. */
void write_settings(GString *text, const struct tri_settings *settings);
