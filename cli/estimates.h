/* cli/estimates.h: the part of `tricolor stats` about the designs that Go abandoned. */
#pragma once

#include "cli/sheet.h"
#include "trace/analysis/analysis.h"

void cli_show_estimates(struct cli_sheet sheet, const struct tri_analysis *analysis);
