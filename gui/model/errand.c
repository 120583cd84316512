#include "gui/model/errand.h"

struct trip {
    const struct tri_errand *errand;
    GCancellable **slot;
    void *data, *owner;
};

static void work(GTask *task, [[maybe_unused]] gpointer source, gpointer data, GCancellable *cancel)
{
    struct trip *trip = data;
    trip->errand->work(trip->data, cancel);
    g_task_return_boolean(task, TRUE);
}

static void finish([[maybe_unused]] GObject *source, GAsyncResult *result, gpointer data)
{
    struct trip *trip = data;
    if (g_task_propagate_boolean(G_TASK(result), nullptr)) { /* false if cancelled at any time */
        g_clear_object(trip->slot);
        trip->errand->finish(trip->data, trip->owner);
    }
    trip->errand->free(trip->data);
    g_free(trip);
}

void tri_errand_start(GCancellable **slot, const struct tri_errand *errand, void *data, void *owner)
{
    tri_errand_cancel(slot);
    *slot = g_cancellable_new();
    struct trip *trip = g_new(struct trip, 1);
    *trip = (struct trip){errand, slot, data, owner};
    g_autoptr(GTask) task = g_task_new(nullptr, *slot, finish, trip);
    g_task_set_task_data(task, trip, nullptr);
    g_task_run_in_thread(task, work);
}

void tri_errand_cancel(GCancellable **slot)
{
    g_cancellable_cancel(*slot);
    g_clear_object(slot);
}
