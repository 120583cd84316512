/* cli/relay.c: a thread that copies a pipe to its destinations. */
#include "cli/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/window.h"

/* Room enough that the program does not wait while the window starts. */
enum { PIPE_BYTES = 1 << 20 };

struct cli_relay {
    int pipe[2];
    GThread *thread;
    bool recorded;
    int status;

    struct cli_output output; /* its path is nullptr if there is none */
    bool output_lost;

    char *window; /* the program's path, or nullptr */
    GPid window_pid;
    int window_fd; /* -1 unless the window is listening */
};

static void give_up(struct cli_relay *relay, const GError *error)
{
    cli_fail(error);
    relay->status = CLI_FAULT;
}

static void to_output(struct cli_relay *relay, const char *bytes, size_t size)
{
    g_autoptr(GError) error = nullptr;
    if (cli_output_begin(&relay->output, &error)) {
        if (cli_write_all(relay->output.fd, bytes, size))
            return;
        if (errno == EPIPE) /* no fault: a reader may leave when it has seen enough */
            cli_say("the reader has closed the pipe, so the rest of the run is not recorded");
        else
            cli_output_failed(&relay->output, &error);
    }
    relay->output_lost = true;
    if (error)
        give_up(relay, error);
}

static void open_window(struct cli_relay *relay)
{
    g_autoptr(GError) error = nullptr;
    if (g_spawn_async_with_pipes(nullptr, (char *[]){relay->window, (char *)"-", nullptr}, nullptr,
                                 G_SPAWN_DO_NOT_REAP_CHILD, nullptr, nullptr, &relay->window_pid,
                                 &relay->window_fd, nullptr, nullptr, &error))
        fcntl(relay->window_fd, F_SETPIPE_SZ, PIPE_BYTES);
    else
        give_up(relay, error);
}

static void leave_window(struct cli_relay *relay)
{
    if (relay->window_fd >= 0)
        close(relay->window_fd);
    relay->window_fd = -1;
}

static void *copy(void *data)
{
    struct cli_relay *relay = data;
    char bytes[1 << 16];
    ssize_t size;
    while ((size = TEMP_FAILURE_RETRY(read(relay->pipe[0], bytes, sizeof bytes))) > 0) {
        if (relay->window && !relay->recorded)
            open_window(relay);
        relay->recorded = true;
        if (relay->output.path && !relay->output_lost)
            to_output(relay, bytes, (size_t)size);
        if (relay->window_fd >= 0 && !cli_write_all(relay->window_fd, bytes, (size_t)size))
            leave_window(relay);
    }
    leave_window(relay);
    return nullptr;
}

/* Unlike SIG_IGN, a handler is not passed on to the programs that we start. */
static void ignore_signal([[maybe_unused]] int number)
{
}

struct cli_relay *cli_relay_new(const char *path, const char *input, bool live, GError **error)
{
    g_autofree char *window = live ? cli_find_working_window(error) : nullptr;
    g_autofree struct cli_relay *relay = g_new0(struct cli_relay, 1);
    if ((live && !window) || (path && !cli_output_open(&relay->output, path, input, error)))
        return nullptr;
    if (!g_unix_open_pipe(relay->pipe, FD_CLOEXEC, error)) {
        if (path)
            cli_output_close(&relay->output, nullptr);
        return nullptr;
    }
    fcntl(relay->pipe[1], F_SETPIPE_SZ, PIPE_BYTES);
    (void)signal(SIGPIPE, ignore_signal);
    relay->window = g_steal_pointer(&window);
    relay->window_fd = -1;
    relay->thread = g_thread_new("relay", copy, relay);
    return g_steal_pointer(&relay);
}

int cli_relay_fd(const struct cli_relay *relay)
{
    return relay->pipe[1];
}

int cli_relay_finish(struct cli_relay *relay, bool *recorded)
{
    close(relay->pipe[1]);
    g_thread_join(relay->thread);
    close(relay->pipe[0]);

    g_autoptr(GError) error = nullptr;
    if (relay->output.path && !cli_output_close(&relay->output, &error))
        give_up(relay, error);

    /* A window that could not open has said why. One that was killed counts as closed. */
    int ending = 0;
    if (relay->window_pid)
        TEMP_FAILURE_RETRY(waitpid(relay->window_pid, &ending, 0));
    int status = MAX(relay->status, WIFEXITED(ending) ? WEXITSTATUS(ending) : CLI_OK);

    *recorded = relay->recorded;
    g_free(relay->window);
    g_free(relay);
    return status;
}
