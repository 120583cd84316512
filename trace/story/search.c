/* trace/story/search.c: find steps: for bigger strides, breakpoints and the event list.
 *
 * A step is tested twice. The sieve sees only the event and the state before it, at the full speed
 * of replay; the few steps that pass are then judged with the state after them too. */
#include "trace/story/search.h"

#include <glib/gi18n.h>

#include "trace/read/batch.h"
#include "trace/story/narration.h"
#include "trace/story/text.h"

enum tri_topic tri_event_topic(enum tri_event_code code)
{
    switch (code) {
    case TRI_EV_BARRIER_LATE:
    case TRI_EV_BARRIER ... TRI_EV_FLUSH_END:
        return TRI_TOPIC_BARRIER;
    case TRI_EV_WORKER_BEGIN ... TRI_EV_ASSISTED:
        return TRI_TOPIC_WORKERS;
    case TRI_EV_EDGE ... TRI_EV_LEAK:
        return TRI_TOPIC_TERMINATION;
    case TRI_EV_PACER_COMMIT ... TRI_EV_SCAVENGE:
        return TRI_TOPIC_PACER;
    case TRI_EV_G_CREATE ... TRI_EV_STACK_SHRINK:
        return TRI_TOPIC_GOROUTINES;
    case TRI_EV_SPAN_NEW:
    case TRI_EV_SPAN_CACHE ... TRI_EV_TINY:
        return TRI_TOPIC_ALLOCATION;
    case TRI_EV_SWEEPING ... TRI_EV_SWEEP_DONE:
    case TRI_EV_SPAN_FREE:
    case TRI_EV_SWEEP_SPAN ... TRI_EV_SWEPT:
        return TRI_TOPIC_SWEEP;
    case TRI_EV_ROOT_BEGIN ... TRI_EV_BLACKEN:
        return TRI_TOPIC_MARKING;
    case TRI_EV_PUSH ... TRI_EV_SPAN_TAKE:
        return TRI_TOPIC_QUEUES;
    case TRI_EV_SPECIAL_ADD ... TRI_EV_POOLS_AGE:
        return TRI_TOPIC_SPECIALS;
    case TRI_EV_STORE ... TRI_EV_LINE:
        return TRI_TOPIC_POINTERS;
    default:
        return TRI_TOPIC_CYCLE;
    }
}

const char *tri_topic_name(enum tri_topic topic)
{
    static const char *const names[TRI_TOPICS] = {
        [TRI_TOPIC_CYCLE] = N_("Phases and pauses"),
        [TRI_TOPIC_WORKERS] = N_("Workers and assists"),
        [TRI_TOPIC_TERMINATION] = N_("Termination"),
        [TRI_TOPIC_PACER] = N_("Pacer and memory"),
        [TRI_TOPIC_GOROUTINES] = N_("Goroutines"),
        [TRI_TOPIC_ALLOCATION] = N_("Allocation"),
        [TRI_TOPIC_SWEEP] = N_("Sweep"),
        [TRI_TOPIC_MARKING] = N_("Marking"),
        [TRI_TOPIC_QUEUES] = N_("Gray queues"),
        [TRI_TOPIC_BARRIER] = N_("Write barrier"),
        [TRI_TOPIC_SPECIALS] = N_("Finalizers and weak pointers"),
        [TRI_TOPIC_POINTERS] = N_("Pointer writes"),
    };
    return _(names[topic]);
}

static bool has_field(const struct tri_event *event, enum tri_field_kind kind, uint64_t value)
{
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    for (unsigned i = 0; i < spec->field_count; i++)
        if (event->field[i] == value && spec->fields[i].kind == kind)
            return true;
    return false;
}

bool tri_event_mentions(const struct tri_event *event, uint64_t object)
{
    if (!tri_is_batch(event))
        return has_field(event, TRI_FIELD_OBJECT, object);
    uint64_t offset = object - event->field[0];
    return offset < 64 && event->field[1] >> offset & 1;
}

bool tri_event_may_color(const struct tri_state *before, const struct tri_event *event,
                         uint64_t object)
{
    if (event->code == TRI_EV_SWEPT || event->code == TRI_EV_SPAN_FREE)
        return event->field[0] == tri_object_span(object);
    if (event->code == TRI_EV_FLUSH || event->code == TRI_EV_PHASE)
        return tri_state_bit(before, TRI_BITS_PENDING, object);
    return tri_event_mentions(event, object);
}

/* ---- The sieve ---- */

static bool is_by_or_about_g(const struct tri_state *before, const struct tri_event *event,
                             uint32_t g)
{
    const struct tri_p_state *p = tri_state_p(before, event->p);
    if (event->code == TRI_EV_ROOT_BEGIN && event->field[1] == TRI_ROOT_STACK &&
        event->field[2] == g)
        return true;
    return p->g == g || has_field(event, TRI_FIELD_G, g) ||
           (p->root.active && p->root.kind == TRI_ROOT_STACK && p->root.first == g);
}

static bool may_change_stage(enum tri_event_code code)
{
    return (code >= TRI_EV_PAUSE_BEGIN && code <= TRI_EV_PHASE) || code == TRI_EV_SWEEP_DONE;
}

static bool may_match(const struct tri_query *query, const struct tri_state *before,
                      const struct tri_event *event)
{
    enum tri_event_code code = event->code;
    switch (query->match) {
    case TRI_MATCH_STAGE:
        return may_change_stage(code);
    case TRI_MATCH_CYCLE:
        return (code == TRI_EV_PAUSE_BEGIN && event->field[0] == TRI_PAUSE_SWEEP_TERMINATION) ||
               (code == TRI_EV_CYCLE_BEGIN && !before->pausing);
    case TRI_MATCH_COLOR:
        return tri_event_may_color(before, event, query->which);
    case TRI_MATCH_OBJECT:
        return tri_event_mentions(event, query->which);
    case TRI_MATCH_BARRIER:
        return code == TRI_EV_BARRIER && (!query->which || tri_event_mentions(event, query->which));
    case TRI_MATCH_NODE:
        return code == TRI_EV_EDGE && tri_edge_ends[event->field[1]].to == query->which;
    case TRI_MATCH_EDGE:
        return code == TRI_EV_EDGE && event->field[1] == query->which;
    case TRI_MATCH_PAUSE:
        return code == TRI_EV_PAUSE_BEGIN;
    case TRI_MATCH_FAULT:
        return code == TRI_EV_FAULT || (code == TRI_EV_USE && event->field[2]);
    case TRI_MATCH_EVENT:
        return code == query->which;
    default:
        return true;
    }
}

static bool passes(const struct tri_query *query, const struct tri_state *before,
                   const struct tri_event *event)
{
    return may_match(query, before, event) &&
           (!query->topics || query->topics >> tri_event_topic(event->code) & 1) &&
           (!query->one_p || event->p == query->p ||
            has_field(event, TRI_FIELD_P, (uint64_t)query->p)) &&
           (!query->g || is_by_or_about_g(before, event, query->g));
}

struct search {
    const struct tri_query *queries;
    size_t query_count;
    GPtrArray *words; /* for each query, its text in folded case, split at spaces */
    struct tri_cursor *cursor;
    GCancellable *cancel;
    GString *text;
};

static bool sieve(const struct tri_state *before, const struct tri_event *event, void *data)
{
    const struct search *search = data;
    for (size_t i = 0; i < search->query_count; i++)
        if (passes(&search->queries[i], before, event))
            return true;
    return false;
}

/* ---- The judgement ---- */

static bool holds_scan_bits(const struct tri_span_state *span)
{
    for (unsigned word = 0; tri_span_slot_bits(span, word); word++)
        if (span->bits[word][TRI_BITS_SCAN] & ~span->bits[word][TRI_BITS_DONE])
            return true;
    return false;
}

/* An action ends when the P has nothing left in its hands. */
static bool ends_action(const struct tri_step *step)
{
    const struct tri_p_state *p = tri_state_p(step->after, step->event.p);
    switch (step->event.code) {
    case TRI_EV_SPAN_POP:
    case TRI_EV_TAKE:
    case TRI_EV_SPAN_TAKE:
    case TRI_EV_HANDOFF:
    case TRI_EV_SPAN_NEW:
        return false; /* each only prepares for the next step */
    case TRI_EV_BARRIER:
        return step->after->setup.detail != TRI_LEVEL_GRAPH; /* or else its store follows */
    default:
        break;
    }
    enum tri_topic topic = tri_event_topic(step->event.code);
    if (topic == TRI_TOPIC_SWEEP || topic == TRI_TOPIC_SPECIALS)
        return !p->swept_span;
    if (topic != TRI_TOPIC_MARKING && topic != TRI_TOPIC_QUEUES && topic != TRI_TOPIC_BARRIER)
        return true;
    if (p->source == TRI_FROM_SPAN)
        return !holds_scan_bits(tri_state_span(step->after, p->span));
    return p->source == TRI_FROM_NOWHERE || p->source == TRI_FROM_DIRECT;
}

static char *fold_case(const char *text)
{
    return g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
}

static bool has_words(GString *text, const struct tri_step *step, char **words)
{
    struct tri_narration narration;
    tri_narrate(step, &narration);
    g_string_assign(text, narration.headline);
    g_string_append_c(text, ' ');
    tri_event_text(text, step->after, &step->event);
    g_autofree char *folded = fold_case(text->str);
    for (; *words; words++)
        if (!strstr(folded, *words))
            return false;
    return true;
}

static bool meets(const struct search *search, size_t index, const struct tri_step *step)
{
    const struct tri_query *query = &search->queries[index];
    char **words = search->words->pdata[index];
    if (!passes(query, step->before, &step->event))
        return false;
    if (query->match == TRI_MATCH_ACTION && !ends_action(step))
        return false;
    if (query->match == TRI_MATCH_STAGE &&
        tri_state_stage(step->before) == tri_state_stage(step->after))
        return false;
    if (query->match == TRI_MATCH_COLOR &&
        tri_state_color(step->before, query->which) == tri_state_color(step->after, query->which))
        return false;
    return !*words || has_words(search->text, step, words);
}

/* ---- Searching ---- */

/* Moves to the next match up to step `last`. */
static bool next_match(struct search *search, uint64_t last)
{
    enum { STEPS_BETWEEN_LOOKS = 1 << 20 };
    const struct tri_step *step = tri_cursor_step(search->cursor);
    while (step->number < last && !g_cancellable_is_cancelled(search->cancel)) {
        uint64_t from = step->number;
        bool passed = tri_cursor_forward_to(search->cursor, MIN(last, from + STEPS_BETWEEN_LOOKS),
                                            sieve, search);
        for (size_t i = 0; passed && i < search->query_count; i++)
            if (meets(search, i, step))
                return true;
        if (step->number == from)
            break;
    }
    return false;
}

static size_t search_forward(struct search *search, uint64_t from, uint64_t *steps, size_t most)
{
    size_t found = 0;
    tri_cursor_seek(search->cursor, from);
    while (found < most && next_match(search, UINT64_MAX))
        steps[found++] = tri_cursor_step(search->cursor)->number;
    return found;
}

/* Replay only runs forwards, so look through ever longer stretches, each before the last. */
static size_t search_backward(struct search *search, uint64_t from, uint64_t *steps, size_t most)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    size_t found = 0;
    uint64_t last =
        MIN(from - (from > 0), tri_recording_progress(tri_cursor_recording(search->cursor)).steps);
    for (uint64_t length = 256; last > 0 && found < most; length = MIN(length * 8, 1 << 30)) {
        uint64_t start =
            MAX(last - MIN(last, length), tri_cursor_landmark(search->cursor, last - 1));
        tri_cursor_seek(search->cursor, start);
        g_array_set_size(matches, 0);
        while (next_match(search, last))
            g_array_append_vals(matches, &tri_cursor_step(search->cursor)->number, 1);
        if (g_cancellable_is_cancelled(search->cancel))
            break;
        for (guint i = matches->len; i > 0 && found < most; i--)
            steps[found++] = g_array_index(matches, uint64_t, i - 1);
        last = start;
    }
    return found;
}

size_t tri_search(struct tri_recording *recording, uint64_t from, enum tri_direction direction,
                  const struct tri_query *queries, size_t query_count, uint64_t *steps, size_t most,
                  GCancellable *cancel)
{
    if (query_count == 0)
        return 0;
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t i = 0; i < query_count; i++) {
        g_autofree char *valid = g_utf8_make_valid(queries[i].text ?: "", -1);
        g_autofree char *folded = fold_case(valid);
        g_ptr_array_add(words, g_strsplit_set(g_strstrip(folded), " \t\n", -1));
    }
    struct search search = {queries, query_count, words, cursor, cancel, text};
    return (direction == TRI_FORWARD ? search_forward : search_backward)(&search, from, steps,
                                                                         most);
}

uint64_t tri_search_stop(struct tri_recording *recording, uint64_t from,
                         enum tri_direction direction, const struct tri_query *queries,
                         size_t query_count, GCancellable *cancel)
{
    /* Taken first: steps indexed during the search may not have been looked at. */
    uint64_t step = direction == TRI_FORWARD ? tri_recording_progress(recording).steps : 0;
    if (tri_search(recording, from, direction, queries, query_count, &step, 1, cancel))
        return step;
    return g_cancellable_is_cancelled(cancel) ? from : step;
}
