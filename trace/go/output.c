/* trace/go/output.c: the events that Go's traces and logs have in common. */
#include "trace/go/output.h"

static void emit_text(struct tri_go_output *output, struct tri_event event, const char *text)
{
    size_t size = strnlen(text, TRI_MAX_TEXT);
    event.p = TRI_NO_P;
    event.field[tri_event_specs[event.code].field_count - 1] = size;
    event.text = text;
    tri_encoder_add(output->encoder, &event);
}

static void emit_setting(struct tri_go_output *output, const char *name, const char *value)
{
    g_autofree char *text = g_strconcat(name, "=", value, nullptr);
    emit_text(output, (struct tri_event){.code = TRI_EV_SETTING}, text);
}

void tri_go_begin(struct tri_go_output *output, enum tri_format source, uint64_t cycles_before)
{
    output->encoder = tri_encoder_new(output->fd);
    if (!output->encoder)
        g_error("out of memory");
    tri_encoder_skip_compression(output->encoder);
    emit_setting(output, "source", tri_format_word(source));
    emit_setting(output, "detail", "phases");
    emit_setting(output, "driver", "threaded");
    TRI_GO_EMIT(output, TRI_NO_P, READY, cycles_before);
}

void tri_go_end(struct tri_go_output *output, bool whole)
{
    if (!output->encoder)
        return;
    tri_encoder_flush(output->encoder);
    if (whole)
        tri_encoder_finish(output->encoder);
    else
        tri_encoder_abandon(output->encoder);
}

bool tri_go_is_unread(const struct tri_go_output *output)
{
    return output->encoder && tri_encoder_error(output->encoder);
}

void tri_go_procs(struct tri_go_output *output, unsigned procs)
{
    if (procs <= output->procs)
        return;
    output->procs = procs;
    g_autofree char *value = g_strdup_printf("%u", procs);
    emit_setting(output, "procs", value);
}

void tri_go_note(struct tri_go_output *output, const char *text)
{
    emit_text(output, (struct tri_event){.code = TRI_EV_NOTE}, text);
}

void tri_go_label(struct tri_go_output *output, uint64_t number, const char *text)
{
    emit_text(output, (struct tri_event){.code = TRI_EV_NAME, .field = {TRI_NAMED_LABEL, number}},
              text);
}

void tri_go_heap_live(struct tri_go_output *output, int p, uint64_t heap_live)
{
    output->allocated = (int64_t)((uint64_t)output->allocated + heap_live - output->heap_live);
    output->heap_live = heap_live;
    output->most_allocated = MAX(output->most_allocated, output->allocated);
    TRI_GO_EMIT(output, p, HEAP_LIVE, heap_live, (uint64_t)output->most_allocated);
}

void tri_go_begin_cycle(struct tri_go_output *output, int p, uint64_t cycle,
                        enum tri_trigger trigger)
{
    TRI_GO_EMIT(output, p, CYCLE_BEGIN, cycle, trigger, output->heap_live);
    TRI_GO_EMIT(output, p, PHASE, TRI_PHASE_MARK);
    TRI_GO_EMIT(output, p, BLACKEN_ENABLED, true);
}

void tri_go_end_cycle(struct tri_go_output *output, int p, const struct tri_cycle_totals *totals)
{
    TRI_GO_EMIT(output, p, BLACKEN_ENABLED, false);
    TRI_GO_EMIT(output, p, PHASE, TRI_PHASE_TERMINATION);
    struct tri_event event = {.code = TRI_EV_CYCLE_END, .p = p, .time = output->time};
    memcpy(event.field, totals, sizeof *totals);
    tri_encoder_add(output->encoder, &event);
    TRI_GO_EMIT(output, p, PHASE, TRI_PHASE_OFF);
    output->heap_live = totals->marked_bytes;
    tri_go_heap_live(output, p, totals->marked_bytes);
}

void tri_go_commit(struct tri_go_output *output, int p, const struct tri_pacer_commit *commit)
{
    struct tri_event event = {.code = TRI_EV_PACER_COMMIT, .p = p, .time = output->time};
    memcpy(event.field, commit, sizeof *commit);
    tri_encoder_add(output->encoder, &event);
}
