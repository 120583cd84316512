/* gui/model/job.h: the arguments of one `tricolor run`, kept so that it can run again with another
 * collector. Jobs come only from the user's choices, never from the contents of a recording. */
#pragma once

#include <glib.h>

struct tri_job;

/* `args` is what would follow `tricolor run`. */
struct tri_job *tri_job_new(const char *const *args);
struct tri_job *tri_job_copy(const struct tri_job *job);
void tri_job_free(struct tri_job *job);

/* What is run, if it is not a program: a sample's name, or a file. */
const char *tri_job_subject(const struct tri_job *job);

/* Whether it starts the user's own program, which the window neither repeats nor ends. */
const char *tri_job_program(const struct tri_job *job); /* its name, or nullptr */

/* Options are named without their dashes. A nullptr value stands for any. */
gboolean tri_job_has(const struct tri_job *job, const char *option, const char *value);
void tri_job_remove(struct tri_job *job, const char *option, const char *value);
void tri_job_add(struct tri_job *job, const char *option, const char *value);
void tri_job_set(struct tri_job *job, const char *option, const char *value);

/* The whole command, which writes the recording to its standard output. */
GStrv tri_job_argv(const struct tri_job *job, const char *tricolor);

typedef struct tri_job TriJob;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriJob, tri_job_free)
