/* trace/read/conversion.c: run a converter on a thread, with its output in a pipe. */
#include "trace/read/conversion.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

/* Room for whole chunks, so that converting one overlaps with replaying the last. */
enum { PIPE_BYTES = 1 << 20 };

struct tri_conversion {
    struct tri_input *origin;
    tri_converter *convert;
    int fd;
    GCancellable *cancel;
    GThread *thread;
    GError *failure; /* set before `fd` is closed */
};

static void *run(void *data)
{
    struct tri_conversion *conversion = data;
    GError *failure = nullptr;
    conversion->convert(conversion->origin, conversion->fd, conversion->cancel, &failure);
    g_atomic_pointer_set(&conversion->failure, failure);
    close(conversion->fd);
    return nullptr;
}

struct tri_conversion *tri_conversion_start(struct tri_input *origin, tri_converter *convert,
                                            int *output, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        g_prefix_error(error, "%s: ", tri_input_name(origin));
        return nullptr;
    }
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    *output = ends[0];
    struct tri_conversion *conversion = g_new0(struct tri_conversion, 1);
    conversion->origin = tri_input_ref(origin);
    conversion->convert = convert;
    conversion->fd = ends[1];
    conversion->cancel = g_cancellable_new();
    conversion->thread = g_thread_new("converter", run, conversion);
    return conversion;
}

void tri_conversion_free(struct tri_conversion *conversion)
{
    g_cancellable_cancel(conversion->cancel);
    g_thread_join(conversion->thread);
    g_clear_error(&conversion->failure);
    g_object_unref(conversion->cancel);
    tri_input_unref(conversion->origin);
    g_free(conversion);
}

struct tri_input *tri_conversion_origin(const struct tri_conversion *conversion)
{
    return conversion->origin;
}

void tri_conversion_tell_failure(struct tri_conversion *conversion, GError **error)
{
    const GError *failure = g_atomic_pointer_get(&conversion->failure);
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
}
