#include "gui/course/desk.h"

#include "gui/course/card.h"

enum { LEAST_WIDE = 1200, LEAST_FONT = 16, CARD_EMS = 22, EDITOR_EMS = 25 };

struct _TriDesk {
    GtkWidget parent;
    GtkWidget *views, *guide, *stand_in;
    GtkCssProvider *style;
    double text_scale;
    int font; /* px, as `style` has it */
    int card_height;
    guint adapting;
};

G_DEFINE_FINAL_TYPE(TriDesk, tri_desk, GTK_TYPE_WIDGET)

GtkRequisition tri_desk_size(TriDesk *desk)
{
    GtkWidget *widget = GTK_WIDGET(desk);
    GtkRequisition size = {gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
    if (!size.width)
        gtk_window_get_default_size(GTK_WINDOW(gtk_widget_get_root(widget)), &size.width,
                                    &size.height);
    return size;
}

static gboolean is_wide(GtkRequisition size)
{
    return size.width >= LEAST_WIDE && size.width * 2 > size.height * 3;
}

static int suitable_font(TriDesk *desk)
{
    GtkRequisition size = tri_desk_size(desk);
    return (int)lround(desk->text_scale *
                       MAX(LEAST_FONT, MIN(size.width / 88, size.height * 28 / 1004)));
}

/* A widget must not change its layout while it is being placed, so this follows. */
static gboolean adapt(gpointer data)
{
    TriDesk *desk = data;
    g_clear_handle_id(&desk->adapting, g_source_remove);
    if (TRI_IS_CARD(desk->guide))
        tri_card_set_upright(TRI_CARD(desk->guide), is_wide(tri_desk_size(desk)));
    if (desk->guide && desk->font != suitable_font(desk)) {
        desk->font = suitable_font(desk);
        g_autofree char *css = g_strdup_printf(
            ".speaking { font-size: %dpx; } .playground textview { font-size: %dpx; }", desk->font,
            desk->font * 7 / 8);
        gtk_css_provider_load_from_data(desk->style, css, -1);
    }
    tri_desk_refit(desk);
    return G_SOURCE_REMOVE;
}

static gboolean has_guide(const TriDesk *desk)
{
    return desk->guide && gtk_widget_get_visible(desk->guide);
}

static int least(GtkWidget *widget, GtkOrientation orientation)
{
    int size;
    gtk_widget_measure(widget, orientation, -1, &size, nullptr, nullptr, nullptr);
    return size;
}

static void place(GtkWidget *widget, int x, int y, int width, int height)
{
    GtkAllocation allocation = {x, y, MAX(width, least(widget, GTK_ORIENTATION_HORIZONTAL)),
                                MAX(height, least(widget, GTK_ORIENTATION_VERTICAL))};
    gtk_widget_size_allocate(widget, &allocation, -1);
}

static void place_views(TriDesk *desk, int x, int width, int height)
{
    gboolean replaced = desk->stand_in && has_guide(desk);
    gtk_widget_set_child_visible(desk->views, !replaced);
    if (desk->stand_in)
        gtk_widget_set_child_visible(desk->stand_in, replaced);
    place(replaced ? desk->stand_in : desk->views, x, 0, width, height);
}

static void place_beside(TriDesk *desk, int share, int width, int height)
{
    share = MIN(share, width - least(desk->views, GTK_ORIENTATION_HORIZONTAL));
    share = MAX(share, least(desk->guide, GTK_ORIENTATION_HORIZONTAL));
    place(desk->guide, 0, 0, share, height);
    place_views(desk, share, width - share, height);
}

static void place_under(TriDesk *desk, int share, int width, int height)
{
    share = MIN(share, height - least(desk->views, GTK_ORIENTATION_VERTICAL));
    share = MAX(MIN(share, height * 45 / 100), least(desk->guide, GTK_ORIENTATION_VERTICAL));
    place_views(desk, 0, width, height - share);
    place(desk->guide, 0, height - share, width, share);
}

static gboolean place_card(TriDesk *desk, TriCard *card, int width, int height)
{
    gboolean upright = tri_card_is_upright(card);
    if (upright) {
        place_beside(desk, CARD_EMS * desk->font, width, height);
    } else {
        int wanted = tri_card_height_for(card, width);
        desk->card_height = MAX(desk->card_height, MAX(wanted, height / 4));
        place_under(desk, desk->card_height, width, height);
    }
    return upright == is_wide(tri_desk_size(desk));
}

static void size_allocate(GtkWidget *widget, int width, int height, [[maybe_unused]] int baseline)
{
    TriDesk *desk = TRI_DESK(widget);
    gboolean suits = !has_guide(desk) || desk->font == suitable_font(desk);
    if (!has_guide(desk))
        place_views(desk, 0, width, height);
    else if (TRI_IS_CARD(desk->guide))
        suits &= place_card(desk, TRI_CARD(desk->guide), width, height);
    else if (least(desk->views, GTK_ORIENTATION_HORIZONTAL) +
                 least(desk->guide, GTK_ORIENTATION_HORIZONTAL) <=
             width)
        place_beside(desk, MAX(EDITOR_EMS * desk->font, width * 3 / 10), width, height);
    else
        place_under(desk, height, width, height);
    if (!suits && !desk->adapting)
        desk->adapting = g_idle_add(adapt, desk);
}

/* The least is with the guide under the views, where it goes in a small window. */
static void measure(GtkWidget *widget, GtkOrientation orientation, [[maybe_unused]] int for_size,
                    int *minimum, int *natural, [[maybe_unused]] int *minimum_baseline,
                    [[maybe_unused]] int *natural_baseline)
{
    TriDesk *desk = TRI_DESK(widget);
    int views = least(desk->views, orientation);
    int guide = has_guide(desk) ? least(desk->guide, orientation) : 0;
    *minimum = *natural =
        orientation == GTK_ORIENTATION_VERTICAL ? views + guide : MAX(views, guide);
}

void tri_desk_refit(TriDesk *desk)
{
    desk->card_height = 0;
    gtk_widget_queue_resize(GTK_WIDGET(desk));
}

void tri_desk_set_text_scale(TriDesk *desk, double scale)
{
    if (scale == desk->text_scale)
        return;
    desk->text_scale = scale;
    adapt(desk);
}

void tri_desk_set_stand_in(TriDesk *desk, GtkWidget *stand_in)
{
    g_clear_pointer(&desk->stand_in, gtk_widget_unparent);
    desk->stand_in = stand_in;
    if (stand_in)
        gtk_widget_set_parent(stand_in, GTK_WIDGET(desk));
    gtk_widget_set_child_visible(desk->views, !stand_in);
    gtk_widget_queue_allocate(GTK_WIDGET(desk));
}

void tri_desk_set_guide(TriDesk *desk, GtkWidget *guide)
{
    g_clear_pointer(&desk->guide, gtk_widget_unparent);
    desk->guide = guide;
    if (guide)
        gtk_widget_insert_after(guide, GTK_WIDGET(desk), nullptr);
    tri_desk_set_stand_in(desk, nullptr);
    adapt(desk);
}

static void tri_desk_dispose(GObject *object)
{
    TriDesk *desk = TRI_DESK(object);
    g_clear_handle_id(&desk->adapting, g_source_remove);
    g_clear_pointer(&desk->guide, gtk_widget_unparent);
    g_clear_pointer(&desk->views, gtk_widget_unparent);
    g_clear_pointer(&desk->stand_in, gtk_widget_unparent);
    if (desk->style)
        gtk_style_context_remove_provider_for_display(gdk_display_get_default(),
                                                      GTK_STYLE_PROVIDER(desk->style));
    g_clear_object(&desk->style);
    G_OBJECT_CLASS(tri_desk_parent_class)->dispose(object);
}

static void tri_desk_class_init(TriDeskClass *class)
{
    G_OBJECT_CLASS(class)->dispose = tri_desk_dispose;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
}

static void tri_desk_init(TriDesk *desk)
{
    desk->text_scale = 1;
    desk->style = gtk_css_provider_new();
    gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                               GTK_STYLE_PROVIDER(desk->style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_widget_set_vexpand(GTK_WIDGET(desk), TRUE);
}

TriDesk *tri_desk_new(GtkWidget *views)
{
    TriDesk *desk = g_object_new(TRI_TYPE_DESK, nullptr);
    desk->views = views;
    gtk_widget_set_parent(views, GTK_WIDGET(desk));
    return desk;
}
