/* trace/go/gctrace/log.h: a log with gctrace lines in it, as a recording. */
#pragma once

#include "trace/read/input.h"

tri_converter tri_go_convert_log;
