/* core/platform/stack.c: fiber stacks, each above a guard that makes an overflow fault.
 *
 * Linux 6.13 can put guards inside one mapping. Before that a guard costs two of a process's
 * 65,530 mappings, so only the first stacks keep theirs; fiber_switch() guards the others while
 * they run. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/platform/os.h"
#include "core/platform/stack.h"

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum { SLAB_STACKS = 32, LASTING_GUARDS = 4096, SIGNAL_STACK_BYTES = 64 << 10 };

/* The only process-wide state of the library, since a signal handler is process-wide too. */
thread_local const struct stack *running_stack;
static struct sigaction previous_action;

/* -fstack-clash-protection probes every 4 KiB on x86-64, and every 64 KiB on aarch64. */
static size_t guard_bytes(void)
{
#ifdef __x86_64__
    return 16 * KIB;
#else
    return 64 * KIB;
#endif
}

static size_t stride(const struct stack_pool *pool)
{
    return guard_bytes() + pool->stack_bytes;
}

void stack_pool_init(struct stack_pool *pool, size_t stack_bytes)
{
    *pool = (struct stack_pool){.stack_bytes = round_up(stack_bytes, os_page_size()),
                                .cheap_guards = true};
}

void stack_pool_destroy(struct stack_pool *pool)
{
    for (size_t i = 0; i < divide_up(pool->count, SLAB_STACKS); i++)
        os_unreserve(pool->slabs[i], SLAB_STACKS * stride(pool));
    free(pool->slabs);
}

static bool add_slab(struct stack_pool *pool)
{
    size_t slab = pool->count / SLAB_STACKS;
    char **slabs = realloc(pool->slabs, round_up(slab + 1, 1024) * sizeof *slabs);
    if (!slabs)
        return false;
    pool->slabs = slabs;
    slabs[slab] = os_reserve(SLAB_STACKS * stride(pool));
    return slabs[slab] != nullptr;
}

void stack_guard(const struct stack *stack, bool up)
{
    int access = up ? PROT_NONE : PROT_READ | PROT_WRITE;
    REQUIRE(mprotect(stack->low - guard_bytes(), guard_bytes(), access) == 0,
            "cannot guard a stack: the process has too many memory mappings");
}

bool stack_pool_get(struct stack_pool *pool, size_t index, struct stack *stack)
{
    bool is_new = index == pool->count;
    if (is_new && index % SLAB_STACKS == 0 && !add_slab(pool))
        return false;
    char *guard = pool->slabs[index / SLAB_STACKS] + index % SLAB_STACKS * stride(pool);
    *stack = (struct stack){guard + guard_bytes(), guard + stride(pool), false};
    if (is_new) {
        pool->count++;
        if (pool->cheap_guards && madvise(guard, guard_bytes(), MADV_GUARD_INSTALL) != 0)
            pool->cheap_guards = false;
        if (!pool->cheap_guards && index < LASTING_GUARDS)
            stack_guard(stack, true);
    }
    stack->guarded = pool->cheap_guards || index < LASTING_GUARDS;
    return true;
}

static void on_segv(int number, siginfo_t *info, void *context)
{
    const struct stack *stack = running_stack;
    if (stack && (uintptr_t)stack->low - (uintptr_t)info->si_addr <= guard_bytes()) {
        static const char message[] = "tricolor: a goroutine overflowed its stack; raise "
                                      "stack-size (TRICOLOR_STACK_SIZE)\n";
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    if (previous_action.sa_flags & SA_SIGINFO) {
        previous_action.sa_sigaction(number, info, context);
    } else {
        sigaction(number, &previous_action, nullptr);
        (void)raise(number); /* delivered when this handler returns */
    }
}

static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = on_segv, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &previous_action);
}

void with_overflow_report(void (*main)(void *), void *arg)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);

    /* The handler cannot run on the stack that overflowed. */
    char memory[SIGNAL_STACK_BYTES];
    stack_t previous, ours = {.ss_sp = memory, .ss_size = sizeof memory};
    sigaltstack(&ours, &previous);
    main(arg);
    sigaltstack(&previous, nullptr);
}
