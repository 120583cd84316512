/* trace/replay/archive.c: every stretch of every lane, in a temporary file. */
#include "trace/replay/archive.h"

#include <unistd.h>

#include "trace/read/spool.h"
#include "trace/replay/summary.h"

enum {
    PAGE_STRETCHES = 512,
    PAGE_BYTES = PAGE_STRETCHES * sizeof(struct tri_stretch),
    MOST_PAGES_READ = 16,
};

struct page {
    struct tri_moment begin;
    uint64_t offset;
};

struct shelf {
    GArray *pages;  /* struct page */
    GArray *newest; /* the stretches after the last page; at least one */
};

struct tri_archive {
    int fd;
    bool failed;
    uint64_t size;
    struct shelf shelves[TRI_MAX_PS];
};

struct tri_archive *tri_archive_new(void)
{
    struct tri_archive *archive = g_new0(struct tri_archive, 1);
    archive->fd = -1;
    return archive;
}

void tri_archive_free(struct tri_archive *archive)
{
    for (struct shelf *shelf = archive->shelves; shelf < archive->shelves + TRI_MAX_PS; shelf++) {
        g_clear_pointer(&shelf->pages, g_array_unref);
        g_clear_pointer(&shelf->newest, g_array_unref);
    }
    if (archive->fd >= 0)
        close(archive->fd);
    g_free(archive);
}

static void write_page(struct tri_archive *archive, struct shelf *shelf)
{
    if (archive->fd < 0)
        archive->fd = tri_spool_new(NULL);
    archive->failed =
        archive->fd < 0 || !tri_write_all(archive->fd, shelf->newest->data, PAGE_BYTES);
    struct page page = {g_array_index(shelf->newest, struct tri_stretch, 0).begin, archive->size};
    g_array_append_val(shelf->pages, page);
    g_array_set_size(shelf->newest, 0);
    archive->size += PAGE_BYTES;
}

void tri_archive_add(struct tri_archive *archive, int p, const struct tri_stretch *stretch)
{
    struct shelf *shelf = &archive->shelves[p];
    if (archive->failed)
        return;
    if (!shelf->pages) {
        shelf->pages = g_array_new(FALSE, FALSE, sizeof(struct page));
        shelf->newest = g_array_new(FALSE, FALSE, sizeof *stretch);
    }
    if (shelf->newest->len == PAGE_STRETCHES)
        write_page(archive, shelf);
    g_array_append_vals(shelf->newest, stretch, 1);
}

GArray *tri_archive_read(const struct tri_archive *archive, int p, struct tri_range range)
{
    const struct shelf *shelf = &archive->shelves[p];
    if (archive->failed || !shelf->pages)
        return NULL;
    /* One page more than the range needs, for the end of its last stretch. */
    size_t first = MAX(tri_series_count(shelf->pages, range.axis, range.from), 1) - 1;
    size_t end = MIN(tri_series_count(shelf->pages, range.axis, range.to) + 1, shelf->pages->len);
    if (end - first > MOST_PAGES_READ)
        return NULL;
    g_autoptr(GArray) lane = g_array_new(FALSE, FALSE, sizeof(struct tri_stretch));
    g_array_set_size(lane, (guint)(end - first) * PAGE_STRETCHES);
    for (size_t i = first; i < end; i++)
        if (pread(archive->fd, lane->data + (i - first) * PAGE_BYTES, PAGE_BYTES,
                  (off_t)g_array_index(shelf->pages, struct page, i).offset) != PAGE_BYTES)
            return NULL;
    if (end == shelf->pages->len)
        g_array_append_vals(lane, shelf->newest->data, shelf->newest->len);
    return g_steal_pointer(&lane);
}
