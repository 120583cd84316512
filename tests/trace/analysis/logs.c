/* tests/trace/analysis/logs.c: print the lines as Go would, and read them back. */
#include "tests/trace/analysis/logs.h"

#include <math.h>

#include "tests/trace/tape.h"
#include "trace/go/import.h"

static double or_else(double value, double otherwise)
{
    return value != 0 ? value : otherwise;
}

void write_log(GString *log, struct program program)
{
    double live = or_else(program.live, 100), gogc = or_else(program.gogc, 100);
    double mark = or_else(program.mark, 20), pause = or_else(program.pause, 0.05);
    for (int i = 0; i < (program.cycles ?: 40); i++) {
        double goal =
            fmax(fmin(live * (1 + gogc / 100), or_else(program.most_goal, INFINITY)), live);
        double start = live + 0.9 * (goal - live);
        bool forced = program.forced_every && (i + 1) % program.forced_every == 0;
        live += !program.grows_until || i < program.grows_until ? program.growth : 0;
        g_string_append_printf(
            log,
            "gc %d @%.3fs 1%%: %.3f+%.3f+%.3f ms clock, %.3f+%.3f/%.3f/0+%.3f ms "
            "cpu, %d->%d->%d MB, %d MB goal, 0 MB stacks, 0 MB globals, 2 P%s\n",
            (program.first_number ?: 10) + i, (i + 1) * or_else(program.period, 1000) / 1000, pause,
            mark, pause, 2 * pause, program.assist, mark / 2, 2 * pause, (int)start,
            (int)fmax(start, live), (int)live, (int)goal, forced ? " (forced)" : "");
    }
}

struct tri_analysis *analyse_log(const GString *log, struct tri_period period)
{
    g_autoptr(TriInput) text = input_of(log->str, log->len, nullptr);
    g_autoptr(TriInput) events = tri_go_import(text, nullptr, nullptr);
    struct tri_analysis *analysis = tri_analyse(events, period, nullptr, nullptr);
    g_assert_no_error(analysis->problem);
    return analysis;
}

struct tri_analysis *analyse_program(struct program program)
{
    g_autoptr(GString) log = g_string_new(nullptr);
    write_log(log, program);
    return analyse_log(log, TRI_ALL_TIME);
}
