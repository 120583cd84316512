/* tests/cli/shell.c: each test has a folder of its own, which holds steal.scenario. */
#include "tests/cli/shell.h"

#include <sys/wait.h>

char *shell_out, *shell_err;
static char *folder;

static const char steal[] = "procs 2\n"
                            "heap {\n A.f = C\n C.next = D\n global cfg = A\n}\n"
                            "go G1 {\n r = cfg.f\n cfg.f = nil\n use r\n}\n";

void shell(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_clear_pointer(&shell_out, g_free);
    g_clear_pointer(&shell_err, g_free);

    g_autoptr(GError) error = nullptr;
    int ending;
    g_spawn_sync(folder, (char *[]){(char *)"/bin/sh", (char *)"-c", line, nullptr}, nullptr,
                 G_SPAWN_DEFAULT, nullptr, nullptr, &shell_out, &shell_err, &ending, &error);
    g_assert_no_error(error);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status)
        g_error("`%s` gave %d, not %d:\n%s%s", line, WEXITSTATUS(ending), status, shell_out,
                shell_err);
}

json_t *shell_json(void)
{
    json_t *json = json_loads(shell_out, 0, nullptr);
    g_assert_nonnull(json);
    return json;
}

double number_in(const json_t *object, const char *key)
{
    if (!json_is_number(json_object_get(object, key)))
        g_error("%s is not a number in %s", key, json_dumps(object, 0));
    return json_number_value(json_object_get(object, key));
}

json_int_t figure(const char *file, const char *key)
{
    shell(0, "tricolor stats --json '%s'", file);
    json_auto_t *json = shell_json();
    return (json_int_t)number_in(json, key);
}

static void run_in_folder(const void *test)
{
    folder = g_dir_make_tmp("tricolor-cli-XXXXXX", nullptr);
    g_autofree char *scenario = g_build_filename(folder, "steal.scenario", nullptr);
    g_assert_true(g_file_set_contents(scenario, steal, -1, nullptr));
    ((GTestFunc)test)();
    g_autofree char *quoted = g_shell_quote(folder);
    shell(0, "rm -r %s", quoted);
    g_clear_pointer(&folder, g_free);
}

void shell_add_test(const char *path, GTestFunc test)
{
    g_test_add_data_func(path, (const void *)test, run_in_folder);
}
