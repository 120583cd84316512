/* gui/model/document.h: one recording in the window, from its opening to its closing.
 *
 * Invariant [files-run-nothing]: opening a file starts at most `tricolor run FILE`, which
 * interprets a scenario or re-enacts a heap dump. Nothing in a file names what is run. */
#pragma once

#include "gui/model/process.h"
#include "gui/scene/scene.h"
#include "trace/replay/cursor.h"

struct tri_steps {
    uint64_t from, to; /* none if they are equal */
};

struct tri_document {
    char *name;
    char *caption; /* heads its side of a comparison, in place of its design; may be nullptr */
    char *path;    /* absolute; nullptr unless it was opened from a file */
    struct tri_job *job;         /* nullptr for a recording that was made elsewhere */
    struct tri_process *process; /* likewise */
    GCancellable *opening;
    char *failure; /* why it did not open */

    /* These exist once it has opened. */
    struct tri_recording *recording;
    struct tri_cursor *cursor;
    struct tri_scene *scene;
    struct tri_progress progress;
    char *problem;            /* a cut, damage, or the program's bad end */
    struct tri_steps stretch; /* selected on the timeline */
    gboolean held, stopped;
    gboolean titled; /* `name` is its title, whatever the recording says */
};

/* Both return at once; poll for the outcome. The path "-" is standard input. */
struct tri_document *tri_document_open(const char *path);
struct tri_document *tri_document_run(const struct tri_job *job, const char *name);

/* Takes a reference to a recording that is already indexed. `title` overrides its own. */
struct tri_document *tri_document_new(struct tri_recording *recording, const char *title);
void tri_document_free(struct tri_document *document);

/* Catches up with the indexing and the program. True if anything is new. */
gboolean tri_document_poll(struct tri_document *document);

gboolean tri_document_can_show(const struct tri_document *document);
gboolean tri_document_is_live(const struct tri_document *document); /* a pipe that is still open */
gboolean tri_document_can_rerun(const struct tri_document *document);

void tri_document_hold(struct tri_document *document, gboolean held);

/* Reads no more, and keeps what was read. */
void tri_document_stop(struct tri_document *document);

const struct tri_step *tri_document_step(const struct tri_document *document);
const char *tri_document_title(const struct tri_document *document);

/* A name to suggest for a file made from it. Free with g_free(). */
char *tri_document_file_name(const struct tri_document *document, const char *ending);
