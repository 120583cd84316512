#include "gui/widgets/parts.h"

#include "trace/story/label.h"

GtkBuilder *tri_builder_new(const char *name)
{
    g_autofree char *path = g_strdup_printf("/tricolor/ui/%s.ui", name);
    return gtk_builder_new_from_resource(path);
}

GtkWidget *tri_part_root(GtkBuilder *builder)
{
    GObject *root = g_object_ref(tri_part(builder, "root"));
    g_object_force_floating(root);
    return GTK_WIDGET(root);
}

GtkWidget *tri_part_attach(GtkBuilder *builder, TriDeck *deck, void *state,
                           void (*update)(void *state, unsigned changes), GDestroyNotify free)
{
    GObject *root = G_OBJECT(tri_part_root(builder));
    g_object_set_data_full(root, "state", state, free);
    GClosure *closure = g_cclosure_new_swap(G_CALLBACK(update), state, nullptr);
    g_object_watch_closure(root, closure);
    g_signal_connect_closure(deck, "changed", closure, FALSE);
    return GTK_WIDGET(root);
}

void *tri_part_state(GtkWidget *root)
{
    return g_object_get_data(G_OBJECT(root), "state");
}

GtkWidget *tri_text_new(const char *text, const char *css_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, nullptr);
    if (css_class)
        gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *tri_sheet_new(const char *heading)
{
    GtkWidget *sheet = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_widget_add_css_class(sheet, "sheet");
    gtk_box_append(GTK_BOX(sheet), tri_text_new(heading, "sheet-heading"));
    return sheet;
}

void tri_set_css_class(GtkWidget *widget, const char *css_class, gboolean set)
{
    if (set)
        gtk_widget_add_css_class(widget, css_class);
    else
        gtk_widget_remove_css_class(widget, css_class);
}

/* GTK 4.8 can leave the last picture of a stopped spinner on the screen. */
void tri_spin(GtkSpinner *spinner, gboolean spinning)
{
    gtk_spinner_set_spinning(spinner, spinning);
    gtk_widget_set_child_visible(GTK_WIDGET(spinner), spinning);
}

void tri_box_clear(GtkBox *box)
{
    GtkWidget *child;
    while ((child = gtk_widget_get_first_child(GTK_WIDGET(box))))
        gtk_box_remove(box, child);
}

void tri_menu_add(GMenu *menu, const char *text, const char *action, GVariant *target)
{
    g_autoptr(GString) label = g_string_new(text);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, nullptr);
    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

GtkWidget *tri_step_link_new(const char *text, int side, uint64_t step)
{
    GtkWidget *number = gtk_label_new(tri_label_count(step).text);
    gtk_widget_add_css_class(number, "step-number");
    gtk_widget_set_valign(number, GTK_ALIGN_START);
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(line), tri_text_new(text, nullptr));
    gtk_box_append(GTK_BOX(line), number);

    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", line, "has-frame", FALSE,
                                     "focus-on-click", FALSE, nullptr);
    gtk_widget_add_css_class(button, "line");
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(it)", side, (guint64)step);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.jump");
    return button;
}
