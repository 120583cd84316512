/* trace/go/gctrace/line.c: match a gctrace line, as log collectors pass it on. */
#include "trace/go/gctrace/line.h"

#include <glib.h>

#include "trace/replay/state.h"

enum { END = -1, MS = 1000000, SECOND = 1000 * MS };

/* The first mismatch sticks, so a line is matched straight through and judged once. */
struct scanner {
    const char *at, *end;
    bool failed, ran_out;
};

static bool comes(struct scanner *scanner, const char *at, const char *text)
{
    for (; *text; text++, at++) {
        scanner->ran_out |= at == scanner->end;
        if (at == scanner->end || g_ascii_tolower(*at) != *text)
            return false;
    }
    return true;
}

/* JSON within JSON doubles the backslashes. */
static int unescape(struct scanner *scanner, const char **after)
{
    static const struct {
        const char *spelling;
        char meaning;
    } escapes[] = {
        {"\\u003e", '>'}, {"\\u002b", '+'}, {"\\/", '/'},      {"\\x3e", '>'},
        {"&gt;", '>'},    {"&nbsp;", ' '},  {"\xc2\xa0", ' '},
    };
    const char *at = scanner->at;
    while (comes(scanner, at, "\\\\"))
        at++;
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        if (comes(scanner, at, escapes[i].spelling)) {
            *after = at + strlen(escapes[i].spelling);
            return escapes[i].meaning;
        }
    }
    return (unsigned char)*scanner->at;
}

/* The next character, with a tab as a blank and either line end as a newline. */
static inline int peek(struct scanner *scanner, const char **after)
{
    if (scanner->failed)
        return END;
    if (scanner->at == scanner->end) {
        scanner->ran_out = true;
        return END;
    }
    unsigned char c = (unsigned char)*scanner->at;
    *after = scanner->at + 1;
    if (c == '\\' || c == '&' || c == 0xc2)
        return unescape(scanner, after);
    return c == '\t' ? ' ' : c == '\r' ? '\n' : c;
}

static inline bool take(struct scanner *scanner, char wanted)
{
    const char *after;
    if (peek(scanner, &after) != wanted)
        return false;
    scanner->at = after;
    return true;
}

/* A blank stands for any number of them. A line may be wrapped, but only after a comma: elsewhere a
 * break could be the end of other output. See [whole-or-nothing]. */
static bool take_blanks(struct scanner *scanner, bool after_comma)
{
    const char *start = scanner->at;
    while (take(scanner, ' ') || (after_comma && take(scanner, '\n')))
        continue;
    return scanner->at > start;
}

static bool accept(struct scanner *scanner, const char *text)
{
    const char *start = scanner->at;
    for (char last = 0; *text; last = *text++) {
        if (*text == ' ' ? !take_blanks(scanner, last == ',') : !take(scanner, *text)) {
            scanner->at = start;
            return false;
        }
    }
    return true;
}

static void expect(struct scanner *scanner, const char *text)
{
    scanner->failed |= !accept(scanner, text);
}

static bool at_digit(struct scanner *scanner)
{
    scanner->ran_out |= !scanner->failed && scanner->at == scanner->end;
    return !scanner->failed && scanner->at < scanner->end && g_ascii_isdigit(*scanner->at);
}

static uint64_t whole(struct scanner *scanner, uint64_t most)
{
    uint64_t value = 0;
    scanner->failed |= !at_digit(scanner);
    while (at_digit(scanner)) {
        value = value * 10 + (uint64_t)(*scanner->at++ - '0');
        scanner->failed |= value > most;
    }
    return value;
}

/* In ns. Go prints at most three decimals. */
static uint64_t duration(struct scanner *scanner, uint64_t unit)
{
    const uint64_t thirty_years = UINT64_C(30) * 365 * 24 * 3600 * SECOND;
    uint64_t ns = whole(scanner, thirty_years / unit) * unit;
    if (!take(scanner, '.'))
        return ns;
    scanner->failed |= !at_digit(scanner);
    for (int i = 0; i < 3 && at_digit(scanner); i++) {
        unit /= 10;
        ns += unit * (uint64_t)(*scanner->at++ - '0');
    }
    return ns;
}

static uint64_t ms_before(struct scanner *scanner, const char *text)
{
    uint64_t ns = duration(scanner, MS);
    expect(scanner, text);
    return ns;
}

static const uint64_t most_mib = UINT64_MAX >> 20;

static uint64_t mib_before(struct scanner *scanner, const char *text)
{
    uint64_t mib = whole(scanner, most_mib);
    expect(scanner, text);
    return mib << 20;
}

/* Such as " (checking for goroutine leaks)", or the name of a field that is new. */
static void skip_words(struct scanner *scanner)
{
    const char *after;
    for (int c; (c = peek(scanner, &after)) == ' ' || (c != END && g_ascii_isalpha(c));)
        scanner->at = after;
}

static void read_times(struct scanner *scanner, struct tri_gc_line *line)
{
    expect(scanner, " @");
    line->start_ns = duration(scanner, SECOND);
    expect(scanner, "s ");
    whole(scanner, UINT32_MAX);
    expect(scanner, "%");
    if (accept(scanner, " (")) {
        skip_words(scanner);
        expect(scanner, ")");
    }
    expect(scanner, ": ");
    line->first_pause_ns = ms_before(scanner, "+");
    line->mark_ns = ms_before(scanner, "+");
    line->last_pause_ns = ms_before(scanner, " ms clock, ");
    ms_before(scanner, "+"); /* the CPU of a pause is only its length times the Ps */
    line->assist_ns = ms_before(scanner, "/");
    line->background_ns = ms_before(scanner, "/");
    line->idle_ns = ms_before(scanner, "+");
    ms_before(scanner, " ms cpu, ");
}

static void read_sizes(struct scanner *scanner, struct tri_gc_line *line)
{
    line->heap_begin = mib_before(scanner, "->");
    line->heap_end = mib_before(scanner, "->");
    line->marked = mib_before(scanner, " MB, ");
    line->goal = mib_before(scanner, " MB goal, ");
    if (line->goal >> 60) /* with GOGC off, the goal is about 2^63 or 2^64 */
        line->goal = TRI_NO_BOUND;

    uint64_t number = whole(scanner, most_mib);
    for (; accept(scanner, " MB "); number = whole(scanner, most_mib)) {
        if (accept(scanner, "stacks"))
            line->stacks = number << 20;
        else if (accept(scanner, "globals"))
            line->globals = number << 20;
        skip_words(scanner);
        expect(scanner, ", ");
    }
    line->procs = number;
    expect(scanner, " P");
}

/* Other output straight after " P" may have pushed " (forced)" onto the next line. */
static void read_ending(struct scanner *scanner, struct tri_gc_line *line)
{
    if (scanner->failed)
        return;
    line->forced = accept(scanner, " (forced)");
    if (line->forced)
        return;
    const char *after;
    int next = peek(scanner, &after);
    scanner->failed = accept(scanner, " (") || (next != END && !strchr(" \n\"'\\,;|<]}\033", next));
}

enum tri_gc_match tri_gc_line_read(const char **text, const char *end, bool more,
                                   struct tri_gc_line *line)
{
    struct scanner scanner = {*text, *text + MIN(end - *text, TRI_GC_LINE_MAX_BYTES), false, false};
    *line = (struct tri_gc_line){};
    expect(&scanner, "gc ");
    line->cycle = whole(&scanner, UINT32_MAX);
    read_times(&scanner, line);
    read_sizes(&scanner, line);
    read_ending(&scanner, line);
    if (scanner.ran_out && scanner.end < end)
        return TRI_GC_NO_LINE;
    if (scanner.ran_out && (more || scanner.failed))
        return TRI_GC_UNFINISHED;
    if (scanner.failed || !line->cycle || !line->procs)
        return TRI_GC_NO_LINE;
    *text = scanner.at;
    return TRI_GC_LINE;
}
