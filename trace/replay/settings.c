/* trace/replay/settings.c: the events about the recording itself: settings, names and notes. */
#include "trace/replay/edit.h"

/* Settings are few, so they are kept in order of arrival as name, NUL, value, and searched. */
enum { MAX_SETTINGS = 128 };

static char *new_text(const char *text, size_t size)
{
    return memcpy(tri_block_new(size + 1, 0), text, size);
}

static uint64_t setting_index(const struct tri_state *state, const char *name)
{
    uint64_t index = 0;
    for (const char *known; (known = tri_table_get(state->settings, index).block); index++)
        if (g_str_equal(known, name))
            break;
    return index;
}

const char *tri_state_setting(const struct tri_state *state, const char *name)
{
    const char *known = tri_table_get(state->settings, setting_index(state, name)).block;
    return known ? known + strlen(known) + 1 : nullptr;
}

bool tri_state_without(const struct tri_state *state, const char *safeguard)
{
    const char *list = tri_state_setting(state, "without");
    while (list && *list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(safeguard) && strncmp(list, safeguard, length) == 0)
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

/* The position of the setting's value among `words`, or `otherwise`. */
static int choice(const struct tri_state *state, const char *name, int otherwise,
                  const char *const *words)
{
    const char *value = tri_state_setting(state, name);
    for (int i = 0; value && words[i]; i++)
        if (g_str_equal(value, words[i]))
            return i;
    return otherwise;
}

#define CHOICE(state, name, otherwise, ...) \
    choice(state, name, otherwise, (const char *const[]){__VA_ARGS__, nullptr})

static uint64_t number(const struct tri_state *state, const char *name, uint64_t otherwise,
                       uint64_t most)
{
    const char *text = tri_state_setting(state, name);
    guint64 value;
    return text && g_ascii_string_to_unsigned(text, 10, 0, most, &value, nullptr) ? value
                                                                                  : otherwise;
}

static uint32_t capacity(const struct tri_state *state, const char *name, uint32_t otherwise)
{
    uint64_t value = number(state, name, otherwise, 1 << 20);
    return value ? (uint32_t)value : otherwise;
}

void tri_derive_setup(struct tri_state *state)
{
    enum { HYBRID, INSERTION, DELETION };
    struct tri_setup *setup = &state->setup;
    setup->detail = CHOICE(state, "detail", TRI_LEVEL_OBJECTS, "phases", "objects", "graph");
    setup->termination = CHOICE(state, "termination", 0, "ragged", "mark-1-and-2", "one-pause");
    setup->stacks = CHOICE(state, "stacks", 0, "once", "rescan-dirty", "rescan-all", "first-pause");
    setup->pacer = CHOICE(state, "pacer", 0, "runway", "ratio", "none");
    setup->imported = CHOICE(state, "source", 0, "tricolor", "go-trace", "gctrace");
    setup->threaded = CHOICE(state, "driver", 0, "seeded", "threaded");
    setup->green_tea = CHOICE(state, "marker", 1, "object", "green-tea");

    int barrier = CHOICE(state, "barrier", HYBRID, "hybrid", "insertion", "deletion", "none");
    setup->deletion_barrier =
        (barrier == HYBRID || barrier == DELETION) && !tri_state_without(state, "deletion-barrier");
    setup->insertion_barrier = (barrier == HYBRID || barrier == INSERTION) &&
                               !tri_state_without(state, "insertion-barrier");
    setup->buffered_barrier = number(state, "buffered-barrier", 1, 1);
    setup->concurrent_sweep = number(state, "concurrent-sweep", 1, 1);
    setup->allocate_white = number(state, "allocate-white", 0, 1);

    setup->workbuf_size = capacity(state, "workbuf-size", 253);
    setup->barrier_buffer_size = capacity(state, "barrier-buffer-size", 512);
    setup->span_ring_size = capacity(state, "span-ring-size", 256);
    setup->gogc =
        CHOICE(state, "gogc", 1, "off") ? (int64_t)number(state, "gogc", 100, INT64_MAX) : -1;
    setup->memory_limit = number(state, "memory-limit", TRI_NO_BOUND, INT64_MAX);
    tri_add_ps(state, (int)number(state, "procs", 1, TRI_MAX_PS));
}

static void add_setting(struct tri_state *state, const char *text, size_t size)
{
    const char *equals = memchr(text, '=', size);
    if (!equals)
        return;
    char *setting = new_text(text, size);
    setting[equals - text] = '\0';
    uint64_t index = setting_index(state, setting);
    if (index >= MAX_SETTINGS) {
        tri_block_unref(setting);
        return;
    }
    tri_table_put(&state->settings, index, setting);
    tri_derive_setup(state);
}

void tri_apply_recording(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_SETTING:
        add_setting(state, event->text, field[0]);
        break;
    case TRI_EV_NAME:
        tri_table_put(&state->names[field[0]], field[1], new_text(event->text, field[2]));
        if (field[0] == TRI_NAMED_SOURCE)
            state->source_lines = MAX(state->source_lines, field[1]);
        break;
    case TRI_EV_READY:
        state->ready = true;
        state->cycle = MAX(state->cycle, field[0]);
        break;
    case TRI_EV_NOTE:
        tri_block_unref(state->note);
        state->note = new_text(event->text, field[0]);
        state->note_step = state->step;
        break;
    case TRI_EV_REENACTMENT:
        state->setup.reenactment = true;
        break;
    case TRI_EV_GAP:
        state->gap_cycles = (state->after_gap ? state->gap_cycles : 0) + field[1];
        state->gap = field[0];
        state->after_gap = true;
        break;
    case TRI_EV_FAULT:
        state->faults++;
        state->fault_object = field[0];
        break;
    default:
        break;
    }
}
