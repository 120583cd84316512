/* trace/replay/cursor.c: a position in a recording, which steps both ways and seeks.
 *
 * Events are never undone. Going back is replaying from an earlier state, which is why it cannot
 * differ from going forward. */
#include "trace/replay/cursor.h"

#include "trace/replay/index.h"

/* One step back is usually followed by more, so on the way there the cursor leaves bookmarks at
 * NEAREST_CRUMB steps short of the goal, at CRUMB_RATIO times that, and so on. */
enum { CRUMBS = 6, NEAREST_CRUMB = 1 << 12, CRUMB_RATIO = 16 };

struct tri_cursor {
    struct tri_recording *recording;
    struct tri_player *player;
    struct tri_step step; /* it holds `before`; `after` is the player's state */
    char text[TRI_MAX_TEXT];
    struct tri_bookmark crumbs[CRUMBS];
    unsigned crumbs_left;
};

/* Returns the last step that can be reached. */
static uint64_t catch_up_with_index(struct tri_cursor *cursor)
{
    struct tri_place end;
    uint64_t steps = tri_recording_extent(cursor->recording, &end);
    tri_reader_set_limit(cursor->player->reader, end);
    return steps;
}

/* Applies steps up to this one, and the quiet events after it. */
static void run_to(struct tri_player *player, uint64_t step)
{
    for (const struct tri_event *event; (event = tri_player_peek(player));) {
        uint64_t left = step - player->state->step;
        if (left >= 64)
            tri_player_apply(player);
        else if (left > 0 || tri_steps_of(event) == 0)
            tri_player_apply_steps(player, left);
        else
            break;
    }
}

static void let_go_of_step(struct tri_cursor *cursor)
{
    tri_state_unref(cursor->step.before);
    cursor->step = (struct tri_step){.event.p = TRI_NO_P};
}

/* Without an event, as at step 0 or if the file can no longer be read, nothing has changed. */
static uint64_t settle(struct tri_cursor *cursor)
{
    const struct tri_state *state = cursor->player->state;
    if (!cursor->step.event.code) {
        tri_state_unref(cursor->step.before);
        cursor->step.before = tri_state_ref(state);
    }
    cursor->step.after = state;
    return cursor->step.number = state->step;
}

/* The player stands just before a step. */
static void take_step(struct tri_cursor *cursor)
{
    struct tri_player *player = cursor->player;
    let_go_of_step(cursor);
    if (!tri_player_peek(player))
        return;
    struct tri_event *event = &cursor->step.event;
    *event = *tri_player_first_step(player);
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    for (unsigned i = spec->field_count; i < TRI_MAX_FIELDS; i++)
        event->field[i] = 0;
    event->text = tri_event_has_text(spec)
                      ? memcpy(cursor->text, event->text, event->field[spec->field_count - 1])
                      : nullptr;
    cursor->step.before = tri_state_ref(player->state);
    run_to(player, player->state->step + 1);
}

static void start_from_nearest(struct tri_cursor *cursor, uint64_t step)
{
    struct tri_bookmark snapshot = tri_recording_snapshot(cursor->recording, step);
    const struct tri_bookmark *best = &snapshot;
    for (const struct tri_bookmark *crumb = cursor->crumbs; crumb < cursor->crumbs + CRUMBS;
         crumb++)
        if (crumb->state && crumb->state->step <= step && crumb->state->step > best->state->step)
            best = crumb;
    uint64_t here = cursor->player->state->step;
    if (here > step || here < best->state->step)
        tri_player_resume(cursor->player, best);
    tri_state_unref(snapshot.state);
}

static void leave_crumbs(struct tri_cursor *cursor, uint64_t goal, uint64_t distance)
{
    if (goal - cursor->player->state->step < 2 * distance)
        return;
    leave_crumbs(cursor, goal, distance * CRUMB_RATIO);
    run_to(cursor->player, goal - distance);
    struct tri_bookmark *crumb = &cursor->crumbs[cursor->crumbs_left++ % CRUMBS];
    tri_state_unref(crumb->state);
    *crumb = tri_player_bookmark(cursor->player);
}

uint64_t tri_cursor_seek(struct tri_cursor *cursor, uint64_t step)
{
    uint64_t last = catch_up_with_index(cursor), from = cursor->step.number;
    step = MIN(step, last);
    if (step == from) {
        run_to(cursor->player, step);
        return settle(cursor);
    }
    let_go_of_step(cursor);
    uint64_t previous = step ? step - 1 : 0;
    if (previous != cursor->player->state->step)
        start_from_nearest(cursor, previous);
    if (step < from && from - step <= NEAREST_CRUMB)
        leave_crumbs(cursor, previous, NEAREST_CRUMB);
    run_to(cursor->player, previous);
    if (step > 0)
        take_step(cursor);
    return settle(cursor);
}

bool tri_cursor_forward(struct tri_cursor *cursor)
{
    uint64_t from = cursor->step.number;
    return tri_cursor_seek(cursor, from + 1) > from;
}

bool tri_cursor_back(struct tri_cursor *cursor)
{
    uint64_t from = cursor->step.number;
    return from > 0 && tri_cursor_seek(cursor, from - 1) < from;
}

bool tri_cursor_forward_to(struct tri_cursor *cursor, uint64_t last, tri_sieve *sieve, void *data)
{
    struct tri_player *player = cursor->player;
    uint64_t indexed = catch_up_with_index(cursor);
    last = MIN(last, indexed);
    if (cursor->step.number >= last)
        return false;
    let_go_of_step(cursor);
    bool found = false;
    for (const struct tri_event *event; (event = tri_player_peek(player));) {
        uint64_t steps = tri_steps_of(event), left = last - player->state->step;
        if (steps == 0 || (steps > 1 && steps < left && !sieve(player->state, event, data))) {
            tri_player_apply(player);
            continue;
        }
        found = sieve(player->state, tri_player_first_step(player), data);
        if (found || left == 1) {
            take_step(cursor);
            break;
        }
        tri_player_apply_steps(player, 1);
    }
    settle(cursor);
    return found;
}

uint64_t tri_cursor_landmark(const struct tri_cursor *cursor, uint64_t step)
{
    struct tri_bookmark snapshot = tri_recording_snapshot(cursor->recording, step);
    step = snapshot.state->step;
    tri_state_unref(snapshot.state);
    return step;
}

struct tri_cursor *tri_cursor_new(struct tri_recording *recording)
{
    struct tri_cursor *cursor = g_new0(struct tri_cursor, 1);
    cursor->recording = tri_recording_ref(recording);
    cursor->player = tri_player_of(tri_reader_reopen(recording->input, nullptr));
    cursor->player->trusts_input = true;
    let_go_of_step(cursor);
    tri_cursor_seek(cursor, 0);
    return cursor;
}

void tri_cursor_free(struct tri_cursor *cursor)
{
    for (unsigned i = 0; i < CRUMBS; i++)
        tri_state_unref(cursor->crumbs[i].state);
    let_go_of_step(cursor);
    tri_player_free(cursor->player);
    tri_recording_unref(cursor->recording);
    g_free(cursor);
}

struct tri_recording *tri_cursor_recording(const struct tri_cursor *cursor)
{
    return cursor->recording;
}

const struct tri_step *tri_cursor_step(const struct tri_cursor *cursor)
{
    return &cursor->step;
}
