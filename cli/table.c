/* cli/table.c: aligned text, CSV as in RFC 4180, and JSON lines. */
#include "cli/table.h"

#include <math.h>
#include <stdio.h>

#include "cli/command.h"

enum { ROWS_MEASURED = 1000, DIGITS = 6 };

void cli_table_add_column(struct cli_table *table, const char *key, const char *title)
{
    table->columns[table->column_count].key = key;
    table->columns[table->column_count++].title = title;
}

json_t *cli_cell_json(struct cli_cell cell)
{
    if (cell.text) {
        g_autofree char *valid = g_utf8_make_valid(cell.text, -1);
        return json_string(valid);
    }
    if (!isfinite(cell.value))
        return json_null();
    if (cell.unit == TRI_UNIT_TRIGGER)
        return json_string(tri_trigger_words.word[(int)cell.value]);
    if (cell.unit == TRI_UNIT_SHARE || cell.unit == TRI_UNIT_PER_SECOND)
        return json_real(cell.value);
    return json_integer(cell.value < 0x1p63 ? llround(cell.value) : INT64_MAX);
}

static json_t *row_json(const struct cli_table *table, size_t row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < table->column_count; i++)
        json_object_set_new(object, table->columns[i].key,
                            cli_cell_json(table->cell(table->data, row, i)));
    return object;
}

json_t *cli_table_json(const struct cli_table *table)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < table->row_count; row++)
        json_array_append_new(rows, row_json(table, row));
    return rows;
}

void cli_print_json(const json_t *json)
{
    g_autofree char *line = json_dumps(json, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS));
    puts(line);
}

static void print_csv_text(const char *text)
{
    g_autofree char *printable = cli_printable(text);
    g_autoptr(GString) field = g_string_new(printable);
    if (*text && strchr("=+-@\t", *text)) /* or a spreadsheet would take it for a formula */
        g_string_prepend_c(field, '\'');
    bool quoted = strpbrk(field->str, "\",\n");
    g_string_replace(field, "\"", "\"\"", 0);
    printf(quoted ? "\"%s\"" : "%s", field->str);
}

static void print_csv_field(const json_t *value, bool last)
{
    if (json_is_string(value))
        print_csv_text(json_string_value(value));
    else if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        printf("%.*g", DIGITS, json_real_value(value));
    else if (json_is_boolean(value))
        printf("%s", json_is_true(value) ? "true" : "false");
    putchar(last ? '\n' : ',');
}

void cli_print_objects_as_csv(const json_t *objects)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (size_t row = 0; row < json_array_size(objects); row++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_array_get(objects, row), key, value)
        {
            if (!json_is_object(value) && !json_is_array(value) &&
                !g_ptr_array_find_with_equal_func(keys, key, g_str_equal, nullptr))
                g_ptr_array_add(keys, (char *)key);
        }
    }
    for (guint i = 0; i < keys->len; i++)
        printf("%s%c", (char *)keys->pdata[i], i + 1 == keys->len ? '\n' : ',');
    for (size_t row = 0; row < json_array_size(objects); row++)
        for (guint i = 0; i < keys->len; i++)
            print_csv_field(json_object_get(json_array_get(objects, row), keys->pdata[i]),
                            i + 1 == keys->len);
}

static void print_csv(const struct cli_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        printf("%s%c", table->columns[i].key, i + 1 == table->column_count ? '\n' : ',');
    for (size_t row = 0; row < table->row_count && !ferror(stdout); row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            json_auto_t *value = cli_cell_json(table->cell(table->data, row, i));
            print_csv_field(value, i + 1 == table->column_count);
        }
    }
}

/* Row 0 is the titles. */
static char *text_at(const struct cli_table *table, size_t row, size_t column)
{
    if (row == 0)
        return g_strdup(table->columns[column].title);
    struct cli_cell cell = table->cell(table->data, row - 1, column);
    return cell.text ? g_strdelimit(cli_printable(cell.text), "\n\t", ' ')
                     : g_strdup(tri_label_quantity(cell.value, cell.unit).text);
}

static void print_text(const struct cli_table *table)
{
    int widths[CLI_MAX_COLUMNS] = {};
    bool is_text[CLI_MAX_COLUMNS] = {};
    size_t stride = table->row_count / ROWS_MEASURED + 1;
    for (size_t i = 0; i < table->column_count; i++) {
        is_text[i] = table->row_count && table->cell(table->data, 0, i).text;
        for (size_t row = 0; row <= table->row_count; row += stride) {
            g_autofree char *text = text_at(table, row, i);
            widths[i] = MAX(widths[i], cli_text_width(text));
        }
    }
    for (size_t row = 0; row <= table->row_count && !ferror(stdout); row++) {
        g_autoptr(GString) line = g_string_new(nullptr);
        for (size_t i = 0; i < table->column_count; i++) {
            g_autofree char *text = text_at(table, row, i);
            g_string_append(line, "  ");
            size_t start = line->len;
            g_string_append(line, text);
            for (int width = cli_text_width(text); width < widths[i]; width++)
                g_string_insert_c(line, is_text[i] ? -1 : (gssize)start, ' ');
        }
        puts(g_strchomp(line->str));
    }
}

void cli_table_print(const struct cli_table *table, enum cli_style style)
{
    if (style == CLI_TEXT)
        print_text(table);
    if (style == CLI_CSV)
        print_csv(table);
    for (size_t row = 0; style == CLI_JSON && row < table->row_count && !ferror(stdout); row++) {
        json_auto_t *object = row_json(table, row);
        cli_print_json(object);
    }
}

bool cli_choose_style(bool json, bool csv, enum cli_style *style)
{
    if (json && csv)
        cli_say("choose one of --json and --csv");
    *style = json ? CLI_JSON : csv ? CLI_CSV : CLI_TEXT;
    return !(json && csv);
}
