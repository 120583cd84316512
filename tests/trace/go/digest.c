#include "tests/trace/go/digest.h"

#include "trace/read/spool.h"
#include "trace/story/text.h"

static void check_turn(const struct tri_state *state, const struct tri_event *event)
{
    const struct tri_p_state *p = tri_state_p(state, event->p);
    switch (event->code) {
    case TRI_EV_PAUSE_BEGIN:
        g_assert_false(state->pausing);
        break;
    case TRI_EV_WORLD_STOPPED:
    case TRI_EV_PAUSE_END:
        g_assert_true(state->pausing);
        break;
    case TRI_EV_CYCLE_BEGIN:
        g_assert_cmpint(state->phase, ==, TRI_PHASE_OFF);
        break;
    case TRI_EV_CYCLE_END:
        g_assert_true(state->pausing && state->workers == 0);
        break;
    case TRI_EV_WORKER_BEGIN:
    case TRI_EV_ASSIST_BEGIN:
        g_assert_false(p->working || p->assisting);
        g_assert_cmpuint(p->g, ==, event->field[0]);
        break;
    case TRI_EV_WORKER_END:
    case TRI_EV_ASSIST_END:
        g_assert_true(event->code == TRI_EV_WORKER_END ? p->working : p->assisting);
        break;
    case TRI_EV_G_START:
        g_assert_false(p->working || p->assisting || p->sweeping);
        break;
    case TRI_EV_G_STOP:
        g_assert_cmpuint(p->g, ==, event->field[0]);
        break;
    default:
        break;
    }
}

static void count(struct digest *digest, const struct tri_state *state,
                  const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_CYCLE_END:
        digest->cycles++;
        digest->triggers[state->trigger]++;
        break;
    case TRI_EV_PAUSE_END:
        if (state->pause != TRI_PAUSE_OTHER) {
            digest->pauses++;
            digest->pause_ns += event->time - state->pause_began;
        }
        break;
    case TRI_EV_ASSISTED:
        digest->assists++;
        digest->assist_ns += field[1];
        break;
    case TRI_EV_HEAP_LIVE:
        digest->heap_peak = MAX(digest->heap_peak, field[0]);
        break;
    case TRI_EV_GAP:
        digest->gaps[field[0]]++;
        digest->left_out[field[0]] += field[1];
        break;
    default:
        break;
    }
}

struct digest *digest_input(struct tri_input *input)
{
    struct digest *digest = g_new0(struct digest, 1);
    digest->events = g_string_new("");
    g_autoptr(TriInput) events = tri_go_import(input, nullptr, &digest->error);
    g_autoptr(TriPlayer) player =
        events ? tri_player_new(events, nullptr, &digest->error) : nullptr;
    if (!player)
        return digest;
    for (const struct tri_event *event; (event = tri_player_next(player));) {
        const struct tri_state *state = tri_player_state(player);
        check_turn(state, event);
        count(digest, state, event);
        g_string_append_printf(digest->events, "%lu P%d ", event->time, event->p);
        tri_event_text(digest->events, state, event);
        g_string_append_c(digest->events, '\n');
    }
    digest->procs = tri_player_state(player)->procs;
    if (tri_player_problem(player))
        digest->error = g_error_copy(tri_player_problem(player));
    return digest;
}

struct digest *digest_bytes(const void *bytes, size_t size)
{
    int fd = tri_spool_new(nullptr);
    g_assert_true(tri_write_all(fd, bytes, size));
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriInput) input = tri_input_open_fd(fd, "test", nullptr, &error);
    g_assert_no_error(error);
    return digest_input(input);
}

void digest_free(struct digest *digest)
{
    g_string_free(digest->events, TRUE);
    g_clear_error(&digest->error);
    g_free(digest);
}

void assert_event(const struct digest *digest, const char *text)
{
    if (!strstr(digest->events->str, text))
        g_error("\"%s\" is not in:\n%s", text, digest->events->str);
}

void assert_problem(const struct digest *digest, enum tri_read_error code, const char *text)
{
    g_assert_error(digest->error, TRI_READ_ERROR, (int)code);
    if (!g_str_has_prefix(digest->error->message, "test: ") ||
        !strstr(digest->error->message, text))
        g_error("\"%s\" is not in: %s", text, digest->error->message);
}
