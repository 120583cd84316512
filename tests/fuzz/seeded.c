/* tests/fuzz/seeded.c: run a harness without libFuzzer, on the same mutations every time.
 *
 *     seeded-NAME RUNS             try that many mutations of the seeds
 *     seeded-NAME --seeds FOLDER   write the seeds there */
#include "tests/fuzz/fuzz.h"

enum { MOST_CHANGES = 3, MOST_BYTES_MOVED = 24 };

static guint below(GRand *dice, guint end)
{
    return (guint)g_rand_int_range(dice, 0, (gint32)end);
}

static void change(GString *bytes, GRand *dice)
{
    static const char extremes[] = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                                   "99999999999999999999";
    guint at = below(dice, (guint)bytes->len), from = below(dice, (guint)bytes->len);
    guint count = 1 + below(dice, MIN(MOST_BYTES_MOVED, (guint)bytes->len - MAX(at, from)));
    switch (below(dice, 8)) {
    case 0:
        g_string_erase(bytes, at, count);
        break;
    case 1:
        g_string_insert_len(bytes, at, bytes->str + from, count);
        break;
    case 2:
        memcpy(bytes->str + at, extremes + below(dice, sizeof extremes - count), count);
        break;
    case 3:
        bytes->str[at] = (char)below(dice, 256);
        break;
    case 4:
        bytes->str[at] = bytes->str[from];
        break;
    default: /* small changes keep most inputs valid, so they get further */
        bytes->str[at] = (char)(bytes->str[at] ^ 1 << below(dice, 3));
    }
}

static void try_mutation(GBytes *seed, GRand *dice)
{
    g_autoptr(GString) bytes =
        g_string_new_len(g_bytes_get_data(seed, nullptr), (gssize)g_bytes_get_size(seed));
    for (guint changes = 1 + below(dice, MOST_CHANGES); changes && bytes->len; changes--)
        change(bytes, dice);
    if (bytes->len && below(dice, 16) == 0)
        g_string_truncate(bytes, below(dice, (guint)bytes->len));
    LLVMFuzzerTestOneInput((const uint8_t *)bytes->str, bytes->len);
}

static bool write_seeds(const GPtrArray *seeds, const char *folder)
{
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", folder, i);
        g_autoptr(GError) error = nullptr;
        if (!g_file_set_contents(path, g_bytes_get_data(seeds->pdata[i], nullptr),
                                 (gssize)g_bytes_get_size(seeds->pdata[i]), &error)) {
            g_printerr("%s\n", error->message);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_add_seeds(seeds);
    if (argc == 3 && g_str_equal(argv[1], "--seeds"))
        return !write_seeds(seeds, argv[2]);
    guint64 runs;
    if (argc != 2 || !g_ascii_string_to_unsigned(argv[1], 10, 1, G_MAXUINT32, &runs, nullptr)) {
        g_printerr("usage: %s RUNS | --seeds FOLDER\n", argv[0]);
        return 2;
    }
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (guint64 run = 0; run < runs; run++)
        try_mutation(seeds->pdata[run % seeds->len], dice);
    return 0;
}
