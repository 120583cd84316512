/* tests/trace/real.h: recordings of the real collector, and of real Go programs. All are indexed.
 */
#pragma once

#include "trace/replay/cursor.h"

/* `settings` are name=value, with spaces between them. */
struct tri_recording *real_scenario(const char *name_or_text, const char *settings);
struct tri_recording *real_dump(const char *settings);
struct tri_recording *real_cache(const char *settings); /* a few cycles of the sample */

struct tri_recording *real_go_file(const char *name); /* "go-log" or "go-trace" */

/* Makes a finalizer revive, a cleanup run, a weak pointer turn nil and a goroutine leak. */
extern const char real_specials[];
