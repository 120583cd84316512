/* trace/check/accounting.c: the figures add up. The bytes marked are those of the marked objects,
 * and goal, trigger, workers and assists follow from their recorded inputs. */
#include <math.h>

#include "trace/check/invariant.h"

enum { LEAST_ASSIST_WORK = 64 << 10 };

struct memory {
    uint64_t repeated_bytes; /* of objects that two threads marked at once */
    bool cycle_ended;        /* and the pacer has not committed since */
};

static bool is_close(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fmax(fabs(a), fabs(b));
}

static void shades(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (!tri_is_exact(probe) && tri_marked(probe, event->field[0]))
        memory->repeated_bytes +=
            tri_state_span(probe->state, tri_object_span(event->field[0]))->slot_size;
}

static void audit_marked(struct tri_probe *probe, uint64_t said_bytes, uint64_t said_objects)
{
    const struct memory *memory = probe->memory;
    uint64_t bytes = 0;
    uint64_t objects = 0;
    for (const struct tri_span_state *span = tri_state_next_span(probe->state, 0); span;
         span = tri_state_next_span(probe->state, span->id + 1)) {
        uint64_t count[TRI_COLORS] = {0};
        tri_span_tally(span, count);
        objects += count[TRI_COLOR_GRAY] + count[TRI_COLOR_BLACK];
        bytes += (count[TRI_COLOR_GRAY] + count[TRI_COLOR_BLACK]) * span->slot_size;
    }
    REQUIRE(probe, said_bytes >= bytes && said_bytes <= bytes + memory->repeated_bytes,
            "the cycle counts %" PRIu64 " bytes marked, but the marked objects have %" PRIu64,
            said_bytes, bytes);
    REQUIRE(probe, said_objects == objects || (said_objects > objects && memory->repeated_bytes),
            "the cycle counts %" PRIu64 " objects marked, but %" PRIu64 " have a mark",
            said_objects, objects);
}

static void cycle_ended(struct tri_probe *probe, G_GNUC_UNUSED const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    const struct tri_cycle_totals *totals = &probe->state->pacer.totals;
    if (tri_has_detail(probe, TRI_LEVEL_OBJECTS))
        audit_marked(probe, totals->marked_bytes, totals->marked_objects);
    *memory = (struct memory){.cycle_ended = true};
}

static void committed(struct tri_probe *probe, G_GNUC_UNUSED const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    const struct tri_pacer_state *pacer = &probe->state->pacer;
    const struct tri_pacer_commit *said = &pacer->commit;
    REQUIRE(probe, !memory->cycle_ended || said->heap_marked == pacer->totals.marked_bytes,
            "the pacer starts from %" PRIu64 " bytes marked, but the cycle marked %" PRIu64,
            said->heap_marked, pacer->totals.marked_bytes);
    memory->cycle_ended = false;
    REQUIRE(probe, said->trigger <= said->goal,
            "the trigger %" PRIu64 " is above the goal %" PRIu64, said->trigger, said->goal);

    struct tri_pacer_commit due = *said;
    probe->pacer->commit(probe->state, &due);
    REQUIRE(probe, said->goal == due.goal, "the goal is %" PRIu64 ", but its inputs give %" PRIu64,
            said->goal, due.goal);
    REQUIRE(probe, said->trigger == due.trigger,
            "the trigger is %" PRIu64 ", but its inputs give %" PRIu64, said->trigger, due.trigger);
}

static void started(struct tri_probe *probe, G_GNUC_UNUSED const struct tri_event *event)
{
    const struct tri_pacer_start *said = &probe->state->pacer.start;
    struct tri_pacer_start due = *said;
    probe->pacer->start(probe->state, &due);
    REQUIRE(probe,
            said->dedicated == due.dedicated &&
                is_close(said->fractional_goal, due.fractional_goal),
            "the workers are %" PRIu64 "+%g, but %d Ps give %" PRIu64 "+%g", said->dedicated,
            said->fractional_goal, probe->state->procs, due.dedicated, due.fractional_goal);
    REQUIRE(probe, said->expected_work == due.expected_work,
            "the expected work is %" PRIu64 ", but the last cycle gives %" PRIu64,
            said->expected_work, due.expected_work);
    REQUIRE(probe, is_close(said->work_per_byte, due.work_per_byte),
            "the assist ratio is %g, but its inputs give %g", said->work_per_byte,
            due.work_per_byte);
}

static void assist_begins(struct tri_probe *probe, const struct tri_event *event)
{
    double owed =
        fmax((double)event->field[1] * tri_field_to_real(event->field[2]), LEAST_ASSIST_WORK);
    double planned = (double)event->field[3] + (double)event->field[4];
    REQUIRE(probe, fabs(owed - planned) <= 1 || is_close(owed, planned),
            "%s owes %.0f bytes of scan work, but takes on %.0f", GOROUTINE(probe, event->field[0]),
            owed, planned);
}

const struct tri_invariant tri_accounting = {
    .name = "accounting",
    .statement = "Bytes marked, goal, trigger and assist work follow from their inputs.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_OBJECTS,
    .memory_size = sizeof(struct memory),
    .before =
        {
            [TRI_EV_SHADE] = shades,
            [TRI_EV_ASSIST_BEGIN] = assist_begins,
        },
    .after =
        {
            [TRI_EV_CYCLE_END] = cycle_ended,
            [TRI_EV_PACER_COMMIT] = committed,
            [TRI_EV_PACER_START] = started,
        },
};
