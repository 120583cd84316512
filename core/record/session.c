/* core/record/session.c: starting and ending a recording. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/runtime.h"
#include "core/settings.h"

/* Picks, for this level of recording, which copies of the hot code run. */
static void set_level(struct tri_heap *heap, int level)
{
    const struct tri_settings *settings = &heap->settings;
    bool allocates_white = settings->allocate_white || !has_safeguard(heap, TRI_ALLOCATE_BLACK);
    heap->recording.level = level;
    heap->recording.exact = heap->driver.stepped || level == TRI_LEVEL_GRAPH;
    /* A white object can be shaded at once, so its allocation cannot be reported late. */
    heap->one_slot_windows = level == TRI_LEVEL_GRAPH ||
                             (level == TRI_LEVEL_OBJECTS && allocates_white) || settings->stress ||
                             settings->profile_rate == 1 || is_directed(heap);
    FOR_EACH_P (p, heap) {
        p->level = level;
        p->observed = level >= TRI_LEVEL_OBJECTS || heap->driver.stepped || settings->without ||
                      settings->gctrace > 1;
        barrier_set(p, p->barrier.on);
    }
}

static void record_setting_locked(struct tri_heap *heap, const char *name)
{
    char text[TRI_MAX_TEXT + 8];
    settings_format(&heap->settings, name, text, sizeof text);
    record_without_p_locked(heap, (struct tri_event){.code = TRI_EV_SETTING, .text = text});
}

void record_setting(struct tri_heap *heap, const char *name)
{
    lock(&heap->sched.lock);
    record_setting_locked(heap, name);
    unlock(&heap->sched.lock);
}

static bool begin(struct tri_heap *heap, int fd, struct tri_error *error)
{
    FOR_EACH_P (p, heap)
        if (!p->batch && !(p->batch = metadata_alloc(heap, TRI_BATCH_WORDS * sizeof *p->batch)))
            return fail(error, "no memory to record");
    struct tri_recorder *recorder = tri_recorder_new(fd, !heap->driver.stepped);
    if (!recorder)
        return fail(error, "no memory or no thread to record");
    lock(&heap->sched.lock);
    heap->recording.recorder = recorder;
    set_level(heap, (int)heap->settings.detail);
    for (size_t i = 0; recorded_setting(i); i++)
        record_setting_locked(heap, recorded_setting(i));
    unlock(&heap->sched.lock);
    return true;
}

/* Two heaps that are given one path, by the environment perhaps, must not write over each other. */
static int open_trace(const char *path, struct tri_error *error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 &&
        (!S_ISREG(file.st_mode) || (flock(fd, LOCK_EX | LOCK_NB) == 0 && ftruncate(fd, 0) == 0)))
        return fd;
    fail(error, "%s: %s", path,
         errno == EWOULDBLOCK ? "another heap is recording to it" : strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

/* For a new heap, as its settings say. */
bool recording_open(struct tri_heap *heap, struct tri_error *error)
{
    int fd = (int)heap->settings.trace_fd;
    heap->recording.own_fd = -1;
    set_level(heap, NOT_RECORDING);
    if (fd < 0 && !heap->settings.trace)
        return true;
    if (fd < 0)
        fd = heap->recording.own_fd = open_trace(heap->settings.trace, error);
    if (fd < 0 || !begin(heap, fd, error))
        return false;
    record_commit(&heap->ps[0]);
    return true;
}

/* With the world stopped. Returns whether all that was recorded got written. */
bool recording_close(struct tri_heap *heap)
{
    struct recording *recording = &heap->recording;
    struct tri_recorder *recorder = recording->recorder;
    FOR_EACH_P (p, heap) {
        windows_report(p);
        record_commit_batch(p);
    }
    lock(&heap->sched.lock);
    recording->recorder = nullptr;
    set_level(heap, NOT_RECORDING);
    unlock(&heap->sched.lock);
    bool whole = !recorder || tri_recorder_finish(recorder);
    if (recording->own_fd >= 0)
        whole &= close(recording->own_fd) == 0;
    recording->own_fd = -1;
    return whole;
}

static bool begin_with_snapshot(struct tri_p *p, int fd, enum tri_detail detail,
                                struct tri_error *error)
{
    struct tri_heap *heap = p->heap;
    if (heap->recording.recorder)
        return fail(error, "this heap is being recorded already");
    while (sweep_some(p, TRI_SWEEP_LEFTOVER))
        continue;
    FOR_EACH_P (each, heap)
        mcache_flush(each);
    heap->settings.detail = detail;
    if (!begin(heap, fd, error))
        return false;
    record_snapshot(p);
    RECORD(p, PAUSE_BEGIN, TRI_PAUSE_OTHER);
    RECORD(p, WORLD_STOPPED, 0);
    return true;
}

bool tri_record_start(struct tri_g *g, int fd, enum tri_detail detail, struct tri_error *error)
{
    stop_between_cycles(g);
    bool started = begin_with_snapshot(p_of(g), fd, detail, error);
    start_between_cycles(g);
    return started;
}

bool tri_record_stop(struct tri_g *g)
{
    stop_between_cycles(g);
    RECORD(p_of(g), PAUSE_END, 0);
    bool whole = recording_close(g->heap);
    start_between_cycles(g);
    return whole;
}
