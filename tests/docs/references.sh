#!/usr/bin/env bash
# Checks that the manual's links lead somewhere, and that the source tour names what exists.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
status=0

missing() {
    echo "$1: $2" >&2
    status=1
}

quoted() {
    grep -o "\`[^\`]*\`" | tr -d '`'
}

for page in ./*.md docs/*.md; do
    while read -r target; do
        [[ -e $(dirname "$page")/$target ]] || missing "$page" "there is no $target"
    done < <(grep -o '](\([^)#:]*\)[)#]' "$page" | sed 's/^](//; s/.$//')
done

for page in docs/*.md; do
    grep -qF "($page)" README.md || missing README.md "$page is not in the table of pages"
done

tour=docs/source-tour.md
while read -r path; do
    [[ -e $path ]] || missing $tour "there is no $path"
done < <(quoted <$tour | grep /)

while IFS='|' read -r _ _ ours file _; do
    file=$(quoted <<<"$file")
    for name in $(quoted <<<"$ours"); do
        grep -q "^[a-zA-Z].*[ *]$name(" "$file" || missing $tour "$file does not define $name"
    done
done < <(sed -n "/^| Go | Here/,/^$/p" $tour | grep -F 'core/')

exit $status
