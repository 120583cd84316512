#include "gui/app.h"

#include "gui/course/course.h"
#include "po/language.h"

static void forget_window(TriWindow **slot)
{
    *slot = nullptr;
}

static gboolean replace_window(gpointer data)
{
    TriWindow **slot = data;
    if (!*slot)
        return G_SOURCE_REMOVE;
    g_autoptr(TriWindow) old = g_object_ref(*slot); /* keeps its recordings open */
    gtk_window_close(GTK_WINDOW(old));
    if (*slot)
        return G_SOURCE_REMOVE; /* it is busy, and has said so */

    tri_language_use(old->preferences.language);
    tri_app_start(slot);
    if (tri_course_take_from(*slot, old))
        return G_SOURCE_REMOVE;
    if (old->deck->sides[0])
        tri_deck_take_from((*slot)->deck, old->deck);
    else
        gtk_widget_activate_action(GTK_WIDGET(*slot), "win.start-page", nullptr);
    return G_SOURCE_REMOVE;
}

/* Not at once: the menu that asked is still on the stack. */
static void on_language_chosen(TriWindow **slot)
{
    g_idle_add(replace_window, slot);
}

void tri_app_start(TriWindow **slot)
{
    *slot = tri_window_new();
    tri_course_attach(*slot);
    g_signal_connect_swapped(*slot, "unrealize", G_CALLBACK(forget_window), slot);
    g_signal_connect_swapped(*slot, "language-chosen", G_CALLBACK(on_language_chosen), slot);
}
