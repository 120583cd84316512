/* samples/reenact.h: mark a copy of a Go program's heap with the real collector. */
#pragma once

#include <tricolor.h>

#include "trace/go/heapdump.h"

/* Rebuilds the dump's objects, globals and goroutines in a new heap, forces one cycle, and frees
 * the heap. `settings` decide the collector, the driver and the recording; nothing but that one
 * cycle runs, whatever they say of GOGC. `stats` receives the figures at its end. */
bool tri_reenact(const struct tri_go_dump *dump, const struct tri_settings *settings,
                 struct tri_stats *stats, GError **error);

/* The same, with act(g, arg) in place of that cycle. */
bool tri_reenact_and(tri_func *act, void *arg, const struct tri_go_dump *dump,
                     const struct tri_settings *settings, GError **error);
