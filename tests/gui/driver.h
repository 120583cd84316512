/* tests/gui/driver.h: a real window, driven from outside by xdotool and watched from inside.
 *
 * Nothing here sleeps for a fixed time: a test says what it waits for. */
#pragma once

#include "gui/widgets/banner.h"
#include "gui/window/window.h"

extern TriWindow *window;
extern TriDeck *deck;

/* Runs the main loop until the condition holds, and fails the test if it never does. */
#define AWAIT(condition)                                        \
    for (gint64 began_ = g_get_monotonic_time(); !(condition);) \
    keep_waiting(began_, G_STRLOC ": " #condition)
void keep_waiting(gint64 began, const char *what);

/* Each test has a folder of its own, and starts with nothing remembered. */
void add_test(const char *path, void (*test)(void));
char *test_path(const char *name);
char *write_file(const char *name, const char *text, gssize length); /* returns its path */

/* Runs `tricolor run -o NAME` with these arguments, and returns the file's path. */
char *record(const char *name, const char *arguments);

void start_window(const char *path); /* returns at once */
void open_window(const char *path);  /* returns with the whole recording read and drawn */
void close_window(void);
void choose_language(const char *language); /* returns with the new window */
void await_recording(void);

/* These go to the topmost dialog, or else the window, and return once they have been handled. */
void press(const char *keys); /* xdotool's names, with spaces between */
void type(const char *text);
void enter(const char *text);                                            /* and then Return */
void point_at(GtkWidget *widget, struct tri_xy place, const char *then); /* such as "click 1" */
void choose_file(const char *path);

GtkWindow *dialog(void); /* the topmost, or nullptr */

/* The first label on the screen that contains the text, or nullptr. */
GtkWidget *find_label(void *root, const char *text);
void click(GtkWidget *widget);

uint64_t position(void);
const struct tri_step *step_on(int side);
TriViewArea *area(enum tri_view view);
gboolean is_shown(enum tri_view view);

/* Where the view last drew the thing; the test fails if it did not. */
struct tri_xy place_of(enum tri_view view, struct tri_thing thing);
struct tri_thing object_called(const char *name);

void add_story_tests(void);
void add_file_tests(void);
void add_live_tests(void);
void add_hall_tests(void);
void add_analysis_tests(void);
void add_course_tests(void);
void forget_student(void); /* the course's progress and drafts */
