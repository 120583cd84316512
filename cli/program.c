/* cli/program.c: settings travel in the environment, and the recording through a descriptor. */
#include "cli/program.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/settings.h"

/* Above the descriptors that a wrapper written for the shell can redirect. */
enum { CHILD_TRACE_FD = 63 };

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT};
static volatile sig_atomic_t child;

/* The program decides what a signal means, and we stay to save the end of its recording. What
 * comes from the terminal has reached it already. */
static void pass_on(int number, siginfo_t *info, [[maybe_unused]] void *context)
{
    int saved = errno;
    if (info->si_code != SI_KERNEL)
        kill(child, number);
    errno = saved;
}

static int wait_for(GPid pid)
{
    struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction before[G_N_ELEMENTS(passed_signals)];
    child = pid;
    for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++)
        sigaction(passed_signals[i], &passing, &before[i]);
    int ending = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &ending, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++)
        sigaction(passed_signals[i], &before[i], nullptr);
    return ending;
}

static GStrv environment_for(const GPtrArray *chosen, bool records)
{
    GStrv environment = g_environ_unsetenv(g_get_environ(), "TRICOLOR_TRACE");
    environment = g_environ_unsetenv(environment, "TRICOLOR_TRACE_FD");
    if (records) {
        g_autofree char *fd = g_strdup_printf("%d", CHILD_TRACE_FD);
        environment = g_environ_setenv(environment, "TRICOLOR_TRACE_FD", fd, TRUE);
    }
    return cli_settings_export(chosen, environment);
}

int cli_run_program(char **argv, const GPtrArray *chosen, int trace_fd)
{
    g_auto(GStrv) environment = environment_for(chosen, trace_fd >= 0);
    return cli_run_with(argv, environment, trace_fd, CHILD_TRACE_FD);
}

int cli_run_with(char **argv, char **environment, int fd, int child_fd)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    g_autoptr(GError) error = nullptr;
    GPid pid;
    if (!g_spawn_async_with_pipes_and_fds(
            nullptr, (const char *const *)argv, (const char *const *)environment, flags, nullptr,
            nullptr, -1, -1, -1, &fd, &child_fd, fd >= 0, &pid, nullptr, nullptr, nullptr, &error))
        return cli_fail(error);

    int ending = wait_for(pid);
    if (WIFEXITED(ending))
        return WEXITSTATUS(ending);
    cli_say("%s was ended by a signal: %s", argv[0], g_strsignal(WTERMSIG(ending)));
    return 128 + WTERMSIG(ending);
}
