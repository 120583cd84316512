#include "gui/widgets/words.h"

#include <glib/gi18n.h>
#include <tricolor.h>

#include "trace/story/label.h"

char *tri_term_markup(const char *key)
{
    const struct tri_term *term = key ? tri_glossary_find(key) : nullptr;
    return term ? g_markup_printf_escaped("<b>%s</b>\n%s", _(term->title), _(term->meaning))
                : nullptr;
}

const struct tri_term *tri_node_term(enum tri_node node)
{
    g_autofree char *key = g_strconcat("node-", tri_node_words.word[node], nullptr);
    return tri_glossary_find(key);
}

static const char *node_title(enum tri_node node)
{
    return _(tri_node_term(node)->title);
}

char *tri_thing_title(const struct tri_state *state, struct tri_thing thing)
{
    switch (thing.kind) {
    case TRI_THING_OBJECT:
        return g_strdup_printf(_("Object %1$s (%2$s)"), tri_label_object(state, thing.id).text,
                               tri_color_name(tri_state_color(state, thing.id)));
    case TRI_THING_SPAN:
        return g_strdup_printf(_("Span %llu"), (unsigned long long)thing.id);
    case TRI_THING_P:
        return g_strdup(tri_label_p((int)thing.id).text);
    case TRI_THING_G:
        return g_strdup(tri_label_g(state, thing.id).text);
    case TRI_THING_NODE:
        return g_strdup(node_title(thing.id));
    case TRI_THING_EDGE:
        return g_strdup_printf("%s → %s", node_title(tri_edge_ends[thing.id].from),
                               node_title(tri_edge_ends[thing.id].to));
    default:
        return g_strdup("");
    }
}

char *tri_breakpoint_title(const struct tri_state *state, enum tri_match match, uint64_t which)
{
    switch (match) {
    case TRI_MATCH_COLOR:
        return g_strdup_printf(_("%s changes colour"), tri_label_object(state, which).text);
    case TRI_MATCH_BARRIER:
        return which ? g_strdup_printf(_("A barrier fires on %s"),
                                       tri_label_object(state, which).text)
                     : g_strdup(_("Any barrier fires"));
    case TRI_MATCH_NODE:
        return g_strdup_printf(_("A G reaches “%s”"), node_title(which));
    case TRI_MATCH_EDGE:
        return g_strdup_printf(_("A G goes from “%1$s” to “%2$s”"),
                               node_title(tri_edge_ends[which].from),
                               node_title(tri_edge_ends[which].to));
    case TRI_MATCH_PAUSE:
        return g_strdup(_("A pause begins"));
    case TRI_MATCH_STAGE:
        return g_strdup(_("The phase changes"));
    default:
        return g_strdup(_("An object is lost"));
    }
}

char *tri_collector_title(const char *collector)
{
    return g_str_has_prefix(collector, "go") ? g_strconcat("Go ", collector + 2, nullptr)
                                             : g_strdup(collector);
}

char *tri_design_title(const struct tri_state *state)
{
    if (state->setup.imported)
        return g_strdup(state->setup.imported == TRI_IMPORTED_LOG ? _("gctrace log")
                                                                  : _("Go execution trace"));
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    const char *collector = tri_state_setting(state, "collector");
    if (collector) {
        g_autofree char *release = tri_collector_title(collector);
        g_strv_builder_add(parts, release);
    }
    g_strv_builder_add(parts, state->setup.green_tea ? _("Green Tea") : _("object marking"));
    const char *safeguard;
    for (size_t i = 0; (safeguard = tri_setting_word("without", i)); i++) {
        g_autofree char *part = g_strdup_printf(_("without %s"), safeguard);
        if (tri_state_without(state, safeguard))
            g_strv_builder_add(parts, part);
    }
    g_auto(GStrv) list = g_strv_builder_end(parts);
    return g_strjoinv(" · ", list);
}

char *tri_speed_title(int speed)
{
    if (tri_speeds[speed] < 1)
        return g_strdup_printf(_("%.1f/s"), tri_speeds[speed]);
    return g_strdup_printf(_("%s/s"), tri_label_count((uint64_t)tri_speeds[speed]).text);
}
