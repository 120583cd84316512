/* core/pace/scavenger.c: giving free pages back to the operating system.
 *
 * Sweeping only makes memory reusable. A background G releases what the heap will not need before
 * its next goal, on about 1% of the CPU. Go's counterpart: runtime/mgcscavenge.go. */
#include <math.h>

#include "core/platform/os.h"
#include "core/runtime.h"

constexpr double CPU_SHARE = 0.01;
constexpr int64_t BURST = MILLISECOND;
constexpr double MIN_RATIO = 0.001; /* of work to sleep; also where it starts */
constexpr double MAX_RATIO = 1000.0;
constexpr double GAIN = 0.3375;
constexpr double INTEGRAL_TIME = 3.2e6;
constexpr double ANTI_WINDUP_TIME = 1e9;
constexpr int64_t REST = 5 * SECOND;

enum { STEP_PAGES = (64 << 10) / PAGE_BYTES };

int64_t scavenger_sleep_time(const struct pi_controller *controller, int64_t worked)
{
    return (int64_t)((double)MAX(worked, BURST) / fmax(controller->ratio, MIN_RATIO));
}

void scavenger_steer(struct pi_controller *controller, int64_t worked, int64_t slept, int procs)
{
    worked = MAX(worked, BURST);
    double period = (double)(worked + slept);
    if (controller->rest > 0) {
        controller->rest -= worked + slept;
        return;
    }
    double error = CPU_SHARE - (double)worked / (period * procs);
    double wanted = GAIN * error + controller->integral;
    controller->ratio = fmin(fmax(wanted, MIN_RATIO), MAX_RATIO);
    controller->integral += GAIN * period / INTEGRAL_TIME * error +
                            period / ANTI_WINDUP_TIME * (controller->ratio - wanted);
    if (!isfinite(controller->integral))
        *controller = (struct pi_controller){.ratio = MIN_RATIO, .rest = REST};
}

void scavenger_commit(struct tri_heap *heap, uint64_t goal)
{
    struct scavenger *scavenger = &heap->pace.scavenger;
    int64_t limit = heap->pace.pacer.memory_limit;
    scavenger->mapped_goal = limit == TRI_OFF ? TRI_PACER_NONE : (uint64_t)((double)limit * 0.95);
    scavenger->retained_goal = TRI_PACER_NONE;
    if (heap->pace.last_goal && goal != TRI_PACER_NONE) {
        double growth = (double)goal / (double)heap->pace.last_goal;
        uint64_t bytes = tri_pacer_saturate(1.1 * growth * (double)scavenger->last_in_use);
        scavenger->retained_goal = round_up(MIN(bytes, TRI_PACER_NONE / 2), os_page_size());
    }
}

static uint64_t retained_excess(const struct tri_heap *heap)
{
    return sub_or_zero(load_relaxed(&heap->pages.unreleased) * PAGE_BYTES,
                       heap->pace.scavenger.retained_goal);
}

static bool over_target(const struct tri_heap *heap)
{
    return retained_excess(heap) || mapped_bytes(heap) > heap->pace.scavenger.mapped_goal;
}

/* Returns whether there may be more to release. */
static bool release_a_burst(struct tri_p *p, int64_t start)
{
    do {
        if (!over_target(p->heap) || !pages_scavenge(p, STEP_PAGES, true, false))
            return false;
        step(p, TRI_AT_SWEEP);
    } while (now(p->heap) - start < BURST && !requests_of(p));
    return true;
}

static void scavenger_main(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_heap *heap = g->heap;
    struct scavenger *scavenger = &heap->pace.scavenger;
    for (;;) {
        int64_t start = now(heap);
        if (release_a_burst(p_of(g), start)) {
            int64_t worked = now(heap) - start;
            tri_sleep(g, scavenger_sleep_time(&scavenger->controller, worked));
            scavenger_steer(&scavenger->controller, worked, now(heap) - start - worked,
                            heap->procs);
        } else {
            lock(&heap->sched.lock);
            park_on_locked(g, &scavenger->idle, TRI_STOP_NO_WORK);
        }
    }
}

/* Called once a cycle, or with the world stopped, so never by two at once. */
void scavenger_wake(struct tri_p *p)
{
    struct scavenger *scavenger = &p->heap->pace.scavenger;
    if (is_directed(p->heap) || !over_target(p->heap))
        return;
    if (scavenger->g)
        ready_all(&scavenger->idle, p);
    else if ((scavenger->g = g_new(p->heap, p, TRI_G_SCAVENGER, scavenger_main, nullptr)))
        ready(scavenger->g, p);
}

/* The allocator has just taken memory from the OS, and cannot wait for the background. */
void scavenge_for_allocation(struct tri_p *p, size_t growth_pages)
{
    struct tri_heap *heap = p->heap;
    int64_t limit = heap->pace.pacer.memory_limit;
    uint64_t over_limit = 0;
    if (limit != TRI_OFF && !load_relaxed(&heap->pace.limited))
        over_limit = sub_or_zero(mapped_bytes(heap), (uint64_t)limit);
    uint64_t over_retained = MIN(retained_excess(heap), growth_pages * PAGE_BYTES);
    if (!over_limit && !over_retained)
        return;
    int64_t start = now(heap);
    if (pages_scavenge(p, divide_up(MAX(over_limit, over_retained), PAGE_BYTES), false,
                       over_limit > 0))
        report_cpu(p, now(heap) - start, 0);
}

void tri_free_os_memory(struct tri_g *g)
{
    tri_collect(g);
    while (pages_scavenge(p_of(g), CHUNK_PAGES, false, true))
        collector_safepoint(g);
}
