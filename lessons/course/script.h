/* lessons/course/script.h: a lesson as it was written: prose, and directions not yet followed. */
#pragma once

#include "lessons/course/course.h"

enum tri_verb {
    TRI_VERB_RUN,
    TRI_VERB_BESIDE,
    TRI_VERB_VIEWS,
    TRI_VERB_AT,
    TRI_VERB_SELECT,
    TRI_VERB_LET,
    TRI_VERB_CLAIM,
    TRI_VERB_COVER,
};

enum { TRI_EVERY_PANE = -1 };

/* One line of a `lesson` block. */
struct tri_direction_line {
    enum tri_verb verb;
    int pane;
    const char *rest; /* what follows the verb, its words one space apart */
    int line;
    bool after_question;
};

/* The texts are Pango markup in which figures are still {names}. */
struct tri_script_page {
    const char *heading;
    int line;
    GArray *directions; /* of struct tri_direction_line */
    GString *text, *explanation;
    GPtrArray *choices;
    size_t answer;
};

struct tri_lesson {
    GStringChunk *strings;
    const char *name, *title, *goal;
    const char *file; /* for messages */
    GFile *folder;
    GPtrArray *pages; /* of struct tri_script_page */
    size_t cover;
};

/* Fills in the lesson's title, goal, pages and cover from valid UTF-8. */
bool tri_script_parse(struct tri_lesson *lesson, const char *text, GError **error);

void tri_script_page_free(void *data);

/* Sets a TRI_LESSON_ERROR_TEXT, and returns false. */
G_GNUC_PRINTF(2, 3) bool tri_lesson_fail(GError **error, const char *format, ...);

/* The folder of the lessons that are compiled in. */
GFile *tri_shipped_lessons(void);

/* A text file of a lesson, with a terminating zero. */
char *tri_lesson_read(GFile *file, GError **error);
