/* trace/go/import.c: choose the converter for a Go program's file. */
#include "trace/go/import.h"

#include "trace/go/exectrace/translate.h"
#include "trace/go/gctrace/log.h"

struct tri_input *tri_go_import(struct tri_input *input, GCancellable *cancel, GError **error)
{
    switch (tri_input_format(input)) {
    case TRI_FORMAT_GO_TRACE:
        return tri_input_convert(input, tri_go_convert_trace, cancel, error);
    case TRI_FORMAT_GCTRACE:
        return tri_input_convert(input, tri_go_convert_log, cancel, error);
    default:
        return tri_input_ref(input);
    }
}
