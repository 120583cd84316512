#!/usr/bin/env bash
# test-installed.sh SOURCE BUILD: install, to another place than the prefix, and use what is there.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/tap.sh"
source_root=$1 build_root=$2

stage="$scratch/moved elsewhere"
tricolor=$stage$BINDIR/tricolor lib=$stage$LIBDIR data=$stage$DATADIR
example=$source_root/samples/hello.c example_output='objects=500 cycles=1'
read -r -a cc <<<"${CC:-cc}"
read -r -a cxx <<<"${CXX:-c++}"

installs() {
    meson install -C "$build_root" --no-rebuild --strip --destdir "$stage"
    ln -s "$stage" sysroot # for pkg-config, whose output is split at spaces
}

programs_do_not_name_the_checkout() {
    expect '' find "$stage" -type f -executable -exec grep -lF -e "$source_root/" -e "$build_root" {} ';'
}

runs_a_sample() {
    ln -s "$tricolor" linked
    expect "$example_output" ./linked run hello --size 2500 -o hello.tri
    "$tricolor" check hello.tri
    "$tricolor" render hello.tri -o hello.png
}

runs_a_scenario() {
    expect '*"safe"*' "$tricolor" explore --json deletion-barrier
}

speaks_chinese() {
    expect '*最长停顿*' env -u LANGUAGE LC_ALL=zh_CN.UTF-8 ./linked stats hello.tri
    LANGUAGE=zh_CN expect '*根与可达性*' ./linked lesson --print roots
}

foreign_symbols() {
    nm --defined-only --extern-only --format=just-symbols "$@" >symbols
    grep -qx tri_collect symbols || echo "tri_collect is missing"
    sed '/^tri_/d' symbols
}

libraries_export_only_tri() {
    expect '' foreign_symbols --dynamic "$lib/libtricolor.so"
    expect '' foreign_symbols "$lib/libtricolor.a"
}

# build_example PKG-CONFIG-OPTION COMPILER...
build_example() {
    local flags
    read -r -a flags < <(PKG_CONFIG_PATH=$lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$scratch/sysroot \
        pkg-config --cflags --libs "$1" tricolor)
    "${@:2}" -Wall -Wextra -Wno-missing-field-initializers -Werror "$example" -o example "${flags[@]}"
}

example_builds_as_c() {
    build_example --shared "${cc[@]}" -std=c23 -pedantic
    LD_LIBRARY_PATH=$lib expect "$example_output" ./example 2500
}

example_builds_as_cxx() {
    build_example --shared "${cxx[@]}" -std=c++23 -x c++
    LD_LIBRARY_PATH=$lib expect "$example_output" ./example 2500
}

example_links_statically() {
    build_example --static "${cc[@]}" -static
    expect "$example_output" ./example 2500
}

example_builds_with_a_subproject() {
    mkdir -p app/subprojects
    ln -s "$source_root" app/subprojects/tricolor
    cp "$example" app
    cat >app/meson.build <<'END'
project('app', 'c')
executable('hello', 'hello.c', dependencies: dependency('tricolor'))
END
    expect '*Executing subproject tricolor*' meson setup app/build app \
        --force-fallback-for=tricolor -Ddebug=false
    expect '' sed -n '/glib/p' app/build/compile_commands.json
    ninja -C app/build
    expect "$example_output" app/build/hello 2500
}

man_page_has_every_option() {
    groff -man -ww -Tascii -P-cbou "$stage$MANDIR/man1/tricolor.1" >page 2>warnings
    expect '' cat warnings
    grep -qe '--without=SAFEGUARD' page
    grep -q 'tricolor render steal.scenario -o step.png' page
}

completions() {
    # shellcheck source=/dev/null
    source "$data/bash-completion/completions/tricolor"
    COMP_WORDS=("$tricolor" "$@") COMP_CWORD=$#
    _tricolor || true # compopt fails outside a real completion
    echo "${COMPREPLY[*]}"
}

bash_completes() {
    touch 'my run.tri'
    expect 'render' completions ren
    expect 'mark-tree' completions run mark-tr
    expect 'weak-gate weak-shade' completions explore weak
    expect '--live --list' completions run --li
    expect 'go1.24 go1.26' completions run --collector go1.2
    expect 'span-release-order' completions run --without = sp
    expect 'phases objects graph' completions run --detail =
    expect 'timeline' completions render --view t
    expect 'my run.tri' completions stats my
}

desktop_files_are_valid() {
    desktop-file-validate "$data"/applications/*.desktop
    grep -q '^Comment\[zh_CN]=' "$data"/applications/*.desktop
    xmllint --noout "$data"/icons/hicolor/scalable/apps/*.svg
    appstreamcli validate --no-net "$data"/metainfo/*.xml
}

type_of() {
    XDG_DATA_HOME=$data gio info -a standard::content-type "$1" | sed -n 's/.*content-type: //p'
}

files_are_known_by_content() {
    update-mime-database "$data/mime"
    cp hello.tri recording
    printf 'go 1.26 trace\0\0\0' >execution
    printf 'go1.7 heap dump\n\6' >heap
    expect application/x-tricolor-recording type_of recording
    expect application/x-go-trace type_of execution
    expect application/x-go-heap-dump type_of heap
}

cases=(
    installs programs_do_not_name_the_checkout runs_a_sample runs_a_scenario speaks_chinese
    libraries_export_only_tri example_builds_as_c example_builds_as_cxx example_links_statically
    example_builds_with_a_subproject man_page_has_every_option bash_completes
)
[[ $WINDOW == false ]] || cases+=(desktop_files_are_valid files_are_known_by_content)
run_cases "${cases[@]}"
