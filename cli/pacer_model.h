/* cli/pacer_model.h: the collector's pacer, for the checker, which cannot reach it from trace/. */
#pragma once

#include "trace/check/check.h"

extern const struct tri_pacer_model cli_pacer_model;
