/* trace/go/gctrace/cycles.c: tell which process a line is from, and emit its cycle. */
#include "trace/go/gctrace/cycles.h"

#include "trace/read/limits.h"

static void emit_gap(struct tri_go_output *output, enum tri_gap reason, uint64_t cycles)
{
    TRI_GO_EMIT(output, TRI_NO_P, GAP, reason, cycles);
}

static bool comes_after(const struct tri_gc_process *process, const struct tri_gc_line *line)
{
    return process->cycle && line->cycle > process->cycle && line->start_ns >= process->start_ns;
}

/* The process with the fewest cycles missing before the line; the current one, if that is a tie. */
static struct tri_gc_process *find_process(struct tri_gc_cycles *cycles,
                                           const struct tri_gc_line *line, uint64_t torn)
{
    struct tri_gc_process *current = &cycles->processes[cycles->current];
    bool continues = comes_after(current, line);
    if (continues && line->cycle - current->cycle <= 1 + torn)
        return current;
    for (unsigned i = 0; i < TRI_GC_PROCESSES; i++) {
        struct tri_gc_process *other = &cycles->processes[i];
        if (comes_after(other, line) && line->cycle == other->cycle + 1)
            return other;
    }
    return continues ? current : nullptr;
}

/* A process seen from its first cycle keeps the time before that; any other starts at once. */
static struct tri_gc_process *start_process(struct tri_gc_cycles *cycles,
                                            const struct tri_gc_line *line)
{
    struct tri_go_output *output = &cycles->output;
    if (!output->encoder)
        tri_go_begin(output, TRI_FORMAT_GCTRACE, line->cycle - 1);
    else
        emit_gap(output, TRI_GAP_RESTART, 0);
    struct tri_gc_process *process = &cycles->processes[cycles->started++ % TRI_GC_PROCESSES];
    *process = (struct tri_gc_process){.offset = output->time};
    if (line->cycle > 1)
        process->offset -= line->start_ns;
    output->heap_live = line->cycle > 1 ? line->heap_begin : 0;
    tri_go_heap_live(output, TRI_NO_P, output->heap_live);
    return process;
}

static struct tri_gc_process *enter_process(struct tri_gc_cycles *cycles,
                                            const struct tri_gc_line *line, uint64_t torn)
{
    struct tri_go_output *output = &cycles->output;
    struct tri_gc_process *process = find_process(cycles, line, torn);
    uint64_t missing = 0;
    if (!process) {
        process = start_process(cycles, line);
    } else if (process != &cycles->processes[cycles->current]) {
        emit_gap(output, TRI_GAP_INTERLEAVED, 0);
        output->heap_live = process->marked;
    } else {
        missing = line->cycle - process->cycle - 1;
        torn = MIN(torn, missing);
        missing -= torn;
    }
    if (torn)
        emit_gap(output, TRI_GAP_UNREADABLE, torn);
    if (missing)
        emit_gap(output, TRI_GAP_MISSING, missing);
    cycles->current = (unsigned)(process - cycles->processes);
    return process;
}

/* A line tells the goal of its own cycle, which the pacer set at the end of the one before. */
static void emit_commit(struct tri_go_output *output, const struct tri_gc_process *process,
                        const struct tri_gc_line *line, enum tri_trigger trigger)
{
    struct tri_pacer_commit commit = {
        .heap_marked = line->cycle == process->cycle + 1 ? process->marked : 0,
        .stack_scan = line->stacks,
        .globals_scan = line->globals,
        .gogc = line->goal == TRI_NO_BOUND ? -1 : 0,
        .limit_goal = TRI_NO_BOUND,
        .goal = line->goal,
        .trigger = trigger == TRI_TRIGGER_HEAP ? line->heap_begin : TRI_NO_BOUND,
    };
    tri_go_commit(output, TRI_NO_P, &commit);
}

static void emit_cycle(struct tri_go_output *output, const struct tri_gc_line *line,
                       enum tri_trigger trigger)
{
    tri_go_heap_live(output, TRI_NO_P, line->heap_begin);
    TRI_GO_EMIT(output, TRI_NO_P, PAUSE_BEGIN, TRI_PAUSE_SWEEP_TERMINATION);
    tri_go_begin_cycle(output, TRI_NO_P, line->cycle, trigger);
    output->time += line->first_pause_ns;
    TRI_GO_EMIT(output, TRI_NO_P, PAUSE_END, 0);

    output->time += line->mark_ns;
    tri_go_heap_live(output, TRI_NO_P, line->heap_end);
    TRI_GO_EMIT(output, TRI_NO_P, PAUSE_BEGIN, TRI_PAUSE_MARK_TERMINATION);
    output->time += line->last_pause_ns;
    struct tri_cycle_totals totals = {
        .cycle = line->cycle,
        .heap_live = line->heap_end,
        .marked_bytes = line->marked,
        .assist_ns = line->assist_ns,
        .dedicated_ns = line->background_ns,
        .idle_ns = line->idle_ns,
    };
    tri_go_end_cycle(output, TRI_NO_P, &totals);
    TRI_GO_EMIT(output, TRI_NO_P, PAUSE_END, 0);
}

bool tri_gc_cycles_add(struct tri_gc_cycles *cycles, const struct tri_gc_line *line, bool timed,
                       uint64_t torn)
{
    struct tri_go_output *output = &cycles->output;
    struct tri_gc_process *process = enter_process(cycles, line, torn);
    /* Starts are cut to whole milliseconds, so one may seem to fall inside the cycle before. */
    uint64_t start = MAX(output->time, process->offset + line->start_ns);
    if ((start + line->first_pause_ns + line->mark_ns + line->last_pause_ns) >> TRI_MAX_TIME_BITS)
        return false;

    enum tri_trigger trigger = line->forced ? TRI_TRIGGER_FORCED
                               : timed      ? TRI_TRIGGER_TIME
                                            : TRI_TRIGGER_HEAP;
    tri_go_procs(output, (unsigned)line->procs);
    emit_commit(output, process, line, trigger);
    output->time = start;
    emit_cycle(output, line, trigger);
    *process = (struct tri_gc_process){line->cycle, line->start_ns, line->marked, process->offset};
    return true;
}
