/* trace/story/teller.h: what the files of the narration share.
 *
 * A sentence must be true of the collector that was recorded, whatever its design and whatever
 * was knocked out. So a teller asks the state before it claims that a mechanism exists. */
#pragma once

#include <glib/gi18n.h>

#include "trace/story/narration.h"
#include "trace/story/origin.h"

struct tri_teller {
    const struct tri_state *before, *after;
    const struct tri_setup *setup;
    enum tri_event_code code;
    const uint64_t *field;
    int p_index;
    const struct tri_p_state *on; /* the event's P, before it */
    const char *p;                /* that P's label */
    const char *actor;            /* its G's label, or else its own */
    struct tri_narration *narration;
};

G_GNUC_PRINTF(2, 3) void tri_headline(const struct tri_teller *t, const char *format, ...);
G_GNUC_PRINTF(2, 3) void tri_reason(const struct tri_teller *t, const char *format, ...);

/* Each gives text that lasts to the end of the statement. */
#define OBJECT_NAME(object) tri_label_object(t->after, object).text
#define G_NAME(g) tri_label_g(t->after, g).text
#define P_NAME(p) tri_label_p((int)(p)).text
#define BYTES(bytes) tri_label_bytes(bytes).text
#define COUNT(count) tri_label_count(count).text

static inline bool tri_lacks(const struct tri_teller *t, const char *safeguard)
{
    return tri_state_without(t->after, safeguard);
}

static inline bool tri_rescans_stacks(const struct tri_setup *setup)
{
    return setup->stacks == TRI_STACKS_DIRTY || setup->stacks == TRI_STACKS_ALL;
}

/* One for each enum tri_topic. */
typedef void tri_topic_teller(const struct tri_teller *t);
tri_topic_teller tri_tell_cycle, tri_tell_workers, tri_tell_termination, tri_tell_pacer,
    tri_tell_goroutines, tri_tell_allocation, tri_tell_sweep, tri_tell_marking, tri_tell_queues,
    tri_tell_barrier, tri_tell_specials, tri_tell_pointers;
