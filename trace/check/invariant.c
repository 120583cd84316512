/* trace/check/invariant.c: helpers that several invariants share. */
#include "trace/check/invariant.h"

void tri_violated(struct tri_probe *probe, const char *format, ...)
{
    struct tri_finding *finding = probe->finding;
    if (finding->count < TRI_VIOLATIONS_KEPT) {
        va_list args;
        va_start(args, format);
        finding->violations[finding->count] =
            (struct tri_violation){probe->step, g_strdup_vprintf(format, args)};
        va_end(args);
    }
    finding->count++;
}

uint64_t tri_next_colored(const struct tri_state *state, uint64_t from, enum tri_color color)
{
    for (const struct tri_span_state *span = tri_state_next_span(state, tri_object_span(from));
         span; span = tri_state_next_span(state, span->id + 1)) {
        unsigned first = span->id == tri_object_span(from) ? tri_object_slot(from) : 0;
        for (unsigned word = first / 64; word * 64 < span->slots; word++) {
            uint64_t bits = tri_span_color_bits(span, word, color);
            if (word == first / 64)
                bits &= UINT64_MAX << first % 64;
            if (bits)
                return tri_object_id(span->id, word * 64 + (unsigned)__builtin_ctzll(bits));
        }
    }
    return 0;
}

const char *tri_private_work(const struct tri_state *state, int p)
{
    const struct tri_p_state *proc = tri_state_p(state, p);
    if (tri_list_length(proc->barrier))
        return "entries in its barrier buffer";
    if (tri_list_length(tri_state_workbuf(state, proc->primary)) ||
        tri_list_length(tri_state_workbuf(state, proc->secondary)))
        return "objects in a workbuf";
    return tri_list_length(proc->ring) ? "spans in its ring" : nullptr;
}
