/* gui/model/study.h: what a document, or a stretch of it, adds up to.
 *
 * A study is filled once, on another thread, and is read-only from then on. */
#pragma once

#include "gui/model/document.h"
#include "trace/analysis/findings.h"
#include "trace/analysis/measures.h"

struct tri_study {
    /* The request. */
    char *name;
    struct tri_input *input;
    struct tri_period period;
    gboolean of_heap; /* the document re-enacts a dump, so it is the dump that is studied */
    char *dump;       /* its path, if that is known */

    /* The answer: a failure, or the tables of a heap, or all the rest. */
    GError *error;
    GPtrArray *heap; /* of struct tri_heap_table */
    struct tri_analysis *analysis;
    GArray *measures, *findings;
    char *verdict;
};

struct tri_study *tri_study_new(const struct tri_document *document);
void tri_study_fill(struct tri_study *study, GCancellable *cancel);
struct tri_study *tri_study_ref(struct tri_study *study);
void tri_study_unref(struct tri_study *study);
