/* gui/model/errand.h: slow work on another thread, so that the window never freezes.
 *
 * An errand's owner keeps a slot, which is not nullptr while the errand is out. Once the errand is
 * cancelled its `finish` is never called, so an owner that cancels may go away at once. */
#pragma once

#include <gio/gio.h>

struct tri_errand {
    void (*work)(void *data, GCancellable *cancel); /* on another thread */
    void (*finish)(void *data, void *owner);        /* back on the main one */
    GDestroyNotify free;                            /* of the data */
};

/* Cancels the errand that is in the slot, if any. */
void tri_errand_start(GCancellable **slot, const struct tri_errand *errand, void *data,
                      void *owner);
void tri_errand_cancel(GCancellable **slot);
