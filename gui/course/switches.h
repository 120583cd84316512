/* gui/course/switches.h: the playground's choice of collector and knock-outs.
 *
 * They override the text, as options do on the command line, and follow it whenever what it says
 * of them changes. */
#pragma once

#include <gtk/gtk.h>
#include <tricolor.h>

struct tri_switches {
    GtkDropDown *collector;
    GtkMenuButton *safeguards;
    GPtrArray *checks;                          /* in the order of the bits of `without` */
    int64_t written_collector, written_without; /* what the text last said */
};

void tri_switches_init(struct tri_switches *switches, GtkDropDown *collector,
                       GtkMenuButton *safeguards);
void tri_switches_clear(struct tri_switches *switches);

void tri_switches_follow(struct tri_switches *switches, const struct tri_settings *written);
void tri_switches_set(struct tri_switches *switches, int64_t collector, int64_t without);
void tri_switches_apply(const struct tri_switches *switches, struct tri_settings *settings);
