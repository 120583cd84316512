/* cli/stats.c: `tricolor stats`. A figure that the file cannot hold is left out, never zero. */
#include <stdio.h>

#include "cli/command.h"
#include "cli/estimates.h"
#include "cli/subject.h"
#include "trace/check/check.h"

static void show_file(struct cli_sheet sheet, const char *name, enum tri_format format,
                      bool truncated)
{
    if (sheet.json)
        cli_sheet_text(sheet, "file", NULL, name);
    cli_sheet_heading(sheet, name);
    cli_sheet_text(sheet, "format", "format", tri_format_word(format));
    cli_sheet_flag(sheet, "truncated", "cut short", truncated);
}

static void show_dump(struct cli_sheet sheet, const char *name, const struct tri_go_dump *dump)
{
    show_file(sheet, name, TRI_FORMAT_GO_HEAPDUMP, dump->truncated);
    cli_sheet_text(sheet, "go_version", "written by", dump->version);
    cli_sheet_text(sheet, "arch", "architecture", dump->arch);
    cli_sheet_number(sheet, "goroutines", "goroutines", CLI_COUNT, dump->goroutine_count);
    cli_sheet_number(sheet, "objects", "objects, garbage included", CLI_COUNT,
                     dump->object_count - dump->phantom_count);
    cli_sheet_number(sheet, "reachable_objects", "reachable objects", CLI_COUNT,
                     dump->reachable_objects);
    cli_sheet_number(sheet, "reachable_bytes", "  their size", CLI_BYTES, dump->reachable_bytes);
}

static void show_setup(struct cli_sheet sheet, const struct tri_state *last)
{
    cli_sheet_text(sheet, "title", "title", tri_state_setting(last, "title"));
    cli_sheet_flag(sheet, "reenactment", "re-enacts another program's heap",
                   last->setup.reenactment);
    cli_sheet_text(sheet, "collector", "collector", tri_state_setting(last, "collector"));
    cli_sheet_text(sheet, "marker", "marker", tri_state_setting(last, "marker"));
    cli_sheet_text(sheet, "without", "without", tri_state_setting(last, "without"));
    cli_sheet_text(sheet, "driver", "driver", last->setup.threaded ? "threaded" : "stepped");
    cli_sheet_flag(sheet, "virtual_time", "times are virtual", !last->setup.threaded);
    cli_sheet_text(sheet, "detail", "detail", tri_level_word(last->setup.detail));
    cli_sheet_number(sheet, "procs", "Ps", CLI_COUNT, (uint64_t)last->procs);
    cli_sheet_number(sheet, "steps", "steps", CLI_COUNT, last->step);
    cli_sheet_number(sheet, "duration_ns", "duration", CLI_NS, last->time);
}

static void show_cycles(struct cli_sheet sheet, const struct tri_figures *figures)
{
    const uint64_t *workers = figures->worker_ns;
    cli_sheet_heading(sheet, "Cycles");
    cli_sheet_number(sheet, "cycles", "finished", CLI_COUNT, figures->cycles);
    cli_sheet_number(sheet, "forced_cycles", "  forced", CLI_COUNT, figures->forced_cycles);
    cli_sheet_number(sheet, "ragged_rounds", "ragged rounds", CLI_COUNT, figures->ragged_rounds);
    cli_sheet_number(sheet, "restarts", "restarts", CLI_COUNT, figures->restarts);
    cli_sheet_number(sheet, "pauses", "pauses", CLI_COUNT, figures->pauses);
    cli_sheet_part(sheet, "pause_total_ns", "  in all", CLI_NS, figures->pause_total_ns,
                   figures->last->time);
    cli_sheet_number(sheet, "pause_max_ns", "  the longest", CLI_NS, figures->pause_max_ns);
    cli_sheet_number(sheet, "assists", "assists", CLI_COUNT, figures->assists);
    cli_sheet_number(sheet, "assist_total_ns", "  in all", CLI_NS, figures->assist_total_ns);
    cli_sheet_number(sheet, "dedicated_ns", "dedicated workers", CLI_NS,
                     workers[TRI_WORKER_DEDICATED]);
    cli_sheet_number(sheet, "fractional_ns", "fractional workers", CLI_NS,
                     workers[TRI_WORKER_FRACTIONAL]);
    cli_sheet_number(sheet, "idle_ns", "idle workers", CLI_NS, workers[TRI_WORKER_IDLE]);
}

static void show_heap(struct cli_sheet sheet, const struct tri_figures *figures)
{
    const struct tri_cycle_totals *totals = &figures->last->pacer.totals;
    cli_sheet_heading(sheet, "Heap");
    cli_sheet_number(sheet, "heap_peak_bytes", "peak", CLI_BYTES, figures->heap_peak_bytes);
    cli_sheet_number(sheet, "marked_objects", "objects marked by the last cycle", CLI_COUNT,
                     totals->marked_objects);
    cli_sheet_number(sheet, "marked_bytes", "  their size", CLI_BYTES, totals->marked_bytes);
    cli_sheet_number(sheet, "scavenged_bytes", "given back to the system", CLI_BYTES,
                     figures->scavenged_bytes);
    if (sheet.json || figures->lost_objects)
        cli_sheet_number(sheet, "lost_objects", "objects that checkmark found lost", CLI_COUNT,
                         figures->lost_objects);
    if (sheet.json || figures->leaked_goroutines)
        cli_sheet_number(sheet, "leaked_goroutines", "goroutines found leaked", CLI_COUNT,
                         figures->leaked_goroutines);
    if (figures->last->setup.detail == TRI_LEVEL_PHASES)
        return;
    cli_sheet_number(sheet, "allocated_objects", "objects allocated", CLI_COUNT,
                     figures->allocated_objects);
    cli_sheet_number(sheet, "freed_objects", "objects freed", CLI_COUNT, figures->freed_objects);
    cli_sheet_number(sheet, "span_scans", "span scans by Green Tea", CLI_COUNT,
                     figures->span_scans);
    cli_sheet_number(sheet, "span_scan_objects", "  gray objects that they began with", CLI_COUNT,
                     figures->span_scan_objects);
}

static int show_recording(struct cli_sheet sheet, struct tri_input *recording)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TriFigures) figures = tri_figures_new(recording, &error);
    if (!figures)
        return cli_fail(error);
    show_file(sheet, tri_input_name(recording), TRI_FORMAT_TRICOLOR, figures->problem);
    show_setup(sheet, figures->last);
    show_cycles(sheet, figures);
    show_heap(sheet, figures);
    /* A re-enactment has the shape of a program's heap, but none of its behaviour. */
    if (figures->last->setup.detail == TRI_LEVEL_GRAPH && !figures->last->setup.reenactment)
        cli_show_estimates(sheet, figures);
    if (figures->problem)
        cli_say("%s", figures->problem->message);
    return CLI_OK;
}

static int show(struct cli_sheet sheet, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(CliSubject) subject = cli_subject_open(path, &error);
    if (!subject)
        return cli_fail(error);
    if (subject->dump) {
        show_dump(sheet, subject->name, subject->dump);
        return CLI_OK;
    }
    g_autoptr(TriInput) recording = cli_subject_recording(subject);
    return recording ? show_recording(sheet, recording) : CLI_BAD_INPUT;
}

static int show_json(const char *path)
{
    json_auto_t *json = json_object();
    int status = show((struct cli_sheet){json}, path);
    if (status == CLI_OK) {
        json_object_set_new(json, "findings", json_array());
        json_dumpf(json, stdout, JSON_ENSURE_ASCII);
        printf("\n");
    }
    return status;
}

static int stats(const struct cli_command *command, char **args)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object a file, a line each", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) files = cli_parse(command, args, entries, NULL, 1, UINT_MAX);
    if (!files)
        return CLI_BAD_INPUT;
    int worst = CLI_OK;
    for (char **file = files; *file; file++) {
        if (!json && file != files)
            printf("\n");
        int status = json ? show_json(*file) : show((struct cli_sheet){NULL}, *file);
        worst = MAX(worst, status);
    }
    return worst;
}

const struct cli_command cli_stats_command = {
    .name = "stats",
    .operands = "FILE...|-",
    .summary = "Print the figures of recordings, scenarios and Go heap dumps.",
    .details = "A scenario is run first. A recording with --detail graph also gives estimates for\n"
               "three designs that Go abandoned: generational, request-oriented, and concurrent\n"
               "stack rescanning.\n\n"
               "Examples:\n"
               "  tricolor stats trees.tri\n"
               "  tricolor stats --json heap.dump.gz | jq .reachable_objects\n"
               "  tricolor run trees --size 14 --detail graph -o - | tricolor stats -\n",
    .main = stats,
};
