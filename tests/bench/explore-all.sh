#!/usr/bin/env bash
# explore-all.sh TRICOLOR [PATTERN]: time the explorer on each shipped scenario, intact and without
# the safeguard that it is named after, and print the slowest time.
set -euo pipefail
export LC_ALL=C
tricolor=$1 slowest=0 searches=0

decide() {
    local began=${EPOCHREALTIME/./} result
    result=$("$tricolor" explore --json "$@") || true
    if [[ ! $result =~ \"verdict\":\ ?\"(safe|lost)\" ]]; then
        echo "explore $* was not decided: $result" >&2
        exit 1
    fi
    local took=$((${EPOCHREALTIME/./} - began))
    slowest=$((took > slowest ? took : slowest)) searches=$((searches + 1))
}

safeguards=$("$tricolor" run --help | sed -n '/^Safeguards:/,/^$/p' | tr '\n' ' ')
while read -r name _; do
    [[ $name =~ ${2:-.} ]] || continue
    decide "$name"
    [[ $safeguards != *" $name "* ]] || decide "$name" --without "$name"
done < <("$tricolor" run --list | sed '1,/^Scenarios:/d')
echo "searches=$searches slowest_ms=$((slowest / 1000))"
((searches > 0))
