#include "gui/course/browser.h"

#include <glib/gi18n.h>

#include "gui/course/cover.h"
#include "gui/course/puzzle.h"
#include "gui/dialogs/dialogs.h"
#include "gui/model/errand.h"
#include "lessons/course/course.h"
#include "lessons/course/progress.h"

enum { MOST_WIDTH = 1220, MOST_HEIGHT = 900, SURROUND = 48 };

struct tile {
    char *name;
    char *words; /* what a search looks in, case-folded */
    gboolean is_puzzle, finished, drawn;
    GtkWidget *widget;
    GtkPicture *picture;
};

struct browser {
    struct tri_course *course;
    const struct tri_theme *theme;
    GPtrArray *tiles;
    GCancellable *drawing;

    /* From browser.ui. */
    GtkWindow *dialog;
    GtkBox *shelves;
    GtkEditable *search;
    GtkScrolledWindow *scroller;
    GtkWidget *nothing;
};

static void free_tile(void *data)
{
    struct tile *tile = data;
    g_free(tile->name);
    g_free(tile->words);
    g_free(tile);
}

/* ---- Covers, drawn one at a time and kept as long as the window ---- */

struct order {
    struct tile *tile; /* not to be touched on the other thread */
    char *name;
    gboolean is_puzzle;
    const struct tri_theme *theme;
    GdkTexture *cover;
};

static char *cover_key(const struct browser *browser, const struct tile *tile)
{
    return g_strdup_printf("%s %d %s", browser->theme->name, tile->is_puzzle, tile->name);
}

static void draw_cover(void *data, GCancellable *cancel)
{
    struct order *order = data;
    order->cover = order->is_puzzle ? tri_puzzle_cover(order->name, order->theme)
                                    : tri_lesson_cover(order->name, order->theme, cancel);
}

static void order_cover(struct browser *browser);

static void hang_cover(void *data, void *owner)
{
    struct order *order = data;
    struct browser *browser = owner;
    order->tile->drawn = TRUE;
    if (order->cover) {
        gtk_picture_set_paintable(order->tile->picture, GDK_PAINTABLE(order->cover));
        g_hash_table_insert(browser->course->covers, cover_key(browser, order->tile),
                            g_object_ref(order->cover));
    }
    order_cover(browser);
}

static void free_order(void *data)
{
    struct order *order = data;
    g_clear_object(&order->cover);
    g_free(order->name);
    g_free(order);
}

static gboolean is_in_sight(const struct browser *browser, const struct tile *tile)
{
    GtkWidget *scroller = GTK_WIDGET(browser->scroller);
    graphene_rect_t bounds;
    return gtk_widget_get_mapped(tile->widget) &&
           gtk_widget_compute_bounds(tile->widget, scroller, &bounds) &&
           bounds.origin.y + bounds.size.height > 0 &&
           bounds.origin.y < (float)gtk_widget_get_height(scroller);
}

static void order_cover(struct browser *browser)
{
    static const struct tri_errand errand = {draw_cover, hang_cover, free_order};
    struct tile *next = nullptr;
    for (guint i = 0; i < browser->tiles->len; i++) {
        struct tile *tile = browser->tiles->pdata[i];
        if (!tile->drawn && (!next || is_in_sight(browser, tile) > is_in_sight(browser, next)))
            next = tile;
    }
    if (!next)
        return;
    struct order *order = g_new(struct order, 1);
    *order = (struct order){next, g_strdup(next->name), next->is_puzzle, browser->theme, nullptr};
    tri_errand_start(&browser->drawing, &errand, order, browser);
}

/* ---- Tiles ---- */

static void open_tile(struct browser *browser, const struct tile *tile)
{
    struct tri_course *course = browser->course;
    g_autofree char *name = g_strdup(tile->name);
    gtk_window_close(browser->dialog);
    tri_course_open(course->window, name);
}

static void on_activated(struct browser *browser, GObject *child)
{
    open_tile(browser, g_object_get_data(child, "tile"));
}

/* Unlike a grab, this tells the flow box where its arrow keys and Enter start from. */
static gboolean focus_tile(const struct tile *tile)
{
    return gtk_widget_child_focus(tile->widget, GTK_DIR_TAB_FORWARD);
}

/* The arrow keys go on into the group above or below. */
static gboolean on_edge(struct browser *browser, GtkDirectionType direction, GtkWidget *shelf)
{
    if (direction != GTK_DIR_UP && direction != GTK_DIR_DOWN)
        return FALSE;
    const struct tile *above = nullptr;
    gboolean passed = FALSE;
    for (guint i = 0; i < browser->tiles->len; i++) {
        const struct tile *tile = browser->tiles->pdata[i];
        gboolean here = gtk_widget_get_parent(tile->widget) == shelf;
        passed |= here;
        if (here || !gtk_widget_get_visible(tile->widget))
            continue;
        if (!passed)
            above = tile;
        else if (direction == GTK_DIR_DOWN)
            return focus_tile(tile);
    }
    return direction == GTK_DIR_UP &&
           (above ? focus_tile(above) : gtk_widget_grab_focus(GTK_WIDGET(browser->search)));
}

static GtkFlowBox *add_shelf(struct browser *browser, const char *title)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("shelf");
    GtkFlowBox *shelf = tri_part(builder, "tiles");
    gtk_label_set_text(tri_part(builder, "title"), title);
    gtk_box_append(browser->shelves, tri_part(builder, "root"));
    g_signal_connect_swapped(shelf, "child-activated", G_CALLBACK(on_activated), browser);
    g_signal_connect_swapped(shelf, "keynav-failed", G_CALLBACK(on_edge), browser);
    return shelf;
}

struct caption {
    const char *title, *goal, *standing;
    gboolean finished;
    double fraction; /* read so far; 0 has no bar */
};

static void add_tile(struct browser *browser, GtkFlowBox *shelf, const char *name,
                     gboolean is_puzzle, struct caption caption)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("tile");
    g_autofree char *words = g_strjoin("\n", caption.title, caption.goal, name, nullptr);
    struct tile *tile = g_new(struct tile, 1);
    *tile = (struct tile){.name = g_strdup(name),
                          .words = g_utf8_casefold(words, -1),
                          .is_puzzle = is_puzzle,
                          .finished = caption.finished,
                          .widget = tri_part(builder, "root"),
                          .picture = tri_part(builder, "picture")};
    g_autofree char *key = cover_key(browser, tile);
    GdkPaintable *cover = g_hash_table_lookup(browser->course->covers, key);
    tile->drawn = cover != nullptr;
    gtk_picture_set_paintable(tile->picture, cover);
    gtk_widget_set_size_request(tri_part(builder, "cover"), TRI_COVER_WIDTH, TRI_COVER_HEIGHT);
    gtk_label_set_text(tri_part(builder, "title"), caption.title);
    gtk_label_set_text(tri_part(builder, "standing"), caption.standing);
    gtk_widget_set_visible(tri_part(builder, "tick"), caption.finished);
    gtk_widget_set_visible(tri_part(builder, "bar"), caption.fraction > 0);
    gtk_progress_bar_set_fraction(tri_part(builder, "bar"), caption.fraction);
    tri_set_css_class(tile->widget, "done", caption.finished);
    gtk_widget_set_tooltip_text(tile->widget, caption.goal);
    g_autofree char *spoken = g_strjoin(". ", caption.title, caption.standing, nullptr);
    gtk_accessible_update_property(GTK_ACCESSIBLE(tile->widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   spoken, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, caption.goal, -1);
    g_object_set_data(G_OBJECT(tile->widget), "tile", tile);
    gtk_flow_box_append(shelf, tile->widget);
    g_ptr_array_add(browser->tiles, tile);
}

static char *describe_standing(struct tri_standing standing, size_t pages)
{
    if (standing.finished && standing.answered)
        return g_strdup_printf(_("Finished · %1$u of %2$u right"), standing.right,
                               standing.answered);
    if (standing.finished)
        return g_strdup(_("Finished"));
    if (standing.page)
        return g_strdup_printf(_("Page %1$zu of %2$zu"), MIN(standing.page + 1, pages), pages);
    return g_strdup_printf(ngettext("%zu page", "%zu pages", pages), pages);
}

static void add_lessons(struct browser *browser, const struct tri_lesson_group *group)
{
    GtkFlowBox *shelf = add_shelf(browser, group->title);
    for (guint i = 0; i < group->lessons->len; i++) {
        const struct tri_lesson *lesson = group->lessons->pdata[i];
        struct tri_standing standing = tri_standing_of(tri_lesson_name(lesson));
        size_t pages = tri_lesson_page_count(lesson);
        g_autofree char *text = describe_standing(standing, pages);
        double read = standing.page && !standing.finished ? (standing.page + 1.0) / pages : 0;
        add_tile(browser, shelf, tri_lesson_name(lesson), FALSE,
                 (struct caption){tri_lesson_title(lesson), tri_lesson_goal(lesson), text,
                                  standing.finished, MIN(read, 1)});
    }
}

static void add_puzzles(struct browser *browser)
{
    GtkFlowBox *shelf = add_shelf(browser, _("Puzzles: Break the Collector"));
    g_auto(GStrv) names = tri_puzzle_list();
    for (unsigned i = 0; names[i]; i++) {
        g_autoptr(TriScenario) puzzle = tri_puzzle_load(names[i], nullptr);
        if (!puzzle)
            continue; /* a file of that name in the working folder is not a puzzle */
        g_autofree char *key = tri_puzzle_key(names[i]);
        g_autofree char *number = g_strdup_printf(_("Puzzle %u"), i + 1);
        gboolean solved = tri_standing_of(key).finished;
        add_tile(browser, shelf, names[i], TRUE,
                 (struct caption){tri_scenario_title(puzzle), tri_scenario_summary(puzzle),
                                  solved ? _("Solved") : number, solved, 0});
    }
}

static void add_problems(struct browser *browser, const GPtrArray *problems)
{
    if (problems->len)
        gtk_box_append(browser->shelves,
                       tri_text_new(_("These lessons could not be read:"), "bad"));
    for (guint i = 0; i < problems->len; i++)
        gtk_box_append(browser->shelves, tri_text_new(problems->pdata[i], "failure"));
}

/* ---- Searching ---- */

static struct tile *first_shown(const struct browser *browser)
{
    for (guint i = 0; i < browser->tiles->len; i++)
        if (gtk_widget_get_visible(((struct tile *)browser->tiles->pdata[i])->widget))
            return browser->tiles->pdata[i];
    return nullptr;
}

static GtkWidget *group_of(const struct tile *tile)
{
    return gtk_widget_get_parent(gtk_widget_get_parent(tile->widget));
}

static void on_search_changed(struct browser *browser)
{
    g_autofree char *wanted = g_utf8_casefold(gtk_editable_get_text(browser->search), -1);
    g_auto(GStrv) words = g_strsplit(wanted, " ", -1);
    const GtkWidget *kept = nullptr;
    /* The rest of the typing goes there too, since a space on a tile would open it. */
    gtk_text_grab_focus_without_selecting(GTK_TEXT(gtk_editable_get_delegate(browser->search)));
    for (guint i = 0; i < browser->tiles->len; i++) {
        const struct tile *tile = browser->tiles->pdata[i];
        gboolean matches = TRUE;
        for (char **word = words; *word; word++)
            matches &= strstr(tile->words, *word) != nullptr;
        kept = matches ? group_of(tile) : kept;
        gtk_widget_set_visible(tile->widget, matches);
        gtk_widget_set_visible(group_of(tile), group_of(tile) == kept);
    }
    gtk_widget_set_visible(browser->nothing, !kept);
}

/* The search gets Enter even while a tile has the focus. */
static void on_enter(struct browser *browser)
{
    GObject *focus = G_OBJECT(gtk_window_get_focus(browser->dialog));
    const struct tile *tile =
        GTK_IS_FLOW_BOX_CHILD(focus) ? g_object_get_data(focus, "tile") : first_shown(browser);
    if (tile)
        open_tile(browser, tile);
}

/* ---- The dialog ---- */

static void to_playground(struct browser *browser)
{
    GtkWidget *window = GTK_WIDGET(browser->course->window);
    gtk_window_close(browser->dialog);
    gtk_widget_activate_action(window, "win.playground", nullptr);
}

static void open_chosen(void *window, const char *path)
{
    tri_course_open(window, path);
}

static void choose_file(struct browser *browser)
{
    TriWindow *window = browser->course->window;
    gtk_window_close(browser->dialog);
    tri_choose_file(GTK_WINDOW(window), _("Open a Lesson or a Puzzle"), nullptr, open_chosen,
                    window);
}

static void show_standing(const struct browser *browser, AdwWindowTitle *title)
{
    unsigned all[2] = {}, finished[2] = {};
    for (guint i = 0; i < browser->tiles->len; i++) {
        const struct tile *tile = browser->tiles->pdata[i];
        all[tile->is_puzzle]++;
        finished[tile->is_puzzle] += tile->finished;
    }
    g_autofree char *text =
        g_strdup_printf(_("%1$u of %2$u lessons finished · %3$u of %4$u puzzles solved"),
                        finished[FALSE], all[FALSE], finished[TRUE], all[TRUE]);
    adw_window_title_set_subtitle(title, text);
}

/* Places are known only once the dialog has been laid out. */
static gboolean scroll_to_focus(GtkWidget *tile, [[maybe_unused]] GdkFrameClock *clock,
                                gpointer data)
{
    const struct browser *browser = data;
    GtkWidget *group = group_of(g_object_get_data(G_OBJECT(tile), "tile"));
    graphene_rect_t bounds;
    if (!gtk_widget_get_height(tile) ||
        !gtk_widget_compute_bounds(group, GTK_WIDGET(browser->shelves), &bounds))
        return G_SOURCE_CONTINUE;
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(browser->scroller),
                             bounds.origin.y);
    return G_SOURCE_REMOVE;
}

static void focus_first_unfinished(struct browser *browser)
{
    for (guint i = 0; i < browser->tiles->len; i++) {
        const struct tile *tile = browser->tiles->pdata[i];
        if (!tile->finished) {
            focus_tile(tile);
            if (i > 0)
                gtk_widget_add_tick_callback(tile->widget, scroll_to_focus, browser, nullptr);
            return;
        }
    }
}

static void stop_drawing(struct browser *browser)
{
    tri_errand_cancel(&browser->drawing);
}

static void free_browser(void *data)
{
    g_ptr_array_unref(((struct browser *)data)->tiles);
    g_free(data);
}

static void connect_signals(struct browser *browser, GtkBuilder *builder)
{
    g_object_set_data_full(G_OBJECT(browser->dialog), "browser", browser, free_browser);
    g_signal_connect_swapped(browser->dialog, "unrealize", G_CALLBACK(stop_drawing), browser);
    g_signal_connect_swapped(browser->search, "changed", G_CALLBACK(on_search_changed), browser);
    g_signal_connect_swapped(browser->search, "activate", G_CALLBACK(on_enter), browser);
    g_signal_connect_swapped(browser->search, "stop-search", G_CALLBACK(gtk_window_close),
                             browser->dialog);
    g_signal_connect_swapped(tri_part(builder, "playground"), "clicked", G_CALLBACK(to_playground),
                             browser);
    g_signal_connect_swapped(tri_part(builder, "open"), "clicked", G_CALLBACK(choose_file),
                             browser);
    gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(browser->search),
                                            GTK_WIDGET(browser->scroller));
}

void tri_show_browser(struct tri_course *course)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("browser");
    struct browser *browser = g_new(struct browser, 1);
    *browser = (struct browser){.course = course,
                                .theme = course->window->stage->look.theme,
                                .tiles = g_ptr_array_new_with_free_func(free_tile),
                                .dialog = tri_part(builder, "root"),
                                .shelves = tri_part(builder, "shelves"),
                                .search = tri_part(builder, "search"),
                                .scroller = tri_part(builder, "scroller"),
                                .nothing = tri_part(builder, "nothing")};
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    for (guint i = 0; i < catalog->groups->len; i++)
        add_lessons(browser, catalog->groups->pdata[i]);
    add_problems(browser, catalog->problems);
    add_puzzles(browser);
    show_standing(browser, tri_part(builder, "title"));
    connect_signals(browser, builder);

    GtkRequisition room = tri_desk_size(course->desk);
    gtk_window_set_default_size(browser->dialog, MIN(room.width - SURROUND, MOST_WIDTH),
                                MIN(room.height - SURROUND / 2, MOST_HEIGHT));
    focus_first_unfinished(browser);
    tri_present_dialog(browser->dialog, GTK_WINDOW(course->window));
    order_cover(browser);
}
