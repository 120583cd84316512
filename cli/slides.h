/* cli/slides.h: a lesson as PDF slides. */
#pragma once

#include "gui/scene/theme.h"
#include "lessons/course/course.h"

/* A title slide, a slide for each page, and one more for each answer. */
bool cli_write_slides(const struct tri_tour *tour, const struct tri_theme *theme, const char *path,
                      GError **error);
