/* cli/heap.h: the part of `stats` that explains a heap dump. */
#pragma once

#include "cli/sheet.h"
#include "trace/go/heapdump.h"

/* Returns an exit status. */
int cli_show_heap(struct cli_sheet sheet, const struct tri_go_dump *dump);
