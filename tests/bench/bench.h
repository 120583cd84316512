/* tests/bench/bench.h: the benchmark is two tables, of runs and of goals, in plan.c. */
#pragma once

#include <glib.h>

/* One command, started once a round. Its figures are the key=value pairs on its last line, and:
 *
 *   total_ms, peak_mb              the whole process's time and resident memory
 *   file_bytes                     the size of the last $tmp file that the command names
 *   first_pause_us, last_pause_us  medians over its gctrace lines, if it prints any */
struct run {
    const char *group;     /* what the command line selects */
    const char *name;      /* a row of the table */
    const char *contender; /* a column: tricolor, go or boehm */
    const char *command;   /* with $build, $source, $go, $toolchain, $boehm, $tmp and $size */
    const char *size, *smoke_size;
    const char *shown; /* the keys that get a row, separated by spaces */
};

enum bound { AT_LEAST, AT_MOST };

/* The figure `top` over the figure `bottom`, times `scale`, taken in each round. A figure is
 * named "run/contender/key". Instead of figures, `compute` may give the value. */
struct goal {
    const char *text;
    enum bound bound;
    double target;
    const char *top, *bottom;
    double scale;
    double (*compute)(GHashTable *round);
};

/* Runs that are not made once a round, by patterns of "run/contender". Slow peers, and those that
 * only write an input, are made `once`, and count in every round. Quick ones with a narrow goal are
 * made `often`. */
extern const char *const runs_once[], *const runs_often[];
enum { OFTEN = 3 }; /* times a round */

extern const struct run runs[];
extern const struct goal goals[];
extern const size_t run_count, goal_count;

/* A round maps the names of figures to their values. One that was not measured is NAN. */
GHashTable *round_new(void);
void round_set(GHashTable *round, const struct run *run, const char *key, double value);
void round_carry(GHashTable *round, GHashTable *earlier, const struct run *run); /* its figures */
G_GNUC_PRINTF(2, 3) double figure(GHashTable *round, const char *name_format, ...);

struct places {
    const char *build, *tmp;
    char *go_twins; /* nullptr without Go */
};

/* Builds the twins in Go, and says how to get Go if it cannot. */
void build_go_twins(struct places *places);

/* Runs the command and adds its figures to the round. */
bool measure(const struct run *run, const char *size, const struct places *places,
             GHashTable *round, GError **error);

struct spread {
    double median, least, most; /* NAN if there are no values */
};

struct spread spread_of(GArray *values); /* sorts its doubles */
double goal_value(const struct goal *goal, GHashTable *round);

/* These print Markdown. */
void print_setting(int round_count);
void print_figures(const GPtrArray *rounds);
void print_goals(const GPtrArray *rounds, bool judge);
