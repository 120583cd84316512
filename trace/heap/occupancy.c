/* trace/heap/occupancy.c: how the bytes of a dump's spans are used: live, dead or free. */
#include <glib/gi18n.h>

#include "trace/heap/tables.h"
#include "trace/story/label.h"

enum { PAGE_BYTES = 8192, MAX_SMALL_BYTES = 32768, SIZE_STEP = 8 };
enum { LARGE = MAX_SMALL_BYTES / SIZE_STEP + 1 }; /* one class for all that is larger */
enum { SPANS, LIVE_OBJECTS, LIVE_BYTES, DEAD_BYTES, FREE_BYTES, MEASURES };

struct usage {
    uint64_t of[MEASURES];
};

/* A dump does not tell how long a span is. For all but these classes, Go takes the fewest pages
 * that waste at most an eighth. */
static uint64_t span_bytes(uint64_t slot_size)
{
    static const uint16_t pages_by_size[][2] = {
        {1792, 2},  {3072, 3},  {4864, 3},  {9472, 7},  {9728, 6},   {10240, 5}, {10880, 4},
        {14336, 7}, {18432, 9}, {19072, 7}, {21760, 8}, {27264, 10}, {28672, 7},
    };
    if (slot_size > MAX_SMALL_BYTES)
        return slot_size;
    for (size_t i = 0; i < G_N_ELEMENTS(pages_by_size); i++)
        if (pages_by_size[i][0] == slot_size)
            return (uint64_t)pages_by_size[i][1] * PAGE_BYTES;
    uint64_t bytes = PAGE_BYTES;
    while (bytes % slot_size > bytes / 8)
        bytes += PAGE_BYTES;
    return bytes;
}

static struct usage usage_of(const struct tri_go_dump *dump, const struct tri_go_span *span)
{
    const struct tri_go_object *objects = &dump->objects[span->objects.first];
    struct usage usage = {.of[SPANS] = 1};
    for (uint32_t i = 0; i < span->objects.count; i++) {
        usage.of[LIVE_OBJECTS] += objects[i].reachable;
        if (!objects[i].phantom)
            usage.of[objects[i].reachable ? LIVE_BYTES : DEAD_BYTES] += objects[i].size;
    }
    uint64_t used = usage.of[LIVE_BYTES] + usage.of[DEAD_BYTES];
    usage.of[FREE_BYTES] = MAX(span_bytes(objects->size), used) - used;
    return usage;
}

static uint64_t all_bytes(const struct usage *usage)
{
    return usage->of[LIVE_BYTES] + usage->of[DEAD_BYTES] + usage->of[FREE_BYTES];
}

static void add_usage(struct usage *sum, const struct usage *usage)
{
    for (size_t i = 0; i < MEASURES; i++)
        sum->of[i] += usage->of[i];
}

static struct tri_heap_table *usage_table_new(const char *key, const char *title,
                                              const char *label_title, size_t main_column)
{
    struct tri_heap_table *table = tri_heap_table_new(key, title, label_title);
    tri_heap_table_add_column(table, "spans", _("Spans"), TRI_HEAP_COUNT);
    tri_heap_table_add_column(table, "live_objects", _("Live objects"), TRI_HEAP_COUNT);
    tri_heap_table_add_column(table, "live_bytes", _("Live"), TRI_HEAP_BYTES);
    tri_heap_table_add_column(table, "dead_bytes", _("Dead"), TRI_HEAP_BYTES);
    tri_heap_table_add_column(table, "free_bytes", _("Free"), TRI_HEAP_BYTES);
    table->main_column = main_column;
    return table;
}

static void add_row(struct tri_heap_table *table, char *key, char *label, const struct usage *usage)
{
    memcpy(tri_heap_table_add_row(table, key, label), usage->of, sizeof usage->of);
}

struct tri_heap_table *tri_heap_size_classes(const struct tri_go_dump *dump)
{
    g_autofree struct usage *classes = g_new0(struct usage, LARGE + 1);
    struct usage total = {};
    for (size_t i = 0; i < dump->span_count; i++) {
        uint64_t size = dump->objects[dump->spans[i].objects.first].size;
        struct usage usage = usage_of(dump, &dump->spans[i]);
        add_usage(&classes[MIN(size / SIZE_STEP, LARGE)], &usage);
        add_usage(&total, &usage);
    }

    struct tri_heap_table *table =
        usage_table_new("size_classes", _("Bytes by size class"), _("Slot size"), LIVE_BYTES);
    for (unsigned class = 0; class < LARGE; class++)
        if (classes[class].of[SPANS])
            add_row(table, g_strdup_printf("%u", class * SIZE_STEP),
                    g_strdup_printf("%s B", tri_label_count(class * SIZE_STEP).text),
                    &classes[class]);
    if (classes[LARGE].of[SPANS])
        add_row(table, g_strdup("large"), g_strdup(_("larger")), &classes[LARGE]);
    table->reading = g_strdup_printf(
        _("Of %1$s in spans, %2$.0f%% is live and %3$.0f%% is dead: garbage that the next cycle "
          "will free. The rest is free slots and the spans' own bitmaps."),
        tri_label_bytes(all_bytes(&total)).text,
        tri_heap_percent(total.of[LIVE_BYTES], all_bytes(&total)),
        tri_heap_percent(total.of[DEAD_BYTES], all_bytes(&total)));
    return table;
}

struct tri_heap_table *tri_heap_occupancy(const struct tri_go_dump *dump)
{
    static const unsigned most_percent[] = {0, 10, 25, 50, 75, 100};
    struct usage bands[G_N_ELEMENTS(most_percent)] = {}, pinned = {};
    for (size_t i = 0; i < dump->span_count; i++) {
        struct usage usage = usage_of(dump, &dump->spans[i]);
        size_t band = 0;
        while (100 * usage.of[LIVE_BYTES] > most_percent[band] * all_bytes(&usage))
            band++;
        add_usage(&bands[band], &usage);
        if (band > 0)
            add_usage(&pinned, &usage);
    }

    struct tri_heap_table *table =
        usage_table_new("occupancy", _("Span occupancy"), _("Live share"), SPANS);
    add_row(table, g_strdup("0"), g_strdup("0%"), &bands[0]);
    for (size_t i = 1; i < G_N_ELEMENTS(bands); i++)
        add_row(table, g_strdup_printf("%u", most_percent[i]),
                g_strdup_printf("%u–%u%%", most_percent[i - 1], most_percent[i]), &bands[i]);
    table->reading = g_strdup_printf(
        _("Objects never move, so one live object keeps its whole span. After a cycle, spans of "
          "%1$s would remain, %2$.0f%% full. Their free slots can take only objects of the same "
          "size class."),
        tri_label_bytes(all_bytes(&pinned)).text,
        tri_heap_percent(pinned.of[LIVE_BYTES], all_bytes(&pinned)));
    return table;
}
