/* tests/bench/main.c: run the plan in rounds, so that a busy moment hits every contender alike. */
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <math.h>

static int round_count = 3;
static gboolean smoke;
static GStrv chosen;

static const GOptionEntry options[] = {
    {"rounds", 'r', 0, G_OPTION_ARG_INT, &round_count, "Run everything N times (3)", "N"},
    {"smoke", 0, 0, G_OPTION_ARG_NONE, &smoke, "Use tiny sizes, only to see that everything runs",
     nullptr},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &chosen, nullptr, "[NAME...]"},
    G_OPTION_ENTRY_NULL,
};

static GStrv list_groups(void)
{
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    for (size_t i = 0; i < run_count; i++)
        if (i == 0 || !g_str_equal(runs[i].group, runs[i - 1].group))
            g_strv_builder_add(groups, runs[i].group);
    return g_strv_builder_end(groups);
}

static bool parse_arguments(int argc, char **argv)
{
    g_auto(GStrv) groups = list_groups();
    g_autofree char *names = g_strjoinv(" ", groups);
    g_autofree char *summary = g_strdup_printf(
        "Measures Tricolor against Go and Boehm. Names, all by default:\n  %s", names);
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, options, nullptr);

    g_autoptr(GError) error = nullptr;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("bench: %s\n", error->message);
        return false;
    }
    if (round_count < 1) {
        g_printerr("bench: --rounds must be at least 1\n");
        return false;
    }
    for (char **name = chosen; name && *name; name++) {
        if (!g_strv_contains((const char *const *)groups, *name)) {
            g_printerr("bench: nothing is named \"%s\"; choose from: %s\n", *name, names);
            return false;
        }
    }
    return true;
}

/* A group that begins with Go has its input made by Go. */
static bool needs_go(const struct run *run)
{
    const struct run *first = run;
    while (first > runs && g_str_equal(first[-1].group, run->group))
        first--;
    return g_str_equal(run->contender, "go") || g_str_equal(first->contender, "go");
}

/* A twin that did other work proves nothing. Counts of objects differ by the runtimes' own. */
static bool agrees_with_tricolor(GHashTable *round, const struct run *run)
{
    enum { RUNTIME_OBJECTS = 2 }; /* Tricolor's channel and wait group */
    double check = figure(round, "%s/%s/check", run->name, run->contender);
    double objects = figure(round, "%s/%s/objects", run->name, run->contender);
    if (fabs(check - figure(round, "%s/tricolor/check", run->name)) > 0 ||
        objects + RUNTIME_OBJECTS < figure(round, "%s/tricolor/objects", run->name)) {
        g_printerr("bench: %s, %s: it did not do the same work as Tricolor\n", run->name,
                   run->contender);
        return false;
    }
    return true;
}

static bool is_among(const struct run *run, const char *const *patterns)
{
    g_autofree char *name = g_strjoin("/", run->name, run->contender, nullptr);
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, name))
            return true;
    return false;
}

static bool is_due(const struct run *run, int pass)
{
    if (is_among(run, runs_once))
        return pass == 0;
    return pass % OFTEN == 0 || (!smoke && is_among(run, runs_often));
}

static bool run_pass(int pass, const GPtrArray *rounds, const struct places *places)
{
    GHashTable *round = rounds->pdata[pass];
    bool sound = true;
    for (const struct run *run = runs; run < runs + run_count; run++) {
        if (chosen && !g_strv_contains((const char *const *)chosen, run->group))
            continue;
        if (pass > 0 && pass % OFTEN == 0 && is_among(run, runs_once))
            round_carry(round, rounds->pdata[0], run);
        if (!is_due(run, pass) || (!places->go_twins && needs_go(run)))
            continue;
        g_autoptr(GError) error = nullptr;
        if (!measure(run, smoke ? run->smoke_size : run->size, places, round, &error))
            g_printerr("%s\n", error->message);
        sound &= !error && agrees_with_tricolor(round, run);
    }
    return sound;
}

static void remove_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, nullptr);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, nullptr);
        g_remove(file);
    }
    g_rmdir(path);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_set_prgname("./dev bench");
    if (!parse_arguments(argc, argv))
        return 2;
    g_autoptr(GError) error = nullptr;
    g_autofree char *tmp = g_dir_make_tmp("tricolor-bench-XXXXXX", &error);
    if (!tmp) {
        g_printerr("bench: %s\n", error->message);
        return 1;
    }
    struct places places = {.build = BUILD_FOLDER, .tmp = tmp};
    build_go_twins(&places);

    bool sound = true;
    g_autoptr(GPtrArray) rounds =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (int pass = 0; pass < round_count * OFTEN; pass++) {
        if (pass % OFTEN == 0)
            g_printerr("Round %d of %d\n", pass / OFTEN + 1, round_count);
        g_ptr_array_add(rounds, round_new());
        sound &= run_pass(pass, rounds, &places);
    }
    remove_folder(tmp);
    g_free(places.go_twins);

    print_setting(round_count);
    print_goals(rounds, !smoke);
    print_figures(rounds);
    return sound ? 0 : 1;
}
