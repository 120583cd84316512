/* tests/bench/report.c: figures by round, their medians, and the two tables that are printed. */
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>

static const char *const contenders[] = {"tricolor", "go", "boehm"};

GHashTable *round_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void round_set(GHashTable *round, const struct run *run, const char *key, double value)
{
    g_hash_table_insert(round, g_strjoin("/", run->name, run->contender, key, nullptr),
                        g_memdup2(&value, sizeof value));
}

void round_carry(GHashTable *round, GHashTable *earlier, const struct run *run)
{
    g_autofree char *prefix = g_strjoin("/", run->name, run->contender, "", nullptr);
    GHashTableIter figures;
    g_hash_table_iter_init(&figures, earlier);
    for (void *name, *value; g_hash_table_iter_next(&figures, &name, &value);)
        if (g_str_has_prefix(name, prefix))
            round_set(round, run, (char *)name + strlen(prefix), *(double *)value);
}

double figure(GHashTable *round, const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    g_autofree char *name = g_strdup_vprintf(name_format, arguments);
    va_end(arguments);
    const double *value = g_hash_table_lookup(round, name);
    return value ? *value : NAN;
}

double goal_value(const struct goal *goal, GHashTable *round)
{
    if (goal->compute)
        return goal->compute(round);
    double bottom = goal->bottom ? figure(round, "%s", goal->bottom) : 1;
    return goal->scale * figure(round, "%s", goal->top) / bottom;
}

static int compare_values(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

struct spread spread_of(GArray *values)
{
    if (values->len == 0)
        return (struct spread){NAN, NAN, NAN};
    g_array_sort(values, compare_values);
    const double *sorted = &g_array_index(values, double, 0);
    size_t count = values->len;
    return (struct spread){(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0],
                           sorted[count - 1]};
}

static struct spread spread_over_rounds(const struct goal *goal, const GPtrArray *rounds)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < rounds->len; i++) {
        double value = goal_value(goal, rounds->pdata[i]);
        if (!isnan(value))
            g_array_append_val(values, value);
    }
    return spread_of(values);
}

static char *format_spread(struct spread spread)
{
    if (isnan(spread.median))
        return g_strdup("-");
    bool whole = spread.least == round(spread.least) && spread.most == round(spread.most);
    int places = whole || spread.median >= 100 ? 0
                 : spread.median >= 10         ? 1
                 : spread.median >= 2          ? 2
                                               : 3;
    if (spread.least == spread.most)
        return g_strdup_printf("%.*f", places, spread.median);
    return g_strdup_printf("%.*f (%.*f-%.*f)", places, spread.median, places, spread.least, places,
                           spread.most);
}

/* Prints nothing, and returns false, if no contender has the figure. */
static bool print_row(const GPtrArray *rounds, const char *label, const char *name, const char *key)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    g_string_printf(line, "| %-26s | %-16s |", label, key);
    bool measured = false;
    for (size_t i = 0; i < G_N_ELEMENTS(contenders); i++) {
        g_autofree char *figure_name = g_strjoin("/", name, contenders[i], key, nullptr);
        struct spread spread =
            spread_over_rounds(&(struct goal){.top = figure_name, .scale = 1}, rounds);
        g_autofree char *cell = format_spread(spread);
        g_string_append_printf(line, " %-22s |", cell);
        measured |= !isnan(spread.median);
    }
    if (measured)
        puts(line->str);
    return measured;
}

static char *processor_name(void)
{
    g_autofree char *info = nullptr;
    g_file_get_contents("/proc/cpuinfo", &info, nullptr, nullptr);
    g_auto(GStrv) parts = g_regex_split_simple("model name\\s*: (.*)", info ? info : "", 0, 0);
    return g_strdup(g_strv_length(parts) > 1 ? parts[1] : "an unknown processor");
}

void print_setting(int round_count)
{
    g_autofree char *processor = processor_name();
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    printf("Median (least-most) of %d interleaved round%s.\n", round_count,
           round_count == 1 ? "" : "s");
    printf("%u cores of %s; %s; compiler %s.\n", g_get_num_processors(), processor,
           system ? system : "Linux", __VERSION__);
}

void print_figures(const GPtrArray *rounds)
{
    printf("\n| %-26s | %-16s | %-22s | %-22s | %-22s |\n|---|---|---|---|---|\n", "Run", "Figure",
           "Tricolor", "Go", "Boehm");
    for (size_t i = 0; i < run_count; i++) {
        if (i > 0 && g_str_equal(runs[i].name, runs[i - 1].name))
            continue;
        const char *label = runs[i].name;
        g_auto(GStrv) keys = g_strsplit(runs[i].shown, " ", -1);
        for (char **key = keys; *key; key++)
            if (print_row(rounds, label, runs[i].name, *key))
                label = "";
    }
}

void print_goals(const GPtrArray *rounds, bool judge)
{
    printf("\n| %-60s | %-8s | %-22s | %-7s |\n|---|---|---|---|\n", "Goal", "Target", "Measured",
           "Verdict");
    size_t unmeasured = 0;
    for (const struct goal *goal = goals; goal < goals + goal_count; goal++) {
        struct spread spread = spread_over_rounds(goal, rounds);
        if (isnan(spread.median)) {
            unmeasured++;
            continue;
        }
        bool met =
            goal->bound == AT_LEAST ? spread.median >= goal->target : spread.median <= goal->target;
        const char *verdict = met ? "met" : "MISSED";
        g_autofree char *cell = format_spread(spread);
        printf("| %-60s | %s %-5g | %-22s | %-7s |\n", goal->text,
               goal->bound == AT_LEAST ? ">=" : "<=", goal->target, cell, judge ? verdict : "-");
    }
    if (unmeasured)
        printf("\n%zu of %zu goals were not measured in this run.\n", unmeasured, goal_count);
}
