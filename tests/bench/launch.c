/* tests/bench/launch.c: start one run in a clean environment and collect its figures. */
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define GO_VERSION "go1.26.2"

/* Settings in the caller's environment would reach one contender and not the others. */
static GStrv clean_environment(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_regex_match_simple("^(TRICOLOR_|GC_|GO(GC|MEMLIMIT|DEBUG|EXPERIMENT|FLAGS)$)", *name,
                                 0, 0))
            environment = g_environ_unsetenv(environment, *name);
    environment = g_environ_setenv(environment, "GOTOOLCHAIN", "local", TRUE);
    return g_environ_setenv(environment, "GOMAXPROCS", "2", TRUE);
}

static char *output_of(const char *const *argv)
{
    g_auto(GStrv) environment = clean_environment();
    g_autofree char *output = nullptr;
    int status;
    if (!g_spawn_sync(nullptr, (char **)argv, environment, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                      &output, nullptr, &status, nullptr) ||
        status != 0)
        return nullptr;
    return g_strchomp(g_steal_pointer(&output));
}

static const char *go_command(void)
{
    return g_getenv("TRICOLOR_GO") ?: "go";
}

void build_go_twins(struct places *places)
{
    const char *go = go_command();
    g_autofree char *version = output_of((const char *[]){go, "env", "GOVERSION", nullptr});
    if (g_strcmp0(version, GO_VERSION) != 0) {
        g_printerr("Going on without Go: the goals are set against " GO_VERSION
                   ", and `%s` is %s.\n"
                   "Get it from https://go.dev/dl/ or with\n"
                   "    micromamba create -y -p DIR -c conda-forge go-nocgo=1.26.2\n"
                   "and put it on PATH or name it in TRICOLOR_GO, such as DIR/bin/go.\n\n",
                   go, version ? version : "not there");
        return;
    }
    g_autofree char *twins = g_build_filename(places->tmp, "go-twins", nullptr);
    const char *source = SOURCE_FOLDER "/go";
    g_autofree char *built = output_of(
        (const char *[]){go, "-C", source, "build", "-buildvcs=false", "-o", twins, nullptr});
    if (built)
        places->go_twins = g_steal_pointer(&twins);
    else
        g_printerr("Going on without Go: its twins did not build.\n\n");
}

static void substitute(GString *command, const char *name, const char *path)
{
    g_autofree char *quoted = g_shell_quote(path);
    g_string_replace(command, name, quoted, 0);
}

static GStrv expand(const struct run *run, const char *size, const struct places *places,
                    GError **error)
{
    g_autoptr(GString) command = g_string_new(run->command);
    g_string_replace(command, "$size", size, 0);
    g_string_replace(command, "$boehm", "$build/tests/bench/boehm-twins", 0);
    if (places->go_twins)
        substitute(command, "$go", places->go_twins);
    substitute(command, "$toolchain", go_command());
    substitute(command, "$build", places->build);
    substitute(command, "$source", SOURCE_FOLDER);
    substitute(command, "$tmp", places->tmp);
    GStrv argv = nullptr;
    g_shell_parse_argv(command->str, nullptr, &argv, error);
    return argv;
}

static void take_last_line(GHashTable *round, const struct run *run, char *output)
{
    const char *newline = strrchr(g_strchomp(output), '\n');
    g_auto(GStrv) pairs = g_strsplit(newline ? newline + 1 : output, " ", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (g_strv_length(parts) == 2)
            round_set(round, run, parts[0], g_ascii_strtod(parts[1], nullptr));
    }
}

static void take_pauses(GHashTable *round, const struct run *run, const char *messages)
{
    g_autoptr(GRegex) clock =
        g_regex_new("([0-9.]+)\\+[0-9.]+\\+([0-9.]+) ms clock", 0, 0, nullptr);
    const char *const keys[] = {"first_pause_us", "last_pause_us"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GMatchInfo) match = nullptr;
        for (g_regex_match(clock, messages, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, nullptr)) {
            g_autofree char *ms = g_match_info_fetch(match, i + 1);
            double us = 1000 * g_ascii_strtod(ms, nullptr) + 0.5; /* the line cuts fractions off */
            g_array_append_val(pauses, us);
        }
        round_set(round, run, keys[i], spread_of(pauses).median);
    }
}

static void take_file_size(GHashTable *round, const struct run *run, GStrv argv,
                           const struct places *places)
{
    for (char **argument = argv; *argument; argument++) {
        const char *path = strstr(*argument, places->tmp);
        GStatBuf file;
        if (path && g_strcmp0(path, places->go_twins) != 0 && g_stat(path, &file) == 0)
            round_set(round, run, "file_bytes", (double)file.st_size);
    }
}

/* Closes a memory file and returns what was written to it. */
static char *take_text(int fd)
{
    size_t size = (size_t)MAX(lseek(fd, 0, SEEK_END), 0);
    char *text = g_malloc0(size + 1);
    if (pread(fd, text, size, 0) < 0)
        text[0] = '\0';
    close(fd);
    return text;
}

bool measure(const struct run *run, const char *size, const struct places *places,
             GHashTable *round, GError **error)
{
    g_auto(GStrv) argv = expand(run, size, places, error);
    if (!argv)
        return false;
    g_auto(GStrv) environment = clean_environment();

    /* Files and not pipes, so that this process sleeps while the other is timed. */
    int out = memfd_create("stdout", MFD_CLOEXEC), err = memfd_create("stderr", MFD_CLOEXEC);
    GPid pid;
    int status = 0;
    struct rusage usage = {};
    int64_t began = g_get_monotonic_time();
    bool started = g_spawn_async_with_fds(nullptr, argv, environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, nullptr,
                                          nullptr, &pid, -1, out, err, error);
    if (started)
        wait4(pid, &status, 0, &usage);
    int64_t ended = g_get_monotonic_time();
    g_autofree char *output = take_text(out);
    g_autofree char *messages = take_text(err);
    if (!started || !g_spawn_check_wait_status(status, error)) {
        g_prefix_error(error, "%s%s, %s: ", messages, run->name, run->contender);
        return false;
    }

    round_set(round, run, "total_ms", (ended - began) / 1e3);
    round_set(round, run, "peak_mb", usage.ru_maxrss * 1024 / 1e6);
    take_last_line(round, run, output);
    take_pauses(round, run, messages);
    take_file_size(round, run, argv, places);
    return true;
}
