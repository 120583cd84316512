#!/bin/bash
# How far `tricolor predict` is from the truth. Each Go program runs once at GOGC 100 without a
# limit. From that log alone, other settings are predicted, and then really run.
#
#     tests/bench/predictions.sh [FOLDER]     keeps the logs in FOLDER, and reuses any found there
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
tricolor=$root/build/cli/tricolor
folder=${1:-$(mktemp -d)}
(($#)) || trap 'rm -r "$folder"' EXIT
mkdir -p "$folder"
"${TRICOLOR_GO:-go}" build -C "$root/tests/bench/go" -o "$(realpath "$folder")/twins" .
"${TRICOLOR_GO:-go}" build -C "$root/samples/recordings/orders" -o "$(realpath "$folder")/orders" .

# log NAME GOGC LIMIT COMMAND...: prints the name of the log of that run.
log() {
    local path=$folder/$1-$2-$3.log
    [[ -s $path ]] || "$tricolor" run --procs 2 --gogc "$2" --memory-limit "$3" -o "$path" \
        -- "${@:4}" >/dev/null 2>&1 || {
        echo "this run failed: ${*:4}" >&2
        rm -f "$path"
        return 1
    }
    echo "$path"
}

# compare NAME "GOGC,LIMIT ..." COMMAND...
compare() {
    local base setting real
    base=$(log "$1" 100 off "${@:3}")
    for setting in $2; do
        real=$(log "$1" "${setting%,*}" "${setting#*,}" "${@:3}")
        {
            "$tricolor" stats --json "$real"
            "$tricolor" predict --json "$base" --gogc "${setting%,*}" --memory-limit "${setting#*,}"
        } | jq -rs --arg row "$1 | ${setting/,/ | }" '
            def cell(key; unit): (100 * .[1][key] / .[0][key] - 100 | round) as $error
                | "\(.[0][key] / unit | round) | \(if $error > 0 then "+" else "" end)\($error + 0)%";
            "| \($row) | \(cell("cycles"; 1)) | \(cell("heap_peak_bytes"; 1048576)) | \(
                cell("collector_cpu_ns"; 1e6)) |"'
    done
}

echo '| Program | GOGC | Limit | Cycles | Error | Peak MiB | Error | CPU ms | Error |'
echo '|---|---|---|---|---|---|---|---|---|'
compare trees '50,off 200,off 400,off off,48MiB off,96MiB' "$folder/twins" trees 17
compare cache '50,off 200,off 400,off off,96MiB 100,64MiB 100,32MiB' \
    "$folder/twins" cache 100000 150000
compare orders '50,off 200,off 400,off off,64MiB 100,28MiB' \
    "$folder/orders" -orders 50000 -keep 30000
