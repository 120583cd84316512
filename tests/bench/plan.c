/* tests/bench/plan.c: what is run, and what is asked of it. To measure something new, add a row. */
#include "tests/bench/bench.h"

#include <math.h>

#include "samples/measure.h"

/* clang-format off */
#define TRIO(name, size, smoke_size, shown) \
    {name, name, "tricolor", "$build/samples/" name " $size", size, smoke_size, shown}, \
    {name, name, "go", "$go " name " $size", size, smoke_size, shown}, \
    {name, name, "boehm", "$boehm " name " $size", size, smoke_size, shown}

#define FORCED(name, size, smoke_size) TRIO(name, size, smoke_size, "cycle_ms objects peak_mb")

#define PAUSES(name, workload, size, smoke_size) \
    {"pauses", name, "tricolor", "env TRICOLOR_GCTRACE=1 $build/samples/" workload " $size", \
     size, smoke_size, "first_pause_us last_pause_us"}, \
    {"pauses", name, "go", "env GODEBUG=gctrace=1 $go " workload " $size", \
     size, smoke_size, "first_pause_us last_pause_us"}

#define RECORD(detail, workload) \
    "env TRICOLOR_DETAIL=" detail " TRICOLOR_TRACE=$tmp/" workload ".tri $build/samples/" workload " $size"

#define SHAPE(name, shape, size, smoke_size, shown) \
    {"shapes", name, "tricolor", "$build/tests/bench/shapes " shape " $size", size, smoke_size, shown}, \
    {"shapes", name, "go", "$go " shape " $size", size, smoke_size, shown}

#define ON_PROCS(name, procs, workload, size, smoke_size, shown) \
    {"procs", name, "tricolor", "env TRICOLOR_PROCS=" procs " $build/samples/" workload " $size", size, smoke_size, shown}, \
    {"procs", name, "go", "env GOMAXPROCS=" procs " $go " workload " $size", size, smoke_size, shown}

/* A command on a recording of `cache`, and on one with ten times the slots and the requests. */
#define SCALED(name, before, after) \
    {"scaling", name " x1", "tricolor", before "$tmp/x1.tri" after, "5000 2000", "50 20", "total_ms"}, \
    {"scaling", name " x10", "tricolor", before "$tmp/x10.tri" after, "50000 20000", "500 200", "total_ms"}

const struct run runs[] = {
    FORCED("mark-tree", "23", "12"),
    FORCED("mark-graph", "4194304", "4096"),
    FORCED("mark-list", "8388608", "8192"),
    FORCED("mark-table", "2097152", "2048"),
    FORCED("parked", "100000", "100"),
    TRIO("trees", "18", "13", "wall_ms cycles peak_mb"),
    TRIO("cache", "500000", "5000 2000", "wall_ms p50_us p99_us p999_us max_us cycles peak_mb"),

    SHAPE("pointer array", "array", "4194304", "4096", "cycle_ms objects"),
    SHAPE("objects of 1 KiB", "wide", "131072", "128", "cycle_ms objects"),
    SHAPE("one live object a span", "sparse", "32768", "32", "cycle_ms objects"),
    SHAPE("stores while marking", "stores", "262144", "256", "wall_ms cycles"),
    ON_PROCS("mark-graph, 1 P", "1", "mark-graph", "1048576", "1024", "cycle_ms"),
    ON_PROCS("mark-graph, 8 Ps", "8", "mark-graph", "1048576", "1024", "cycle_ms"),
    ON_PROCS("trees, 1 P", "1", "trees", "17", "10", "wall_ms peak_mb"),
    ON_PROCS("trees, 8 Ps", "8", "trees", "17", "10", "wall_ms peak_mb"),

    {"calls", "100,000 calls", "tricolor", "$build/tests/bench/calls $size", "100000", "100", "total_ms"},
    {"calls", "a million calls", "tricolor", "$build/tests/bench/calls $size", "1000000", "1000",
     "total_ms new_ns tiny_ns array_ns large_ns swap_ns copy_ns weak_ns finalizer_ns cleanup_ns pool_ns "
     "mutex_ns buffered_ns round_trip_ns go_ns yield_ns blocking_ns stats_ns"},

    PAUSES("pauses of trees", "trees", "18", "13"),
    PAUSES("pauses, 1,000 Gs", "parked", "1000", "10"),
    PAUSES("pauses, 100,000 Gs", "parked", "100000", "100"),

    {"recording", "trees, unrecorded", "tricolor", "$build/samples/trees $size", "18", "13", "total_ms"},
    {"recording", "trees, phases", "tricolor", RECORD("phases", "trees"), "18", "13", "total_ms file_bytes"},
    {"recording", "trees, objects", "tricolor", RECORD("objects", "trees"), "18", "13", "total_ms file_bytes"},
    {"recording", "mark-graph, objects", "tricolor", RECORD("objects", "mark-graph"), "4194304", "4096", "cycle_ms file_bytes"},

    {"replay", "trees, to replay", "tricolor", RECORD("objects", "trees"), "18", "13", ""},
    {"replay", "replay of trees", "tricolor", "$build/tests/bench/replay $tmp/trees.tri", "", "", "steps index_ms replay_ms peak_mb"},
    {"window", "cache, to view", "tricolor", RECORD("objects", "cache"), "360000 560000", "2000 1000", ""},
    {"window", "replay of cache", "tricolor", "$build/tests/bench/replay $tmp/cache.tri", "", "", "steps index_ms replay_ms"},
    {"window", "window on cache", "tricolor", "$build/tests/bench/scenes $tmp/cache.tri", "", "", "steps heap_mib first_picture_ms seek_max_ms draw_p95_ms zoom_p95_ms peak_mb"},

    {"heap-dump", "table, to dump", "go", "$go dump $size $tmp/table.dump", "700000", "2000", ""},
    {"heap-dump", "heap dump", "tricolor", "$build/cli/tricolor run $tmp/table.dump", "", "", "total_ms file_bytes peak_mb"},
    {"heap-dump", "large table, to dump", "go", "$go dump $size $tmp/large.dump", "3500000", "2000", ""},
    {"heap-dump", "large heap dump", "tricolor", "$build/cli/tricolor run $tmp/large.dump", "", "", "total_ms file_bytes peak_mb"},

    {"go-trace", "a tenth, to trace", "go", "$go trace $size $tmp/tenth.trace", "10000", "100", ""},
    {"go-trace", "service, to trace", "go", "$go trace $size $tmp/service.trace", "100000", "100", ""},
    {"go-trace", "go tool trace, to build", "go", "$toolchain tool -n trace", "", "", ""},
    {"go-trace", "Go trace", "go", "$toolchain tool trace -pprof=sched $tmp/service.trace", "", "", "total_ms peak_mb"},
    {"go-trace", "Go trace", "tricolor", "$build/tests/bench/import $tmp/service.trace", "", "", "total_ms file_bytes peak_mb"},
    {"go-trace", "Go trace, a tenth", "tricolor", "$build/tests/bench/import $tmp/tenth.trace", "", "", "total_ms file_bytes"},
    {"go-trace", "stats of Go trace", "tricolor", "$build/cli/tricolor stats $tmp/service.trace", "", "", "total_ms peak_mb"},

    {"gctrace", "cycles, to log", "go", "$go log $size $tmp/cycles.log", "1000000", "100", ""},
    {"gctrace", "gctrace log", "tricolor", "$build/tests/bench/import $tmp/cycles.log", "", "", "cycles total_ms peak_mb"},
    {"gctrace", "stats of gctrace log", "tricolor", "$build/cli/tricolor stats $tmp/cycles.log", "", "", "total_ms peak_mb"},

    {"explorer", "every scenario", "tricolor", "$source/explore-all.sh $build/cli/tricolor $size", "", "deletion", "searches slowest_ms"},

    SCALED("run", "env TRICOLOR_TRACE=", " $build/samples/cache $size"),
    SCALED("stats", "$build/cli/tricolor stats ", ""),
    SCALED("check", "$build/cli/tricolor check ", ""),
    SCALED("print", "$build/cli/tricolor print ", ""),
    SCALED("render", "$build/cli/tricolor render ", " -o $tmp/step.png"),
};

const char *const runs_once[] = {"*, to */*", "Go trace/go", "mark-graph/boehm", "cache/boehm", "large heap dump/*", nullptr};
const char *const runs_often[] = {"trees/*", "pauses of trees/*", "trees, unrecorded/*", "trees, phases/*", nullptr};
/* clang-format on */

const size_t run_count = G_N_ELEMENTS(runs);

static const char *const forced[] = {"mark-tree", "mark-graph", "mark-list", "mark-table",
                                     "parked"};

struct speedups {
    double mean, least;
};

/* How many times as fast a forced cycle is than Go's, or than the faster peer's. */
static struct speedups forced_speedups(GHashTable *round, bool with_boehm)
{
    double product = 1, least = INFINITY;
    size_t count = G_N_ELEMENTS(forced);
    for (size_t i = 0; i < count; i++) {
        double go = figure(round, "%s/go/cycle_ms", forced[i]);
        double boehm = with_boehm ? figure(round, "%s/boehm/cycle_ms", forced[i]) : go;
        double ours = figure(round, "%s/tricolor/cycle_ms", forced[i]);
        if (isnan(go + boehm + ours))
            return (struct speedups){NAN, NAN};
        double speedup = fmin(go, boehm) / ours;
        product *= speedup;
        least = fmin(least, speedup);
    }
    return (struct speedups){pow(product, 1.0 / count), least};
}

static double mean_against_go(GHashTable *round)
{
    return forced_speedups(round, false).mean;
}

static double least_against_go(GHashTable *round)
{
    return forced_speedups(round, false).least;
}

static double mean_against_both(GHashTable *round)
{
    return forced_speedups(round, true).mean;
}

static double least_against_both(GHashTable *round)
{
    return forced_speedups(round, true).least;
}

static double worst_scaling(GHashTable *round)
{
    double worst = NAN;
    for (size_t i = 1; i < run_count; i++)
        if (g_str_has_suffix(runs[i].name, " x10"))
            worst = fmax(worst, figure(round, "%s/tricolor/total_ms", runs[i].name) /
                                    figure(round, "%s/tricolor/total_ms", runs[i - 1].name));
    return worst;
}

/* clang-format off */
#define SPEEDUP(run, key) run "/go/" key, run "/tricolor/" key, 1, nullptr
#define OVER_GO(run, key) run "/tricolor/" key, run "/go/" key, 1, nullptr
#define RATIO(top, bottom, scale) top, bottom, scale, nullptr
#define COMPUTED(function) nullptr, nullptr, 1, function

const struct goal goals[] = {
    {"forced cycles: speed over Go's, geometric mean", AT_LEAST, 4, COMPUTED(mean_against_go)},
    {"forced cycles: speed over Go's, worst", AT_LEAST, 2, COMPUTED(least_against_go)},
    {"forced cycles: speed over the faster peer's, geometric mean", AT_LEAST, 2, COMPUTED(mean_against_both)},
    {"forced cycles: speed over the faster peer's, worst", AT_LEAST, 1, COMPUTED(least_against_both)},

    {"trees: speed over Go's", AT_LEAST, 2.5, SPEEDUP("trees", "wall_ms")},
    {"trees: peak memory over Go's", AT_MOST, 1.1, OVER_GO("trees", "peak_mb")},
    {"cache: speed over Go's", AT_LEAST, 2, SPEEDUP("cache", "wall_ms")},
    {"cache: peak memory over Go's", AT_MOST, 1.1, OVER_GO("cache", "peak_mb")},
    {"cache: 99.9th percentile over Go's", AT_MOST, 0.5, OVER_GO("cache", "p999_us")},
    {"cache: slowest request over Go's", AT_MOST, 0.5, OVER_GO("cache", "max_us")},

    {"first pause over Go's", AT_MOST, 1, OVER_GO("pauses of trees", "first_pause_us")},
    {"last pause over Go's", AT_MOST, 1, OVER_GO("pauses of trees", "last_pause_us")},
    /* "The same", with a quarter allowed for noise in a pause of microseconds. */
    {"last pause with 100,000 Gs over that with 1,000", AT_MOST, 1.25,
     RATIO("pauses, 100,000 Gs/tricolor/last_pause_us", "pauses, 1,000 Gs/tricolor/last_pause_us", 1)},

    {"recording phases: time over unrecorded", AT_MOST, 1.02,
     RATIO("trees, phases/tricolor/total_ms", "trees, unrecorded/tricolor/total_ms", 1)},
    {"recording objects: time over unrecorded", AT_MOST, 2,
     RATIO("trees, objects/tricolor/total_ms", "trees, unrecorded/tricolor/total_ms", 1)},
    /* The check of trees counts every node that was allocated. */
    {"recording objects: bytes an allocated object, trees", AT_MOST, 1,
     RATIO("trees, objects/tricolor/file_bytes", "trees, objects/tricolor/check", 1)},
    /* Each object is marked in the warm-up and in every timed cycle. */
    {"recording objects: bytes a marked object, mark-graph", AT_MOST, 4,
     RATIO("mark-graph, objects/tricolor/file_bytes", "mark-graph, objects/tricolor/objects", 1.0 / (FORCED_CYCLES + 1))},

    {"replay: million steps a second", AT_LEAST, 50,
     RATIO("replay of trees/tricolor/steps", "replay of trees/tricolor/replay_ms", 1e-3)},
    /* Its objects are marked one by one, where those of trees come in batches. */
    {"replay of cache: million steps a second", AT_LEAST, 50,
     RATIO("replay of cache/tricolor/steps", "replay of cache/tricolor/replay_ms", 1e-3)},
    {"window: million steps in its recording", AT_LEAST, 100, RATIO("window on cache/tricolor/steps", nullptr, 1e-6)},
    {"window: MiB of heap in its recording", AT_LEAST, 256, RATIO("window on cache/tricolor/heap_mib", nullptr, 1)},
    {"window: ms to the first picture", AT_MOST, 1000, RATIO("window on cache/tricolor/first_picture_ms", nullptr, 1)},
    {"window: ms for the slowest seek", AT_MOST, 100, RATIO("window on cache/tricolor/seek_max_ms", nullptr, 1)},
    {"window: MB of memory, without GTK's", AT_MOST, 512, RATIO("window on cache/tricolor/peak_mb", nullptr, 1)},
    {"window: ms a frame, 95th percentile", AT_MOST, 8, RATIO("window on cache/tricolor/draw_p95_ms", nullptr, 1)},
    {"heap dump: seconds for 100 MB, loading included", AT_MOST, 2,
     RATIO("heap dump/tricolor/total_ms", "heap dump/tricolor/file_bytes", 1e5)},
    {"heap dump of 500 MB: seconds for 100 MB", AT_MOST, 2,
     RATIO("large heap dump/tricolor/total_ms", "large heap dump/tricolor/file_bytes", 1e5)},
    {"Go trace: speed of loading over go tool trace's", AT_LEAST, 20, SPEEDUP("Go trace", "total_ms")},
    {"Go trace: peak memory over the file's size", AT_MOST, 2,
     RATIO("Go trace/tricolor/peak_mb", "Go trace/tricolor/file_bytes", 1e6)},
    {"gctrace log: seconds to open a million cycles", AT_MOST, 5,
     RATIO("gctrace log/tricolor/total_ms", "gctrace log/tricolor/cycles", 1e3)},
    {"explorer: seconds for the slowest scenario", AT_MOST, 10, RATIO("every scenario/tricolor/slowest_ms", nullptr, 1e-3)},
    {"ten times the size: time of the worst command", AT_MOST, 12, COMPUTED(worst_scaling)},
    {"ten times the calls of the library: time", AT_MOST, 12,
     RATIO("a million calls/tricolor/total_ms", "100,000 calls/tricolor/total_ms", 1)},

    /* Off the beaten track, Go should at least not win. */
    {"pointer array: speed over Go's", AT_LEAST, 1, SPEEDUP("pointer array", "cycle_ms")},
    {"objects of 1 KiB: speed over Go's", AT_LEAST, 1, SPEEDUP("objects of 1 KiB", "cycle_ms")},
    {"one live object a span: speed over Go's", AT_LEAST, 1, SPEEDUP("one live object a span", "cycle_ms")},
    {"stores while marking: speed over Go's", AT_LEAST, 1, SPEEDUP("stores while marking", "wall_ms")},
    {"mark-graph, 1 P: speed over Go's", AT_LEAST, 1, SPEEDUP("mark-graph, 1 P", "cycle_ms")},
    {"mark-graph, 8 Ps: speed over Go's", AT_LEAST, 1, SPEEDUP("mark-graph, 8 Ps", "cycle_ms")},
    {"trees, 1 P: speed over Go's", AT_LEAST, 1, SPEEDUP("trees, 1 P", "wall_ms")},
    {"trees, 8 Ps: speed over Go's", AT_LEAST, 1, SPEEDUP("trees, 8 Ps", "wall_ms")},
};
/* clang-format on */

const size_t goal_count = G_N_ELEMENTS(goals);
