/* cli/check.c: `tricolor check`: a line for each invariant, then the verdict. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/pacer_model.h"
#include "cli/subject.h"

static const char *status_of(const struct tri_finding *finding)
{
    static const char *const statuses[] = {
        [TRI_CHECKED] = "holds",
        [TRI_CHECKED_IN_PART] = "holds in part",
        [TRI_CHECKED_AT_PAUSES] = "holds at pauses",
        [TRI_CHECKED_AT_TIMES] = "holds at pauses and where sampled",
        [TRI_NOT_CHECKED] = "not checked",
        [TRI_GIVEN_UP] = "given up",
    };
    return tri_finding_is_fault(finding) ? "VIOLATED" : statuses[finding->coverage];
}

static void print_finding(const struct tri_finding *finding)
{
    printf("  %-21s %s", finding->name, status_of(finding));
    if (tri_finding_is_fault(finding))
        printf(": %s", finding->statement);
    else if (finding->reason)
        printf(" (%s)", finding->reason);
    printf("\n");
    for (uint64_t i = 0; i < MIN(finding->count, TRI_VIOLATIONS_KEPT); i++)
        printf("      step %" PRIu64 ": %s\n", finding->violations[i].step,
               finding->violations[i].message);
    if (finding->count > TRI_VIOLATIONS_KEPT)
        printf("      and %" PRIu64 " more\n", finding->count - TRI_VIOLATIONS_KEPT);
}

static void print_report(const char *name, const struct tri_report *report)
{
    if (report->problem && report->steps == 0) {
        printf("%s: 0 steps\nINCOMPLETE: nothing could be read, so nothing was checked.\n", name);
        return;
    }
    printf("%s: %" PRIu64 " steps, %" PRIu64 " %s, %s detail, %s driver\n", name, report->steps,
           report->cycles, report->cycles == 1 ? "cycle" : "cycles", tri_level_word(report->detail),
           report->threaded ? "threaded" : "stepped");
    for (unsigned i = 0; i < TRI_INVARIANTS; i++)
        print_finding(&report->findings[i]);
    if (report->lost_at)
        printf("An object is lost at step %" PRIu64 "; from there on only safety is checked.\n",
               report->lost_at);

    unsigned faults = tri_report_faults(report);
    if (faults)
        printf("FAILED: %u of %d invariants violated.\n", faults, TRI_INVARIANTS);
    else if (report->problem)
        printf("INCOMPLETE: no fault in the part that could be read.\n");
    else
        printf("OK: no fault found%s.\n", report->cycles ? "" : ", but no cycle was recorded");
}

static int check(const struct cli_command *command, char **args)
{
    g_auto(GStrv) files = cli_parse(command, args, nullptr, nullptr, 1, 1);
    if (!files)
        return CLI_BAD_INPUT;
    g_autoptr(TriInput) recording = cli_open_recording(files[0]);
    if (!recording)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriReport) report = tri_check(recording, &cli_pacer_model, &error);
    if (!report)
        return cli_fail(error);

    print_report(tri_input_name(recording), report);
    if (report->problem)
        cli_say("%s", report->problem->message);
    return report->problem || tri_report_faults(report) ? CLI_FAULT : CLI_OK;
}

const struct cli_command cli_check_command = {
    .name = "check",
    .operands = "FILE|-",
    .summary = "Replay a recording against the collector's invariants.",
    .details = "It says how much of each invariant the recording can show: everything with\n"
               "--detail graph and a --seed. A scenario or a heap dump is run first. The exit\n"
               "status is 1 if an invariant is violated or the recording is cut short.\n\n"
               "Examples:\n"
               "  tricolor check trees.tri\n"
               "  tricolor run trees --size 10 --seed 1 --detail graph -o - | tricolor check -\n",
    .main = check,
};
