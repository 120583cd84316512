/* trace/replay/index.h: the inside of a recording, for its cursors and its timeline. */
#pragma once

#include "trace/read/lock.h"
#include "trace/replay/playback.h"
#include "trace/replay/summary.h"

struct tri_snapshot_entry {
    struct tri_bookmark bookmark;
    uint64_t events; /* before it */
};

struct tri_recording {
    struct tri_input *input;
    GCancellable *cancel;
    int held; /* atomic */
    GThread *thread;
    struct tri_player *indexer; /* nullptr once it has finished */
    uint64_t snapshot_spacing;  /* in events */

    GMutex lock; /* of what follows, which only the indexer changes */
    struct tri_progress progress;
    struct tri_place indexed; /* the first event that is not */
    GError *problem;
    GArray *snapshots; /* struct tri_snapshot_entry; the first is of the empty state */
    struct tri_summary summary;
};

/* The steps indexed so far, and where they end. */
uint64_t tri_recording_extent(struct tri_recording *recording, struct tri_place *end);

/* The last snapshot with at most `step` steps. Its reference is the caller's. */
struct tri_bookmark tri_recording_snapshot(struct tri_recording *recording, uint64_t step);
