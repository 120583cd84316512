/* tests/trace/tape.c: write a recording event by event, with the real encoder. */
#include "tests/trace/tape.h"

#include "trace/read/spool.h"

struct tape tape_on(int fd)
{
    g_assert_cmpint(fd, >=, 0);
    return (struct tape){.fd = fd, .encoder = tri_encoder_new(fd)};
}

struct tape tape_new(void)
{
    return tape_on(tri_spool_new(nullptr));
}

uint64_t tape_put(struct tape *tape, struct tri_event event)
{
    const struct tri_event_spec *spec = &tri_event_specs[event.code];
    if (event.text)
        event.field[spec->field_count - 1] = strlen(event.text);
    event.time = tape->time += TAPE_TICK;
    tri_encoder_add(tape->encoder, &event);
    return tape->steps += tri_event_steps(&event);
}

void tape_setting(struct tape *tape, const char *text)
{
    tape_put(tape, (struct tri_event){.code = TRI_EV_SETTING, .p = TRI_NO_P, .text = text});
}

void tape_name(struct tape *tape, enum tri_named what, uint64_t which, const char *name)
{
    tape_put(tape, (struct tri_event){TRI_EV_NAME, TRI_NO_P, 0, {what, which}, name});
}

struct tri_input *tape_input(struct tape *tape)
{
    g_assert_cmpint(tri_encoder_finish(tape->encoder), ==, 0);
    struct tri_input *input = tri_input_open_fd(tape->fd, "test", nullptr, nullptr);
    g_assert_nonnull(input);
    return input;
}

GBytes *tape_bytes(struct tape *tape)
{
    g_autoptr(TriInput) input = tape_input(tape);
    return tri_input_bytes(input, nullptr, nullptr);
}

struct tri_recording *recording_of(struct tri_input *input)
{
    g_autoptr(GError) error = nullptr;
    struct tri_recording *recording = tri_recording_new(input, &error);
    g_assert_no_error(error);
    tri_recording_index(recording);
    return recording;
}

struct tri_recording *tape_recording(struct tape *tape)
{
    g_autoptr(TriInput) input = tape_input(tape);
    struct tri_recording *recording = recording_of(input);
    g_autoptr(GError) problem = tri_recording_problem(recording);
    g_assert_no_error(problem);
    g_assert_cmpuint(tri_recording_progress(recording).steps, ==, tape->steps);
    return recording;
}

struct tri_input *input_of(const void *bytes, size_t size, GError **error)
{
    int fd = tri_spool_new(nullptr);
    g_assert_true(tri_write_all(fd, bytes, size));
    return tri_input_open_fd(fd, "test", nullptr, error);
}

enum { NOISE_PS = 3, NOISE_SPANS = 6, NOISE_SLOTS = 130 };

static uint64_t below(GRand *random, size_t bound)
{
    return (uint64_t)g_rand_int_range(random, 0, (gint32)bound);
}

static uint64_t any(GRand *random)
{
    uint64_t high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}

static uint64_t noise_field(GRand *random, const struct tri_field_spec *field)
{
    uint64_t span = below(random, NOISE_SPANS);
    switch (field->kind) {
    case TRI_FIELD_FLAG:
        return below(random, 2);
    case TRI_FIELD_WORD:
        return below(random, field->words->count);
    case TRI_FIELD_P:
        return below(random, NOISE_PS);
    case TRI_FIELD_REAL:
        return tri_field_from_real(g_rand_double_range(random, -1, 100));
    case TRI_FIELD_SIGNED:
    case TRI_FIELD_BYTES:
        return below(random, 4) ? below(random, 100000) : any(random);
    case TRI_FIELD_SPAN:
        return span;
    case TRI_FIELD_OBJECT:
        return span ? OBJECT(span, below(random, below(random, 2) ? 4 : NOISE_SLOTS)) : 0;
    case TRI_FIELD_BITS:
        return below(random, 4) ? below(random, 4) : any(random);
    default:
        return below(random, 6);
    }
}

static const char *noise_text(GRand *random)
{
    static const char *const texts[] = {
        "",
        "A",
        "<b>&%s%n",
        "订单",
        "procs=2",
        "detail=graph",
        "detail=phases",
        "barrier=none",
        "barrier=insertion",
        "barrier=hybrid",
        "marker=object",
        "marker=green-tea",
        "gogc=off",
        "termination=one-pause",
        "termination=mark-1-and-2",
        "termination=ragged",
        "pacer=ratio",
        "stacks=rescan-all",
        "stacks=once",
        "without=",
        "without=barrier-first,recheck,weak-shade",
    };
    return texts[below(random, G_N_ELEMENTS(texts))];
}

void tape_put_noise(struct tape *tape, GRand *random, unsigned events)
{
    while (events > 0) {
        struct tri_event event = {.code = below(random, TRI_EVENT_CODES)};
        const struct tri_event_spec *spec = &tri_event_specs[event.code];
        bool undoes_much = event.code == TRI_EV_SPAN_NEW || event.code == TRI_EV_SPAN_FREE;
        if (!spec->name || (undoes_much && below(random, 4)))
            continue;
        event.p = (int)below(random, NOISE_PS + 1) - 1;
        for (unsigned i = 0; i < spec->field_count; i++)
            event.field[i] = noise_field(random, &spec->fields[i]);
        if (tri_event_has_text(spec))
            event.text = noise_text(random);
        if (event.code == TRI_EV_SPAN_NEW) {
            bool large = below(random, 6) == 0;
            event.field[0] = 1 + below(random, NOISE_SPANS - 1);
            event.field[1] = large ? 40 : 1;
            event.field[2] = large ? 40 * TRI_PAGE_BYTES : 32;
            event.field[3] = large ? 1 : 1 + below(random, NOISE_SLOTS);
        }
        tape_put(tape, event);
        events--;
    }
}
