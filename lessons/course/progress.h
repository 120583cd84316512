/* lessons/course/progress.h: how far a student has come, kept between runs.
 *
 * Every call goes to the file, tricolor/progress.ini in the user's state folder, so that two
 * windows do not undo each other's work. */
#pragma once

#include <glib.h>

struct tri_standing {
    bool begun, finished;
    unsigned page;            /* where to go on, from 0; the lesson may have shrunk since */
    unsigned answered, right; /* questions, going by the first answer to each */
};

/* `name` is a tri_lesson_name(), or any other key, such as "puzzle/NAME". All zero if nothing is
 * known. */
struct tri_standing tri_standing_of(const char *name);

/* The lesson of the latest tri_standing_turn_to(), or nullptr. */
char *tri_standing_latest(void);

/* These fail, and leave the file alone, if it is damaged or was written by a later release. */
bool tri_standing_turn_to(const char *name, unsigned page, GError **error);
bool tri_standing_answer(const char *name, unsigned page, bool right, GError **error);
bool tri_standing_finish(const char *name, GError **error);
bool tri_standing_forget(const char *name, GError **error);
