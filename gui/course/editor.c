#include "gui/course/editor.h"

#include <glib/gi18n.h>

static GtkSourceBuffer *source_of(GtkTextView *editor)
{
    return GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(editor));
}

static GtkSourceLanguage *scenario_language(void)
{
    static GtkSourceLanguageManager *manager;
    if (!manager) {
        gtk_source_init();
        manager = gtk_source_language_manager_new();
        gtk_source_language_manager_prepend_search_path(manager, "resource:///tricolor/ui/");
    }
    return gtk_source_language_manager_get_language(manager, "scenario");
}

GtkTextView *tri_editor_new(void)
{
    g_autoptr(GtkSourceBuffer) source = gtk_source_buffer_new_with_language(scenario_language());
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(source);
    gtk_text_buffer_create_tag(buffer, "goroutine", nullptr);
    gtk_text_buffer_create_tag(buffer, "faulty-line", nullptr);
    gtk_text_buffer_create_tag(buffer, "fault", "underline", PANGO_UNDERLINE_ERROR, nullptr);
    GtkTextView *editor =
        g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", TRUE, "show-line-numbers",
                     TRUE, "auto-indent", TRUE, "insert-spaces-instead-of-tabs", TRUE, "tab-width",
                     4, "smart-backspace", TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", 6,
                     "right-margin", 6, "top-margin", 6, "bottom-margin", 6, nullptr);
    gtk_accessible_update_property(GTK_ACCESSIBLE(editor), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Scenario"), -1);
    return editor;
}

static void color_tag(GtkTextView *editor, const char *tag, const char *property, tri_rgb rgb)
{
    GtkTextTagTable *tags = gtk_text_buffer_get_tag_table(gtk_text_view_get_buffer(editor));
    GdkRGBA color = {(rgb >> 16) / 255.0F, (rgb >> 8 & 255) / 255.0F, (rgb & 255) / 255.0F, 1};
    g_object_set(gtk_text_tag_table_lookup(tags, tag), property, &color, nullptr);
}

void tri_editor_set_theme(GtkTextView *editor, const struct tri_theme *theme)
{
    gtk_source_buffer_set_style_scheme(
        source_of(editor),
        gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                   theme->dark ? "Adwaita-dark" : "Adwaita"));
    color_tag(editor, "goroutine", "paragraph-background-rgba",
              tri_blend(theme->panel, theme->program, 0.16));
    color_tag(editor, "faulty-line", "paragraph-background-rgba",
              tri_blend(theme->panel, theme->pause, 0.14));
    color_tag(editor, "fault", "underline-rgba", theme->pause);
}

char *tri_editor_text(GtkTextView *editor)
{
    char *text;
    g_object_get(gtk_text_view_get_buffer(editor), "text", &text, nullptr);
    return text;
}

void tri_editor_set_text(GtkTextView *editor, const char *text)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    GtkTextIter start;
    gtk_text_buffer_begin_irreversible_action(buffer);
    gtk_text_buffer_set_text(buffer, text, -1);
    gtk_text_buffer_end_irreversible_action(buffer);
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_place_cursor(buffer, &start);
    gtk_text_view_scroll_mark_onscreen(editor, gtk_text_buffer_get_insert(buffer));
}

/* ---- Marks ---- */

static void remove_tag(GtkTextBuffer *buffer, const char *tag)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_remove_tag_by_name(buffer, tag, &start, &end);
}

static void tag_line(GtkTextBuffer *buffer, const char *tag, unsigned line)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int)line - 1);
    gtk_text_buffer_get_iter_at_line(buffer, &end, (int)line);
    gtk_text_buffer_apply_tag_by_name(buffer, tag, &start, &end);
}

static gboolean is_space(gunichar letter, [[maybe_unused]] gpointer data)
{
    return g_unichar_isspace(letter);
}

void tri_editor_mark_error(GtkTextView *editor, unsigned line, unsigned column)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    remove_tag(buffer, "faulty-line");
    remove_tag(buffer, "fault");
    if (gtk_text_buffer_get_mark(buffer, "fault"))
        gtk_text_buffer_delete_mark_by_name(buffer, "fault");
    if (!line)
        return;
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line_offset(buffer, &start, (int)line - 1, (int)column - 1);
    gtk_text_buffer_create_mark(buffer, "fault", &start, TRUE);
    if (gtk_text_iter_ends_line(&start) && !gtk_text_iter_starts_line(&start))
        gtk_text_iter_backward_char(&start); /* something is missing after this */
    GtkTextIter end = start;
    gtk_text_iter_forward_find_char(&end, is_space, nullptr, nullptr);
    gtk_text_buffer_apply_tag_by_name(buffer, "fault", &start, &end);
    tag_line(buffer, "faulty-line", line);
}

void tri_editor_go_to_error(GtkTextView *editor)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    GtkTextMark *fault = gtk_text_buffer_get_mark(buffer, "fault");
    if (fault) {
        GtkTextIter place;
        gtk_text_buffer_get_iter_at_mark(buffer, &place, fault);
        gtk_text_buffer_place_cursor(buffer, &place);
        gtk_text_view_scroll_mark_onscreen(editor, gtk_text_buffer_get_insert(buffer));
    }
    gtk_widget_grab_focus(GTK_WIDGET(editor));
}

void tri_editor_mark_goroutines(GtkTextView *editor, const struct tri_state *state)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    remove_tag(buffer, "goroutine");
    for (const struct tri_g_state *g = state ? tri_state_next_g(state, 0) : nullptr; g;
         g = tri_state_next_g(state, g->id + 1ULL))
        if (g->line)
            tag_line(buffer, "goroutine", g->line);
}
