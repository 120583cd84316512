#!/usr/bin/env bash
# make-manual.sh TRICOLOR TEMPLATE: print the man page, with each command's own help in it.
set -euo pipefail
export LC_ALL=C.UTF-8 LANGUAGE=
tricolor=$1 template=$2

# Help is blocks with blank lines between: the usage, prose, options, and indented examples.
help_to_roff() {
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/…/.../g' -e "s/'/\\\\(aq/g" -e 's/\x60\([^\x60]*\)\x60/\\fB\1\\fR/g' |
        awk '
            function end_example() { if (example) print ".EE"; example = 0 }
            /^Usage:$/ { getline; sub(/^ +/, ""); print "\\fB" $0 "\\fR"; next }
            /^Help Options:$/ { while ((getline) > 0 && NF); next }
            /Options:$/ { options = 1; next }
            !NF { end_example(); options = 0; paragraph = 1; next }
            options {
                sub(/^ +/, ""); sub(/  +/, "\\fR\n")
                print ".TP\n\\fB" $0; next
            }
            paragraph { print ".PP"; paragraph = 0 }
            /^  |^(Releases|Safeguards):/ { if (!example) print ".EX"; example = 1; print; next }
            { end_example(); print "\\&" $0 }
            END { end_example() }'
}

sed "s/@VERSION@/$("$tricolor" --version)/; /@COMMANDS@/,\$d" "$template"
for command in $("$tricolor" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
    echo ".SS $command"
    "$tricolor" "$command" --help | help_to_roff
done
sed '1,/@COMMANDS@/d' "$template"
