/* cli/estimates.c: none of these collectors ran, so each heading and JSON key says "estimate". */
#include "cli/estimates.h"

#include <glib/gi18n.h>

static void show_survival(struct cli_sheet sheet, const struct tri_generational *estimate)
{
    struct cli_sheet ages = cli_sheet_group(sheet, "survival_by_age");
    for (unsigned age = 0; age < TRI_AGES; age++) {
        g_autofree char *key = g_strdup_printf("%u%s", age, age + 1 == TRI_AGES ? "+" : "");
        g_autofree char *label = g_strdup_printf(_("Survivors at age %s"), key);
        struct cli_sheet row = cli_sheet_group(ages, key);
        if (row.json)
            cli_sheet_number(row, "tested", nullptr, CLI_COUNT, estimate->tested[age]);
        if (row.json || estimate->tested[age])
            cli_sheet_part(row, "survived", label, CLI_COUNT, estimate->survived[age],
                           estimate->tested[age]);
    }
}

/* Both designs keep the barrier on for good, where Go's is on only while it marks. */
static void show_barrier(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    cli_sheet_number(sheet, "barrier_executions", _("Cost: barrier executions"), CLI_COUNT,
                     analysis->stores);
    cli_sheet_part(sheet, "extra_barrier_executions", _("  More than with the barrier recorded"),
                   CLI_COUNT, analysis->stores - analysis->stores_while_marking, analysis->stores);
}

static void show_generational(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    const struct tri_generational *estimate = &analysis->generational;
    cli_sheet_heading(sheet, _("Estimate: a generational collector"));
    show_survival(sheet, estimate);
    cli_sheet_number(sheet, "traced_bytes", _("Traced by all cycles"), CLI_BYTES,
                     estimate->traced_bytes);
    cli_sheet_part(sheet, "old_traced_bytes", _("Saved: old objects not traced"), CLI_BYTES,
                   estimate->old_traced_bytes, estimate->traced_bytes);
    show_barrier(sheet, analysis);
    cli_sheet_part(sheet, "old_to_young_stores", _("Cost: old-to-young stores"), CLI_COUNT,
                   estimate->old_to_young_stores, analysis->stores);
    cli_sheet_number(sheet, "remembered_objects", _("Cost: old objects scanned again for those"),
                     CLI_COUNT, estimate->remembered_objects);
    cli_sheet_number(sheet, "old_dead_bytes", _("Cost: old garbage left for a full cycle"),
                     CLI_BYTES, estimate->old_dead_bytes);
}

static void show_request_oriented(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    const struct tri_request_oriented *estimate = &analysis->request_oriented;
    uint64_t allocated = estimate->allocated_objects;
    cli_sheet_heading(sheet, _("Estimate: a request-oriented collector"));
    cli_sheet_part(sheet, "never_published_objects", _("Objects never published by their G"),
                   CLI_COUNT, allocated - estimate->published_objects, allocated);
    cli_sheet_part(sheet, "exit_freed_objects", _("Saved: objects freed when their G exits"),
                   CLI_COUNT, estimate->exit_freed_objects, allocated);
    cli_sheet_part(sheet, "exit_freed_bytes", _("  Their size"), CLI_BYTES,
                   estimate->exit_freed_bytes, estimate->allocated_bytes);
    show_barrier(sheet, analysis);
    cli_sheet_part(sheet, "published_objects", _("Cost: objects that the barrier publishes"),
                   CLI_COUNT, estimate->published_objects, allocated);
    cli_sheet_number(sheet, "publications", _("  In this many stores and hand-overs"), CLI_COUNT,
                     estimate->publications);
    cli_sheet_number(sheet, "largest_publication", _("  The most in one"), CLI_COUNT,
                     estimate->largest_publication);
}

static void show_rescan(struct cli_sheet sheet, const struct tri_rescan_estimate *estimate)
{
    cli_sheet_heading(sheet, _("Estimate: concurrent stack rescanning"));
    cli_sheet_number(sheet, "stacks_scanned", _("Stacks scanned"), CLI_COUNT, estimate->scanned);
    cli_sheet_number(sheet, "stacks_dirty", _("Dirty when marking ended"), CLI_COUNT,
                     estimate->dirty);
    struct cli_sheet again = cli_sheet_group(sheet, "dirtied_again");
    for (unsigned i = 0; i < TRI_RESCANS; i++) {
        g_autofree char *key = g_strdup_printf("%u", i + 1);
        g_autofree char *label = g_strdup_printf(_("Dirty again after rescan %s"), key);
        cli_sheet_number(again, key, label, CLI_COUNT, estimate->dirtied_again[i]);
    }
}

void cli_show_estimates(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    struct cli_sheet estimates = cli_sheet_group(sheet, "estimates");
    show_generational(cli_sheet_group(estimates, "generational"), analysis);
    show_request_oriented(cli_sheet_group(estimates, "request_oriented"), analysis);
    show_rescan(cli_sheet_group(estimates, "concurrent_rescan"), &analysis->rescan);
}
