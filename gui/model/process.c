#include "gui/model/process.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_COMPLAINT_BYTES = 4096 };

struct tri_process {
    GPid pid;
    guint watch; /* 0 once it has ended */
    int output;
    int messages; /* a file in memory, or -1 for the user's program: see [unharmed] */
    char *complaint;
};

static const char *command = "tricolor";

void tri_process_set_command(const char *tricolor)
{
    command = g_intern_string(tricolor);
}

static char *read_last_messages(int fd)
{
    char text[MAX_COMPLAINT_BYTES];
    off_t size = lseek(fd, 0, SEEK_END);
    ssize_t length = pread(fd, text, sizeof text, MAX(size - MAX_COMPLAINT_BYTES, 0));
    if (length <= 0)
        return nullptr;
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(text, length));
    return g_strdup(g_str_has_prefix(valid, "tricolor: ") ? valid + strlen("tricolor: ") : valid);
}

static char *describe_failure(const struct tri_process *process, int status)
{
    /* `tricolor run` reports a program's signal as a shell does. */
    int fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    if (fatal_signal > 0 && fatal_signal < NSIG)
        return g_strdup_printf(_("The program was ended by a signal: %s."),
                               g_strsignal(fatal_signal));
    char *messages = process->messages >= 0 ? read_last_messages(process->messages) : nullptr;
    if (messages)
        return messages;
    return g_strdup_printf(_("The program exited with status %d."), WEXITSTATUS(status));
}

static void on_exit_status([[maybe_unused]] GPid pid, int status, gpointer data)
{
    struct tri_process *process = data;
    process->watch = 0;
    if (!g_spawn_check_wait_status(status, nullptr))
        process->complaint = describe_failure(process, status);
}

/* Runs in the child, before exec. See [unharmed]. */
static void detach([[maybe_unused]] gpointer data)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGCONT);
}

static gboolean program_exists(const char *program, GError **error)
{
    g_autofree char *found = g_find_program_in_path(program);
    if (!found)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
                    _("There is no program called “%s”, or it is not executable."), program);
    return found != nullptr;
}

struct tri_process *tri_process_start(const struct tri_job *job, GError **error)
{
    const char *program = tri_job_program(job);
    if (program && !program_exists(program, error))
        return nullptr;

    struct tri_process *process = g_new0(struct tri_process, 1);
    process->output = -1;
    process->messages = program ? -1 : memfd_create("messages", MFD_CLOEXEC);
    g_auto(GStrv) argv = tri_job_argv(job, command);
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN;
    if (!g_spawn_async_with_pipes_and_fds(nullptr, (const char *const *)argv, nullptr, flags,
                                          detach, nullptr, -1, -1, process->messages, nullptr,
                                          nullptr, 0, &process->pid, nullptr, &process->output,
                                          nullptr, error)) {
        tri_process_free(process);
        return nullptr;
    }
    process->watch = g_child_watch_add(process->pid, on_exit_status, process);
    return process;
}

static void reap([[maybe_unused]] GPid pid, [[maybe_unused]] int status,
                 [[maybe_unused]] gpointer data)
{
}

void tri_process_free(struct tri_process *process)
{
    if (process->watch) {
        if (process->messages >= 0)
            kill(-process->pid, SIGTERM);
        tri_process_hold(process, FALSE);
        g_source_set_callback(g_main_context_find_source_by_id(nullptr, process->watch),
                              G_SOURCE_FUNC(reap), nullptr, nullptr);
    }
    if (process->output >= 0)
        close(process->output);
    if (process->messages >= 0)
        close(process->messages);
    g_free(process->complaint);
    g_free(process);
}

int tri_process_take_output(struct tri_process *process)
{
    return g_steal_fd(&process->output);
}

gboolean tri_process_is_running(const struct tri_process *process)
{
    return process->watch != 0;
}

void tri_process_hold(struct tri_process *process, gboolean held)
{
    if (process->watch)
        kill(-process->pid, held ? SIGSTOP : SIGCONT);
}

const char *tri_process_complaint(const struct tri_process *process)
{
    return process->complaint;
}
