/* core/platform/fiber.h: switching between stacks on one OS thread. */
#pragma once

#include "core/platform/stack.h"

struct fiber {
    void *sp;           /* while it is not running */
    struct stack stack; /* of an OS thread's own stack: known only to ASan builds */
    void (*main)(void *arg);
    void *arg;
    void *tsan;
};

/* Sets `fiber` to run main(arg), which never returns, from the top of its stack. */
void fiber_prepare(struct fiber *fiber, void (*main)(void *), void *arg);
void fiber_destroy(struct fiber *fiber);

/* Makes `fiber` stand for the code now running on an OS thread's own stack. */
void fiber_adopt_thread(struct fiber *fiber);

void fiber_switch(struct fiber *from, struct fiber *to);

/* Lets ASan's caller copy a suspended fiber's frames. */
void fiber_expose(const struct fiber *fiber);
