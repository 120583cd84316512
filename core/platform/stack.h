/* core/platform/stack.h: the memory that fibers run on. */
#pragma once

#include "core/platform/basics.h"

struct stack {
    char *low, *high;
    bool guarded; /* if not, its guard is put up each time it runs */
};

/* Hands out stacks by number. They stay mapped until the pool is destroyed. */
struct stack_pool {
    size_t stack_bytes;
    size_t count; /* stacks made so far */
    bool cheap_guards;
    char **slabs;
};

extern thread_local const struct stack *running_stack;

void stack_pool_init(struct stack_pool *pool, size_t stack_bytes);
void stack_pool_destroy(struct stack_pool *pool);

/* `index` is at most pool->count. False if address space ran out. */
bool stack_pool_get(struct stack_pool *pool, size_t index, struct stack *stack);

void stack_guard(const struct stack *stack, bool up);

/* Runs main(arg) on this OS thread, such that a fiber overflowing its stack aborts with a
 * message. */
void with_overflow_report(void (*main)(void *), void *arg);
