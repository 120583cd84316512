/* gui/course/play.h: a scenario with the settings chosen for it, and recordings of it in memory.
 *
 * A play never changes and is counted, so a search on another thread can outlive its guide. */
#pragma once

#include "gui/scene/scene.h"
#include "lessons/puzzle.h"

struct tri_play {
    struct tri_scenario *scenario;
    struct tri_settings settings;
};

/* Takes the scenario. nullptr settings mean its own. */
struct tri_play *tri_play_new(struct tri_scenario *scenario, const struct tri_settings *settings);
struct tri_play *tri_play_ref(struct tri_play *play);
void tri_play_unref(struct tri_play *play);

/* The views that show what it is about, apart from its source. */
unsigned tri_play_views(const struct tri_play *play);

/* Runs it to its end. The recordings of these two are wholly indexed. */
struct tri_recording *tri_play_run(const struct tri_play *play, struct tri_outcome **outcome,
                                   GError **error);
struct tri_recording *tri_record_session(const struct tri_session *session, GError **error);

/* A sentence naming the lost objects, or saying that there are none, or counting restarts. */
char *tri_outcome_sentence(const struct tri_outcome *outcome);

typedef struct tri_play TriPlay;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriPlay, tri_play_unref)
