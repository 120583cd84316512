#!/usr/bin/env bash
# test-layers.sh SOURCE: no dependency between folders runs backwards.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/tap.sh"
source_root=$1

toolkit='gtk/|gdk/|gsk/|adwaita|gtksourceview/'
drawing="$toolkit|cairo|pango/|cgif"
libraries="$drawing|glib|gio/|jansson|cmark"

# A folder, the project's headers that it may include, and the outside ones that it may not.
# The first row that holds a file decides.
rules=(
    "trace/format  trace/format/                                     $libraries|tricolor.h"
    "trace/write   trace/(format|write)/                             $libraries|tricolor.h"
    "trace         trace/                                            $drawing|tricolor.h"
    "core          core/|trace/(format|write)/                       $libraries"
    "samples       samples/|trace/                                   $drawing"
    "lessons       lessons/|trace/|samples/|core/pace/pacer.h        $drawing"
    "gui/scene     gui/scene/|trace/                                 $toolkit|tricolor.h"
    "gui           gui/|lessons/|trace/|samples/|core/pace/pacer.h   ^$"
    "cli           cli/|gui/scene/|lessons/|trace/|samples/|core/    $toolkit"
)

# Prints each #include under this folder that breaks the rules.
breaches() {
    (cd "$1" && grep -rE --include='*.[ch]' '^ *# *include' core trace lessons samples gui cli) |
        awk -F '["<>]' -v table="$(printf '%s\n' "${rules[@]}")" '
            BEGIN { count = split(table, rules, "\n") }
            {
                for (i = 1; i <= count; i++)
                    if (split(rules[i], rule, " ") && index($1, rule[1] "/") == 1)
                        break
                ours = $2 ~ /^(core|trace|lessons|samples|gui|cli|tests)\//
                if ($2 ~ /\.\.\// || (ours ? $2 !~ "^(" rule[2] ")" : $2 ~ "^(" rule[3] ")"))
                    print
            }'
}

no_dependency_runs_backwards() {
    expect '' breaches "$source_root"
}

a_backward_dependency_is_found() {
    mkdir -p core trace/write lessons samples gui/scene cli
    local file header
    while read -r file header; do
        echo "#include $header" >"$file"
        expect "$file:#include $header" breaches .
        rm "$file"
    done <<'END'
core/a.c "trace/read/input.h"
core/a.h <glib.h>
trace/a.c <tricolor.h>
trace/a.c "../core/runtime.h"
trace/write/a.c "trace/replay/state.h"
lessons/a.c "gui/scene/scene.h"
samples/a.c "core/runtime.h"
gui/scene/a.c <gtk/gtk.h>
gui/a.c "cli/command.h"
cli/a.c "gui/window/window.h"
END
}

run_cases no_dependency_runs_backwards a_backward_dependency_is_found
