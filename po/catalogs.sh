#!/usr/bin/env bash
# Keeps the translations in step with the English text. See docs/translating.md.
#   catalogs.sh update                    bring every catalog up to date with the sources
#   catalogs.sh check                     fail on a missing, stale or malformed translation
#   catalogs.sh lessons LANGUAGE FOLDER   write every lesson there, as NAME.LANGUAGE.md
set -euo pipefail
export LC_ALL=C.UTF-8 LANGUAGE=

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
layout=(--no-wrap --add-location=file)

# sources FIND-TEST...: the product's files, in an order that is the same everywhere.
sources() {
    find cli gui lessons samples trace "$@" | sort
}

# What tri_translate_remark() looks up, as C that names the file it came from: a scenario's title,
# summary, moral and narration, and a sample's notes.
remarks() {
    local file lead='^[^#"]*\b((title|summary|moral|say) +|tri_note\([^"]*)' text='"([^"\\]|\\.)+"'
    while read -r file; do
        echo "#line 1 \"$file\""
        sed -nE "s/$lead($text).*/NC_(\"remark\", \3);/p" "$file"
    done < <(sources -name '*.scenario' -o -path 'samples/*.c')
}

extract_messages() {
    local xgettext=(xgettext --from-code=UTF-8 --add-comments=Translators --keyword=_ --keyword=N_
        '--keyword=C_:1c,2' '--keyword=NC_:1c,2')
    remarks >"$scratch/remarks.c"
    sources -name '*.[ch]' -o -name '*.def' |
        "${xgettext[@]}" --language=C --files-from=- "$scratch/remarks.c" -o "$scratch/code.pot"
    sources -name '*.ui' | "${xgettext[@]}" --files-from=- -o "$scratch/ui.pot"
    "${xgettext[@]}" --language=Desktop packaging/*.desktop.in -o "$scratch/launcher.pot"
    msgcat --use-first "$scratch"/{code,ui,launcher}.pot -o "$scratch/messages.pot"
}

# run_po4a LANGUAGE CATALOG FOLDER OPTION...
run_po4a() {
    local file
    {
        echo "[po4a_paths] $scratch/all.pot $1:$2"
        for file in lessons/texts/*.md; do
            echo "[type: text] $file $1:$3/$(basename "$file" .md).$1.md"
        done
    } >"$scratch/po4a.cfg"
    po4a --quiet --force --keep 0 --master-charset UTF-8 --localized-charset UTF-8 \
        --option markdown --option neverwrap "${@:4}" "$scratch/po4a.cfg"
}

# Fenced blocks hold a lesson's directions and claims. They are never offered for translation, so
# every language runs the same ones.
extract_lessons() {
    run_po4a none "$scratch/none.po" "$scratch" --no-translations
    msggrep --invert-match --extracted-comment -e 'Fenced code block' "$scratch/all.pot" \
        -o "$scratch/lessons.pot"
}

# for_each_catalog FUNCTION: calls it with a catalog and its fresh template, and fails if any did.
for_each_catalog() {
    local language status=0
    extract_messages
    extract_lessons
    while read -r language; do
        "$1" "po/$language.po" "$scratch/messages.pot" || status=1
        "$1" "po/lessons/$language.po" "$scratch/lessons.pot" || status=1
    done <po/LINGUAS
    return "$status"
}

update() {
    msgmerge --quiet --previous "$1" "$2" | sed '/^"POT-Creation-Date:/d' >"$scratch/merged.po" &&
        msgattrib --no-obsolete "${layout[@]}" "$scratch/merged.po" -o "$1" &&
        msgfmt --statistics --verbose -o /dev/null "$1"
}

check() {
    local faults=0
    msgfmt --check-format -o /dev/null "$1" || faults=1
    # Compared both ways: a message that the sources no longer have is stale too.
    msgcmp --no-fuzzy-matching "$1" "$2" || faults=1
    msgcmp --no-fuzzy-matching --use-untranslated "$2" "$1" || faults=1
    ((faults)) || return 0
    echo "$1 is out of step: run ./dev translations, then translate what it marks" >&2
    return 1
}

write_lessons() {
    cp "po/lessons/$1.po" "$scratch/catalog.po"
    run_po4a "$1" "$scratch/catalog.po" "$scratch" --no-update
    cp "$scratch"/*."$1".md "$2"
}

case ${1-} in
update | check) cd "$root" && for_each_catalog "$1" ;;
lessons) folder=$(realpath "$3") && cd "$root" && write_lessons "$2" "$folder" ;;
*) sed -n '3,5s/^# *//p' "$0" >&2 && exit 2 ;;
esac
