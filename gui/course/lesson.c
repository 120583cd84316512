#include "gui/course/lesson.h"

#include <glib/gi18n.h>

#include "gui/course/card.h"
#include "gui/course/playground.h"
#include "gui/course/travel.h"
#include "gui/model/errand.h"
#include "gui/widgets/words.h"
#include "lessons/course/progress.h"

/* What has become of a page's question, if it is not the index of the student's choice. */
enum { UNANSWERED = -1, REVEALED = -2 };

enum { SPINNER_SIZE = 32 };

struct reader {
    struct tri_guide guide;
    struct tri_lesson *lesson;
    GCancellable *preparing;
    struct tri_tour *tour; /* nullptr until its runs are made */
    int *answers;          /* for each page */
    size_t page;
    gboolean turning;
    struct tri_travel travel;

    TriCard *card;
    GtkWidget *back, *next, *to_moment, *start_over, *to_playground;
};

static TriDeck *deck_of(const struct reader *reader)
{
    return reader->guide.course->window->deck;
}

static const struct tri_lesson_page *page_of(const struct reader *reader)
{
    return &reader->tour->pages[reader->page];
}

static gboolean is_asking(const struct reader *reader)
{
    return page_of(reader)->choice_count && reader->answers[reader->page] == UNANSWERED;
}

static gboolean is_at_end(const struct reader *reader)
{
    return reader->page + 1 == reader->tour->page_count && !is_asking(reader);
}

static const struct tri_picture *picture_of(const struct reader *reader)
{
    return is_asking(reader) ? &page_of(reader)->picture : &page_of(reader)->outcome;
}

/* ---- The views ---- */

static unsigned views_named(const char *const *names)
{
    unsigned views = 0;
    enum tri_view view;
    for (; *names; names++)
        views |= tri_view_named(*names, &view) ? TRI_VIEW_BIT(view) : 0;
    return views;
}

static gboolean shows_runs(const TriDeck *deck, const struct tri_picture *picture)
{
    for (size_t side = 0; side < TRI_SIDES; side++) {
        const void *shown = deck->sides[side] ? deck->sides[side]->recording : nullptr;
        if (shown != (side < picture->pane_count ? picture->panes[side].recording : nullptr))
            return FALSE;
    }
    return TRUE;
}

static char *design_of(const struct tri_pane *pane)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(pane->recording);
    tri_cursor_seek(cursor, pane->step);
    return tri_design_title(tri_cursor_step(cursor)->after);
}

/* Side by side, each run is headed by its design or, if that is the same, by its settings. */
static struct tri_document *document_for(const struct reader *reader, size_t side)
{
    const struct tri_picture *picture = picture_of(reader);
    if (side >= picture->pane_count)
        return nullptr;
    const struct tri_pane *pane = &picture->panes[side];
    struct tri_document *document =
        tri_document_new(pane->recording, tri_lesson_title(reader->lesson));
    if (picture->pane_count > 1 && *pane->caption) {
        g_autofree char *own = design_of(pane), *other = design_of(&picture->panes[!side]);
        document->caption = g_str_equal(own, other) ? g_strdup(pane->caption) : nullptr;
    }
    return document;
}

static void show_picture(struct reader *reader)
{
    struct tri_course *course = reader->guide.course;
    const struct tri_picture *picture = picture_of(reader);
    const uint64_t steps[TRI_SIDES] = {picture->panes[0].step, picture->panes[1].step};
    TriDeck *deck = deck_of(reader);
    reader->turning = TRUE;
    tri_window_guide_views(course->window, views_named(picture->views));
    if (shows_runs(deck, picture)) {
        tri_travel_start(&reader->travel, deck, steps);
    } else {
        tri_course_show(course, document_for(reader, 0), document_for(reader, 1));
        tri_travel_jump(&reader->travel, deck, steps);
    }
    uint64_t object = picture->panes[0].selection;
    tri_deck_select(deck, 0,
                    (struct tri_thing){object ? TRI_THING_OBJECT : TRI_THING_NONE, object});
    reader->turning = FALSE;
    gtk_widget_set_visible(reader->to_moment, FALSE);
}

/* ---- The card ---- */

static void write_goal(const struct reader *reader)
{
    g_autofree char *goal =
        g_markup_printf_escaped(_("<b>Goal:</b> %s"), tri_lesson_goal(reader->lesson));
    tri_card_add_markup(reader->card, goal, "note");
}

static void write_answer(const struct reader *reader)
{
    const struct tri_lesson_page *page = page_of(reader);
    int chosen = reader->answers[reader->page];
    gboolean wrong = chosen != REVEALED && (size_t)chosen != page->answer;
    if (chosen != REVEALED)
        tri_card_add_text(reader->card, wrong ? _("Not quite.") : _("Right."),
                          wrong ? "bad" : "good");
    tri_card_add_markup(reader->card, page->explanation, nullptr);
    tri_card_add_reminder(reader->card, page->text);
    if (wrong)
        tri_card_add_choice(reader->card, chosen, page->choices[chosen], TRI_CHOICE_WRONG);
    tri_card_add_choice(reader->card, page->answer, page->choices[page->answer], TRI_CHOICE_RIGHT);
}

static void write_score(const struct reader *reader)
{
    unsigned answered = 0, right = 0;
    for (size_t i = 0; i < reader->tour->page_count; i++) {
        answered += reader->answers[i] >= 0;
        right += reader->answers[i] == (int)reader->tour->pages[i].answer;
    }
    g_autofree char *score =
        g_strdup_printf(_("Lesson finished. Right answers: %1$u of %2$u."), right, answered);
    tri_card_add_text(reader->card, answered ? score : _("Lesson finished."), "good");
}

static void write_footer(const struct reader *reader)
{
    size_t count = reader->tour->page_count;
    g_autofree char *place = g_strdup_printf(_("Page %1$zu of %2$zu"), reader->page + 1, count);
    tri_card_set_status(reader->card, place, (double)(reader->page + 1) / (double)count);
    gtk_button_set_label(GTK_BUTTON(reader->next), is_asking(reader)   ? _("Show the Answer")
                                                   : is_at_end(reader) ? _("Next Lesson")
                                                                       : _("Next"));
    tri_set_css_class(reader->next, "suggested-action", !is_asking(reader));
    gtk_widget_set_sensitive(reader->next, TRUE);
    gtk_widget_set_sensitive(reader->back, reader->page > 0);
    gtk_widget_set_visible(reader->start_over, reader->page > 0);
    gtk_widget_set_visible(reader->to_playground,
                           is_at_end(reader) &&
                               tri_document_step(deck_of(reader)->sides[0])->after->source_lines);
}

static void write_card(const struct reader *reader)
{
    const struct tri_lesson_page *page = page_of(reader);
    gboolean answered = page->choice_count && !is_asking(reader);
    gboolean opening = reader->page == 0 && !answered;
    tri_card_clear(reader->card);
    tri_card_add_text(reader->card, page->heading, "headline");
    if (opening)
        write_goal(reader);
    if (answered)
        write_answer(reader);
    else
        tri_card_add_markup(reader->card, page->text, nullptr);
    for (size_t i = 0; is_asking(reader) && i < page->choice_count; i++)
        tri_card_add_choice(reader->card, i, page->choices[i], TRI_CHOICE_OPEN);
    if (opening)
        tri_card_add_text(
            reader->card,
            is_asking(reader)
                ? _("Click an answer, or press its number.")
                : _("Enter or Page Down goes on. The arrow keys step through the run."),
            "aside");
    if (is_at_end(reader))
        write_score(reader);
    write_footer(reader);
    tri_card_announce(reader->card);
}

/* ---- Turning pages ---- */

static void show_page(struct reader *reader)
{
    const char *name = tri_lesson_name(reader->lesson);
    GError *error = nullptr;
    show_picture(reader);
    write_card(reader);
    if (tri_standing_turn_to(name, reader->page, &error) && is_at_end(reader))
        tri_standing_finish(name, &error);
    tri_course_check_progress(reader->guide.course, error);
}

/* The first and last pages are the longest. Between them the card keeps its size, and the views
 * theirs. */
static void turn_to(struct reader *reader, size_t page)
{
    if (reader->page == 0 || reader->page + 1 == reader->tour->page_count)
        tri_desk_refit(reader->guide.course->desk);
    reader->page = page;
    show_page(reader);
}

static void answer(struct reader *reader, unsigned choice)
{
    GError *error = nullptr;
    reader->answers[reader->page] = (int)choice;
    tri_standing_answer(tri_lesson_name(reader->lesson), reader->page,
                        choice == page_of(reader)->answer, &error);
    tri_course_check_progress(reader->guide.course, error);
    show_page(reader);
}

static void open_next_lesson(struct reader *reader)
{
    struct tri_course *course = reader->guide.course;
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    struct tri_lesson *next = tri_catalog_next(catalog, tri_lesson_name(reader->lesson));
    if (next)
        tri_open_lesson(course, next);
    else
        gtk_widget_activate_action(GTK_WIDGET(course->window), "win.lessons", nullptr);
}

static void go_on(struct reader *reader)
{
    if (is_asking(reader)) {
        reader->answers[reader->page] = REVEALED;
        show_page(reader);
    } else if (is_at_end(reader)) {
        open_next_lesson(reader);
    } else {
        turn_to(reader, reader->page + 1);
    }
}

/* From an answer it goes back to its question. */
static void go_back(struct reader *reader)
{
    if (page_of(reader)->choice_count && !is_asking(reader)) {
        reader->answers[reader->page] = UNANSWERED;
        show_page(reader);
    } else if (reader->page > 0) {
        turn_to(reader, reader->page - 1);
    }
}

static void forget_answers(struct reader *reader)
{
    for (size_t i = 0; i < reader->tour->page_count; i++)
        reader->answers[i] = UNANSWERED;
}

static void start_over(struct reader *reader)
{
    forget_answers(reader);
    turn_to(reader, 0);
}

static void to_playground(struct reader *reader)
{
    tri_open_playground_on_shown(reader->guide.course);
}

/* Stepping or playing up to the next page's moment turns the page. */
static void on_moved(struct tri_guide *guide)
{
    struct reader *reader = (struct reader *)guide;
    if (!reader->tour || reader->turning || reader->travel.timer)
        return;
    TriDeck *deck = deck_of(reader);
    uint64_t position = tri_deck_position(deck), moment = picture_of(reader)->panes[0].step;
    gtk_widget_set_visible(reader->to_moment, position != moment);
    if (is_asking(reader) || is_at_end(reader))
        return;
    const struct tri_picture *next = &page_of(reader)[1].picture;
    uint64_t next_moment = next->panes[0].step;
    gboolean reached = deck->playing ? position >= next_moment : position == next_moment;
    if (reached && next_moment > moment && shows_runs(deck, next))
        turn_to(reader, reader->page + 1);
}

static gboolean on_key(struct tri_guide *guide, guint key, GdkModifierType modifiers)
{
    struct reader *reader = (struct reader *)guide;
    if (!reader->tour || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    switch (key) {
    case GDK_KEY_Page_Down:
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        if (!tri_card_scroll_on(reader->card))
            go_on(reader);
        return TRUE;
    case GDK_KEY_Page_Up:
        go_back(reader);
        return TRUE;
    default:
        return tri_card_press_digit(reader->card, key);
    }
}

/* ---- Making the runs ---- */

struct preparation {
    struct tri_lesson *lesson;
    struct tri_tour *tour;
    GError *error;
};

static void prepare(void *data, GCancellable *cancel)
{
    struct preparation *preparation = data;
    preparation->tour =
        tri_tour_new(preparation->lesson, TRI_TOUR_WHOLE, cancel, &preparation->error);
}

static void finish_preparing(void *data, void *owner)
{
    struct preparation *preparation = data;
    struct reader *reader = owner;
    if (!preparation->tour) {
        struct tri_course *course = reader->guide.course;
        tri_course_set_guide(course, nullptr);
        tri_course_complain(course, _("Could Not Open the Lesson"), preparation->error->message);
        return;
    }
    reader->tour = g_steal_pointer(&preparation->tour);
    tri_desk_set_stand_in(reader->guide.course->desk, nullptr);
    reader->answers = g_new0(int, reader->tour->page_count);
    forget_answers(reader);
    unsigned page = tri_standing_of(tri_lesson_name(reader->lesson)).page;
    turn_to(reader, page + 1 < reader->tour->page_count ? page : 0);
}

static void free_preparation(void *data)
{
    struct preparation *preparation = data;
    tri_lesson_unref(preparation->lesson);
    g_clear_pointer(&preparation->tour, tri_tour_free);
    g_clear_error(&preparation->error);
    g_free(preparation);
}

/* ---- Life ---- */

static void leave(struct tri_guide *guide)
{
    struct reader *reader = (struct reader *)guide;
    tri_errand_cancel(&reader->preparing);
    tri_travel_stop(&reader->travel);
    g_clear_pointer(&reader->tour, tri_tour_free);
    tri_lesson_unref(reader->lesson);
    g_free(reader->answers);
    g_free(reader);
}

static void add_controls(struct reader *reader)
{
    TriCard *card = reader->card;
    reader->to_moment =
        tri_card_add_link(card, _("Back to This Page’s Step"), G_CALLBACK(show_picture), reader);
    reader->to_playground =
        tri_card_add_link(card, _("Try It in the Playground"), G_CALLBACK(to_playground), reader);
    reader->start_over = tri_card_add_link(card, _("Start Over"), G_CALLBACK(start_over), reader);
    reader->back = tri_card_add_button(card, _("Back"), _("Page Up"), G_CALLBACK(go_back), reader);
    reader->next =
        tri_card_add_button(card, _("Next"), _("Page Down or Enter"), G_CALLBACK(go_on), reader);
    gtk_widget_set_visible(reader->to_moment, FALSE);
    gtk_widget_set_visible(reader->to_playground, FALSE);
    gtk_widget_set_visible(reader->start_over, FALSE);
    gtk_widget_set_sensitive(reader->back, FALSE);
    gtk_widget_set_sensitive(reader->next, FALSE);
    g_signal_connect_swapped(card, "chosen", G_CALLBACK(answer), reader);
}

void tri_open_lesson(struct tri_course *course, struct tri_lesson *lesson)
{
    static const struct tri_guide_class class = {on_key, on_moved, leave};
    static const struct tri_errand errand = {prepare, finish_preparing, free_preparation};
    struct reader *reader = g_new0(struct reader, 1);
    reader->card = tri_card_new();
    reader->guide =
        (struct tri_guide){&class, course, GTK_WIDGET(reader->card), tri_lesson_name(lesson)};
    reader->lesson = tri_lesson_ref(lesson);
    add_controls(reader);
    tri_course_set_guide(course, &reader->guide);
    tri_desk_set_stand_in(course->desk,
                          g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, "width-request",
                                       SPINNER_SIZE, "height-request", SPINNER_SIZE, "halign",
                                       GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, nullptr));

    tri_card_add_text(reader->card, tri_lesson_title(lesson), "headline");
    write_goal(reader);
    tri_card_add_text(reader->card, _("Running this lesson on the collector…"), nullptr);
    tri_card_announce(reader->card);
    struct preparation *preparation = g_new0(struct preparation, 1);
    preparation->lesson = tri_lesson_ref(lesson);
    tri_errand_start(&reader->preparing, &errand, preparation, reader);
}
