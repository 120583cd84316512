/* cli/run.c: `tricolor run`. Everything that can be refused is refused before anything starts. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/go_program.h"
#include "cli/program.h"
#include "cli/relay.h"
#include "cli/settings.h"
#include "cli/subject.h"
#include "samples/catalog.h"
#include "samples/recordings/recordings.h"

struct job {
    GPtrArray *chosen;
    char *output, *size;
    gboolean live, list, go;

    /* What to run: one of these two. */
    GStrv program;
    struct cli_subject *subject;
    const char *input; /* the file that -o must spare */
};

static void job_clear(struct job *job)
{
    g_ptr_array_unref(job->chosen);
    g_free(job->output);
    g_free(job->size);
    g_strfreev(job->program);
    g_clear_pointer(&job->subject, cli_subject_free);
}

static int list_choices(void)
{
    printf("Samples:\n");
    for (size_t i = 0; i < tri_sample_count; i++)
        printf("  %-12s %s\n", tri_samples[i].name, tri_samples[i].summary);
    printf("Scenarios:\n");
    g_auto(GStrv) names = tri_scenario_list_shipped();
    for (char **name = names; *name; name++) {
        g_autoptr(TriScenario) scenario = tri_scenario_load(*name, nullptr);
        printf("  %-28s %s\n", *name, scenario ? tri_scenario_title(scenario) : "");
    }
    return CLI_OK;
}

static int choose_sample(struct job *job, const struct tri_sample *sample, const char *file)
{
    if (file && (job->size || access(file, R_OK) != 0)) {
        cli_say("%s: %s", file, job->size ? "give either a file or --size" : g_strerror(errno));
        return CLI_BAD_INPUT;
    }
    if (job->size && !g_ascii_string_to_unsigned(job->size, 10, 0, INT64_MAX, nullptr, nullptr)) {
        cli_say("--size takes a whole number, not '%s'", job->size);
        return CLI_BAD_INPUT;
    }
    char *path = tri_sample_path(sample);
    if (!path) {
        cli_say("the sample '%s' was not built or installed along with tricolor", sample->name);
        return CLI_BAD_INPUT;
    }
    if (job->live && !job->size && !file) {
        job->size = g_strdup_printf("%" PRId64, sample->watch_size);
        cli_say("running %s at --size %s, which is small enough to watch", sample->name, job->size);
    }
    job->program = g_new0(char *, 3);
    job->program[0] = path;
    job->program[1] = file ? g_canonicalize_filename(file, nullptr) : g_steal_pointer(&job->size);
    job->input = file ?: path;
    if (!cli_settings_find(job->chosen, "title"))
        g_ptr_array_add(job->chosen, g_strconcat("title=", sample->name, nullptr));
    return CLI_OK;
}

static int choose_file(struct job *job, const char *what)
{
    if (!g_str_equal(what, "-") && !g_file_test(what, G_FILE_TEST_EXISTS) &&
        !tri_scenario_is_shipped(what) && !tri_shipped_recording_find(what)) {
        cli_say("there is no sample, scenario or file called '%s'. `tricolor run --list` names "
                "the samples and scenarios; a program goes after --.",
                what);
        return CLI_BAD_INPUT;
    }
    g_autoptr(GError) error = nullptr;
    job->input = what;
    job->subject = cli_subject_open(what, &error);
    if (!job->subject) {
        cli_fail(error);
        if (g_file_test(what, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(what, G_FILE_TEST_IS_DIR))
            cli_say("if it is a program, it goes after --: tricolor run -- %s", what);
        return CLI_BAD_INPUT;
    }
    if (job->subject->recording) {
        cli_say("%s is a recording, so it has run already. To open it: tricolor view %s",
                job->subject->name, what);
        return CLI_BAD_INPUT;
    }
    return CLI_OK;
}

static int choose(const struct cli_command *command, struct job *job, char **operands)
{
    const char *what = operands[0];
    if (what && job->program)
        return cli_misuse(command, "give either '%s' or a program after --, not both", what);
    if (!what && !(job->program && job->program[0]))
        return cli_misuse(command, "run what? `tricolor run --list` shows some choices");

    if (what && job->go)
        return cli_misuse(command, "--go is for a program after --");

    const struct tri_sample *sample = what ? tri_sample_find(what) : nullptr;
    if (what && operands[1] && !(sample && sample->takes_file))
        return cli_misuse(command, "'%s' is one argument too many", operands[1]);
    if (sample)
        return choose_sample(job, sample, operands[1]);
    if (job->size)
        return cli_misuse(command, "--size is only for samples");
    if (what)
        return choose_file(job, what);
    job->input = job->program[0];
    if (g_str_equal(job->input, "go") && g_strcmp0(job->program[1], "run") == 0)
        return cli_misuse(command, "`go run` would log the compiler's collections too; use `go "
                                   "build`, then name the program");
    job->go = job->go || cli_is_go_program(job->input);
    return CLI_OK;
}

static int run_subject(const struct job *job, int trace_fd)
{
    struct tri_stats stats;
    int status = cli_subject_run(job->subject, job->chosen, trace_fd, &stats);
    if (status != CLI_BAD_INPUT) {
        printf("cycles=%" PRIu64 " restarts=%" PRIu64 " marked_objects=%" PRIu64
               " marked_bytes=%" PRIu64 "\n",
               stats.cycles, stats.restarts, stats.marked_objects, stats.marked_bytes);
        (void)fflush(stdout); /* now, not when the window is closed */
    }
    return status;
}

static int start(const struct job *job, int trace_fd)
{
    if (job->go)
        return cli_run_go_program(job->program, job->chosen, trace_fd);
    return job->program ? cli_run_program(job->program, job->chosen, trace_fd)
                        : run_subject(job, trace_fd);
}

static int record(const struct job *job)
{
    g_autoptr(GError) error = nullptr;
    struct cli_relay *relay = cli_relay_new(job->output, job->input, job->live, &error);
    if (!relay)
        return cli_fail(error);
    /* The relay has its own copy of standard output, and nothing else may write there. */
    if (g_strcmp0(job->output, "-") == 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);

    int status = start(job, cli_relay_fd(relay));
    bool recorded;
    int relay_status = cli_relay_finish(relay, &recorded);
    if (status == CLI_OK && !recorded && job->go) {
        cli_say("%s ended before its first collection, so there is nothing to record", job->input);
        return CLI_FAULT;
    }
    if (status == CLI_OK && !recorded) {
        cli_say("%s recorded nothing: it made no heap, ignores its environment, or is not linked "
                "to libtricolor. If it starts a Go program, add --go.",
                job->input);
        return CLI_BAD_INPUT;
    }
    return status != CLI_OK ? status : relay_status;
}

/* Cuts `args` at the first "--", and returns what followed it, or nullptr if there is none. */
static GStrv take_program(char **args)
{
    for (; *args; args++) {
        if (g_str_equal(*args, "--")) {
            *args = nullptr;
            return g_strdupv(args + 1);
        }
    }
    return nullptr;
}

static int run(const struct cli_command *command, char **args)
{
    [[gnu::cleanup(job_clear)]] struct job job = {
        .chosen = g_ptr_array_new_with_free_func(g_free),
        .program = take_program(args),
    };
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &job.output,
         "Record to a file, or to standard output", "FILE|-"},
        {"live", 0, 0, G_OPTION_ARG_NONE, &job.live, "Watch it in the window", nullptr},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &job.size, "The size of a sample", "N"},
        {"go", 0, 0, G_OPTION_ARG_NONE, &job.go, "The program is a script that starts a Go program",
         nullptr},
        {"list", 0, 0, G_OPTION_ARG_NONE, &job.list, "List the samples and scenarios", nullptr},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) what = cli_parse(command, args, entries, cli_settings_options(job.chosen), 0, 2);
    if (!what)
        return CLI_BAD_INPUT;
    if (job.list)
        return list_choices();
    int status = choose(command, &job, what);
    if (status != CLI_OK)
        return status;
    return job.output || job.live ? record(&job) : start(&job, -1);
}

const struct cli_command cli_run_command = {
    .name = "run",
    .operands = "SAMPLE [FILE] | SCENARIO | HEAP-DUMP | -- PROGRAM [ARGUMENTS]",
    .summary = "Run a sample, a scenario, a Go heap dump or your own program, in C or Go.",
    .details =
        "Without -o or --live nothing is recorded. The detail is objects, or graph for\n"
        "scenarios and heap dumps. A Go program runs on Go's own collector, and its\n"
        "recording is its gctrace log.\n\n"
        "Releases:   go1.0 go1.3 go1.5 go1.7 go1.8 go1.12 go1.24 go1.26\n"
        "Safeguards: deletion-barrier insertion-barrier allocate-black ragged-flush flushed-work\n"
        "            global-check recheck weak-gate weak-shade barrier-first tiny-mark\n"
        "            span-release-order\n\n"
        "Examples:\n"
        "  tricolor run trees --live\n"
        "  tricolor run trees --size 12 --collector go1.5 --detail phases -o trees.tri\n"
        "  tricolor run steal.scenario --without deletion-barrier -o - | tricolor check -\n"
        "  tricolor run heap.dump --marker object --seed 1 -o heap.tri\n"
        "  tricolor run --gogc 50 --set gctrace=1 -- ./server --port 8080\n"
        "  tricolor run --live --memory-limit 512MiB -- ./go-service\n",
    .main = run,
};
