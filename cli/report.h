/* cli/report.h: all that `stats` says about one file. A figure that the file cannot hold is left
 * out, never zero. */
#pragma once

#include "cli/sheet.h"
#include "trace/analysis/analysis.h"
#include "trace/go/heapdump.h"

void cli_report_analysis(struct cli_sheet sheet, const char *name,
                         const struct tri_analysis *analysis);

/* Returns an exit status. */
int cli_report_dump(struct cli_sheet sheet, const char *name, const struct tri_go_dump *dump);
