#include "gui/course/play.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

struct tri_play *tri_play_new(struct tri_scenario *scenario, const struct tri_settings *settings)
{
    struct tri_play *play = g_atomic_rc_box_new0(struct tri_play);
    play->scenario = scenario;
    if (settings)
        play->settings = *settings;
    else
        tri_scenario_settings(scenario, &play->settings);
    return play;
}

struct tri_play *tri_play_ref(struct tri_play *play)
{
    return g_atomic_rc_box_acquire(play);
}

static void clear_play(void *play)
{
    tri_scenario_free(((struct tri_play *)play)->scenario);
}

void tri_play_unref(struct tri_play *play)
{
    g_atomic_rc_box_release_full(play, clear_play);
}

unsigned tri_play_views(const struct tri_play *play)
{
    const int64_t of_termination =
        TRI_RAGGED_FLUSH | TRI_FLUSHED_WORK | TRI_GLOBAL_CHECK | TRI_RECHECK | TRI_WEAK_GATE;
    return TRI_VIEW_BIT(TRI_VIEW_PHASES) | TRI_VIEW_BIT(TRI_VIEW_NARRATION) |
           TRI_VIEW_BIT(TRI_VIEW_OBJECTS) | TRI_VIEW_BIT(TRI_VIEW_QUEUES) |
           (play->settings.without & of_termination ? TRI_VIEW_BIT(TRI_VIEW_FLOWCHART) : 0);
}

/* ---- Recordings ---- */

static int open_memory(GError **error)
{
    int fd = memfd_create("tricolor", MFD_CLOEXEC);
    if (fd < 0)
        g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno));
    return fd;
}

/* Takes over `fd`. */
static struct tri_recording *read_back(int fd, gboolean written, GError **error)
{
    if (!written) {
        close(fd);
        return nullptr;
    }
    g_autoptr(TriInput) input = tri_input_open_as(fd, "scenario", TRI_FORMAT_TRICOLOR, error);
    struct tri_recording *recording = input ? tri_recording_new(input, error) : nullptr;
    if (recording)
        tri_recording_index(recording);
    return recording;
}

struct tri_recording *tri_play_run(const struct tri_play *play, struct tri_outcome **outcome,
                                   GError **error)
{
    struct tri_settings settings = play->settings;
    int fd = open_memory(error);
    if (fd < 0)
        return nullptr;
    settings.trace_fd = fd;
    *outcome = tri_scenario_run(play->scenario, &settings, error);
    return read_back(fd, *outcome != nullptr, error);
}

struct tri_recording *tri_record_session(const struct tri_session *session, GError **error)
{
    int fd = open_memory(error);
    return fd < 0 ? nullptr : read_back(fd, tri_session_record(session, fd, error), error);
}

char *tri_outcome_sentence(const struct tri_outcome *outcome)
{
    const GPtrArray *lost = outcome->lost;
    unsigned restarts = (unsigned)outcome->stats.restarts;
    if (!lost->len && !restarts)
        return g_strdup(_("Nothing was lost, and the collector did not restart."));
    if (!lost->len)
        return g_strdup_printf(ngettext("Nothing was lost. The collector restarted %u time.",
                                        "Nothing was lost. The collector restarted %u times.",
                                        restarts),
                               restarts);
    g_autoptr(GString) names = g_string_new(nullptr);
    for (guint i = 0; i < lost->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)lost->pdata[i]);
    return g_strdup_printf(ngettext("%s is lost: reachable, yet unmarked when marking ended.",
                                    "%s are lost: reachable, yet unmarked when marking ended.",
                                    lost->len),
                           names->str);
}
