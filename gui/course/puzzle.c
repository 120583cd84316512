#include "gui/course/puzzle.h"

#include <glib/gi18n.h>

#include "gui/course/card.h"
#include "gui/course/playground.h"
#include "gui/course/travel.h"
#include "gui/dialogs/dialogs.h"
#include "gui/model/errand.h"
#include "lessons/course/progress.h"
#include "trace/story/label.h"

struct board {
    struct tri_guide guide;
    char *name; /* nullptr if it came from the playground */
    struct tri_play *play;
    struct tri_session *session;
    struct tri_outcome *guarded; /* while the replay with the safeguard on is shown */
    struct tri_travel travel;
    uint64_t last_step;
    size_t let_run_from, let_run_to; /* moves that the student did not choose, to undo at once */

    GCancellable *thinking;
    struct tri_hint hint;
    gboolean hinted;

    TriCard *card;
    GtkWidget *start_over, *let_run, *save, *undo, *ask, *replay, *next;
};

char *tri_puzzle_key(const char *name)
{
    return g_strconcat("puzzle/", name, nullptr);
}

static const char *goal_of(const struct board *board)
{
    return tri_puzzle_goal(board->play->scenario);
}

static gboolean is_solved(const struct board *board)
{
    return goal_of(board) && tri_puzzle_is_solved(board->session);
}

static size_t moves_made(const struct board *board)
{
    return tri_session_moves_made(board->session);
}

/* ---- The card ---- */

struct offer {
    size_t index; /* as the session numbers it */
    struct tri_choice choice;
};

static int by_mover(const void *a, const void *b)
{
    const struct tri_choice *first = &((const struct offer *)a)->choice,
                            *second = &((const struct offer *)b)->choice;
    if (first->actor != second->actor)
        return (int)first->actor - (int)second->actor;
    if (first->line && second->line && first->line != second->line)
        return (int)first->line - (int)second->line;
    return !first->line != !second->line ? (first->line ? -1 : 1) : strcmp(first->who, second->who);
}

/* The session's order follows who is running. This one follows the text, so that a mover keeps its
 * number. */
static GArray *list_offers(const struct tri_session *session)
{
    GArray *offers = g_array_new(FALSE, FALSE, sizeof(struct offer));
    for (size_t i = 0; i < tri_session_choices(session); i++) {
        struct offer offer = {i, tri_session_choice(session, i)};
        g_array_append_val(offers, offer);
    }
    g_array_sort(offers, by_mover);
    return offers;
}

static void write_choices(const struct board *board)
{
    g_autoptr(GArray) offers = list_offers(board->session);
    for (guint i = 0; i < offers->len; i++) {
        const struct offer *offer = &g_array_index(offers, struct offer, i);
        struct tri_choice choice = offer->choice;
        gboolean is_worker = choice.actor == TRI_ACTOR_WORKER;
        g_autofree char *who =
            is_worker ? g_strdup_printf(_("%s’s worker"), choice.who) : g_strdup(choice.who);
        g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>  %s", who, choice.what);
        gboolean hinted = board->hinted && board->hint.kind == TRI_HINT_MOVE &&
                          board->hint.choice == offer->index;
        tri_card_add_choice(board->card, i, markup, hinted ? TRI_CHOICE_HINTED : TRI_CHOICE_OPEN);
    }
}

static char *describe_hint(struct tri_hint hint)
{
    switch (hint.kind) {
    case TRI_HINT_MOVE:
        return g_strdup_printf(ngettext("Make the starred move. The goal is %zu move away.",
                                        "Make the starred move. The goal is %zu moves away.",
                                        hint.moves),
                               hint.moves);
    case TRI_HINT_UNDO:
        return g_strdup_printf(ngettext("No schedule wins from here. Take back %zu move.",
                                        "No schedule wins from here. Take back %zu moves.",
                                        hint.moves),
                               hint.moves);
    case TRI_HINT_NONE:
        return g_strdup(_("No schedule at all reaches this goal."));
    default:
        return g_strdup(_("There are too many schedules to try. Ask again a few moves on."));
    }
}

static void write_situation(const struct board *board)
{
    TriCard *card = board->card;
    g_autoptr(TriOutcome) outcome = tri_session_outcome(board->session);
    g_autofree char *result = tri_outcome_sentence(outcome);
    gboolean over = !tri_session_choices(board->session);
    if (board->thinking) {
        tri_card_add_text(card, _("Trying the schedules from here…"), "advice");
    } else if (board->hinted) {
        g_autofree char *hint = describe_hint(board->hint);
        tri_card_add_text(card, hint, "advice");
    } else if (over && goal_of(board)) {
        tri_card_add_text(card, _("The run is over, short of the goal. Undo, or ask for a hint."),
                          "bad");
    } else if (over || outcome->lost->len) {
        tri_card_add_text(card, result, outcome->lost->len ? "bad" : "good");
    } else if (!moves_made(board)) {
        tri_card_add_text(card, _("You are the scheduler. Click a move, or press its number."),
                          "aside");
    }
}

static void write_task(const struct board *board)
{
    tri_card_add_text(board->card, tri_scenario_summary(board->play->scenario), nullptr);
    if (goal_of(board)) {
        g_autofree char *goal = g_markup_printf_escaped(_("<b>Goal:</b> %s"), goal_of(board));
        tri_card_add_markup(board->card, goal, "note");
    }
    write_situation(board);
    write_choices(board);
}

static void write_solution(const struct board *board)
{
    g_autoptr(TriOutcome) outcome = tri_session_outcome(board->session);
    g_autofree char *result = tri_outcome_sentence(board->guarded ? board->guarded : outcome);
    tri_card_add_text(board->card,
                      board->guarded ? _("The same moves, with the safeguard on") : _("Solved!"),
                      "good");
    tri_card_add_text(board->card, result, nullptr);
    tri_card_add_text(board->card, tri_puzzle_moral(board->play->scenario), "note");
}

static void write_footer(const struct board *board)
{
    size_t made = moves_made(board);
    gboolean solved = is_solved(board);
    g_autofree char *status = g_strdup_printf(ngettext("%zu move", "%zu moves", made), made);
    tri_card_set_status(board->card, status, -1);
    gtk_widget_set_visible(board->start_over, made > 0);
    gtk_widget_set_visible(board->let_run,
                           made > 0 && !solved && tri_session_choices(board->session));
    gtk_widget_set_visible(board->save, board->name ? solved : made > 0);
    gtk_widget_set_sensitive(board->undo, made > 0);
    gtk_button_set_label(GTK_BUTTON(board->undo), board->guarded ? _("Back") : _("Undo"));
    gtk_widget_set_visible(board->ask, goal_of(board) && !solved);
    gtk_widget_set_visible(board->replay, solved && !board->guarded);
    gtk_widget_set_visible(board->next, !board->name || board->guarded);
}

static void write_card(const struct board *board)
{
    tri_card_clear(board->card);
    tri_card_add_text(board->card, tri_translate_remark(board->play->settings.title), "headline");
    if (is_solved(board))
        write_solution(board);
    else
        write_task(board);
    write_footer(board);
    tri_card_announce(board->card);
}

/* ---- Moves ---- */

static void complain(const struct board *board, const GError *error)
{
    tri_window_complain(board->guide.course->window, _("Could Not Run the Scenario"),
                        error->message);
}

/* Shows the session, and returns its last step. The deck is left where a viewer starts. */
static uint64_t show_session(struct board *board, const struct tri_session *session)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriRecording) recording = tri_record_session(session, &error);
    tri_travel_stop(&board->travel);
    if (!recording) {
        complain(board, error);
        return 0;
    }
    const char *title = board->play->settings.title;
    tri_course_show(board->guide.course, tri_document_new(recording, title), nullptr);
    return tri_recording_progress(recording).steps;
}

/* A move only adds steps, so they are played from the old end. */
static void show_position(struct board *board)
{
    TriDeck *deck = board->guide.course->window->deck;
    struct tri_thing selection = board->last_step ? deck->selection : (struct tri_thing){};
    uint64_t from = board->last_step;
    tri_errand_cancel(&board->thinking);
    g_clear_pointer(&board->guarded, tri_outcome_free);
    board->hinted = FALSE;
    board->last_step = show_session(board, board->session);
    if (board->last_step) {
        from = from && from < board->last_step ? from : board->last_step;
        tri_travel_jump(&board->travel, deck, (uint64_t[TRI_SIDES]){from});
        tri_travel_start(&board->travel, deck, (uint64_t[TRI_SIDES]){board->last_step});
        tri_deck_select(deck, 0, selection);
    }
    write_card(board);
}

static void show_result(struct board *board)
{
    show_position(board);
    if (!board->name || !is_solved(board))
        return;
    g_autofree char *key = tri_puzzle_key(board->name);
    GError *error = nullptr;
    tri_standing_finish(key, &error);
    tri_course_check_progress(board->guide.course, error);
}

static void move(struct board *board, size_t choice)
{
    tri_session_move(board->session, choice);
    board->let_run_to = 0;
    show_result(board);
}

static void take_offer(struct board *board, unsigned number)
{
    g_autoptr(GArray) offers = list_offers(board->session);
    move(board, g_array_index(offers, struct offer, number).index);
}

/* Once the damage is done, the rest of a cycle is a dozen moves that teach nothing. */
static void let_run(struct board *board)
{
    if (is_solved(board) || !tri_session_choices(board->session))
        return;
    board->let_run_from = moves_made(board);
    tri_session_finish(board->session);
    board->let_run_to = moves_made(board);
    show_result(board);
}

/* While a hint says how far to go back, it counts down. */
static void undo(struct board *board)
{
    if (!moves_made(board))
        return;
    size_t made = moves_made(board);
    size_t undone = board->guarded ? 0 : made == board->let_run_to ? made - board->let_run_from : 1;
    gboolean counting =
        board->hinted && board->hint.kind == TRI_HINT_UNDO && board->hint.moves > undone;
    board->hint.moves -= counting ? undone : 0;
    tri_session_rewind(board->session, made - undone);
    show_position(board);
    board->hinted = counting;
    if (counting)
        write_card(board);
}

static void start_over(struct board *board)
{
    tri_session_rewind(board->session, 0);
    tri_desk_refit(board->guide.course->desk);
    show_position(board);
}

static void replay_guarded(struct board *board)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriSession) guarded = tri_puzzle_replay_guarded(board->session, &error);
    if (!guarded) {
        complain(board, error);
    } else if (show_session(board, guarded)) {
        board->guarded = tri_session_outcome(guarded);
        tri_course_play(board->guide.course);
        write_card(board);
    }
}

/* ---- Hints ---- */

struct question {
    struct tri_play *play;
    struct tri_session *session;
    struct tri_hint hint;
};

static bool is_wanted([[maybe_unused]] const struct tri_findings *so_far, void *cancel)
{
    return !g_cancellable_is_cancelled(cancel);
}

static void think(void *data, GCancellable *cancel)
{
    struct question *question = data;
    struct tri_search search = {
        .max_states = TRI_DEFAULT_MAX_STATES, .on_progress = is_wanted, .context = cancel};
    question->hint = tri_puzzle_hint(question->session, &search);
}

static void give_hint(void *data, void *owner)
{
    struct board *board = owner;
    board->hint = ((struct question *)data)->hint;
    board->hinted = TRUE;
    write_card(board);
}

static void free_question(void *data)
{
    struct question *question = data;
    tri_session_free(question->session);
    tri_play_unref(question->play);
    g_free(question);
}

static void ask(struct board *board)
{
    static const struct tri_errand errand = {think, give_hint, free_question};
    if (!goal_of(board) || is_solved(board) || board->thinking)
        return;
    g_autoptr(GError) error = nullptr;
    struct tri_session *copy = tri_session_copy(board->session, &error);
    if (!copy) {
        complain(board, error);
        return;
    }
    struct question *question = g_new0(struct question, 1);
    question->play = tri_play_ref(board->play);
    question->session = copy;
    tri_errand_start(&board->thinking, &errand, question, board);
    write_card(board);
}

/* ---- Leaving ---- */

static void save_as(void *data, const char *path)
{
    struct board *board = data;
    TriWindow *window = board->guide.course->window;
    g_autofree char *text = tri_session_write(board->session);
    g_autoptr(GError) error = nullptr;
    if (g_file_set_contents(path, text, -1, &error))
        tri_window_notice(window, _("The solution was saved"));
    else
        tri_window_complain(window, _("Could Not Save"), error->message);
}

static void save(struct board *board)
{
    struct tri_course *course = board->guide.course;
    if (!board->name) {
        g_autofree char *text = tri_session_write(board->session);
        tri_open_playground_on(course, text);
        return;
    }
    g_autofree char *base = g_path_get_basename(board->name);
    base[strcspn(base, ".")] = '\0';
    g_autofree char *suggestion = g_strconcat(base, "-solution.scenario", nullptr);
    tri_choose_file(GTK_WINDOW(course->window), _("Save the Solution"), suggestion, save_as, board);
}

static void go_on(struct board *board)
{
    struct tri_course *course = board->guide.course;
    if (!board->name) {
        tri_open_playground(course);
        return;
    }
    g_auto(GStrv) names = tri_puzzle_list();
    char **name = names;
    while (*name && !g_str_equal(*name, board->name))
        name++;
    if (*name && name[1])
        tri_open_puzzle(course, name[1]);
    else
        gtk_widget_activate_action(GTK_WIDGET(course->window), "win.lessons", nullptr);
}

static gboolean on_control_key(struct board *board, guint key)
{
    if (key == GDK_KEY_z)
        undo(board);
    else if (key == GDK_KEY_s && gtk_widget_get_visible(board->save))
        save(board);
    else
        return FALSE;
    return TRUE;
}

static gboolean on_key(struct tri_guide *guide, guint key, GdkModifierType modifiers)
{
    struct board *board = (struct board *)guide;
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return modifiers == GDK_CONTROL_MASK && on_control_key(board, gdk_keyval_to_lower(key));
    switch (key) {
    case GDK_KEY_Page_Up:
    case GDK_KEY_BackSpace:
        undo(board);
        return TRUE;
    case GDK_KEY_r:
        let_run(board);
        return TRUE;
    case GDK_KEY_question:
        ask(board);
        return TRUE;
    case GDK_KEY_Page_Down:
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        if (board->guarded)
            go_on(board);
        else if (is_solved(board))
            replay_guarded(board);
        else if (tri_session_choices(board->session) == 1)
            move(board, 0);
        else if (board->hinted && board->hint.kind == TRI_HINT_MOVE)
            move(board, board->hint.choice);
        return TRUE;
    default:
        return tri_card_press_digit(board->card, key);
    }
}

static void leave(struct tri_guide *guide)
{
    struct board *board = (struct board *)guide;
    tri_errand_cancel(&board->thinking);
    tri_travel_stop(&board->travel);
    g_clear_pointer(&board->guarded, tri_outcome_free);
    tri_session_free(board->session);
    tri_play_unref(board->play);
    g_free(board->name);
    g_free(board);
}

/* ---- Opening ---- */

static void add_controls(struct board *board)
{
    TriCard *card = board->card;
    board->start_over = tri_card_add_link(card, _("Start Over"), G_CALLBACK(start_over), board);
    board->let_run =
        tri_card_add_link(card, _("Let It Run to the End"), G_CALLBACK(let_run), board);
    gtk_widget_set_tooltip_text(board->let_run,
                                _("The collector goes first, then the goroutines (R)"));
    board->save =
        tri_card_add_link(card, board->name ? _("Save the Solution…") : _("Keep This Schedule"),
                          G_CALLBACK(save), board);
    board->undo = tri_card_add_button(card, _("Undo"), _("Backspace, Ctrl+Z or Page Up"),
                                      G_CALLBACK(undo), board);
    board->ask = tri_card_add_button(card, _("Hint"), _("Search from this position (?)"),
                                     G_CALLBACK(ask), board);
    board->replay = tri_card_add_button(card, _("Replay With the Safeguard"),
                                        _("The same moves on the whole collector (Enter)"),
                                        G_CALLBACK(replay_guarded), board);
    board->next = tri_card_add_button(card, board->name ? _("Next Puzzle") : _("Playground"),
                                      board->name ? _("Page Down or Enter") : _("Ctrl+P"),
                                      G_CALLBACK(go_on), board);
    gtk_widget_add_css_class(board->replay, "suggested-action");
    tri_set_css_class(board->next, "suggested-action", board->name != nullptr);
    g_signal_connect_swapped(card, "chosen", G_CALLBACK(take_offer), board);
}

/* A projector has room for the source or the queues, and queues matter more between several Ps. */
static unsigned views_for(const struct board *board)
{
    unsigned views = tri_play_views(board->play);
    if (tri_card_is_upright(board->card))
        return views | TRI_VIEW_BIT(TRI_VIEW_SOURCE);
    if (board->play->settings.procs > 1)
        return views;
    return (views & ~TRI_VIEW_BIT(TRI_VIEW_QUEUES)) | TRI_VIEW_BIT(TRI_VIEW_SOURCE);
}

static gboolean open_board(struct tri_course *course, struct tri_play *play, const char *name,
                           GError **error)
{
    static const struct tri_guide_class class = {on_key, nullptr, leave};
    struct tri_session *session = tri_session_new(play->scenario, &play->settings, error);
    if (!session)
        return FALSE;
    struct board *board = g_new0(struct board, 1);
    board->card = tri_card_new();
    board->name = g_strdup(name);
    board->guide = (struct tri_guide){&class, course, GTK_WIDGET(board->card), board->name};
    board->play = tri_play_ref(play);
    board->session = session;
    add_controls(board);
    tri_course_set_guide(course, &board->guide);
    tri_window_guide_views(course->window, views_for(board));
    show_position(board);
    return TRUE;
}

gboolean tri_schedule_by_hand(struct tri_course *course, struct tri_play *play, GError **error)
{
    return open_board(course, play, nullptr, error);
}

void tri_open_puzzle(struct tri_course *course, const char *name)
{
    g_autoptr(GError) error = nullptr;
    struct tri_scenario *puzzle = tri_puzzle_load(name, &error);
    g_autoptr(TriPlay) play = puzzle ? tri_play_new(puzzle, nullptr) : nullptr;
    if (!play || !open_board(course, play, name, &error))
        tri_course_complain(course, _("Could Not Open the Puzzle"), error->message);
}
