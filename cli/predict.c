/* cli/predict.c: `tricolor predict`. */
#include "lessons/predict/predict.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/period.h"
#include "cli/table.h"
#include "trace/analysis/measures.h"

enum { ROWS = 6 };

struct row {
    const char *key, *label;
    enum tri_unit unit;
    double measured, predicted;
    struct tri_label change;
};

static double gogc_value(int64_t gogc)
{
    return gogc < 0 ? INFINITY : (double)gogc;
}

static double limit_value(uint64_t limit)
{
    return limit == TRI_NO_BOUND ? INFINITY : (double)limit;
}

static void fill_rows(struct row rows[ROWS], const struct tri_analysis *analysis,
                      struct tri_knobs knobs, const struct tri_prediction *prediction)
{
#define SETTING(key, label, unit, before, after) \
    {                                            \
        key, label, unit, before, after, {""}    \
    }
#define COST(field, label, unit)                                                      \
    {                                                                                 \
        #field, label, unit, prediction->measured.field, prediction->predicted.field, \
            tri_label_change(prediction->measured.field, prediction->predicted.field) \
    }
    const struct row filled[ROWS] = {
        SETTING("gogc", _("GOGC"), TRI_UNIT_GOGC,
                analysis->knows_gogc ? gogc_value(analysis->gogc) : NAN, gogc_value(knobs.gogc)),
        SETTING("memory_limit_bytes", _("Memory limit"), TRI_UNIT_BYTES,
                analysis->last->setup.imported ? NAN : limit_value(analysis->memory_limit),
                limit_value(knobs.memory_limit)),
        COST(cycles, _("Cycles"), TRI_UNIT_COUNT),
        COST(collector_cpu_ns, _("The collector's time"), TRI_UNIT_NS),
        COST(collector_cpu_share, _("The collector's share"), TRI_UNIT_SHARE),
        COST(heap_peak_bytes, _("Peak heap"), TRI_UNIT_BYTES),
    };
#undef SETTING
#undef COST
    memcpy(rows, filled, sizeof filled);
}

static struct cli_cell cell(const void *rows, size_t index, size_t column)
{
    const struct row *row = (const struct row *)rows + index;
    return (struct cli_cell[]){
        {.text = row->label},
        {nullptr, row->measured, row->unit},
        {nullptr, row->predicted, row->unit},
        {.text = row->change.text},
    }[column];
}

static void print_text(const struct row rows[ROWS], const char *caveat)
{
    struct cli_table table = {.row_count = ROWS, .cell = cell, .data = rows};
    cli_table_add_column(&table, nullptr, "");
    cli_table_add_column(&table, nullptr, _("Measured"));
    cli_table_add_column(&table, nullptr, _("Predicted"));
    cli_table_add_column(&table, nullptr, "");
    cli_table_print(&table, CLI_TEXT);
    putchar('\n');
    cli_print_paragraph(0, _("This is a prediction, from running the pacer over the recorded "
                             "allocation and live heap. It assumes that the program does the "
                             "same work."));
    if (caveat)
        cli_print_paragraph(0, caveat);
}

static void print_data(const struct row rows[ROWS], const char *path, const char *caveat,
                       enum cli_style style)
{
    json_auto_t *objects = json_pack(
        "[{so sb}]", "file", cli_cell_json((struct cli_cell){.text = path}), "prediction", true);
    json_t *object = json_array_get(objects, 0);
    for (size_t i = 0; i < ROWS; i++)
        json_object_set_new(object, rows[i].key, cli_cell_json(cell(rows, i, 2)));
    for (size_t i = 0; i < ROWS; i++) {
        g_autofree char *key = g_strconcat("measured_", rows[i].key, nullptr);
        json_object_set_new(object, key, cli_cell_json(cell(rows, i, 1)));
    }
    json_object_set_new(object, "caveat", caveat ? json_string(caveat) : json_null());
    if (style == CLI_JSON)
        cli_print_json(object);
    else
        cli_print_objects_as_csv(objects);
}

/* The library reads the values, so they are written as for `run`. */
static bool parse_setting(struct tri_settings *settings, const char *name, const char *value)
{
    struct tri_error error;
    if (!value || tri_settings_set(settings, name, value, &error))
        return true;
    cli_say("%s", error.message);
    return false;
}

static int predict(const struct cli_command *command, char **args)
{
    g_autofree char *gogc = nullptr;
    g_autofree char *limit = nullptr;
    gboolean json = FALSE, csv = FALSE;
    const GOptionEntry entries[] = {
        {"gogc", 0, 0, G_OPTION_ARG_FILENAME, &gogc, "The GOGC to try", "N|off"},
        {"memory-limit", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "The GOMEMLIMIT to try, such as 512MiB", "SIZE|off"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", nullptr},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV", nullptr},
        G_OPTION_ENTRY_NULL,
    };
    struct tri_period period = TRI_ALL_TIME;
    g_auto(GStrv) files = cli_parse(command, args, entries, cli_period_options(&period), 1, 1);
    enum cli_style style;
    struct tri_settings asked;
    tri_settings_init(&asked);
    if (!files || !cli_choose_style(json, csv, &style) || !parse_setting(&asked, "gogc", gogc) ||
        !parse_setting(&asked, "memory-limit", limit))
        return CLI_BAD_INPUT;

    g_autoptr(TriAnalysis) analysis = cli_analyse_file(files[0], period);
    if (!analysis)
        return CLI_BAD_INPUT;
    if (tri_predict_obstacle(analysis)) {
        cli_say("%s: %s", files[0], tri_predict_obstacle(analysis));
        return CLI_BAD_INPUT;
    }
    struct tri_knobs knobs = tri_recorded_knobs(analysis);
    if (gogc)
        knobs.gogc = asked.gogc;
    if (limit)
        knobs.memory_limit =
            asked.memory_limit == TRI_OFF ? TRI_NO_BOUND : (uint64_t)asked.memory_limit;

    struct tri_prediction prediction = tri_predict(analysis, knobs);
    struct row rows[ROWS];
    fill_rows(rows, analysis, knobs, &prediction);
    if (style == CLI_TEXT)
        print_text(rows, prediction.caveat);
    else
        print_data(rows, files[0], prediction.caveat, style);
    return CLI_OK;
}

const struct cli_command cli_predict_command = {
    .name = "predict",
    .operands = "FILE|-",
    .summary = "Predict what another GOGC or memory limit would do.",
    .details =
        "It reads recordings, and Go's gctrace logs and execution traces. A setting that\n"
        "is not given stays as recorded, except that Go's files do not state their limit.\n\n"
        "Examples:\n"
        "  tricolor predict gc.log --gogc 300\n"
        "  tricolor predict gc.log --gogc off --memory-limit 512MiB\n"
        "  tricolor predict --json trace.out --gogc 200 | jq .heap_peak_bytes\n",
    .main = predict,
};
