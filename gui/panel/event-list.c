/* gui/panel/event-list.c: the steps as a list, searched and filtered.
 *
 * GtkListView counts its height in an int, which a hundred million rows overflow. So this list
 * shows one page of rows, and its scroll bar is measured in steps. */
#include "gui/panel/panel.h"

#include "gui/model/errand.h"
#include "gui/model/page.h"

enum { WHEEL_ROWS = 3, SELECTION_FILTER = 1, FIRST_TOPIC = 2 };

struct event_list {
    TriDeck *deck;
    GtkWidget *root, *empty;
    GtkEditable *search;
    GtkDropDown *filter;
    GtkSpinner *spinner;
    GtkBox *rows;
    GtkAdjustment *scroll;

    struct tri_page *page; /* the one shown, or nullptr */
    GCancellable *fetching;
    size_t size;        /* how many rows fit */
    gboolean tracking;  /* the list keeps the current step in sight */
    gboolean adjusting; /* the scroll bar is being set, not dragged */
    double wheel;       /* rows scrolled and not yet shown */
};

static struct tri_query make_query(const struct event_list *list)
{
    const char *text = gtk_editable_get_text(list->search);
    guint filter = gtk_drop_down_get_selected(list->filter);
    struct tri_query query = {.text = *text ? text : nullptr};
    if (filter >= FIRST_TOPIC)
        query.topics = 1U << (filter - FIRST_TOPIC);
    if (filter != SELECTION_FILTER)
        return query;

    struct tri_thing thing = tri_deck_selection(list->deck, 0);
    query.one_p = thing.kind == TRI_THING_P;
    query.p = query.one_p ? (int)thing.id : 0;
    query.g = thing.kind == TRI_THING_G ? (uint32_t)thing.id : 0;
    query.match = thing.kind == TRI_THING_OBJECT ? TRI_MATCH_OBJECT : tri_breakpoint_match(thing);
    query.which = thing.id;
    return query;
}

/* ---- Rows ---- */

static GtkWidget *row_new(const char *text, uint64_t step)
{
    GtkWidget *row = tri_step_link_new(text, 0, step);
    GtkLabel *label = GTK_LABEL(gtk_widget_get_first_child(gtk_button_get_child(GTK_BUTTON(row))));
    gtk_label_set_ellipsize(label, PANGO_ELLIPSIZE_END);
    gtk_label_set_lines(label, 2);
    gtk_widget_set_valign(gtk_button_get_child(GTK_BUTTON(row)), GTK_ALIGN_CENTER);
    gtk_widget_set_focusable(row, FALSE); /* Up and Down in the search entry walk the list */
    return row;
}

static void highlight_current(struct event_list *list)
{
    GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(list->rows));
    for (size_t i = 0; row; i++, row = gtk_widget_get_next_sibling(row))
        tri_set_css_class(row, "current",
                          list->page->lines[i].step == tri_deck_position(list->deck));
}

static void set_scroll_bar(struct event_list *list)
{
    const struct tri_page *page = list->page;
    double steps = (double)list->deck->sides[0]->progress.steps;
    list->adjusting = TRUE;
    gtk_adjustment_configure(list->scroll, (double)page->first, 0, steps + 1, 1, (double)list->size,
                             (double)(page->last - page->first + 1));
    list->adjusting = FALSE;
}

static void show_page(struct event_list *list, struct tri_page *page)
{
    tri_box_clear(list->rows);
    g_clear_pointer(&list->page, tri_page_unref);
    gtk_widget_set_visible(list->empty, page && !page->count);
    if (!page)
        return;
    list->page = tri_page_ref(page);
    for (size_t i = 0; i < page->count; i++)
        gtk_box_append(list->rows, row_new(page->lines[i].text, page->lines[i].step));
    gtk_widget_set_valign(GTK_WIDGET(list->rows),
                          page->count == list->size ? GTK_ALIGN_FILL : GTK_ALIGN_START);
    highlight_current(list);
    set_scroll_bar(list);
}

/* ---- Fetching ---- */

static void fill(void *page, GCancellable *cancel)
{
    tri_page_fill(page, cancel);
}

static void finish_fetch(void *data, void *owner);

static void fetch(struct event_list *list, uint64_t anchor, size_t size, size_t before)
{
    static const struct tri_errand errand = {fill, finish_fetch, (GDestroyNotify)tri_page_unref};
    struct tri_query query = make_query(list);
    tri_spin(list->spinner, TRUE);
    tri_errand_start(&list->fetching, &errand,
                     tri_page_new(list->deck->sides[0]->recording, &query, anchor, size, before),
                     list);
}

static void track_current(struct event_list *list)
{
    const struct tri_page *page = list->page;
    uint64_t here = tri_deck_position(list->deck);
    if (!list->tracking || list->fetching)
        return;
    gboolean grown =
        page && page->count < page->size && page->last < list->deck->sides[0]->progress.steps;
    if (!page || grown || page->size != list->size || MAX(here, 1) < page->first ||
        here > page->last)
        fetch(list, here, list->size, list->size / 3);
}

static void finish_fetch(void *data, void *owner)
{
    struct event_list *list = owner;
    tri_spin(list->spinner, FALSE);
    show_page(list, data);
    track_current(list);
}

/* The first match is shown before the rest are sought, which may take the whole recording. */
static void start_over(struct event_list *list)
{
    tri_errand_cancel(&list->fetching);
    show_page(list, nullptr);
    list->tracking = TRUE;
    if (list->deck->sides[0] && gtk_widget_get_mapped(list->root))
        fetch(list, tri_deck_position(list->deck), 1, 0);
}

static void update(void *data, unsigned changes)
{
    struct event_list *list = data;
    if (changes & TRI_CHANGED_DOCUMENTS ||
        (changes & TRI_CHANGED_SELECTION &&
         gtk_drop_down_get_selected(list->filter) == SELECTION_FILTER)) {
        start_over(list);
    } else if (changes & TRI_CHANGED_STEP && gtk_widget_get_mapped(list->root)) {
        /* More steps arriving is no reason to leave the place that the user scrolled to. */
        list->tracking |= !(changes & TRI_CHANGED_PROGRESS);
        highlight_current(list);
        track_current(list);
    }
}

/* ---- Input ---- */

static void on_scroll_bar(struct event_list *list)
{
    if (list->adjusting)
        return;
    list->tracking = FALSE;
    fetch(list, (uint64_t)gtk_adjustment_get_value(list->scroll), list->size, 0);
}

static gboolean on_wheel(struct event_list *list, [[maybe_unused]] double dx, double dy)
{
    const struct tri_page *page = list->page;
    list->wheel += dy * WHEEL_ROWS;
    size_t rows = (size_t)fabs(list->wheel);
    if (!page || !page->count || !rows || list->fetching)
        return TRUE;
    list->tracking = FALSE;
    if (list->wheel < 0)
        fetch(list, page->lines[0].step, list->size, rows);
    else
        fetch(list, page->lines[MIN(rows, page->count - 1)].step, list->size, 0);
    list->wheel = 0;
    return TRUE;
}

static void find(struct event_list *list, enum tri_direction direction)
{
    struct tri_query query = make_query(list);
    tri_deck_find(list->deck, &query, 1, direction);
}

static void find_next(struct event_list *list)
{
    find(list, TRI_FORWARD);
}

static gboolean on_key(struct event_list *list, guint key)
{
    if (key != GDK_KEY_Up && key != GDK_KEY_Down)
        return FALSE;
    find(list, key == GDK_KEY_Up ? TRI_BACKWARD : TRI_FORWARD);
    return TRUE;
}

/* Every row is given room for two lines of text. */
static void on_height(GtkAdjustment *viewport, struct event_list *list)
{
    enum { ROW_PADDING = 8 };
    g_autoptr(PangoLayout) two_lines = gtk_widget_create_pango_layout(list->root, "\n");
    int height;
    pango_layout_get_pixel_size(two_lines, nullptr, &height);
    size_t size = (size_t)(gtk_adjustment_get_page_size(viewport) / (height + ROW_PADDING));
    list->size = CLAMP(size, 2, TRI_PAGE_MOST_LINES);
    if (list->page)
        track_current(list);
}

static void on_unmap(struct event_list *list)
{
    tri_errand_cancel(&list->fetching);
    show_page(list, nullptr);
}

static void connect_input(struct event_list *list, GtkBuilder *builder)
{
    g_signal_connect_swapped(list->root, "map", G_CALLBACK(start_over), list);
    g_signal_connect_swapped(list->root, "unmap", G_CALLBACK(on_unmap), list);
    g_signal_connect_swapped(list->search, "search-changed", G_CALLBACK(start_over), list);
    g_signal_connect_swapped(list->search, "activate", G_CALLBACK(find_next), list);
    g_signal_connect_swapped(list->filter, "notify::selected", G_CALLBACK(start_over), list);
    g_signal_connect_swapped(list->scroll, "value-changed", G_CALLBACK(on_scroll_bar), list);
    g_signal_connect_swapped(tri_part(builder, "wheel"), "scroll", G_CALLBACK(on_wheel), list);
    g_signal_connect_swapped(tri_part(builder, "keys"), "key-pressed", G_CALLBACK(on_key), list);
    g_signal_connect(gtk_scrolled_window_get_vadjustment(tri_part(builder, "viewport")), "changed",
                     G_CALLBACK(on_height), list);
}

GtkWidget *tri_event_list_new(TriDeck *deck)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("event-list");
    struct event_list *list = g_new(struct event_list, 1);
    *list = (struct event_list){
        .deck = deck,
        .root = tri_part(builder, "root"),
        .empty = tri_part(builder, "empty"),
        .search = tri_part(builder, "search"),
        .filter = tri_part(builder, "filter"),
        .spinner = tri_part(builder, "spinner"),
        .rows = tri_part(builder, "rows"),
        .scroll = tri_part(builder, "scroll"),
        .size = 2,
    };
    for (int topic = 0; topic < TRI_TOPICS; topic++)
        gtk_string_list_append(tri_part(builder, "filters"), tri_topic_name(topic));
    connect_input(list, builder);
    return tri_part_attach(builder, deck, list, update, g_free);
}
