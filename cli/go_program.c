/* cli/go_program.c: Go prints gctrace lines on standard error, among the program's own. A thread
 * takes them out and passes the rest on, so the log holds none of the program's text. */
#include "cli/go_program.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/settings.h"
#include "trace/analysis/findings.h"
#include "trace/go/gctrace/line.h"
#include "trace/go/import.h"

#define TIMER_LINE "GC forced\n"

struct sieve {
    int from, log_fd;
    int copy_fd; /* of the log, for the verdict */
    bool heard;
};

bool cli_is_go_program(const char *name)
{
    /* Go's linker writes this mark. It is put together here, so that this program lacks it. */
    g_autofree char *mark = g_strconcat("\xff Go buildinf", ":", nullptr);
    g_autofree char *path = g_find_program_in_path(name);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, nullptr) : nullptr;
    return file && g_mapped_file_get_length(file) &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), mark,
                  strlen(mark));
}

/* Where the runtime's part of a whole line begins, which is its end if there is none. */
static const char *runtime_part(const char *line, const char *end)
{
    if (end - line == strlen(TIMER_LINE) && memcmp(line, TIMER_LINE, strlen(TIMER_LINE)) == 0)
        return line;
    for (const char *at = line; (at = memmem(at, (size_t)(end - at), "gc ", 3)); at++) {
        const char *rest = at;
        struct tri_gc_line parsed;
        if (tri_gc_line_read(&rest, end, false, &parsed) == TRI_GC_LINE && end - rest <= 1)
            return at;
    }
    return end;
}

/* The same for a line without its end yet. The rest is passed on, so a prompt shows at once. */
static const char *possible_runtime_part(const char *line, const char *end)
{
    size_t size = (size_t)(end - line);
    if (strncmp(line, "gc ", size) == 0 || strncmp(line, TIMER_LINE, size) == 0)
        return line;
    for (const char *at = end - MIN(size, TRI_GC_LINE_MAX_BYTES);
         (at = memmem(at, (size_t)(end - at), "gc ", 3)); at++)
        if (at + 3 == end || g_ascii_isdigit(at[3]))
            return at;
    return end;
}

static void sift(struct sieve *sieve, GString *text)
{
    const char *line = text->str, *end = text->str + text->len;
    for (const char *next; (next = memchr(line, '\n', (size_t)(end - line))); line = next) {
        const char *ours = runtime_part(line, ++next);
        cli_write_all(STDERR_FILENO, line, (size_t)(ours - line));
        cli_write_all(sieve->copy_fd, ours, (size_t)(next - ours));
        if (sieve->log_fd >= 0)
            cli_write_all(sieve->log_fd, ours, (size_t)(next - ours));
        sieve->heard |= ours < next;
    }
    const char *held = possible_runtime_part(line, end);
    cli_write_all(STDERR_FILENO, line, (size_t)(held - line));
    g_string_erase(text, 0, held - text->str);
}

static void *listen_to_program(void *data)
{
    struct sieve *sieve = data;
    g_autoptr(GString) text = g_string_new(nullptr);
    char bytes[1 << 16];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(sieve->from, bytes, sizeof bytes))) > 0;)
        sift(sieve, g_string_append_len(text, bytes, size));
    cli_write_all(STDERR_FILENO, text->str, text->len);
    return nullptr;
}

static GStrv set_number(GStrv environment, const char *variable, int64_t value)
{
    g_autofree char *text = value == TRI_OFF ? g_strdup("off") : g_strdup_printf("%" PRId64, value);
    return g_environ_setenv(environment, variable, text, TRUE);
}

/* nullptr after a message. */
static GStrv environment_for(const GPtrArray *chosen)
{
    struct tri_settings settings;
    tri_settings_init(&settings);
    cli_settings_apply(chosen, &settings, nullptr);
    g_auto(GStrv) environment = g_get_environ();
    for (unsigned i = 0; i < chosen->len; i++) {
        const char *setting = chosen->pdata[i];
        if (g_str_has_prefix(setting, "gogc=")) {
            environment = set_number(environment, "GOGC", settings.gogc);
        } else if (g_str_has_prefix(setting, "memory-limit=")) {
            environment = set_number(environment, "GOMEMLIMIT", settings.memory_limit);
        } else if (g_str_has_prefix(setting, "procs=")) {
            environment = set_number(environment, "GOMAXPROCS", settings.procs);
        } else if (!g_str_equal(setting, "detail=phases")) {
            cli_say("a Go program runs on Go's own collector, so %s cannot apply; it takes --gogc, "
                    "--memory-limit and --procs",
                    setting);
            return nullptr;
        }
    }
    const char *debug = g_environ_getenv(environment, "GODEBUG") ?: "";
    g_autofree char *tracing = g_strconcat(debug, *debug ? "," : "", "gctrace=1", nullptr);
    return g_environ_setenv(g_steal_pointer(&environment), "GODEBUG", tracing, TRUE);
}

/* Takes over `fd`. */
static void say_verdict(int fd, const char *name)
{
    g_autoptr(TriInput) log = tri_input_open_fd(fd, name, nullptr, nullptr);
    g_autoptr(TriInput) events = log ? tri_go_import(log, nullptr, nullptr) : nullptr;
    g_autoptr(TriAnalysis) analysis =
        events ? tri_analyse(events, TRI_ALL_TIME, nullptr, nullptr) : nullptr;
    if (!analysis)
        return;
    g_autoptr(GArray) findings = tri_diagnose(analysis);
    g_autofree char *verdict = tri_verdict(analysis, findings);
    cli_say("%s", verdict);
    for (guint i = 0; i < findings->len; i++) {
        const struct tri_diagnosis *finding = &g_array_index(findings, struct tri_diagnosis, i);
        cli_say("%s [%s]", finding->title, finding->id);
    }
}

int cli_run_go_program(char **argv, const GPtrArray *chosen, int log_fd)
{
    g_auto(GStrv) environment = environment_for(chosen);
    if (!environment)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    int ends[2], copy_fd = tri_spool_new(&error);
    if (copy_fd < 0 || !g_unix_open_pipe(ends, FD_CLOEXEC, &error))
        return cli_fail(error);

    struct sieve sieve = {ends[0], log_fd, copy_fd, false};
    GThread *thread = g_thread_new("sieve", listen_to_program, &sieve);
    int status = cli_run_with(argv, environment, ends[1], STDERR_FILENO);
    close(ends[1]);
    g_thread_join(thread);
    close(ends[0]);
    if (sieve.heard)
        say_verdict(copy_fd, argv[0]);
    else
        close(copy_fd);
    return status;
}
