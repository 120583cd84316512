/* cli/heap.h: the explanation of a Go heap dump, for `tricolor stats`. */
#pragma once

#include "cli/sheet.h"
#include "trace/go/heapdump.h"

bool cli_show_heap(struct cli_sheet sheet, const struct tri_go_dump *dump, GError **error);
