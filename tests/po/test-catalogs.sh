#!/usr/bin/env bash
# test-catalogs.sh SOURCE TRICOLOR: the catalogs are in step, and the environment chooses one.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../packaging/tap.sh"
source_root=$1 tricolor=$(realpath "$2")
unset "${!LC_@}" LANG LANGUAGE

nothing_is_missing_or_stale() {
    "$source_root/po/catalogs.sh" check
}

the_check_finds_each_fault() {
    mkdir copy
    cp -r "$source_root"/{cli,gui,lessons,packaging,po,samples,trace} copy
    echo '_("A new message.")' >copy/cli/new.c
    echo 'title "A new scenario"' >copy/lessons/new.scenario
    sed -i '1s/$/, reworded/' copy/lessons/texts/roots.md
    printf '\nmsgid "No longer used."\nmsgstr "不再使用。"\n' >>copy/po/zh_CN.po
    printf '\n#, c-format\nmsgid "%%s of %%d"\nmsgstr "%%d 的 %%s"\n' >>copy/po/zh_CN.po
    local status=0
    copy/po/catalogs.sh check 2>faults || status=$?
    expect 1 echo "$status"
    expect 3 grep -c 'used but not defined in po/' faults
    expect 2 grep -c 'used but not defined in /.*messages.pot' faults
    grep -q 'format specifications' faults
}

# speaks TEXT VARIABLE=VALUE...: both a lesson and a message from the code come in that language.
speaks() {
    expect "*$1*" env "${@:2}" "$tricolor" lesson --print roots
    expect "*$1*" env "${@:2}" "$tricolor" stats scenario.tri
}

follows_the_environment() {
    "$tricolor" run when-is-marking-done -o scenario.tri
    speaks 回收器 LANG=zh_CN.UTF-8
    speaks 回收器 LANG=C.UTF-8 LC_MESSAGES=zh_CN.UTF-8
    speaks 回收器 LANGUAGE=zh_CN
    speaks 回收器 LANG=C.UTF-8 LANGUAGE=fr:zh_CN
    speaks collector
    speaks collector LANG=fr_FR.UTF-8
    speaks collector LANG=zh_CN.UTF-8 LC_ALL=C
    speaks collector LANG=zh_CN.UTF-8 LANGUAGE=en
}

remarks_are_translated_but_not_in_files() {
    LANGUAGE=zh_CN expect '*标记何时才算完成*' "$tricolor" run --list
    LANGUAGE=zh_CN "$tricolor" run when-is-marking-done -o narrated.tri
    expect '*Watch where C goes*' "$tricolor" print narrated.tri
}

pictures_are_drawn_in_it() {
    LANGUAGE=zh_CN "$tricolor" render scenario.tri -o chinese.svg
    "$tricolor" render scenario.tri -o english.svg
    expect '*differ*' sh -c '! cmp chinese.svg english.svg'
}

run_cases nothing_is_missing_or_stale the_check_finds_each_fault follows_the_environment \
    remarks_are_translated_but_not_in_files pictures_are_drawn_in_it
