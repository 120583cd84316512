/* trace/go/exectrace/order.c: merge the threads' batches, following the scheduler's state. */
#include "trace/go/exectrace/order.h"

#include <glib/gi18n.h>

#include "trace/format/event.h"
#include "trace/read/limits.h"

enum {
    MOST_THREADS = 1 << 16, /* with events in one generation; Go itself stops at 10,000 */
    MOST_GS = 1 << 24,      /* at once */
    RECENT_GS = 1 << 12,
    /* Real events are passed over now and then. A file may not make merging quadratic. */
    TRIES_PER_EVENT = 256,
    TRIES_ALLOWANCE = 1 << 26,
};

struct tri_go_thread {
    uint64_t id;
    int p;
    struct tri_go_g *g;

    GArray *batches; /* of this generation */
    guint batches_begun;
    uint8_t *buffer;
    struct tri_go_cursor cursor;

    uint64_t ticks; /* its next event */
    enum tri_go_code code;
    uint64_t argument[TRI_GO_MAX_ARGUMENTS];
};

struct p {
    uint64_t generation, seq;
    enum tri_go_p_status status;
    struct tri_go_thread *thread;
};

struct tri_go_order {
    struct tri_go_file *file;
    GDestroyNotify forget;
    GHashTable *threads, *gs;           /* by id */
    struct tri_go_g *recent[RECENT_GS]; /* by the low bits of the id; saves most look-ups */
    struct tri_go_g *destroyed;
    struct p ps[TRI_MAX_PS];
    unsigned busy_ps;
    uint64_t gc_seq;
    bool gc_seen;

    GPtrArray *frontier; /* the threads that have events left, the earliest last */
    int64_t tries_left;
    bool has_origin;
    uint64_t origin; /* in ticks */
    double ns_per_tick;
    uint64_t ticks_per_microsecond;
    struct tri_go_event event;
};

static bool fail(struct tri_go_order *order, const struct tri_go_thread *thread,
                 enum tri_read_error code, const char *cause)
{
    const struct tri_go_batch *batch =
        &g_array_index(thread->batches, struct tri_go_batch, thread->batches_begun - 1);
    return tri_go_file_fail(order->file, code,
                            batch->offset + (uint64_t)(thread->cursor.at - thread->buffer), cause);
}

/* ---- Threads, Ps and Gs ---- */

static struct tri_go_thread *get_thread(struct tri_go_order *order, uint64_t id)
{
    struct tri_go_thread *thread = g_hash_table_lookup(order->threads, GSIZE_TO_POINTER(id));
    if (thread)
        return thread;
    thread = g_new0(struct tri_go_thread, 1);
    thread->id = id;
    thread->p = TRI_NO_P;
    thread->batches = g_array_new(FALSE, FALSE, sizeof(struct tri_go_batch));
    g_hash_table_insert(order->threads, GSIZE_TO_POINTER(id), thread);
    return thread;
}

static void free_thread(void *data)
{
    struct tri_go_thread *thread = data;
    g_array_unref(thread->batches);
    g_free(thread->buffer);
    g_free(thread);
}

static struct tri_go_g *find_g(struct tri_go_order *order, uint64_t id)
{
    struct tri_go_g **recent = &order->recent[id % RECENT_GS];
    if (!*recent || (*recent)->id != id)
        *recent = g_hash_table_lookup(order->gs, GSIZE_TO_POINTER(id));
    return *recent;
}

/* Sequence numbers start again in each generation, from the G's creation or its status event. */
static struct tri_go_g *declare_g(struct tri_go_order *order, uint64_t id,
                                  enum tri_go_g_status status)
{
    struct tri_go_g *g = find_g(order, id);
    if (!g) {
        g = g_new0(struct tri_go_g, 1);
        g->id = id;
        g_hash_table_insert(order->gs, GSIZE_TO_POINTER(id), g);
    }
    g->generation = order->file->generation;
    g->seq = 0;
    g->status = status;
    return order->event.other = g;
}

static void free_g(struct tri_go_order *order, struct tri_go_g *g)
{
    if (g->notes)
        order->forget(g->notes);
    g_free(g);
}

static void give_g(struct tri_go_thread *thread, struct tri_go_g *g)
{
    if (thread->g)
        thread->g->thread = nullptr;
    if (g && g->thread)
        g->thread->g = nullptr;
    thread->g = g;
    if (g)
        g->thread = thread;
}

static void stop_g(struct tri_go_thread *thread, enum tri_go_g_status status)
{
    if (thread->g)
        thread->g->status = status;
    give_g(thread, nullptr);
}

/* The G outlives its last event, which points to it. */
static void destroy_g(struct tri_go_order *order, struct tri_go_thread *thread)
{
    order->destroyed = thread->g;
    if (thread->g) {
        order->recent[thread->g->id % RECENT_GS] = nullptr;
        g_hash_table_remove(order->gs, GSIZE_TO_POINTER(thread->g->id));
    }
    give_g(thread, nullptr);
}

static void move_g_on(struct tri_go_g *g, enum tri_go_g_status status)
{
    g_assert(g); /* or the event would not have been ready */
    g->seq++;
    g->status = status;
}

static void resume_g(struct tri_go_thread *thread, struct tri_go_g *g)
{
    move_g_on(g, TRI_GO_G_RUNNING);
    give_g(thread, g);
}

static bool is_busy(enum tri_go_p_status status)
{
    return status == TRI_GO_P_RUNNING || status == TRI_GO_P_SYSCALL;
}

/* `thread` holds the P if the status is a busy one. */
static void set_p(struct tri_go_order *order, int index, enum tri_go_p_status status,
                  struct tri_go_thread *thread)
{
    if (index == TRI_NO_P)
        return;
    struct p *p = &order->ps[index];
    order->busy_ps += (unsigned)(is_busy(status) - is_busy(p->status));
    p->status = status;
    if (p->thread && p->thread->p == index)
        p->thread->p = TRI_NO_P;
    p->thread = is_busy(status) ? thread : nullptr;
    if (p->thread)
        thread->p = index;
}

/* ---- Whether an event can go next, and what it changes ---- */

static bool is_due(const struct tri_go_order *order, uint64_t generation, uint64_t seq,
                   const struct tri_go_thread *thread)
{
    return generation == order->file->generation && thread->argument[1] == seq + 1;
}

static bool g_is_ready(struct tri_go_order *order, const struct tri_go_thread *thread,
                       enum tri_go_g_status status)
{
    struct tri_go_g *g = order->event.other = find_g(order, thread->argument[0]);
    return g && g->status == status && is_due(order, g->generation, g->seq, thread);
}

static bool is_ready(struct tri_go_order *order, const struct tri_go_thread *thread)
{
    const struct p *p = &order->ps[thread->argument[0] % TRI_MAX_PS];
    order->event.other = nullptr;
    switch (thread->code) {
    case TRI_GO_G_START:
        return g_is_ready(order, thread, TRI_GO_G_RUNNABLE);
    case TRI_GO_G_UNBLOCK:
    case TRI_GO_G_SWITCH:
    case TRI_GO_G_SWITCH_DESTROY:
        return g_is_ready(order, thread, TRI_GO_G_WAITING);
    case TRI_GO_P_START:
        return thread->p == TRI_NO_P && p->status == TRI_GO_P_IDLE &&
               is_due(order, p->generation, p->seq, thread);
    case TRI_GO_P_STEAL:
        return (p->status == TRI_GO_P_SYSCALL || p->status == TRI_GO_P_ABANDONED) &&
               is_due(order, p->generation, p->seq, thread);
    case TRI_GO_SYSCALL_END_BLOCKED: /* after the theft of its P */
        return thread->p == TRI_NO_P || order->ps[thread->p].status != TRI_GO_P_SYSCALL;
    case TRI_GO_GC_ACTIVE:
    case TRI_GO_GC_BEGIN:
        return !order->gc_seen || thread->argument[0] == order->gc_seq + 1;
    case TRI_GO_GC_END:
        return thread->argument[0] == order->gc_seq + 1;
    default:
        return true;
    }
}

/* "Abandoned" comes from a thief, who cannot tell whether the P's thread still holds it. */
static void declare_p(struct tri_go_order *order, struct tri_go_thread *thread)
{
    int index = (int)thread->argument[0];
    struct p *p = &order->ps[index];
    p->generation = order->file->generation;
    p->seq = 0;
    if (thread->argument[1] != TRI_GO_P_ABANDONED || p->status != TRI_GO_P_SYSCALL)
        set_p(order, index, (enum tri_go_p_status)thread->argument[1], thread);
}

/* Any thread may report a G that is in a system call. */
static void declare_status(struct tri_go_order *order, struct tri_go_thread *thread)
{
    const uint64_t *argument = thread->argument;
    struct tri_go_g *g = declare_g(order, argument[0], (enum tri_go_g_status)argument[2]);
    if (g->status == TRI_GO_G_RUNNING)
        give_g(thread, g);
    else if (g->status == TRI_GO_G_SYSCALL && !g->thread)
        give_g(get_thread(order, argument[1]), g);
}

static void enter_or_leave_syscall(struct tri_go_order *order, struct tri_go_thread *thread,
                                   bool enter)
{
    if (thread->g)
        thread->g->status = enter ? TRI_GO_G_SYSCALL : TRI_GO_G_RUNNING;
    if (enter && thread->p != TRI_NO_P)
        order->ps[thread->p].seq = thread->argument[0];
    set_p(order, thread->p, enter ? TRI_GO_P_SYSCALL : TRI_GO_P_RUNNING, thread);
}

static void apply(struct tri_go_order *order, struct tri_go_thread *thread)
{
    const uint64_t *argument = thread->argument;
    struct tri_go_g *other = order->event.other;
    switch (thread->code) {
    case TRI_GO_P_STATUS:
        declare_p(order, thread);
        break;
    case TRI_GO_P_START:
    case TRI_GO_P_STEAL:
        order->ps[argument[0]].seq++;
        set_p(order, (int)argument[0],
              thread->code == TRI_GO_P_START ? TRI_GO_P_RUNNING : TRI_GO_P_IDLE, thread);
        break;
    case TRI_GO_P_STOP:
        set_p(order, thread->p, TRI_GO_P_IDLE, thread);
        break;
    case TRI_GO_G_STATUS:
    case TRI_GO_G_STATUS_STACK:
        declare_status(order, thread);
        break;
    case TRI_GO_G_CREATE:
        declare_g(order, argument[0], TRI_GO_G_RUNNABLE);
        break;
    case TRI_GO_G_CREATE_BLOCKED:
        declare_g(order, argument[0], TRI_GO_G_WAITING);
        break;
    case TRI_GO_G_CREATE_IN_SYSCALL:
        give_g(thread, declare_g(order, argument[0], TRI_GO_G_SYSCALL));
        break;
    case TRI_GO_G_START:
        resume_g(thread, other);
        break;
    case TRI_GO_G_SWITCH:
        stop_g(thread, TRI_GO_G_WAITING);
        resume_g(thread, other);
        break;
    case TRI_GO_G_SWITCH_DESTROY:
        if (thread->g != other)
            destroy_g(order, thread);
        resume_g(thread, other);
        break;
    case TRI_GO_G_UNBLOCK:
        move_g_on(other, TRI_GO_G_RUNNABLE);
        break;
    case TRI_GO_G_STOP:
    case TRI_GO_SYSCALL_END_BLOCKED:
        stop_g(thread, TRI_GO_G_RUNNABLE);
        break;
    case TRI_GO_G_BLOCK:
        stop_g(thread, TRI_GO_G_WAITING);
        break;
    case TRI_GO_G_DESTROY_IN_SYSCALL:
        set_p(order, thread->p, TRI_GO_P_ABANDONED, thread);
        destroy_g(order, thread);
        break;
    case TRI_GO_G_DESTROY:
        destroy_g(order, thread);
        break;
    case TRI_GO_SYSCALL_BEGIN:
    case TRI_GO_SYSCALL_END:
        enter_or_leave_syscall(order, thread, thread->code == TRI_GO_SYSCALL_BEGIN);
        break;
    case TRI_GO_GC_ACTIVE:
    case TRI_GO_GC_BEGIN:
    case TRI_GO_GC_END:
        order->gc_seq = argument[0];
        order->gc_seen = true;
        break;
    case TRI_GO_ASSIST_ACTIVE:
        order->event.other = find_g(order, argument[0]);
        break;
    default:
        break;
    }
}

/* ---- Reading a thread's events ---- */

static bool begin_batch(struct tri_go_order *order, struct tri_go_thread *thread)
{
    g_clear_pointer(&thread->buffer, g_free);
    if (thread->batches_begun == thread->batches->len) {
        g_array_set_size(thread->batches, 0);
        thread->batches_begun = 0;
        thread->cursor = (struct tri_go_cursor){};
        return false;
    }
    const struct tri_go_batch *batch =
        &g_array_index(thread->batches, struct tri_go_batch, thread->batches_begun++);
    thread->buffer = g_malloc(batch->size);
    thread->cursor = (struct tri_go_cursor){thread->buffer, thread->buffer + batch->size, false};
    thread->ticks = batch->ticks;
    return tri_go_file_load(order->file, batch, thread->buffer) ||
           fail(order, thread, TRI_READ_FAILED, _("the file has shrunk"));
}

static bool check_arguments(struct tri_go_order *order, const struct tri_go_thread *thread)
{
    const uint64_t *argument = thread->argument;
    switch (thread->code) {
    case TRI_GO_PROCS_CHANGE:
    case TRI_GO_P_START:
    case TRI_GO_P_STEAL:
    case TRI_GO_P_STATUS:
    case TRI_GO_SWEEP_ACTIVE:
        if (argument[0] >= TRI_MAX_PS + (uint64_t)(thread->code == TRI_GO_PROCS_CHANGE))
            return fail(order, thread, TRI_READ_TOO_BIG, _("the program has more than 1024 Ps"));
        return true;
    case TRI_GO_G_CREATE:
    case TRI_GO_G_CREATE_BLOCKED:
    case TRI_GO_G_CREATE_IN_SYSCALL:
    case TRI_GO_G_STATUS:
    case TRI_GO_G_STATUS_STACK:
        return g_hash_table_size(order->gs) + g_hash_table_size(order->threads) < MOST_GS ||
               fail(order, thread, TRI_READ_TOO_BIG,
                    _("the program has more than 16 million goroutines at once"));
    default:
        return true;
    }
}

/* False if the thread has no more events, or the next is damaged. */
static bool read_event(struct tri_go_order *order, struct tri_go_thread *thread)
{
    static const uint8_t varints[256] = {
#define VARINTS(code, name, arguments) [code] = 1 + (arguments),
        TRI_GO_EVENTS(VARINTS)
#undef VARINTS
    };
    if (thread->cursor.at == thread->cursor.end && !begin_batch(order, thread))
        return false;
    struct tri_go_cursor cursor = thread->cursor;
    uint8_t code = *cursor.at++;
    if (!varints[code])
        return fail(order, thread, TRI_READ_DAMAGED, _("an event is of no known kind"));
    thread->code = code;
    thread->ticks += tri_go_varint(&cursor);
    for (unsigned i = 1; i < varints[code]; i++)
        thread->argument[i - 1] = tri_go_varint(&cursor);
    if (cursor.bad)
        return fail(order, thread, TRI_READ_DAMAGED, _("an event is damaged"));
    thread->cursor.at = cursor.at;
    return check_arguments(order, thread);
}

/* ---- The merge ---- */

struct tri_go_order *tri_go_order_new(struct tri_go_file *file, GDestroyNotify forget)
{
    struct tri_go_order *order = g_new0(struct tri_go_order, 1);
    order->file = file;
    order->forget = forget;
    order->threads = g_hash_table_new_full(nullptr, nullptr, nullptr, free_thread);
    order->gs = g_hash_table_new(nullptr, nullptr);
    order->frontier = g_ptr_array_new();
    order->tries_left = TRIES_ALLOWANCE;
    return order;
}

void tri_go_order_free(struct tri_go_order *order)
{
    GHashTableIter each;
    void *g;
    for (g_hash_table_iter_init(&each, order->gs); g_hash_table_iter_next(&each, nullptr, &g);)
        free_g(order, g);
    if (order->destroyed)
        free_g(order, order->destroyed);
    g_hash_table_unref(order->gs);
    g_hash_table_unref(order->threads);
    g_ptr_array_unref(order->frontier);
    g_free(order);
}

static int latest_first(const void *a, const void *b)
{
    const struct tri_go_thread *const *first = a, *const *second = b;
    return ((*first)->ticks < (*second)->ticks) - ((*first)->ticks > (*second)->ticks);
}

void tri_go_order_begin_generation(struct tri_go_order *order)
{
    struct tri_go_file *file = order->file;
    GPtrArray *frontier = order->frontier;
    for (guint i = 0; i < file->batches->len && !file->error; i++) {
        const struct tri_go_batch *batch = &g_array_index(file->batches, struct tri_go_batch, i);
        struct tri_go_thread *thread = get_thread(order, batch->thread);
        g_array_append_vals(thread->batches, batch, 1);
        if (thread->batches->len == 1 && read_event(order, thread))
            g_ptr_array_add(frontier, thread);
        if (frontier->len > MOST_THREADS)
            fail(order, thread, TRI_READ_TOO_BIG, _("the program has more than 65,536 threads"));
    }
    g_ptr_array_sort(frontier, latest_first);
    order->ns_per_tick = 1e9 / (double)file->ticks_per_second;
    order->ticks_per_microsecond = file->ticks_per_second / G_USEC_PER_SEC;
    if (!order->has_origin && frontier->len) {
        order->origin = ((struct tri_go_thread *)frontier->pdata[frontier->len - 1])->ticks;
        order->has_origin = true;
    }
}

/* The earliest thread whose event can go next, by its place in the frontier; -1 if there is none.
 */
static int choose(struct tri_go_order *order)
{
    struct tri_go_thread **frontier = (struct tri_go_thread **)order->frontier->pdata;
    int last = (int)order->frontier->len - 1, place = last;
    while (place >= 0 && !is_ready(order, frontier[place]))
        place--;
    order->tries_left += TRIES_PER_EVENT - (last - place);
    if (last < 0 || (place >= 0 && order->tries_left >= 0))
        return place;
    fail(order, frontier[last], TRI_READ_DAMAGED, _("the threads' events fit no order"));
    return -1;
}

/* Moves the thread at `place` on to its next event. */
static void advance(struct tri_go_order *order, int place)
{
    struct tri_go_thread **frontier = (struct tri_go_thread **)order->frontier->pdata;
    struct tri_go_thread *thread = frontier[place];
    uint64_t before = thread->ticks;
    bool has_more = read_event(order, thread);
    order->event.hands_over = has_more && thread->code == TRI_GO_G_START &&
                              thread->ticks - before < order->ticks_per_microsecond;
    if (!has_more) {
        g_ptr_array_remove_index(order->frontier, (guint)place);
        return;
    }
    for (; place > 0 && frontier[place - 1]->ticks < thread->ticks; place--)
        frontier[place] = frontier[place - 1];
    frontier[place] = thread;
}

const struct tri_go_event *tri_go_order_next(struct tri_go_order *order)
{
    if (order->destroyed)
        free_g(order, g_steal_pointer(&order->destroyed));
    int place = order->file->error ? -1 : choose(order);
    if (place < 0)
        return nullptr;
    struct tri_go_thread *thread = order->frontier->pdata[place];
    double ns = (double)(int64_t)(thread->ticks - order->origin) * order->ns_per_tick;
    if (ns >= (double)(INT64_C(1) << TRI_MAX_TIME_BITS)) {
        fail(order, thread, TRI_READ_DAMAGED, _("an event's time is absurd"));
        return nullptr;
    }
    struct tri_go_event *event = &order->event;
    event->time = MAX(event->time, (uint64_t)(int64_t)MAX(ns, 0));
    event->code = thread->code;
    memcpy(event->argument, thread->argument, sizeof event->argument);
    event->p = thread->p;
    event->g = thread->g;
    apply(order, thread);
    advance(order, place);
    return event;
}

unsigned tri_go_order_busy_ps(const struct tri_go_order *order)
{
    return order->busy_ps;
}
