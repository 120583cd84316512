/* lessons/course/measure.h: the figures that a lesson can ask for by name. */
#pragma once

#include "lessons/course/take.h"
#include "lessons/course/value.h"

/* False if there is no measure of this name. */
bool tri_measure_at(const char *name, struct tri_spot spot, struct tri_value *value);
