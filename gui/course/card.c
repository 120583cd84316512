#include "gui/course/card.h"

#include "gui/widgets/parts.h"

enum { PADDING = 16 };

struct _TriCard {
    GtkBox parent;
    unsigned open_choices;

    /* From card.ui. */
    GtkScrolledWindow *scroller;
    GtkBox *body, *text, *choices, *footer, *links, *buttons;
    GtkLabel *status;
    GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE(TriCard, tri_card, GTK_TYPE_BOX)

static guint chosen_signal;

void tri_card_clear(TriCard *card)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(card)));
    if (focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(card->body)))
        gtk_root_set_focus(gtk_widget_get_root(focus), nullptr);
    tri_box_clear(card->text);
    tri_box_clear(card->choices);
    card->open_choices = 0;
    gtk_widget_set_visible(GTK_WIDGET(card->choices), FALSE);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(card->scroller), 0);
}

void tri_card_set_status(TriCard *card, const char *text, double fraction)
{
    gtk_label_set_text(card->status, text);
    gtk_widget_set_visible(GTK_WIDGET(card->bar), fraction >= 0);
    gtk_progress_bar_set_fraction(card->bar, MAX(fraction, 0));
}

static GtkWidget *markup_new(const char *markup, const char *css_class)
{
    GtkWidget *label = tri_text_new("", css_class);
    gtk_label_set_markup(GTK_LABEL(label), markup);
    return label;
}

void tri_card_add_text(TriCard *card, const char *text, const char *css_class)
{
    if (*text)
        gtk_box_append(card->text, tri_text_new(text, css_class));
}

/* A blank line would take more room than a projector has. */
void tri_card_add_markup(TriCard *card, const char *markup, const char *css_class)
{
    g_auto(GStrv) paragraphs = g_strsplit(markup, "\n\n", -1);
    g_autoptr(GString) pending = g_string_new(nullptr);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        g_string_append(pending, *paragraph);
        if (paragraph[1] &&
            !pango_parse_markup(pending->str, -1, 0, nullptr, nullptr, nullptr, nullptr)) {
            g_string_append(pending, "\n\n"); /* inside a tag, such as a block of code */
        } else if (pending->len) {
            gtk_box_append(card->text, markup_new(pending->str, css_class));
            g_string_truncate(pending, 0);
        }
    }
}

void tri_card_add_reminder(TriCard *card, const char *markup)
{
    g_autoptr(GString) compact = g_string_new(markup);
    g_string_replace(compact, "\n\n", "\n", 0);
    gtk_box_append(card->choices, markup_new(compact->str, "aside"));
}

static void on_choice_clicked(GtkButton *button, TriCard *card)
{
    unsigned index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "index"));
    g_signal_emit(card, chosen_signal, 0, index);
}

void tri_card_add_choice(TriCard *card, unsigned index, const char *markup,
                         enum tri_choice_look look)
{
    static const char *const classes[] = {"open", "hinted", "right", "wrong"};
    static const char *const signs[] = {"", " ★", " ✓", " ✗"};
    gboolean open = look == TRI_CHOICE_OPEN || look == TRI_CHOICE_HINTED;
    g_autofree char *number = g_strdup_printf("%u%s", index + 1, signs[look]);
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *key = gtk_label_new(number);
    gtk_widget_add_css_class(key, "key");
    gtk_box_append(GTK_BOX(line), key);
    gtk_box_append(GTK_BOX(line), markup_new(markup, nullptr));

    GtkWidget *choice = line;
    if (open) {
        choice = g_object_new(GTK_TYPE_BUTTON, "child", line, "focus-on-click", FALSE, nullptr);
        g_object_set_data(G_OBJECT(choice), "index", GUINT_TO_POINTER(index));
        g_signal_connect(choice, "clicked", G_CALLBACK(on_choice_clicked), card);
        card->open_choices++;
    }
    gtk_widget_add_css_class(choice, "choice");
    gtk_widget_add_css_class(choice, classes[look]);
    gtk_box_append(card->choices, choice);
    gtk_widget_set_visible(GTK_WIDGET(card->choices), TRUE);
}

static GtkWidget *add_to(GtkBox *box, const char *label, GCallback clicked, void *data)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "focus-on-click", FALSE, nullptr);
    g_signal_connect_swapped(button, "clicked", clicked, data);
    gtk_box_append(box, button);
    return button;
}

GtkWidget *tri_card_add_button(TriCard *card, const char *label, const char *tooltip,
                               GCallback clicked, void *data)
{
    GtkWidget *button = add_to(card->buttons, label, clicked, data);
    gtk_widget_set_tooltip_text(button, tooltip);
    return button;
}

GtkWidget *tri_card_add_link(TriCard *card, const char *label, GCallback clicked, void *data)
{
    GtkWidget *button = add_to(card->links, label, clicked, data);
    gtk_button_set_has_frame(GTK_BUTTON(button), FALSE);
    gtk_widget_set_halign(button, GTK_ALIGN_START);
    return button;
}

static void read_labels(GtkWidget *widget, GString *spoken)
{
    if (GTK_IS_LABEL(widget))
        g_string_append_printf(spoken, "%s\n", gtk_label_get_text(GTK_LABEL(widget)));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        read_labels(child, spoken);
}

void tri_card_announce(TriCard *card)
{
    g_autoptr(GString) spoken = g_string_new(nullptr);
    read_labels(GTK_WIDGET(card->body), spoken);
    gtk_accessible_update_property(GTK_ACCESSIBLE(card->text), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   spoken->str, -1);
    gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(card)), GTK_WIDGET(card->text));
}

gboolean tri_card_press_digit(TriCard *card, guint key)
{
    int digit = g_unichar_digit_value(gdk_keyval_to_unicode(key));
    if (digit < 1 || !card->open_choices)
        return FALSE;
    if ((unsigned)digit <= card->open_choices)
        g_signal_emit(card, chosen_signal, 0, (unsigned)digit - 1);
    return TRUE;
}

gboolean tri_card_scroll_on(TriCard *card)
{
    GtkAdjustment *place = gtk_scrolled_window_get_vadjustment(card->scroller);
    double top = gtk_adjustment_get_value(place), page = gtk_adjustment_get_page_size(place);
    if (top + page + PADDING >= gtk_adjustment_get_upper(place))
        return FALSE;
    gtk_adjustment_set_value(place, top + page * 0.8);
    return TRUE;
}

void tri_card_set_upright(TriCard *card, gboolean upright)
{
    GtkOrientation orientation = upright ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
    gtk_orientable_set_orientation(GTK_ORIENTABLE(card->body), orientation);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(card->footer), orientation);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(card->links), orientation);
    gtk_box_set_homogeneous(card->body, !upright);
    tri_set_css_class(GTK_WIDGET(card), "upright", upright);
}

gboolean tri_card_is_upright(TriCard *card)
{
    return gtk_widget_has_css_class(GTK_WIDGET(card), "upright");
}

int tri_card_height_for(TriCard *card, int width)
{
    int least, body, footer;
    gtk_widget_measure(GTK_WIDGET(card->body), GTK_ORIENTATION_HORIZONTAL, -1, &least, nullptr,
                       nullptr, nullptr);
    gtk_widget_measure(GTK_WIDGET(card->body), GTK_ORIENTATION_VERTICAL, MAX(width, least), nullptr,
                       &body, nullptr, nullptr);
    gtk_widget_measure(GTK_WIDGET(card->footer), GTK_ORIENTATION_VERTICAL, -1, nullptr, &footer,
                       nullptr, nullptr);
    return body + footer + PADDING / 2;
}

static void tri_card_class_init(TriCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tricolor/ui/card.ui");
    gtk_widget_class_bind_template_child(widget_class, TriCard, scroller);
    gtk_widget_class_bind_template_child(widget_class, TriCard, body);
    gtk_widget_class_bind_template_child(widget_class, TriCard, text);
    gtk_widget_class_bind_template_child(widget_class, TriCard, choices);
    gtk_widget_class_bind_template_child(widget_class, TriCard, footer);
    gtk_widget_class_bind_template_child(widget_class, TriCard, links);
    gtk_widget_class_bind_template_child(widget_class, TriCard, buttons);
    gtk_widget_class_bind_template_child(widget_class, TriCard, status);
    gtk_widget_class_bind_template_child(widget_class, TriCard, bar);
    chosen_signal = g_signal_new("chosen", TRI_TYPE_CARD, G_SIGNAL_RUN_LAST, 0, nullptr, nullptr,
                                 nullptr, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tri_card_init(TriCard *card)
{
    gtk_widget_init_template(GTK_WIDGET(card));
}

TriCard *tri_card_new(void)
{
    return g_object_new(TRI_TYPE_CARD, nullptr);
}
