/* trace/go/exectrace/blame.c: follow the program's tasks and regions, and put stacks in words. */
#include "trace/go/exectrace/blame.h"

enum { MOST_LABELS = 1 << 18 }; /* later ones are left blank */

struct region {
    char *name; /* a GRefString, or nullptr */
    uint64_t task;
};

static void clear_region(void *data)
{
    struct region *region = data;
    g_clear_pointer(&region->name, g_ref_string_release);
}

struct tri_go_notes *tri_go_notes_of(struct tri_go_g *g)
{
    if (!g->notes)
        g->notes = g_new0(struct tri_go_notes, 1);
    return g->notes;
}

void tri_go_notes_free(void *data)
{
    struct tri_go_notes *notes = data;
    g_clear_pointer(&notes->regions, g_array_unref);
    g_free(notes);
}

void tri_go_blame_init(struct tri_go_blame *blame, const struct tri_go_file *file,
                       struct tri_go_output *output)
{
    *blame = (struct tri_go_blame){
        .file = file,
        .output = output,
        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .tasks =
            g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ref_string_release),
        .stacks = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
    };
}

void tri_go_blame_clear(struct tri_go_blame *blame)
{
    g_hash_table_unref(blame->labels);
    g_hash_table_unref(blame->tasks);
    g_hash_table_unref(blame->stacks);
}

void tri_go_blame_begin_generation(struct tri_go_blame *blame)
{
    g_hash_table_remove_all(blame->stacks);
}

static void enter_region(struct tri_go_notes *notes, char *name, uint64_t task)
{
    if (!notes->regions) {
        notes->regions = g_array_new(FALSE, FALSE, sizeof(struct region));
        g_array_set_clear_func(notes->regions, clear_region);
    }
    struct region region = {name ? g_ref_string_acquire(name) : nullptr, task};
    g_array_append_val(notes->regions, region);
}

void tri_go_blame_follow(struct tri_go_blame *blame, const struct tri_go_event *event)
{
    if (!event->g)
        return;
    struct tri_go_notes *notes = tri_go_notes_of(event->g);
    uint64_t task = event->argument[0];
    char *name;
    switch (event->code) {
    case TRI_GO_TASK_BEGIN:
        notes->task = task;
        if ((name = tri_go_file_string(blame->file, event->argument[2])))
            g_hash_table_insert(blame->tasks, GSIZE_TO_POINTER(task), g_ref_string_acquire(name));
        break;
    case TRI_GO_TASK_END:
        g_hash_table_remove(blame->tasks, GSIZE_TO_POINTER(task));
        break;
    case TRI_GO_REGION_BEGIN:
        enter_region(notes, tri_go_file_string(blame->file, event->argument[1]), task);
        break;
    default: /* a region's end, whose beginning may lie before the trace */
        if (notes->regions && notes->regions->len)
            g_array_set_size(notes->regions, notes->regions->len - 1);
        break;
    }
}

static uint32_t label(struct tri_go_blame *blame, const char *text)
{
    if (!text || !*text)
        return 0;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(blame->labels, text));
    if (number || g_hash_table_size(blame->labels) == MOST_LABELS)
        return number;
    number = g_hash_table_size(blame->labels) + 1;
    g_hash_table_insert(blame->labels, g_strdup(text), GUINT_TO_POINTER(number));
    tri_go_label(blame->output, number, text);
    return number;
}

/* The frames above the allocation are the allocator's, and the same in every assist. */
static bool is_allocator(const char *function)
{
    return g_str_has_prefix(function, "runtime.") ||
           g_str_has_prefix(function, "internal/runtime/");
}

/* As "main.parse (parse.go:12) < main.serve (main.go:30)", with as many whole frames as fit. */
static struct tri_go_culprit describe_stack(struct tri_go_blame *blame, uint64_t number)
{
    g_autoptr(GString) text = g_string_new("");
    const char *outermost = nullptr;
    bool full = false;
    for (struct tri_go_cursor stack = tri_go_file_stack(blame->file, number);
         stack.at < stack.end;) {
        struct tri_go_frame frame = tri_go_file_frame(blame->file, &stack);
        if (g_str_equal(frame.function, "runtime.goexit") ||
            g_str_equal(frame.function, "runtime.main"))
            break;
        outermost = frame.function;
        if (full || (!text->len && is_allocator(frame.function) && stack.at < stack.end))
            continue;
        size_t before = text->len;
        const char *slash = strrchr(frame.path, '/');
        g_string_append_printf(text, "%s%s (%s:%lu)", before ? " < " : "", frame.function,
                               slash ? slash + 1 : frame.path, frame.line);
        full = text->len > TRI_MAX_TEXT;
        if (full)
            g_string_truncate(text, before ?: TRI_MAX_TEXT);
    }
    uint32_t function = label(blame, outermost);
    return (struct tri_go_culprit){.function = function, .stack = label(blame, text->str)};
}

/* Go ties a task to a G only through regions. Outside any, a G is taken to work for the task that
 * it began, as a request's handler does. */
struct tri_go_culprit tri_go_blame_assist(struct tri_go_blame *blame,
                                          const struct tri_go_notes *notes, uint64_t stack)
{
    struct tri_go_culprit *known = g_hash_table_lookup(blame->stacks, GSIZE_TO_POINTER(stack));
    if (!known) {
        known = g_new(struct tri_go_culprit, 1);
        *known = describe_stack(blame, stack);
        g_hash_table_insert(blame->stacks, GSIZE_TO_POINTER(stack), known);
    }
    struct tri_go_culprit culprit = *known;
    uint64_t task = notes->task;
    if (notes->regions && notes->regions->len) {
        const struct region *region =
            &g_array_index(notes->regions, struct region, notes->regions->len - 1);
        culprit.region = label(blame, region->name);
        task = region->task ?: task;
    }
    culprit.task = label(blame, g_hash_table_lookup(blame->tasks, GSIZE_TO_POINTER(task)));
    return culprit;
}
