/* core/record/record.c: putting events into batches, and the program's own annotations. */
#include <string.h>

#include "core/heap/object.h"

void record_commit_batch(struct tri_p *p)
{
    if (!p->batch_words)
        return;
    tri_recorder_commit(p->heap->recording.recorder, p->id, p->batch, p->batch_words);
    p->batch_words = 0;
}

/* Returns how many words the event takes, text aside. */
static size_t put_event(const struct tri_heap *heap, uint64_t *words, enum tri_event_code code,
                        const uint64_t *fields, size_t field_count)
{
    const struct tri_event_spec *spec = &tri_event_specs[code];
    size_t count = 0;
    words[count++] = code;
    if (spec->flags & TRI_EVENT_TIMED)
        words[count++] = (uint64_t)now(heap);
    for (size_t i = 0; i < field_count; i++)
        words[count++] = fields[i];
    return count;
}

void record_event(struct tri_p *p, enum tri_event_code code, const uint64_t *fields, size_t count,
                  bool commit)
{
    const struct tri_event_spec *spec = &tri_event_specs[code];
    REQUIRE(count == MAX(spec->field_count, 1), "an event has the wrong number of fields");
    p->batch_words +=
        put_event(p->heap, p->batch + p->batch_words, code, fields, MIN(count, spec->field_count));
    if (commit || p->heap->recording.exact || spec->level == TRI_LEVEL_PHASES ||
        p->batch_words + 2 + TRI_MAX_FIELDS > TRI_BATCH_WORDS)
        record_commit_batch(p);
}

static size_t cut_between_characters(const char *text)
{
    size_t length = strnlen(text, TRI_MAX_TEXT);
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* The lock keeps the recorder from being stopped under a caller that holds no P. */
void record_without_p_locked(struct tri_heap *heap, struct tri_event event)
{
    const struct tri_event_spec *spec = &tri_event_specs[event.code];
    if (heap->recording.level < (int)spec->level)
        return;
    uint64_t words[TRI_MAX_RAW_EVENT_WORDS] = {};
    size_t length = event.text ? cut_between_characters(event.text) : 0;
    if (tri_event_has_text(spec))
        event.field[spec->field_count - 1] = length;
    size_t count = put_event(heap, words, event.code, event.field, spec->field_count);
    if (length)
        memcpy(words + count, event.text, length);
    tri_recorder_commit(heap->recording.recorder, TRI_NO_P, words,
                        count + divide_up(length, WORD_BYTES));
}

static void annotate(struct tri_heap *heap, struct tri_event event)
{
    lock(&heap->sched.lock);
    record_without_p_locked(heap, event);
    unlock(&heap->sched.lock);
}

static void name(struct tri_heap *heap, enum tri_named what, uint64_t which, const char *text)
{
    annotate(heap, (struct tri_event){.code = TRI_EV_NAME, .field = {what, which}, .text = text});
}

void tri_name_g(struct tri_heap *heap, uint32_t id, const char *text)
{
    name(heap, TRI_NAMED_G, id, text);
}

void tri_name_object(struct tri_heap *heap, const void *object, const char *text)
{
    if (object_id(heap, object))
        name(heap, TRI_NAMED_OBJECT, object_id(heap, object), text);
}

void tri_name_global(struct tri_heap *heap, const void *slot, const char *text)
{
    uint64_t number;
    if (find_global(heap, slot, &number))
        name(heap, TRI_NAMED_GLOBAL, number, text);
}

void tri_name_root(struct tri_heap *heap, uint32_t id, size_t index, const char *text)
{
    name(heap, TRI_NAMED_ROOT, (uint64_t)id << 32 | index, text);
}

void tri_name_field(struct tri_heap *heap, size_t word, const char *text)
{
    name(heap, TRI_NAMED_FIELD, word, text);
}

void tri_note_source(struct tri_heap *heap, size_t line, const char *text)
{
    name(heap, TRI_NAMED_SOURCE, line, text);
}

void tri_note(struct tri_heap *heap, const char *text)
{
    annotate(heap, (struct tri_event){.code = TRI_EV_NOTE, .text = text});
}

void tri_note_reenactment(struct tri_heap *heap)
{
    annotate(heap, (struct tri_event){.code = TRI_EV_REENACTMENT});
}

void tri_note_ready(struct tri_heap *heap)
{
    annotate(heap, (struct tri_event){.code = TRI_EV_READY, .field = {heap->pace.totals.cycles}});
}

void tri_note_line(struct tri_g *g, size_t line)
{
    record_roots(p_of(g), g); /* the last line's doing */
    RECORD(p_of(g), LINE, g->id, line);
}

void tri_note_use(struct tri_g *g, const void *object, bool freed)
{
    RECORD(p_of(g), USE, g->id, object_id(g->heap, object), freed);
}
