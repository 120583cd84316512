/* cli/sheet.h: figures on standard output, as labelled lines or as one line of JSON. */
#pragma once

#include <jansson.h>
#include <stdint.h>

struct cli_sheet {
    json_t *json; /* nullptr: print lines */
};

enum cli_unit { CLI_COUNT, CLI_BYTES, CLI_NS };

/* Only text has headings; only JSON has groups, which are objects within objects. */
void cli_sheet_heading(struct cli_sheet sheet, const char *heading);
struct cli_sheet cli_sheet_group(struct cli_sheet sheet, const char *key);

void cli_sheet_number(struct cli_sheet sheet, const char *key, const char *label,
                      enum cli_unit unit, uint64_t value);

/* Text shows the number's share of `whole` too. */
void cli_sheet_part(struct cli_sheet sheet, const char *key, const char *label, enum cli_unit unit,
                    uint64_t value, uint64_t whole);

void cli_sheet_text(struct cli_sheet sheet, const char *key, const char *label, const char *text);

/* Text mentions it only if it is true. */
void cli_sheet_flag(struct cli_sheet sheet, const char *key, const char *label, bool value);
