#include "gui/model/page.h"

#include "trace/story/narration.h"

struct tri_page *tri_page_new(struct tri_recording *recording, const struct tri_query *query,
                              uint64_t anchor, size_t size, size_t before)
{
    struct tri_page *page = g_rc_box_new0(struct tri_page);
    page->recording = tri_recording_ref(recording);
    page->query = *query;
    page->query.text = g_strdup(query->text);
    page->anchor = MAX(anchor, 1);
    page->size = CLAMP(size, 1, TRI_PAGE_MOST_LINES);
    page->before = MIN(before, page->size);
    return page;
}

static size_t search(const struct tri_page *page, enum tri_direction direction, uint64_t *steps,
                     size_t most, GCancellable *cancel)
{
    uint64_t from = direction == TRI_FORWARD ? page->anchor - 1 : page->anchor;
    return most ? tri_search(page->recording, from, direction, &page->query, 1, steps, most, cancel)
                : 0;
}

void tri_page_fill(struct tri_page *page, GCancellable *cancel)
{
    uint64_t earlier[TRI_PAGE_MOST_LINES], later[TRI_PAGE_MOST_LINES];
    uint64_t end = tri_recording_progress(page->recording).steps;
    size_t ahead = search(page, TRI_FORWARD, later, page->size, cancel);
    size_t wanted_behind = MAX(page->before, page->size - ahead);
    size_t behind = search(page, TRI_BACKWARD, earlier, wanted_behind, cancel);
    size_t shown_ahead = MIN(ahead, page->size - behind);

    page->first = behind < wanted_behind ? 0 : behind ? earlier[behind - 1] : page->anchor;
    if (shown_ahead < ahead)
        page->last = later[shown_ahead] - 1;
    else
        page->last = ahead && ahead == page->size ? later[ahead - 1] : end;

    g_autoptr(TriCursor) cursor = tri_cursor_new(page->recording);
    for (size_t i = 0; i < behind + shown_ahead && !g_cancellable_is_cancelled(cancel); i++) {
        struct tri_narration narration;
        tri_cursor_seek(cursor, i < behind ? earlier[behind - 1 - i] : later[i - behind]);
        const struct tri_step *step = tri_cursor_step(cursor);
        tri_narrate(step, &narration);
        page->lines[page->count++] = (struct tri_line){step->number, g_strdup(narration.headline)};
    }
}

struct tri_page *tri_page_ref(struct tri_page *page)
{
    return g_rc_box_acquire(page);
}

static void clear_page(void *data)
{
    struct tri_page *page = data;
    for (size_t i = 0; i < page->count; i++)
        g_free(page->lines[i].text);
    g_free((char *)page->query.text);
    tri_recording_unref(page->recording);
}

void tri_page_unref(struct tri_page *page)
{
    g_rc_box_release_full(page, clear_page);
}
