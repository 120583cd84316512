/* trace/go/exectrace/translate.h: a Go execution trace, as a recording. */
#pragma once

#include "trace/read/input.h"

tri_converter tri_go_convert_trace;
