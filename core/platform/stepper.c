/* core/platform/stepper.c: the seam on one thread, where a seed or a director picks who runs. */
#include "core/platform/driver.h"

constexpr int STEP_TIME = 500; /* ns of virtual time */

void stepper_wait(struct driver *driver, const uint32_t *word, uint32_t seen, int64_t deadline)
{
    if (word && *word != seen)
        return;
    struct thread *thread = driver->current;
    thread->waits_on = word;
    thread->seen = seen;
    thread->deadline = deadline;
    fiber_switch(thread->running, &driver->caller);
}

bool stepper_can_run(const struct thread *thread)
{
    return !thread->waits_on || *thread->waits_on != thread->seen ||
           thread->deadline <= thread->driver->clock;
}

void stepper_run(struct thread *thread)
{
    struct driver *driver = thread->driver;
    driver->clock += STEP_TIME;
    driver->current = thread;
    fiber_adopt_thread(&driver->caller);
    fiber_switch(&driver->caller, thread->running);
}

static struct thread *pick_thread(struct driver *driver)
{
    /* Mostly carry on, so that threads run in bursts as real ones do. */
    if (driver->current && stepper_can_run(driver->current) && next_random(&driver->random) % 4)
        return driver->current;
    struct thread *picked = nullptr, *earliest = driver->threads;
    uint64_t ready = 0;
    for (struct thread *thread = driver->threads; thread; thread = thread->next) {
        if (stepper_can_run(thread) && next_random(&driver->random) % ++ready == 0)
            picked = thread;
        if (thread->deadline < earliest->deadline)
            earliest = thread;
    }
    if (picked)
        return picked;
    REQUIRE(earliest && earliest->deadline != NEVER, "every thread of a stepped heap is stuck");
    driver->clock = earliest->deadline;
    return earliest;
}

void stepper_run_any(struct driver *driver)
{
    stepper_run(pick_thread(driver));
}
