/* core/settings.c: the table of settings, and the Go releases as rows of them. */
#include "core/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/mark/mark.h"
#include "core/platform/os.h"

enum form { NUMBER, SIZE, FLAG, WORD, WORD_SET, TEXT };

struct setting {
    const char *name;
    size_t offset;
    enum form form;
    bool recorded;
    int64_t least, most;      /* a least of TRI_OFF admits "off" */
    const char *const *words; /* ends in nullptr */
};

#define WORDS(...)              \
    0, 0, (const char *const[]) \
    {                           \
        __VA_ARGS__, nullptr    \
    }
#define AT(field) offsetof(struct tri_settings, field)
constexpr int64_t TEBIBYTE = INT64_C(1) << 40;

/* "collector" is first, so that the environment can refine a release. */
/* clang-format off */
static const struct setting table[] = {
    {"collector", AT(collector), WORD, true,
     WORDS("go1.0", "go1.3", "go1.5", "go1.7", "go1.8", "go1.12", "go1.24", "go1.26")},
    {"procs", AT(procs), NUMBER, true, 1, TRI_MAX_PROCS, nullptr},
    {"gogc", AT(gogc), NUMBER, true, TRI_OFF, INT32_MAX, nullptr},
    {"memory-limit", AT(memory_limit), SIZE, true, TRI_OFF, INT64_MAX, nullptr},
    {"max-heap", AT(max_heap), SIZE, false, 1 << 20, TEBIBYTE, nullptr},
    {"stack-size", AT(stack_size), SIZE, false, 32 << 10, 1 << 30, nullptr},
    {"seed", AT(seed), NUMBER, true, 0, INT64_MAX, nullptr},
    {"driver", AT(driver), WORD, true, WORDS("threaded", "seeded", "directed")},
    {"marker", AT(marker), WORD, true, WORDS("green-tea", "object")},
    {"barrier", AT(barrier), WORD, true, WORDS("hybrid", "insertion", "deletion", "none")},
    {"stacks", AT(stacks), WORD, true, WORDS("once", "rescan-dirty", "rescan-all", "first-pause")},
    {"termination", AT(termination), WORD, true, WORDS("ragged", "mark-1-and-2", "one-pause")},
    {"pacer", AT(pacer), WORD, true, WORDS("runway", "ratio", "none")},
    {"buffered-barrier", AT(buffered_barrier), FLAG, true, 0, 1, nullptr},
    {"allocate-white", AT(allocate_white), FLAG, true, 0, 1, nullptr},
    {"concurrent-sweep", AT(concurrent_sweep), FLAG, true, 0, 1, nullptr},
    {"without", AT(without), WORD_SET, true,
     WORDS("deletion-barrier", "insertion-barrier", "allocate-black", "ragged-flush", "flushed-work",
           "global-check", "recheck", "weak-gate", "weak-shade", "barrier-first", "tiny-mark",
           "span-release-order")},
    {"assists", AT(assists), FLAG, true, 0, 1, nullptr},
    {"background-sweep", AT(background_sweep), FLAG, true, 0, 1, nullptr},
    {"follow-in-span", AT(follow_in_span), FLAG, true, 0, 1, nullptr},
    {"span-slots", AT(span_slots), NUMBER, true, 1, TRI_MAX_SLOTS, nullptr},
    {"workbuf-size", AT(workbuf_size), NUMBER, true, 1, 4096, nullptr},
    {"barrier-buffer-size", AT(barrier_buffer_size), NUMBER, true, 2, 4096, nullptr},
    {"span-ring-size", AT(span_ring_size), NUMBER, true, 2, 4096, nullptr},
    {"checkmark", AT(checkmark), FLAG, true, 0, 1, nullptr},
    {"stress", AT(stress), FLAG, true, 0, 1, nullptr},
    {"gctrace", AT(gctrace), NUMBER, false, 0, 2, nullptr},
    {"gcpacertrace", AT(gcpacertrace), FLAG, false, 0, 1, nullptr},
    {"gcstoptheworld", AT(gcstoptheworld), NUMBER, true, 0, 2, nullptr},
    {"profile-rate", AT(profile_rate), SIZE, false, 0, TEBIBYTE, nullptr},
    {"detail", AT(detail), WORD, true, WORDS("phases", "objects", "graph")},
    {"trace-fd", AT(trace_fd), NUMBER, false, TRI_OFF, INT32_MAX, nullptr},
    {"trace", AT(trace), TEXT, false, 0, 0, nullptr},
    {"title", AT(title), TEXT, true, 0, 0, nullptr},
};

static const struct release {
    uint8_t marker, barrier, stacks, termination, pacer;
    bool buffered_barrier, allocate_white, concurrent_sweep;
} releases[] = {
    /* 1.0 */  {TRI_OBJECT_MARKER, TRI_NO_BARRIER, TRI_SCAN_ONCE,    TRI_ONE_PAUSE,    TRI_NO_PACER,     0, 0, 0},
    /* 1.3 */  {TRI_OBJECT_MARKER, TRI_NO_BARRIER, TRI_SCAN_ONCE,    TRI_ONE_PAUSE,    TRI_NO_PACER,     0, 0, 1},
    /* 1.5 */  {TRI_OBJECT_MARKER, TRI_INSERTION,  TRI_RESCAN_ALL,   TRI_MARK_1_AND_2, TRI_RATIO_PACER,  0, 1, 1},
    /* 1.7 */  {TRI_OBJECT_MARKER, TRI_INSERTION,  TRI_RESCAN_DIRTY, TRI_MARK_1_AND_2, TRI_RATIO_PACER,  0, 0, 1},
    /* 1.8 */  {TRI_OBJECT_MARKER, TRI_HYBRID,     TRI_SCAN_ONCE,    TRI_MARK_1_AND_2, TRI_RATIO_PACER,  0, 0, 1},
    /* 1.12 */ {TRI_OBJECT_MARKER, TRI_HYBRID,     TRI_SCAN_ONCE,    TRI_RAGGED,       TRI_RATIO_PACER,  1, 0, 1},
    /* 1.24 */ {TRI_OBJECT_MARKER, TRI_HYBRID,     TRI_SCAN_ONCE,    TRI_RAGGED,       TRI_RUNWAY_PACER, 1, 0, 1},
    /* 1.26 */ {TRI_GREEN_TEA,     TRI_HYBRID,     TRI_SCAN_ONCE,    TRI_RAGGED,       TRI_RUNWAY_PACER, 1, 0, 1},
};
/* clang-format on */

bool fail(struct tri_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (error)
        (void)vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    return false;
}

[[gnu::format(printf, 3, 4)]] static void append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text + used, size - used, format, args);
    va_end(args);
}

static void use_release(struct tri_settings *settings, int64_t index)
{
    const struct release *release = &releases[index];
    settings->collector = index;
    settings->marker = release->marker;
    settings->barrier = release->barrier;
    settings->stacks = release->stacks;
    settings->termination = release->termination;
    settings->pacer = release->pacer;
    settings->buffered_barrier = release->buffered_barrier;
    settings->allocate_white = release->allocate_white;
    settings->concurrent_sweep = release->concurrent_sweep;
}

void tri_settings_init(struct tri_settings *settings)
{
    *settings = (struct tri_settings){.procs = MIN(os_cpu_count(), TRI_MAX_PROCS),
                                      .gogc = 100,
                                      .memory_limit = TRI_OFF,
                                      .max_heap = MIN((int64_t)os_memory_size(), TEBIBYTE),
                                      .stack_size = 256 << 10,
                                      .assists = true,
                                      .background_sweep = true,
                                      .follow_in_span = true,
                                      .span_slots = TRI_MAX_SLOTS,
                                      .workbuf_size = WORKBUF_ENTRIES,
                                      .barrier_buffer_size = BARRIER_ENTRIES,
                                      .span_ring_size = SPAN_RING_ENTRIES,
                                      .profile_rate = 512 << 10,
                                      .detail = TRI_DETAIL_OBJECTS,
                                      .trace_fd = TRI_OFF};
    use_release(settings, COUNT_OF(releases) - 1);
}

static const struct setting *find_setting(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcasecmp(table[i].name, name) == 0)
            return &table[i];
    return nullptr;
}

static int64_t value_of(const struct tri_settings *settings, const struct setting *setting)
{
    return *(const int64_t *)((const char *)settings + setting->offset);
}

static int64_t word_count(const struct setting *setting)
{
    int64_t count = 0;
    while (setting->words && setting->words[count])
        count++;
    return count;
}

const char *tri_setting_word(const char *name, size_t index)
{
    const struct setting *setting = find_setting(name);
    return setting && index < (size_t)word_count(setting) ? setting->words[index] : nullptr;
}

static bool in_range(const struct setting *setting, int64_t value)
{
    if (setting->form == WORD || setting->form == WORD_SET)
        return value >= 0 && value < (setting->form == WORD ? word_count(setting)
                                                            : INT64_C(1) << word_count(setting));
    return value >= setting->least && value <= setting->most;
}

static bool refuse(const struct setting *setting, const char *value, struct tri_error *error)
{
    char wanted[256] = "";
    for (int64_t i = 0; i < word_count(setting); i++)
        append(wanted, sizeof wanted, "%s%s", i ? ", " : "one of ", setting->words[i]);
    if (setting->form == FLAG)
        append(wanted, sizeof wanted, "on or off");
    if (setting->form == NUMBER || setting->form == SIZE) {
        append(wanted, sizeof wanted, "%s from %" PRId64,
               setting->form == SIZE ? "a size such as 64MiB," : "a whole number",
               MAX(setting->least, 0));
        if (setting->most < INT32_MAX || (setting->form == SIZE && setting->most < INT64_MAX))
            append(wanted, sizeof wanted, " to %" PRId64, setting->most);
        append(wanted, sizeof wanted, "%s", setting->least == TRI_OFF ? " up, or off" : "");
    }
    return fail(error, "%s cannot be \"%.40s\": it takes %s", setting->name, value, wanted);
}

static int64_t find_word(const struct setting *setting, const char *word, size_t length)
{
    for (int64_t i = 0; setting->words[i]; i++)
        if (strlen(setting->words[i]) == length &&
            strncasecmp(setting->words[i], word, length) == 0)
            return i;
    return -1;
}

static bool parse_word_set(const struct setting *setting, const char *text, int64_t *set)
{
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        int64_t word = find_word(setting, text, length);
        if (word < 0)
            return false;
        *set |= INT64_C(1) << word;
        text += length;
    }
    return true;
}

static bool parse_number(const struct setting *setting, const char *text, int64_t *value)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    bool is_off = strcasecmp(text, "off") == 0;
    if ((is_off && setting->least == TRI_OFF) ||
        (setting->form == FLAG && (is_off || !strcasecmp(text, "on")))) {
        *value = setting->form == FLAG ? !is_off : TRI_OFF;
        return true;
    }
    char *unit;
    errno = 0;
    *value = strtoll(text, &unit, 10);
    if (!isdigit((unsigned char)*text) || errno)
        return false;
    unit += strspn(unit, " ");
    for (size_t i = 0; setting->form == SIZE && i < COUNT_OF(units); i++)
        if (strcasecmp(unit, units[i]) == 0)
            return !ckd_mul(value, *value, INT64_C(1) << 10 * i);
    return *unit == '\0';
}

bool tri_settings_set(struct tri_settings *settings, const char *name, const char *value,
                      struct tri_error *error)
{
    const struct setting *setting = find_setting(name);
    if (!setting)
        return fail(error, "there is no setting \"%.40s\"", name);
    void *field = (char *)settings + setting->offset;
    if (setting->form == TEXT) {
        *(const char **)field = value;
        return true;
    }
    int64_t number = setting->form == WORD ? find_word(setting, value, strlen(value))
                                           : value_of(settings, setting);
    bool parsed =
        setting->form == WORD ||
        (setting->form == WORD_SET ? parse_word_set : parse_number)(setting, value, &number);
    if (!parsed || !in_range(setting, number))
        return refuse(setting, value, error);
    *(int64_t *)field = number;
    if (field == &settings->collector)
        use_release(settings, number);
    if (field == &settings->seed)
        settings->driver = TRI_SEEDED;
    return true;
}

/* Knock-outs are the way to an unsound collector; these combinations are just mistakes. */
static const char *find_contradiction(const struct tri_settings *settings)
{
    bool rescans = settings->stacks == TRI_RESCAN_ALL || settings->stacks == TRI_RESCAN_DIRTY;
    bool concurrent = settings->termination != TRI_ONE_PAUSE;
    if (rescans && settings->termination != TRI_MARK_1_AND_2)
        return "rescanning stacks needs termination=mark-1-and-2, whose last pause can mark";
    if (concurrent && settings->barrier == TRI_NO_BARRIER)
        return "barrier=none needs termination=one-pause";
    if (concurrent && settings->barrier == TRI_INSERTION && !rescans)
        return "barrier=insertion needs stacks=rescan-dirty or rescan-all; to see why, use "
               "without=deletion-barrier";
    if (concurrent && settings->barrier == TRI_DELETION &&
        (settings->stacks != TRI_SCAN_IN_FIRST_PAUSE || settings->allocate_white))
        return "barrier=deletion needs stacks=first-pause; to see why, use "
               "without=insertion-barrier";
    if (concurrent && settings->allocate_white && !rescans)
        return "allocate-white needs stacks=rescan-all; to see why, use without=allocate-black";
    return nullptr;
}

bool tri_settings_check(const struct tri_settings *settings, struct tri_error *error)
{
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        char text[24] = "";
        if (setting->form == TEXT || in_range(setting, value_of(settings, setting)))
            continue;
        append(text, sizeof text, "%" PRId64, value_of(settings, setting));
        return refuse(setting, text, error);
    }
    const char *contradiction = find_contradiction(settings);
    return !contradiction || fail(error, "%s", contradiction);
}

bool settings_read_environment(struct tri_settings *settings, struct tri_error *error)
{
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        char variable[48] = "TRICOLOR_";
        for (const char *c = setting->name; *c; c++)
            append(variable, sizeof variable, "%c", *c == '-' ? '_' : *c - 'a' + 'A');
        const char *value = secure_getenv(variable);
        struct tri_error cause;
        if (value && *value && !tri_settings_set(settings, setting->name, value, &cause))
            return fail(error, "%s: %.260s", variable, cause.message);
    }
    return true;
}

const char *recorded_setting(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].recorded && index-- == 0)
            return table[i].name;
    return nullptr;
}

void settings_format(const struct tri_settings *settings, const char *name, char *text, size_t size)
{
    const struct setting *setting = find_setting(name);
    (void)snprintf(text, size, "%s=", name);
    if (setting->form == TEXT) {
        const char *value = *(const char *const *)((const char *)settings + setting->offset);
        append(text, size, "%s", value ? value : "");
        return;
    }
    int64_t value = value_of(settings, setting);
    if (setting->form == WORD_SET) {
        FOR_EACH_BIT (word, (uint64_t)value)
            append(text, size, "%s%s", word == lowest_bit((uint64_t)value) ? "" : ",",
                   setting->words[word]);
    } else if (setting->form == WORD || value == TRI_OFF) {
        append(text, size, "%s", setting->form == WORD ? setting->words[value] : "off");
    } else {
        append(text, size, "%" PRId64, value);
    }
}
