/* gui/course/guide.h: what the files of this folder share.
 *
 * A guide is a lesson, a puzzle, scheduling by hand or the playground. It has a widget beside the
 * views and chooses what they show. There is at most one, and it leaves when the user opens
 * something else. */
#pragma once

#include "gui/course/course.h"
#include "gui/course/desk.h"

struct tri_guide;

struct tri_guide_class {
    /* Gets each key before the window does, and returns whether it took it. */
    gboolean (*key)(struct tri_guide *guide, guint key, GdkModifierType modifiers);
    void (*moved)(struct tri_guide *guide); /* the step has changed; may be nullptr */
    void (*leave)(struct tri_guide *guide); /* its widget is still on the desk */
};

struct tri_course {
    TriWindow *window;
    TriDesk *desk;

    struct tri_guide *guide;
    const struct tri_document *shown; /* when the guide came, or by the guide since */
    gboolean showing;                 /* it is changing that now */

    struct tri_playground *playground; /* kept once made, for its history of edits */
    GHashTable *covers;                /* the browser's pictures so far */
    gboolean progress_failed;
};

struct tri_guide {
    const struct tri_guide_class *class;
    struct tri_course *course;
    GtkWidget *widget;
    const char *name; /* for tri_course_open(); nullptr if it belongs to the playground */
};

/* Makes the present guide leave. `guide` may be nullptr. */
void tri_course_set_guide(struct tri_course *course, struct tri_guide *guide);

/* Something did not open. If nothing else is open, the start page takes its place. */
void tri_course_complain(struct tri_course *course, const char *heading, const char *text);

/* Takes the documents; `second` may be nullptr. */
void tri_course_show(struct tri_course *course, struct tri_document *first,
                     struct tri_document *second);

/* Plays what is shown, fast enough to see a whole cycle in a quarter of a minute. */
void tri_course_play(struct tri_course *course);

/* Takes the error, if any. A student is told once that progress is not kept, and can go on. */
void tri_course_check_progress(struct tri_course *course, GError *error);
