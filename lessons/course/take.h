/* lessons/course/take.h: one run of the real collector, made and recorded for a lesson. */
#pragma once

#include "lessons/scenario.h"
#include "trace/replay/player.h"
#include "trace/replay/recording.h"

struct tri_take {
    GStrv words; /* of the direction: what to run, its arguments and its settings */
    struct tri_recording *recording;

    char *printed; /* by a sample; otherwise nullptr */

    struct tri_scenario *scenario; /* these are for a scenario; otherwise nullptr */
    struct tri_settings settings;
    struct tri_outcome *outcome;
};

/* `what` is a scenario file in `folder`, a shipped scenario, or one of Tricolor's own samples and
 * its arguments; then any NAME=VALUE settings. It never names another program. */
struct tri_take *tri_take_new(const char *what, GFile *folder, GCancellable *cancel,
                              GError **error);
void tri_take_free(struct tri_take *take);

struct tri_naming {
    uint64_t which, step;
};

/* The first object or G that gets this name, and when. It is an error if none does. */
bool tri_take_find_name(const struct tri_take *take, enum tri_named what, const char *name,
                        struct tri_naming *naming, GError **error);

/* A run at a step. */
struct tri_spot {
    const struct tri_take *take;
    uint64_t step;
};
