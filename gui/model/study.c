#include "gui/model/study.h"

#include <glib/gi18n.h>

#include "samples/explain.h"
#include "samples/recordings/recordings.h"

/* A running program is studied as far as it has been seen, or the study would wait for its end. */
static struct tri_period period_of(const struct tri_document *document)
{
    struct tri_steps stretch = document->stretch;
    if (stretch.from < stretch.to)
        return (struct tri_period){tri_timeline_time_of(document->recording, stretch.from),
                                   tri_timeline_time_of(document->recording, stretch.to)};
    if (tri_document_is_live(document) || document->stopped)
        return (struct tri_period){0, MAX(document->progress.time, 1) - 1};
    return TRI_ALL_TIME;
}

struct tri_study *tri_study_new(const struct tri_document *document)
{
    struct tri_study *study = g_atomic_rc_box_new0(struct tri_study);
    study->name = g_strdup(document->name);
    study->input = tri_input_ref(tri_recording_input(document->recording));
    study->period = period_of(document);
    study->of_heap = tri_document_step(document)->after->setup.reenactment;
    if (study->of_heap && tri_document_can_rerun(document))
        study->dump = g_strdup(tri_job_subject(document->job));
    return study;
}

static void explain_heap(struct tri_study *study, GCancellable *cancel)
{
    if (!study->dump) {
        g_set_error_literal(&study->error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                            _("This recording re-enacts a Go heap dump, so its times are not the "
                              "program's. Open the dump itself to have its heap explained."));
        return;
    }
    g_autoptr(TriInput) input = tri_open_file_or_shipped(study->dump, cancel, &study->error);
    g_autoptr(TriGoDump) dump = input ? tri_go_dump_read(input, &study->error) : nullptr;
    if (dump)
        study->heap = tri_explain_dump(dump, cancel, &study->error);
}

void tri_study_fill(struct tri_study *study, GCancellable *cancel)
{
    if (study->of_heap) {
        explain_heap(study, cancel);
        return;
    }
    study->analysis = tri_analyse(study->input, study->period, cancel, &study->error);
    if (!study->analysis)
        return;
    study->measures = tri_measures(study->analysis);
    study->findings = tri_diagnose(study->analysis);
    study->verdict = tri_verdict(study->analysis, study->findings);
}

struct tri_study *tri_study_ref(struct tri_study *study)
{
    return g_atomic_rc_box_acquire(study);
}

static void clear_study(void *data)
{
    struct tri_study *study = data;
    g_free(study->name);
    g_free(study->dump);
    g_free(study->verdict);
    tri_input_unref(study->input);
    g_clear_error(&study->error);
    g_clear_pointer(&study->heap, g_ptr_array_unref);
    g_clear_pointer(&study->measures, g_array_unref);
    g_clear_pointer(&study->findings, g_array_unref);
    g_clear_pointer(&study->analysis, tri_analysis_free);
}

void tri_study_unref(struct tri_study *study)
{
    g_atomic_rc_box_release_full(study, clear_study);
}
