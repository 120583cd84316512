/* trace/analysis/quantity.c: numbers as people read them. */
#include "trace/analysis/quantity.h"

#include <glib/gi18n.h>
#include <math.h>

struct tri_label tri_label_quantity(double value, enum tri_unit unit)
{
    static const char *const triggers[] = {
        [TRI_TRIGGER_HEAP] = N_("heap"),
        [TRI_TRIGGER_TIME] = N_("timer"),
        [TRI_TRIGGER_FORCED] = N_("forced"),
    };
    struct tri_label label;
    if (!isfinite(value)) {
        g_strlcpy(label.text,
                  isnan(value)            ? "–"
                  : unit == TRI_UNIT_GOGC ? "off"
                                          : _("none"),
                  sizeof label.text);
        return label;
    }
    uint64_t whole = (uint64_t)CLAMP(value + 0.5, 0, 0x1p63);
    switch (unit) {
    case TRI_UNIT_COUNT:
        return tri_label_count(whole);
    case TRI_UNIT_BYTES:
        return tri_label_bytes(whole);
    case TRI_UNIT_NS:
        return tri_label_time(whole);
    case TRI_UNIT_SHARE:
        g_snprintf(label.text, sizeof label.text, "%.1f%%", 100 * value);
        break;
    case TRI_UNIT_PER_SECOND:
        g_snprintf(label.text, sizeof label.text, value >= 100 ? "%.0f/s" : "%.3g/s", value);
        break;
    case TRI_UNIT_BYTES_PER_SECOND:
        g_snprintf(label.text, sizeof label.text, "%s/s", tri_label_bytes(whole).text);
        break;
    case TRI_UNIT_GOGC:
        g_snprintf(label.text, sizeof label.text, "%" G_GUINT64_FORMAT, whole);
        break;
    case TRI_UNIT_TRIGGER:
        g_strlcpy(label.text, _(triggers[whole]), sizeof label.text);
        break;
    }
    return label;
}
