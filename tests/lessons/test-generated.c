/* tests/lessons/test-generated.c: random scenarios lose nothing and break no invariant, whatever
 * the collector and the schedule. With -m slow, many more are tried. */
#include "lessons/run/machine.h"
#include "tests/lessons/support.h"

struct shape {
    int procs, goroutines, statements;
    bool whole_language; /* not only loads, stores and plain objects */
};

#define PICK(random, words) ((words)[g_rand_int_range(random, 0, G_N_ELEMENTS(words))])

static unsigned rounds(unsigned quick)
{
    return g_test_slow() ? 30 * quick : quick;
}

static void add_statement(GString *text, GRand *random, bool whole_language)
{
    static const char *const plain[] = {
        "a = g.f; g.f = nil",
        "a = b.f; b.f = nil",
        "b = a.f",
        "a = g",
        "g = a",
        "g.f = a",
        "a.f = b",
        "b.f = a; a = nil",
        "a = new",
        "a = nil",
        "b = nil",
        "b.f = nil",
        "g = b; b = nil",
        "a = new; a.f = b; b = a",
        "use b; b = nil",
        "a = g.f; g.f = nil; use a",
    };
    static const char *const others[] = {
        "t = new tiny",
        "t = new size 64 noscan",
        "a = new size 1024",
        "b.f = new size 40000",
        "c <- a; a = nil",
        "a = <-c",
        "w = weak b",
        "a = get w",
        "finalizer a",
        "finalizer b as x { g = x }",
        "cleanup a",
        "gc",
        "repeat 3 { n = new; n.f = g; g = n }",
        "if a == nil { a = b } else { b = a }",
    };
    bool other = whole_language && g_rand_boolean(random);
    g_string_append_printf(text, "    %s\n", other ? PICK(random, others) : PICK(random, plain));
}

static void add_settings(GString *text, GRand *random)
{
    static const char *const settings[] = {
        "assists on",   "background-sweep on",   "follow-in-span on", "span-slots 2",
        "span-slots 1", "barrier-buffer-size 2", "workbuf-size 2",    "span-ring-size 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (g_rand_int_range(random, 0, 4) == 0)
            g_string_append_printf(text, "%s\n", settings[i]);
    }
}

static struct tri_scenario *generate(unsigned seed, struct shape shape)
{
    static const char *const objects[] = {"A", "B", "C", "C", "nil"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_append_printf(text, "procs %d\n", shape.procs);
    if (shape.whole_language) {
        add_settings(text, random);
        g_string_append(text, "global c = chan 1\nglobal w = weak C\n");
    }
    g_string_append_printf(text, "heap { global g = A; A.f = B; B.f = %s }\n",
                           PICK(random, objects));
    for (int i = 0; i < shape.goroutines; i++) {
        const char *a = PICK(random, objects);
        g_string_append_printf(text, "go G%d(a = %s, b = %s) {\n", i, a,
                               g_rand_boolean(random) ? "A" : "C");
        for (int n = 0; n < shape.statements; n++)
            add_statement(text, random, shape.whole_language);
        g_string_append(text, "}\n");
    }
    g_test_message("seed %u\n%s", seed, text->str);
    return parse(text->str);
}

static void test_random_schedules(const void *design)
{
    for (unsigned seed = 0; seed < rounds(60); seed++) {
        struct shape shape = {1 + seed % 4, 1 + seed % 3, 6, true};
        g_autoptr(TriScenario) scenario = generate(seed, shape);
        g_autofree char *options = g_strdup_printf("%s seed=%u", (const char *)design, seed);
        g_autoptr(TriOutcome) outcome = run_checked(scenario, options);
        assert_strings(outcome->lost, "");
    }
}

static void test_every_schedule(const void *design)
{
    for (unsigned seed = 0; seed < rounds(12); seed++) {
        struct shape shape = {seed % 6 ? 1 : 2, seed % 6 == 1 ? 2 : 1, 2, seed % 4 > 1};
        g_autoptr(TriScenario) scenario = generate(seed, shape);
        g_autoptr(TriSession) session = start(scenario, design);
        g_assert_cmpint(explore(session).verdict, ==, TRI_VERDICT_SAFE);
    }
}

static void test_pruning_changes_no_verdict(void)
{
    static const char *const designs[] = {
        "",
        "without=deletion-barrier",
        "without=insertion-barrier",
        "without=allocate-black",
        "without=ragged-flush",
        "collector=go1.5",
    };
    unsigned losses = 0;
    for (unsigned seed = 0; seed < rounds(36); seed++) {
        g_autoptr(TriScenario) scenario = generate(seed, (struct shape){1, 1, 1, false});
        g_autoptr(TriSession) session = start(scenario, designs[seed % G_N_ELEMENTS(designs)]);
        struct tri_findings pruned = explore(session);
        tri_session_rewind(session, 0);
        struct tri_search search = {.keep_equivalent = true, .max_states = TRI_DEFAULT_MAX_STATES};
        struct tri_findings unpruned = tri_explore(session, &search);
        g_assert_cmpint(unpruned.verdict, ==, pruned.verdict);
        g_assert_cmpint(unpruned.restart_possible, ==, pruned.restart_possible);
        g_assert_cmpuint(unpruned.states, >=, pruned.states);
        losses += pruned.verdict == TRI_VERDICT_LOST;
    }
    g_assert_cmpuint(losses, >, 0);
}

/* The states that one move leads to, and who makes each move. */
static uint64_t hash_successors(struct machine *machine)
{
    struct tri_snapshot *snapshot = machine_save(machine, nullptr);
    uint64_t hash = 0;
    for (size_t i = 0; i < machine->move_count; i++) {
        struct mover mover = machine_mover(machine, i);
        machine_move(machine, i);
        hash += machine_fingerprint(machine) * (2 * (mover.index * 4 + mover.actor) + 1);
        machine_restore(machine, snapshot);
    }
    free(snapshot);
    return hash;
}

/* Returns how many states of a random walk had been met before. */
static unsigned walk_comparing(struct machine *machine, GHashTable *futures, GRand *random)
{
    unsigned met_again = 0;
    while (machine->move_count > 0) {
        void *state = GSIZE_TO_POINTER(machine_fingerprint(machine));
        void *future = GSIZE_TO_POINTER(hash_successors(machine));
        void *known;
        if (g_hash_table_lookup_extended(futures, state, nullptr, &known)) {
            g_assert_true(known == future);
            met_again++;
        }
        g_hash_table_insert(futures, state, future);
        machine_move(machine, (size_t)g_rand_int_range(random, 0, (gint32)machine->move_count));
    }
    return met_again;
}

/* This is what pruning relies on, and it can be tested on scenarios too large to search unpruned.
 */
static void test_equal_states_have_equal_futures(const void *design)
{
    for (unsigned seed = 0; seed < rounds(4); seed++) {
        struct shape shape = {1 + seed % 3, 1 + seed % 2, 3, true};
        g_autoptr(TriScenario) scenario = generate(seed, shape);
        struct tri_settings settings = settings_for(scenario, design);
        struct machine *machine = machine_new(scenario, &settings, nullptr);
        struct tri_snapshot *beginning = machine_save(machine, nullptr);
        g_autoptr(GHashTable) futures = g_hash_table_new(nullptr, nullptr);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        unsigned met_again = 0;
        for (unsigned walk = 0; walk < rounds(10); walk++) {
            machine_restore(machine, beginning);
            met_again += walk_comparing(machine, futures, random);
        }
        g_assert_cmpuint(met_again, >, 0);
        free(beginning);
        machine_free(machine, nullptr);
    }
}

/* Objects are lost, slots are used again and cycles go on; the process must not notice. */
static void test_knock_outs_corrupt_nothing(void)
{
    unsigned losses = 0;
    for (unsigned seed = 0; seed < rounds(1500); seed++) {
        struct shape shape = {1 + seed % 3, 2 + seed % 3, 10, true};
        g_autoptr(TriScenario) scenario = generate(seed, shape);
        g_autoptr(GString) options = g_string_new(nullptr);
        g_string_printf(options, "collector=%s",
                        tri_setting_word("collector", seed / 3 % 2 ? 7 : seed / 6 % 8));
        if (seed % 5) /* or else the default schedule, which must end too */
            g_string_append_printf(options, " seed=%u", seed);
        for (unsigned bit = 0; tri_setting_word("without", bit); bit++) {
            if (seed * 2654435761U >> (bit + 16) & 1)
                g_string_append_printf(options, " without=%s", tri_setting_word("without", bit));
        }
        g_test_message("%s", options->str);
        g_autoptr(TriOutcome) outcome = run(scenario, options->str);
        losses += outcome->lost->len > 0;
    }
    g_assert_cmpuint(losses, >, 100);
}

static void add_design(const char *name, char *design)
{
    g_autofree char *random = g_strconcat("/generated/random-schedules/", name, nullptr);
    g_autofree char *every = g_strconcat("/generated/every-schedule/", name, nullptr);
    g_test_add_data_func_full(random, g_strdup(design), test_random_schedules, g_free);
    g_autofree char *futures = g_strconcat("/generated/equal-futures/", name, nullptr);
    g_test_add_data_func_full(futures, g_strdup(design), test_equal_states_have_equal_futures,
                              g_free);
    g_test_add_data_func_full(every, design, test_every_schedule, g_free);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; tri_setting_word("collector", i); i++) {
        const char *release = tri_setting_word("collector", i);
        add_design(release, g_strconcat("collector=", release, nullptr));
    }
    add_design("pure-deletion", g_strdup("barrier=deletion stacks=first-pause"));
    g_test_add_func("/generated/pruning", test_pruning_changes_no_verdict);
    g_test_add_func("/generated/knock-outs", test_knock_outs_corrupt_nothing);
    return g_test_run();
}
