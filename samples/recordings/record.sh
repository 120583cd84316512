#!/usr/bin/env bash
# Makes the three recordings in this folder again. Needs Go 1.22 or later.
#
# A trace names source files, and a dump holds the program's arguments and environment. So paths
# are trimmed from the program, and it runs by a relative name with no environment to speak of.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"${TRICOLOR_GO:-go}" -C "$here/orders" build -trimpath -buildvcs=false -o "$work/orders"

cd "$work"
env -i GOMAXPROCS=2 GODEBUG=gctrace=1 ./orders -orders 100000 -keep 30000 2>orders.log
env -i GOMAXPROCS=2 ./orders -trace orders.trace
env -i ./orders -orders 1500 -keep 1000 -dump orders.dump

cp orders.log "$here"
gzip -9n <orders.trace >"$here/orders.trace.gz"
gzip -9n <orders.dump >"$here/orders.dump.gz"
