/* tests/bench/boehm/parked.c: coroutines stand in for goroutines, since a process cannot have
 * 100,000 threads. The collector is shown the used part of each stack, as a language with fibers
 * would show it. */
#include "tests/bench/boehm/twins.h"

#include <gc/gc_mark.h>
#include <stdlib.h>
#include <ucontext.h>

enum { FRAMES = 17, STACK_BYTES = 16 << 10 };

static char *stacks;
static char **stack_pointers;
static int64_t parked_count;
static ucontext_t scheduler;

/* Allocated before a coroutine starts: the allocator wipes memory far below its caller's frame,
 * which from a coroutine would reach into the next one's stack. */
static struct list *nodes[FRAMES][2];
static GC_push_other_roots_proc push_thread_stacks;

[[gnu::noinline]] static void park(void)
{
    stack_pointers[parked_count++] = __builtin_frame_address(0);
    setcontext(&scheduler);
}

[[gnu::noinline]] static void descend(int frames)
{
    /* In the frame and not in registers, which a coroutine that never resumes does not save. */
    struct list *volatile held[] = {nodes[frames - 1][0], nodes[frames - 1][1]};
    if (frames > 1)
        descend(frames - 1);
    else
        park();
    GC_reachable_here(held);
}

static void enter(void)
{
    descend(FRAMES);
}

static void push_stacks(void)
{
    for (int64_t i = 0; i < parked_count; i++)
        GC_push_all_eager(stack_pointers[i], stacks + (i + 1) * STACK_BYTES);
    push_thread_stacks();
}

static void start_coroutine(void)
{
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack =
        (stack_t){.ss_sp = stacks + parked_count * STACK_BYTES, .ss_size = STACK_BYTES};
    coroutine.uc_link = nullptr;
    makecontext(&coroutine, enter, 0);
    swapcontext(&scheduler, &coroutine);
}

void *build_parked(int64_t count)
{
    stacks = need(calloc(count, STACK_BYTES));
    stack_pointers = need(calloc(count, sizeof *stack_pointers));
    while (parked_count < count) {
        for (size_t i = 0; i < FRAMES; i++) {
            nodes[i][0] = list_new(1);
            nodes[i][1] = list_new(1);
        }
        start_coroutine();
    }
    push_thread_stacks = GC_get_push_other_roots();
    GC_set_push_other_roots(push_stacks);
    return nullptr;
}
