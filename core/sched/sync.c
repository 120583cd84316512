/* core/sched/sync.c: channels, mutexes and wait groups.
 *
 * Each is a heap object, and a G blocked on one holds it in its "waits-on" register. Leak
 * detection asks whether anything else reaches it. */
#include "core/runtime.h"

struct tri_chan {
    void **buffer; /* the one pointer slot */
    struct lock lock;
    bool closed;
    size_t capacity, first, count;
    struct g_queue senders, receivers;
};

struct tri_mutex {
    struct lock lock;
    bool held;
    struct g_queue waiters;
};

struct tri_wait_group {
    struct lock lock;
    int64_t count;
    struct g_queue waiters;
};

static const struct tri_type chan_type = {.name = "chan",
                                          .size = sizeof(struct tri_chan),
                                          .pointers = TRI_POINTER(struct tri_chan, buffer)};
static const struct tri_type mutex_type = {.name = "mutex", .size = sizeof(struct tri_mutex)};
static const struct tri_type wait_group_type = {.name = "wait group",
                                                .size = sizeof(struct tri_wait_group)};

/* Lets go of the object's lock only with the scheduler's in hand, so no waker can come too soon. */
static void block_on(struct tri_g *g, void *object, struct lock *held, struct g_queue *queue,
                     enum tri_stop reason)
{
    set_register(p_of(g), g, TRI_REGISTER_WAITS_ON, object);
    g_queue_push(queue, g);
    lock(&g->heap->sched.lock);
    unlock_on(p_of(g), held);
    park_locked(g, reason);
    set_register(p_of(g), g, TRI_REGISTER_WAITS_ON, nullptr);
}

[[noreturn]] static void block_for_ever(struct tri_g *g, enum tri_stop reason)
{
    lock(&g->heap->sched.lock);
    park_locked(g, reason);
    fatal("a goroutine blocked on a null channel woke up");
}

static void unlock_and_wake(struct tri_g *g, struct lock *held, struct g_queue woken)
{
    unlock_on(p_of(g), held);
    if (woken.head)
        ready_all(&woken, p_of(g));
}

static struct tri_g *move_first(struct g_queue *from, struct g_queue *to)
{
    struct tri_g *g = g_queue_pop(from);
    if (g)
        g_queue_push(to, g);
    return g;
}

struct tri_chan *tri_chan_new(struct tri_g *g, size_t capacity)
{
    void **buffer = nullptr;
    TRI_ROOTS(g, &buffer);
    if (capacity && !(buffer = tri_new_array(g, &tri_pointer_type, capacity)))
        return nullptr;
    struct tri_chan *chan = tri_new(g, &chan_type);
    if (chan && capacity) {
        chan->capacity = capacity;
        tri_store(g, &chan->buffer, buffer);
    }
    return chan;
}

static void buffer_append(struct tri_g *g, struct tri_chan *chan, void *value)
{
    tri_store(g, &chan->buffer[(chan->first + chan->count++) % chan->capacity], value);
}

static void *buffer_remove(struct tri_g *g, struct tri_chan *chan)
{
    void *value = chan->buffer[chan->first];
    tri_store(g, &chan->buffer[chan->first], nullptr);
    chan->first = (chan->first + 1) % chan->capacity;
    chan->count--;
    return value;
}

bool tri_send(struct tri_g *g, struct tri_chan *chan, void *value)
{
    if (!chan)
        block_for_ever(g, TRI_STOP_SEND);
    lock_on(p_of(g), &chan->lock);
    bool open = !chan->closed;
    struct g_queue woken = {};
    struct tri_g *receiver = move_first(&chan->receivers, &woken);
    if (receiver) {
        set_other_register(p_of(g), receiver, TRI_REGISTER_IN_TRANSIT, value);
        receiver->handed_over = true;
    } else if (open && chan->count < chan->capacity) {
        buffer_append(g, chan, value);
    } else if (open) {
        g->handed_over = false;
        set_register(p_of(g), g, TRI_REGISTER_IN_TRANSIT, value);
        block_on(g, chan, &chan->lock, &chan->senders, TRI_STOP_SEND);
        set_register(p_of(g), g, TRI_REGISTER_IN_TRANSIT, nullptr);
        return g->handed_over;
    }
    unlock_and_wake(g, &chan->lock, woken);
    return open;
}

/* The sender's stack may be unscanned and ours scanned, so the value passes the barrier. */
static void *take_from_sender(struct tri_g *g, struct tri_g *sender)
{
    void *value = tri_load(&sender->registers[TRI_REGISTER_IN_TRANSIT]);
    barrier_record(p_of(g), value, value);
    sender->handed_over = true;
    return value;
}

static void deliver(struct tri_g *g, void *into, void *value)
{
    if (into)
        *(void **)into = value;
    if (g->heap->driver.stepped)
        record_roots(p_of(g), g);
    set_register(p_of(g), g, TRI_REGISTER_IN_TRANSIT, nullptr);
}

bool tri_receive(struct tri_g *g, struct tri_chan *chan, void *into)
{
    if (!chan)
        block_for_ever(g, TRI_STOP_RECEIVE);
    lock_on(p_of(g), &chan->lock);
    struct g_queue woken = {};
    struct tri_g *sender = move_first(&chan->senders, &woken);
    bool received = sender || chan->count;
    if (!received && !chan->closed) {
        g->handed_over = false;
        block_on(g, chan, &chan->lock, &chan->receivers, TRI_STOP_RECEIVE);
        deliver(g, into, g->registers[TRI_REGISTER_IN_TRANSIT]);
        return g->handed_over;
    }
    void *value = nullptr;
    if (chan->count) {
        value = buffer_remove(g, chan);
        if (sender)
            buffer_append(g, chan, take_from_sender(g, sender));
    } else if (sender) {
        value = take_from_sender(g, sender);
    }
    deliver(g, into, value);
    unlock_and_wake(g, &chan->lock, woken);
    return received;
}

void tri_close(struct tri_g *g, struct tri_chan *chan)
{
    lock_on(p_of(g), &chan->lock);
    chan->closed = true;
    struct g_queue woken = chan->senders.head ? chan->senders : chan->receivers;
    chan->senders = chan->receivers = (struct g_queue){};
    unlock_and_wake(g, &chan->lock, woken);
}

struct tri_mutex *tri_mutex_new(struct tri_g *g)
{
    return tri_new(g, &mutex_type);
}

void tri_lock(struct tri_g *g, struct tri_mutex *mutex)
{
    lock_on(p_of(g), &mutex->lock);
    if (mutex->held) { /* tri_unlock() hands it over */
        block_on(g, mutex, &mutex->lock, &mutex->waiters, TRI_STOP_MUTEX);
        return;
    }
    mutex->held = true;
    unlock_on(p_of(g), &mutex->lock);
}

void tri_unlock(struct tri_g *g, struct tri_mutex *mutex)
{
    lock_on(p_of(g), &mutex->lock);
    REQUIRE(mutex->held, "tri_unlock: the mutex is not locked");
    struct g_queue woken = {};
    mutex->held = move_first(&mutex->waiters, &woken) != nullptr;
    unlock_and_wake(g, &mutex->lock, woken);
}

struct tri_wait_group *tri_wait_group_new(struct tri_g *g)
{
    return tri_new(g, &wait_group_type);
}

void tri_wait_group_add(struct tri_g *g, struct tri_wait_group *group, int64_t delta)
{
    lock_on(p_of(g), &group->lock);
    group->count += delta;
    REQUIRE(group->count >= 0, "tri_wait_group_add: the count fell below zero");
    struct g_queue woken = {};
    if (group->count == 0) {
        woken = group->waiters;
        group->waiters = (struct g_queue){};
    }
    unlock_and_wake(g, &group->lock, woken);
}

void tri_wait_group_wait(struct tri_g *g, struct tri_wait_group *group)
{
    lock_on(p_of(g), &group->lock);
    if (group->count)
        block_on(g, group, &group->lock, &group->waiters, TRI_STOP_WAIT_GROUP);
    else
        unlock_on(p_of(g), &group->lock);
}
