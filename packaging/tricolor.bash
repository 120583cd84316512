# Bash completion for tricolor. Commands, options and names are asked of the program itself.
# shellcheck shell=bash

# _tricolor_ask SED-SCRIPT ARG...: the words that the script picks from what tricolor prints.
_tricolor_ask() {
    LC_ALL=C "${COMP_WORDS[0]/#\~/$HOME}" "${@:2}" 2>/dev/null | sed -En "$1"
}

_tricolor_values() {
    local command=$1 option=$2
    case $option in
    --detail) echo phases objects graph ;;
    --marker) echo green-tea object ;;
    --theme) echo light dark high-contrast ;;
    --gogc) echo off ;;
    --collector) _tricolor_ask 's/^Releases://p' run --help ;;
    --without) _tricolor_ask '/^Safeguards:/,/^$/{s/.*://;p}' run --help ;;
    --view) _tricolor_ask '/^Views:/,/\./{s/.*://;s/\..*//;s/,//g;p}' "$command" --help ;;
    esac
}

_tricolor_names() {
    local first_words='s/^ *([a-z][a-z0-9-]*)( .*)?$/\1/p'
    case $1 in
    help) _tricolor_ask "/^Commands:/,/^\$/$first_words" --help ;;
    run) _tricolor_ask "$first_words" run --list ;;
    explore) _tricolor_ask "/^Scenarios:/,\$$first_words" run --list ;;
    lesson) _tricolor_ask "$first_words" lesson --list ;;
    esac
}

_tricolor() {
    local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
    local before=${COMP_WORDS[COMP_CWORD - 1]} choices files=false
    # Bash splits --option=value into three words.
    [[ $word != = ]] || word=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        choices="$(_tricolor_names help) help --help --version"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        files=true
    elif [[ $word == -* ]]; then
        choices=$(_tricolor_ask 's/^  (-., )?(--[a-z-]+).*/\2/p' "$command" --help)
    elif [[ $before == -o || $before == --output ]]; then
        files=true
    else
        choices=$(_tricolor_values "$command" "$before")
        if [[ -z $choices ]]; then
            choices=$(_tricolor_names "$command")
            [[ $command == help || $command == lesson ]] || files=true
        fi
    fi

    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
    if $files; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}

complete -F _tricolor tricolor
