/* gui/course/draft.h: the playground's text on disk.
 *
 * Invariant [unsaved-text-is-kept]: text that is in no file of the user's has a draft of its own
 * in the state folder. A draft is replaced atomically, and only if it is still as this window
 * left it, so neither a crash nor a second window loses anything. A draft is a plain scenario. */
#pragma once

#include <gio/gio.h>

/* A file, and what this window last saw in it. All nullptr if there is none. */
struct tri_text_file {
    char *path;
    char *text;  /* as the editor has it */
    char *bytes; /* as the file has it */
};

/* Both leave `file` as it was if they fail. Writing replaces the file atomically. */
gboolean tri_text_file_read(struct tri_text_file *file, const char *path, GError **error);
gboolean tri_text_file_write(struct tri_text_file *file, const char *path, const char *text,
                             GError **error);

/* Whether there is a file, and nobody else has changed it. */
gboolean tri_text_file_is_ours(const struct tri_text_file *file);
void tri_text_file_forget(struct tri_text_file *file);

gboolean tri_draft_keep(struct tri_text_file *draft, const char *text, GError **error);
void tri_draft_discard(struct tri_text_file *draft);

/* Of GFileInfo, with names and times of change; the newest first. */
GPtrArray *tri_drafts_list(void);
char *tri_draft_path(GFileInfo *draft);
