/* lessons/course/progress.c: a key file with a group for each lesson. */
#include "lessons/course/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#include "lessons/course/script.h"

#define HEADER "Tricolor progress" /* no lesson's group has a space */
#define ANSWER "answer-"

enum { VERSION = 1 };

static char *progress_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "tricolor", "progress.ini", nullptr);
}

/* A path may hold what a group's name may not. */
static char *group_of(const char *name)
{
    return g_uri_escape_string(name, "/", false);
}

static GKeyFile *load(GError **error)
{
    g_autofree char *path = progress_path();
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) problem = nullptr;
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_KEEP_COMMENTS, &problem) &&
        !g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        tri_lesson_fail(error, "%s: %s", path, problem->message);
        return nullptr;
    }
    if (g_key_file_get_integer(file, HEADER, "version", nullptr) > VERSION) {
        tri_lesson_fail(error, _("%s: a later release of Tricolor wrote this"), path);
        return nullptr;
    }
    return g_steal_pointer(&file);
}

struct tri_standing tri_standing_of(const char *name)
{
    g_autoptr(GKeyFile) file = load(nullptr);
    g_autofree char *group = group_of(name);
    g_auto(GStrv) keys = file ? g_key_file_get_keys(file, group, nullptr, nullptr) : nullptr;
    if (!keys)
        return (struct tri_standing){};
    struct tri_standing standing = {
        .begun = true,
        .finished = g_key_file_get_boolean(file, group, "finished", nullptr),
        .page = MAX(g_key_file_get_integer(file, group, "page", nullptr), 0),
    };
    for (char **key = keys; *key; key++) {
        if (g_str_has_prefix(*key, ANSWER)) {
            standing.answered++;
            standing.right += g_key_file_get_boolean(file, group, *key, nullptr);
        }
    }
    return standing;
}

char *tri_standing_latest(void)
{
    g_autoptr(GKeyFile) file = load(nullptr);
    g_autofree char *group =
        file ? g_key_file_get_string(file, HEADER, "latest", nullptr) : nullptr;
    return group ? g_uri_unescape_string(group, nullptr) : nullptr;
}

struct change {
    enum { TURN, ANSWERED, FINISH, FORGET } kind;
    unsigned page;
    bool right;
};

static void apply(GKeyFile *file, const char *group, struct change change)
{
    g_autofree char *answer = g_strdup_printf(ANSWER "%u", change.page);
    g_key_file_set_integer(file, HEADER, "version", VERSION);
    switch (change.kind) {
    case TURN:
        g_key_file_set_string(file, HEADER, "latest", group);
        g_key_file_set_integer(file, group, "page", (int)change.page);
        break;
    case ANSWERED:
        if (!g_key_file_has_key(file, group, answer, nullptr))
            g_key_file_set_boolean(file, group, answer, change.right);
        break;
    case FINISH:
        g_key_file_set_boolean(file, group, "finished", true);
        break;
    case FORGET:
        g_key_file_remove_group(file, group, nullptr);
        break;
    }
}

static bool save(const char *name, struct change change, GError **error)
{
    g_autofree char *path = progress_path();
    g_autofree char *folder = g_path_get_dirname(path);
    int lock = g_mkdir_with_parents(folder, 0700) ? -1 : open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return tri_lesson_fail(error, "%s: %s", folder, g_strerror(errno));
    /* On the folder, since saving replaces the file. Where locks do not work, the last one wins. */
    flock(lock, LOCK_EX);
    g_autoptr(GKeyFile) file = load(error);
    g_autofree char *group = group_of(name);
    if (file)
        apply(file, group, change);
    bool saved = file && g_key_file_save_to_file(file, path, error);
    close(lock);
    return saved;
}

bool tri_standing_turn_to(const char *name, unsigned page, GError **error)
{
    return save(name, (struct change){.kind = TURN, .page = page}, error);
}

bool tri_standing_answer(const char *name, unsigned page, bool right, GError **error)
{
    return save(name, (struct change){ANSWERED, page, right}, error);
}

bool tri_standing_finish(const char *name, GError **error)
{
    return save(name, (struct change){.kind = FINISH}, error);
}

bool tri_standing_forget(const char *name, GError **error)
{
    return save(name, (struct change){.kind = FORGET}, error);
}
