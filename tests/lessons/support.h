/* tests/lessons/support.h: steps that the tests of scenarios share. Each fails the test on an
 * error. `options` are settings such as "without=recheck procs=3", or "". */
#pragma once

#include "lessons/explore.h"
#include "trace/read/input.h"

struct tri_scenario *parse(const char *text);
struct tri_scenario *load(const char *name);
struct tri_settings settings_for(const struct tri_scenario *scenario, const char *options);
struct tri_session *start(const struct tri_scenario *scenario, const char *options);

struct tri_outcome *run(const struct tri_scenario *scenario, const char *options);

/* Runs with a recording, which is returned. */
struct tri_input *record(const struct tri_scenario *scenario, const char *options,
                         struct tri_outcome **outcome);

/* Records a run, and fails unless the invariant checker accepts it. */
struct tri_outcome *run_checked(const struct tri_scenario *scenario, const char *options);

struct tri_findings explore(struct tri_session *session);

/* The strings, with | between them. */
void assert_strings(const GPtrArray *strings, const char *expected);

/* Makes the move of this name, and returns what it was. */
const char *choose(struct tri_session *session, const char *who);

/* Takes over the recording. An invariant that a knock-out gives up need not hold. */
void assert_invariants_hold(struct tri_input *recording);
