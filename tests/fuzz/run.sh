#!/usr/bin/env bash
# Runs one harness under libFuzzer, ASan and UBSan. Needs clang-22 and libclang-rt-22-dev.
#
#     tests/fuzz/run.sh NAME SECONDS [LIBFUZZER OPTION...]
#
# What it has learnt, and any input that fails, is kept in build-fuzz/NAME. To repeat a failure,
# give that file to build-fuzz/tests/fuzz/fuzz-NAME.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
if (($# < 2)) || [[ ! -f $here/$1.c ]]; then
    echo "usage: $0 NAME SECONDS [LIBFUZZER OPTION...], with a NAME from $here/meson.build" >&2
    exit 2
fi
name=$1
build=$(realpath "$here/../..")/build-fuzz

[[ -f $build/build.ninja ]] ||
    CC=clang-22 meson setup "$build" "$here/../.." -Dwindow=disabled -Doptimization=1 \
        -Db_sanitize=address,undefined -Db_lundef=false -Dc_args=-fsanitize=fuzzer-no-link
ninja -C "$build" "tests/fuzz/fuzz-$name" "tests/fuzz/seeded-$name"

export G_DEBUG=fatal-warnings G_SLICE=always-malloc
# The use-after-return check moves locals off a fiber's stack, into memory that only a finished
# fiber gives back and that the explorer's snapshots would miss.
export ASAN_OPTIONS=detect_stack_use_after_return=0
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$here/leaks.supp:print_suppressions=0
mkdir -p "$build/$name/corpus"
"$build/tests/fuzz/seeded-$name" --seeds "$build/$name/corpus"
exec "$build/tests/fuzz/fuzz-$name" -max_total_time="$2" -timeout=20 \
    -artifact_prefix="$build/$name/" "${@:3}" "$build/$name/corpus"
