#!/usr/bin/env bash
# usage: block.sh LANGUAGE PAGE [PROGRAM]
# Prints a page's fenced block in that language or, given a program, checks that it prints the same.
set -euo pipefail
block=$(sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2")
[[ -n $block ]]
if (($# == 2)); then
    echo "$block"
else
    diff <(echo "$block") <("$3")
fi
