#include "gui/model/align.h"

enum { LANDMARKS = 5 };

/* The bounds of the stages of a cycle, counted from 1. Cycle 0 is the set-up and what follows. */
static void find_landmarks(struct tri_recording *recording, size_t number,
                           uint64_t landmarks[LANDMARKS])
{
    struct tri_progress progress = tri_recording_progress(recording);
    struct tri_cycle_summary cycle;
    uint64_t end =
        tri_timeline_cycle(recording, number, &cycle) ? cycle.begin.step : progress.steps;
    for (int i = 0; i < LANDMARKS; i++)
        landmarks[i] = end;

    if (number == 0) {
        landmarks[0] = 0;
        landmarks[1] = MIN(progress.ready_step, end);
    } else if (tri_timeline_cycle(recording, number - 1, &cycle)) {
        landmarks[0] = cycle.begin.step;
        landmarks[1] = CLAMP(cycle.mark_begin.step, landmarks[0], end);
        landmarks[2] = CLAMP(cycle.mark_end.step, landmarks[1], end);
        landmarks[3] = CLAMP(cycle.sweep_begin.step, landmarks[2], end);
    }
}

uint64_t tri_align(struct tri_recording *recording, uint64_t step, struct tri_recording *other)
{
    size_t number = tri_timeline_cycles_begun(recording, TRI_AXIS_STEPS, step);
    uint64_t from[LANDMARKS], to[LANDMARKS];
    find_landmarks(recording, number, from);
    find_landmarks(other, number, to);
    for (int i = 0; i + 1 < LANDMARKS; i++) {
        if (step >= from[i] && step < from[i + 1]) {
            double part = (double)(step - from[i]) / (double)(from[i + 1] - from[i]);
            return to[i] + (uint64_t)(part * (double)(to[i + 1] - to[i]));
        }
    }
    return to[LANDMARKS - 1];
}
