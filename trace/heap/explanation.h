/* trace/heap/explanation.h: what a Go heap dump says about its heap, as tables ready to show.
 *
 * Text is translated, plain and never markup. Keys are for JSON, and are never translated. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { TRI_HEAP_MAX_COLUMNS = 6 };

enum tri_heap_unit { TRI_HEAP_COUNT, TRI_HEAP_BYTES, TRI_HEAP_NS };

struct tri_heap_measure {
    const char *key, *title;
    enum tri_heap_unit unit;
};

struct tri_heap_row {
    char *key;   /* such as "48" for a size class; unique in its table */
    char *label; /* the first cell */
    uint64_t values[TRI_HEAP_MAX_COLUMNS];
};

struct tri_heap_table {
    const char *key, *title;
    char *reading;           /* a short paragraph: what the numbers mean for this heap */
    const char *label_title; /* heads the column of labels */
    struct tri_heap_measure columns[TRI_HEAP_MAX_COLUMNS];
    size_t column_count;
    size_t main_column; /* the one worth drawing as bars */
    GArray *rows;       /* of struct tri_heap_row */
};

/* `title` and `label_title` are translated already. */
struct tri_heap_table *tri_heap_table_new(const char *key, const char *title,
                                          const char *label_title);
void tri_heap_table_free(struct tri_heap_table *table);
void tri_heap_table_add_column(struct tri_heap_table *table, const char *key, const char *title,
                               enum tri_heap_unit unit);

/* Takes `key` and `label`, and returns the row's values, all zero, to fill in. */
uint64_t *tri_heap_table_add_row(struct tri_heap_table *table, char *key, char *label);

/* A value as people read it, such as "1.5 MiB". */
char *tri_heap_cell_text(const struct tri_heap_table *table, size_t row, size_t column);

typedef struct tri_heap_table TriHeapTable;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriHeapTable, tri_heap_table_free)
