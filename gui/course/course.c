#include "gui/course/course.h"

#include "lessons/scenario.h"

void tri_course_attach(G_GNUC_UNUSED TriWindow *window)
{
}

void tri_course_open(TriWindow *window, const char *name)
{
    gtk_widget_activate_action(GTK_WIDGET(window), "win.example", "s",
                               name ? name : TRI_FIRST_SCENARIO);
}
