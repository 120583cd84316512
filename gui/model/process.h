/* gui/model/process.h: a running job, which the window can hold and let go.
 *
 * Invariant [unharmed]: however the window ends, the user's own program runs on. It has its own
 * session and our standard error, so no signal or broken pipe of ours reaches it, and if we die
 * while holding it the kernel continues it. */
#pragma once

#include <gio/gio.h>

#include "gui/model/job.h"

struct tri_process;

/* Names the `tricolor` command: a path, or a name to look up in PATH. */
void tri_process_set_command(const char *tricolor);

struct tri_process *tri_process_start(const struct tri_job *job, GError **error);

/* Lets the user's program go on, and ends anything else. */
void tri_process_free(struct tri_process *process);

/* The pipe that carries the recording. The caller closes it. */
int tri_process_take_output(struct tri_process *process);

gboolean tri_process_is_running(const struct tri_process *process);
void tri_process_hold(struct tri_process *process, gboolean held);

/* Once it has ended badly: why, in its own words if it had any. Otherwise nullptr. */
const char *tri_process_complaint(const struct tri_process *process);
