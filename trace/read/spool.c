/* trace/read/spool.c: copy a pipe or a gzip stream, on demand, to a file that can be sought. */
#include "trace/read/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zlib.h>

#include "trace/read/lock.h"

enum { BUFFER_BYTES = 1 << 18, GZIP_WINDOW = 16 + MAX_WBITS };

struct tri_spool {
    GInputStream *source;
    const char *name;
    int fd;
    _Atomic uint64_t size, consumed;

    GMutex lock; /* of what follows; held while waiting for the source */
    bool recognised, gzipped, inside_member, ended;
    GError *failure;
    z_stream zlib; /* its input is what has been read and not yet copied, gzipped or not */
    uint8_t in[BUFFER_BYTES], out[BUFFER_BYTES];
};

int tri_spool_new(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "tricolor-XXXXXX", nullptr);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        g_set_error(error, TRI_READ_ERROR, TRI_READ_FAILED,
                    _("%s: cannot make a temporary file there: %s"), g_get_tmp_dir(),
                    g_strerror(errno));
    else
        unlink(path);
    return fd;
}

bool tri_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

struct tri_spool *tri_spool_open(int source, const char *name, GError **error)
{
    int fd = tri_spool_new(error);
    if (fd < 0)
        return nullptr;
    struct tri_spool *spool = g_new0(struct tri_spool, 1);
    spool->source = g_unix_input_stream_new(source, FALSE);
    spool->name = name;
    spool->fd = fd;
    g_mutex_init(&spool->lock);
    if (inflateInit2(&spool->zlib, GZIP_WINDOW) != Z_OK)
        g_error("out of memory");
    return spool;
}

void tri_spool_free(struct tri_spool *spool)
{
    inflateEnd(&spool->zlib);
    g_clear_error(&spool->failure);
    g_mutex_clear(&spool->lock);
    g_object_unref(spool->source);
    close(spool->fd);
    g_free(spool);
}

int tri_spool_fd(const struct tri_spool *spool)
{
    return spool->fd;
}

uint64_t tri_spool_consumed(const struct tri_spool *spool)
{
    return spool->consumed;
}

static void fail(struct tri_spool *spool, enum tri_read_error code, const char *cause)
{
    spool->ended = true;
    if (!spool->failure)
        spool->failure = g_error_new(TRI_READ_ERROR, code, _("%s: at byte %lu: %s"), spool->name,
                                     (uint64_t)spool->consumed - spool->zlib.avail_in, cause);
}

static void append(struct tri_spool *spool, const uint8_t *bytes, size_t size)
{
    if (tri_write_all(spool->fd, bytes, size)) {
        spool->size += size;
        return;
    }
    g_autofree char *cause = g_strdup_printf(_("cannot write a temporary file in %s: %s"),
                                             g_get_tmp_dir(), g_strerror(errno));
    fail(spool, TRI_READ_FAILED, cause);
}

/* A gzip file may be several members end to end, as `cat a.gz b.gz` makes. */
static void inflate_some(struct tri_spool *spool)
{
    z_stream *zlib = &spool->zlib;
    zlib->next_out = spool->out;
    zlib->avail_out = BUFFER_BYTES;
    int status = inflate(zlib, Z_NO_FLUSH);
    append(spool, spool->out, BUFFER_BYTES - zlib->avail_out);
    spool->inside_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(zlib);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        fail(spool, TRI_READ_DAMAGED, _("the gzip data is damaged"));
}

/* Adds to the input that is waiting. False if cancelled. */
static bool read_source(struct tri_spool *spool, GCancellable *cancel, GError **error)
{
    z_stream *zlib = &spool->zlib;
    g_autoptr(GError) failure = nullptr;
    gssize got = g_input_stream_read(spool->source, spool->in + zlib->avail_in,
                                     BUFFER_BYTES - zlib->avail_in, cancel, &failure);
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (got < 0)
        fail(spool, TRI_READ_FAILED, failure->message);
    else if (got == 0 && spool->inside_member)
        fail(spool, TRI_READ_TRUNCATED, _("the gzip data is cut short"));
    spool->ended |= got <= 0;
    zlib->next_in = spool->in;
    zlib->avail_in += (uInt)MAX(got, 0);
    spool->consumed += (uint64_t)MAX(got, 0);
    return true;
}

static bool copy_some(struct tri_spool *spool, GCancellable *cancel, GError **error)
{
    z_stream *zlib = &spool->zlib;
    bool output_waits = spool->inside_member && zlib->avail_out == 0;
    if ((!spool->recognised || (zlib->avail_in == 0 && !output_waits)) &&
        !read_source(spool, cancel, error))
        return false;
    if (!spool->recognised) {
        spool->recognised = zlib->avail_in >= 2 || spool->ended;
        spool->gzipped = tri_is_gzip(spool->in, zlib->avail_in);
    }
    if (spool->gzipped && !spool->ended) {
        inflate_some(spool);
    } else if (spool->recognised && !spool->gzipped) {
        append(spool, spool->in, zlib->avail_in);
        zlib->avail_in = 0;
    }
    return true;
}

bool tri_spool_fill(struct tri_spool *spool, uint64_t size, GCancellable *cancel, GError **error)
{
    if (spool->size >= size) /* without the lock, which a reader further on may hold for long */
        return true;
    TRI_HOLD(&spool->lock);
    while (spool->size < size && !spool->ended)
        if (!copy_some(spool, cancel, error))
            return false;
    if (spool->size >= size || !spool->failure)
        return true;
    g_propagate_error(error, g_error_copy(spool->failure));
    return false;
}
