/* trace/go/exectrace/blame.h: who an assist held up: which function, at which allocation, in which
 * of the program's tasks and regions. Each is a label, which is named when it is first used. */
#pragma once

#include "trace/go/exectrace/order.h"
#include "trace/go/output.h"

struct tri_go_culprit {
    uint32_t function, stack, task, region; /* labels, or 0 */
};

/* The notes that are kept on a G, once it has anything to do with assists, tasks or regions. */
struct tri_go_notes {
    GArray *regions; /* those it is in, the innermost last */
    uint64_t task;   /* the last that it began */

    bool assisting, parked;
    bool seen_beginning; /* a snapshot may begin in the middle of an assist */
    uint64_t began;
    struct tri_go_culprit culprit;
};

struct tri_go_notes *tri_go_notes_of(struct tri_go_g *g);
void tri_go_notes_free(void *data);

struct tri_go_blame {
    const struct tri_go_file *file;
    struct tri_go_output *output;
    GHashTable *labels; /* by text */
    GHashTable *tasks;  /* the names of those that have not ended, by id */
    GHashTable *stacks; /* the labels of this generation's, by number */
};

void tri_go_blame_init(struct tri_go_blame *blame, const struct tri_go_file *file,
                       struct tri_go_output *output);
void tri_go_blame_clear(struct tri_go_blame *blame);
void tri_go_blame_begin_generation(struct tri_go_blame *blame);

/* Takes the beginning or the end of a task or a region. */
void tri_go_blame_follow(struct tri_go_blame *blame, const struct tri_go_event *event);

struct tri_go_culprit tri_go_blame_assist(struct tri_go_blame *blame,
                                          const struct tri_go_notes *notes, uint64_t stack);
