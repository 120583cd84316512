/* core/platform/driver.h: the one seam for threads, waiting and time.
 *
 * The threaded driver (threads.c) maps it to the operating system. The stepped driver
 * (stepper.c) makes each thread a fiber on the caller's thread, which runs until it waits or
 * reaches a step point, and keeps a virtual clock. */
#pragma once

#include <pthread.h>

#include "core/platform/fiber.h"

/* Never held across a wait or a step point, so the stepped driver never finds one taken. */
struct lock {
    uint32_t state;
};

/* A counter to wait on: read it, test your condition, then wait for it to move. */
struct note {
    uint32_t posts;
    uint32_t sleepers;
};

struct thread {
    struct thread *next;
    struct driver *driver;
    void (*main)(void *arg);
    void *arg;
    pthread_t os;
    struct fiber home;     /* where main() runs */
    struct fiber *running; /* home, or a G's */

    /* Stepped: it can go on once *waits_on differs from `seen`, or at the deadline. */
    const uint32_t *waits_on;
    uint32_t seen;
    int64_t deadline;
};

struct driver {
    bool stepped;
    bool has_cpu_each; /* for the Ps, so that a waiting one may spin */
    int64_t epoch;
    struct thread *threads;

    /* Stepped. */
    int64_t clock;
    uint64_t random;
    struct thread *current;
    struct fiber caller;
};

void lock_slowly(struct lock *mutex);
void unlock_slowly(struct lock *mutex);

enum { UNLOCKED, LOCKED, LOCKED_WITH_SLEEPERS };

static inline void lock(struct lock *mutex)
{
    uint32_t unlocked = UNLOCKED;
    if (!cas_seq_cst(&mutex->state, &unlocked, LOCKED))
        lock_slowly(mutex);
}

static inline void unlock(struct lock *mutex)
{
    if (swap_seq_cst(&mutex->state, UNLOCKED) == LOCKED_WITH_SLEEPERS)
        unlock_slowly(mutex);
}

static inline uint32_t note_read(const struct note *note)
{
    return load_seq_cst(&note->posts);
}

void note_post(struct note *note);
void note_wait(struct driver *driver, struct note *note, uint32_t seen, int64_t deadline);

/* For waits that another thread ends within microseconds, without posting anything. */
void spin_while(struct driver *driver, const uint32_t *word, uint32_t seen);

/* For real threads, and times too short to sleep. */
void spin_for(int64_t ns);

/* Lets other threads get on, for a loop that polls several things. */
void pause_briefly(struct driver *driver);

int64_t driver_now(const struct driver *driver);

/* Under the stepped driver the caller has put a stack in thread->home. Calls are serialised. */
bool thread_start(struct driver *driver, struct thread *thread, void (*main)(void *), void *arg);

/* Threaded: waits for every main() to return. Stepped: drops the threads where they stand. */
void driver_finish(struct driver *driver);

static inline void thread_switch(struct thread *thread, struct fiber *to)
{
    struct fiber *from = thread->running;
    thread->running = to;
    fiber_switch(from, to);
}

/* The stepped driver. A thread calls stepper_wait(), with no word for a plain step point. */
void stepper_wait(struct driver *driver, const uint32_t *word, uint32_t seen, int64_t deadline);
bool stepper_can_run(const struct thread *thread);
void stepper_run(struct thread *thread);     /* to its next wait or step point */
void stepper_run_any(struct driver *driver); /* a random thread, after sleeping if need be */
