/* core/platform/threads.c: the seam on real threads, with futexes. */
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/platform/driver.h"
#include "core/platform/os.h"

/* Falling asleep and being woken takes about this long, and most pauses are shorter. */
constexpr int64_t SPIN_TIME = 40 * MICROSECOND;
/* The thread we wait for may need this very CPU. */
constexpr int64_t CROWDED_SPIN_TIME = MICROSECOND;
constexpr int64_t NAP_TIME = 20 * MICROSECOND;

enum { LOCK_SPINS = 200, SPINS_PER_LOOK = 64 };

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static void futex_wait(const uint32_t *word, uint32_t seen, int64_t timeout)
{
    struct timespec limit = {timeout / SECOND, timeout % SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, timeout == NEVER ? nullptr : &limit);
}

static void futex_wake(uint32_t *word, int threads)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads);
}

void lock_slowly(struct lock *mutex)
{
    for (int i = 0; i < LOCK_SPINS; i++, relax()) {
        uint32_t state = load_relaxed(&mutex->state);
        if (state == UNLOCKED && cas_seq_cst(&mutex->state, &state, LOCKED))
            return;
    }
    while (swap_seq_cst(&mutex->state, LOCKED_WITH_SLEEPERS) != UNLOCKED)
        futex_wait(&mutex->state, LOCKED_WITH_SLEEPERS, NEVER);
}

void unlock_slowly(struct lock *mutex)
{
    futex_wake(&mutex->state, 1);
}

void note_post(struct note *note)
{
    /* Sequentially consistent, as in note_wait(): either we see the sleeper or it sees the post. */
    add_seq_cst(&note->posts, 1);
    if (load_seq_cst(&note->sleepers))
        futex_wake(&note->posts, INT32_MAX);
}

/* Returns whether the word has changed. It never calls sched_yield(): on a busy machine that hands
 * a whole time slice to some other program, and nothing can wake the thread sooner. */
static bool spin_briefly(const struct driver *driver, const uint32_t *word, uint32_t seen)
{
    for (int64_t until = os_now() + (driver->has_cpu_each ? SPIN_TIME : CROWDED_SPIN_TIME);
         os_now() < until;)
        for (int i = 0; i < SPINS_PER_LOOK; i++, relax())
            if (load_acquire(word) != seen)
                return true;
    return false;
}

void note_wait(struct driver *driver, struct note *note, uint32_t seen, int64_t deadline)
{
    if (driver->stepped) {
        stepper_wait(driver, &note->posts, seen, deadline);
        return;
    }
    if (deadline == NEVER && spin_briefly(driver, &note->posts, seen))
        return;
    add_seq_cst(&note->sleepers, 1);
    for (int64_t now; note_read(note) == seen && (now = driver_now(driver)) < deadline;)
        futex_wait(&note->posts, seen, deadline == NEVER ? NEVER : deadline - now);
    sub_seq_cst(&note->sleepers, 1);
}

void spin_while(struct driver *driver, const uint32_t *word, uint32_t seen)
{
    if (driver->stepped)
        stepper_wait(driver, word, seen, NEVER);
    else
        while (!spin_briefly(driver, word, seen))
            futex_wait(word, seen, NAP_TIME);
}

void spin_for(int64_t ns)
{
    for (int64_t until = os_now() + ns; os_now() < until;)
        relax();
}

void pause_briefly(struct driver *driver)
{
    static const uint32_t unchanging;
    if (driver->stepped)
        stepper_wait(driver, nullptr, 0, NEVER);
    else
        futex_wait(&unchanging, 0, NAP_TIME);
}

int64_t driver_now(const struct driver *driver)
{
    return driver->stepped ? driver->clock : os_now() - driver->epoch;
}

static void *run_os_thread(void *arg)
{
    struct thread *thread = arg;
    fiber_adopt_thread(&thread->home);
    with_overflow_report(thread->main, thread->arg);
    return nullptr;
}

bool thread_start(struct driver *driver, struct thread *thread, void (*main)(void *), void *arg)
{
    thread->driver = driver;
    thread->main = main;
    thread->arg = arg;
    thread->running = &thread->home;
    if (driver->stepped)
        fiber_prepare(&thread->home, main, arg);
    else if (pthread_create(&thread->os, nullptr, run_os_thread, thread) != 0)
        return false;
    thread->next = driver->threads;
    driver->threads = thread;
    return true;
}

void driver_finish(struct driver *driver)
{
    for (struct thread *thread = driver->threads; thread; thread = thread->next) {
        if (driver->stepped)
            fiber_destroy(&thread->home);
        else
            pthread_join(thread->os, nullptr);
    }
}
