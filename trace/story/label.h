/* trace/story/label.h: what things are called, the same in every view and sentence.
 *
 * Labels are returned by value, so tri_label_object(state, id).text can be an argument. They are
 * plain text, never markup, and a long name is cut. */
#pragma once

#include "trace/replay/reach.h"

struct tri_label {
    char text[128];
};

struct tri_label tri_label_object(const struct tri_state *state,
                                  uint64_t object);                      /* C, 12:3, nil */
struct tri_label tri_label_g(const struct tri_state *state, uint64_t g); /* its name, g7 */
struct tri_label tri_label_p(int p);                                     /* P1 */
struct tri_label tri_label_global(const struct tri_state *state, uint64_t global);
struct tri_label tri_label_stack_slot(const struct tri_state *state, uint64_t g, uint64_t slot);
struct tri_label tri_label_link(const struct tri_state *state,
                                const struct tri_link *link); /* A.f */
struct tri_label tri_label_bytes(uint64_t bytes);             /* 3.5 MiB; "none" for TRI_NO_BOUND */
struct tri_label tri_label_time(uint64_t ns);                 /* 65 µs */
struct tri_label tri_label_count(uint64_t count);             /* 212,489 */

const char *tri_field_name(const struct tri_state *state, uint64_t object,
                           uint64_t word); /* or nullptr */

/* The object with this name or span:slot number, or 0. */
uint64_t tri_object_by_label(const struct tri_state *state, const char *label);

const char *tri_color_name(enum tri_color color);
const char *tri_stage_name(enum tri_stage stage);
const char *tri_activity_name(enum tri_activity activity);

/* A title or remark of a shipped scenario or sample, in the reader's language. Anyone else's comes
 * back as it is. Files keep the English, so a recording reads in either language. */
const char *tri_translate_remark(const char *text);

/* vsnprintf() that never cuts a character in two. */
G_GNUC_PRINTF(3, 0)
void tri_format_text(char *text, size_t size, const char *format, va_list arguments);
