/* lessons/course/course.h: lessons, from their Markdown to pages with steps and figures.
 *
 * A lesson is what its file says, and is cheap to load. A tour is a lesson after its runs have
 * been made on the real collector. Neither changes once made, so threads can share them.
 * docs/teaching.md describes the format. */
#pragma once

#include <gio/gio.h>

#include "trace/replay/recording.h"

/* Messages begin "FILE:LINE: " wherever a line is at fault. */
#define TRI_LESSON_ERROR (tri_lesson_error_quark())
GQuark tri_lesson_error_quark(void);

enum tri_lesson_error { TRI_LESSON_ERROR_TEXT };

/* The lesson that the window opens when it is given nothing. */
#define TRI_FIRST_LESSON "roots"

/* ---- Lessons ---- */

struct tri_lesson;

/* `what` is the path of a Markdown file, or else a name from the catalogue. If there is a
 * translation NAME.LANGUAGE.md for one of g_get_language_names(), that is what is read. */
struct tri_lesson *tri_lesson_load(const char *what, GError **error);

struct tri_lesson *tri_lesson_ref(struct tri_lesson *lesson);
void tri_lesson_unref(struct tri_lesson *lesson);

/* Loads it again, and keys its progress: a name from the catalogue, or else an absolute path. */
const char *tri_lesson_name(const struct tri_lesson *lesson);
const char *tri_lesson_title(const struct tri_lesson *lesson); /* plain text */
const char *tri_lesson_goal(const struct tri_lesson *lesson);  /* plain text, one paragraph */
size_t tri_lesson_page_count(const struct tri_lesson *lesson);
size_t tri_lesson_question_count(const struct tri_lesson *lesson);

/* ---- The catalogue: the shipped lessons, and those in tri_own_lessons_folder() ---- */

struct tri_lesson_group {
    const char *name, *title; /* the title is translated */
    GPtrArray *lessons;       /* of struct tri_lesson, in teaching order; never empty */
};

struct tri_catalog {
    GPtrArray *groups;   /* of struct tri_lesson_group, in teaching order */
    GPtrArray *problems; /* a message for each file that could not be read */
};

/* Reads every lesson and runs none. */
struct tri_catalog *tri_catalog_load(void);
void tri_catalog_free(struct tri_catalog *catalog);

/* The lesson after the one of this name; nullptr after the last, or for one that is not listed. */
struct tri_lesson *tri_catalog_next(const struct tri_catalog *catalog, const char *name);

char *tri_own_lessons_folder(void);

/* ---- Tours ---- */

enum { TRI_MOST_PANES = 2 };

/* A run at a moment. Pages that show the same run have the same `recording`. */
struct tri_pane {
    struct tri_recording *recording; /* wholly indexed; take a reference to outlive the tour */
    uint64_t step;
    uint64_t selection;  /* an object to light up, or 0 */
    const char *caption; /* plain text: the settings that the lesson chose; perhaps empty */
};

/* What to draw: one run, or two side by side, the first on the left. */
struct tri_picture {
    size_t pane_count;
    struct tri_pane panes[TRI_MOST_PANES];
    const char *const *views; /* names for tri_view_named(), ending in nullptr; strips too */
};

/* All text but the heading is Pango markup, with figures filled in and blank lines between its
 * paragraphs. It has no links, so a GtkLabel and a PangoLayout take it alike. */
struct tri_lesson_page {
    const char *heading; /* plain text */
    const char *text;
    struct tri_picture picture;

    /* If there are choices, `text` ends in a question. Once it is answered, rightly or not, show
     * the explanation and go on to the outcome. Without choices, `outcome` equals `picture`. */
    size_t choice_count;
    const char *const *choices;
    size_t answer; /* from 0 */
    const char *explanation;
    struct tri_picture outcome;
};

struct tri_tour {
    struct tri_lesson *lesson;
    size_t page_count;
    struct tri_lesson_page *pages; /* a shipped lesson's last page is its further reading */
    size_t cover;                  /* the page whose outcome stands for the lesson in a browser */

    /* Only after TRI_TOUR_VERIFIED. */
    unsigned claims_checked;
    GPtrArray *failures; /* a message for each claim that is false */
};

enum tri_tour_extent {
    TRI_TOUR_WHOLE,
    TRI_TOUR_COVER,    /* stops after the cover page, and makes only the runs needed so far */
    TRI_TOUR_VERIFIED, /* the whole, and its claims are checked */
};

/* Makes the lesson's runs, and blocks meanwhile: for milliseconds with scenarios, and up to a few
 * seconds with samples. Can be called on any thread. `cancel` may be nullptr. */
struct tri_tour *tri_tour_new(struct tri_lesson *lesson, enum tri_tour_extent extent,
                              GCancellable *cancel, GError **error);
void tri_tour_free(struct tri_tour *tour);

typedef struct tri_lesson TriLesson;
typedef struct tri_catalog TriCatalog;
typedef struct tri_tour TriTour;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriLesson, tri_lesson_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriCatalog, tri_catalog_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriTour, tri_tour_free)
