/* cli/tables.h: the parts of an analysis that are tables. */
#pragma once

#include "cli/table.h"
#include "trace/analysis/analysis.h"

/* Each table reads from what it was given, which must outlive it. */
struct cli_table cli_cycle_table(const GPtrArray *cycles);
struct cli_table cli_mmu_table(const struct tri_analysis *analysis);
struct cli_table cli_assist_table(const struct tri_analysis *analysis, enum tri_grouping by,
                                  size_t most_rows);

/* The cycles in order of time, or else by a column with the largest first. */
GPtrArray *cli_sorted_cycles(const struct tri_analysis *analysis,
                             const struct tri_cycle_column *column);
