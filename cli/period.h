/* cli/period.h: the options --from and --to, which choose a stretch of a recording's time. */
#pragma once

#include "cli/subject.h"
#include "trace/analysis/analysis.h"

/* For cli_parse(). `period` starts as TRI_ALL_TIME. */
GOptionGroup *cli_period_options(struct tri_period *period);

/* nullptr after a message. A file that is cut short is analysed as far as it goes, with
 * a message. */
struct tri_analysis *cli_analyse(const struct cli_subject *subject, struct tri_period period);
struct tri_analysis *cli_analyse_file(const char *path, struct tri_period period);
