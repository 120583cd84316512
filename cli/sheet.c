/* cli/sheet.c: each figure is named once, and comes out in either form. */
#include "cli/sheet.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "cli/command.h"
#include "trace/story/label.h"

static void print_line(const char *label, const char *value)
{
    printf("  %s%*s %s\n", label, MAX(42 - cli_text_width(label), 0), "", value);
}

void cli_sheet_heading(struct cli_sheet sheet, const char *heading)
{
    if (!sheet.json)
        printf("\n%s\n", heading);
}

struct cli_sheet cli_sheet_group(struct cli_sheet sheet, const char *key)
{
    struct cli_sheet group = {sheet.json ? json_object() : nullptr};
    if (sheet.json)
        json_object_set_new(sheet.json, key, group.json);
    return group;
}

void cli_sheet_part(struct cli_sheet sheet, const char *key, const char *label, enum cli_unit unit,
                    uint64_t value, uint64_t whole)
{
    if (sheet.json) {
        json_object_set_new(sheet.json, key, json_integer((json_int_t)MIN(value, INT64_MAX)));
        return;
    }
    struct tri_label number = unit == CLI_BYTES ? tri_label_bytes(value)
                              : unit == CLI_NS  ? tri_label_time(value)
                                                : tri_label_count(value);
    g_autofree char *shown =
        whole ? g_strdup_printf("%s (%.1f%%)", number.text, 100.0 * (double)value / (double)whole)
              : g_strdup(number.text);
    print_line(label, shown);
}

void cli_sheet_number(struct cli_sheet sheet, const char *key, const char *label,
                      enum cli_unit unit, uint64_t value)
{
    cli_sheet_part(sheet, key, label, unit, value, 0);
}

void cli_sheet_text(struct cli_sheet sheet, const char *key, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    g_autofree char *valid = sheet.json ? g_utf8_make_valid(text, -1) : cli_printable(text);
    if (sheet.json)
        json_object_set_new(sheet.json, key, json_string(valid));
    else
        print_line(label, valid);
}

void cli_sheet_flag(struct cli_sheet sheet, const char *key, const char *label, bool value)
{
    if (sheet.json)
        json_object_set_new(sheet.json, key, json_boolean(value));
    else if (value)
        print_line(label, _("yes"));
}
