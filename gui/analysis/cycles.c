/* gui/analysis/cycles.c: the table of cycles, which sorts by any column and leads the timeline.
 *
 * There may be a million. So the list has no object for a cycle, only a length, and a row's
 * position is looked up in an array that is sorted on another thread. */
#include "gui/analysis/pages.h"

#include <glib/gi18n.h>

#include "gui/model/errand.h"

/* ---- A list that has only a length ---- */

G_DECLARE_FINAL_TYPE(TriBlankList, tri_blank_list, TRI, BLANK_LIST, GObject)

struct _TriBlankList {
    GObject parent;
    guint length;
};

static GType get_item_type([[maybe_unused]] GListModel *list)
{
    return G_TYPE_OBJECT;
}

static guint get_length(GListModel *list)
{
    return TRI_BLANK_LIST(list)->length;
}

static gpointer get_item(GListModel *list, guint position)
{
    return position < get_length(list) ? g_object_new(G_TYPE_OBJECT, nullptr) : nullptr;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_length;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TriBlankList, tri_blank_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void tri_blank_list_class_init([[maybe_unused]] TriBlankListClass *class)
{
}

static void tri_blank_list_init([[maybe_unused]] TriBlankList *list)
{
}

/* ---- The table ---- */

struct place {
    double value;
    size_t cycle;
};

struct table {
    struct tri_study *study;
    int side;
    GtkColumnView *view;
    struct place *order; /* nullptr for the order of time */
    GCancellable *sorting;
    const struct tri_cycle_column *asked; /* see on_sorter() */
};

struct column {
    struct table *table;
    const struct tri_cycle_column *source;
};

static const struct tri_cycle *cycle_at(const struct table *table, guint position)
{
    return tri_analysis_cycle(table->study->analysis,
                              table->order ? table->order[position].cycle : position);
}

static void show_cycle(struct table *table, guint position)
{
    gtk_widget_activate_action(GTK_WIDGET(table->view), "win.show-step", "(it)", table->side,
                               (guint64)cycle_at(table, position)->begin.step);
}

static void on_selected(GtkSingleSelection *selection, [[maybe_unused]] GParamSpec *property,
                        struct table *table)
{
    guint position = gtk_single_selection_get_selected(selection);
    if (position != GTK_INVALID_LIST_POSITION)
        show_cycle(table, position);
}

static void list_rows(struct table *table)
{
    TriBlankList *rows = g_object_new(tri_blank_list_get_type(), nullptr);
    rows->length = table->study->analysis->cycles->len;
    g_autoptr(GtkSingleSelection) selection = gtk_single_selection_new(nullptr);
    gtk_single_selection_set_autoselect(selection, FALSE);
    gtk_single_selection_set_model(selection, G_LIST_MODEL(rows));
    g_object_unref(rows);
    g_signal_connect(selection, "notify::selected", G_CALLBACK(on_selected), table);
    gtk_column_view_set_model(table->view, GTK_SELECTION_MODEL(selection));
}

/* ---- Sorting ---- */

struct sort {
    struct tri_study *study;
    const struct tri_cycle_column *column;
    double sign;
    struct place *order;
};

static int compare_places(const void *first, const void *second)
{
    const struct place *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->cycle < b->cycle ? -1 : a->cycle > b->cycle;
}

static void sort_cycles(void *data, [[maybe_unused]] GCancellable *cancel)
{
    struct sort *sort = data;
    size_t count = sort->study->analysis->cycles->len;
    sort->order = g_new(struct place, count);
    for (size_t i = 0; i < count; i++) {
        double value = sort->column->value(tri_analysis_cycle(sort->study->analysis, i));
        sort->order[i] = (struct place){isnan(value) ? INFINITY : sort->sign * value, i};
    }
    qsort(sort->order, count, sizeof *sort->order, compare_places);
}

static void finish_sort(void *data, void *owner)
{
    struct table *table = owner;
    g_free(table->order);
    table->order = g_steal_pointer(&((struct sort *)data)->order);
    list_rows(table);
}

static void free_sort(void *data)
{
    struct sort *sort = data;
    tri_study_unref(sort->study);
    g_free(sort->order);
    g_free(sort);
}

static int note_column([[maybe_unused]] const void *a, [[maybe_unused]] const void *b, void *data)
{
    struct column *column = data;
    column->table->asked = column->source;
    return GTK_ORDERING_SMALLER;
}

/* GTK 4.8 does not say which heading was clicked. A trial comparison does: it reaches that
 * column's sorter, and its answer comes back reversed if the order is descending. */
static void on_sorter(GtkSorter *sorter, [[maybe_unused]] GtkSorterChange change,
                      struct table *table)
{
    static const struct tri_errand errand = {sort_cycles, finish_sort, free_sort};
    GtkOrdering answer = gtk_sorter_compare(sorter, sorter, table->view);
    if (answer == GTK_ORDERING_EQUAL)
        return;
    struct sort *sort = g_new(struct sort, 1);
    *sort = (struct sort){tri_study_ref(table->study), table->asked,
                          answer == GTK_ORDERING_SMALLER ? 1 : -1, nullptr};
    tri_errand_start(&table->sorting, &errand, sort, table);
}

/* ---- Columns ---- */

static void set_up_cell([[maybe_unused]] struct column *column, GtkListItem *item)
{
    gtk_list_item_set_child(
        item, g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", 8, "xalign", 1.0, nullptr));
}

static void fill_cell(struct column *column, GtkListItem *item)
{
    double value = column->source->value(cycle_at(column->table, gtk_list_item_get_position(item)));
    gtk_inscription_set_text(GTK_INSCRIPTION(gtk_list_item_get_child(item)),
                             tri_label_quantity(value, column->source->unit).text);
}

static void add_column(struct table *table, const struct tri_cycle_column *source)
{
    struct column *column = g_new(struct column, 1);
    *column = (struct column){table, source};
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), column);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(fill_cell), column);
    g_autoptr(GtkColumnViewColumn) shown = gtk_column_view_column_new(_(source->title), factory);
    g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(note_column, column, g_free);
    gtk_column_view_column_set_sorter(shown, GTK_SORTER(sorter));
    gtk_column_view_column_set_expand(shown, TRUE);
    gtk_column_view_append_column(table->view, shown);
}

/* Headings go over their numbers. GTK 4.8 has no property for that. */
static void align_headings(GtkColumnView *view)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
    for (GtkWidget *each = gtk_widget_get_first_child(header); each;
         each = gtk_widget_get_next_sibling(each))
        gtk_widget_set_halign(gtk_widget_get_first_child(each), GTK_ALIGN_END);
}

static void free_table(void *data)
{
    struct table *table = data;
    tri_errand_cancel(&table->sorting);
    tri_study_unref(table->study);
    g_free(table->order);
    g_free(table);
}

GtkWidget *tri_cycles_page_new(struct tri_study *study, int side)
{
    if (!study->analysis->cycles->len) {
        GtkWidget *text = tri_text_new(_("No cycle ended in this time."), "sheet");
        gtk_widget_set_valign(text, GTK_ALIGN_START);
        return text;
    }
    struct table *table = g_new0(struct table, 1);
    table->study = tri_study_ref(study);
    table->side = side;
    table->view = GTK_COLUMN_VIEW(gtk_column_view_new(nullptr));
    g_object_set_data_full(G_OBJECT(table->view), "state", table, free_table);
    gtk_column_view_set_reorderable(table->view, FALSE);
    gtk_widget_add_css_class(GTK_WIDGET(table->view), "data-table");
    for (size_t i = 0; i < tri_cycle_column_count; i++)
        add_column(table, &tri_cycle_columns[i]);
    align_headings(table->view);
    list_rows(table);
    g_signal_connect(gtk_column_view_get_sorter(table->view), "changed", G_CALLBACK(on_sorter),
                     table);
    g_signal_connect_swapped(table->view, "activate", G_CALLBACK(show_cycle), table);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", table->view, "vexpand", TRUE,
                        "has-frame", TRUE, "overlay-scrolling", FALSE, nullptr);
}
