/* trace/replay/archive.c: every stretch of every lane, in a temporary file. */
#include "trace/replay/archive.h"

#include <unistd.h>

#include "trace/read/spool.h"
#include "trace/replay/summary.h"

enum {
    PAGE_STRETCHES = 512,
    MOST_STRETCH_BYTES = 10 + 10 + 5 + 1,
    MOST_PAGES_READ = 16,
};

/* A stretch is four varints: time and steps since the one before, its G and its activity. That is
 * a quarter of its size in memory, and a busy Go trace has ten million. */
struct page {
    struct tri_moment begin;
    uint64_t offset, size;
};

struct shelf {
    GArray *pages;      /* struct page */
    struct page newest; /* not yet written; it has at least one stretch */
    unsigned count;
    struct tri_moment last;
    uint8_t *bytes;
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
        g_free(shelf->bytes);
    }
    if (archive->fd >= 0)
        close(archive->fd);
    g_free(archive);
}

static void write_page(struct tri_archive *archive, struct shelf *shelf)
{
    if (archive->fd < 0)
        archive->fd = tri_spool_new(nullptr);
    archive->failed =
        archive->fd < 0 || !tri_write_all(archive->fd, shelf->bytes, shelf->newest.size);
    shelf->newest.offset = archive->size;
    archive->size += shelf->newest.size;
    g_array_append_val(shelf->pages, shelf->newest);
    shelf->count = 0;
}

static uint8_t *put(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

void tri_archive_add(struct tri_archive *archive, int p, const struct tri_stretch *stretch)
{
    struct shelf *shelf = &archive->shelves[p];
    if (archive->failed)
        return;
    if (!shelf->pages) {
        shelf->pages = g_array_new(FALSE, FALSE, sizeof(struct page));
        shelf->bytes = g_malloc(PAGE_STRETCHES * MOST_STRETCH_BYTES);
    }
    if (shelf->count == PAGE_STRETCHES)
        write_page(archive, shelf);
    if (shelf->count++ == 0) {
        shelf->newest = (struct page){.begin = stretch->begin};
        shelf->last = stretch->begin;
    }
    uint8_t *at = shelf->bytes + shelf->newest.size;
    at = put(at, stretch->begin.time - shelf->last.time);
    at = put(at, stretch->begin.step - shelf->last.step);
    at = put(put(at, stretch->g), stretch->activity);
    shelf->newest.size = (uint64_t)(at - shelf->bytes);
    shelf->last = stretch->begin;
}

static uint64_t get(const uint8_t **at)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        value |= (uint64_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            return value;
    }
}

static void unpack(GArray *lane, const struct page *page, const uint8_t *bytes)
{
    struct tri_stretch stretch = {.begin = page->begin};
    for (const uint8_t *at = bytes; at < bytes + page->size;) {
        stretch.begin.time += get(&at);
        stretch.begin.step += get(&at);
        stretch.g = (uint32_t)get(&at);
        stretch.activity = (uint16_t)get(&at);
        g_array_append_val(lane, stretch);
    }
}

GArray *tri_archive_read(const struct tri_archive *archive, int p, struct tri_range range)
{
    const struct shelf *shelf = &archive->shelves[p];
    if (archive->failed || !shelf->pages)
        return nullptr;
    /* One page more than the range needs, for the end of its last stretch. */
    size_t first = MAX(tri_series_count(shelf->pages, range.axis, range.from), 1) - 1;
    size_t end = MIN(tri_series_count(shelf->pages, range.axis, range.to) + 1, shelf->pages->len);
    if (end - first > MOST_PAGES_READ)
        return nullptr;
    g_autoptr(GArray) lane = g_array_new(FALSE, FALSE, sizeof(struct tri_stretch));
    for (size_t i = first; i < end; i++) {
        const struct page *page = &g_array_index(shelf->pages, struct page, i);
        uint8_t bytes[PAGE_STRETCHES * MOST_STRETCH_BYTES];
        if (pread(archive->fd, bytes, page->size, (off_t)page->offset) != (ssize_t)page->size)
            return nullptr;
        unpack(lane, page, bytes);
    }
    if (end == shelf->pages->len)
        unpack(lane, &shelf->newest, shelf->bytes);
    return g_steal_pointer(&lane);
}
