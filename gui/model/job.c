#include "gui/model/job.h"

#include <string.h>

struct tri_job {
    GPtrArray *args; /* an option and its value are always two entries */
    GStrv program;   /* what followed "--", or nullptr */
};

static struct tri_job *job_new_empty(void)
{
    struct tri_job *job = g_new0(struct tri_job, 1);
    job->args = g_ptr_array_new_with_free_func(g_free);
    return job;
}

struct tri_job *tri_job_new(const char *const *args)
{
    struct tri_job *job = job_new_empty();
    for (; *args; args++) {
        if (g_str_equal(*args, "--")) {
            job->program = g_strdupv((GStrv)args + 1);
            break;
        }
        const char *equals = g_str_has_prefix(*args, "--") ? strchr(*args, '=') : nullptr;
        if (equals)
            g_ptr_array_add(job->args, g_strndup(*args, (gsize)(equals - *args)));
        g_ptr_array_add(job->args, g_strdup(equals ? equals + 1 : *args));
    }
    return job;
}

struct tri_job *tri_job_copy(const struct tri_job *job)
{
    struct tri_job *copy = job_new_empty();
    for (guint i = 0; i < job->args->len; i++)
        g_ptr_array_add(copy->args, g_strdup(job->args->pdata[i]));
    copy->program = g_strdupv(job->program);
    return copy;
}

void tri_job_free(struct tri_job *job)
{
    g_ptr_array_unref(job->args);
    g_strfreev(job->program);
    g_free(job);
}

const char *tri_job_subject(const struct tri_job *job)
{
    return job->args->pdata[0];
}

const char *tri_job_program(const struct tri_job *job)
{
    return job->program ? job->program[0] : nullptr;
}

static gboolean find_option(const struct tri_job *job, const char *option, const char *value,
                            guint *at)
{
    for (*at = 0; *at + 1 < job->args->len; ++*at) {
        const char *arg = job->args->pdata[*at];
        if (g_str_has_prefix(arg, "--") && g_str_equal(arg + 2, option) &&
            (!value || g_str_equal(job->args->pdata[*at + 1], value)))
            return TRUE;
    }
    return FALSE;
}

gboolean tri_job_has(const struct tri_job *job, const char *option, const char *value)
{
    guint at;
    return find_option(job, option, value, &at);
}

void tri_job_remove(struct tri_job *job, const char *option, const char *value)
{
    guint at;
    while (find_option(job, option, value, &at))
        g_ptr_array_remove_range(job->args, at, 2);
}

void tri_job_add(struct tri_job *job, const char *option, const char *value)
{
    g_ptr_array_add(job->args, g_strconcat("--", option, nullptr));
    g_ptr_array_add(job->args, g_strdup(value));
}

void tri_job_set(struct tri_job *job, const char *option, const char *value)
{
    tri_job_remove(job, option, nullptr);
    tri_job_add(job, option, value);
}

GStrv tri_job_argv(const struct tri_job *job, const char *tricolor)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, tricolor, "run", "-o", "-", nullptr);
    for (guint i = 0; i < job->args->len; i++)
        g_strv_builder_add(argv, job->args->pdata[i]);
    if (job->program) {
        g_strv_builder_add(argv, "--");
        g_strv_builder_addv(argv, (const char **)job->program);
    }
    return g_strv_builder_end(argv);
}
