/* lessons/scenario.h: read a scenario, a small program for the collector, and run it.
 *
 * docs/scenarios.md describes the language. */
#pragma once

#include <glib.h>
#include <tricolor.h>

#define TRI_SCENARIO_ERROR (tri_scenario_error_quark())
GQuark tri_scenario_error_quark(void);

enum tri_scenario_error {
    TRI_SCENARIO_ERROR_TEXT, /* "FILE:LINE:COLUMN: cause", then a line with a hint */
    TRI_SCENARIO_ERROR_RUN,
};

/* Where in the text of this name an error lies, counting from 1. False if at no one place. */
bool tri_scenario_error_place(const GError *error, const char *name, unsigned *line,
                              unsigned *column);

/* The shipped scenario that the window opens when it is given nothing. */
#define TRI_FIRST_SCENARIO "when-is-marking-done"

struct tri_scenario;

/* `name` stands for the text in messages, and is the title if the text has none. */
struct tri_scenario *tri_scenario_parse(const char *name, const char *text, size_t length,
                                        GError **error);

/* Reads a file or, if there is none of that name, a shipped scenario or puzzle. */
struct tri_scenario *tri_scenario_load(const char *path, GError **error);

/* The same text, unparsed: valid UTF-8 with plain line ends. */
char *tri_scenario_read(const char *path, GError **error);

bool tri_scenario_is_shipped(const char *name);

void tri_scenario_free(struct tri_scenario *scenario);

/* The names of the shipped scenarios, sorted. They are compiled in. Free with g_strfreev(). */
char **tri_scenario_list_shipped(void);

const char *tri_scenario_title(const struct tri_scenario *scenario);
const char *tri_scenario_summary(const struct tri_scenario *scenario); /* one line, perhaps empty */

/* Messages about lines that are legal but probably not meant. Ends with nullptr. */
const char *const *tri_scenario_warnings(const struct tri_scenario *scenario);

/* Fills in all of `settings` as the scenario asks, with graph detail and no recording. The caller
 * may then change them. They point into the scenario. */
void tri_scenario_settings(const struct tri_scenario *scenario, struct tri_settings *settings);

/* What came of a run. The arrays hold strings. */
struct tri_outcome {
    GPtrArray *lost;     /* names of the reachable objects that marking missed */
    GPtrArray *remarks;  /* for the user: losses, panics, schedule lines that did not fit */
    GPtrArray *failures; /* expectations that did not hold, and a schedule at fault */
    unsigned expectations_checked;
    bool solved; /* the scenario is a puzzle, and its goal was reached */
    struct tri_stats stats;
};

/* Runs the scenario to its end on a heap of its own, recorded if the settings say so. Moves are
 * chosen by the seed if the driver is TRI_SEEDED, or else by the written schedule, or else by a
 * default that gives the barrier something to do. A lost object is an outcome, not an error. */
struct tri_outcome *tri_scenario_run(const struct tri_scenario *scenario,
                                     const struct tri_settings *settings, GError **error);

void tri_outcome_free(struct tri_outcome *outcome);

typedef struct tri_scenario TriScenario;
typedef struct tri_outcome TriOutcome;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriScenario, tri_scenario_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriOutcome, tri_outcome_free)
