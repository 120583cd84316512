/* cli/table.h: rows and columns on standard output, for people, spreadsheets or scripts. */
#pragma once

#include <jansson.h>

#include "trace/analysis/quantity.h"

enum cli_style { CLI_TEXT, CLI_CSV, CLI_JSON };
enum { CLI_MAX_COLUMNS = 16 };

/* Text if that is not nullptr, or else a quantity. */
struct cli_cell {
    const char *text;
    double value;
    enum tri_unit unit;
};

struct cli_table {
    size_t row_count, column_count;
    struct {
        const char *key, *title;
    } columns[CLI_MAX_COLUMNS];
    struct cli_cell (*cell)(const void *data, size_t row, size_t column);
    const void *data;
};

void cli_table_add_column(struct cli_table *table, const char *key, const char *title);

/* JSON is one object a row, a line each. CSV and JSON have plain numbers, in ns and bytes. */
void cli_table_print(const struct cli_table *table, enum cli_style style);

/* An array with an object for each row. */
json_t *cli_table_json(const struct cli_table *table);

/* null if it is unknown or without bound. */
json_t *cli_cell_json(struct cli_cell cell);

void cli_print_json(const json_t *json);

/* An array of objects as CSV, with a column for each key that has a plain value in some object. */
void cli_print_objects_as_csv(const json_t *objects);

/* Chooses by the options --json and --csv. Returns false, after a message, if both were given. */
bool cli_choose_style(bool json, bool csv, enum cli_style *style);
