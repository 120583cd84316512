/* trace/story/label.c: what things are called, the same in every view and sentence. */
#include "trace/story/label.h"

#include <glib/gi18n.h>

#include "trace/replay/table.h"

enum { MAX_NAME_BYTES = 56 }; /* so that two names and a dot fit a label */

const char *tri_translate_remark(const char *text)
{
    return text ? g_dpgettext2(nullptr, "remark", text) : nullptr;
}

void tri_format_text(char *text, size_t size, const char *format, va_list arguments)
{
    const char *end;
    if ((size_t)g_vsnprintf(text, size, format, arguments) >= size &&
        !g_utf8_validate(text, -1, &end))
        text[end - text] = '\0';
}

G_GNUC_PRINTF(1, 2) static struct tri_label label_of(const char *format, ...)
{
    struct tri_label label;
    va_list arguments;
    va_start(arguments, format);
    tri_format_text(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static bool from_name(const char *name, struct tri_label *label)
{
    if (!name || !*name)
        return false;
    if (strlen(name) <= MAX_NAME_BYTES)
        *label = label_of("%s", name);
    else
        *label = label_of("%.*s…", (int)(g_utf8_find_prev_char(name, name + MAX_NAME_BYTES) - name),
                          name);
    return true;
}

static bool named(const struct tri_state *state, enum tri_named what, uint64_t which,
                  struct tri_label *label)
{
    return from_name(tri_state_name(state, what, which), label);
}

struct tri_label tri_label_object(const struct tri_state *state, uint64_t object)
{
    struct tri_label label;
    if (!object)
        return label_of("nil");
    if (from_name(tri_object_name(state, object), &label))
        return label;
    return label_of("%lu:%u", tri_object_span(object), tri_object_slot(object));
}

/* A small g, so that it cannot be taken for a scenario's G1, whose number may differ. */
struct tri_label tri_label_g(const struct tri_state *state, uint64_t g)
{
    struct tri_label label;
    return named(state, TRI_NAMED_G, g, &label) ? label : label_of("g%lu", g);
}

struct tri_label tri_label_p(int p)
{
    return p == TRI_NO_P ? label_of("%s", _("The runtime")) : label_of("P%d", p);
}

struct tri_label tri_label_global(const struct tri_state *state, uint64_t global)
{
    struct tri_label label;
    return named(state, TRI_NAMED_GLOBAL, global, &label) ? label
                                                          : label_of(_("global %lu"), global);
}

struct tri_label tri_label_stack_slot(const struct tri_state *state, uint64_t g, uint64_t slot)
{
    struct tri_label label;
    return named(state, TRI_NAMED_ROOT, g << 32 | slot, &label) ? label
                                                                : label_of(_("slot %lu"), slot);
}

/* Field names are for the program's own objects, not for the likes of a channel's buffer. */
const char *tri_field_name(const struct tri_state *state, uint64_t object, uint64_t word)
{
    return tri_object_name(state, object) ? tri_state_name(state, TRI_NAMED_FIELD, word) : nullptr;
}

static struct tri_label label_register(const char *g, enum tri_register which)
{
    switch (which) {
    case TRI_REGISTER_ARG:
        return label_of(_("%s's argument"), g);
    case TRI_REGISTER_WAITS_ON:
        return label_of(_("%s's wait record"), g);
    case TRI_REGISTER_IN_TRANSIT:
        return label_of(_("%s's value in transit"), g);
    default:
        return label_of(_("%s's allocation in progress"), g);
    }
}

static struct tri_label label_special(const struct tri_state *state, uint64_t id)
{
    const struct tri_special_state *special = tri_state_special(state, id);
    if (!special)
        return label_of(_("special %lu"), id);
    if (special->queued)
        return label_of("%s", special->kind == TRI_SPECIAL_FINALIZER ? _("the finalizer queue")
                                                                     : _("the cleanup queue"));
    return label_of(special->kind == TRI_SPECIAL_FINALIZER ? _("%s's finalizer")
                    : special->kind == TRI_SPECIAL_CLEANUP ? _("%s's cleanup")
                                                           : _("%s's weak record"),
                    tri_label_object(state, special->object).text);
}

struct tri_label tri_label_link(const struct tri_state *state, const struct tri_link *link)
{
    struct tri_label field;
    switch (link->holder) {
    case TRI_HELD_BY_OBJECT:
        if (from_name(tri_field_name(state, link->owner, link->index), &field))
            return label_of("%s.%s", tri_label_object(state, link->owner).text, field.text);
        return label_of("%s[%lu]", tri_label_object(state, link->owner).text, link->index);
    case TRI_HELD_BY_GLOBAL:
        return tri_label_global(state, link->index);
    case TRI_HELD_BY_STACK:
        return label_of(_("%s's %s"), tri_label_g(state, link->owner).text,
                        tri_label_stack_slot(state, link->owner, link->index).text);
    case TRI_HELD_BY_REGISTER:
        return label_register(tri_label_g(state, link->owner).text, link->index);
    default:
        return label_special(state, link->owner);
    }
}

/* Three significant digits at most, without trailing zeros. */
static struct tri_label scaled(uint64_t value, double base, const char *const *units)
{
    double amount = (double)value;
    for (; amount >= base - 0.5 && units[1]; units++)
        amount /= base;
    return label_of(amount >= 100 ? "%.0f %s" : "%.3g %s", amount, *units);
}

struct tri_label tri_label_bytes(uint64_t bytes)
{
    if (bytes == TRI_NO_BOUND)
        return label_of("%s", _("none"));
    return scaled(bytes, 1024,
                  (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", nullptr});
}

struct tri_label tri_label_time(uint64_t ns)
{
    return scaled(ns, 1000, (const char *const[]){"ns", "µs", "ms", "s", nullptr});
}

struct tri_label tri_label_count(uint64_t count)
{
    if (count < 1000)
        return label_of("%lu", count);
    return label_of("%s,%03lu", tri_label_count(count / 1000).text, count % 1000);
}

uint64_t tri_object_by_label(const struct tri_state *state, const char *label)
{
    const char *name;
    for (uint64_t object = 0;
         (name = tri_table_next(state->names[TRI_NAMED_OBJECT], &object).block); object++) {
        if (g_str_equal(name, label))
            return object;
        if (object == UINT64_MAX)
            break;
    }
    g_auto(GStrv) parts = g_strsplit(label, ":", 2);
    guint64 span, slot;
    if (parts[0] && parts[1] &&
        g_ascii_string_to_unsigned(parts[0], 10, 1, TRI_MAX_PAGES - 1, &span, nullptr) &&
        g_ascii_string_to_unsigned(parts[1], 10, 0, TRI_MAX_SLOTS - 1, &slot, nullptr))
        return tri_object_id(span, slot);
    return 0;
}

const char *tri_color_name(enum tri_color color)
{
    static const char *const names[] = {
        [TRI_COLOR_FREE] = N_("free"),       [TRI_COLOR_WHITE] = N_("white"),
        [TRI_COLOR_PENDING] = N_("pending"), [TRI_COLOR_GRAY] = N_("gray"),
        [TRI_COLOR_BLACK] = N_("black"),
    };
    return _(names[color]);
}

const char *tri_stage_name(enum tri_stage stage)
{
    static const char *const names[] = {
        [TRI_STAGE_OFF] = N_("Between cycles"),
        [TRI_STAGE_SWEEP_TERMINATION] = N_("Sweep termination"),
        [TRI_STAGE_MARK] = N_("Mark"),
        [TRI_STAGE_MARK_TERMINATION] = N_("Mark termination"),
        [TRI_STAGE_SWEEP] = N_("Sweep"),
    };
    return _(names[stage]);
}

const char *tri_activity_name(enum tri_activity activity)
{
    static const char *const names[] = {
        [TRI_DOING_NOTHING] = N_("idle"),
        [TRI_DOING_PROGRAM] = N_("program"),
        [TRI_DOING_DEDICATED] = N_("dedicated worker"),
        [TRI_DOING_FRACTIONAL] = N_("fractional worker"),
        [TRI_DOING_IDLE_MARK] = N_("idle worker"),
        [TRI_DOING_ASSIST] = N_("assist"),
        [TRI_DOING_MARK_DONE] = N_("gcMarkDone"),
        [TRI_DOING_PAUSE] = N_("pause"),
        [TRI_DOING_SWEEP] = N_("sweep"),
        [TRI_DOING_RUNTIME] = N_("runtime"),
    };
    return _(names[activity]);
}
