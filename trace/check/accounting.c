/* trace/check/accounting.c: the figures add up. The bytes marked are those of the marked objects,
 * and goal, trigger, workers and assists follow from their recorded inputs. */
#include <math.h>

#include "trace/check/invariant.h"

enum { LEAST_ASSIST_WORK = 64 << 10 };

struct assist {
    double balance, work_per_byte; /* once it has taken what credit there was */
};

struct memory {
    bool cycle_ended; /* and the pacer has not committed since */
    struct assist assists[TRI_P_PLACES];
};

static bool is_close(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fmax(fabs(a), fabs(b));
}

/* For sums of a few numbers that were each rounded to whole bytes. */
static bool is_about(double a, double b)
{
    return fabs(a - b) <= 2 || is_close(a, b);
}

static void audit_marked(struct tri_probe *probe, uint64_t said_bytes, uint64_t said_objects)
{
    uint64_t bytes = 0;
    uint64_t objects = 0;
    for (const struct tri_span_state *span = tri_state_next_span(probe->state, 0); span;
         span = tri_state_next_span(probe->state, span->id + 1)) {
        uint64_t count[TRI_COLORS] = {};
        tri_span_tally(span, count);
        objects += count[TRI_COLOR_BLACK];
        bytes += count[TRI_COLOR_BLACK] * span->slot_size;
    }
    REQUIRE(probe, said_bytes == bytes && said_objects == objects,
            "the cycle counts %" PRIu64 " bytes marked in %" PRIu64 " objects, but %" PRIu64
            " bytes in %" PRIu64 " objects are black",
            said_bytes, said_objects, bytes, objects);
}

static void cycle_ended(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    const struct tri_cycle_totals *totals = &probe->state->pacer.totals;
    if (tri_has_detail(probe, TRI_LEVEL_OBJECTS))
        audit_marked(probe, totals->marked_bytes, totals->marked_objects);
    memory->cycle_ended = true;
}

static void committed(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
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

static void started(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    const struct tri_pacer_start *said = &probe->state->pacer.start;
    struct tri_pacer_start due = *said;
    probe->pacer->start(probe->state, &due);
    REQUIRE(probe,
            said->dedicated == due.dedicated &&
                is_close(said->fractional_goal, due.fractional_goal),
            "the workers are %" PRIu64 "+%g, but %d Ps give %" PRIu64 "+%g", said->dedicated,
            said->fractional_goal, probe->state->procs, due.dedicated, due.fractional_goal);
    REQUIRE(probe, said->idle_limit + said->dedicated <= (uint64_t)probe->state->procs,
            "there are places for more dedicated and idle workers than there are Ps");
    REQUIRE(probe, said->expected_work == due.expected_work,
            "the expected work is %" PRIu64 ", but the last cycle gives %" PRIu64,
            said->expected_work, due.expected_work);
    REQUIRE(probe, is_close(said->work_per_byte, due.work_per_byte),
            "the assist ratio is %g, but its inputs give %g", said->work_per_byte,
            due.work_per_byte);
}

/* The extra byte makes up for rounding down, so that any work reduces the debt. */
static double bytes_earned(uint64_t work, double work_per_byte)
{
    return 1 + floor((double)work / work_per_byte);
}

static void assist_begins(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    double debt = (double)event->field[1];
    double work_per_byte = tri_field_to_real(event->field[2]);
    uint64_t credit = event->field[3];
    double owed = fmax(debt * work_per_byte, LEAST_ASSIST_WORK);
    double planned = (double)credit + (double)event->field[4];
    REQUIRE(probe, is_about(owed, planned), "%s owes %.0f bytes of scan work, but takes on %.0f",
            GOROUTINE(probe, event->field[0]), owed, planned);
    memory->assists[tri_p_place(event->p)] =
        (struct assist){(credit ? bytes_earned(credit, work_per_byte) : 0) - debt, work_per_byte};
}

static void assist_ends(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    struct assist assist = memory->assists[tri_p_place(event->p)];
    double due = assist.balance + bytes_earned(event->field[0], assist.work_per_byte);
    double said = (double)(int64_t)event->field[1];
    /* Near 2^61 the collector's balance saturates. */
    REQUIRE(probe, is_about(said, due) || fmin(said, due) > 0x1p60,
            "an assist ends with a balance of %.0f bytes, but its work gives %.0f", said, due);
}

const struct tri_invariant tri_accounting = {
    .name = "accounting",
    .statement = "Bytes marked, goal, trigger and assist work follow from their inputs.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_OBJECTS,
    .memory_size = sizeof(struct memory),
    .before =
        {

            [TRI_EV_ASSIST_BEGIN] = assist_begins,
            [TRI_EV_ASSIST_END] = assist_ends,
        },
    .after =
        {
            [TRI_EV_CYCLE_END] = cycle_ended,
            [TRI_EV_PACER_COMMIT] = committed,
            [TRI_EV_PACER_START] = started,
        },
};
