/* lessons/run/write.c: turn a session into the text of a scenario. */
#include "lessons/language/settings.h"
#include "lessons/run/history.h"

static void write_code(GString *text, const struct tri_scenario *scenario)
{
    g_autofree char *kept = g_strdup(scenario->text);
    for (unsigned i = 0; i < scenario->directions->len; i++) {
        const struct extent *extent = &g_array_index(scenario->directions, struct extent, i);
        memset(kept + extent->start, '\r', extent->end - extent->start); /* in no cleaned text */
    }
    for (const char *c = kept; *c; c++) {
        if (*c != '\r' && !(*c == '\n' && g_str_has_suffix(text->str, "\n\n")))
            g_string_append_c(text, *c);
    }
    while (!g_str_has_suffix(text->str, "\n\n"))
        g_string_append_c(text, '\n');
}

/* A line for each move, so that its comment can say what it does. Only equal moves share one. */
static unsigned write_line(GString *text, const struct tri_session *session, unsigned first)
{
    struct mover mover = mover_at(session->history, first);
    const char *what = tri_session_move_made(session, first).what;
    unsigned count = 1;
    while (!mover.stops && first + count < session->history->len &&
           same_mover(mover_at(session->history, first + count), mover) &&
           g_str_equal(tri_session_move_made(session, first + count).what, what))
        count++;
    g_autofree char *who = mover_name(session->machine->scenario, mover);
    g_autofree char *cue =
        mover.stops ? g_strdup(who)
                    : g_strdup_printf("%s %u %s", who, count, count == 1 ? "move" : "moves");
    g_string_append_printf(text, "    %-15s # %s\n", cue, what);
    return count;
}

char *tri_session_write(const struct tri_session *session)
{
    GString *text = g_string_new(nullptr);
    write_code(text, session->machine->scenario);
    write_settings(text, &session->machine->settings);
    g_string_append(text, "\nschedule {\n");
    for (unsigned i = 0; i < session->history->len;)
        i += write_line(text, session, i);
    g_string_append(text, "}\n");
    return g_string_free(text, false);
}
