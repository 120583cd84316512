/* gui/model/preferences.h: what the window remembers from one use to the next.
 *
 * It is a key file rather than GSettings, which needs a session bus to store anything. */
#pragma once

#include <glib.h>

enum { TRI_LEAST_TEXT_PERCENT = 70, TRI_MOST_TEXT_PERCENT = 200 };

struct tri_preferences {
    int width, height;
    gboolean maximized;
    const char *theme;    /* a theme's name, or "system"; interned */
    const char *language; /* as tri_language_use() takes it; interned */
    const char *panel;    /* the page of the side panel, or "" if it is closed; interned */
    int text_percent;
    gboolean reduced_motion;
    unsigned views, presented_views; /* sets of views; 0 for those that suit the recording */
    GStrv recent;                    /* URIs, the newest first */
};

/* Whatever is missing or unreadable gets its default. */
void tri_preferences_load(struct tri_preferences *preferences);
void tri_preferences_save(const struct tri_preferences *preferences);
void tri_preferences_clear(struct tri_preferences *preferences);

void tri_preferences_add_recent(struct tri_preferences *preferences, const char *path);
