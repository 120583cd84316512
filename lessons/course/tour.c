/* lessons/course/tour.c: follow a lesson's directions, page by page.
 *
 * Runs, places and views carry over from one page to the next. A selection does not. */
#include <glib/gi18n.h>

#include "lessons/course/condition.h"
#include "lessons/course/markup.h"
#include "lessons/course/script.h"

/* A tour, and all that its pages point to. */
struct kept_tour {
    struct tri_tour tour;
    GHashTable *takes; /* by the text of their direction */
    GStringChunk *strings;
    GPtrArray *lists; /* of GStrv */
};

struct guide {
    struct kept_tour *kept;
    enum tri_tour_extent extent;
    GCancellable *cancel;
    int line; /* the one to blame */

    size_t pane_count;
    struct tri_spot spots[TRI_MOST_PANES];
    const char *const *views;
    const struct tri_direction_line *selection;
    GHashTable *values, *figures; /* by name: each struct tri_value, and its text */
};

static const char *keep(struct guide *guide, const char *text)
{
    return g_string_chunk_insert(guide->kept->strings, text);
}

static const char *const *keep_list(struct guide *guide, GStrv list)
{
    g_ptr_array_add(guide->kept->lists, list);
    return (const char *const *)list;
}

static void note_failure(struct guide *guide, const char *message)
{
    struct tri_tour *tour = &guide->kept->tour;
    g_ptr_array_add(tour->failures,
                    g_strdup_printf("%s:%d: %s", tour->lesson->file, guide->line, message));
}

/* ---- Directions ---- */

/* A scenario's own expectations count among the lesson's claims. */
static void count_expectations(struct guide *guide, const struct tri_outcome *outcome)
{
    guide->kept->tour.claims_checked += outcome->expectations_checked;
    for (unsigned i = 0; i < outcome->failures->len; i++)
        note_failure(guide, outcome->failures->pdata[i]);
}

static bool show_run(struct guide *guide, size_t pane, const char *what, GError **error)
{
    struct tri_take *take = g_hash_table_lookup(guide->kept->takes, what);
    if (!take) {
        take = tri_take_new(what, guide->kept->tour.lesson->folder, guide->cancel, error);
        if (!take)
            return false;
        g_hash_table_insert(guide->kept->takes, (char *)what, take);
        if (take->outcome && guide->extent == TRI_TOUR_VERIFIED)
            count_expectations(guide, take->outcome);
    }
    guide->pane_count = pane + 1;
    guide->spots[pane].take = take;
    return tri_anchor_follow("start", &guide->spots[pane], error);
}

/* The strip of phases holds the key to the colours, and the narration follows whoever steps. */
static void choose_views(struct guide *guide, const char *names)
{
    g_autofree char *lower = g_ascii_strdown(names, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, " ,", -1);
    g_autoptr(GStrvBuilder) views = g_strv_builder_new();
    g_strv_builder_add_many(views, "phases", "narration", nullptr);
    for (char **word = words; *word; word++)
        if (**word)
            g_strv_builder_add(views, *word);
    guide->views = keep_list(guide, g_strv_builder_end(views));
}

static bool set_figure(struct guide *guide, const char *text, const struct tri_scope *scope,
                       GError **error)
{
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    const char *equals = text + length + strspn(text + length, " ");
    if (!length || *equals != '=')
        return tri_lesson_fail(error, _("write a figure as: let NAME = FORMULA"));
    struct tri_value value;
    if (!tri_formula_value(equals + 1, scope, &value, error))
        return false;
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
    char *name = (char *)keep(guide, lower);
    g_hash_table_insert(guide->values, name, g_memdup2(&value, sizeof value));
    g_hash_table_insert(guide->figures, name, tri_value_text(value));
    return true;
}

static bool check_claim(struct guide *guide, const char *text, const struct tri_scope *scope,
                        GError **error)
{
    g_autofree char *instead = nullptr;
    if (!tri_claim_judge(text, scope, &instead, error))
        return false;
    guide->kept->tour.claims_checked++;
    if (instead) {
        g_autofree char *run = g_strjoinv(" ", scope->spot.take->words);
        g_autofree char *message =
            g_strdup_printf(_("“%1$s” is false at step %2$lu of %3$s; found: %4$s"), text,
                            scope->spot.step, run, instead);
        note_failure(guide, message);
    }
    return true;
}

static bool follow_in_pane(struct guide *guide, const struct tri_direction_line *direction,
                           size_t pane, GError **error)
{
    struct tri_scope scope = {guide->spots[pane], guide->values, guide->kept->strings};
    if (direction->verb == TRI_VERB_AT)
        return tri_anchor_follow(direction->rest, &guide->spots[pane], error);
    if (direction->verb == TRI_VERB_LET)
        return set_figure(guide, direction->rest, &scope, error);
    return guide->extent != TRI_TOUR_VERIFIED || check_claim(guide, direction->rest, &scope, error);
}

static bool follow_in_panes(struct guide *guide, const struct tri_direction_line *direction,
                            GError **error)
{
    if (direction->pane >= (int)guide->pane_count)
        return tri_lesson_fail(error, _("nothing is on the right; “beside” puts a run there"));
    if (direction->pane != TRI_EVERY_PANE)
        return follow_in_pane(guide, direction, direction->pane, error);
    if (direction->verb == TRI_VERB_LET && guide->pane_count > 1)
        return tri_lesson_fail(error, _("two runs are shown; write “left: let” or “right: let”"));
    for (size_t pane = 0; pane < guide->pane_count; pane++)
        if (!follow_in_pane(guide, direction, pane, error))
            return false;
    return true;
}

static bool need_run(const struct guide *guide, GError **error)
{
    return guide->pane_count ||
           tri_lesson_fail(error, _("nothing runs yet; the first page needs a “lesson” block "
                                    "that begins with “run”"));
}

static bool follow(struct guide *guide, const struct tri_direction_line *direction, GError **error)
{
    guide->line = direction->line;
    switch (direction->verb) {
    case TRI_VERB_RUN:
        return show_run(guide, 0, direction->rest, error);
    case TRI_VERB_BESIDE:
        return need_run(guide, error) && show_run(guide, 1, direction->rest, error);
    case TRI_VERB_VIEWS:
        choose_views(guide, direction->rest);
        return true;
    case TRI_VERB_SELECT:
        guide->selection = direction;
        return true;
    case TRI_VERB_COVER:
        return true;
    default:
        return need_run(guide, error) && follow_in_panes(guide, direction, error);
    }
}

/* ---- Pages ---- */

/* Alone, a run is described by its settings; beside another, by what sets it apart. */
static const char *caption(struct guide *guide, size_t pane)
{
    char **words = guide->spots[pane].take->words;
    char **others = guide->pane_count > 1 ? guide->spots[1 - pane].take->words : nullptr;
    g_autoptr(GString) text = g_string_new(nullptr);
    for (char **word = words; *word; word++)
        if (others ? !g_strv_contains((const char *const *)others, *word) : !!strchr(*word, '='))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", *word);
    /* A bare size means little without the sample's name. */
    if (others && (!text->len || g_ascii_isdigit(*text->str)))
        g_string_prepend(g_string_prepend(text, text->len ? " " : ""), words[0]);
    return keep(guide, text->str);
}

static bool take_picture(struct guide *guide, struct tri_picture *picture, GError **error)
{
    *picture = (struct tri_picture){.pane_count = guide->pane_count, .views = guide->views};
    for (size_t i = 0; i < guide->pane_count; i++) {
        struct tri_spot spot = guide->spots[i];
        struct tri_pane *pane = &picture->panes[i];
        *pane = (struct tri_pane){spot.take->recording, spot.step, .caption = caption(guide, i)};
        if (guide->selection &&
            !tri_object_at(guide->selection->rest, spot, &pane->selection, error)) {
            guide->line = guide->selection->line;
            return false;
        }
    }
    return need_run(guide, error);
}

static bool follow_half(struct guide *guide, const struct tri_script_page *script,
                        bool after_question, struct tri_picture *picture, GError **error)
{
    for (unsigned i = 0; i < script->directions->len; i++) {
        const struct tri_direction_line *direction =
            &g_array_index(script->directions, struct tri_direction_line, i);
        if (g_cancellable_set_error_if_cancelled(guide->cancel, error) ||
            (direction->after_question == after_question && !follow(guide, direction, error)))
            return false;
    }
    guide->line = script->line;
    return take_picture(guide, picture, error);
}

static const char *fill(struct guide *guide, const char *markup, GError **error)
{
    g_autofree char *filled = tri_markup_fill(markup, guide->figures, error);
    return filled ? keep(guide, filled) : nullptr;
}

static bool write_page(struct guide *guide, const struct tri_script_page *script,
                       struct tri_lesson_page *page, GError **error)
{
    page->heading = script->heading;
    page->answer = script->answer;
    page->choice_count = script->choices->len;
    GStrv choices = g_new0(char *, page->choice_count + 1);
    page->choices = keep_list(guide, choices);
    for (size_t i = 0; i < page->choice_count; i++) {
        choices[i] = tri_markup_fill(script->choices->pdata[i], guide->figures, error);
        if (!choices[i])
            return false;
    }
    page->text = fill(guide, script->text->str, error);
    page->explanation = page->text ? fill(guide, script->explanation->str, error) : nullptr;
    return page->explanation;
}

static bool make_pages(struct guide *guide, GError **error)
{
    struct tri_tour *tour = &guide->kept->tour;
    choose_views(guide, "objects");
    for (size_t i = 0; i < tour->page_count; i++) {
        const struct tri_script_page *script = tour->lesson->pages->pdata[i];
        struct tri_lesson_page *page = &tour->pages[i];
        guide->selection = nullptr;
        if (!follow_half(guide, script, false, &page->picture, error) ||
            !follow_half(guide, script, true, &page->outcome, error) ||
            !write_page(guide, script, page, error)) {
            g_prefix_error(error, "%s:%d: ", tour->lesson->file, guide->line);
            return false;
        }
    }
    return true;
}

struct tri_tour *tri_tour_new(struct tri_lesson *lesson, enum tri_tour_extent extent,
                              GCancellable *cancel, GError **error)
{
    size_t page_count = extent == TRI_TOUR_COVER ? lesson->cover + 1 : lesson->pages->len;
    struct kept_tour *kept = g_new(struct kept_tour, 1);
    *kept = (struct kept_tour){
        .tour = {.lesson = tri_lesson_ref(lesson),
                 .page_count = page_count,
                 .pages = g_new0(struct tri_lesson_page, page_count),
                 .cover = lesson->cover,
                 .failures = g_ptr_array_new_with_free_func(g_free)},
        .takes =
            g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)tri_take_free),
        .strings = g_string_chunk_new(4096),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
    };
    g_autoptr(TriTour) tour = &kept->tour;
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    g_autoptr(GHashTable) figures = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    struct guide guide = {kept, extent, cancel, .values = values, .figures = figures};
    return make_pages(&guide, error) ? g_steal_pointer(&tour) : nullptr;
}

void tri_tour_free(struct tri_tour *tour)
{
    struct kept_tour *kept = (struct kept_tour *)tour;
    g_hash_table_unref(kept->takes);
    g_string_chunk_free(kept->strings);
    g_ptr_array_unref(kept->lists);
    g_ptr_array_unref(tour->failures);
    g_free(tour->pages);
    tri_lesson_unref(tour->lesson);
    g_free(kept);
}
