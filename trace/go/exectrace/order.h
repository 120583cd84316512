/* trace/go/exectrace/order.h: the events of all threads, in an order that could have happened.
 *
 * The clocks of two threads can disagree, so the earliest event does not always go next. One that
 * takes over a G or a P, or starts or ends a cycle, has a sequence number, and waits until that G,
 * P or collector has come so far. Following the scheduler like this also tells which P and G each
 * event happens on, which the file leaves out.
 *
 * Go's counterpart: internal/trace/order.go. */
#pragma once

#include "trace/go/exectrace/file.h"

struct tri_go_thread;

struct tri_go_g {
    uint64_t id;
    uint64_t generation, seq;
    enum tri_go_g_status status;
    struct tri_go_thread *thread;
    void *notes; /* for the caller */
};

struct tri_go_event {
    enum tri_go_code code;
    uint64_t argument[TRI_GO_MAX_ARGUMENTS];
    uint64_t time;          /* ns since the trace began; never falls */
    int p;                  /* the thread's before the event, or TRI_NO_P */
    struct tri_go_g *g;     /* likewise, or nullptr */
    struct tri_go_g *other; /* the G that the first argument names, or nullptr */
    bool hands_over;        /* the thread's next event starts a G, within a microsecond */
};

struct tri_go_order;

/* `forget` frees a G's notes, some time after its last event. */
struct tri_go_order *tri_go_order_new(struct tri_go_file *file, GDestroyNotify forget);
void tri_go_order_free(struct tri_go_order *order);

/* Call after the file has moved to its next generation. */
void tri_go_order_begin_generation(struct tri_go_order *order);

/* Valid until the next call. nullptr at the end of the generation, and once the file has failed. */
const struct tri_go_event *tri_go_order_next(struct tri_go_order *order);

/* How many Ps are running or in a system call, after the last event. */
unsigned tri_go_order_busy_ps(const struct tri_go_order *order);
