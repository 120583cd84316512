/* trace/story/narration.c: hand each step to the teller of its topic. */
#include "trace/story/search.h"
#include "trace/story/teller.h"

void tri_headline(const struct tri_teller *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tri_format_text(t->narration->headline, sizeof t->narration->headline, format, arguments);
    va_end(arguments);
}

void tri_reason(const struct tri_teller *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tri_format_text(t->narration->reason, sizeof t->narration->reason, format, arguments);
    va_end(arguments);
}

static tri_topic_teller *const tellers[TRI_TOPICS] = {
    [TRI_TOPIC_CYCLE] = tri_tell_cycle,
    [TRI_TOPIC_WORKERS] = tri_tell_workers,
    [TRI_TOPIC_TERMINATION] = tri_tell_termination,
    [TRI_TOPIC_PACER] = tri_tell_pacer,
    [TRI_TOPIC_GOROUTINES] = tri_tell_goroutines,
    [TRI_TOPIC_ALLOCATION] = tri_tell_allocation,
    [TRI_TOPIC_SWEEP] = tri_tell_sweep,
    [TRI_TOPIC_MARKING] = tri_tell_marking,
    [TRI_TOPIC_QUEUES] = tri_tell_queues,
    [TRI_TOPIC_BARRIER] = tri_tell_barrier,
    [TRI_TOPIC_SPECIALS] = tri_tell_specials,
    [TRI_TOPIC_POINTERS] = tri_tell_pointers,
};

void tri_narrate(const struct tri_step *step, struct tri_narration *narration)
{
    const struct tri_event *event = &step->event;
    const struct tri_p_state *on = tri_state_p(step->before, event->p);
    struct tri_label p = tri_label_p(event->p);
    struct tri_label actor = on->g ? tri_label_g(step->after, on->g) : p;
    struct tri_teller teller = {
        .before = step->before,
        .after = step->after,
        .setup = &step->after->setup,
        .code = event->code,
        .field = event->field,
        .p_index = event->p,
        .on = on,
        .p = p.text,
        .actor = actor.text,
        .narration = narration,
    };
    narration->headline[0] = narration->reason[0] = '\0';
    tellers[tri_event_topic(event->code)](&teller);
}
