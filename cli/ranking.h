/* cli/ranking.h: many files in the order in which to look at them. */
#pragma once

#include "cli/table.h"

/* `reports` is an array of the files' objects. Each gets a "rank", from 1: files with findings come
 * first, and then those where the collector takes more of the CPU. JSON keeps the given order. */
void cli_print_ranking(json_t *reports, enum cli_style style);
