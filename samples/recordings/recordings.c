/* samples/recordings/recordings.c: the list of Go's files that are compiled in. */
#include "samples/recordings/recordings.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "samples/recordings/files.h"
#include "trace/read/spool.h"

const struct tri_shipped_recording tri_shipped_recordings[] = {
    {"go-log", N_("A Go service’s gctrace log"),
     N_("One line for each cycle: pauses, heap and goal, as the live heap grows and levels off."),
     "orders.log"},
    {"go-trace", N_("A Go service’s execution trace"),
     N_("What each P did, and which goroutines the collector made assist."), "orders.trace.gz"},
    {"go-dump", N_("A Go service’s heap dump"),
     N_("Its objects and pointers, marked again by this collector."), "orders.dump.gz"},
};

const struct tri_shipped_recording *tri_shipped_recording_find(const char *name)
{
    for (size_t i = 0; i < TRI_SHIPPED_RECORDINGS; i++)
        if (g_str_equal(name, tri_shipped_recordings[i].name))
            return g_file_test(name, G_FILE_TEST_EXISTS) ? nullptr : &tri_shipped_recordings[i];
    return nullptr;
}

static int copy_to_file(const struct tri_shipped_recording *recording, GError **error)
{
    g_autofree char *path = g_strconcat("/recordings/", recording->file, nullptr);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(tri_recordings_get_resource(), path, 0, error);
    int fd = bytes ? tri_spool_new(error) : -1;
    if (fd < 0 || tri_write_all(fd, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)))
        return fd;
    g_set_error(error, TRI_READ_ERROR, TRI_READ_FAILED,
                _("cannot write a temporary file in %s: %s"), g_get_tmp_dir(), g_strerror(errno));
    close(fd);
    return -1;
}

struct tri_input *tri_open_file_or_shipped(const char *path, GCancellable *cancel, GError **error)
{
    const struct tri_shipped_recording *recording = tri_shipped_recording_find(path);
    if (!recording)
        return tri_input_open(path, cancel, error);
    int fd = copy_to_file(recording, error);
    return fd < 0 ? nullptr : tri_input_open_fd(fd, path, cancel, error);
}
