#!/usr/bin/env bash
# Builds the collector's tests for aarch64 and runs them under qemu-user.
#
# On Debian, after `dpkg --add-architecture arm64`, this needs clang-22, lld-22, qemu-user,
# libgcc-12-dev:arm64, libglib2.0-dev:arm64 and zlib1g-dev:arm64. Its cross GCC is too old.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

program=build-aarch64/test-core
mkdir -p "$(dirname "$program")"
read -r -a libraries < <(PKG_CONFIG_LIBDIR=/usr/lib/aarch64-linux-gnu/pkgconfig \
    pkg-config --cflags --libs glib-2.0 zlib)
clang-22 --target=aarch64-linux-gnu -fuse-ld=lld -std=gnu23 -O2 -Wall -Wextra -Werror \
    -pthread -fstack-clash-protection -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Icore/include \
    core/*.c core/*/*.c trace/format/*.c trace/write/*.c tests/core/*.c \
    -Wl,--wrap={malloc,calloc,realloc,mmap64,pthread_create} "${libraries[@]}" -lm -o "$program"

# These start the program again, which the kernel cannot do unless it knows of qemu.
skipped=(/sched/overflow/{threaded,seeded} /diagnostics/{environment,gctrace,forgotten-{root,barrier}})

# qemu keeps a record of every page that was ever reserved, so -R makes it reuse addresses.
qemu-aarch64 -R 128G "$program" "${skipped[@]/#/-s=}"
